//! Elevators and bobbing platforms.

use fragbox_abi::Vec3;

use super::{OutcomeFlags, Pilot, Reason};
use crate::actions::FULL_SPEED;
use crate::areas::Link;
use crate::body::entity_hit;
use crate::geometry::{BLOCKS_PLAYERS, Bounds, Heading, up};
use crate::travel::Travel;

/// A link's platform, as it is now.
struct Platform {
    model: i32,
    bounds: Bounds,
    /// Its middle, at the height of the link's start.
    centre: Vec3,
    /// Whether it can be boarded.
    is_here: bool,
    /// How far it has yet to carry the bot.
    to_go: f32,
}

impl Pilot<'_> {
    fn platform(&self, link: &Link) -> Platform {
        let model = link.platform().unwrap_or(0);
        let bounds = self.world.mover_bounds(model);
        let (is_here, to_go) = if link.travel() == Travel::Elevator {
            (bounds.maxs.z < link.start.z, (self.origin().z - link.end.z).abs())
        } else {
            let ride = link.ride();
            let place = bounds.centre()[ride.axis];
            ((place - ride.start).abs() <= 16.0, (place - ride.end).abs())
        };
        Platform { model, bounds, centre: bounds.centre().with_z(link.start.z), is_here, to_go }
    }

    #[doc(alias = "BotOnMover")]
    fn is_aboard(&self, platform: &Platform) -> bool {
        let origin = self.origin();
        let reach = Vec3::new(16.0, 16.0, 8.0);
        let feeler = Bounds::new(-reach, reach);
        if !platform.bounds.grown_by(feeler).contains(origin.with_z(platform.bounds.mins.z)) {
            return false;
        }
        let sweep = feeler.sweep(origin + up(24.0), origin - up(48.0), BLOCKS_PLAYERS);
        let below = entity_hit(&self.world.host.trace(&sweep, self.state.body.entity));
        below.is_some_and(|entity| self.world.level.model_of(entity).0 == platform.model)
    }

    pub(super) fn use_platform(&mut self, link: &Link) {
        let platform = self.platform(link);
        if self.is_aboard(&platform) {
            return self.ride(link, &platform);
        }
        let is_swimming = self.is_swimming();
        let heading_to = |point| if is_swimming { Heading::direct } else { Heading::level }(self.origin(), point);
        let (to_start, to_centre, to_end) = (heading_to(link.start), heading_to(platform.centre), heading_to(link.end));
        let from_end = self.origin().distance(link.end);
        let (direction, speed) = if from_end < 64.0 {
            self.give_up_link();
            (to_end.direction, (6.0 * from_end).min(360.0))
        } else if !platform.is_here {
            self.outcome.flags |= OutcomeFlags::WAITING;
            let is_elevator = link.travel() == Travel::Elevator;
            self.outcome.reason = if is_elevator { Reason::ELEVATOR_IS_UP } else { Reason::BOBBING_IS_AWAY };
            self.check_blocked(to_start.direction);
            (to_start.direction, (6.0 * to_start.distance).min(360.0))
        } else {
            let has_passed_start = to_start.distance < 20.0
                || to_centre.distance < to_start.distance
                || to_start.direction.dot(to_centre.direction) < 0.0;
            let heading = if has_passed_start { to_centre } else { to_start };
            self.check_blocked(heading.direction);
            (heading.direction, 40.0 + 6.0 * heading.distance)
        };
        self.outcome.direction = direction;
        if is_swimming {
            self.outcome.look(direction, OutcomeFlags::LOOK_TO_SWIM);
        }
        if (is_swimming || !self.try_barrier(direction, 50.0)) && speed > 5.0 {
            self.go(direction, speed);
        }
    }

    fn ride(&mut self, link: &Link, platform: &Platform) {
        let close_enough = if link.travel() == Travel::Elevator { self.tuning.barrier } else { 24.0 };
        if platform.to_go >= close_enough {
            return self.keep_to(platform.centre, 10.0);
        }
        let direction = Heading::level(self.origin(), link.end).direction;
        self.outcome.direction = direction;
        if !self.try_barrier(direction, 100.0) {
            self.go(direction, FULL_SPEED);
        }
    }

    fn keep_to(&mut self, point: Vec3, tolerance: f32) {
        let heading = Heading::level(self.origin(), point);
        if heading.distance > tolerance {
            self.go(heading.direction, 4.0 * heading.distance);
        }
    }

    pub(super) fn fall_by_platform(&mut self, link: &Link) {
        let (platform, origin) = (self.platform(link), self.origin());
        if link.travel() == Travel::Elevator {
            let is_low = (origin.z - platform.centre.z).abs() < platform.to_go;
            self.go(Heading::direct(origin, if is_low { platform.centre } else { link.end }).direction, 300.0);
        } else if platform.to_go < 16.0 {
            let heading = Heading::level(origin, link.end);
            self.go(heading.direction, (6.0 * heading.distance).min(360.0));
        } else {
            self.keep_to(platform.centre, 5.0);
        }
    }
}
