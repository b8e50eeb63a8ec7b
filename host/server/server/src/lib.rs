//! One Quake III match: its clients, its console and its modules.
//!
//! A [`Server`] touches no socket and reads no clock. Packets and time go in through `handle_*`; packets,
//! events and the next deadline come out through `poll_*`. So a long match with packet loss is a fast,
//! repeatable test, and one process can hold many matches.
//!
//! The match itself is a [`Machine`]. The server turns packets and commands into its steps, and its state into snapshots.
//! Each other subject, such as bans or the rotation, is a type that knows nothing of the server.

mod archive;
mod bans;
mod bot_library;
mod commands;
mod confinement;
mod deeds;
mod demos;
mod departure;
mod dialect;
mod dispatch;
mod endpoints;
mod faults;
mod inert;
mod inspect;
mod level;
mod maps;
mod modules;
mod net;
mod overview;
mod plugins;
mod profile;
mod published;
mod random;
mod relay;
mod rotation;
mod settings;
mod startup;
mod stores;
mod swap;
#[cfg(test)]
mod testing;
mod tic;
mod upload;
mod uptime;

use std::collections::VecDeque;
use std::fmt::Display;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::BStr;
pub use endpoints::{BadEndpoint, Endpoint, MAX_ANSWER_BYTES, MAX_ENDPOINTS, Outgoing, Response, Ticket};
use fragbox_console::{CommandBuffer, Provenance};
pub use fragbox_console::{Level, ModuleName, Printed, Source};
pub use fragbox_hosting::setup::HomeError;
use fragbox_hosting::setup::{home_file, host_folder};
pub use fragbox_hosting::{BuiltIn, Choice, Clock, CountingClock, LoadError, Module, ModuleFile};
use fragbox_machine::Machine;
pub use fragbox_machine::{Play, journal, store};
pub use fragbox_sandbox::Limits;
pub use fragbox_sandbox::budgets::Budget;
use fragbox_storage::Storage;
pub use level::LevelError;
pub use maps::Maps;
pub use net::limiter;
pub use overview::{Budgets, ModuleOverview, Overview, PlayerOverview, PluginOverview};
pub use plugins::{PluginError, PluginJob, PluginOrder, PluginSource, PreparedPlugin, Terms, plugin_name};
pub use startup::{Config, StartError, plus_commands};
pub use stores::{StoreError, Stores, StoresInMemory, TableName};
pub use swap::{CompileJob, Compiled, RefusedSwap, SwapError};

/// What a server asks of whoever runs it.
pub enum Event {
    /// Console text.
    Output(Printed),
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
    /// Send this off the match's thread, and give whatever comes of it to [`Server::handle_answer`].
    Request(Outgoing),
    /// What has happened in the game, after [`Server::follow_play`].
    Play(Play),
    /// Open the sockets again, since the `net_` cvars have changed. These were their values, should that fail.
    Rebind { before: Vec<(String, String)> },
    /// The start-up commands have all run, and the server is staying up.
    Started,
    /// The server has shut down: on request, or because it could not start. Send the last packets.
    Exit(Result<(), LevelError>),
}

/// One match. Times are measured from any fixed moment, and never go back.
#[doc(alias = "serverStatic_t")]
pub struct Server {
    machine: Machine,
    settings: settings::Settings,
    /// The generation of the cvars from which those were read.
    settings_generation: u64,
    /// `None` until a map is loaded.
    level: Option<level::LoadedLevel>,
    phase: startup::Phase,
    is_confined: bool,

    modules: modules::Modules,
    bot_library: bot_library::BotLibrary,
    plugins: plugins::Plugins,
    deeds: deeds::Deeds,
    endpoints: endpoints::Endpoints,
    stores: Arc<dyn Stores>,
    ladder: faults::Ladder,
    maps: Maps,
    rotation: rotation::Rotation,

    buffer: CommandBuffer,
    pass: commands::Pass,

    net: net::Network,
    relay: relay::Relay,
    masters: net::masters::Masters,

