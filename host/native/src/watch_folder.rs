//! Noticing that the files under a folder have changed.
//!
//! It looks rather than listens, so it follows links as the game does, and copes with a folder that is made later.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// A change counts once the folder is still the same after this long, so that a file is not read half written.
const PAUSE: Duration = Duration::from_millis(200);
/// A large folder is left alone for so many times as long as a look takes.
const REST_FACTOR: u32 = 20;

/// Each file's size and time, by its path within the folder.
type Listing = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Editors keep their drafts and backups under such names.
fn is_scratch(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    name.starts_with(b".") || name.ends_with(b"~")
}

fn list(folder: &Path) -> Listing {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(|it| !is_scratch(it));
    let describe = |entry: DirEntry| {
        let known = entry.metadata().ok().filter(|known| known.is_file())?;
        Some((entry.path().strip_prefix(folder).ok()?.to_owned(), (known.len(), known.modified().ok())))
    };
    entries.flatten().filter_map(describe).collect()
}

/// Calls `changed` with the files that have been written, added or removed, until it returns false. Their paths are
/// relative to the folder.
pub fn watch_folder(folder: &Path, mut changed: impl FnMut(BTreeSet<PathBuf>) -> bool + Send + 'static) -> Result<()> {
    let describe = || format!("can't watch {}", folder.display());
    let folder = std::path::absolute(folder).with_context(describe)?;
    let mut reported = list(&folder);
    let follow = move || {
        let mut last_seen = reported.clone();
        loop {
            let start = Instant::now();
            let seen = list(&folder);
            let took = start.elapsed();
            if seen == last_seen && seen != reported {
                let paths = seen.keys().chain(reported.keys());
                if !changed(paths.filter(|&path| seen.get(path) != reported.get(path)).cloned().collect()) {
                    return;
                }
                reported = seen.clone();
            }
            last_seen = seen;
            thread::sleep(PAUSE.max(took * REST_FACTOR));
        }
    };
    thread::Builder::new().name("watch folder".to_owned()).spawn(follow).with_context(describe)?;
    Ok(())
}
