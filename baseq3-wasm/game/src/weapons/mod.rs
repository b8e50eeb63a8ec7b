//! Firing. When a weapon fires is part of the predicted move, in `baseq3_rules`; what the shot does is here.

mod accuracy;
mod grapple;
mod hitscan;
mod missile;
mod rewind;

use std::f32::consts::TAU;

pub use accuracy::{Accuracy, Tally};
use baseq3_rules::math::{self, Axes};
#[doc(hidden)]
pub use grapple::Hook;
pub use hitscan::Bullet;
pub use missile::{Ballistics, Explosion, Missile};
pub use rewind::Stance;

use crate::prelude::*;
use crate::team_arena;

/// How far in front of the eye a shot starts.
const MUZZLE_DISTANCE: f32 = 14.0;

/// One pull of a trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Who fires.
    pub shooter: ClientNum,
    /// What comes out.
    pub weapon: Weapon,
    /// Where it starts.
    pub muzzle: Vec3,
    /// Where it goes.
    pub aim: Axes,
    /// What its damage is multiplied by.
    pub strength: f32,
}

impl Shot {
    /// The hit that this shot makes on a target, from the weapon's own damage.
    pub fn hit(&self, target: EntityNum, damage: i32, means: MeansOfDeath) -> Hit {
        let hit = Hit::new(target, (damage as f32 * self.strength) as i32, means);
        Hit { attacker: Some(self.shooter), direction: Some(self.aim.forward), ..hit }
    }
}

impl Game {
    /// The shot that a player would fire now.
    pub fn aim(&self, shooter: ClientNum) -> Shot {
        let player = &self.tables[shooter];
        let aim = Axes::from_angles(player.view_angles);
        let eye = math::snap(player.origin) + Vec3::Z * player.view_height as f32;
        let quad = if player.has_powerup(Powerup::Quad) { self.settings.quad_factor.get() } else { 1.0 };
        let doubler = if player.rune(self.dialect) == Some(Powerup::Doubler) { 2.0 } else { 1.0 };
        let muzzle = math::snap(eye + aim.forward * MUZZLE_DISTANCE);
        Shot { shooter, weapon: player.weapon(), muzzle, aim, strength: quad * doubler }
    }

    #[doc(alias = "FireWeapon")]
    pub(crate) fn fire(&mut self, shooter: ClientNum) {
        let mut shot = self.aim(shooter);
        self.clients[shooter].life.protected_until = None;
        let slot = shot.weapon;
        self.time_shot(shooter, slot);
        self.with_weapon(shooter, slot, |game| {
            if game.mods_allow(|running, game| running.before_fire(game, &mut shot)) {
                game.shoot(&shot);
                game.tell_mods(move |running, game| running.after_fire(game, &shot));
            }
        });
        self.refill_slot(shooter, slot);
    }

    /// Fires a shot, at no cost in ammunition.
    pub fn shoot(&mut self, shot: &Shot) {
        if !shot.weapon.exists_in(self.dialect) {
            return;
        }
        let gun = self.weapon_stats(shot.shooter, shot.weapon);
        // The shotgun's pellets are one event and one hit. Any other weapon's are shots in their own right.
        let count = if shot.weapon == Weapon::Shotgun { 1 } else { gun.pellets };
        for _ in 0..count {
            self.clients[shot.shooter].accuracy.count_shot(shot.weapon);
            self.with_weapon(shot.shooter, shot.weapon, |game| game.shoot_one(shot, &gun));
        }
    }

    fn shoot_one(&mut self, shot: &Shot, gun: &WeaponStats) {
        match shot.weapon {
            Weapon::None | Weapon::Gauntlet => {}
            Weapon::Machinegun => self.fire_gun(shot, gun, MeansOfDeath::Machinegun),
            Weapon::Chaingun => self.fire_gun(shot, gun, MeansOfDeath::Chaingun),
            Weapon::Shotgun => self.fire_shotgun(shot, gun),
            Weapon::Lightning => self.fire_lightning(shot, gun),
            Weapon::Railgun => self.fire_rail(shot, gun),
            Weapon::GrenadeLauncher | Weapon::RocketLauncher | Weapon::Plasmagun | Weapon::Bfg => {
                let ballistics = Ballistics::new(shot.weapon, gun);
                let heading = self.heading(shot, gun.spread);
                let direction = if ballistics.is_thrown { lobbed(heading) } else { heading };
                self.launch(&ballistics, shot.shooter.entity(), shot.muzzle, direction, shot.strength);
            }
            Weapon::GrapplingHook => self.fire_hook(shot),
            Weapon::Nailgun | Weapon::ProxLauncher => team_arena::fire(self, shot),
        }
    }

    /// The direction in which one bullet or missile of a shot leaves, given the weapon's
    /// [`spread`](WeaponStats::spread).
    pub fn heading(&mut self, shot: &Shot, spread: f32) -> Vec3 {
        if spread == 0.0 {
            return shot.aim.forward;
        }
        let (sin, cos) = libm::sincosf(self.rng.unit() * TAU);
        let stray = shot.aim.up * sin * self.rng.signed() + shot.aim.right * cos * self.rng.signed();
        math::normalize(shot.aim.forward * 8192.0 + stray * spread)
    }
}

/// The direction in which something thrown along `aim` leaves.
pub fn lobbed(aim: Vec3) -> Vec3 {
    math::normalize(aim + Vec3::Z * 0.2)
}
