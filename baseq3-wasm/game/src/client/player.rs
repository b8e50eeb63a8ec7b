//! The usual ways in which a mod changes a player.

use baseq3_rules::{MoveFlags, WeaponState};
use fragbox_guest::PlayerState;

use crate::prelude::*;

/// What a weapon that never runs out shows. With -1, stock clients would warn of low ammunition for ever.
const ENDLESS_AMMO: i32 = 999;

/// A living player, to change.
pub struct PlayerMut<'a> {
    /// All that the player's client is sent.
    pub state: &'a mut PlayerState,
    dialect: Dialect,
    now: i32,
    endless_weapons: &'a mut i32,
}

impl Game {
    /// All that a client is sent of itself: origin, velocity, health, weapons and so on.
    pub fn player(&self, client: ClientNum) -> &PlayerState {
        &self.tables[client]
    }

    /// A client's player, if it is alive. It takes a [`ClientNum`] or a [`Hit::attacker`].
    pub fn player_mut(&mut self, client: impl Into<Option<ClientNum>>) -> Option<PlayerMut<'_>> {
        let client = client.into().filter(|&client| self.is_alive(client))?;
        let endless_weapons = &mut self.clients[client].life.endless_weapons;
        Some(PlayerMut { state: &mut self.tables[client], dialect: self.dialect, now: self.time, endless_weapons })
    }

    pub(super) fn refill_endless_weapons(&mut self, client: ClientNum) {
        let endless = self.clients[client].life.endless_weapons;
        for weapon in Weapon::all(self.dialect).filter(|weapon| endless & weapon.bit() != 0) {
            *self.tables[client].ammo_mut(weapon) = ENDLESS_AMMO;
        }
    }
}

impl PlayerMut<'_> {
    /// Adds health, up to twice the maximum.
    pub fn heal(&mut self, points: i32) {
        let health = self.state.health();
        let limit = self.state.max_health(self.dialect) * 2;
        self.state.set_health(health.saturating_add(points).min(limit).max(health));
    }

    /// Sets the health, from 1 up. To kill, use [`Game::damage`] or [`Game::kill`].
    pub fn set_health(&mut self, points: i32) {
        self.state.set_health(points.clamp(1, i16::MAX.into()));
    }

    /// Sets what ordinary pickups heal up to, and what health and armor wear down to. It lasts for this life.
    pub fn set_max_health(&mut self, points: i32) {
        *self.state.stat_mut(self.dialect, Stat::MaxHealth) = points.clamp(1, i16::MAX.into());
    }

    /// Multiplies the running speed, for one step of input: call it in [`Mod::before_move`].
    pub fn scale_speed(&mut self, factor: f32) {
        self.state.speed = (self.state.speed as f32 * factor) as i32;
    }

    /// Adds to the velocity, and lets the player slide for a moment, as a blast does.
    pub fn push(&mut self, velocity: Vec3) {
        self.state.velocity += velocity;
        self.state.start_move_timer(MoveFlags::TIME_KNOCKBACK, 100);
    }

    /// Gives a timed powerup for `millis` from now, in place of what is left of it; 0 takes it away.
    pub fn give_powerup(&mut self, powerup: Powerup, millis: i32) {
        self.state.set_powerup_end(powerup, if millis > 0 { self.now.saturating_add(millis) } else { 0 });
    }

    /// Sets the armor, from 0 up.
    pub fn set_armor(&mut self, points: i32) {
        *self.state.stat_mut(self.dialect, Stat::Armor) = points.clamp(0, i16::MAX.into());
    }

    /// Gives a weapon, if the dialect has it, and sets its ammunition; -1 never runs out, and shows as 999.
    pub fn give_weapon(&mut self, weapon: Weapon, ammo: i32) {
        if weapon.exists_in(self.dialect) {
            self.state.give_weapon(self.dialect, weapon);
            let is_refilled = ammo < 0 && !matches!(weapon, Weapon::Gauntlet | Weapon::GrapplingHook);
            *self.state.ammo_mut(weapon) = if is_refilled { ENDLESS_AMMO } else { ammo };
            *self.endless_weapons = *self.endless_weapons & !weapon.bit() | if is_refilled { weapon.bit() } else { 0 };
        }
    }

    /// Takes a weapon and its ammunition away. If it was in hand, the best other is raised.
    pub fn take_weapon(&mut self, weapon: Weapon) {
        *self.state.stat_mut(self.dialect, Stat::Weapons) &= !weapon.bit();
        *self.state.ammo_mut(weapon) = 0;
        *self.endless_weapons &= !weapon.bit();
        if self.state.weapon() == weapon {
            self.raise_best_weapon();
        }
    }

    /// Takes every weapon and all ammunition away.
    pub fn disarm(&mut self) {
        *self.state.stat_mut(self.dialect, Stat::Weapons) = 0;
        self.state.ammo.fill(0);
        *self.endless_weapons = 0;
    }

    /// Takes away armor, the holdable and timed powerups.
    pub fn strip_items(&mut self) {
        self.set_armor(0);
        self.state.set_holdable(None);
        self.state.set_entity_flag(EntityFlags::KAMIKAZE, false);
        for item in Item::all(self.dialect) {
            if let ItemKind::Powerup(powerup) = item.kind() {
                self.state.set_powerup_end(powerup, 0);
            }
        }
    }

    /// Puts the best weapon that the player owns in hand, at once.
    pub fn raise_best_weapon(&mut self) {
        let mut owned = Weapon::all(self.dialect).filter(|&weapon| self.state.has_weapon(self.dialect, weapon));
        let best = owned.rfind(|&weapon| weapon != Weapon::GrapplingHook);
        self.state.set_weapon(best.unwrap_or_default());
        self.state.set_weapon_state(WeaponState::Ready);
    }
}
