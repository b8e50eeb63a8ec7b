//! The links that need no jump.

use super::{BodyFlags, OutcomeFlags, Pilot};
use crate::actions::{Actions, FULL_SPEED};
use crate::areas::{Link, Presence};
use crate::geometry::Heading;

impl Pilot<'_> {
    pub(super) fn walk(&mut self, link: &Link) {
        let mut heading = Heading::level(self.origin(), link.start);
        self.check_blocked(heading.direction);
        if heading.distance < 10.0 {
            heading = Heading::level(self.origin(), link.end);
        }
        if heading.distance < 20.0 && !self.world.areas[link.to].info.presence.contains(Presence::STANDING) {
            self.input.actions |= Actions::CROUCH;
        }
        let mut speed = self.gap_ahead(self.origin(), heading.direction).map_or(FULL_SPEED, |gap| 40.0 + 2.0 * gap);
        if self.state.body.flags.contains(BodyFlags::WALKS_SLOWLY) {
            speed /= 2.0;
            self.input.actions |= Actions::WALK;
        }
        self.go(heading.direction, speed);
    }

    pub(super) fn crouch(&mut self, link: &Link) {
        self.input.actions |= Actions::CROUCH;
        self.go_checked(Heading::level(self.origin(), link.end).direction, FULL_SPEED);
    }

    pub(super) fn climb(&mut self, link: &Link) {
        let direction = Heading::direct(self.origin(), link.end).direction;
        self.outcome.look(direction.with_z(3.0 * direction.z), OutcomeFlags::LOOK);
        self.input.actions |= Actions::FORWARD;
        self.input.go(fragbox_abi::Vec3::ZERO, 0.0);
        self.outcome.direction = direction;
    }

    pub(super) fn swim(&mut self, link: &Link) {
        let direction = Heading::direct(self.origin(), link.start).direction;
        self.go_checked(direction, FULL_SPEED);
        self.outcome.look(direction, OutcomeFlags::LOOK_TO_SWIM);
    }

    pub(super) fn enter_teleporter(&mut self, link: &Link) {
        if self.state.body.flags.contains(BodyFlags::TELEPORTED) {
            return;
        }
        let is_swimming = self.is_swimming();
        let heading = if is_swimming { Heading::direct } else { Heading::level }(self.origin(), link.start);
        self.go_checked(heading.direction, if heading.distance < 30.0 { 200.0 } else { FULL_SPEED });
        if is_swimming {
            self.outcome.look(heading.direction, OutcomeFlags::LOOK_TO_SWIM);
        }
    }

    pub(super) fn walk_off_ledge(&mut self, link: &Link) {
        let to_start = Heading::level(self.origin(), link.start);
        let length = Heading::level(link.start, link.end).distance;
        let is_sheer = length < 20.0;
        self.check_blocked(Heading::direct(self.origin(), link.start).direction);
        if to_start.distance >= 48.0 {
            let speed = if is_sheer { 144.0 + 4.0 * to_start.distance } else { FULL_SPEED };
            return self.go_checked(to_start.direction, speed);
        }
        let physics = &self.world.level.physics;
        // Not a number, if the end is the higher.
        let to_land_on_end = length / ((link.start.z - link.end.z) / (0.5 * physics.gravity)).sqrt();
        let speed = match to_land_on_end {
            _ if is_sheer => 100.0,
            speed if speed <= physics.top_speed => speed,
            _ => FULL_SPEED,
        };
        self.go_checked(Heading::level(self.origin(), link.end).direction, speed);
    }

    pub(super) fn fall_from_ledge(&mut self, link: &Link) {
        self.check_blocked(Heading::direct(self.origin(), link.end).direction);
        let heading = Heading::level(self.origin(), link.end);
        // The end is at the very edge of its area, so it is safer to overshoot.
        self.steer_in_air(if heading.distance > 16.0 { link.end + heading.direction * 16.0 } else { link.end });
    }
}
