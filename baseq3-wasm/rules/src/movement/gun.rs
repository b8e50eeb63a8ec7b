//! The timing of weapons and holdables. What a shot does is the game's business.

use super::Collision;
use super::step::Stepper;
use crate::prelude::*;
use crate::{
    Animation, Buttons, Dialect, DmFlags, Event, Holdable, MoveFlags, Powerup, Team, Weapon, WeaponState, WeaponStats,
};

/// How far above the maximum a medkit heals.
const MEDKIT_BONUS: i32 = 25;

impl<W: Collision> Stepper<'_, W> {
    /// Counts the weapon's timer down, then changes weapons, fires or uses a holdable as the command asks.
    #[doc(alias = "PM_Weapon")]
    pub(super) fn update_weapon(&mut self) {
        let disarmed = self.settings.dialect == Dialect::Baseoa && self.has(MoveFlags::WEAPONS_OFF);
        if disarmed || self.has(MoveFlags::RESPAWNED) || self.player.team() == Team::Spectator {
            return;
        }
        if self.player.health() <= 0 {
            return self.player.set_weapon(Weapon::None);
        }
        if !self.holds(Buttons::USE_HOLDABLE) {
            self.player.set_move_flag(MoveFlags::USE_ITEM_HELD, false);
        } else if !self.has(MoveFlags::USE_ITEM_HELD) {
            return self.use_holdable();
        }

        if self.player.weapon_time > 0 {
            self.player.weapon_time -= self.millis;
        }
        self.lower_if_unwanted();
        if self.player.weapon_time > 0 {
            return;
        }
        match self.player.weapon_state() {
            WeaponState::Dropping => self.raise_wanted(),
            WeaponState::Raising => {
                self.player.set_weapon_state(WeaponState::Ready);
                self.start_torso(self.stance());
            }
            WeaponState::Ready | WeaponState::Firing => self.fire_if_asked(),
        }
    }

    fn use_holdable(&mut self) {
        let holdable = self.player.holdable();
        let healthy =
            self.player.health() >= self.player.max_health(self.settings.dialect).saturating_add(MEDKIT_BONUS);
        if holdable != Some(Holdable::Medkit) || !healthy {
            self.player.set_move_flag(MoveFlags::USE_ITEM_HELD, true);
            self.player.set_holdable(None);
            self.raise(Event::using(holdable));
        }
    }

    /// The numbers of the weapon in hand.
    fn held(&self) -> &WeaponStats {
        &self.settings.weapons[self.player.weapon()]
    }

    /// The weapon that the command asks for, if the player has it.
    fn wanted(&self) -> Option<Weapon> {
        let dialect = self.settings.dialect;
        let usable = |&weapon: &Weapon| {
            weapon != Weapon::None && weapon.exists_in(dialect) && self.player.has_weapon(dialect, weapon)
        };
        self.command.weapon().filter(usable)
    }

    #[doc(alias = "PM_BeginWeaponChange")]
    fn lower_if_unwanted(&mut self) {
        let busy = match self.player.weapon_state() {
            WeaponState::Dropping => true,
            WeaponState::Firing => self.player.weapon_time > 0,
            WeaponState::Ready | WeaponState::Raising => false,
        };
        if busy || self.wanted().is_none_or(|wanted| wanted == self.player.weapon()) {
            return;
        }
        self.player.set_weapon_state(WeaponState::Dropping);
        if !self.has_baseoa_rule(DmFlags::INSTANT_WEAPON_CHANGE) {
            self.raise(Event::ChangeWeapon);
            self.player.weapon_time += self.held().lower_time;
            self.start_torso(Animation::TorsoDrop);
        }
    }

    #[doc(alias = "PM_FinishWeaponChange")]
    fn raise_wanted(&mut self) {
        self.player.set_weapon(self.wanted().unwrap_or(Weapon::None));
        self.player.set_weapon_state(WeaponState::Raising);
        if !self.has_baseoa_rule(DmFlags::INSTANT_WEAPON_CHANGE) {
            self.player.weapon_time += self.held().raise_time;
            self.start_torso(Animation::TorsoRaise);
        }
    }

    fn fire_if_asked(&mut self) {
        let weapon = self.player.weapon();
        let melee = weapon == Weapon::Gauntlet;
        if !self.holds(Buttons::ATTACK) || (melee && !self.settings.gauntlet_hit) {
            self.player.weapon_time = 0;
            return self.player.set_weapon_state(WeaponState::Ready);
        }
        self.start_torso(if melee { Animation::TorsoAttackGauntlet } else { Animation::TorsoAttack });
        self.player.set_weapon_state(WeaponState::Firing);
        match self.player.ammo(weapon) {
            0 => {
                self.player.weapon_time += self.held().empty_time;
                return self.raise(Event::NoAmmo);
            }
            // Negative ammunition never runs out. In OpenArena, nor does 999 or more.
            ..0 => {}
            999.. if self.settings.dialect == Dialect::Baseoa => {}
            _ => *self.player.ammo_mut(weapon) -= 1,
        }
        self.raise(Event::FireWeapon);
        self.player.weapon_time += (f64::from(self.held().refire) / self.rate_of_fire()) as i32;
    }

    fn rate_of_fire(&self) -> f64 {
        match self.player.rune(self.settings.dialect) {
            Some(Powerup::Scout) => 1.5,
            Some(Powerup::AmmoRegen) => 1.3,
            _ if self.player.has_powerup(Powerup::Haste) => 1.3,
            _ => 1.0,
        }
    }
}
