//! `fragbox serve`: one match, on this terminal.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use fragbox_mapgen::ARENA_NAME;
use fragbox_runtime::Runtime;
use fragbox_server::{Config, GameChoice};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::agones::{self, Agones};
use crate::arguments::Serve;
use crate::board::{Board, Monitor};
use crate::http::{self, Listener, Token};
use crate::runner::{Attachment, Inbox, Match, WatchModule};
use crate::terminal::{self, show};

/// What the HTTP listener calls the one match.
const NAME: &str = "main";

pub fn serve(options: Serve, runtime: Runtime) -> Result<ExitCode> {
    show(concat!("fragbox ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
    let config = Config {
        commands: options.plus.lines()?,
        game: options.game.clone().map_or(GameChoice::Search, GameChoice::Named),
        ..crate::config(runtime.clone())?
    };
    let mut running = Match::new(config, Inbox::new()?, options.record.as_deref())?;
    if options.watch {
        running.attach(WatchModule);
    }
    running.attach(Welcome);
    let sidecar = agones::sidecar_port()?;
    if options.http.is_none() && sidecar.is_none() {
        return run_in_foreground(running);
    }
    crate::allow_many_descriptors();
    let board = Arc::new(Board::default());
    let card = board.post(NAME);
    Monitor::attach(card.clone(), &mut running);
    let token = options.http_token_file.as_deref().map(Token::read).transpose()?;
    let listen = |listen| Listener::start(&http::Settings { listen, token }, board.clone(), Arc::new(runtime));
    let listener = options.http.map(listen).transpose()?;
    listener.iter().for_each(|it| running.server.say(format_args!("HTTP on http://{}/", it.address)));
    let _agones = sidecar.map(|port| Agones::start(port, board)).transpose()?;
    let outcome = run_in_foreground(running);
    card.finish(&outcome);
    outcome
}

/// Plays a match with this terminal as its console, until it quits or a signal ends it.
pub fn run_in_foreground(mut running: Match) -> Result<ExitCode> {
    let control = running.control();
    terminal::attach(&mut running);
    crate::signals::on(&[SIGINT, SIGTERM], move |_| control.quit())?;
    running.run().map(|()| ExitCode::SUCCESS)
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
