//! Lag compensation: a shot that hits at once finds the players where its shooter saw them.
//!
//! [`Unlagged`] goes with any other mod. This crate's own module combines it with instagib.

use std::collections::VecDeque;

use baseq3::prelude::*;
use mod_instagib::Instagib;

/// The most milliseconds by which a shot reaches back. It bounds what a client gains by lying about its time.
const LIMIT: Setting<i32> = Setting::new("unlagged_limit", 300).within(0, 1000);

/// A player as one frame's snapshots showed them.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sighting {
    time: i32,
    stance: Stance,
    /// Clients do not interpolate across a change of this.
    teleport_bit: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Unlagged {
    /// Of each player's present life, oldest first.
    trails: PerClient<VecDeque<Sighting>>,
}

/// Where a client that is showing `time` draws the player, which is between the snapshots on either side of it.
fn seen_at(trail: &VecDeque<Sighting>, time: i32) -> Option<Stance> {
    let passed = trail.partition_point(|sighting| sighting.time <= time);
    let before = trail.get(passed.checked_sub(1)?)?;
    let Some(after) = trail.get(passed).filter(|after| after.teleport_bit == before.teleport_bit) else {
        return Some(before.stance);
    };
    let fraction = (time - before.time) as f32 / (after.time - before.time) as f32;
    Some(Stance { origin: before.stance.origin.lerp(after.stance.origin, fraction), ..before.stance })
}

impl Mod for Unlagged {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&LIMIT]
    }

    /// A mod that is swapped back in has a gap in its trails.
    fn started(&mut self, _: &mut Game) {
        *self = Self::default();
    }

    fn spawned(&mut self, _: &mut Game, client: ClientNum) {
        self.trails.reset(client);
    }

    fn frame(&mut self, game: &mut Game) {
        let earliest = game.time - LIMIT.get();
        for client in game.living() {
            let trail = &mut self.trails[client];
            let shown = &game.tables[client.entity()].state;
            trail.push_back(Sighting {
                time: game.time,
                stance: Stance { origin: shown.pos.base, ..game.stance(client) },
                teleport_bit: shown.flags().contains(EntityFlags::TELEPORT_BIT),
            });
            while trail.get(1).is_some_and(|second| second.time <= earliest) {
                trail.pop_front();
            }
        }
    }

    /// A client stamps each input with the time that it was showing. Bots see the present.
    fn rewind(&self, game: &Game, shot: &Shot) -> Vec<Stance> {
        let shooter = &game.clients[shot.shooter];
        let time = shooter.input.server_time.max(game.time - LIMIT.get());
        let targets = game.living().filter(|&target| target != shot.shooter && !shooter.is_bot);
        targets.filter_map(|target| seen_at(&self.trails[target], time)).collect()
    }
}

baseq3::export!(Unlagged, Instagib, name = "unlagged");
