//! The nailgun: a spray of missiles, each at a speed of its own.

use crate::prelude::*;

/// How much faster than the slowest a nail may be.
const SPEED_RANGE: f32 = 1800.0;

/// Fires one of a shot's nails.
pub(super) fn fire(game: &mut Game, shot: &Shot) {
    let gun = game.rules.weapons[Weapon::Nailgun];
    let direction = game.heading(shot, gun.spread);
    let nail =
        Ballistics { speed: gun.speed + game.rng.unit() * SPEED_RANGE, ..Ballistics::new(Weapon::Nailgun, &gun) };
    game.launch(&nail, shot.shooter.entity(), shot.muzzle, direction, shot.strength);
}
