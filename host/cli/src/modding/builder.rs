//! Keeping a mod's modules as new as its source.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fragbox_kit::{Built, Project, Role, Saves, Speed, check_roles};
use fragbox_native::log::{self, Level, Source};
use fragbox_server::{PluginOrder, PluginSource};

use crate::runner::Control;

pub struct Builder {
    project: Project,
    saves: Saves,
    speed: Speed,
    modules: Vec<Module>,
}

struct Module {
    name: String,
    built: Option<Built>,
    /// The files that have been saved since, and may concern it.
    changed: BTreeSet<PathBuf>,
}

impl Builder {
    pub fn new(project: Project, speed: Speed) -> Result<Self> {
        let saves = Saves::watch(&project)?;
        let names = project.module_names()?;
        let modules = names.into_iter().map(|name| Module { name, built: None, changed: BTreeSet::new() }).collect();
        Ok(Self { project, saves, speed, modules })
    }

    /// Waits for as many saves as it takes.
    pub fn first_build(&mut self) -> Vec<Built> {
        loop {
            let outcome = self.build_stale(|_| {});
            let modules: Vec<_> = self.modules.iter().filter_map(|it| it.built.clone()).collect();
            match outcome.and_then(|()| check_roles(&modules)) {
                Ok(()) => return modules,
                Err(error) => {
                    log::line(Level::Error, Source::Host, format_args!("dev: {error:#}. Waiting for a save."))
                }
            }
            self.await_save();
        }
    }

    pub fn follow(&mut self, control: &Control) {
        loop {
            self.await_save();
            if let Err(error) = self.build_stale(|module| announce(module, control)) {
                control.report(
                    Level::Error,
                    Source::Host,
                    format!("dev: {error:#}. The match goes on with the last build."),
                );
            }
        }
    }

    /// A file that no module is known to read, such as the workspace's manifest, may concern them all.
    fn await_save(&mut self) {
        for file in self.saves.wait() {
            let is_known = self.saves.is_input(&file) && !file.ends_with("Cargo.toml");
            for Module { built, changed, .. } in &mut self.modules {
                if !is_known || built.as_ref().is_some_and(|built| built.inputs.contains(&file)) {
                    changed.insert(file.clone());
                }
            }
        }
    }

    fn build_stale(&mut self, announce: impl Fn(&Built)) -> Result<()> {
        for Module { name, built, changed } in &mut self.modules {
            let module = match built {
                Some(_) if changed.is_empty() => continue,
                Some(last) => self.project.rebuild(last, changed, self.speed)?,
                None => self.project.build(name, self.speed, &[])?,
            };
            announce(&module);
            self.saves.include(built.insert(module));
            changed.clear();
        }
        Ok(())
    }
}

fn announce(module: &Built, control: &Control) {
    let module = module.clone();
    control.run(move |running| match &module.role {
        // The match ignores a module that has not changed.
        Role::Game => running.server.handle_module_change(),
        Role::Cgame => {
            let line = format_args!("dev: built {}. A client that watches it swaps it in.", module.name);
            running.server.report(Level::Info, Source::Host, line);
        }
        Role::Plugin(name) => running.server.order_plugin(plugin_order(name, &module.file)),
    });
}

/// Its author's own match grants a plugin all that it asks for.
pub fn plugin_order(name: &str, file: &Path) -> PluginOrder {
    PluginOrder { name: name.parse().ok(), is_trusted: true, ..PluginOrder::new(PluginSource::Named(shortened(file))) }
}

pub fn shortened(path: &Path) -> PathBuf {
    env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).to_owned()
}
