//! `--watch`: swapping the game and the plugins whenever their files change.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use fragbox_native::watch_file;
use fragbox_server::{Level, ModuleName, PluginOrder, PluginSource, Printed, Server, Source};

use super::{Attachment, Match, Turn};

#[derive(Default)]
pub struct WatchModules {
    /// A file stays here when its plugin goes, so that one that comes back needs no second watcher.
    plugin_files: HashSet<(ModuleName, PathBuf)>,
    /// Each load is logged, which spares looking at the disk in every turn.
    may_have_new_plugin: bool,
}

impl WatchModules {
    fn watch_new_plugins(&mut self, running: &mut Match) {
        for plugin in running.server.plugin_files() {
            if !self.plugin_files.insert(plugin.clone()) {
                continue;
            }
            let file = plugin.1.clone();
            let control = running.control();
            let changed = move || {
                let plugin = plugin.clone();
                control.run(move |running| swap_plugin(&mut running.server, plugin))
            };
            match watch_file(&file, changed) {
                Ok(()) => running.server.say(format_args!("Watching {}", file.display())),
                Err(error) => running.server.report(Level::Warning, Source::Files, format_args!("{error:#}")),
            }
        }
    }
}

/// Unless it has since been unloaded, or loaded from elsewhere.
fn swap_plugin(server: &mut Server, plugin: (ModuleName, PathBuf)) {
    if server.plugin_files().contains(&plugin) {
        let (name, file) = plugin;
        server.order_plugin(PluginOrder { name: Some(name), ..PluginOrder::new(PluginSource::Named(file)) });
    }
}

impl Attachment for WatchModules {
    fn output(&mut self, _: &Server, printed: &Printed) {
        self.may_have_new_plugin |= printed.source == Source::Swap;
    }

    fn started(&mut self, running: &mut Match) -> Result<()> {
        match running.server.module_file() {
            Some(file) => {
                let control = running.control();
                watch_file(&file, move || control.run(|running| running.server.handle_module_change()))?;
                running.server.say(format_args!("Watching {}", file.display()));
            }
            None => running.server.say("The game has no file of its own, so only plugins are watched."),
        }
        self.watch_new_plugins(running);
        Ok(())
    }

    fn turned(&mut self, running: &mut Match, _: Turn) {
        if std::mem::take(&mut self.may_have_new_plugin) {
            self.watch_new_plugins(running);
        }
    }
}
