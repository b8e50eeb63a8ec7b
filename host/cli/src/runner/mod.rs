//! One match on one thread: its server, sockets and helpers, with a [`Control`] in and [`Attachment`]s out.
//!
//! It starts no thread until there is work for one.

mod control;
mod courier;
mod exchange;
mod log_file;
mod network;
mod pipe_file;
mod watch;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use control::Task;
pub use control::{Control, Inbox, Unreachable};
use courier::Courier;
use fragbox_native::StoreFiles;
use fragbox_server::{Config, Event, Play, Printed, Server};
pub use watch::WatchModules;

use crate::recorder::Recorder;
use crate::sockets::Sockets;

/// Answering requests can keep an idle server up to date, so that it never asks for a turn. Its attachments still get
/// one this often.
const LONGEST_GAP: Duration = Duration::from_secs(2);

/// What the HTTP listener and the store call a match that has the process to itself.
pub const ONLY_MATCH: &str = "main";

/// Slow work, which gives what the match is then to do with its result.
type Job = Box<dyn FnOnce() -> Task + Send>;

/// Something that follows a match, on the match's own thread. So none of these may block.
pub trait Attachment {
    /// Console text, which may hold any bytes and need not end a line.
    fn output(&mut self, _server: &Server, _printed: &Printed) {}

    /// Something has happened in the game, after [`Server::follow_play`].
    fn play(&mut self, _server: &mut Server, _play: &Play) {}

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
    courier: Courier,
    /// Unless they are the host's.
    _store_files: Option<StoreFiles>,
    /// The jobs that wait behind the one that is running, or `None` if none is.
    jobs: Option<VecDeque<Job>>,
    began: Instant,
    turned_at: Duration,
    has_ended: bool,
}

impl Match {
    /// Reads the settings and opens the sockets, for the process's only match. No map is loaded until [`Match::run`].
    pub fn new(config: Config, inbox: Inbox, journal: Option<&Path>) -> Result<Self> {
        let files = StoreFiles::default();
        let running =
            Self::among_others(Config { stores: files.of_match(ONLY_MATCH, None), ..config }, inbox, journal)?;
        Ok(Self { _store_files: Some(files), ..running })
    }

    /// The same for one whose stores are the configuration's.
    pub fn among_others(config: Config, inbox: Inbox, journal: Option<&Path>) -> Result<Self> {
        let mut server = Server::new(Config { record: journal.is_some(), ..config })?;
        let sockets = Sockets::bind(&mut server)?;
        let log_file = log_file::LogFile::new(inbox.control());
        Ok(Self {
            server,
            sockets,
            recorder: Recorder::new(journal, inbox.control())?,
            courier: Courier::new(inbox.control()),
            _store_files: None,
            inbox,
            attachments: vec![Box::new(log_file), Box::new(pipe_file::PipeFile::default())],
            jobs: None,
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
                Event::Compile(job) => self.in_background(move || {
                    let compiled = job.run();
                    Box::new(move |running| running.server.handle_compiled(running.now(), compiled))
                }),
                Event::Journal(records) => self.recorder.add_to_journal(records),
                Event::Fault { journal, folder, quota } => self.recorder.keep_fault(journal, folder, quota),
                Event::Retired(module) => drop(thread::spawn(move || drop(module))),
                Event::Request(request) => {
                    let ticket = request.ticket;
                    if let Err(failure) = self.courier.send(request) {
                        self.server.handle_answer(self.now(), ticket, Err(failure));
                    }
                }
                Event::Play(play) => {
                    for attachment in &mut self.attachments {
                        attachment.play(&mut self.server, &play);
                    }
                }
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

    /// Runs a job on another thread once the earlier ones are done, and then the task that it gives.
    pub fn in_background(&mut self, job: impl FnOnce() -> Task + Send + 'static) {
        match &mut self.jobs {
            Some(waiting) => waiting.push_back(Box::new(job)),
            None => self.start_job(Box::new(job), VecDeque::new()),
        }
    }

    fn start_job(&mut self, job: Job, waiting: VecDeque<Job>) {
        self.jobs = Some(waiting);
        let control = self.control();
        thread::spawn(move || {
            let task = job();
            control.run(move |running| {
                task(running);
                let mut waiting = running.jobs.take().unwrap_or_default();
                if let Some(next) = waiting.pop_front() {
                    running.start_job(next, waiting);
                }
            })
        });
    }
}
