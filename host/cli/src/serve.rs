//! `fragbox serve`: one match, on this terminal.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use fragbox_mapgen::ARENA_NAME;
use fragbox_native::log::{self, Level, Source};
use fragbox_server::{Choice, Config};
use fragbox_wasmtime::Runtime;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::agones::{self, Agones};
use crate::arguments::Serve;
use crate::board::{Board, Monitor};
use crate::http::{self, Listener, TokenFile};
use crate::paths::real;
use crate::runner::{Attachment, Inbox, Match, ONLY_MATCH, WatchModules};

pub fn serve(options: Serve, runtime: Runtime) -> Result<ExitCode> {
    log::line(Level::Info, Source::Host, concat!("fragbox ", env!("CARGO_PKG_VERSION")));
    let config = Config {
        commands: options.plus.lines()?,
        game: options.game.clone().map_or(Choice::Search, Choice::Named),
        ..fragbox_native::config(runtime.clone())?
    };
    let mut running = Match::new(config, Inbox::new()?, options.record.as_deref())?;
    // Servers often share a home, and their addresses tell them apart.
    let address = running.addresses().next();
    if let (Some(folder), Some(address)) = (running.server.host_folder(), address) {
        running.server.keep_uploads_in(folder.join("uploads").join(format!("{}-{}", address.ip(), address.port())));
    }
    if options.watch {
        running.attach(WatchModules::default());
    }
    running.attach(Welcome);
    let sidecar = agones::Settings::from_environment()?;
    if options.http.is_none() && sidecar.is_none() {
        return run_in_foreground(running);
    }
    crate::allow_many_descriptors();
    let board = Arc::new(Board::default());
    let status = board.post(ONLY_MATCH);
    Monitor::attach(status.clone(), &mut running);
    let token = options.http_token_file.as_deref().map(|file| open_token_file(file, &running)).transpose()?;
    let listen = |listen| Listener::start(&http::Settings { listen, token }, board.clone(), Arc::new(runtime));
    let listener = options.http.map(listen).transpose()?;
    if let Some(listener) = &listener {
        running.server.report(Level::Info, Source::Host, format_args!("HTTP on http://{}/", listener.address));
    }
    let control = running.control();
    let _agones = sidecar.map(|settings| Agones::start(settings, board, move || control.quit())).transpose()?;
    let outcome = run_in_foreground(running);
    status.finish(&outcome);
    outcome
}

fn open_token_file(file: &Path, running: &Match) -> Result<TokenFile> {
    let real_file = real(file);
    if let Some(folder) = running.server.game_folders().iter().find(|folder| real_file.starts_with(real(folder))) {
        bail!("modules could read the token in {}; keep it out of {}", file.display(), folder.display());
    }
    TokenFile::open(file)
}

/// Plays a match with this terminal as its console, until it quits or a signal ends it.
pub fn run_in_foreground(mut running: Match) -> Result<ExitCode> {
    let control = running.control();
    let _prompt = crate::console::attach(&mut running);
    let mut endings = vec![SIGINT, SIGQUIT, SIGTERM];
    if !crate::signals::is_ignored(SIGHUP) {
        endings.push(SIGHUP);
    }
    crate::signals::on(&endings, move |_| control.quit())?;
    running.run()?;
    Ok(ExitCode::SUCCESS)
}

/// Tells a newcomer what to do with the built-in arena.
struct Welcome;

impl Attachment for Welcome {
    fn started(&mut self, running: &mut Match) -> Result<()> {
        let address = running.addresses().next();
        if let (Some(ARENA_NAME), Some(address)) = (running.server.map_name(), address) {
            let address = if address.ip().is_unspecified() { ([127, 0, 0, 1], address.port()).into() } else { address };
            running.server.say(format_args!(include_str!("welcome.txt"), address = address));
        }
        Ok(())
    }
}
