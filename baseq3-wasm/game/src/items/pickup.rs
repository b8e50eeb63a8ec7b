//! Taking an item.

use baseq3_rules::{MAX_AMMO, Pickup, PlayerEvents};

use super::{LooseItem, Tuning};
use crate::prelude::*;
use crate::team_arena;

/// An enemy who is this near a powerup, and looks at it being taken, is told that they were denied it.
const DENIAL_RANGE: f32 = 192.0;

impl Game {
    #[doc(alias = "Touch_Item")]
    pub(crate) fn touch_item(&mut self, number: EntityNum, client: ClientNum) {
        let Some(loose) = self.item_at(number) else { return };
        let Some(item) = loose.available() else { return };
        if !self.accepts(client, item, number) {
            return;
        }
        let origin = self.origin(number);
        let is_taken = self.apply_item(client, item, Some((number, loose)));
        if !is_taken {
            return;
        }
        if let ItemKind::Powerup(_) | ItemKind::Flag(_) = item.kind() {
            self.broadcast_pickup(client, item, origin, loose.tuning.quiet);
        }
        if let ItemKind::Powerup(_) = item.kind() {
            self.taunt_denied(client, origin);
        }
        self.activate_targets(number, client.entity());
        if loose.dropped {
            self.free_entity(number);
        } else {
            self.hide_item(number);
            self.entities[number].think_at = self.respawn_delay(item, loose.tuning).map(|delay| self.after(delay));
        }
    }

    /// Gives a player what an item's entity offers, whether or not it is there to be seen. The entity stays as it is.
    pub fn give_from(&mut self, number: EntityNum, client: ClientNum) {
        let Some(loose) = self.item_at(number) else { return };
        if let Some(item) = loose.offered.filter(|&item| self.accepts(client, item, number)) {
            self.apply_item(client, item, Some((number, loose)));
        }
    }

    /// Gives a player an item from nowhere, if they have a use for it.
    pub fn give_item(&mut self, client: ClientNum, item: Item) {
        if item.exists_in(self.dialect) && self.accepts(client, item, EntityNum::NONE) {
            self.apply_item(client, item, None);
        }
    }

    fn accepts(&mut self, client: ClientNum, item: Item, source: EntityNum) -> bool {
        let state = &self.tables[source].state;
        let pickup = Pickup { item, dropped: state.model_index2 != 0, team_bits: state.generic1 };
        self.is_alive(client)
            && pickup.can_be_taken_by(&self.tables[client], self.dialect, self.game_type)
            && self.mods_allow(|running, game| running.before_pickup(game, client, item))
    }

    /// Returns whether the item is gone from its place, which a flag need not be.
    fn apply_item(&mut self, client: ClientNum, item: Item, source: Option<(EntityNum, LooseItem)>) -> bool {
        self.log(format_args!("Item: {client} {}", item.classname()));
        self.clients[client].life.protected_until = None;
        let loose = source.map_or_else(LooseItem::default, |(_, loose)| loose);
        // A count was chosen for the item that was placed, not for what a mod has put there instead.
        let quantity = match loose.tuning.count {
            Some(count) if item == loose.placed => count.max(0),
            _ => item.quantity(),
        };
        match item.kind() {
            ItemKind::Flag(owner) if !self.touch_flag(client, owner, loose.dropped) => return false,
            ItemKind::Flag(_) => {}
            ItemKind::Rune(_) | ItemKind::Cube(_) => {
                team_arena::take_item(self, client, item, source.map(|(number, _)| number));
            }
            _ => self.add_to_inventory(client, item, quantity, loose.dropped),
        }

        if self.clients[client].profile.predicts_pickups && !matches!(item.kind(), ItemKind::Powerup(_)) {
            self.tables[client].add_predictable_event(Event::ItemPickup, item.raw());
        } else {
            self.add_event(client.entity(), Event::ItemPickup, item.raw());
        }
        self.tell_mods(move |running, game| running.after_pickup(game, client, item));
        true
    }

