//! Many matches' output on one terminal. A thread of its own writes it, so that no match ever waits for the terminal.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use fragbox_native::log::{self, Diversion, LabelledLines, Level, Printed, Source};
use fragbox_server::Server;

use crate::runner::Attachment;

/// How much of one match's text, or of the host's, may wait for a slow terminal. What comes after that is only counted.
const BACKLOG_BYTES: usize = 256 << 10;
/// The same for all the matches together, including those that have ended.
const MATCHES_BACKLOG_BYTES: usize = 16 << 20;
const FLUSH_TIME: Duration = Duration::from_secs(2);

enum Item {
    Lines(Batch),
    Close(Sender<()>),
}

/// Whole lines of one match, or of the host.
struct Batch {
    pieces: Vec<Printed>,
    /// As they are shown as text, with the match's name on each.
    bytes: usize,
    backlog: Arc<Backlog>,
}

impl Batch {
    fn add(&mut self, level: Level, source: Source, line: &str) {
        let line = [line.as_bytes(), b"\n"].concat();
        self.bytes += line.len() + self.backlog.match_name.as_ref().map_or(0, |name| name.len() + "[] ".len());
        match self.pieces.last_mut() {
            Some(last) if last.level == level && last.source == source => last.text.extend(line),
            _ => self.pieces.push(Printed { level, source, text: line.into() }),
        }
    }

    fn write_out(&self) {
        for Printed { level, source, text } in &self.pieces {
            log::write(*level, *source, self.backlog.match_name.as_deref(), text);
        }
        self.backlog.bytes.fetch_sub(self.bytes, Ordering::Relaxed);
        self.backlog.group_bytes.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// How much of one [`Log`]'s text is waiting.
#[derive(Default)]
struct Backlog {
    /// `None` for the host.
    match_name: Option<String>,
    bytes: AtomicUsize,
    /// The matches share one count. The host has its own, so that they cannot crowd its lines out.
    group_bytes: Arc<AtomicUsize>,
}

impl Backlog {
    fn has_room_after(&self, bytes: usize) -> bool {
        self.bytes.load(Ordering::Relaxed) + bytes <= BACKLOG_BYTES
            && self.group_bytes.load(Ordering::Relaxed) <= MATCHES_BACKLOG_BYTES
    }
}

/// The host's way into the log, or one match's.
pub struct Log {
    queue: Sender<Item>,
    backlog: Arc<Backlog>,
    /// What [`Log::of_match`] gives each match as its group's count.
    matches_bytes: Arc<AtomicUsize>,
    lost_lines: usize,
    lines: LabelledLines,
}

impl Log {
    /// The host's own. The diversion lasts until [`Log::close`].
    pub fn start(mut diversion: Option<Diversion>) -> std::io::Result<Self> {
        let (queue, items) = mpsc::channel();
        std::thread::Builder::new().name("log".to_owned()).spawn(move || {
            for item in items {
                match item {
                    Item::Lines(batch) => batch.write_out(),
                    Item::Close(done) => {
                        drop(diversion.take());
                        _ = done.send(());
                    }
                }
            }
        })?;
        Ok(Self::new(queue, Backlog::default(), Arc::default()))
    }

    fn new(queue: Sender<Item>, backlog: Backlog, matches_bytes: Arc<AtomicUsize>) -> Self {
        Self { queue, backlog: Arc::new(backlog), matches_bytes, lost_lines: 0, lines: LabelledLines::default() }
    }

    pub fn of_match(&self, name: &str) -> Self {
        let group_bytes = self.matches_bytes.clone();
        let backlog = Backlog { match_name: Some(name.to_owned()), bytes: AtomicUsize::new(0), group_bytes };
        Self::new(self.queue.clone(), backlog, self.matches_bytes.clone())
    }

    pub fn line(&mut self, line: impl Display) {
        self.report(Level::Info, line);
    }

    pub fn report(&mut self, level: Level, line: impl Display) {
        self.write(&Printed { level, source: Source::Host, text: format!("{line}\n").into() });
    }

    fn write(&mut self, printed: &Printed) {
        let mut batch = self.new_batch();
        self.lines.split(printed, |level, source, line| {
            if !self.backlog.has_room_after(batch.bytes) {
                self.lost_lines += 1;
                return;
            }
            if self.lost_lines > 0 {
                let warning = format!("warning: {} lines came too fast to be shown", self.lost_lines);
                batch.add(Level::Warning, Source::Host, &warning);
                self.lost_lines = 0;
            }
            batch.add(level, source, line);
        });
        self.send(batch);
    }

    fn new_batch(&self) -> Batch {
        Batch { pieces: Vec::new(), bytes: 0, backlog: self.backlog.clone() }
    }

    fn send(&self, batch: Batch) {
        if !batch.pieces.is_empty() {
            self.backlog.bytes.fetch_add(batch.bytes, Ordering::Relaxed);
            self.backlog.group_bytes.fetch_add(batch.bytes, Ordering::Relaxed);
            _ = self.queue.send(Item::Lines(batch));
        }
    }

    /// Waits until all that has been written is out, unless nobody is reading it.
    pub fn close(&self) {
        let (done, flushed) = mpsc::channel();
        _ = self.queue.send(Item::Close(done));
        _ = flushed.recv_timeout(FLUSH_TIME);
    }
}

impl Attachment for Log {
    fn output(&mut self, _: &Server, printed: &Printed) {
        self.write(printed);
    }
}
