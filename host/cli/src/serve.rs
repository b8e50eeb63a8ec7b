//! `fragbox serve`: the loop that feeds one match.

use std::process::ExitCode;
use std::sync::mpsc;

use anyhow::{Context, Result, anyhow};
use fragbox_mapgen::ARENA_NAME;
use fragbox_runtime::Runtime;
use fragbox_server::{CompileJob, Config, Event, GameChoice, Server};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc::Sender;
use tokio::time::Instant;

use crate::arguments::Serve;
use crate::helpers::{self, Notice};
use crate::recorder::Recorder;
use crate::sockets::Sockets;
use crate::terminal::show;

/// A longer datagram is cut short, and then makes no sense to the server.
const MAX_DATAGRAM: usize = 16384;
/// How many datagrams are read from a socket before the clock gets a look in.
const BATCH: usize = 256;

struct Host {
    server: Server,
    sockets: Sockets,
    recorder: Recorder,
    compiler: mpsc::Sender<CompileJob>,
    notices: Sender<Notice>,
    watch: bool,
    started: Instant,
}

pub fn serve(options: Serve, runtime: Runtime) -> Result<ExitCode> {
    show(concat!("fragbox ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
    let config = Config {
        commands: options.plus.lines()?,
        game: options.game.clone().map_or(GameChoice::Search, GameChoice::Named),
        record: options.record.is_some(),
        ..crate::config(runtime)?
    };
    let server = Server::new(config).map_err(|cause| anyhow!(cause))?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(run(server, options))
}

async fn run(server: Server, options: Serve) -> Result<ExitCode> {
    let (notices, mut inbox) = tokio::sync::mpsc::channel(64);
    let mut host = Host {
        sockets: Sockets::bind(&server)?,
        server,
        recorder: Recorder::new(options.record.as_deref())?,
        compiler: helpers::start_compiler(notices.clone()),
        notices,
        watch: options.watch,
        started: Instant::now(),
    };
    host.sockets.addresses().for_each(|address| show(format!("Listening on {address}\n").as_bytes()));
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut timer = std::pin::pin!(tokio::time::sleep_until(host.started));
    let mut datagram = vec![0; MAX_DATAGRAM];
    host.server.handle_timeout(host.started.elapsed());
    helpers::read_console(host.notices.clone());
    while host.flush()? {
        let deadline = host.started + host.server.poll_timeout();
        if timer.deadline() != deadline {
            timer.as_mut().reset(deadline);
        }
        tokio::select! {
            () = host.sockets.readable() => host.receive(&mut datagram),
            () = &mut timer => {
                // Input that has arrived belongs to the tic that is ending.
                host.receive(&mut datagram);
                host.server.handle_timeout(host.started.elapsed());
            }
            Some(notice) = inbox.recv() => host.handle(notice),
            _ = interrupt.recv() => host.server.quit("Server quit"),
            _ = terminate.recv() => host.server.quit("Server quit"),
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Host {
    fn receive(&mut self, datagram: &mut [u8]) {
        for socket in self.sockets.all() {
            for _ in 0..BATCH {
                let Ok((length, from)) = socket.try_recv_from(datagram) else { break };
                self.server.handle_packet(self.started.elapsed(), from, &datagram[..length]);
            }
        }
    }

    fn handle(&mut self, notice: Notice) {
        match notice {
            Notice::Typed(line) => self.server.handle_console(self.started.elapsed(), &line),
            Notice::Compiled(compiled) => self.server.handle_compiled(self.started.elapsed(), compiled),
            Notice::ModuleChanged => self.server.handle_module_change(),
        }
    }

    /// Does what the server has asked for. False once it has shut down.
    fn flush(&mut self) -> Result<bool> {
        while let Some((to, datagram)) = self.server.poll_transmit() {
            self.sockets.send(to, datagram);
        }
        while let Some(event) = self.server.poll_event() {
            match event {
                Event::Output(text) => show(&text),
                Event::Compile(job) => self.compiler.send(job).ok().context("the compiler's thread has died")?,
                Event::Journal(records) => self.recorder.add_to_journal(records),
                Event::Fault { journal, folder, quota } => self.recorder.keep_fault(journal, folder, quota),
                Event::Retired(module) => drop(std::thread::spawn(move || drop(module))),
                Event::Started => self.welcome()?,
                Event::Exit(outcome) => return outcome.map(|()| false).map_err(|cause| anyhow!(cause)),
            }
        }
        Ok(true)
    }

    fn welcome(&self) -> Result<()> {
        if self.watch {
            let file = self
                .server
                .module_file()
                .context("--watch needs a module in a file of its own: name one with --game")?;
            let notices = self.notices.clone();
            crate::watch_file(&file, move || notices.blocking_send(Notice::ModuleChanged).is_ok())?;
            show(format!("Watching {}\n", file.display()).as_bytes());
        }
        if let (Some(ARENA_NAME), Some(address)) = (self.server.map_name(), self.sockets.addresses().next()) {
            let address = if address.ip().is_unspecified() { ([127, 0, 0, 1], address.port()).into() } else { address };
            show(format!(include_str!("welcome.txt"), address = address).as_bytes());
        }
        Ok(())
    }
}
