//! Noticing that a file has been replaced.
//!
//! The system's events tell at once of a change in the file's own folder, and of when a writer has finished. They do
//! not tell when a link further up is flipped, or of another machine's writes. So the path is also looked at twice a second.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// A file that a writer has closed counts as written once it has been left alone this long.
const QUIET: Duration = Duration::from_millis(60);
/// How often the path is looked at. A change that is found so counts once it is still the same at the next look.
const RECHECK: Duration = Duration::from_millis(500);
/// Further events wait in the system's own queue.
const BACKLOG: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unchanged,
    /// A writer has it open. Only Linux says when that ends; elsewhere a pause in the events is taken for the end.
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

/// Tells one version of a file from another.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    device: u64,
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
}

impl Version {
    /// `None` while the file is missing or empty.
    fn of(path: &Path) -> Option<Self> {
        let known = path.metadata().ok().filter(|known| known.is_file() && known.len() > 0)?;
        Some(Self { device: known.dev(), inode: known.ino(), length: known.len(), modified: known.modified().ok() })
    }
}

/// Where a path leads, through all of its links.
#[derive(Clone, PartialEq)]
struct Target {
    file: PathBuf,
    /// A folder that has been removed and made again, as by `cargo clean`, has to be watched anew.
    folder_inode: u64,
    folder_made: Option<SystemTime>,
}

impl Target {
    fn of(path: &Path) -> Option<Self> {
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let file = path.canonicalize().ok().or_else(in_real_folder)?;
        let folder = file.parent()?.metadata().ok()?;
        Some(Self { file, folder_inode: folder.ino(), folder_made: folder.created().ok() })
    }
}

/// The system's events for one target.
struct Events {
    target: Target,
    news: Receiver<Progress>,
    _watcher: RecommendedWatcher,
}

impl Events {
    /// Builds replace a file by renaming another onto it, so it is the folder that is watched.
    fn of(target: Target) -> Option<Self> {
        let (sender, news) = mpsc::sync_channel(BACKLOG);
        let file = target.file.clone();
        let pass_on = move |event: notify::Result<Event>| match event {
            Ok(event) if event.paths.contains(&file) => {
                if let Some(progress) = progress(&event) {
                    _ = sender.send(progress);
                }
            }
            // The system's queue has overflowed, so the end of a write may have been missed.
            Ok(event) if event.need_rescan() => _ = sender.send(Progress::Unchanged),
            _ => {}
        };
        let mut watcher = notify::recommended_watcher(pass_on).ok()?;
        watcher.watch(target.file.parent()?, RecursiveMode::NonRecursive).ok()?;
        Some(Self { target, news, _watcher: watcher })
    }
}

struct Watch {
    path: PathBuf,
    /// `None` while there is no folder, or the system has no watcher to spare.
    events: Option<Events>,
    progress: Progress,
    reported: Option<Version>,
    last_seen: Option<Version>,
}

impl Watch {
    /// Takes in events until there has been none for long enough.
    fn wait_for_quiet(&mut self) {
        loop {
            let patience = if self.progress == Progress::Written { QUIET } else { RECHECK };
            let start = Instant::now();
            match self.events.as_ref().map(|events| events.news.recv_timeout(patience)) {
                Some(Ok(progress)) => self.progress = progress,
                _ => return thread::sleep(patience.saturating_sub(start.elapsed())),
            }
        }
    }

    /// Whether there is a whole new file.
    fn look(&mut self) -> bool {
        let target = Target::of(&self.path);
        if self.events.as_ref().map(|events| &events.target) != target.as_ref() {
            self.events = target.and_then(Events::of);
            self.progress = Progress::Unchanged;
        }
        let version = Version::of(&self.path);
        let has_settled = std::mem::replace(&mut self.last_seen, version) == version;
        let is_new = match self.progress {
            Progress::Writing => return false,
            Progress::Written => true,
            Progress::Unchanged => has_settled && version != self.reported,
        };
        self.progress = Progress::Unchanged;
        if is_new {
            self.reported = version;
        }
        is_new && version.is_some()
    }
}

/// Calls `changed` each time that a path has come to lead to a whole new file, until it returns false.
pub fn watch_file(file: &Path, mut changed: impl FnMut() -> bool + Send + 'static) -> Result<()> {
    let describe = || format!("can't watch {}", file.display());
    let path = std::path::absolute(file).with_context(describe)?;
    let events = Target::of(&path).and_then(Events::of);
    let version = Version::of(&path);
    let mut watch = Watch { path, events, progress: Progress::Unchanged, reported: version, last_seen: version };
    let follow = move || {
        loop {
            watch.wait_for_quiet();
            if watch.look() && !changed() {
                return;
            }
        }
    };
    thread::Builder::new().name("watch".to_owned()).spawn(follow).with_context(describe)?;
    Ok(())
}
