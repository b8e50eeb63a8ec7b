//! Writing the journal and the fault files, on threads of their own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use fragbox_server::journal::{Record, Writer};

use crate::runner::Control;

const FAULT_EXTENSION: &str = "fault";
/// How many tics the disk may fall behind before the journal is given up.
const JOURNAL_BACKLOG: usize = 20_000;
/// Each holds a copy of the module's memory, so in a storm of faults only the first few are kept.
const FAULT_BACKLOG: usize = 4;

/// A thread that works through a queue, and finishes it when dropped.
struct Background<T>(Option<(SyncSender<T>, JoinHandle<()>)>);

impl<T: Send + 'static> Background<T> {
    fn start(backlog: usize, work: impl FnOnce(mpsc::Receiver<T>) + Send + 'static) -> Self {
        let (sender, queue) = mpsc::sync_channel(backlog);
        Self(Some((sender, thread::spawn(move || work(queue)))))
    }

    /// False if the queue is full.
    fn offer(&self, item: T) -> bool {
        !self.0.as_ref().is_some_and(|(sender, _)| matches!(sender.try_send(item), Err(TrySendError::Full(_))))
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
}

pub struct Recorder {
    control: Control,
    journal: Option<Background<Vec<Record>>>,
    faults: Option<Background<FaultFile>>,
}

impl Recorder {
    pub fn new(journal: Option<&Path>, control: Control) -> Result<Self> {
        let open = |path: &Path| -> Result<_> {
            let failure = format!("can't write the journal {}", path.display());
            let mut writer = File::create(path).and_then(Writer::new).with_context(|| failure.clone())?;
            let control = control.clone();
            Ok(Background::start(JOURNAL_BACKLOG, move |queue| {
                if let Err(error) = queue.into_iter().try_for_each(|records| writer.write(records)) {
                    control.say(format!("warning: {failure}: {error}; the match goes on without it"));
                }
            }))
        };
        Ok(Self { journal: journal.map(open).transpose()?, faults: None, control })
    }

    pub fn add_to_journal(&mut self, records: Vec<Record>) {
        if self.journal.as_ref().is_some_and(|journal| !journal.offer(records)) {
            self.control.say("warning: the disk cannot keep up with the journal, which ends here".to_owned());
            // Waiting for the thread would stall the match.
            thread::spawn({
                let abandoned = self.journal.take();
                move || drop(abandoned)
            });
        }
    }

    pub fn keep_fault(&mut self, journal: Vec<Record>, folder: PathBuf, quota: u64) {
        let faults = self.faults.get_or_insert_with(|| {
            let control = self.control.clone();
            Background::start(FAULT_BACKLOG, move |queue| {
                // Packing a module's memory takes long, and the matches come first. Only Linux does this for one thread.
                #[cfg(target_os = "linux")]
                let _ = rustix::process::nice(10);
                for fault in queue {
                    control.say(match save(fault) {
                        Ok(path) => format!("fault: to reproduce it: fragbox replay {}", path.display()),
                        Err(error) => format!("warning: can't keep the fault's file: {error}"),
                    });
                }
            })
        });
        if !faults.offer(FaultFile { journal, folder, quota }) {
            self.control.say("fault: no file is kept for it, since others are still being written".to_owned());
        }
    }
}

fn save(FaultFile { journal, folder, quota }: FaultFile) -> io::Result<PathBuf> {
    let mut writer = Writer::new(Vec::new())?;
    writer.write(journal)?;
    let bytes = writer.into_inner();
    let room =
        quota.checked_sub(bytes.len() as u64).ok_or_else(|| io::Error::other("it is larger than sv_faultQuota"))?;
    fs::create_dir_all(&folder)?;
    make_room(&folder, room)?;
    let path = folder.join(format!("{}.{FAULT_EXTENSION}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f")));
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    file.write_all(&bytes)?;
    file.persist(&path)?;
    Ok(path)
}

/// Removes the oldest fault files until the rest fit in `room`.
fn make_room(folder: &Path, room: u64) -> io::Result<()> {
    let mut files: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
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
