//! What bots and monsters do alike: keep track of themselves and their foes, plan, and follow the plan.

use baseq3_rules::prelude::*;
use baseq3_rules::{EntityFlags, Persistent, Rng};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Skill;
use crate::body::Motion;
use crate::fight::aim::Hand;
use crate::fight::footwork::Footwork;
use crate::fight::senses::Senses;
use crate::nav::Nav;
use crate::pilot::rover::Rover;
use crate::pilot::{Course, Progress, safety};
use crate::plan::goals::Urges;
use crate::plan::{Effort, Plan};

/// Once all together have searched this many nodes in a turn, the rest plan in the next.
const SEARCH_BUDGET: usize = 4000;

/// All that a bot forgets when it dies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Life {
    number: i32,
    teleport_bit: bool,
    pub plan: Plan,
    pub senses: Senses,
    pub hand: Hand,
    pub footwork: Footwork,
    pub rover: Rover,
    /// The last place where it stood.
    pub foothold: Vec3,
    pub millis_submerged: i32,
    pub rearm_at: i32,
}

/// What the parts of one turn share.
pub(crate) struct Turn<'a> {
    pub course: Course<'a>,
    pub effort: &'a mut Effort,
    pub rng: &'a mut Rng,
    pub millis: i32,
}

impl Life {
    /// Takes note of what has happened since the last turn.
    pub fn update(&mut self, turn: &Turn, skill: Skill) {
        let body = turn.course.body;
        let number = body.state.persistent(Persistent::SpawnCount);
        if number != self.number {
            *self = Self { number, ..Self::default() };
        }
        let teleport_bit = body.state.entity_flags().contains(EntityFlags::TELEPORT_BIT);
        if std::mem::replace(&mut self.teleport_bit, teleport_bit) != teleport_bit {
            self.plan.drop_route();
            self.foothold = body.at + body.velocity * 0.2;
        }
        if body.grounded {
            self.foothold = body.at;
        }
        self.millis_submerged = if body.submerged { self.millis_submerged.saturating_add(turn.millis) } else { 0 };
        self.senses.update(body, skill, turn.millis as f32 / 1000.0);
    }

    /// Blames the route for a death, or for being in lava.
    pub fn note_disaster(&self, course: &mut Course) {
        if let Some(route) = &self.plan.route {
            route.note_disaster(course, self.senses.hurt_at);
        }
    }

    pub fn is_committed(&self, nav: &Nav) -> bool {
        self.plan.route.as_ref().is_some_and(|route| route.is_committed(&nav.graph))
    }

    /// How to get out of a rut or of lava, if it is in one.
    pub fn struggle(&mut self, turn: &mut Turn) -> Option<Motion> {
        let course = &turn.course;
        self.rover.watch(course.body, turn.millis, self.plan.stranded);
        if self.rover.is_restless() && !self.is_committed(course.nav) || course.body.burning {
            self.plan.give_up(course);
            return Some(self.rover.wander(course, turn.rng));
        }
        None
    }

    pub fn review_plan(&mut self, turn: &mut Turn, urges: Urges) {
        if turn.effort.nodes_searched < SEARCH_BUDGET && self.plan.is_due(turn.course.body, turn.course.nav) {
            self.plan.review(&turn.course, urges, turn.effort, turn.rng);
        }
    }

    /// Follows the plan. Given a foe's place and a skill, it zigzags where there is room.
    pub fn travel(&mut self, turn: &mut Turn, urges: Urges, weaves_from: Option<(Vec3, Skill)>) -> Motion {
        let body = turn.course.body;
        if self.plan.route.is_none() && self.plan.goal.is_some() {
            self.plan.drop_route();
        }
        let learnt = turn.course.lessons.len();
        let progress = self.plan.pursue(&mut turn.course).or_else(|| {
            self.review_plan(turn, urges);
            self.plan.pursue(&mut turn.course)
        });
        if body.now() - self.senses.hurt_at < 1500 {
            // Being shot off course says nothing about the link.
            turn.course.lessons.truncate(learnt);
        }
        let course = &turn.course;
        let in_the_open = || self.plan.route.as_ref().is_some_and(|route| route.is_in_the_open(&course.nav.graph));
        match (progress, weaves_from) {
            (Some(Progress::Moving(motion)), Some((foe, skill))) if body.grounded && in_the_open() => {
                self.footwork.weave(course, motion, foe, skill, turn.rng)
            }
            (Some(Progress::Moving(motion)), _) => motion,
            (Some(Progress::Waiting(motion)), _) => {
                self.rover.discount_waiting(turn.millis);
                motion
            }
            _ if body.is_airborne() => safety::coast(course, self.foothold),
            _ => self.rover.wander(course, turn.rng),
        }
    }

    /// With nothing to shoot at: where a foe was, or else the way ahead.
    pub fn idle_gaze(&self, course: &Course, motion: &Motion) -> Vec3 {
        let body = course.body;
        let watched = self.senses.foe.filter(|foe| body.now() >= foe.ready_at && body.now() - foe.seen_at < 1200);
        let ahead = self.plan.route.as_ref().map_or(motion.wish, |route| route.outlook(&course.nav.graph) - body.at);
        match watched {
            Some(foe) => foe.at - body.at,
            None if ahead.truncate().length_squared() > 0.1 => ahead.with_z(0.0),
            None => baseq3_rules::math::forward(body.state.view_angles),
        }
    }
}
