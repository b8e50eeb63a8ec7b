//! The plugins and endpoints that the host file gives one match, and how a running match is brought into line with them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fragbox_module::ModuleHash;
use fragbox_server::{Endpoint, Level, ModuleName, PluginOrder, PluginSource, Server, Source, Terms};

use crate::runner::Match;

#[derive(Clone, Default, PartialEq)]
pub struct Lineup {
    /// In their order.
    pub plugins: Vec<Plugin>,
    pub endpoints: BTreeMap<String, Endpoint>,
}

#[derive(Clone, PartialEq)]
pub struct Plugin {
    pub name: ModuleName,
    /// With what it held when the host file was read. `None` for one that ships, or is in the match's search path.
    pub file: Option<(PathBuf, ModuleHash)>,
    pub terms: Terms,
}

impl Plugin {
    fn order(&self) -> PluginOrder {
        let path = self.file.as_ref().map_or_else(|| self.name.as_str().into(), |(path, _)| path.clone());
        PluginOrder { name: Some(self.name), ..PluginOrder::new(PluginSource::Named(path)) }
    }
}

impl Lineup {
    /// For a match that has run nothing yet, so that its cfg finds them there.
    pub fn start(&self, server: &mut Server) {
        self.set_endpoints_and_terms(&Self::default(), server);
        for plugin in &self.plugins {
            server.order_plugin(plugin.order());
        }
    }

    /// What is the same in both is left as it is, even if the match's console has changed it.
    pub fn take_over_from(&self, old: &Self, running: &mut Match) {
        let removed: Vec<_> = old.names().filter(|name| self.plugin(*name).is_none()).collect();
        // They go while they still have their rights.
        for name in &removed {
            _ = running.server.unload_plugin(name.as_str());
        }
        self.set_endpoints_and_terms(old, &mut running.server);
        // A plugin can only be added after the others. So from the first that is out of its place, all are loaded anew.
        let mut earlier = old.names();
        let in_place = self.names().take_while(|name| earlier.any(|it| it == *name)).count();
        let mut loads = Vec::new();
        for (place, plugin) in self.plugins.iter().enumerate() {
            let before = old.plugin(plugin.name);
            let moves = place >= in_place && before.is_some();
            if moves || before.is_none_or(|before| before.file != plugin.file) {
                loads.push((moves, running.server.plugin_job(plugin.order())));
            }
        }
        if removed.is_empty() && loads.is_empty() {
            return;
        }
        running.in_background(move || {
            let loads: Vec<_> = loads.into_iter().map(|(moves, job)| (moves, job.run())).collect();
            // All in one go, so that no frame runs without a plugin that only moves.
            Box::new(move |running| {
                let moving =
                    loads.iter().filter(|(moves, _)| *moves).filter_map(|(_, it)| Some(it.as_ref().ok()?.name));
                // One that was removed may have been compiling at the time.
                let leaving: Vec<_> = removed.into_iter().chain(moving).collect();
                for name in running.server.companions().filter(|name| leaving.contains(name)).collect::<Vec<_>>() {
                    _ = running.server.unload_plugin(name.as_str());
                }
                for (_, prepared) in loads {
                    _ = running.server.load_plugin(running.now(), prepared);
                }
            })
        });
    }

    fn names(&self) -> impl Iterator<Item = ModuleName> {
        self.plugins.iter().map(|plugin| plugin.name)
    }

    fn plugin(&self, name: ModuleName) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    fn set_endpoints_and_terms(&self, old: &Self, server: &mut Server) {
        for name in old.endpoints.keys().chain(self.endpoints.keys()) {
            if let Err(cause) = server.define_endpoint(name, self.endpoints.get(name).cloned()) {
                server.report(Level::Error, Source::Settings, format_args!("endpoint refused: {cause}"));
            }
        }
        for name in old.names().chain(self.names()) {
            let [before, now] = [old, self].map(|lineup| lineup.plugin(name).map(|plugin| &plugin.terms));
            if before != now {
                server.set_plugin_terms(name, now.cloned().unwrap_or_default());
            }
        }
    }
}