    storage: Arc<dyn Storage>,
    archive: archive::Archive,
    bans: bans::Bans,
    demos: demos::Demos,
    profiling: Option<profile::Profiling>,

    random: random::Random,
    printed: VecDeque<Printed>,
    events: VecDeque<Event>,
    now: Duration,
    next_tic: Duration,
    sleeps_when_idle: bool,
    /// When it last had somebody there, or a command to run.
    last_active: Duration,
}

impl Server {
    /// Takes one datagram.
    #[doc(alias = "SV_PacketEvent")]
    pub fn handle_packet(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        if net::is_query(datagram) {
            // A browser times the answer, which an empty server can give without catching up.
            self.now = self.now.max(now);
        } else {
            self.advance_to(now);
        }
        if !self.phase.has_ended() {
            self.receive(from, datagram);
        }
    }

    /// Takes a line that the operator typed.
    pub fn handle_console(&mut self, now: Duration, line: &[u8]) {
        self.advance_to(now);
        if let Err(error) = self.buffer.append(&[line, b"\n"].concat(), Provenance::OPERATOR) {
            self.machine.output().error(Source::Console, error);
        }
        self.run_commands();
    }

    /// Takes the answer to an [`Event::LookUp`].
    pub fn handle_look_up(&mut self, host: &str, found: io::Result<Vec<IpAddr>>) {
        self.masters.take_addresses(host, &found, self.now, self.machine.output());
        if self.is_listed() {
            let (state, output) = self.machine.state_and_output();
            self.masters.send_owed(&state.cvars, &mut self.net.outbox, output);
        }
    }

    /// The next datagram to send.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, &[u8])> {
        self.net.outbox.pop()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.printed.extend(self.machine.output().take());
        self.printed.pop_front().map(Event::Output).or_else(|| self.events.pop_front())
    }

    /// Whether to give [`Event::Play`]. At first it does not.
    pub fn follow_play(&mut self, follows: bool) {
        self.machine.follow_play(follows);
    }

    /// Empty if there is no such cvar.
    pub fn cvar(&self, name: &str) -> &BStr {
        self.machine.cvars().text(name)
    }

    /// Sets one of the engine's cvars to what the host has found to be so, whatever its flags.
    pub fn publish(&mut self, name: &str, value: &str) {
        self.machine.cvars_mut().publish(name, value);
    }

    /// The map that is being played.
    pub fn map_name(&self) -> Option<&str> {
        self.machine.map().map(|map| map.name.as_str())
    }

    /// The code that is running as the game.
    pub fn module(&self) -> Option<&Module> {
        self.machine.game_module()
    }

    /// Level time, in milliseconds.
    pub fn level_time(&self) -> i32 {
        self.level.as_ref().map_or(0, |level| level.time)
    }

    /// How many calls into a module have faulted.
    pub fn fault_count(&self) -> u64 {
        self.ladder.fault_count()
    }

    /// Adds a line to the console's output.
    pub fn say(&mut self, line: impl Display) {
        self.machine.output().line(line);
    }

    /// The same for a line that is not the answer to a command.
    pub fn report(&mut self, level: Level, source: Source, line: impl Display) {
        self.machine.output().report(level, source, line);
    }

    /// As [`Config::confined`] says.
    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// Where the match writes a file of its own: in the game's folder in its home.
    pub fn home_file(&self, name: &[u8]) -> Result<PathBuf, HomeError> {
        home_file(self.machine.content().roots(), name)
    }

    /// Where the host keeps what is no game's, out of every module's reach.
    pub fn host_folder(&self) -> Option<PathBuf> {
        host_folder(self.machine.content().roots()).ok()
    }

    /// The folders whose files modules can read.
    pub fn game_folders(&self) -> Vec<PathBuf> {
        let roots = self.machine.content().roots();
        roots.games.iter().flat_map(|game| roots.folders().into_iter().map(move |root| root.join(game))).collect()
    }
}
