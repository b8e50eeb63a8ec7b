//! Moving in a fight: keeping a distance, sidestepping, and getting out of a rocket's way.

use baseq3_rules::Rng;
use baseq3_rules::prelude::*;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::arsenal::traits;
use crate::Skill;
use crate::body::Motion;
use crate::nav::probe::RUN_SPEED;
use crate::pilot::{Course, safety};

/// A step is chosen this often, and the floor that it needs is tested then.
const STEP_MILLIS: i32 = 200;
const STEP_ROOM: f32 = 88.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Footwork {
    /// 1 to go left, -1 right, or 0.
    side: f32,
    switch_at: i32,
    step: Vec2,
    step_until: i32,
}

impl Footwork {
    /// Circles a foe at the distance that suits the weapon in hand.
    pub fn circle(&mut self, course: &Course, foe: Vec3, skill: Skill, rng: &mut Rng) -> Motion {
        let body = course.body;
        if body.now() >= self.step_until {
            let (toward, distance) = body.way_to(foe).normalize_and_length();
            let comfort = traits(body.state.weapon()).comfort;
            let closer = toward * ((distance - comfort) / 120.0).clamp(-1.0, 1.2);
            let aside = toward.perp() * self.side(body.now(), skill, rng);
            let ways = [closer + aside, closer - aside, aside, -aside, closer].map(Vec2::normalize_or_zero);
            let open = ways.iter().position(|&way| safety::has_room(course, way, STEP_ROOM));
            if matches!(open, Some(1 | 3)) {
                self.side = -self.side;
            }
            self.step = open.map_or(Vec2::ZERO, |way| ways[way]);
            self.step_until = body.now() + STEP_MILLIS;
        }
        self.take_step(course)
    }

    /// Zigzags along a route.
    pub fn weave(&mut self, course: &Course, motion: Motion, foe: Vec3, skill: Skill, rng: &mut Rng) -> Motion {
        let aside = course.body.way_to(foe).normalize_or_zero().perp() * self.side(course.body.now(), skill, rng);
        let way = (motion.wish.truncate() + aside * 0.6).normalize_or_zero();
        if safety::has_room(course, way, 60.0) { Motion::along(way) } else { motion }
    }

    /// Steps out of the path of a missile that the bot can see coming, if it is quick enough to.
    pub fn dodge(&mut self, course: &Course, skill: Skill) -> Option<Motion> {
        let body = course.body;
        if skill.level() < 2.5 || !body.grounded {
            return None;
        }
        let gaze = baseq3_rules::math::forward(body.state.view_angles);
        let escape = body.scene.arena.missiles().iter().find_map(|missile| {
            let (heading, speed) = missile.velocity.normalize_and_length();
            let offset = body.at - missile.at;
            let miss = offset - heading * offset.dot(heading);
            let coming =
                (100.0..1200.0).contains(&speed) && (0.0..speed * 0.15 * skill.level()).contains(&offset.dot(heading));
            let threat =
                coming && miss.length() < 100.0 && missile.owner != Some(body.entity) && offset.dot(gaze) < 0.0;
            let across = heading.truncate().perp().normalize_or_zero();
            let side = (miss + body.velocity * 0.1).truncate().dot(across).signum();
            (threat && body.has_sight_of(missile.at)).then_some(across * side)
        })?;
        if self.step.dot(escape) < 0.9 || body.now() >= self.step_until {
            self.step = Some(escape).filter(|&way| safety::has_room(course, way, STEP_ROOM))?;
            self.step_until = body.now() + STEP_MILLIS;
        }
        Some(self.take_step(course))
    }

    fn take_step(&self, course: &Course) -> Motion {
        match self.step {
            Vec2::ZERO => Motion::brake(course.body),
            step => safety::guard(course, Motion::run(course.body, step, RUN_SPEED)),
        }
    }

    fn side(&mut self, now: i32, skill: Skill, rng: &mut Rng) -> f32 {
        if now >= self.switch_at {
            let other = if self.side == 0.0 { rng.signed().signum() } else { -self.side };
            self.side = if rng.chance(skill.agility()) { other } else { 0.0 };
            self.switch_at = now + 400 + rng.below(900) as i32;
        }
        self.side
    }
}
