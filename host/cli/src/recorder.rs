//! Writing the journal and the fault files, on threads of their own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use fragbox_native::log::{Level, Source};
use fragbox_server::journal::{Record, Writer};

use crate::runner::Control;

const FAULT_EXTENSION: &str = "fault";
/// In a storm of faults only the first few are kept. The match bounds the bytes that they and the journal hold.
const FAULT_BACKLOG: usize = 4;
/// What a killed server was writing.
const UNFINISHED_PREFIX: &str = ".tmp";

/// A thread that works through a queue, and finishes it when dropped.
struct Background<T>(Option<(Sender<T>, JoinHandle<()>)>);

impl<T: Send + 'static> Background<T> {
    fn start(work: impl FnOnce(mpsc::Receiver<T>) + Send + 'static) -> Self {
        let (sender, queue) = mpsc::channel();
        Self(Some((sender, thread::spawn(move || work(queue)))))
    }

    /// A thread that has failed has said so, and the item is dropped.
    fn give(&self, item: T) {
        if let Some((sender, _)) = &self.0 {
            _ = sender.send(item);
        }
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

struct FaultFile {
    journal: Vec<Record>,
    folder: PathBuf,
    quota: u64,
    /// Counts it until it has been written.
    _waiting: Arc<()>,
}

pub struct Recorder {
    control: Control,
    journal: Option<Background<Vec<Record>>>,
    faults: Option<Background<FaultFile>>,
    /// Each fault file that waits has a clone.
    waiting: Arc<()>,
}

impl Recorder {
    pub fn new(journal: Option<&Path>, control: Control) -> Result<Self> {
        let open = |path: &Path| -> Result<_> {
            let failure = format!("can't write the journal {}", path.display());
            if let Some(kept) = keep_earlier_journal(path).with_context(|| failure.clone())? {
                control.report(
                    Level::Info,
                    Source::Files,
                    format!("The journal of an earlier run is now {}", kept.display()),
                );
            }
            let mut writer = File::create(path).and_then(Writer::new).with_context(|| failure.clone())?;
            let control = control.clone();
            Ok(Background::start(move |queue| {
                if let Err(error) = queue.into_iter().try_for_each(|records| writer.write(records)) {
                    control.report(
                        Level::Warning,
                        Source::Files,
                        format!("warning: {failure}: {error}; the match goes on without it"),
                    );
                }
            }))
        };
        Ok(Self { journal: journal.map(open).transpose()?, faults: None, waiting: Arc::default(), control })
    }

    pub fn add_to_journal(&mut self, records: Vec<Record>) {
        if let Some(journal) = &self.journal {
            journal.give(records);
        }
    }

    pub fn keep_fault(&mut self, journal: Vec<Record>, folder: PathBuf, quota: u64) {
        let faults = self.faults.get_or_insert_with(|| {
            let control = self.control.clone();
            Background::start(move |queue| {
                // Packing a module's memory takes long, and the matches come first. Only Linux does this for one thread.
                #[cfg(target_os = "linux")]
                let _ = rustix::process::nice(10);
                for fault in queue {
                    match save(fault) {
                        Ok(path) => {
                            let line = format!("fault: to reproduce it: fragbox replay {}", path.display());
                            control.report(Level::Info, Source::Fault, line);
                        }
                        Err(error) => {
                            let line = format!("warning: can't keep the fault's file: {error}");
                            control.report(Level::Warning, Source::Fault, line);
                        }
                    }
                }
            })
        });
        if Arc::strong_count(&self.waiting) <= FAULT_BACKLOG {
            faults.give(FaultFile { journal, folder, quota, _waiting: self.waiting.clone() });
        } else {
            self.control.report(
                Level::Warning,
                Source::Fault,
                "fault: no file is kept for it, since others are still being written".to_owned(),
            );
        }
    }
}

/// A service that is started again after a crash must not record over the journal that shows the crash.
fn keep_earlier_journal(path: &Path) -> io::Result<Option<PathBuf>> {
    let Some(file) = path.canonicalize().ok().filter(|file| file.is_file()) else { return Ok(None) };
    if file.metadata()?.len() == 0 {
        return Ok(None);
    }
    let mut names = (1_u32..).map(|number| file.with_added_extension(number.to_string()));
    let kept = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(&file, &kept)?;
    Ok(Some(kept))
}

/// A file that takes no more than so many bytes.
struct Within<'a> {
    file: &'a File,
    room: u64,
}

impl Write for Within<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_large = || io::Error::other("it is larger than sv_faultQuota");
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.file.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn save(fault: FaultFile) -> io::Result<PathBuf> {
    let folder = &fault.folder;
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new().prefix(UNFINISHED_PREFIX).tempfile_in(folder)?;
    let mut writer = Writer::new(Within { file: file.as_file(), room: fault.quota })?;
    writer.write(fault.journal)?;
    make_room(folder, writer.into_inner().room)?;
    let path = folder.join(format!("{}.{FAULT_EXTENSION}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f")));
    file.persist(&path)?;
    Ok(path)
}

fn is_abandoned(path: &Path) -> bool {
    const LONGEST_WRITE: Duration = Duration::from_secs(3600);
    let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(UNFINISHED_PREFIX.as_bytes()))
        && age().is_some_and(|age| age > LONGEST_WRITE)
}

/// Removes the oldest fault files until the rest fit in `room`.
fn make_room(folder: &Path, room: u64) -> io::Result<()> {
    let mut files: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    for path in files.iter().filter(|path| is_abandoned(path)) {
        fs::remove_file(path)?;
    }
    files.retain(|path| path.extension().is_some_and(|extension| extension == FAULT_EXTENSION));
    files.sort();
    let mut total = 0;
    for path in files.iter().rev() {
        total += path.metadata()?.len();
        if total > room {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
