//! `fragbox serve`: one match, on this terminal.

use std::process::ExitCode;

use anyhow::Result;
use fragbox_mapgen::ARENA_NAME;
use fragbox_runtime::Runtime;
use fragbox_server::{Config, GameChoice};

use crate::arguments::Serve;
use crate::runner::{Attachment, Inbox, Match, WatchModule};
use crate::terminal::{self, show};

pub fn serve(options: Serve, runtime: Runtime) -> Result<ExitCode> {
    show(concat!("fragbox ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
    let config = Config {
        commands: options.plus.lines()?,
        game: options.game.clone().map_or(GameChoice::Search, GameChoice::Named),
        ..crate::config(runtime)?
    };
    let mut running = Match::new(config, Inbox::new()?, options.record.as_deref())?;
    if options.watch {
        running.attach(WatchModule);
    }
    running.attach(Welcome);
    run_in_foreground(running)
}

/// Plays a match with this terminal as its console, until it quits or a signal ends it.
pub fn run_in_foreground(mut running: Match) -> Result<ExitCode> {
    let control = running.control();
    terminal::attach(&mut running);
    crate::signals::on_termination(move || control.quit())?;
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
