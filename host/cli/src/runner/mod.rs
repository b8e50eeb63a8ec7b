//! One match on one thread: its server, sockets and helpers, with a [`Control`] in and [`Attachment`]s out.
//!
//! It starts no thread until there is work for one.

mod control;
mod log_file;
mod network;
mod pipe_file;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
pub use control::{Control, Inbox, Unreachable};
use fragbox_server::{CompileJob, Config, Event, Printed, Server};

use crate::recorder::Recorder;
use crate::sockets::Sockets;

/// Answering requests can keep an idle server up to date, so that it never asks for a turn. Its attachments still get
/// one this often.
const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Something that follows a match, on the match's own thread. So none of these may block.
pub trait Attachment {
    /// Console text, which may hold any bytes and need not end a line.
    fn output(&mut self, _server: &Server, _printed: &Printed) {}

    /// The command line has run, and the match is staying up. An error ends it.
    fn started(&mut self, _running: &mut Match) -> Result<()> {
        Ok(())
    }

    /// The server has done what was due, and its packets have gone.
    fn turned(&mut self, _running: &mut Match, _turn: Turn) {}
}

/// One call of [`Server::handle_timeout`], in real time.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// How long after the time that the server had asked for it began.
    pub late: Duration,
    /// How long it took, with reading and sending the packets.
    pub took: Duration,
}

/// A match with all that feeds it. It stays on the thread that made it.
pub struct Match {
    pub server: Server,
    sockets: Sockets,
    inbox: Inbox,
    attachments: Vec<Box<dyn Attachment>>,
    recorder: Recorder,
    /// The jobs that wait behind the one being compiled, or `None` if none is.
    compiling: Option<VecDeque<CompileJob>>,
    began: Instant,
    turned_at: Duration,
    has_ended: bool,
}

impl Match {
    /// Reads the settings and opens the sockets. No map is loaded until [`Match::run`].
    pub fn new(config: Config, inbox: Inbox, journal: Option<&Path>) -> Result<Self> {
        let mut server = Server::new(Config { record: journal.is_some(), ..config })?;
        let sockets = Sockets::bind(&mut server)?;
        let log_file = log_file::LogFile::new(inbox.control());
        Ok(Self {
            server,
            sockets,
            recorder: Recorder::new(journal, inbox.control())?,
            inbox,
            attachments: vec![Box::new(log_file), Box::new(pipe_file::PipeFile::default())],
            compiling: None,
            began: Instant::now(),
            turned_at: Duration::ZERO,
            has_ended: false,
        })
    }

    pub fn attach(&mut self, attachment: impl Attachment + 'static) {
        self.attachments.push(Box::new(attachment));
    }

    pub fn control(&self) -> Control {
        self.inbox.control()
    }

    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.sockets.addresses()
    }

    /// The time to give the server.
    pub fn now(&self) -> Duration {
        self.began.elapsed()
    }

    /// Plays until the match ends. It is an error if it could not start.
    pub fn run(mut self) -> Result<()> {
        self.take_turn(self.now(), self.now())?;
        let mut was_idle = false;
        while !self.has_ended {
            let mut due = self.server.poll_timeout();
            // A server that stops being idle still owes the tics that it had put off. They do not count as late.
            if was_idle {
                due = due.max(self.now());
            }
            was_idle = self.server.is_idle();
            let rung = self.sockets.wait(self.inbox.bell(), self.began + due);
            let woken = self.now();
            // Input that has arrived belongs to the tic that is ending.
            self.sockets.receive(&mut self.server, self.began);
            if rung {
                self.run_tasks();
            }
            if self.server.poll_timeout().min(self.turned_at + LONGEST_GAP) <= self.now() {
                self.take_turn(due, woken)?;
            } else {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, due: Duration, woken: Duration) -> Result<()> {
        let start = self.now();
        self.turned_at = start;
        self.server.handle_timeout(start);
        self.flush()?;
        let turn = Turn { late: start.saturating_sub(due), took: self.now() - woken };
        self.tell_attachments(|attachment, running| {
            attachment.turned(running, turn);
            Ok(())
        })
    }

    fn run_tasks(&mut self) {
        let (tasks, quit) = self.inbox.take();
        for task in tasks {
            task(self);
        }
        if quit {
            self.server.quit("Server quit");
        }
    }

    /// Does what the server has asked for.
    fn flush(&mut self) -> Result<()> {
        self.sockets.send(&mut self.server);
        while let Some(event) = self.server.poll_event() {
            match event {
                Event::Output(printed) => {
                    for attachment in &mut self.attachments {
                        attachment.output(&self.server, &printed);
                    }
                }
                Event::Compile(job) => match &mut self.compiling {
                    Some(waiting) => waiting.push_back(job),
                    None => self.compile(job, VecDeque::new()),
                },
                Event::Journal(records) => self.recorder.add_to_journal(records),
                Event::Fault { journal, folder, quota } => self.recorder.keep_fault(journal, folder, quota),
                Event::Retired(module) => drop(thread::spawn(move || drop(module))),
                Event::Request(request) => {
                    self.server.handle_answer(self.now(), request.ticket, Err("this host sends no requests"))
                }
                Event::Play(_) => {}
                Event::LookUp(host) => self.look_up(host),
                Event::Rebind { before } => self.rebind(&before)?,
                Event::Started => self.tell_attachments(|attachment, running| attachment.started(running))?,
                Event::Exit(outcome) => {
                    self.has_ended = true;
                    outcome?;
                }
            }
        }
        Ok(())
    }

    fn tell_attachments(&mut self, mut tell: impl FnMut(&mut dyn Attachment, &mut Self) -> Result<()>) -> Result<()> {
        let mut attachments = std::mem::take(&mut self.attachments);
        let outcome = attachments.iter_mut().try_for_each(|attachment| tell(attachment.as_mut(), self));
        attachments.append(&mut self.attachments);
        self.attachments = attachments;
        outcome
    }

    /// Each job has a thread of its own, and the next starts when it is done.
    fn compile(&mut self, job: CompileJob, waiting: VecDeque<CompileJob>) {
        self.compiling = Some(waiting);
        let control = self.control();
        thread::spawn(move || {
            let compiled = job.run();
            control.run(move |running| {
                running.server.handle_compiled(running.now(), compiled);
                let mut waiting = running.compiling.take().unwrap_or_default();
                if let Some(next) = waiting.pop_front() {
                    running.compile(next, waiting);
                }
            })
        });
    }
}

/// Swaps the match's module in whenever its file changes.
pub struct WatchModule;

impl Attachment for WatchModule {
    fn started(&mut self, running: &mut Match) -> Result<()> {
        let file = running.server.module_file();
        let file = file.context("--watch needs a module in a file of its own: name one with --game")?;
        let control = running.control();
        fragbox_native::watch_file(&file, move || control.run(|running| running.server.handle_module_change()))?;
        running.server.say(format_args!("Watching {}", file.display()));
        Ok(())
    }
}
