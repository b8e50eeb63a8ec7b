//! Firing. When a weapon fires is part of the predicted move, in `baseq3_rules`; what the shot does is here.

mod accuracy;
mod grapple;
mod hitscan;
mod missile;
mod rewind;

pub use accuracy::{Accuracy, Tally};
use baseq3_rules::math::{self, Axes};
pub use grapple::Hook;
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
        if self.mods_allow(|running, game| running.before_fire(game, &mut shot)) {
            self.shoot(&shot);
            self.tell_mods(move |running, game| running.after_fire(game, &shot));
        }
    }

    /// Fires a shot, at no cost in ammunition.
    pub fn shoot(&mut self, shot: &Shot) {
        if !shot.weapon.exists_in(self.dialect) {
            return;
        }
        self.clients[shot.shooter].accuracy.count_shot(shot.weapon);
        let launch = |game: &mut Game, ballistics, direction| {
            game.launch(ballistics, shot.shooter.entity(), shot.muzzle, direction, shot.strength);
        };
        match shot.weapon {
            Weapon::None | Weapon::Gauntlet => {}
            Weapon::Machinegun => {
                let damage = if self.game_type == GameType::TeamDeathmatch { 5 } else { 7 };
                self.fire_bullet(shot, 200.0, damage, MeansOfDeath::Machinegun);
            }
            Weapon::Chaingun => self.fire_bullet(shot, 600.0, 7, MeansOfDeath::Chaingun),
            Weapon::Shotgun => self.fire_shotgun(shot),
            Weapon::Lightning => self.fire_lightning(shot),
            Weapon::Railgun => self.fire_rail(shot),
            Weapon::GrenadeLauncher => launch(self, &Ballistics::GRENADE, lobbed(shot.aim.forward)),
            Weapon::RocketLauncher => launch(self, &Ballistics::ROCKET, shot.aim.forward),
            Weapon::Plasmagun => launch(self, &Ballistics::PLASMA, shot.aim.forward),
            Weapon::Bfg => launch(self, &Ballistics::BFG, shot.aim.forward),
            Weapon::GrapplingHook => self.fire_hook(shot),
            Weapon::Nailgun | Weapon::ProxLauncher => team_arena::fire(self, shot),
        }
    }
}

/// The direction in which something thrown along `aim` leaves.
pub fn lobbed(aim: Vec3) -> Vec3 {
    math::normalize(aim + Vec3::Z * 0.2)
}
