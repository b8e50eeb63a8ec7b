//! A server and its players on a simulated network, in virtual time.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_assets::{Roots, SearchPath};
use fragbox_connection::Dialect;
use fragbox_protocol::oob;
use fragbox_server::{Config, Event, Server};
use fragbox_wasmtime::Runtime;
use tempfile::TempDir;

use crate::link::Link;
use crate::{Conditions, Player, kept_folder, tail};

const STEP: Duration = Duration::from_millis(5);
/// The virtual time after which a test gives up waiting.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// The compiler that all tests share. It caches, so each module is compiled once.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new(Some(kept_folder("compiled")), None).unwrap());
/// The built-in arena's file.
pub static ARENA: LazyLock<Vec<u8>> = LazyLock::new(fragbox_mapgen::arena);

/// An address on the simulated network that is no player's, and is not on the LAN.
pub fn address(host: u8) -> SocketAddr {
    ([203, 0, 113, host], 27960).into()
}

/// The way between one player and the server.
pub struct Route {
    /// Where the server sees the player.
    pub address: SocketAddr,
    /// What happens to datagrams, both ways.
    pub conditions: Conditions,
    /// Loses all that the server sends.
    pub is_deaf: bool,
    /// Unless this is set, a player that fails for any reason but being dropped fails the test at once.
    pub may_fail: bool,
    /// Every datagram that the player has sent.
    pub sent: Vec<Vec<u8>>,
    /// Every one that the server has sent to it, lost or not.
    pub received: Vec<Vec<u8>>,
}

#[derive(Clone)]
enum Flight {
    ToServer(SocketAddr, Vec<u8>),
    ToPlayer(usize, Vec<u8>),
}

/// A match that runs the real wasm game, as fast as it can, and the same way every time.
pub struct Sim {
    /// The server. After calling it directly, call [`Sim::run`].
    pub server: Server,
    /// In the order in which they were added.
    pub players: Vec<Player>,
    /// One for each player.
    pub routes: Vec<Route>,
    /// The conditions of routes that are added from now on.
    pub conditions: Conditions,
    /// The virtual time.
    pub now: Duration,
    /// All that the server has printed.
    pub log: String,
    /// What else it has asked of its host: journals, and the like.
    pub events: Vec<Event>,
    /// What it has sent to addresses that are no player's.
    pub strays: Vec<(SocketAddr, Vec<u8>)>,
    /// `fs_homepath`.
    pub home: TempDir,
    link: Link<Flight>,
}

impl Sim {
    /// A server with no map. Each of the commands, which `;` separates, counts as an argument of its own.
    pub fn new(commands: &str) -> Self {
        Self::configured(commands, |_| {})
    }

    /// A server on the built-in arena, under the name `first`.
    pub fn start(commands: &str) -> Self {
        let mut sim = Self::new(commands);
        sim.load_arena();
        sim
    }

    /// As [`Sim::new`], after `adjust` has chosen a module, a journal or anything else.
    pub fn configured(commands: &str, adjust: impl FnOnce(&mut Config)) -> Self {
        Self::prepared(commands, |_, config| adjust(config))
    }

    /// The same, for a test that also fills `fs_homepath` before the server starts.
    pub fn prepared(commands: &str, adjust: impl FnOnce(&Path, &mut Config)) -> Self {
        let home = TempDir::new().unwrap();
        let commands = format!("set fs_homepath \"{}\";{commands}", home.path().display());
        let mut config = Config {
            commands: commands.split(';').map(|command| command.trim().into()).collect(),
            built_ins: fragbox_native::BUILT_INS.to_vec(),
            plugins: fragbox_native::PLUGINS.to_vec(),
            bot_library: Some(fragbox_native::BOT_LIBRARY),
            compiler: Some(Arc::new(RUNTIME.clone())),
            ..Config::default()
        };
        adjust(home.path(), &mut config);
        let mut sim = Self {
            server: Server::new(config).unwrap(),
            players: Vec::new(),
            routes: Vec::new(),
            conditions: Conditions::PERFECT,
            now: Duration::ZERO,
            log: String::new(),
            events: Vec::new(),
            strays: Vec::new(),
            home,
            link: Link::new(0),
        };
        sim.run(STEP);
        sim
    }

    /// Starts the built-in arena, under the name `first`.
    #[track_caller]
    pub fn load_arena(&mut self) {
        self.add_map("first");
        let said = self.console("map first");
        assert_eq!(self.server.map_name(), Some("first"), "{said}");
    }

    /// Writes a file into the base game's folder, and gives its path.
    pub fn add_file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.home.path().join(self.server.cvar("com_basegame").to_string()).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Adds a copy of the built-in arena under this name.
    pub fn add_map(&self, name: &str) -> PathBuf {
        self.add_file(&format!("maps/{name}.bsp"), &ARENA)
    }

