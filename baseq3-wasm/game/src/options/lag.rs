//! Lag compensation, as OpenArena's client expects it.

use std::collections::VecDeque;

use fragbox_guest::client;

use crate::prelude::*;
use crate::text;

/// How far back a shot can reach, in milliseconds. It bounds what a client gains by lying about its time.
const HISTORY: i32 = 800;
const LIGHTNING_LAG: i32 = 50;
/// About this many inputs make up a true ping.
const PING_SAMPLES: f32 = 64.0;

/// What a client asks for in its userinfo.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Wishes {
    /// `cg_delag`: 1 for every weapon, or else a bit for each. A client that does not know of it gets them all.
    weapons: Option<i32>,
    /// `cg_cmdTimeNudge`.
    nudge: i32,
}

impl Wishes {
    fn of(client: ClientNum) -> Self {
        let userinfo = client::userinfo(client);
        let nudge = text::integer(userinfo.value("cg_cmdTimeNudge")).clamp(0, 999);
        Self { weapons: userinfo.get("cg_delag").map(text::integer), nudge }
    }

    fn cover(self, weapon: Weapon) -> bool {
        // The client draws the chaingun's bullets by the machinegun's bit, though its manual gives the chaingun 64.
        let bits = match weapon {
            Weapon::Machinegun => 2,
            Weapon::Chaingun => 2 | 64,
            Weapon::Shotgun => 4,
            Weapon::Lightning => 8,
            Weapon::Railgun => 16,
            _ => return false,
        };
        self.weapons.is_none_or(|weapons| weapons & (1 | bits) != 0)
    }
}

/// Where one frame's snapshots showed a player, and when.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Sample(i32, Stance);

/// A player's samples since it last spawned or teleported, oldest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Track {
    samples: VecDeque<Sample>,
    teleport_bit: bool,
}

impl Track {
    /// `None` if that is the present.
    fn at(&self, time: i32) -> Option<Stance> {
        let next = self.samples.partition_point(|&Sample(taken, _)| taken <= time);
        let &Sample(end, after) = self.samples.get(next)?;
        let Some(&Sample(start, before)) = next.checked_sub(1).map(|last| &self.samples[last]) else {
            return Some(after);
        };
        let origin = before.origin.lerp(after.origin, (time - start) as f32 / (end - start) as f32);
        Some(Stance { origin, ..before })
    }
}

fn teleport_bit(game: &Game, client: ClientNum) -> bool {
    game.tables[client].flags & EntityFlags::TELEPORT_BIT.bits() != 0
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Compensation {
    tracks: PerClient<Track>,
    wishes: PerClient<Wishes>,
    is_tracking: bool,
}

impl Game {
    /// The seed with which OpenArena's client scatters the shot that it draws ahead of the server, if it does so.
    pub(crate) fn predicted_seed(&self, shooter: ClientNum) -> Option<i32> {
        let record = &self.clients[shooter];
        let is_predicted = self.options.compensates_lag.get() && self.is_openarena() && !record.is_bot;
        is_predicted.then(|| self.to_server_time(record.input.server_time).rem_euclid(256))
    }

    /// A client's ping for the scoreboard.
    pub(crate) fn shown_ping(&self, client: ClientNum) -> i32 {
        let record = &self.clients[client];
        if self.options.true_ping.get() && !record.is_bot { record.view_lag as i32 } else { self.tables[client].ping }
    }

    /// The time that a client with no lag would be showing: between its two latest snapshots.
    fn newest_view(&self) -> i32 {
        self.previous_time.midpoint(self.time)
    }
}

impl Mod for Compensation {
    fn name() -> String {
        "(lag compensation)".to_owned()
    }

    fn started(&mut self, game: &mut Game) {
        *self = Self::default();
        for client in game.clients.in_game() {
            self.entered(game, client);
        }
    }

    fn entered(&mut self, _: &mut Game, client: ClientNum) {
        self.wishes[client] = Wishes::of(client);
    }

    fn userinfo_changed(&mut self, game: &mut Game, client: ClientNum) {
        self.entered(game, client);
    }

    fn spawned(&mut self, _: &mut Game, client: ClientNum) {
        self.tracks.reset(client);
    }

    fn before_input(&mut self, game: &mut Game, client: ClientNum, input: &mut UserCmd) {
        if game.options.true_ping.get() {
            let lag = game.newest_view().saturating_sub(input.server_time).clamp(0, 999) as f32;
            let mean = &mut game.clients[client].view_lag;
            *mean += (lag - *mean) * (2.0 / PING_SAMPLES);
        }
    }

    fn frame(&mut self, game: &mut Game) {
        let is_wanted = game.options.compensates_lag.get();
        if std::mem::replace(&mut self.is_tracking, is_wanted) != is_wanted {
            self.tracks = PerClient::default();
        }
        if !is_wanted {
            return;
        }
        for client in game.living() {
            let (track, bit) = (&mut self.tracks[client], teleport_bit(game, client));
            if std::mem::replace(&mut track.teleport_bit, bit) != bit {
                track.samples.clear();
            }
            let shown = Stance { origin: game.tables[client.entity()].state.pos.base, ..game.stance(client) };
            track.samples.push_back(Sample(game.time, shown));
            while track.samples.front().is_some_and(|&Sample(taken, _)| game.time - taken > HISTORY) {
                track.samples.pop_front();
            }
        }
    }

    fn rewind(&self, game: &Game, shot: &Shot) -> Vec<Stance> {
        let (shooter, wishes) = (&game.clients[shot.shooter], self.wishes[shot.shooter]);
        if !self.is_tracking || shooter.is_bot || !wishes.cover(shot.weapon) {
            return Vec::new();
        }
        let lags = shot.weapon == Weapon::Lightning && game.options.lightning_lags.get();
        let time = shooter.input.server_time + wishes.nudge + if lags { LIGHTNING_LAG } else { 0 };
        let targets = game.living().filter(|&target| target != shot.shooter);
        let unbroken = targets.filter(|&target| self.tracks[target].teleport_bit == teleport_bit(game, target));
        unbroken.filter_map(|target| self.tracks[target].at(time)).collect()
    }
}
