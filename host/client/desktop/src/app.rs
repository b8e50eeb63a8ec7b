//! What a client needs with or without a window: its server, its compiler and its terminal.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use bstr::ByteSlice;
use fragbox_client::{Client, CompileJob, Compiled, Devices, Event, Setup};
use fragbox_native::log::{ConsoleLog, Printed};
use fragbox_native::terminal::{BadLine, read_lines};
use fragbox_wasmtime::Runtime;

use crate::local::LocalMatch;
use crate::remote::Remote;

pub struct Machine {
    pub runtime: Runtime,
    /// The cgame to swap in whenever it changes.
    pub watched: Option<PathBuf>,
    /// The folder whose images, models and sounds are reloaded whenever they change.
    pub assets: Option<PathBuf>,
}

/// What other threads have to say.
enum Notice {
    /// A line, or why one is left out.
    Typed(Result<Vec<u8>, BadLine>),
    Compiled(Compiled),
    CgameChanged(PathBuf),
    AssetsChanged,
}

enum Server {
    None,
    Remote(Remote),
    Local(LocalMatch),
}

/// What the caller of [`App::step`] may have to act on.
pub enum News {
    Entered,
    Failed(String),
    Quit,
}

pub struct App {
    pub client: Client,
    log: ConsoleLog,
    runtime: Runtime,
    server: Server,
    notices: SyncSender<Notice>,
    inbox: Receiver<Notice>,
    /// One job runs at a time, or a server could start a compiler with each gamestate.
    is_compiling: bool,
    /// Only the newest waits, since the client ignores the results of those that it has overtaken.
    next_job: Option<CompileJob>,
    started: Instant,
}

impl App {
    pub fn new(setup: Setup, devices: Devices, Machine { runtime, watched, assets }: Machine) -> Result<Self> {
        let (notices, inbox) = mpsc::sync_channel(64);
        if let Some(file) = watched {
            let notices = notices.clone();
            let path = file.clone();
            fragbox_native::watch_file(&file, move || notices.send(Notice::CgameChanged(path.clone())).is_ok())?;
        }
        if let Some(folder) = assets {
            let notices = notices.clone();
            // A map must be the server's, so that waits until the server has loaded it.
            let is_map = |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("bsp"));
            fragbox_native::watch_folder(&folder, move |files| {
                files.iter().all(is_map) || notices.send(Notice::AssetsChanged).is_ok()
            })?;
        }
        let typed = notices.clone();
        thread::spawn(move || read_lines(std::io::stdin().lock(), |line| typed.send(Notice::Typed(line)).is_ok()));
        let client = setup.start(devices);
        let started = Instant::now();
        Ok(Self {
            client,
            log: ConsoleLog::default(),
            runtime,
            server: Server::None,
            notices,
            inbox,
            is_compiling: false,
            next_job: None,
            started,
        })
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn until_next_tic(&self) -> Duration {
        self.client.next_tic().saturating_sub(self.now())
    }

    /// Takes in what has arrived, and runs the tics that are due. Gives whether there were any.
    pub fn step(&mut self, news: &mut Vec<News>) -> bool {
        self.step_at(Self::now, news)
    }

    /// Runs exactly one tic, whatever the time is.
    pub fn tick_ahead(&mut self, news: &mut Vec<News>) {
        self.step_at(|app| app.client.next_tic(), news);
    }

    /// The time is read after the notices, since one of them may load a level.
    fn step_at(&mut self, time: fn(&Self) -> Duration, news: &mut Vec<News>) -> bool {
        while let Ok(notice) = self.inbox.try_recv() {
            match notice {
                Notice::Typed(Ok(line)) => self.client.handle_console(&line),
                Notice::Typed(Err(why)) => self.client.print(format!("{why}\n").as_bytes()),
                Notice::Compiled(compiled) => {
                    self.is_compiling = false;
                    self.client.handle_compiled(compiled);
                }
                Notice::AssetsChanged => self.client.reload_media(),
                Notice::CgameChanged(path) => {
                    if let Err(why) = self.client.swap_to(path) {
                        self.client.print(format!("{why}\n").as_bytes());
                    }
                }
            }
        }
        let now = time(self);
        match &mut self.server {
            Server::None => {}
            Server::Remote(remote) => remote.deliver(now, &mut self.client),
            Server::Local(local) => local.deliver(now, &mut self.client),
        }
        let has_ticked = self.client.tick(now);
        self.flush(news);
        has_ticked
    }

    /// Does what the client has asked for.
    pub fn flush(&mut self, news: &mut Vec<News>) {
        while let Some(datagram) = self.client.poll_datagram() {
            match &self.server {
                Server::None => {}
                Server::Remote(remote) => remote.send(&datagram),
                Server::Local(local) => local.send(datagram),
            }
        }
        while let Some(event) = self.client.poll_event() {
            match (event, &self.server) {
                (Event::Output(printed), _) => {
                    self.log.write(&Printed { text: printed.text.replace("[skipnotify]", "").into(), ..printed });
                }
                (Event::Dial(address), _) => self.dial(&address),
                (Event::StartMatch(commands), _) => {
                    self.server = Server::Local(LocalMatch::start(self.runtime.clone(), commands))
                }
                (Event::MatchCommand(line), Server::Local(local)) => local.type_line(line),
                (Event::MatchCommand(_), _) => {}
                (Event::HungUp, _) => self.server = Server::None,
                (Event::Compile(job), _) => self.next_job = Some(job),
                (Event::Entered, _) => news.push(News::Entered),
                (Event::Failed(reason), _) => news.push(News::Failed(reason)),
                (Event::Quit, _) => news.push(News::Quit),
            }
        }
        if !self.is_compiling
            && let Some(job) = self.next_job.take()
        {
            self.is_compiling = true;
            let notices = self.notices.clone();
            thread::spawn(move || notices.send(Notice::Compiled(job.run())).ok());
        }
    }

    fn dial(&mut self, address: &str) {
        match Remote::open(address) {
            Ok(remote) => {
                self.server = Server::Remote(remote);
                self.client.connect(self.now());
            }
            Err(error) => self.client.fail(format!("can't join {address}: {error}")),
        }
    }

    /// Says goodbye to the server, and saves the configuration.
    pub fn quit(&mut self) {
        self.client.quit();
        self.flush(&mut Vec::new());
    }
}
