//! One Quake III match: its clients, its console and its game module.
//!
//! A [`Server`] touches no socket and reads no clock. Packets and time go in through `handle_*`; packets,
//! events and the next deadline come out through `poll_*`. So a long match with packet loss is a fast,
//! repeatable test, and one process can hold many matches.

mod archive;
mod choice;
mod commands;
mod confinement;
mod content;
mod demos;
mod departure;
mod dispatch;
mod faults;
mod game;
mod inert;
pub mod journal;
mod level;
mod local;
mod maps;
mod modules;
mod net;
mod overview;
mod platform;
mod profile;
mod published;
mod relay;
mod remote;
mod rotation;
mod settings;
mod startup;
mod swap;
mod text;
mod tic;
mod upload;
mod uptime;

use std::collections::{HashSet, VecDeque};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use bstr::{BStr, BString};
pub use choice::module_in;
pub use content::{BuiltIn, GameChoice};
use fragbox_console::{CommandBuffer, Provenance};
use fragbox_sandbox as sandbox;
pub use fragbox_sandbox::budgets::Budget;
pub use fragbox_sandbox::setup::{MAX_CFG_BYTES, cfg_text, open_comment_warning, text_file};
pub use fragbox_sandbox::{Clock, CountingClock};
pub use game::Module;
pub use maps::Maps;
pub use net::limiter;
pub use overview::{Budgets, ModuleOverview, Overview, PlayerOverview};
pub use startup::{Config, plus_commands};
pub use swap::{CompileJob, Compiled};

/// What a server asks of whoever runs it.
pub enum Event {
    /// Console text. It may hold any bytes, since players and modules write into it.
    Output(BString),
    /// Run this off the match's thread, in order, and give the result to [`Server::handle_compiled`].
    Compile(CompileJob),
    /// The next records of the journal, if [`Config::record`] asked for one.
    Journal(Vec<journal::Record>),
    /// A journal that reproduces a fault, to be kept in a folder under a quota in bytes.
    Fault { journal: Vec<journal::Record>, folder: PathBuf, quota: u64 },
    /// A module that the match has finished with. Freeing it takes milliseconds, so do that on another thread.
    Retired(Module),
    /// Look this host name up off the match's thread, and give its addresses to [`Server::handle_look_up`].
    LookUp(String),
    /// Open the sockets again, since the `net_` cvars have changed. These were their values, should that fail.
    Rebind { before: Vec<(String, String)> },
    /// The start-up commands have all run, and the server is staying up.
    Started,
    /// The server has shut down: on request, or because it could not start. Send the last packets.
    Exit(Result<(), String>),
}

/// One match. Times are measured from any fixed moment, and never go back.
pub struct Server {
    game: game::Game,
    /// `None` until a map is loaded.
    round: Option<level::Round>,
    modules: modules::Modules,
    maps: Maps,
    is_confined: bool,
    ladder: faults::Ladder,
    buffer: CommandBuffer,
    pass: commands::Pass,
    phase: startup::Phase,
    net: net::Network,
    archive: Option<archive::Archive>,
    choices: archive::Choices,
    relay: relay::Relay,
    rotation: rotation::Rotation,
    bans: net::bans::Bans,
    masters: net::masters::Masters,
    challenge_times: net::pings::ChallengeTimes,
    demos: demos::Demos,
    /// The lines that are said only once, and have been.
    notes: HashSet<String>,
    random: platform::Random,
    events: VecDeque<Event>,
    now: Duration,
    next_tic: Duration,
    may_doze: bool,
    /// When it last had somebody there, or a command to run.
    stirred_at: Duration,
}

impl Server {
    /// Takes one datagram.
    pub fn handle_packet(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        match net::is_query(datagram) {
            // A browser times the answer, which an empty server can give without catching up.
            true => self.now = self.now.max(now),
            false => self.advance_to(now),
        }
        if self.phase != startup::Phase::Ended {
            self.receive(from, datagram);
        }
    }

    /// Takes a line that the operator typed.
    pub fn handle_console(&mut self, now: Duration, line: &[u8]) {
        self.advance_to(now);
        if let Err(error) = self.buffer.append(&[line, b"\n"].concat(), Provenance::OPERATOR) {
            self.game.outside.output.line(error);
        }
        self.run_commands();
    }

    /// The next datagram to send.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, &[u8])> {
        self.net.outbox.pop()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        let output = self.game.outside.output.take();
        if output.is_empty() { self.events.pop_front() } else { Some(Event::Output(output)) }
    }

    /// Empty if there is no such cvar.
    pub fn cvar(&self, name: &str) -> &BStr {
        self.game.state.cvars.text(name)
    }

    /// Sets one of the engine's cvars to what the host has found to be so, whatever its flags.
    pub fn publish(&mut self, name: &str, value: &str) {
        settings::publish(&mut self.game.state.cvars, name, value);
    }

    /// The map that is being played.
    pub fn map_name(&self) -> Option<&str> {
        self.game.level.as_ref().map(|level| level.map.name.as_str())
    }

    /// The module that is running.
    pub fn module(&self) -> Option<&Module> {
        self.game.level.as_ref().map(|level| &level.module)
    }

    /// Level time, in milliseconds.
    pub fn level_time(&self) -> i32 {
        self.round.as_ref().map_or(0, |round| round.time)
    }

    /// How many calls into a module have faulted.
    pub fn fault_count(&self) -> u64 {
        self.ladder.faults
    }

    /// Adds a line to the console's output.
    pub fn say(&mut self, line: impl std::fmt::Display) {
        self.game.outside.output.line(line);
    }
}
