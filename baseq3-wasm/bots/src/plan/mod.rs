//! Chooses a goal, and keeps a route to it.

mod doors;
mod duty;
pub(crate) mod goals;
pub(crate) mod needs;

use baseq3_rules::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::goals::{Goal, Purpose, Urges};
use crate::body::{Body, Motion};
use crate::nav::Nav;
use crate::nav::graph::NodeId;
use crate::nav::probe::RUN_SPEED;
use crate::nav::search::{Appeal, Search};
use crate::pilot::{Course, Progress, Route, is_locked, safety};

const REVIEW_INTERVAL: i32 = 900;
/// A new goal has to be this much better, or bots would dither.
const LOYALTY: f32 = 1.25;
/// How long the last steps, from the graph to the goal itself, may take.
const FINISH_MILLIS: i32 = 1500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    pub goal: Option<Goal>,
    pub route: Option<Route>,
    /// What the goal scored when it was last looked at.
    pub score: f32,
    /// Whether the last search found no way to any spawn point or item.
    pub stranded: bool,
    review_at: i32,
    /// When to give up the last steps, once the route has been walked.
    finish_by: Option<i32>,
    /// Goals that came to nothing, and when to think of them again.
    shunned: Vec<(Purpose, i32)>,
}

/// What planning cost and found, for the bots together.
#[derive(Default)]
pub(crate) struct Effort {
    pub nodes_searched: usize,
    pub strays: Vec<Vec3>,
}

impl Plan {
    pub fn is_due(&self, body: &Body, nav: &Nav) -> bool {
        let busy = self.finish_by.is_some() || self.route.as_ref().is_some_and(|route| route.is_committed(&nav.graph));
        body.now() >= self.review_at && !body.is_airborne() && !busy
    }

    /// Keeps the goal, but looks for a new way there at the next chance.
    pub fn drop_route(&mut self) {
        self.route = None;
        self.finish_by = None;
        self.review_at = 0;
    }

    /// Leaves the route, with no hurry to find another.
    pub fn set_aside(&mut self) {
        self.route = None;
        self.finish_by = None;
    }

    pub fn review(&mut self, course: &Course, urges: Urges, effort: &mut Effort, rng: &mut Rng) {
        let (body, nav) = (course.body, course.nav);
        self.review_at = body.now() + REVIEW_INTERVAL + rng.below(200) as i32;
        self.shunned.retain(|&(_, until)| until > body.now());
        if let (Some(Purpose::Open(door)), Some(_)) = (self.goal.map(|goal| goal.purpose), &self.route)
            && is_locked(body, nav.layout.mover(door))
        {
            return;
        }
        let Some(start) = nav.locate(course.probe, body.at, body.floating) else {
            if self.route.is_none() {
                effort.strays.push(body.at);
                self.goal = None;
                self.review_at = body.now() + 300;
            }
            return;
        };
        let mut goals = goals::list(body, nav, urges, self.goal, rng);
        goals.retain(|goal| !self.shuns(goal.purpose));
        let current = self.goal.and_then(|current| goals.iter().position(|goal| goal.is_like(&current)));
        let to_beat = match (current, &self.route) {
            (Some(index), Some(route)) => {
                self.score = goals.swap_remove(index).appeal.score(route.ticks_left(&nav.graph));
                self.score * LOYALTY
            }
            _ => {
                if let Some(index) = current {
                    goals[index].appeal.worth *= LOYALTY;
                }
                self.goal = None;
                self.route = None;
                self.score = 0.0;
                0.0
            }
        };
        goals.retain(|goal| goal.appeal.score((goal.at.distance(body.at) / 8.0) as u32) > to_beat);
        if !goals.is_empty() || self.route.is_none() {
            self.choose(course, start, &goals, to_beat, effort, rng);
        }
    }

