//! The match as bots are shown it.

use std::cell::OnceCell;

use baseq3_bots::{Arena, Bounds, ItemSpot, Missile, Space};
use baseq3_rules::Pickup;

use crate::prelude::*;

pub(super) struct View<'a> {
    game: &'a Game,
    /// Every bot in a fight asks for these in each turn.
    missiles: OnceCell<Vec<Missile>>,
}

impl<'a> View<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self { game, missiles: OnceCell::new() }
    }
}

impl Space for View<'_> {
    fn trace(&self, from: Vec3, to: Vec3, shape: Bounds, pass: EntityNum, mask: Contents) -> Trace {
        self.game.tables.trace(from, shape.min, shape.max, to, pass, mask)
    }

    fn contents(&self, at: Vec3) -> Contents {
        self.game.tables.point_contents(at, EntityNum::NONE)
    }

    fn touches(&self, body: Bounds, entity: EntityNum) -> bool {
        self.game.tables.touches(body.min, body.max, entity)
    }
}

impl Arena for View<'_> {
    fn items(&self) -> Vec<ItemSpot> {
        let game = self.game;
        let spot = |entity: EntityNum| {
            let (pickup, present) = match game.item_at(entity) {
                Some(item) => (Pickup::of(&game.tables[entity].state)?, item.available().is_some()),
                None => game.prize_for_bots(entity)?,
            };
            Some(ItemSpot { entity, at: game.origin(entity), pickup, present })
        };
        game.entities.iter().filter_map(|(entity, _)| spot(entity)).collect()
    }

    fn missiles(&self) -> &[Missile] {
        let flying = self.game.entities.iter().filter(|(_, entity)| matches!(entity.kind, Kind::Missile(_)));
        let missile = |number: EntityNum| {
            let entity = &self.game.tables[number];
            Missile {
                owner: EntityNum::new(entity.shared.owner),
                at: self.game.origin(number),
                velocity: entity.state.pos.delta,
            }
        };
        self.missiles.get_or_init(|| flying.map(|(number, _)| missile(number)).collect())
    }

    fn mover_corner(&self, mover: EntityNum) -> Option<Vec3> {
        let exists = matches!(self.game.entities[mover].kind, Kind::Map(_));
        exists.then(|| super::layout::bounds(self.game, mover).min)
    }

    fn weapon_stats(&self, bot: ClientNum, slot: Weapon) -> WeaponStats {
        self.game.weapon_stats(bot, slot)
    }

    fn errand(&self, bot: ClientNum) -> Option<Vec3> {
        self.game.poll_mods(|running| running.bot_goal(self.game, bot)).filter(|goal| goal.is_finite())
    }

    fn points(&self) -> Vec<(Vec3, Team)> {
        self.game.points_in_play()
    }

    fn attackers(&self) -> Option<Team> {
        self.game.attacking_team()
    }

    fn obelisk(&self, team: Team) -> Option<(EntityNum, Vec3)> {
        self.game.obelisk(team).map(|(obelisk, _)| (obelisk, self.game.origin(obelisk)))
    }
}
