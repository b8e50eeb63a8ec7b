//! How other threads reach a running match.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};

use fragbox_native::log::{self, Level, Source};

use super::Match;

/// How many tasks may wait for a match.
const BACKLOG: usize = 64;

pub type Task = Box<dyn FnOnce(&mut Match) + Send>;

/// Why a match did not take a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreachable {
    Busy,
    Ended,
}

/// A handle on a match, for any thread but its own.
#[derive(Clone)]
pub struct Control {
    tasks: SyncSender<Task>,
    bell: Arc<Bell>,
}

/// Wakes the match.
struct Bell {
    /// A byte here ends the match's wait.
    pipe: PipeWriter,
    /// It is no task, so that it never has to wait for room.
    quit: AtomicBool,
}

/// The match's end of its [`Control`]s.
pub struct Inbox {
    control: Control,
    tasks: Receiver<Task>,
    pipe: PipeReader,
}

impl Control {
    /// Runs a task on the match's thread, between frames. It waits for room in the queue. False if the match has ended.
    pub fn run(&self, task: impl FnOnce(&mut Match) + Send + 'static) -> bool {
        let is_queued = self.tasks.send(Box::new(task)).is_ok();
        if is_queued {
            self.ring();
        }
        is_queued
    }

    /// The same, without waiting.
    pub fn try_run(&self, task: impl FnOnce(&mut Match) + Send + 'static) -> Result<(), Unreachable> {
        self.tasks.try_send(Box::new(task)).map_err(|error| match error {
            TrySendError::Full(_) => Unreachable::Busy,
            TrySendError::Disconnected(_) => Unreachable::Ended,
        })?;
        self.ring();
        Ok(())
    }

    /// Gives the console a line from the operator.
    pub fn type_line(&self, line: Vec<u8>) -> bool {
        self.run(move |running| running.server.handle_console(running.now(), &line))
    }

    /// Adds a line to the match's output, or to the process's log if the match cannot take it now.
    pub fn report(&self, level: Level, source: Source, line: String) {
        let copy = line.clone();
        if self.try_run(move |running| running.server.report(level, source, copy)).is_err() {
            log::line(level, source, line);
        }
    }

    /// Makes the match tell its players and end. It does not wait for that.
    pub fn quit(&self) {
        self.bell.quit.store(true, Ordering::Release);
        self.ring();
    }

    fn ring(&self) {
        // A full pipe has rung already.
        _ = (&self.bell.pipe).write(&[0]);
    }
}

impl Inbox {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        let (sender, tasks) = mpsc::sync_channel(BACKLOG);
        let bell = Arc::new(Bell { pipe: writer, quit: AtomicBool::new(false) });
        Ok(Self { control: Control { tasks: sender, bell }, tasks, pipe: reader })
    }

    pub fn control(&self) -> Control {
        self.control.clone()
    }

    /// It is readable when there is something to [`Inbox::take`].
    pub(super) fn bell(&self) -> BorrowedFd<'_> {
        self.pipe.as_fd()
    }

    /// The waiting tasks, and whether to quit after them.
    pub(super) fn take(&mut self) -> (Vec<Task>, bool) {
        // Each task rings once after it is queued, so taking as many as there were rings leaves none unannounced.
        let rings = self.pipe.read(&mut [0; BACKLOG]).unwrap_or(0);
        (self.tasks.try_iter().take(rings).collect(), self.control.bell.quit.load(Ordering::Acquire))
    }
}
