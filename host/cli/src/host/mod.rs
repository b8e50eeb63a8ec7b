//! `fragbox host`: many matches in one process, each on a thread of its own, kept as a file says.

mod apart;
mod compiler;
mod console;
mod file;
mod lineup;
mod log;
mod spec;

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use compiler::SharedCompiler;
use file::Plan;
use fragbox_assets::SearchPath;
use fragbox_module::Compiler;
use fragbox_native::StoreFiles;
use fragbox_native::log::Level;
use fragbox_native::terminal::{BadLine, show};
use fragbox_server::{Config, Maps};
use fragbox_wasmtime::Runtime;
use log::Log;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use spec::{Spec, Start};

use crate::agones::{self, Agones};
use crate::arguments;
use crate::board::{Board, Monitor};
use crate::http::{self, Listener};
use crate::prompt::Completions;
use crate::runner::{Attachment, Control, Inbox, Match};

/// Matches start one after another, so that their loads do not crowd out the frames of those that are playing. One that
/// takes longer than this is not waited for.
const START_TIME: Duration = Duration::from_millis(500);
/// The least time between two starts, since a game is also busiest in its first seconds.
const START_GAP: Duration = Duration::from_millis(50);
const RESTART_DELAY: Duration = Duration::from_secs(2);
/// How long the matches get to tell their players, when the host ends.
const QUIT_TIME: Duration = Duration::from_secs(10);

enum Notice {
    FileChanged,
    /// Also starts the matches that have quit.
    Reload,
    Quit,
    /// A line from standard input, or why one is not run.
    Typed(Result<Vec<u8>, BadLine>),
    /// The start of a line, to be completed.
    Begun(String, Sender<Completions>),
    /// A line that is to be kept in the history, if it holds no secret.
    Vet(String, Sender<bool>),
    Started(String),
    Ended(String, Result<()>),
}

/// A match whose thread is running.
struct Live {
    spec: Spec,
    control: Control,
    is_quitting: bool,
}

/// A wanted match that has ended by itself.
struct Down {
    since: Instant,
    has_failed: bool,
}

struct Host {
    path: PathBuf,
    wanted: BTreeMap<String, Spec>,
    live: BTreeMap<String, Live>,
    down: BTreeMap<String, Down>,
    starting: Option<String>,
    launched_at: Option<Instant>,
    quitting_since: Option<Instant>,
    listener: Option<(http::Settings, Listener)>,
    board: Arc<Board>,
    log: Log,
    notices: SyncSender<Notice>,
    runtime: Runtime,
    compiler: Arc<dyn Compiler>,
    /// Its copies share the indexes of the pk3s that they find.
    content: SearchPath,
    maps: Maps,
    store_files: StoreFiles,
}

pub fn host(options: arguments::Host, runtime: impl FnOnce() -> Result<Runtime>) -> Result<ExitCode> {
    let plan = file::read(&options.file)?;
    if options.check {
        show(console::describe(&plan).as_bytes());
        return Ok(ExitCode::SUCCESS);
    }
    crate::allow_many_descriptors();
    let runtime = runtime()?;
    let sidecar = agones::Settings::from_environment()?;
    let (notices, inbox) = mpsc::sync_channel(64);
    let content = fragbox_native::config(runtime.clone())?.content;
    let (log, keyboard) = console::open(&options.file, notices.clone())?;
    let mut host = Host {
        path: options.file,
        wanted: BTreeMap::new(),
        live: BTreeMap::new(),
        down: BTreeMap::new(),
        starting: None,
        launched_at: None,
        quitting_since: None,
        listener: None,
        board: Arc::default(),
        log,
        notices,
        compiler: Arc::new(SharedCompiler::new(Arc::new(runtime.clone()))),
        content,
        maps: Maps::default(),
        store_files: StoreFiles::default(),
        runtime,
    };
    host.log.line(concat!("fragbox ", env!("CARGO_PKG_VERSION")));
    let outcome = host.follow_signals_and_file().and_then(|()| {
        host.adopt(plan)?;
        let notices = host.notices.clone();
        let quit = move || _ = notices.send(Notice::Quit);
        let agones = sidecar.map(|settings| Agones::start(settings, host.board.clone(), quit)).transpose()?;
        Ok((host.run(&inbox, sidecar.is_some()), agones))
    });
    // What it has to say of its last writes goes to the log.
    drop(std::mem::take(&mut host.store_files));
    host.log.close();
    drop(keyboard);
    outcome.map(|(code, _agones)| code)
}

