//! Traps that fire missiles or a beam at their target, or along their angles.

use super::{MapEntity, aim};
use crate::prelude::*;

const LASER_RANGE: f32 = 2048.0;
/// Seconds between a laser's hits.
const LASER_PERIOD: f32 = 0.1;

/// `shooter_rocket`, `shooter_grenade` or `shooter_plasma`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shooter {
    missile: Ballistics,
    /// How far a shot may stray sideways, for each unit forward.
    spread: f32,
}

/// `target_laser`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Laser {
    damage: i32,
    /// Who switched it on, and is to blame.
    activator: Option<Handle>,
}

pub(super) fn shooter(game: &mut Game, missile: Ballistics, args: &SpawnArgs) -> MapEntity {
    game.preload_weapon(missile.weapon);
    MapEntity::Shooter(Shooter { missile, spread: math::forward(Vec3::Y * args.number_or("random", 1.0)).y })
}

pub(super) fn laser(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> MapEntity {
    game.tables[number].state.set_kind(EntityKind::Beam);
    game.entities[number].think_at = args.has_flag(1).then(|| game.after(LASER_PERIOD));
    MapEntity::Laser(Laser { damage: args.number_or("dmg", 1.0) as i32, activator: None })
}

impl Shooter {
    pub(super) fn fire(self, game: &mut Game, number: EntityNum) {
        let forward = aim(game, number).normalize_or(Vec3::Z);
        let (right, up) = forward.any_orthonormal_pair();
        let stray = (right * game.rng.signed() + up * game.rng.signed()) * self.spread;
        game.launch(&self.missile, number, game.origin(number), math::normalize(forward + stray), 1.0);
    }
}

impl Laser {
    pub(super) fn toggle(mut self, game: &mut Game, number: EntityNum, activator: EntityNum) {
        if game.entities[number].think_at.take().is_some() {
            return game.tables.unlink(number);
        }
        self.activator = Some(game.entities.handle(activator));
        game.entities[number].kind = Kind::Map(MapEntity::Laser(self));
        self.burn(game, number);
    }

    pub(super) fn burn(self, game: &mut Game, number: EntityNum) {
        let start = game.origin(number);
        let end = start + aim(game, number) * LASER_RANGE;
        let trace = game.tables.trace_line(start, end, number, mask::SHOT);
        game.tables[number].state.origin2 = trace.end_pos;
        game.tables.link(number);
        game.entities[number].think_at = Some(game.after(LASER_PERIOD));
        let attacker = self.activator.and_then(|handle| game.entities.resolve(handle)?.client());
        game.damage(Hit {
            attacker,
            inflictor: Some(number),
            ..Hit::new(struck(&trace), self.damage, MeansOfDeath::TargetLaser)
        });
    }
}
