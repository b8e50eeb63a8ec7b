//! The nailgun: a spray of missiles, each at a speed of its own.

use crate::prelude::*;

const NAILS: usize = 15;
const SPREAD: f32 = 500.0;
const NAIL: Ballistics =
    Ballistics { weapon: Weapon::Nailgun, damage: 20, means: MeansOfDeath::Nail, splash_damage: 0, ..Ballistics::BFG };

pub(super) fn fire(game: &mut Game, shot: &Shot) {
    for _ in 0..NAILS {
        let direction = math::normalize(game.stray(shot, SPREAD));
        let nail = Ballistics { speed: 555.0 + game.rng.unit() * 1800.0, ..NAIL };
        game.launch(&nail, shot.shooter.entity(), shot.muzzle, direction, shot.strength);
    }
    // Each nail can count as a hit, so each counts as a shot; the first already has.
    for _ in 1..NAILS {
        game.clients[shot.shooter].accuracy.count_shot(Weapon::Nailgun);
    }
}
