//! The slow half of loading a plugin: finding it, compiling it and reading its store.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fragbox_abi::game::TRAPS;
use fragbox_abi::plugin::{Right, TAKEN_NAMES, has_trap};
use fragbox_console::ModuleName;
use fragbox_hosting::disk::PLUGINS_FOLDER;
use fragbox_hosting::{Choice, Found, LoadError, Module, ModuleFile, Workshop};
use fragbox_machine::store::Table;

use super::{PluginError, Upload, Version, asked_for};
use crate::{Stores, TableName};

/// Where a plugin's code is.
pub enum PluginSource {
    /// A path on disk or in the search path, the name of one that ships, or a name under `plugins/` in the search path.
    Named(PathBuf),
    /// With [`Server::keep_uploads_in`](crate::Server::keep_uploads_in), it outlasts the match.
    Upload(ModuleFile),
    Compiled(Module),
}

/// The operator's order to load a plugin, or to swap the one of its name.
pub struct PluginOrder {
    pub source: PluginSource,
    /// By default the one in its manifest, if its file's name starts with that, and otherwise its file's.
    pub name: Option<ModuleName>,
    /// Whether to grant it all that its manifest asks for.
    pub is_trusted: bool,
    /// Whether to do without the state of the one that it replaces.
    pub starts_afresh: bool,
}

impl PluginOrder {
    pub fn new(source: PluginSource) -> Self {
        Self { source, name: None, is_trusted: false, starts_afresh: false }
    }
}

/// Work that may take seconds, for another thread than the match's.
pub struct PluginJob {
    pub(super) order: PluginOrder,
    pub(super) workshop: Workshop,
    pub(super) stores: Arc<dyn Stores>,
    pub(super) folder: Option<PathBuf>,
    /// The plugins that have been granted a shared store.
    pub(super) sharing: Vec<ModuleName>,
}

/// A plugin that is ready for [`Server::load_plugin`](crate::Server::load_plugin).
pub struct PreparedPlugin {
    pub name: ModuleName,
    pub(super) version: Version,
    pub(super) is_trusted: bool,
    pub(super) starts_afresh: bool,
    /// Its own and the host's, if it uses a store.
    pub(super) tables: Option<[Arc<dyn Table>; 2]>,
}

impl PluginJob {
    pub fn run(self) -> Result<PreparedPlugin, PluginError> {
        let Self { order: PluginOrder { source, name, is_trusted, starts_afresh }, workshop, stores, folder, sharing } =
            self;
        let upload =
            if let PluginSource::Upload(file) = &source { Some(Upload::new(file.source.clone())) } else { None };
        let (found, choice, stem) = match source {
            PluginSource::Named(path) => {
                let (found, choice) = find(&workshop, &path)?;
                (found, Some(choice), path.file_stem().map(|stem| stem.to_string_lossy().into_owned()))
            }
            PluginSource::Upload(file) => (Found::File(file), None, None),
            PluginSource::Compiled(module) => (Found::Ready(module), None, None),
        };
        let module = workshop.load(found)?;
        check(&module)?;
        let stem = stem.filter(|_| !workshop.finder.is_built_in(module.hash()));
        let claimed = module.program.info().manifest.as_ref().map_or("", |manifest| &manifest.name);
        let name = name.map_or_else(|| plugin_name(claimed, stem.as_deref()), Ok)?;
        if TAKEN_NAMES.contains(&name.as_str()) {
            return Err(PluginError::TakenName(name));
        }
        let asks_to_share = asked_for(&module).iter().any(|right| right == Right::SharedStore.name());
        let is_shared = sharing.contains(&name) || (is_trusted && asks_to_share);
        let open = |owner: &str, is_shared| {
            let table = TableName { folder: folder.clone(), owner: owner.to_owned(), is_shared };
            stores.open(&table).map_err(|cause| PluginError::Store { name, cause })
        };
        let mut tables = None;
        if module.program.info().wants_store() {
            tables = Some([open(name.as_str(), is_shared)?, open(TableName::HOST, true)?]);
        }
        Ok(PreparedPlugin { name, version: Version { module, choice, upload }, is_trusted, starts_afresh, tables })
    }
}

fn find(workshop: &Workshop, path: &Path) -> Result<(Found, Choice), PluginError> {
    let in_folder = Path::new(PLUGINS_FOLDER).join(path);
    for choice in [path.to_owned(), in_folder.with_added_extension("wasm"), in_folder].map(Choice::Named) {
        match workshop.find(&choice) {
            Err(LoadError::Missing { .. }) => {}
            found => return Ok((found?, choice)),
        }
    }
    Err(PluginError::Missing(path.display().to_string()))
}

fn check(module: &Module) -> Result<(), PluginError> {
    let (info, origin) = (module.program.info(), module.origin.clone());
    let is_games = |import: &&String| {
        TRAPS.iter().any(|trap| trap.name == **import && !has_trap(trap.number))
            || fragbox_abi::game::is_bot_library(import)
    };
    match info.imports.iter().find(is_games) {
        _ if !info.is_plugin() => Err(PluginError::NotAPlugin(origin)),
        Some(trap) => Err(PluginError::GamesTrap { origin, trap: trap.clone() }),
        None => Ok(()),
    }
}

/// A name brings a store and rights with it. So a manifest is believed only where the operator can see that it agrees with
/// the file's name, as that of `vampire-2.wasm` may say `vampire`.
pub fn plugin_name(claimed: &str, stem: Option<&str>) -> Result<ModuleName, PluginError> {
    let claimed = claimed.to_ascii_lowercase();
    let name = match stem.map(str::to_ascii_lowercase) {
        Some(stem) if !agrees(&stem, &claimed) => stem,
        _ => claimed,
    };
    name.parse().map_err(|_| PluginError::BadName(name))
}

fn agrees(stem: &str, claimed: &str) -> bool {
    let rest = stem.replace('_', "-").strip_prefix(&claimed.replace('_', "-")).map(str::to_owned);
    !claimed.is_empty() && rest.is_some_and(|rest| !rest.starts_with(|letter: char| letter.is_alphabetic()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_is_believed_only_where_the_files_name_agrees() {
        for stem in ["map-vote", "map_vote", "map-vote2", "map-vote-1.1", "map-vote (1)"] {
            assert!(agrees(stem, "map-vote"), "{stem}");
        }
        assert!(!agrees("greeter", "admin") && !agrees("administer", "admin") && !agrees("greeter", ""));
    }
}
