//! A mod's entity that is a new weapon or item, lying there to be picked up.

use baseq3_rules::things::ThingNum;
use baseq3_rules::{MAX_AMMO, Pickup};

use crate::items::{DROP_LIFETIME, ITEM_RADIUS};
use crate::prelude::*;

/// What such an entity has for being one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Prize {
    thing: ThingNum,
    /// For a weapon.
    rounds: i32,
    /// `None` if it is gone for good once it is taken.
    respawn_delay: Option<i32>,
    /// While it is away.
    back_at: Option<i32>,
}

impl Prize {
    pub fn new(thing: ThingNum, rounds: i32, respawn_delay: Option<i32>) -> Self {
        Self { thing, rounds, respawn_delay, back_at: None }
    }
}

impl Game {
    /// Has a living player take a [`NewItem`], with its sound and its notice. Returns whether the entity was one that
    /// was there to be taken. What the item does is for the caller to do.
    pub fn pick_up(&mut self, entity: EntityNum, client: ClientNum) -> bool {
        let Some(prize) = self.prize(entity).filter(|prize| prize.back_at.is_none() && self.is_alive(client)) else {
            return false;
        };
        self.log(format_args!("Item: {client} {}", self.resources.things.class(prize.thing)));
        self.clients[client].life.protected_until = None;
        // The player's own events have no room to say which thing it is, so this one goes beside them.
        let shown = self.tables[entity].state;
        self.event_at(self.tables[client].origin, Event::ItemPickup, |carrier| {
            carrier.state.set_flag(EntityFlags::PLAYER_EVENT, true);
            carrier.state.other_entity = client.raw();
            carrier.state.client_num = client.raw();
            carrier.state.event_parm = shown.model_index;
            carrier.state.model_index = shown.model_index;
            carrier.state.set_things(shown.things());
        });
        self.activate_targets(entity, client.entity());
        match prize.respawn_delay {
            Some(delay) => self.show_prize(entity, Prize { back_at: Some(self.time.saturating_add(delay)), ..prize }),
            None => self.free_entity(entity),
        }
        true
    }

    pub(super) fn prize(&self, entity: EntityNum) -> Option<Prize> {
        self.custom(entity)?.prize
    }

    /// Stores a prize, and makes its entity look and feel the way that it should.
    pub(super) fn show_prize(&mut self, number: EntityNum, prize: Prize) {
        let (Some(stand_in), Some(custom)) = (self.resources.things.stand_in(prize.thing), self.custom_mut(number))
        else {
            return;
        };
        custom.prize = Some(prize);
        let is_there = prize.back_at.is_none();
        let entity = &mut self.tables[number];
        entity.state.set_kind(EntityKind::Item);
        entity.state.model_index = stand_in.raw();
        entity.state.set_things([prize.thing].into_iter().collect());
        entity.shared.sv_flags.set(SvFlags::NO_CLIENT, !is_there);
        entity.shared.contents.set(Contents::TRIGGER, is_there);
        self.tables.link(number);
    }

    pub(super) fn respawn_prize_if_due(&mut self, number: EntityNum) {
        if let Some(prize) = self.prize(number).filter(|prize| prize.back_at.is_some_and(|time| time <= self.time)) {
            self.show_prize(number, Prize { back_at: None, ..prize });
            self.add_event(number, Event::ItemRespawn, 0);
        }
    }

    /// Gives a player the new weapon that an entity is. Returns whether it is one.
    pub(super) fn touch_weapon_prize(&mut self, number: EntityNum, client: ClientNum) -> bool {
        let Some(Prize { thing, rounds, .. }) = self.prize(number).filter(|prize| prize.thing.is_weapon()) else {
            return false;
        };
        if self.pick_up(number, client) {
            self.grant(client, thing, |had| {
                if had < 0 || rounds < 0 { -1 } else { had.saturating_add(rounds).min(MAX_AMMO) }
            });
        }
        true
    }

    /// Drops the new weapon that a dying player holds, with its rounds. Returns whether they hold one.
    pub(crate) fn drop_new_weapon(&mut self, client: ClientNum) -> bool {
        let Some(thing) = self.new_weapon_in(client, self.tables[client].weapon()) else { return false };
        let things = &self.resources.things;
        let plan = Blueprint::new(things.class(thing), self.tables[client].origin).size(ITEM_RADIUS).trigger();
        if let (Some(maker), Some(rounds @ 1..)) = (things.maker(thing), self.rounds_of(client, thing))
            && let Some(number) = self.spawn(plan.thrown(Vec3::Z * 200.0, 0.0).lifetime(DROP_LIFETIME))
        {
            if let Some(custom) = self.custom_mut(number) {
                custom.maker = maker;
            }
            self.show_prize(number, Prize::new(thing, rounds, None));
        }
        true
    }

    /// What bots take a new weapon or item to be, and whether it is there now.
    pub(crate) fn prize_for_bots(&self, number: EntityNum) -> Option<(Pickup, bool)> {
        let prize = self.prize(number)?;
        let item = self.resources.things.stand_in(prize.thing)?;
        Some((Pickup { item, dropped: true, team_bits: 0 }, prize.back_at.is_none()))
    }
}