    fn add_to_inventory(&mut self, client: ClientNum, item: Item, quantity: i32, dropped: bool) {
        let dialect = self.dialect;
        let player = &mut self.tables[client];
        let limit = item.limit(player, dialect);
        let add_ammo = |ammo: &mut i32, rounds: i32| {
            if *ammo >= 0 {
                *ammo = (*ammo + rounds).min(MAX_AMMO);
            }
        };
        match item.kind() {
            ItemKind::Weapon(weapon) => {
                player.give_weapon(dialect, weapon);
                // A weapon that is soon back only tops up, so that waiting beside it does not pay.
                let tops_up = !dropped && self.game_type != GameType::TeamDeathmatch && quantity > 0;
                let ammo = player.ammo_mut(weapon);
                add_ammo(ammo, if tops_up { (quantity - *ammo).max(1) } else { quantity });
            }
            ItemKind::Ammo(weapon) => add_ammo(player.ammo_mut(weapon), quantity),
            ItemKind::Armor => *player.stat_mut(dialect, Stat::Armor) = (player.armor(dialect) + quantity).min(limit),
            ItemKind::Health => player.set_health((player.health() + quantity).min(limit)),
            ItemKind::Powerup(powerup) => {
                // Starting on a whole second keeps the countdowns of several powerups in step.
                let start = player.powerup_end(powerup).max(self.time - self.time % 1000);
                player.set_powerup_end(powerup, start.saturating_add(quantity.saturating_mul(1000)));
            }
            ItemKind::Holdable(holdable) => {
                player.set_holdable(Some(holdable));
                player.set_entity_flag(EntityFlags::KAMIKAZE, holdable == Holdable::Kamikaze);
            }
            ItemKind::Rune(_) | ItemKind::Flag(_) | ItemKind::Cube(_) => {}
        }
    }

    /// The seconds until a taken item is back; `None` if it waits to be brought back.
    fn respawn_delay(&mut self, item: Item, tuning: Tuning) -> Option<f32> {
        let usual = match item.kind() {
            ItemKind::Weapon(_) if self.game_type == GameType::TeamDeathmatch => {
                self.settings.team_weapon_respawn.get()
            }
            ItemKind::Weapon(_) => self.settings.weapon_respawn.get(),
            ItemKind::Armor => 25,
            ItemKind::Health => 35,
            ItemKind::Ammo(_) => 40,
            ItemKind::Holdable(_) => 60,
            ItemKind::Powerup(_) => 120,
            ItemKind::Rune(_) | ItemKind::Flag(_) | ItemKind::Cube(_) => return None,
        };
        let delay = Some(tuning.wait.unwrap_or(usual as f32)).filter(|&delay| delay >= 0.0)?;
        Some((delay + self.rng.signed() * tuning.random).max(1.0))
    }

    fn broadcast_pickup(&mut self, client: ClientNum, item: Item, origin: Vec3, quiet: bool) {
        self.event_at(origin, Event::GlobalItemPickup, |entity| {
            entity.state.event_parm = item.raw();
            entity.shared.sv_flags |= if quiet { SvFlags::SINGLE_CLIENT } else { SvFlags::BROADCAST };
            entity.shared.single_client = client.raw();
        });
    }

    fn taunt_denied(&mut self, taker: ClientNum, origin: Vec3) {
        for rival in self.living() {
            let player = &self.tables[rival];
            let (towards, distance) = math::normalize_and_length(origin - player.origin);
            let was_denied = self.is_living_enemy(rival.entity(), taker)
                && distance <= DENIAL_RANGE
                && towards.dot(math::forward(player.view_angles)) >= 0.4
                && self.tables.trace_line(player.origin, origin, EntityNum::NONE, mask::SOLID).fraction == 1.0;
            if was_denied {
                self.signal(rival, PlayerEvents::DENIED);
            }
        }
    }
}
