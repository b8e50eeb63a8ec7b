//! What the engine knows of a match, for those who watch it.

use std::sync::Arc;

use bstr::ByteSlice;
use fragbox_module::ModuleHash;
use fragbox_sandbox::budgets::Budget;
use serde::{Serialize, Serializer};

use crate::level::SINGLE_PLAYER;
use crate::text::quotable;
use crate::{Module, Server};

const LONGEST_NAME: usize = 64;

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
    pub round: Option<i32>,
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
        match self.is_hidden {
            true => Arc::new(Self { hostname: String::new(), map: None, players: Vec::new(), ..Self::clone(&self) }),
            false => self,
        }
    }
}

impl ModuleOverview {
    fn of(module: &Module) -> Self {
        let (origin, info) = (module.origin.rsplit('/').next().unwrap_or_default(), module.program.info());
        Self { origin: origin.to_owned(), hash: info.hash, swaps_live: info.swaps_live() }
    }
}

impl Server {
    /// It is cheap enough to ask for at every frame.
    pub fn overview(&mut self) -> Overview {
        let players = self.clients().collect::<Vec<_>>().into_iter().map(|client| {
            let score = self.game.player(client).persistent[0];
            let slot = &self.game.state.slots[client];
            let name = slot.name()[..slot.name().len().min(LONGEST_NAME)].to_str_lossy().into_owned();
            let ping = (!self.net.is_loading(client)).then_some(slot.ping);
            PlayerOverview { slot: client.index(), name, bot: slot.is_bot, score, ping }
        });
        Overview {
            players: players.collect(),
            hostname: quotable(self.cvar("sv_hostname"), 2 * LONGEST_NAME).to_str_lossy().into_owned(),
            map: self.map_name().map(str::to_owned),
            game_type: self.game.state.cvars.integer("g_gametype"),
            slots: self.game.state.max_clients,
            module: self.module().map(ModuleOverview::of),
            previous_module: self.modules.previous().map(ModuleOverview::of),
            faults: self.fault_count(),
            frame_ms: self.game.settings.frame_ms as u32,
            level_time: self.level_time(),
            round: self.round.as_ref().map(|round| round.server_id),
            is_stopped: self.round.as_ref().is_some_and(|round| round.stopped),
            is_hidden: self.game.state.cvars.integer("g_gametype") == SINGLE_PLAYER,
            last_fault: self.ladder.last_report.clone(),
        }
    }

    pub fn budgets(&mut self) -> Budgets {
        self.game.measure_holdings();
        let usage = &self.game.outside.usage;
        Budgets { budgets: usage.budgets().collect(), refusals: usage.refusals() }
    }
}
