//! Tracing a shot against players where a mod says that they were, as lag compensation does.

use crate::prelude::*;

/// Where a player's box is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    /// Whose it is.
    pub client: ClientNum,
    /// Its origin.
    pub origin: Vec3,
    /// Its low corner, from there.
    pub mins: Vec3,
    /// Its high corner.
    pub maxs: Vec3,
}

impl Stance {
    fn is_near(&self, start: Vec3, end: Vec3) -> bool {
        let (way, length) = (end - start).normalize_and_length();
        let nearest = start + way * (self.origin - start).dot(way).max(0.0).min(length);
        nearest.distance(self.origin) <= self.mins.abs().max(self.maxs.abs()).length() + 2.0
    }
}

impl Game {
    /// Where a player's box is now.
    pub fn stance(&self, client: ClientNum) -> Stance {
        let shared = &self.tables[client.entity()].shared;
        Stance { client, origin: shared.current_origin, mins: shared.mins, maxs: shared.maxs }
    }

    fn move_to_stance(&mut self, stance: &Stance) {
        let shared = &mut self.tables[stance.client.entity()].shared;
        shared.current_origin = stance.origin;
        shared.mins = stance.mins;
        shared.maxs = stance.maxs;
        self.tables.link(stance.client.entity());
    }

    /// What a shot meets on the line from its muzzle to `end`, with the players where [`Mod::rewind`] puts them.
    pub fn trace_shot(&mut self, shot: &Shot, end: Vec3) -> Trace {
        let mut stances = Vec::new();
        self.show_mods(|running| stances.append(&mut running.rewind(self, shot)));
        let mut moved = Vec::new();
        for then in stances {
            let now = self.stance(then.client);
            let is_target = self.is_alive(then.client) && self.tables.is_linked(then.client.entity());
            if is_target && then != now && [then, now].iter().any(|stance| stance.is_near(shot.muzzle, end)) {
                self.move_to_stance(&then);
                moved.push(now);
            }
        }
        let trace = self.tables.trace_line(shot.muzzle, end, shot.shooter.entity(), mask::SHOT);
        for now in moved.iter().rev() {
            self.move_to_stance(now);
        }
        trace
    }
}
