//! Noticing that a module's file has been replaced.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecursiveMode, Watcher};

/// A file counts as written once it has been left alone this long.
const QUIET: Duration = Duration::from_millis(60);
/// How often to check that the folder is still the one being watched, since `cargo clean` removes it.
const RECHECK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unchanged,
    /// A writer has it open. Only Linux says when that ends; elsewhere the quiet has to do.
    Writing,
    Written,
}

fn progress(event: &Event) -> Option<Progress> {
    match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) | EventKind::Modify(ModifyKind::Name(_)) => {
            Some(Progress::Written)
        }
        // A build may put a finished file in place as a hard link, which nothing then writes or closes.
        EventKind::Create(_) => Some(Progress::Written),
        EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any) if cfg!(target_os = "linux") => {
            Some(Progress::Writing)
        }
        EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any) => Some(Progress::Written),
        _ => None,
    }
}

/// Calls `changed` each time that a file has been written whole, until it returns false.
///
/// Builds replace a file by renaming another onto it, so it is the folder that is watched.
pub fn watch_file(file: &Path, mut changed: impl FnMut() -> bool + Send + 'static) -> Result<()> {
    let describe = || format!("can't watch {}", file.display());
    let file = std::path::absolute(file).with_context(describe)?;
    // Through a link, either the link or what it names may be replaced.
    let in_real_folder = file.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(file.file_name()?)));
    let names: HashSet<PathBuf> = in_real_folder.into_iter().chain(file.canonicalize()).collect();
    let folders: HashSet<PathBuf> = names.iter().filter_map(|name| Some(name.parent()?.to_owned())).collect();
    let (events, queue) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(events).with_context(describe)?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive)).with_context(describe)?;
    std::thread::spawn(move || {
        let (mut state, mut lost) = (Progress::Unchanged, false);
        let mut since = Instant::now();
        loop {
            let patience = if state == Progress::Written { QUIET } else { RECHECK };
            let news = queue.recv_timeout(patience.saturating_sub(since.elapsed()));
            // A busy log in the same folder must not put the wait off for ever.
            if !matches!(&news, Ok(Ok(event)) if !event.paths.iter().any(|path| names.contains(path))) {
                since = Instant::now();
            }
            match news {
                Ok(Ok(event)) if event.paths.iter().any(|path| names.contains(path)) => {
                    state = progress(&event).unwrap_or(state)
                }
                // The system's queue has overflowed, so anything may have happened.
                Ok(Ok(event)) if event.need_rescan() => lost = true,
                Ok(Ok(event)) => {
                    let has_gone = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
                    lost |= has_gone && event.paths.iter().any(|path| folders.contains(path))
                }
                Ok(Err(_)) => lost = true,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if lost => {
                    lost = folders.iter().any(|folder| watcher.watch(folder, RecursiveMode::NonRecursive).is_err());
                    state = if lost { Progress::Unchanged } else { Progress::Written };
                }
                Err(RecvTimeoutError::Timeout) if state == Progress::Written => {
                    state = Progress::Unchanged;
                    if file.metadata().is_ok_and(|known| known.len() > 0) && !changed() {
                        return;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    });
    Ok(())
}
