//! The parts of entities that a move can ask to hit.

use std::sync::Arc;

use fragbox_abi::{EntityNum, Hitbox, MAX_HITBOXES, Trace};
use serde::{Deserialize, Serialize};

use super::{EntityMut, EntityRef, World, WorldError};
use crate::sweep::Motion;
use crate::{Bounds, Placement, Sweep};

/// One entity's hitboxes. Checkpoints share them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hitboxes {
    boxes: Arc<[Hitbox]>,
    /// None reaches further than this from the entity's origin, however it is turned.
    reach: f32,
}

impl Hitboxes {
    /// The trace against each in turn, with `end_pos` unset; or none, if the move passes far from them all.
    pub fn traces(&self, placement: Placement, sweep: &Sweep) -> impl Iterator<Item = Trace> {
        let motion = Motion::new(sweep);
        // The swept box turns with each hitbox, so its corners can stick out this much.
        let around = Bounds::default().grown(self.reach + motion.half.length() + 1.0);
        let rough = Placement { origin: placement.origin, ..Placement::default() }.trace(&motion, |it| around.meet(it));
        let boxes = if rough.start_solid != 0 || rough.fraction < 1.0 { &self.boxes[..] } else { &[] };
        boxes.iter().map(move |&Hitbox { mins, maxs, origin, angles }| {
            let joint = Placement { origin, angles };
            placement.trace(&motion, |motion| joint.trace(motion, |motion| Bounds::new(mins, maxs).meet(motion)))
        })
    }
}

impl World {
    /// `trap_SetHitboxes`. Writes the entity's `hitbox_count`.
    pub fn set_hitboxes(&mut self, mut entity: EntityMut, boxes: &[Hitbox]) -> Result<(), WorldError> {
        let number = entity.as_ref().number()?;
        if boxes.len() > MAX_HITBOXES {
            return Err(WorldError::TooManyHitboxes);
        } else if !bytemuck::cast_slice::<_, f32>(boxes).iter().all(|value| value.is_finite()) {
            return Err(WorldError::HitboxNotFinite);
        }
        let reach = |part: &Hitbox| part.origin.length() + part.mins.abs().max(part.maxs.abs()).length();
        match boxes.iter().map(reach).reduce(f32::max) {
            Some(reach) => self.hitboxes.insert(number, Hitboxes { boxes: boxes.into(), reach }),
            None => self.hitboxes.remove(&number),
        };
        entity.count_hitboxes(boxes.len());
        Ok(())
    }

    /// An entity's hitboxes, unless its record says that it has none. A reset record says so, which keeps the next
    /// entity in the slot from inheriting them.
    pub(super) fn hitboxes_of(&self, number: EntityNum, entity: EntityRef) -> Option<&Hitboxes> {
        if entity.traits().hitbox_count == 0 { None } else { self.hitboxes.get(&number) }
    }
}
