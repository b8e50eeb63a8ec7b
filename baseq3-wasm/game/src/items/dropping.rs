//! What players let fall.

use baseq3_rules::WeaponState;

use super::{LooseItem, Stage, Tuning};
use crate::prelude::*;

/// How long a dropped item lies there.
pub(crate) const DROP_LIFETIME: i32 = 30_000;

impl Game {
    /// Throws an item into the world, where it lies for 30 seconds. `count` replaces its quantity.
    #[doc(alias = "LaunchItem")]
    pub fn launch_item(&mut self, item: Item, count: Option<i32>, origin: Vec3, velocity: Vec3) -> Option<EntityNum> {
        if !item.exists_in(self.dialect) {
            return None;
        }
        let number = self.spawn_entity(Kind::Marker, origin)?;
        let state = &mut self.tables[number].state;
        state.pos = TrajectoryKind::Gravity.starting(self.time, origin, velocity);
        state.ground_entity = EntityNum::NONE.raw();
        let tuning = Tuning { count, ..Tuning::default() };
        self.make_item(number, LooseItem { placed: item, offered: None, dropped: true, stage: Stage::Present, tuning });
        self.entities[number].think_at = Some(self.time + DROP_LIFETIME);
        Some(number)
    }

    /// Tosses an item from a player, `turn` degrees to the left of where they face.
    #[doc(alias = "Drop_Item")]
    pub fn drop_item(&mut self, client: ClientNum, item: Item, count: Option<i32>, turn: f32) -> Option<EntityNum> {
        let player = &self.tables[client];
        let heading = math::forward(Vec3::Y * (player.view_angles.y + turn));
        let velocity = heading * 150.0 + Vec3::Z * (200.0 + self.rng.signed() * 50.0);
        self.launch_item(item, count, math::snap(player.origin), velocity)
    }

    /// Drops the weapon in hand, the flag and, outside team deathmatch, what is left of each powerup.
    #[doc(alias = "TossClientItems")]
    pub(crate) fn drop_belongings(&mut self, client: ClientNum) {
        if self.rules.drops
            && !self.drop_new_weapon(client)
            && let Some(weapon) = self.droppable_weapon(client)
        {
            self.drop_item(client, weapon, None, 0.0);
        }
        self.drop_flag(client);
        if self.game_type == GameType::TeamDeathmatch || !self.rules.drops {
            return;
        }
        let mut turn = 0.0;
        for item in Item::all(self.dialect) {
            let ItemKind::Powerup(powerup) = item.kind() else { continue };
            let left = self.tables[client].powerup_end(powerup).saturating_sub(self.time);
            if left > 0 {
                turn += 45.0;
                self.drop_item(client, item, Some((left / 1000).max(1)), turn);
            }
        }
    }

    fn droppable_weapon(&self, client: ClientNum) -> Option<Item> {
        let is_worth_dropping = |weapon| weapon > Weapon::Machinegun && weapon != Weapon::GrapplingHook;
        let player = &self.tables[client];
        // Somebody who dies while changing to a weapon that they have just picked up drops that.
        let is_changing = !is_worth_dropping(player.weapon()) && player.weapon_state() == WeaponState::Dropping;
        let weapon = if is_changing { self.clients[client].input.weapon()? } else { player.weapon() };
        let is_usable = player.has_weapon(self.dialect, weapon) && player.ammo(weapon) != 0;
        if is_worth_dropping(weapon) && is_usable { Item::for_weapon(weapon) } else { None }
    }
}
