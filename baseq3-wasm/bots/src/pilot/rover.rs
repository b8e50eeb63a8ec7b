//! Moving with no route: before the graph has grown, off it, or wedged somewhere.

use baseq3_rules::Rng;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Course, safety};
use crate::body::{Body, Motion};
use crate::nav::probe::RUN_SPEED;

/// A bot that stays this close to one place is getting nowhere.
const RUT_RADIUS: f32 = 140.0;
const PIT_RADIUS: f32 = 600.0;
/// After this long in a rut it leaves its route and thrashes about.
const RESTLESS_AFTER: i32 = 5000;
/// After this long it takes any fall.
const RECKLESS_AFTER: i32 = 11_000;
/// After this long it must be in a trap with no way out.
const HOPELESS_AFTER: i32 = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rover {
    heading: Vec2,
    turn_at: i32,
    rut: Vec3,
    /// The milliseconds spent there, less those spent on purpose.
    rut_time: i32,
}

impl Rover {
    /// Counts the time that the bot has spent near one spot. A `stranded` bot must go further to count as having left
    /// it.
    pub fn watch(&mut self, body: &Body, millis: i32, stranded: bool) {
        self.rut_time = self.rut_time.saturating_add(millis);
        if body.at.distance(self.rut) > if stranded { PIT_RADIUS } else { RUT_RADIUS } {
            self.rut = body.at;
            self.rut_time = 0;
        }
    }

    /// Takes back most of some time that was spent standing still on purpose.
    pub fn discount_waiting(&mut self, millis: i32) {
        self.rut_time -= millis * 2 / 3;
    }

    pub fn millis_in_rut(&self) -> i32 {
        self.rut_time
    }

    /// Whether to thrash about for now. Spells of that alternate with new tries at a route.
    pub fn is_restless(&self) -> bool {
        self.rut_time > RESTLESS_AFTER && (self.rut_time - RESTLESS_AFTER) % 3000 < 1200
    }

    pub fn is_hopeless(&self) -> bool {
        self.rut_time > HOPELESS_AFTER
    }

    pub fn wander(&mut self, course: &Course, rng: &mut Rng) -> Motion {
        let body = course.body;
        if body.burning || body.floating {
            return self.swim_to_shore(course, rng);
        }
        if body.is_airborne() {
            return safety::fall(course, body.at + self.heading.extend(0.0) * 64.0);
        }
        let reckless = self.rut_time > RECKLESS_AFTER;
        let mut motion = Motion::run(body, self.heading, RUN_SPEED);
        let halted = !reckless && safety::is_headed_off(course, &motion);
        if halted || body.now() >= self.turn_at {
            let ways = [(); 4].map(|()| random_way(rng));
            let open = ways.into_iter().find(|&way| !reckless && safety::has_room(course, way, 96.0));
            self.heading = open.unwrap_or(ways[0]);
            self.turn_at = body.now() + 600;
            return Motion::brake(body);
        }
        if body.speed() < 60.0 && self.turn_at - body.now() < 450 {
            motion.jump = rng.chance(0.5);
            motion.crouch = !motion.jump;
        }
        motion
    }

    /// In a liquid: makes for the surface and the nearest ground.
    fn swim_to_shore(&mut self, course: &Course, rng: &mut Rng) -> Motion {
        let body = course.body;
        if body.now() >= self.turn_at {
            let graph = &course.nav.graph;
            let shore = if !self.is_restless() { graph.nearest(body.at, 320.0, 160.0) } else { None };
            self.heading =
                shore.map_or_else(|| random_way(rng), |node| body.way_to(graph.node(node).at).normalize_or_zero());
            self.turn_at = body.now() + 500;
        }
        let flat = self.heading.extend(0.0);
        let upward = if body.submerged || body.burning { Vec3::Z } else { Vec3::ZERO };
        Motion { wish: (flat + upward).normalize_or_zero(), jump: body.burning, crouch: false, face: Some(flat) }
    }
}

fn random_way(rng: &mut Rng) -> Vec2 {
    Vec2::new(rng.signed(), rng.signed()).normalize_or(Vec2::X)
}