impl Host {
    fn follow_signals_and_file(&self) -> Result<()> {
        let signalled = self.notices.clone();
        let changed = self.notices.clone();
        crate::signals::on(&[SIGINT, SIGQUIT, SIGTERM, SIGHUP], move |signal| {
            _ = signalled.send(if signal == SIGHUP { Notice::Reload } else { Notice::Quit })
        })?;
        fragbox_native::watch_file(&self.path, move || changed.send(Notice::FileChanged).is_ok())?;
        Ok(())
    }

    /// With `ends_when_done`, the host ends once all of its matches have.
    fn run(&mut self, inbox: &Receiver<Notice>, ends_when_done: bool) -> ExitCode {
        loop {
            let wake = match self.quitting_since {
                Some(_) if self.live.is_empty() => return ExitCode::SUCCESS,
                Some(since) if since.elapsed() >= QUIT_TIME => {
                    for name in self.live.keys() {
                        self.log.report(Level::Error, format_args!("{name} would not end"));
                    }
                    return ExitCode::FAILURE;
                }
                Some(since) => Some(since + QUIT_TIME),
                None => self.start_next(),
            };
            if ends_when_done && wake.is_none() && self.live.is_empty() {
                return ExitCode::from(u8::from(self.down.values().any(|down| down.has_failed)));
            }
            let patience = wake.map_or(Duration::MAX, |wake| wake.saturating_duration_since(Instant::now()));
            if let Ok(notice) = inbox.recv_timeout(patience) {
                self.handle(notice);
            }
        }
    }

    fn handle(&mut self, notice: Notice) {
        match notice {
            Notice::FileChanged => self.reload(|down| down.has_failed),
            Notice::Reload => self.reload(|_| true),
            Notice::Quit => {
                self.quitting_since.get_or_insert_with(Instant::now);
                for live in self.live.values_mut() {
                    live.quit();
                }
            }
            Notice::Typed(Ok(line)) => self.obey(&line),
            Notice::Typed(Err(refusal)) => self.log.report(Level::Warning, refusal),
            Notice::Begun(head, reply) => self.complete(&head, reply),
            Notice::Vet(line, reply) => self.vet(&line, &reply),
            Notice::Started(name) => {
                self.starting.take_if(|starting| *starting == name);
                self.log.line(format_args!("{name} has started"));
            }
            Notice::Ended(name, outcome) => {
                self.starting.take_if(|starting| *starting == name);
                match &outcome {
                    Ok(()) => self.log.line(format_args!("{name} has ended")),
                    // The cause may quote a module, which must not start a line of its own.
                    Err(error) => {
                        self.log.report(Level::Error, format!("{name} has failed: {error:#}").replace('\n', " "))
                    }
                }
                if self.live.remove(&name).is_none_or(|live| !live.is_quitting) {
                    self.down.insert(name, Down { since: Instant::now(), has_failed: outcome.is_err() });
                }
                self.tidy_board();
            }
        }
    }

    fn reload(&mut self, deserves_another_try: impl Fn(&Down) -> bool) {
        if self.quitting_since.is_some() {
            return;
        }
        match file::read(&self.path).and_then(|plan| self.adopt(plan)) {
            Ok(()) => self.down.retain(|_, down| !deserves_another_try(down)),
            Err(error) => self.log.report(Level::Error, format_args!("{error:#}; nothing has changed")),
        }
    }

    /// If this fails, all is as it was.
    fn adopt(&mut self, Plan { http, matches }: Plan) -> Result<()> {
        self.change_listener(http)?;
        let old = std::mem::replace(&mut self.wanted, matches);
        let mut added = 0;
        let mut changed = 0;
        for (name, spec) in self.wanted.iter().filter(|&(name, spec)| old.get(name) != Some(spec)) {
            if old.contains_key(name) {
                changed += 1;
            } else {
                added += 1;
            }
            self.down.remove(name);
            match self.live.get_mut(name) {
                Some(live) => live.change(spec),
                None => _ = self.board.post(name),
            }
        }
        for (name, live) in &mut self.live {
            if !self.wanted.contains_key(name) {
                live.quit();
            }
        }
        self.down.retain(|name, _| self.wanted.contains_key(name));
        self.tidy_board();
        let file = self.path.display();
        let removed = old.len() + added - self.wanted.len();
        self.log.line(format_args!("{file}: {added} added, {changed} changed, {removed} removed"));
        Ok(())
    }

    fn change_listener(&mut self, wanted: Option<(http::Settings, String)>) -> Result<()> {
        if wanted.as_ref().map(|it| &it.0) == self.listener.as_ref().map(|it| &it.0) {
            return Ok(());
        }
        // The new one may need the old one's port.
        let old = self.listener.take().map(|(settings, _)| settings);
        let Some((settings, place)) = wanted else { return Ok(()) };
        let outcome = self.listen(settings).context(place);
        if outcome.is_err()
            && let Some(old) = old
            && let Err(error) = self.listen(old)
        {
            self.log.report(Level::Warning, format_args!("warning: {error:#}"));
        }
        outcome
    }

