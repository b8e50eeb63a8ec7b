//! Navigation: a graph that is worked out from the world's own traces, a little each frame.

pub(crate) mod flight;
pub(crate) mod graph;
pub(crate) mod layout;
pub(crate) mod probe;
mod save;
pub(crate) mod search;
mod survey;

use std::cell::Cell;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::graph::{CELL, Gait, Graph, Link, NodeId, Terrain};
use self::layout::{Gate, Layout};
use self::probe::{MoverTops, Probe, STANDING};
use crate::view::Space;

/// The traces that one turn of the survey may use. A node's worth of overrun is taken from the next turn.
pub const SURVEY_TRACES: i32 = 1500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Nav {
    pub layout: Layout,
    pub graph: Graph,
    /// Places where bots have found themselves far from any node.
    strays: Vec<Vec3>,
    overrun: i32,
}

impl Nav {
    pub fn new(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }

    pub fn is_complete(&self) -> bool {
        self.graph.planted >= self.layout.landmarks.len() && self.strays.is_empty() && self.graph.frontier().is_none()
    }

    /// Asks for the graph to be grown from a place that it does not cover.
    pub fn note_stray(&mut self, at: Vec3) {
        if self.strays.len() < 64 {
            self.strays.push(at);
        }
    }

    pub fn survey(&mut self, space: &dyn Space) {
        let spent = Cell::new(self.overrun);
        while spent.get() < SURVEY_TRACES {
            let probe = Probe::new(space, &self.layout, MoverTops::AtRest, &spent);
            if let Some(stray) = self.strays.pop() {
                survey::plant(&mut self.graph, &probe, stray, 20.0);
            } else if let Some(&landmark) = self.layout.landmarks.get(self.graph.planted) {
                survey::plant(&mut self.graph, &probe, landmark, 24.0);
                self.graph.planted += 1;
            } else if let Some(node) = self.graph.frontier() {
                survey::explore(&mut self.graph, probe, node);
            } else {
                break;
            }
        }
        self.overrun = (spent.get() - SURVEY_TRACES).max(0);
    }

    /// The nearest node that a player at a place can go straight to.
    pub fn locate(&self, probe: &Probe, at: Vec3, floating: bool) -> Option<NodeId> {
        let (radius, height) = if floating { (3.0 * CELL, 3.0 * CELL) } else { (1.6 * CELL, 60.0) };
        let mut near: Vec<_> = self.graph.near(at, radius, height).filter(|(_, n)| !n.is(Terrain::TRIGGER)).collect();
        near.sort_by(|a, b| a.1.at.distance_squared(at).total_cmp(&b.1.at.distance_squared(at)));
        let crouched = probe.crouched();
        let open = |node: &graph::Node| {
            if floating {
                probe.sweep(at, node.at).fraction > 0.9
            } else if node.is(Terrain::LOW) {
                crouched.reaches(at, node.at)
            } else {
                probe.reaches(at, node.at)
            }
        };
        near.into_iter().take(5).find(|(_, node)| open(node)).map(|(id, _)| id)
    }

    /// Forgets a graph that speaks of triggers or lifts which the layout lacks.
    pub fn drop_graph_if_unsound(&mut self) {
        let sound = |node: &graph::Node| {
            (!node.is(Terrain::TRIGGER) || usize::from(node.detail) < self.layout.triggers.len())
                && (!node.is(Terrain::RAISED) || usize::from(node.detail) < self.layout.movers.len())
        };
        if !self.graph.parts().0.iter().all(sound) {
            self.graph = Graph::default();
        }
    }
}

/// The door or lift that can be in the way of a link from a place.
pub(crate) fn gate_of(graph: &Graph, layout: &Layout, from: Vec3, link: Link) -> Option<Gate> {
    let to = graph.node(link.to).at;
    // The box around a long flight would take in doors that are nowhere near it.
    layout.gate_in(&STANDING.swept(if link.gait() == Gait::Launch { to } else { from }, to))
}
