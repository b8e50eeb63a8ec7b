//! A match's plugins: which are loaded, on what terms, and what each would go back to.

mod job;
mod kept;
mod orders;
mod secrets;
mod terms;

use std::collections::HashMap;
use std::sync::Arc;

use fragbox_console::ModuleName;
use fragbox_hosting::{Choice, Finder, LoadError, Module};
use fragbox_machine::store::Table;
use fragbox_module::Fault;
pub use job::{PluginJob, PluginOrder, PluginSource, PreparedPlugin, plugin_name};
use kept::{KeptUploads, Upload};
pub use terms::Terms;

use crate::StoreError;

/// Why an order about a plugin has changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum PluginError {
    #[error("{0}: there is no such plugin on disk, among those that ship, or under plugins/ in the search path")]
    Missing(String),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("{0} is no plugin; swap runs a game")]
    NotAPlugin(Arc<str>),
    #[error("{origin} imports {trap}, which only a game has")]
    GamesTrap { origin: Arc<str>, trap: String },
    #[error("a plugin cannot be called {0:?}: a name is 1 to 31 small letters, digits, - and _; rename its file")]
    BadName(String),
    #[error("the name {0} is taken by the engine or the game; rename the plugin's file")]
    TakenName(ModuleName),
    #[error("{name} has no store: {cause}")]
    Store { name: ModuleName, cause: StoreError },
    #[error("{name} cannot run: {reason}")]
    Refused { name: ModuleName, reason: String },
    #[error("{name} faulted as it was loaded: {fault}")]
    Fault { name: ModuleName, fault: Fault },
    #[error("no plugin {0} is loaded")]
    NotLoaded(String),
    #[error("{0} has no previous version")]
    NoPrevious(ModuleName),
    #[error("{0:?} is no right; docs/plugins.md lists them")]
    NoSuchRight(String),
    #[error("in this match only the host's operator {0}")]
    Confined(&'static str),
    #[error("{0} others are waiting to be compiled")]
    Busy(usize),
}

/// One version of a plugin.
#[derive(Clone)]
pub(crate) struct Version {
    pub module: Module,
    /// What it was found by, unless it has no file. An upload has that of the version that it replaced.
    pub choice: Option<Choice>,
    upload: Option<Upload>,
}

#[derive(Clone)]
pub(crate) struct Loaded {
    pub name: ModuleName,
    pub version: Version,
    pub previous: Option<Version>,
    pub rights: Vec<String>,
    table: Option<Arc<dyn Table>>,
    /// For the proofs of secrets.
    key: [u8; 32],
    pub faults: u64,
    /// What it subscribes to and nobody offers, as the log was last told.
    pub lack: Option<String>,
}

pub(crate) struct Plugins {
    finder: Finder,
    /// In their order.
    loaded: Vec<Loaded>,
    /// They outlast an unload, and can be given ahead of a load.
    terms: HashMap<ModuleName, Terms>,
    /// A plugin starts in a running level.
    waiting_for_map: Vec<PreparedPlugin>,
    pub uploads: KeptUploads,
    compiling: usize,
    /// How many of those the console is waiting for.
    holding_console: usize,
}

impl Plugins {
    /// The finder's built-in modules are the plugins that ship.
    pub fn new(finder: Finder) -> Self {
        let (loaded, terms, waiting_for_map, uploads) = Default::default();
        Self { finder, loaded, terms, waiting_for_map, uploads, compiling: 0, holding_console: 0 }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Loaded> {
        self.loaded.iter()
    }

    pub fn get(&self, name: ModuleName) -> Option<&Loaded> {
        self.loaded.iter().find(|plugin| plugin.name == name)
    }

    fn get_mut(&mut self, name: ModuleName) -> Option<&mut Loaded> {
        self.loaded.iter_mut().find(|plugin| plugin.name == name)
    }

    fn named(&self, name: &str) -> Result<&Loaded, PluginError> {
        name.parse()
            .ok()
            .and_then(|name| self.get(name))
            .ok_or_else(|| PluginError::NotLoaded(name.escape_debug().to_string()))
    }

    pub fn waiting(&self) -> impl Iterator<Item = ModuleName> {
        self.waiting_for_map.iter().map(|prepared| prepared.name)
    }

    pub fn shipped(&self) -> impl Iterator<Item = &'static str> {
        self.finder.built_ins.iter().map(|built_in| built_in.name)
    }

    pub fn terms(&self, name: ModuleName) -> Terms {
        self.terms.get(&name).cloned().unwrap_or_default()
    }

    /// One that ships has what it asks for. That goes by its hash, since anyone can write a manifest.
    fn rights_of(&self, name: ModuleName, module: &Module) -> Vec<String> {
        let usual = if self.finder.is_built_in(module.hash()) { asked_for(module) } else { &[] };
        self.terms(name).rights(usual)
    }

    pub fn hold_console(&self) -> bool {
        self.holding_console > 0
    }

    pub fn note_fault(&mut self, name: ModuleName) {
        if let Some(plugin) = self.get_mut(name) {
            plugin.faults += 1;
        }
    }
}

/// The rights in a module's manifest.
pub(crate) fn asked_for(module: &Module) -> &[String] {
    module.program.info().manifest.as_ref().map_or(&[], |manifest| &manifest.rights)
}
