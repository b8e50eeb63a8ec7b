//! Locked doors: what they cost a route, and going to work their buttons.

use baseq3_rules::mask;
use baseq3_rules::prelude::*;
use fragbox_abi::EntityNum;
use glam::Vec3;

use super::goals::{Goal, Purpose};
use super::{Effort, Plan};
use crate::nav::graph::NodeId;
use crate::nav::layout::{Bounds, Opener};
use crate::nav::search::{Appeal, Search, Tolls};
use crate::pilot::{Course, Route, is_locked};

/// How many locked doors may lie between a bot and the button for another.
const ERRAND_DEPTH: usize = 3;

impl Plan {
    /// If the route meets a locked door, makes its button the goal.
    pub(super) fn plan_for_locked_doors(&mut self, course: &Course, start: NodeId, effort: &mut Effort) {
        let (body, nav) = (course.body, course.nav);
        let mut tolls = None;
        for _ in 0..ERRAND_DEPTH {
            let locked = |&(door, _): &(u8, NodeId)| is_locked(body, nav.layout.mover(door));
            let Some((door, doorstep)) = self.route.as_ref().and_then(|route| route.doors(nav).find(locked)) else {
                return;
            };
            let tolls = tolls.get_or_insert_with(|| self.tolls(course));
            let opener = nav.layout.mover(door).opener;
            for (number, _) in nav.layout.numbered_movers().filter(|(_, other)| other.opener == opener) {
                tolls.doors[usize::from(number)] = None;
            }
            let (button, places) = places_to_open(course, opener, doorstep);
            let appeal = Appeal::steady(self.score.max(1.0));
            let nodes: Vec<_> = places.into_iter().map(|node| (node, appeal)).collect();
            let search = Search::run(nav, tolls, start, &nodes, 0.0);
            effort.nodes_searched += search.reached.len();
            self.goal = Some(Goal { purpose: Purpose::Open(door), at: button, appeal });
            self.route = search.best.map(|(index, _)| Route::new(course, start, search.way_back(nodes[index].0)));
            if self.route.is_none() {
                // The graph may yet grow to the button.
                return self.shun_goal(course, 4000);
            }
        }
    }

    pub(super) fn tolls(&self, course: &Course) -> Tolls {
        let doors = course.nav.layout.numbered_movers().map(|(number, door)| match door.opener {
            _ if !is_locked(course.body, door) => Some(10),
            Opener::Shoot(..) if course.body.is_monster() => None,
            Opener::Touch(_) | Opener::Shoot(..) if !self.shuns(Purpose::Open(number)) => Some(120),
            _ => None,
        });
        Tolls { doors: doors.collect(), frail: course.body.state.health() <= 20 }
    }

    pub(super) fn button_to_shoot(&self, course: &Course) -> Option<(EntityNum, Bounds)> {
        let Purpose::Open(door) = self.goal?.purpose else { return None };
        let Opener::Shoot(button, bounds) = course.nav.layout.mover(door).opener else { return None };
        Some((button, bounds))
    }

    /// A button that the goal needs shot, if it is in sight.
    pub fn shooting_mark(&self, course: &Course) -> Option<Vec3> {
        let (button, bounds) = self.button_to_shoot(course)?;
        let near = bounds.centre().distance(course.body.at) < 500.0 || self.finish_by.is_some();
        Some(bounds.centre()).filter(|&mark| near && course.body.ray(mark, mask::SHOT).1 == Some(button))
    }
}

/// Where a button is, and the nodes from which it can be worked.
fn places_to_open(course: &Course, opener: Opener, doorstep: NodeId) -> (Vec3, Vec<NodeId>) {
    let graph = &course.nav.graph;
    let around = |bounds: Bounds, margin: f32| {
        let half = (bounds.max - bounds.min) / 2.0;
        let near = graph.near(bounds.centre(), (half.truncate().length() + margin).min(400.0), half.z + margin);
        near.filter(move |(_, node)| bounds.nearest_to(node.at).distance(node.at) < margin).map(|(id, _)| id)
    };
    match opener {
        Opener::Touch(bounds) => (bounds.centre(), around(bounds, 56.0).collect()),
        Opener::Shoot(button, bounds) => {
            let in_sight = |&node: &NodeId| {
                let eye = graph.node(node).at + Vec3::Z * 26.0;
                let arena = course.body.scene.arena;
                arena.trace(eye, bounds.centre(), Bounds::default(), EntityNum::NONE, mask::SOLID).entity
                    == button.raw()
            };
            (
                bounds.centre(),
                [doorstep].into_iter().chain(around(bounds, 300.0).step_by(5).take(30)).filter(in_sight).collect(),
            )
        }
        Opener::Approach | Opener::Unknown => (Vec3::ZERO, Vec::new()),
    }
}
