//! What the engine knows of a match, for those who watch it.

use std::sync::Arc;

use fragbox_hosting::Module;
use fragbox_module::ModuleHash;
use fragbox_sandbox::budgets::Budget;
use serde::{Serialize, Serializer};

/// What it serializes of players and of modules' text is what `getstatus` gives anyone, unless it `is_hidden`.
#[derive(Clone, Default, Serialize)]
pub struct Overview {
    pub hostname: String,
    pub map: Option<String>,
    pub game_type: i32,
    pub slots: usize,
    pub players: Vec<PlayerOverview>,
    pub module: Option<ModuleOverview>,
    /// What a rollback would go back to.
    pub previous_module: Option<ModuleOverview>,
    pub faults: u64,
    pub frame_ms: u32,
    pub level_time: i32,
    /// It changes at each load and restart of a map.
    #[serde(skip)]
    pub server_id: Option<i32>,
    #[serde(skip)]
    pub is_stopped: bool,
    /// The match is for one player, and answers no browser.
    #[serde(skip)]
    pub is_hidden: bool,
    /// With its backtrace.
    #[serde(skip)]
    pub last_fault: Option<Arc<str>>,
}

#[derive(Clone, Serialize)]
pub struct PlayerOverview {
    pub slot: usize,
    /// With its colour codes.
    pub name: String,
    pub bot: bool,
    /// The number that `status` shows.
    pub score: i32,
    /// `None` while it loads the map.
    pub ping: Option<i32>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct ModuleOverview {
    /// Without the folders of its path.
    pub origin: String,
    #[serde(serialize_with = "as_text")]
    pub hash: ModuleHash,
    pub swaps_live: bool,
}

/// One plugin, for the operator.
#[derive(Clone, PartialEq, Serialize)]
pub struct PluginOverview {
    pub name: String,
    /// This and `about` are what it says of itself.
    pub version: String,
    pub about: String,
    pub module: ModuleOverview,
    pub previous_module: Option<ModuleOverview>,
    pub rights: Vec<String>,
    /// What its manifest asks for.
    pub asks_for: Vec<String>,
    /// The service that it needs and that has gone, in words.
    pub waits_for: Option<String>,
    /// Since it was last loaded or swapped.
    pub calls: u64,
    pub faults: u64,
}

/// The most that the module has used of each budget since it started.
#[derive(Default, Serialize)]
pub struct Budgets {
    pub budgets: Vec<Budget>,
    pub refusals: u64,
}

fn as_text<S: Serializer>(hash: &ModuleHash, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(hash)
}

impl Overview {
    /// Without what the match keeps from browsers.
    pub fn for_strangers(self: Arc<Self>) -> Arc<Self> {
        if !self.is_hidden {
            return self;
        }
        Arc::new(Self { hostname: String::new(), map: None, players: Vec::new(), ..Self::clone(&self) })
    }
}

impl ModuleOverview {
    pub(crate) fn of(module: &Module) -> Self {
        let origin = module.origin.rsplit('/').next().unwrap_or_default();
        Self { origin: origin.to_owned(), hash: module.hash(), swaps_live: module.swaps_live() }
    }
}
