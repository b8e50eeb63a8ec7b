//! Gibs and casings, which bounce until they come to rest, and then sink away.

use baseq3_rules::TRAJECTORY_GRAVITY;
use fragbox_guest::cgame::collision::Shape;

use super::{Decal, Fading, Motion};
use crate::prelude::*;

/// It stays on a floor that it leaves more slowly than this.
const REST_SPEED: f32 = 40.0;
const SINK_TIME: f32 = 1000.0;
const DRIP_INTERVAL: i32 = 150;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Debris {
    Gib,
    Casing,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fragment {
    kind: Debris,
    /// `None` at rest.
    velocity: Option<Vec3>,
    has_bounced: bool,
}

impl Cgame {
    pub(crate) fn throw(&mut self, kind: Debris, model: Model, origin: Vec3, velocity: Vec3, life: i32) {
        let entity = place::model(model, place::at(origin, self.scatter() * 180.0));
        self.add_effect(
            entity,
            life,
            Motion::Fragment(Fragment { kind, velocity: Some(velocity), has_bounced: false }),
        );
    }

    /// `left` is the rest of its life, in milliseconds. Tells whether it goes on.
    pub(super) fn show_fragment(&mut self, entity: &mut RefEntity, fragment: &mut Fragment, left: f32) -> bool {
        let Some(velocity) = fragment.velocity else {
            let origin = entity.origin - Vec3::Z * 16.0 * (1.0 - left / SINK_TIME).max(0.0);
            place::show(&RefEntity {
                origin,
                lighting_origin: entity.origin,
                flags: RenderFlags::LIGHTING_ORIGIN,
                ..*entity
            });
            return true;
        };
        let seconds = math::seconds(self.frame_time);
        let gained = Vec3::NEG_Z * TRAJECTORY_GRAVITY * seconds;
        let end = entity.origin + (velocity + gained / 2.0) * seconds;
        let trace = Shape::World.trace(entity.origin, Vec3::ZERO, Vec3::ZERO, end, mask::SOLID);
        let velocity = velocity + gained * trace.fraction;
        entity.origin = trace.end_pos;
        fragment.velocity = Some(velocity);
        let tumble = place::turned(Vec3::new(400.0, 250.0, 0.0) * seconds);
        entity.axis = entity.axis.map(|axis| tumble.transform_vector3(axis));

        if trace.fraction < 1.0 {
            if trace.all_solid != 0 || Shape::World.contents(trace.end_pos).contains(Contents::NO_DROP) {
                return false;
            }
            self.bounce(fragment, trace.end_pos, velocity, trace.plane.normal);
        } else if fragment.kind == Debris::Gib && self.time.rem_euclid(DRIP_INTERVAL) < self.frame_time {
            self.drip(entity.origin);
        }
        place::show(entity);
        true
    }

    fn bounce(&mut self, fragment: &mut Fragment, origin: Vec3, velocity: Vec3, normal: Vec3) {
        let rebound =
            velocity.reflect(normal.normalize_or(Vec3::Z)) * if fragment.kind == Debris::Gib { 0.6 } else { 0.4 };
        fragment.velocity = (normal.z <= 0.0 || rebound.z >= REST_SPEED).then_some(rebound);
        if !std::mem::replace(&mut fragment.has_bounced, true) && fragment.kind == Debris::Gib {
            let stain = Decal { origin, normal, radius: 16.0 + 32.0 * self.rng.unit(), roll: self.rng.unit() * 360.0 };
            self.leave_mark(stain, self.media.shaders.blood_mark, Vec4::ONE, Fading::Alpha);
            if self.rng.chance(0.5) {
                self.media.sounds.gib_bounce.pick(&mut self.rng).play(Some(origin), EntityNum::WORLD, Channel::Auto);
            }
        }
    }
}
