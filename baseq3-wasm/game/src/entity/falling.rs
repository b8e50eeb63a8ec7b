//! How items and corpses fall and come to rest.

use crate::prelude::*;

/// Whatever leaves a floor more slowly than this stays on it.
const REST_SPEED: f32 = 40.0;

impl Game {
    /// Moves a loose entity along its arc. One that has lost its ground starts to fall.
    #[doc(alias = "G_RunItem")]
    pub(super) fn fall(&mut self, number: EntityNum) {
        let entity = &mut self.tables[number];
        if entity.shared.linked == 0 {
            return;
        }
        if entity.state.ground().is_none() && entity.state.pos.kind() != TrajectoryKind::Gravity {
            entity.state.pos.set_kind(TrajectoryKind::Gravity);
            entity.state.pos.time = self.time;
        }
        if entity.state.pos.kind() == TrajectoryKind::Stationary {
            return;
        }
        let shared = entity.shared;
        let end = entity.state.pos.position_at(self.time);
        let mut trace =
            self.tables.trace(shared.current_origin, shared.mins, shared.maxs, end, number, self.clip_mask(number));
        if trace.start_solid != 0 {
            trace.fraction = 0.0;
        }
        self.tables[number].shared.current_origin = trace.end_pos;
        if trace.fraction < 1.0 && self.is_no_drop(trace.end_pos) {
            return self.discard(number);
        }
        if trace.fraction < 1.0 && self.bounce(number, &trace, 0.0) {
            self.set_origin(number, math::snap(trace.end_pos + Vec3::Z));
            self.tables[number].state.ground_entity = trace.entity;
        }
        self.tables.link(number);
    }

    /// Reflects an entity's flight off what it has hit, keeping `elasticity` of its speed. Returns whether that was a
    /// floor which it is now too slow to leave.
    #[doc(alias = "G_BounceItem")]
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `Blueprint::thrown`"]
    pub fn bounce(&mut self, number: EntityNum, trace: &Trace, elasticity: f32) -> bool {
        let hit_time = self.previous_time + ((self.time - self.previous_time) as f32 * trace.fraction) as i32;
        let normal = trace.plane.normal;
        let entity = &mut self.tables[number];
        let arriving = entity.state.pos.velocity_at(hit_time);
        let leaving = (arriving - normal * 2.0 * arriving.dot(normal)) * elasticity;
        entity.shared.current_origin += normal;
        entity.state.pos = entity.state.pos.kind().starting(self.time, entity.shared.current_origin, leaving);
        normal.z > 0.2 && leaving.length() < REST_SPEED
    }

    /// Takes an item or a corpse out of the world, as when it falls into a pit or is crushed. A flag goes home.
    pub fn discard(&mut self, number: EntityNum) {
        match self.entities[number].kind {
            Kind::Item(item) => self.discard_item(number, item),
            Kind::Corpse(_) => self.tables.unlink(number),
            _ => {}
        }
    }
}