    fn listen(&mut self, settings: http::Settings) -> Result<()> {
        let listener = Listener::start(&settings, self.board.clone(), self.compiler.clone())?;
        self.log.line(format_args!("HTTP on http://{}/", listener.address));
        self.listener = Some((settings, listener));
        Ok(())
    }

    fn tidy_board(&self) {
        self.board.retain(|name| self.wanted.contains_key(name) || self.live.contains_key(name));
    }

    /// Starts a match that is wanted and is not running, if it is time to. Gives when to look again.
    fn start_next(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let gap = if self.starting.is_some() { START_TIME } else { START_GAP };
        if let Some(limit) = self.launched_at.map(|when| when + gap).filter(|limit| *limit > now) {
            return Some(limit);
        }
        let quitting = || self.live.values().filter(|live| live.is_quitting).map(|live| &live.spec.start);
        let busy_ports: HashSet<_> = quitting().map(|start| start.address.port()).collect();
        let busy_folders: HashSet<_> = quitting().map(|start| &start.folder).collect();
        let has_to_wait =
            |start: &Start| busy_ports.contains(&start.address.port()) || busy_folders.contains(&start.folder);
        let candidates = (self.wanted.iter().filter(|(name, _)| !self.live.contains_key(*name)))
            .filter(|(_, spec)| !has_to_wait(&spec.start));
        let timed = candidates.filter_map(|(name, spec)| match self.down.get(name) {
            None => Some((now, name)),
            Some(down) => spec.restart.then(|| (down.since + RESTART_DELAY, name)),
        });
        // First starts go ahead of any that keep failing.
        let (due, name) = timed.min_by_key(|&(due, name)| (self.down.contains_key(name), due))?;
        if due <= now {
            let name = name.clone();
            self.down.remove(&name);
            self.starting = Some(name.clone());
            self.launched_at = Some(now);
            if let Err(error) = self.launch(name.clone()) {
                let outcome = Err(error);
                if let Some(status) = self.board.status(&name) {
                    status.finish(&outcome);
                }
                self.handle(Notice::Ended(name, outcome));
            }
        }
        Some(due)
    }

    fn launch(&mut self, name: String) -> Result<()> {
        let status = self.board.post(&name);
        let inbox = Inbox::new()?;
        let spec = self.wanted[&name].clone();
        let live = Live { spec: spec.clone(), control: inbox.control(), is_quitting: false };
        let log = self.log.of_match(&name);
        let notices = self.notices.clone();
        let runtime = self.runtime.clone();
        let compiler = Some(self.compiler.clone());
        let content = self.content.clone();
        let maps = self.maps.clone();
        let stores = self.store_files.of_match(&name, Some(spec.start.store.clone()));
        std::thread::Builder::new().name(name.clone()).spawn(move || {
            let play = || {
                let machine = Config { compiler, content, maps, stores, ..fragbox_native::config(runtime)? };
                let mut running = Match::among_others(spec.config(machine)?, inbox, None)?;
                if let Some(folder) = running.server.host_folder() {
                    running.server.keep_uploads_in(folder.join("upload"));
                }
                spec.lineup.start(&mut running.server);
                running.attach(log);
                Monitor::attach(status.clone(), &mut running);
                running.attach(ReportStart { name: status.name.clone(), notices: notices.clone() });
                running.run()
            };
            let outcome = catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| Err(anyhow!("its thread panicked")));
            status.finish(&outcome);
            _ = notices.send(Notice::Ended(status.name.clone(), outcome));
        })?;
        self.live.insert(name, live);
        Ok(())
    }
}

impl Live {
    fn quit(&mut self) {
        self.is_quitting = true;
        self.control.quit();
    }

    /// If it cannot be changed as it plays, it quits, and is then started anew.
    fn change(&mut self, spec: &Spec) {
        if !self.is_quitting
            && let Some(task) = self.spec.adjustment(spec)
            && self.control.try_run(task).is_ok()
        {
            self.spec = spec.clone();
        } else {
            self.quit();
        }
    }
}

/// Tells the host that a match has started.
struct ReportStart {
    name: String,
    notices: SyncSender<Notice>,
}

impl Attachment for ReportStart {
    fn started(&mut self, _: &mut Match) -> Result<()> {
        _ = self.notices.send(Notice::Started(self.name.clone()));
        Ok(())
    }
}
