//! One search both chooses a goal and finds the way there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Link, LinkId, Node, NodeId, TICK_MS, Terrain};
use super::layout::Gate;
use super::{Nav, gate_of};

/// How much a goal is wanted. It scores `worth / (seconds away + patience)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Appeal {
    pub worth: f32,
    pub patience: f32,
}

impl Appeal {
    /// For something that is worth less the further away it is.
    pub fn nearby(worth: f32) -> Self {
        Self { worth, patience: 1.5 }
    }

    /// For something that scores about the same from anywhere.
    pub fn steady(score: f32) -> Self {
        Self { worth: score * 300.0, patience: 300.0 }
    }

    pub fn score(self, ticks: u32) -> f32 {
        self.worth / (ticks as f32 * (TICK_MS as f32 / 1000.0) + self.patience)
    }

    /// How far away it can be and still score this.
    fn reach(self, score: f32) -> u32 {
        ((self.worth / score - self.patience) * (1000.0 / TICK_MS as f32)) as u32
    }
}

/// What links cost one bot, beyond their time.
pub(crate) struct Tolls {
    /// By mover: what passing it as a door costs, or `None` if it cannot be passed.
    pub doors: Vec<Option<u32>>,
    /// Whether a hard landing could kill.
    pub frail: bool,
}

impl Tolls {
    /// `None` if the link cannot be taken.
    fn cost(&self, nav: &Nav, from: &Node, link: Link) -> Option<u32> {
        let mut cost = plain_cost(nav.graph.node(link.to), link);
        if link.lands_hard() {
            cost += if self.frail { 3000 } else { 100 };
        }
        if link.is_gated() {
            cost += match gate_of(&nav.graph, &nav.layout, from.at, link) {
                Some(Gate::Door(door)) => self.doors[usize::from(door)]?,
                Some(Gate::Lift(_)) | None => 30,
            };
        }
        Some(cost)
    }
}

/// A link's time, made longer where it is risky or has failed.
pub(crate) fn plain_cost(to: &Node, link: Link) -> u32 {
    const FAILURE_TICKS: [u32; 8] = [0, 60, 250, 800, 2000, 5000, 10_000, 20_000];
    let risk = u32::from(to.is(Terrain::PERIL)) * 14
        + u32::from(to.is(Terrain::LEDGE)) * 4
        + u32::from(to.is(Terrain::WATER)) * 16;
    u32::from(link.ticks) + risk + FAILURE_TICKS[usize::from(link.failures())]
}

#[derive(Clone, Copy)]
struct Visit {
    cost: u32,
    by: LinkId,
    from: NodeId,
}

/// What a search found.
pub(crate) struct Search {
    start: NodeId,
    visits: Vec<Visit>,
    /// The nodes reached, nearest first.
    pub reached: Vec<NodeId>,
    /// The number of the goal with the best score, and that score.
    pub best: Option<(usize, f32)>,
}

impl Search {
    /// Spreads out from `start` until no goal that is further off could beat the best so far, or `to_beat`.
    pub fn run(nav: &Nav, tolls: &Tolls, start: NodeId, goals: &[(NodeId, Appeal)], mut to_beat: f32) -> Self {
        let graph = &nav.graph;
        let mut is_goal = vec![false; graph.node_count()];
        for &(node, _) in goals.iter() {
            is_goal[usize::from(node)] = true;
        }
        let horizon = |score: f32| goals.iter().map(|(_, appeal)| appeal.reach(score)).max().unwrap_or(u32::MAX);
        let mut limit = horizon(to_beat);
        let mut visits = vec![Visit { cost: u32::MAX, by: 0, from: start }; graph.node_count()];
        visits[usize::from(start)].cost = 0;
        let mut reached = Vec::new();
        let mut best = None;
        let mut open = BinaryHeap::from([Reverse(u64::from(start))]);
        while let Some(Reverse(key)) = open.pop() {
            let cost = (key >> 16) as u32;
            let id = key as NodeId;
            if cost > limit {
                break;
            } else if cost > visits[usize::from(id)].cost {
                continue;
            }
            reached.push(id);
            if is_goal[usize::from(id)] {
                for (index, (_, appeal)) in goals.iter().enumerate().filter(|(_, goal)| goal.0 == id) {
                    if appeal.score(cost) > to_beat {
                        to_beat = appeal.score(cost);
                        best = Some((index, to_beat));
                        limit = horizon(to_beat);
                    }
                }
            }
            for by in graph.links_from(id) {
                let link = graph.link(by);
                let visit = &mut visits[usize::from(link.to)];
                if visit.cost > cost + u32::from(link.ticks)
                    && let Some(toll) = tolls.cost(nav, graph.node(id), link)
                    && cost + toll < visit.cost
                {
                    *visit = Visit { cost: cost + toll, by, from: id };
                    open.push(Reverse(u64::from(visit.cost) << 16 | u64::from(link.to)));
                }
            }
        }
        Self { start, visits, reached, best }
    }

    pub fn has_found(&self, node: NodeId) -> bool {
        self.visits[usize::from(node)].cost != u32::MAX
    }

    /// The links that lead to a node which was reached, last first.
    pub fn way_back(&self, mut from: NodeId) -> Vec<LinkId> {
        let mut links = Vec::new();
        while from != self.start {
            let visit = self.visits[usize::from(from)];
            links.push(visit.by);
            from = visit.from;
        }
        links
    }
}
