//! Many matches' output on one terminal, which none of them ever waits for.

use std::fmt::{Display, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use fragbox_server::Server;

use crate::prompt::Prompt;
use crate::runner::{Attachment, Lines};
use crate::terminal::show;

/// How much of one source's text may wait for a slow terminal. What comes after that is only counted.
const BACKLOG_BYTES: usize = 256 << 10;
/// The same for all the matches together, including those that have ended. The host's own lines are not counted.
const MATCHES_BACKLOG_BYTES: usize = 16 << 20;
const FLUSH_TIME: Duration = Duration::from_secs(2);

enum Item {
    /// With the counts that it is part of.
    Text(String, [Arc<AtomicUsize>; 2]),
    Close(Sender<()>),
}

/// One source of lines, with a backlog of its own.
pub struct Log {
    queue: Sender<Item>,
    prefix: String,
    waiting_bytes: Arc<AtomicUsize>,
    /// Of all the sources of its kind: the matches, or the host.
    kind_waiting_bytes: Arc<AtomicUsize>,
    matches_waiting_bytes: Arc<AtomicUsize>,
    lost_lines: usize,
    lines: Lines,
}

impl Log {
    /// The host's own.
    pub fn start(mut prompt: Option<Prompt>) -> std::io::Result<Self> {
        let (queue, items) = mpsc::channel();
        std::thread::Builder::new().name("log".to_owned()).spawn(move || {
            for item in items {
                match item {
                    Item::Text(text, counts) => {
                        match &mut prompt {
                            Some(prompt) => prompt.show(text.as_bytes()),
                            None => show(text.as_bytes()),
                        }
                        counts.iter().for_each(|count| _ = count.fetch_sub(text.len(), Ordering::Relaxed));
                    }
                    Item::Close(done) => drop((prompt.take(), done)),
                }
            }
        })?;
        Ok(Self::new(queue, String::new(), Arc::default()))
    }

    fn new(queue: Sender<Item>, prefix: String, kind_waiting_bytes: Arc<AtomicUsize>) -> Self {
        Self {
            queue,
            prefix,
            waiting_bytes: Arc::default(),
            kind_waiting_bytes,
            matches_waiting_bytes: Arc::default(),
            lost_lines: 0,
            lines: Lines::default(),
        }
    }

    /// A match's. Each of its lines starts with its name, so it cannot speak for another or for the host.
    pub fn of_match(&self, name: &str) -> Self {
        Self::new(self.queue.clone(), format!("[{name}] "), self.matches_waiting_bytes.clone())
    }

    pub fn line(&mut self, line: impl Display) {
        self.write(format!("{line}\n").as_bytes());
    }

    fn write(&mut self, output: &[u8]) {
        let Self { prefix, lost_lines, .. } = self;
        let (mut text, waiting) = (String::new(), self.waiting_bytes.load(Ordering::Relaxed));
        let is_crowded = self.kind_waiting_bytes.load(Ordering::Relaxed) > MATCHES_BACKLOG_BYTES;
        self.lines.split(output, |line| {
            if is_crowded || waiting + text.len() > BACKLOG_BYTES {
                return *lost_lines += 1;
            } else if *lost_lines > 0 {
                _ = writeln!(text, "{prefix}warning: {} lines came too fast to be shown", std::mem::take(lost_lines));
            }
            _ = writeln!(text, "{prefix}{line}");
        });
        if !text.is_empty() {
            let counts = [self.waiting_bytes.clone(), self.kind_waiting_bytes.clone()];
            counts.iter().for_each(|count| _ = count.fetch_add(text.len(), Ordering::Relaxed));
            _ = self.queue.send(Item::Text(text, counts));
        }
    }

    /// Waits until all that has been written is out and the terminal is as it was, unless nobody is reading it.
    pub fn close(&self) {
        let (done, flushed) = mpsc::channel();
        _ = self.queue.send(Item::Close(done));
        _ = flushed.recv_timeout(FLUSH_TIME);
    }
}

impl Attachment for Log {
    fn output(&mut self, _: &Server, text: &[u8]) {
        self.write(text);
    }
}