    fn choose(
        &mut self,
        course: &Course,
        start: NodeId,
        goals: &[Goal],
        to_beat: f32,
        effort: &mut Effort,
        rng: &mut Rng,
    ) {
        let nav = course.nav;
        let (goals, nodes): (Vec<_>, Vec<_>) =
            goals.iter().filter_map(|goal| Some((*goal, (goal.node(nav)?, goal.appeal)))).unzip();
        if nodes.is_empty() && self.route.is_some() {
            return;
        }
        let search = Search::run(nav, &self.tolls(course), start, &nodes, to_beat);
        effort.nodes_searched += search.reached.len();
        let in_reach =
            |&landmark: &Vec3| nav.graph.nearest(landmark, 60.0, 60.0).is_some_and(|node| search.has_found(node));
        let fruitless = search.best.is_none() && self.route.is_none() || self.stranded;
        self.stranded = fruitless && nav.is_complete() && !nav.layout.landmarks.iter().any(in_reach);
        let (goal, node, score) = match search.best {
            Some((index, score)) => (goals[index], nodes[index].0, score),
            None if self.route.is_some() => return,
            None => {
                // Nothing worth having can be reached, so anywhere that is far off will do.
                let far = &search.reached[search.reached.len() / 2..];
                let Some(&node) = rng.pick(far) else { return };
                if far.len() <= 4 {
                    return;
                }
                (Goal { purpose: Purpose::Roam, at: nav.graph.node(node).at, appeal: Appeal::steady(1.0) }, node, 1.0)
            }
        };
        self.goal = Some(goal);
        self.score = score;
        self.route = Some(Route::new(course, start, search.way_back(node)));
        self.plan_for_locked_doors(course, start, effort);
    }

    fn shuns(&self, purpose: Purpose) -> bool {
        self.shunned.iter().any(|&(shunned, _)| shunned == purpose)
    }

    /// Ends the goal, and does not come back to the same item or button for a while.
    pub fn give_up(&mut self, course: &Course) {
        self.shun_goal(course, 15_000);
    }

    fn shun_goal(&mut self, course: &Course, millis: i32) {
        let layout = &course.nav.layout;
        let now = course.body.now();
        match self.goal.take().map(|goal| goal.purpose) {
            Some(item @ Purpose::Item(_)) => self.shunned.push((item, now + millis)),
            Some(Purpose::Hunt) => self.shunned.push((Purpose::Hunt, now + 1500)),
            Some(Purpose::Open(door)) => {
                let leaves = layout.numbered_movers().filter(|(_, other)| other.opener == layout.mover(door).opener);
                self.shunned.extend(leaves.map(|(number, _)| (Purpose::Open(number), now + millis)));
            }
            _ => {}
        }
        self.drop_route();
    }

    /// The next move toward the goal, if there is a way there.
    pub fn pursue(&mut self, course: &mut Course) -> Option<Progress> {
        let body = course.body;
        let goal = self.goal?;
        if let Purpose::Open(door) = goal.purpose
            && !is_locked(body, course.nav.layout.mover(door))
        {
            self.give_up(course);
            return None;
        }
        if self.finish_by.is_none() {
            match self.route.as_mut()?.follow(course) {
                Progress::Arrived => self.finish_by = Some(body.now() + FINISH_MILLIS),
                Progress::Lost => {
                    self.drop_route();
                    return None;
                }
                progress => return Some(progress),
            }
        }
        self.finish(course, goal).map(Progress::Moving)
    }

    /// The last steps, from the end of the route.
    fn finish(&mut self, course: &Course, goal: Goal) -> Option<Motion> {
        let body = course.body;
        let way = goal.at - body.at;
        let there = match goal.purpose {
            Purpose::Item(_) | Purpose::Duty => way.truncate().length() < 24.0 && way.z.abs() < 34.0,
            Purpose::Open(_) => false,
            Purpose::Hunt | Purpose::Roam | Purpose::Breathe => true,
        };
        if there {
            // An item that is still there after this cannot be had.
            self.shun_goal(course, 4000);
            return None;
        }
        if self.finish_by.is_some_and(|limit| body.now() > limit) {
            self.give_up(course);
            return None;
        }
        Some(if body.floating {
            Motion { wish: way.normalize_or_zero(), ..Motion::default() }
        } else if self.button_to_shoot(course).is_some() {
            Motion::brake(body)
        } else {
            Motion { jump: way.z > 32.0, ..safety::guard(course, Motion::run(body, way.truncate(), RUN_SPEED * 0.8)) }
        })
    }

    pub fn forget_what_is_not_in(&mut self, nav: &Nav) {
        let door_is_gone =
            |goal: Goal| matches!(goal.purpose, Purpose::Open(door) if usize::from(door) >= nav.layout.movers.len());
        if self.route.as_ref().is_some_and(|route| !route.fits(&nav.graph)) || self.goal.is_some_and(door_is_gone) {
            *self = Self::default();
        }
    }
}
