//! The match as bots are shown it.

use baseq3_bots::{Arena, Bounds, ItemSpot, Missile, Space};
use baseq3_rules::Pickup;

use crate::prelude::*;

pub(super) struct View<'a>(pub &'a Game);

impl Space for View<'_> {
    fn trace(&self, from: Vec3, to: Vec3, shape: Bounds, pass: EntityNum, mask: Contents) -> Trace {
        self.0.tables.trace(from, shape.min, shape.max, to, pass, mask)
    }

    fn contents(&self, at: Vec3) -> Contents {
        self.0.tables.point_contents(at, EntityNum::NONE)
    }

    fn touches(&self, body: Bounds, entity: EntityNum) -> bool {
        self.0.tables.touches(body.min, body.max, entity)
    }
}

impl Arena for View<'_> {
    fn items(&self) -> Vec<ItemSpot> {
        let game = self.0;
        let spot = |entity: EntityNum| {
            let present = game.item_at(entity)?.available().is_some();
            Some(ItemSpot { entity, at: game.origin(entity), pickup: Pickup::of(&game.tables[entity].state)?, present })
        };
        game.entities.iter().filter_map(|(entity, _)| spot(entity)).collect()
    }

    fn missiles(&self) -> Vec<Missile> {
        let flying = self.0.entities.iter().filter(|(_, entity)| matches!(entity.kind, Kind::Missile(_)));
        let missile = |number: EntityNum| {
            let entity = &self.0.tables[number];
            Missile {
                owner: ClientNum::new(entity.shared.owner),
                at: self.0.origin(number),
                velocity: entity.state.pos.delta,
            }
        };
        flying.map(|(number, _)| missile(number)).collect()
    }

    fn mover_corner(&self, mover: EntityNum) -> Option<Vec3> {
        let exists = matches!(self.0.entities[mover].kind, Kind::Map(_));
        exists.then(|| super::layout::bounds(self.0, mover).min)
    }

    fn errand(&self, bot: ClientNum) -> Option<Vec3> {
        self.0.poll_mods(|running| running.bot_goal(self.0, bot)).filter(|goal| goal.is_finite())
    }

    fn obelisk(&self, team: Team) -> Option<(EntityNum, Vec3)> {
        self.0.obelisk(team).map(|(obelisk, _)| (obelisk, self.0.origin(obelisk)))
    }
}
