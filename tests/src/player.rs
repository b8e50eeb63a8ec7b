//! A client, with someone at the keys and a record of what it was told.

use std::time::Duration;

use bstr::ByteSlice;
use fragbox_abi::{EntityState, MAX_CLIENTS, PlayerState, UserCmd};
use fragbox_assets::{GamePath, SearchPath};
use fragbox_connection::{Config, Connection, Event, Level, PakChecksums, Stage};
use fragbox_protocol::{Snapshot, SnapshotHeader};

const ATTACK: i32 = 1;
const DEAD: i32 = 1;
const WEAPONS_STAT: usize = 2;
const GAUNTLET: u8 = 1;
/// Lightning, plasma, rail, shotgun, rockets and the machinegun.
const FAVOURITE_WEAPONS: [u8; 6] = [6, 8, 7, 3, 5, 2];
const TURN: f32 = 65536.0;

/// Who makes a player's usercmds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pilot {
    /// Stands still.
    #[default]
    Idle,
    /// Runs in wide circles.
    Runner,
    /// Runs at the nearest player in sight, and fires.
    Fighter,
    /// The test makes them.
    Manual,
}

/// A client under test.
pub struct Player {
    /// Its connection.
    pub client: Connection,
    /// Who makes its usercmds.
    pub pilot: Pilot,
    /// The pk3s that it claims to load from.
    pub content: SearchPath,
    /// How long it takes over a gamestate.
    pub load_time: Duration,
    /// The least time between its usercmds.
    pub input_interval: Duration,
    /// Every event so far.
    pub events: Vec<Event>,
    loaded_at: Option<Duration>,
    next_input: Duration,
}

impl Player {
    /// Starts to connect.
    pub fn new(config: Config, content: SearchPath, now: Duration) -> Self {
        Self {
            client: Connection::new(config, now),
            pilot: Pilot::default(),
            content,
            load_time: Duration::ZERO,
            input_interval: Duration::from_millis(16),
            events: Vec::new(),
            loaded_at: None,
            next_input: now,
        }
    }

    /// Whether it is in the game.
    pub fn is_active(&self) -> bool {
        self.client.stage() == Stage::Active
    }

    /// Whether it is in the game on this map.
    pub fn is_on(&self, map: &str) -> bool {
        self.is_active() && self.level().serverinfo("mapname") == map
    }

    /// Why it closed; empty if it has not failed.
    pub fn failure(&self) -> String {
        self.client.error().map(ToString::to_string).unwrap_or_default()
    }

    /// The map being played. Panics if there is none.
    #[track_caller]
    pub fn level(&self) -> &Level {
        self.client.level().expect("the player has a gamestate")
    }

    /// The latest snapshot. Panics if there is none.
    #[track_caller]
    pub fn snapshot(&self) -> &Snapshot {
        self.level().snapshot().expect("the player has a snapshot")
    }

    /// Its own state in that.
    #[track_caller]
    pub fn state(&self) -> &PlayerState {
        &self.snapshot().player
    }

    /// How many gamestates it has been sent.
    pub fn gamestates(&self) -> usize {
        self.events.iter().filter(|event| **event == Event::Gamestate).count()
    }

    /// The headers of the snapshots that it has had in the game.
    pub fn snapshots(&self) -> impl DoubleEndedIterator<Item = SnapshotHeader> {
        self.events.iter().filter_map(|event| if let Event::Snapshot(header) = event { Some(*header) } else { None })
    }

    /// How many of the server's commands and prints have held this text.
    pub fn times_heard(&self, text: &str) -> usize {
        let holds = |event: &&Event| match event {
            Event::Command(words) => words.line().contains_str(text),
            Event::Print(printed) => printed.contains_str(text),
            _ => false,
        };
        self.events.iter().filter(holds).count()
    }

    /// Whether any has.
    pub fn heard(&self, text: &str) -> bool {
        self.times_heard(text) > 0
    }

    /// Takes the client's events, and does what is due.
    pub(crate) fn update(&mut self, now: Duration) {
        while let Some(event) = self.client.poll_event() {
            if event == Event::Gamestate {
                self.loaded_at = Some(now + self.load_time);
            }
            self.events.push(event);
        }
        if self.loaded_at.take_if(|due| *due <= now).is_some() {
            self.client.finish_loading(self.checksums());
        }
        if self.is_active() && self.pilot != Pilot::Manual && now >= self.next_input {
            self.next_input = now + self.input_interval;
            self.client.send_usercmd(self.input(self.level().server_time(now)));
        }
    }

    fn checksums(&self) -> Option<PakChecksums> {
        let feed = self.level().checksum_feed();
        let holder = |path| Some(self.content.pak_with(&GamePath::new(path).ok()?)?.pure_checksum(feed));
        let read = self.content.paks().map(|pak| pak.pure_checksum(feed)).collect();
        Some(PakChecksums { cgame: holder("vm/cgame.qvm")?, ui: holder("vm/ui.qvm")?, read })
    }

    fn input(&self, server_time: i32) -> UserCmd {
        let me = self.state();
        let idle = UserCmd { server_time, weapon: me.weapon as u8, ..UserCmd::default() };
        let circling = [0, server_time.wrapping_mul(5 + me.client_num % 7), 0];
        // The trigger is let go now and then, since respawning and leaving the intermission need a fresh press.
        let buttons = if server_time % 500 < 400 { ATTACK } else { 0 };
        match self.pilot {
            Pilot::Idle | Pilot::Manual => idle,
            Pilot::Runner => UserCmd { angles: circling, forward: 127, ..idle },
            Pilot::Fighter => {
                // It turns away now and then, or a wall between two fighters would hold both for ever.
                let angles = self.aim().filter(|_| server_time % 4000 < 3000).unwrap_or(circling);
                let is_loaded =
                    |weapon: &u8| me.stats[WEAPONS_STAT] >> weapon & 1 != 0 && me.ammo[*weapon as usize] > 0;
                let weapon = FAVOURITE_WEAPONS.into_iter().find(is_loaded).unwrap_or(GAUNTLET);
                UserCmd { angles, forward: 127, buttons, weapon, ..idle }
            }
        }
    }

    fn aim(&self) -> Option<[i32; 3]> {
        let me = self.state();
        let living = |entity: &&EntityState| (entity.number as usize) < MAX_CLIENTS && entity.flags & DEAD == 0;
        let ways = self.snapshot().entities.iter().filter(living).map(|other| other.pos.base - me.origin);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length()))?;
        let radians = [(-way.z).atan2(way.x.hypot(way.y)), way.y.atan2(way.x), 0.0];
        Some(std::array::from_fn(|axis| (radians[axis] / std::f32::consts::TAU * TURN) as i32 - me.delta_angles[axis]))
    }
}
