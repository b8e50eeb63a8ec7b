//! Feeling the way ahead.

use fragbox_abi::{Contents, Vec3};

use super::{OutcomeFlags, Pilot};
use crate::actions::{Actions, FULL_SPEED};
use crate::areas::Presence;
use crate::body::entity_hit;
use crate::geometry::{BLOCKS_PLAYERS, Heading, up};

impl Pilot<'_> {
    /// Tells the game of an entity just ahead, or of one underfoot where there are no links.
    #[doc(alias = "BotCheckBlocked")]
    pub(super) fn check_blocked(&mut self, direction: Vec3) {
        let (body, areas) = (self.state.body, self.world.areas);
        let mut bounds = body.presence.bounds();
        if direction.z.abs() < 0.7 {
            bounds.mins.z += self.tuning.step;
            bounds.maxs.z -= 10.0;
        }
        let sweep = bounds.sweep(body.origin, body.origin + direction * 3.0, BLOCKS_PLAYERS | Contents::BODY);
        if let Some(entity) = entity_hit(&self.world.host.trace(&sweep, body.entity)) {
            self.outcome.block(entity, OutcomeFlags::empty());
        } else if !areas[self.state.last_area].has_links()
            && let Some(entity) = self.world.entity_below(body.origin, body.presence, body.entity)
            && !areas[areas.nearby(body.origin)].has_links()
        {
            self.outcome.block(entity, OutcomeFlags::ON_OBSTACLE);
        }
    }

    /// It moves even if it is blocked: the game decides what to do about that.
    pub(super) fn go_checked(&mut self, direction: Vec3, speed: f32) {
        self.check_blocked(direction);
        self.go(direction, speed);
    }

    /// How far ahead the floor falls away, if it does within 96 units and not into water.
    #[doc(alias = "BotGapDistance")]
    pub(super) fn gap_ahead(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let pass = self.state.body.entity;
        let fall = |from: Vec3, depth: f32| self.world.trace_body(from, from - up(depth), Presence::CROUCHING, pass);
        let underfoot = fall(origin, 60.0);
        if !underfoot.is_hit() {
            return Some(1.0);
        }
        let mut floor = underfoot.end.z + 1.0;
        for distance in (8..=96_u8).step_by(8).map(f32::from) {
            let trace = fall((origin + direction * distance).with_z(floor + 24.0), 48.0 + self.tuning.barrier);
            if trace.starts_solid {
                continue;
            } else if trace.end.z < floor - self.tuning.step - 8.0 {
                let is_water = self.world.host.point_contents(trace.end - up(20.0)).contains(Contents::WATER);
                return (!is_water).then_some(distance);
            }
            floor = trace.end.z;
        }
        None
    }

    /// Jumps, if just ahead is something too high to step on and low enough to jump on.
    #[doc(alias = "BotCheckBarrierJump")]
    pub(super) fn try_barrier(&mut self, direction: Vec3, speed: f32) -> bool {
        let (body, direction) = (self.state.body, direction.with_z(0.0).normalize_or_zero());
        let trace = |from, to| self.world.trace_body(from, to, Presence::STANDING, body.entity);
        let is_high = |point: Vec3| point.z - body.origin.z >= self.tuning.step;
        let rise = trace(body.origin, body.origin + up(self.tuning.barrier));
        if rise.starts_solid || !is_high(rise.end) {
            return false;
        }
        let across = trace(rise.end, rise.end + direction * speed * body.think_time * 0.5);
        let landing = trace(across.end, across.end.with_z(body.origin.z));
        if across.starts_solid || landing.starts_solid || !landing.is_hit() || !is_high(landing.end) {
            return false;
        }
        self.input.jump(Actions::JUMP);
        self.input.go(direction, speed);
        self.state.is_in_barrier_jump = true;
        true
    }

    /// Pushes against the distance by which the fall would miss a target.
    #[doc(alias = "BotAirControl")]
    pub(super) fn steer_in_air(&mut self, target: Vec3) {
        const STEP: f32 = 0.1;
        let mut point = self.origin();
        let mut stride = self.state.body.velocity * STEP;
        for _ in 0..50 {
            stride.z -= self.tuning.gravity * STEP * STEP;
            if stride.z < 0.0 && point.z + stride.z < target.z {
                let miss = Heading::level(point + stride * ((target.z - point.z) / stride.z), target);
                return self.go(miss.direction, 13.0 * miss.distance);
            }
            point += stride;
        }
        self.go(Heading::level(self.origin(), target).direction, FULL_SPEED);
    }
}
