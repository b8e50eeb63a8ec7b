//! Taking an item.

use baseq3_rules::things::Arm;
use baseq3_rules::{MAX_AMMO, Pickup, PlayerEvents};

use super::{LooseItem, Tuning};
use crate::prelude::*;
use crate::team_arena;

/// An enemy who is this near a powerup, and looks at it being taken, is told that they were denied it.
const DENIAL_RANGE: f32 = 192.0;

/// An item that a player takes; see [`Mod::pickup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemPickup {
    /// Who takes it.
    pub client: ClientNum,
    /// What it is.
    pub item: Item,
    /// Where it lay; `None` if it is given from nowhere. One that a player dropped is gone once it is taken.
    pub entity: Option<EntityNum>,
    /// Points of health or armor, rounds, or seconds of a powerup.
    pub quantity: i32,
    /// How high it can take the player's health, armor or ammunition.
    pub limit: i32,
    /// The milliseconds until it is back; `None` if it waits to be brought back. Only for one that the map placed.
    pub respawn_delay: Option<i32>,
}

impl Game {
    #[doc(alias = "Touch_Item")]
    pub(crate) fn touch_item(&mut self, number: EntityNum, client: ClientNum) {
        let Some(loose) = self.item_at(number) else { return };
        let Some(item) = loose.available() else { return };
        if !self.accepts(client, item, number) {
            return;
        }
        let origin = self.origin(number);
        let Some(pickup) = self.apply_item(client, item, Some((number, loose))) else { return };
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
            self.entities[number].think_at = pickup.respawn_delay.map(|delay| self.time.saturating_add(delay));
        }
        self.report_pickup(pickup);
    }

    /// This comes last, so that nothing undoes what a mod does about it.
    fn report_pickup(&mut self, pickup: ItemPickup) {
        let ItemPickup { client, item, .. } = pickup;
        if let ItemKind::Flag(owner) = item.kind() {
            self.report_flag(FlagAction::Take, owner, Some(client));
        }
        self.tell_mods(move |running, game| {
            running.after_pickup(game, client, item);
            running.item_taken(game, &pickup);
        });
    }

    /// Gives a player what an item's entity offers, whether or not it is there to be seen. The entity stays as it is.
    pub fn give_from(&mut self, number: EntityNum, client: ClientNum) {
        let Some(loose) = self.item_at(number) else { return };
        if let Some(item) = loose.offered.filter(|&item| self.accepts(client, item, number))
            && let Some(pickup) = self.apply_item(client, item, Some((number, loose)))
        {
            self.report_pickup(pickup);
        }
    }

    /// Gives a player an item from nowhere, if they have a use for it.
    pub fn give_item(&mut self, client: ClientNum, item: Item) {
        if item.exists_in(self.dialect)
            && self.accepts(client, item, EntityNum::NONE)
            && let Some(pickup) = self.apply_item(client, item, None)
        {
            self.report_pickup(pickup);
        }
    }

    fn accepts(&mut self, client: ClientNum, item: Item, source: EntityNum) -> bool {
        let state = &self.tables[source].state;
        let pickup = Pickup { item, dropped: state.model_index2 != 0, team_bits: state.generic1 };
        self.is_alive(client)
            && pickup.can_be_taken_by(&self.tables[client], self.dialect, self.game_type)
            && self.mods_allow(|running, game| running.before_pickup(game, client, item))
            && self.may_touch_flag(client, pickup)
    }

    fn may_touch_flag(&mut self, client: ClientNum, pickup: Pickup) -> bool {
        let ItemKind::Flag(owner) = pickup.item.kind() else { return true };
        let play = self.flag_play(client, owner, pickup.dropped);
        self.are_flags_open_to(client) && self.mods_allow(|running, game| running.before_flag(game, &play))
    }

    /// `None` if the item stays in its place, as a flag may.
    fn apply_item(
        &mut self,
        client: ClientNum,
        item: Item,
        source: Option<(EntityNum, LooseItem)>,
    ) -> Option<ItemPickup> {
        self.log(format_args!("Item: {client} {}", item.classname()));
        self.clients[client].life.protected_until = None;
        let loose = source.map_or_else(LooseItem::default, |(_, loose)| loose);
        // A count was chosen for the item that was placed, not for what a mod has put there instead.
        let quantity = match loose.tuning.count {
            Some(count) if item == loose.placed => count.max(0),
            _ => item.quantity(),
        };
        let limit = match item.kind() {
            ItemKind::Weapon(_) | ItemKind::Ammo(_) => MAX_AMMO,
            _ => item.limit(&self.tables[client], self.dialect),
        };
        let entity = source.map(|(number, _)| number);
        let comes_back = entity.is_some() && !loose.dropped;
        let respawn_delay = if comes_back { self.respawn_delay(item, loose.tuning) } else { None };
        let mut pickup = ItemPickup { client, item, entity, quantity, limit, respawn_delay };
        self.consult_mods(|running, game| running.pickup(game, &mut pickup));
        if !self.is_alive(client) {
            return None;
        }
        let pickup = ItemPickup { client, item, entity, quantity: pickup.quantity.clamp(0, 1_000_000), ..pickup };

        match item.kind() {
            ItemKind::Flag(owner) if !self.touch_flag(client, owner, loose.dropped) => return None,
            ItemKind::Flag(_) => {}
            ItemKind::Rune(_) | ItemKind::Cube(_) => {
                team_arena::take_item(self, client, item, entity);
            }
            ItemKind::Weapon(slot) | ItemKind::Ammo(slot) => {
                self.with_stock_weapon(client, slot, |game| game.add_to_inventory(pickup, loose.dropped));
                if item.kind() == ItemKind::Weapon(slot) {
                    self.switch_to(client, Arm { slot, new: None });
                }
            }
            _ => self.add_to_inventory(pickup, loose.dropped),
        }

        if self.clients[client].profile.predicts_pickups && !matches!(item.kind(), ItemKind::Powerup(_)) {
            self.tables[client].add_predictable_event(Event::ItemPickup, item.raw());
        } else {
            self.add_event(client.entity(), Event::ItemPickup, item.raw());
        }
        Some(pickup)
    }

    fn add_to_inventory(&mut self, pickup: ItemPickup, dropped: bool) {
        let ItemPickup { client, item, quantity, limit, .. } = pickup;
        let dialect = self.dialect;
        let player = &mut self.tables[client];
        let add_ammo = |ammo: &mut i32, rounds: i32| {
            if *ammo >= 0 {
                *ammo = (*ammo + rounds).min(limit);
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
            ItemKind::Health => player.set_health((player.health() + quantity).min(limit).max(1)),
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

    /// The milliseconds until a taken item is back; `None` if it waits to be brought back.
    fn respawn_delay(&mut self, item: Item, tuning: Tuning) -> Option<i32> {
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
        Some(((delay + self.rng.signed() * tuning.random).max(1.0) * 1000.0) as i32)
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
