//! A small match for an input to be tried on. It has no home folder, so it writes nothing.

use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fragbox_assets::{GamePath, SearchPath};
use fragbox_mapgen::{Heading, MapBuilder, Material};
use fragbox_server::journal::Record;
use fragbox_server::{Choice, Config, Event, Server};

pub static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let row = |y| [[-128, y, 100], [0, y, 200], [128, y, 100]];
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]).area_portal([-4, -256, 0], [4, 256, 256]);
    map.ramp([16, 16, 0], [64, 64, 64], Heading::North).patch(&[row(-128), row(0), row(128)], Material::WALL);
    map.entity("func_door").block([-8, -64, 0], [8, 64, 128]);
    for y in [-200, 200] {
        map.entity("info_player_deathmatch").at([200, y, 24]);
    }
    map.entity("weapon_rocketlauncher").at([200, 150, 24]);
    map.build()
});

pub fn path(text: &str) -> GamePath {
    GamePath::new(text).expect("it is a plain path")
}

/// The stock game, running natively, so that a player's making it panic is a finding too.
pub fn config(commands: &str) -> Config {
    Config {
        commands: commands.split(';').chain(["map test"]).map(Into::into).collect(),
        game: Choice::Program(Arc::new(mod_baseq3::module())),
        content: SearchPath::default().with_file(path("maps/test.bsp"), MAP.as_slice()),
        ..Config::default()
    }
}

pub struct Stage {
    pub server: Server,
    pub now: Duration,
    pub journal: Vec<Record>,
    /// What reproduces the last fault.
    pub fault: Vec<Record>,
}

impl Stage {
    pub fn new(config: Config) -> Self {
        let server = Server::new(config).expect("the settings are sound");
        let mut stage = Self { server, now: Duration::ZERO, journal: Vec::new(), fault: Vec::new() };
        stage.tic();
        stage
    }

    /// Gives the datagrams that the server sends.
    pub fn tic(&mut self) -> Vec<Vec<u8>> {
        self.now += Duration::from_millis(50);
        self.server.handle_timeout(self.now);
        self.drain()
    }

    pub fn exchange(&mut self, from: SocketAddr, datagram: &[u8]) -> Vec<Vec<u8>> {
        self.server.handle_packet(self.now, from, datagram);
        self.drain()
    }

    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        while let Some(event) = self.server.poll_event() {
            match event {
                Event::Journal(records) => self.journal.extend(records),
                Event::Fault { journal, .. } => self.fault = journal,
                _ => {}
            }
        }
        std::iter::from_fn(|| self.server.poll_transmit().map(|(_, datagram)| datagram.to_vec())).collect()
    }
}
