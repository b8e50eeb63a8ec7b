//! Noticing that a mod's source has been saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Built, Project};

/// One save is several events. If they are further apart than this, all that is lost is one build.
const QUIET: Duration = Duration::from_millis(5);

/// Watches a project's Rust files and manifests, and whatever else its last build read.
pub struct Saves {
    watcher: RecommendedWatcher,
    changed: Receiver<PathBuf>,
    target: PathBuf,
    /// The folders that are watched with all that is under them.
    trees: Vec<PathBuf>,
    inputs: BTreeSet<PathBuf>,
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

impl Saves {
    /// Saves are noted from now on, so none is missed during a build.
    pub fn watch(project: &Project) -> Result<Self> {
        let (sender, changed) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(Event { kind, paths, .. }) = event else { return };
            if !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write)) {
                for path in paths {
                    _ = sender.send(path);
                }
            }
        })?;
        let describe = |folder: &Path| format!("can't watch {}", folder.display());
        let root = project.folder();
        watcher.watch(root, RecursiveMode::NonRecursive).with_context(|| describe(root))?;
        let mut trees = Vec::new();
        for folder in root.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()) {
            if !is_hidden(&folder) && folder != project.target() && folder != project.assets() {
                watcher.watch(&folder, RecursiveMode::Recursive).with_context(|| describe(&folder))?;
                trees.push(folder);
            }
        }
        Ok(Self { watcher, changed, target: project.target().to_owned(), trees, inputs: BTreeSet::new() })
    }

    /// Adds the files that a module was built from, wherever they are.
    pub fn include(&mut self, module: &Built) {
        for input in &module.inputs {
            // Watching a part of a tree again would hide the folders that are made in it later.
            let is_covered = self.trees.iter().any(|tree| input.starts_with(tree));
            if let (true, false, Some(folder)) = (self.inputs.insert(input.clone()), is_covered, input.parent()) {
                // A folder that has gone will be named by the next build's error.
                _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    /// Blocks until there has been a save since it last returned, and gives the files.
    pub fn wait(&self) -> BTreeSet<PathBuf> {
        let first = self.changed.iter().find(|path| self.is_source(path));
        let rest = std::iter::from_fn(|| self.changed.recv_timeout(QUIET).ok()).filter(|path| self.is_source(path));
        first.into_iter().chain(rest).collect()
    }

    /// Whether any build has read a file.
    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(path)
    }

    fn is_source(&self, path: &Path) -> bool {
        let is_code = path.extension().is_some_and(|end| end == "rs" || end == "toml") && !is_hidden(path);
        (is_code || self.is_input(path)) && !path.starts_with(&self.target)
    }
}