    /// The base game's files, as a client with the same ones would find them.
    pub fn content(&self) -> SearchPath {
        let [home, base, game] =
            ["fs_homepath", "fs_basepath", "com_basegame"].map(|name| self.server.cvar(name).to_string());
        SearchPath::scan(Roots { home: home.into(), base: base.into(), games: vec![game], ..Roots::default() })
    }

    /// Types a line, and gives what the server printed at once. No time passes.
    pub fn console(&mut self, line: &str) -> String {
        let start = self.log.len();
        self.server.handle_console(self.now, line.as_bytes());
        self.drain();
        self.log[start..].to_owned()
    }

    /// Hands the server a datagram, and gives its immediate replies, unless the address is a player's.
    pub fn exchange(&mut self, from: SocketAddr, datagram: &[u8]) -> Vec<Vec<u8>> {
        let start = self.strays.len();
        self.server.handle_packet(self.now, from, datagram);
        self.drain();
        self.strays.extract_if(start.., |(to, _)| *to == from).map(|(_, reply)| reply).collect()
    }

    /// The same for out-of-band text, with the replies joined.
    pub fn ask(&mut self, from: SocketAddr, request: &str) -> String {
        let replies = self.exchange(from, &oob::datagram(request));
        replies.iter().map(|reply| oob::body(reply).unwrap().to_str_lossy()).collect()
    }

    /// Adds a player, who starts to connect. Gives its index.
    pub fn add(&mut self, config: fragbox_connection::Config) -> usize {
        let index = self.players.len();
        self.players.push(Player::new(config, self.content(), self.now));
        self.routes.push(Route {
            address: ([198, 51, 100, index as u8], 27960).into(),
            conditions: self.conditions,
            is_deaf: false,
            may_fail: false,
            sent: Vec::new(),
            received: Vec::new(),
        });
        index
    }

    /// Adds an ioquake3 player, and runs until it is in the game.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> usize {
        self.join_as(Dialect::Ioquake3, name)
    }

    /// The same in any dialect.
    #[track_caller]
    pub fn join_as(&mut self, dialect: Dialect, name: &str) -> usize {
        let player = self.add(fragbox_connection::Config::new(dialect, name, 1).unwrap());
        self.run_until(&format!("let {name} in"), |sim| sim.players[player].is_active());
        player
    }

    /// Lets time pass.
    #[track_caller]
    pub fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.step();
        }
    }

    /// Lets a long time pass cheaply, while there are no players.
    pub fn pass_empty(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now = self.server.poll_timeout().clamp(self.now, end);
            self.server.handle_timeout(self.now);
            self.drain();
        }
    }

    /// Lets time pass until something holds. Panics if it never does.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) {
        let end = self.now + LONGEST_WAIT;
        while !done(self) {
            if self.now > end {
                let stages: Vec<_> =
                    self.players.iter().map(|player| (player.client.stage(), player.failure())).collect();
                panic!("the server did not {what}: {stages:?}\n{}", tail(&self.log));
            }
            self.step();
        }
    }

    #[track_caller]
    fn step(&mut self) {
        self.now += STEP;
        for (player, route) in self.players.iter_mut().zip(&mut self.routes) {
            player.update(self.now);
            while let Some(datagram) = player.client.poll_datagram(self.now) {
                self.link.send(self.now, route.conditions, Flight::ToServer(route.address, datagram.clone()));
                route.sent.push(datagram);
            }
        }
        self.deliver();
        if self.server.poll_timeout() <= self.now {
            self.server.handle_timeout(self.now);
        }
        self.drain();
        self.deliver();
    }

    #[track_caller]
    fn deliver(&mut self) {
        while let Some(flight) = self.link.receive(self.now) {
            match flight {
                Flight::ToServer(from, datagram) => {
                    self.server.handle_packet(self.now, from, &datagram);
                    self.drain();
                }
                Flight::ToPlayer(index, datagram) => {
                    let player = &mut self.players[index];
                    player.client.handle_datagram(self.now, &datagram);
                    player.update(self.now);
                    let is_sound = matches!(player.client.error(), None | Some(fragbox_connection::Error::Dropped(_)));
                    assert!(
                        is_sound || self.routes[index].may_fail,
                        "player {index}: {}\n{}",
                        player.failure(),
                        tail(&self.log)
                    );
                }
            }
        }
    }

    /// Does what the server asks. A compile takes no virtual time.
    fn drain(&mut self) {
        while let Some(event) = self.server.poll_event() {
            match event {
                Event::Output(printed) => self.log.push_str(&printed.text.to_str_lossy()),
                Event::Compile(job) => self.server.handle_compiled(self.now, job.run()),
                Event::Retired(_) => {}
                other => self.events.push(other),
            }
        }
        while let Some((to, datagram)) = self.server.poll_transmit() {
            let Some((index, route)) = self.routes.iter_mut().enumerate().find(|(_, route)| route.address == to) else {
                self.strays.push((to, datagram.to_vec()));
                continue;
            };
            route.received.push(datagram.to_vec());
            if !route.is_deaf {
                self.link.send(self.now, route.conditions, Flight::ToPlayer(index, datagram.to_vec()));
            }
        }
    }
}
