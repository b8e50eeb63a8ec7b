//! Turns a route through the graph into motion, and notices when it goes wrong.

mod gaits;
pub(crate) mod rover;
pub(crate) mod safety;

use baseq3_rules::movement::STEP_HEIGHT;
use baseq3_rules::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::{Body, Motion};
use crate::nav::graph::{CELL, Gait, Graph, Link, LinkId, Node, NodeId, TICK_MS, Terrain, closest};
use crate::nav::layout::{Effect, Gate, Layout, Mover, Opener};
use crate::nav::probe::{Probe, RUN_SPEED, STANDING};
use crate::nav::search::plain_cost;
use crate::nav::{Nav, gate_of};

/// The most links that one straight line replaces.
const SHORTCUT_LINKS: usize = 4;
const LIFT_PATIENCE: i32 = 9000;
/// How far from a lift's edge to wait for it.
const LIFT_CLEARANCE: f32 = 28.0;

/// What a route needs to know in order to be followed.
pub(crate) struct Course<'a> {
    pub body: &'a Body<'a>,
    pub nav: &'a Nav,
    pub probe: &'a Probe<'a>,
    /// What was learnt: links that worked or failed.
    pub lessons: &'a mut Vec<(LinkId, bool)>,
}

pub(crate) enum Progress {
    Moving(Motion),
    /// Standing by for a lift, or on one.
    Waiting(Motion),
    Arrived,
    /// The route is of no more use.
    Lost,
}

/// A way through the graph, and how far along it a bot is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The node being made for.
    head: NodeId,
    /// The link that leads there, unless the bot is going straight.
    via: Option<LinkId>,
    /// The links after that, last first.
    rest: Vec<LinkId>,
    /// Where and when this leg began.
    from: Vec3,
    since: i32,
    deadline: i32,
    /// Whether the bot has left the ground on this leg.
    flew: bool,
    /// Until this time the bot backs off, to take a run at a jump.
    run_up_until: i32,
}

impl Route {
    pub fn new(course: &Course, start: NodeId, rest: Vec<LinkId>) -> Self {
        let from = course.body.at;
        let mut route =
            Self { head: start, via: None, rest, from, since: 0, deadline: 0, flew: false, run_up_until: 0 };
        route.begin_leg(course, start, None);
        route.cut_corners(course);
        route
    }

    /// Whether all its nodes and links are in the graph.
    pub fn fits(&self, graph: &Graph) -> bool {
        usize::from(self.head) < graph.node_count()
            && self.rest.iter().chain(&self.via).all(|&link| (link as usize) < graph.link_count())
    }

    pub fn ticks_left(&self, graph: &Graph) -> u32 {
        self.ahead(graph).map(|link| plain_cost(graph.node(link.to), link)).sum()
    }

    /// Whether the bot is in the middle of something that it should not be distracted from.
    pub fn is_committed(&self, graph: &Graph) -> bool {
        !matches!(self.gait(graph), Gait::Walk | Gait::Swim)
            || graph.node(self.head).is(Terrain::TRIGGER | Terrain::RAISED)
    }

    /// Whether there is room here to weave about.
    pub fn is_in_the_open(&self, graph: &Graph) -> bool {
        let plain =
            |link: Link| link.gait() == Gait::Walk && !link.is_gated() && graph.node(link.to).terrain.is_empty();
        self.gait(graph) == Gait::Walk && self.rest.len() > 2 && self.ahead(graph).take(2).all(plain)
    }

    /// A place some way along, to look at.
    pub fn outlook(&self, graph: &Graph) -> Vec3 {
        let on_foot = self.ahead(graph).take(2).take_while(|link| link.gait() == Gait::Walk);
        graph.node(on_foot.last().map_or(self.head, |link| link.to)).at
    }

    /// The doors on the way, each with the node before it.
    pub fn doors<'a>(&'a self, nav: &'a Nav) -> impl Iterator<Item = (u8, NodeId)> + 'a {
        let froms = [self.head].into_iter().chain(self.ahead(&nav.graph).map(|link| link.to));
        froms.zip(self.ahead(&nav.graph)).filter(|(_, link)| link.is_gated()).filter_map(|(from, link)| match gate_of(
            &nav.graph,
            &nav.layout,
            nav.graph.node(from).at,
            link,
        )? {
            Gate::Door(door) => Some((door, from)),
            Gate::Lift(_) => None,
        })
    }

    pub fn follow(&mut self, course: &mut Course) -> Progress {
        self.catch_up(course);
        self.pass_over_shelf(course);
        if self.has_arrived(course) {
            course.lessons.extend(self.via.map(|link| (link, true)));
            if !self.advance(course) {
                return Progress::Arrived;
            }
            self.cut_corners(course);
        }
        match self.gate(course) {
            Some(Gate::Lift(lift)) => {
                if let Some(motion) = self.await_lift(course, course.nav.layout.mover(lift)) {
                    return Progress::Waiting(motion);
                }
            }
            Some(Gate::Door(door)) if is_locked(course.body, course.nav.layout.mover(door)) => return Progress::Lost,
            Some(Gate::Door(_)) | None => {}
        }
        if course.body.now() > self.deadline && !course.body.is_airborne() {
            return self.fail(course);
        }
        self.steer(course)
    }

    /// The bot has died, or is in lava. Unless it was shot on the way, the leap that it was making is to blame.
    pub fn note_disaster(&self, course: &mut Course, hurt_at: i32) {
        if let Some(link) = self.via
            && self.flew
            && hurt_at < self.since
        {
            course.lessons.extend([(link, false); 3]);
        }
    }

    fn fail(&self, course: &mut Course) -> Progress {
        // With no link of its own to blame, a straight leg blames the one that it was to lead to.
        course.lessons.extend(self.via.or(self.rest.last().copied()).map(|link| (link, false)));
        Progress::Lost
    }

    fn ahead<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Link> + 'a {
        self.rest.iter().rev().map(|&link| graph.link(link))
    }

    fn gait(&self, graph: &Graph) -> Gait {
        self.via.map_or(Gait::Walk, |link| graph.link(link).gait())
    }

    fn begin_leg(&mut self, course: &Course, head: NodeId, via: Option<LinkId>) {
        let body = course.body;
        let graph = &course.nav.graph;
        let straight = body.at.distance(graph.node(head).at) * if body.floating { 7.0 } else { 3.0 };
        let link = via.map(|link| graph.link(link));
        let millis = link.map_or(straight as i32, |link| (u32::from(link.ticks) * TICK_MS) as i32);
        let slowness = (RUN_SPEED / body.state.speed.max(1) as f32).max(1.0);
        let slack = match link {
            Some(link) if link.is_gated() => 3000,
            Some(link) if link.gait() != Gait::Walk => 1800,
            _ => 800,
        };
        self.head = head;
        self.via = via;
        self.from = body.at;
        self.flew = false;
        self.since = body.now();
        self.deadline = body.now() + (2.0 * slowness * millis as f32) as i32 + slack;
    }

    /// Goes on to the next link, if there is one.
    fn advance(&mut self, course: &Course) -> bool {
        let Some(link) = self.rest.pop() else { return false };
        self.begin_leg(course, course.nav.graph.link(link).to, Some(link));
        true
    }

    fn skip(&mut self, course: &Course, links: usize) {
        for _ in 0..links {
            self.advance(course);
        }
    }

    /// Jump pads and lifts take hold of a bot before it reaches their nodes.
    fn catch_up(&mut self, course: &Course) {
        let (body, Nav { graph, layout, .. }) = (course.body, course.nav);
        let froms = [self.head].into_iter().chain(self.ahead(graph).map(|link| link.to)).map(|id| graph.node(id));
        let begun = froms.zip(self.ahead(graph)).take(4).position(|(from, link)| match link.gait() {
            Gait::Launch => is_launched_by(body, layout, from),
            Gait::Ride => {
                let top = graph.node(link.to);
                top.is(Terrain::RAISED) && body.state.ground() == Some(layout.mover(top.detail).entity)
            }
            _ => false,
        });
        if let Some(index) = begun {
            self.skip(course, index + 1);
        }
    }

    /// The leap out of water can carry a bot right over a narrow shelf. If its route goes on in the water beyond,
    /// so does the bot: turning back would only mean another such leap.
    fn pass_over_shelf(&mut self, course: &mut Course) {
        let (body, graph) = (course.body, &course.nav.graph);
        let head = graph.node(self.head).at;
        let is_past = body.way_to(head).dot((head - self.from).truncate()) < 0.0;
        if !(self.flew && is_past && matches!(self.gait(graph), Gait::Hop | Gait::Swim)) {
            return;
        }
        let nodes = self.ahead(graph).take(SHORTCUT_LINKS).take_while(|link| !link.is_gated());
        let is_open_water = |(_, node): &(usize, &Node)| {
            node.is(Terrain::WATER) && course.probe.sweep(body.at, node.at).fraction >= 1.0
        };
        if let Some((index, _)) = nodes.map(|link| graph.node(link.to)).enumerate().filter(is_open_water).last() {
            course.lessons.extend(self.via.map(|link| (link, true)));
            self.skip(course, index + 1);
        }
    }

    fn has_arrived(&self, course: &Course) -> bool {
        let body = course.body;
        let graph = &course.nav.graph;
        let head = graph.node(self.head);
        let left = body.way_to(head.at);
        let rise = head.at.z - body.at.z;
        if body.floating {
            return head.at.distance(body.at) < 24.0 && (self.gait(graph) != Gait::Hop || rise < 1.0);
        }
        if head.is(Terrain::TRIGGER) {
            return false;
        }
        let careful = self.needs_care(graph);
        let passed =
            left.dot((head.at - self.from).truncate()) < 0.0 && left.length() < if careful { 20.0 } else { 36.0 };
        let close = passed || left.length() < if careful { 10.0 } else { 22.0 };
        match self.gait(graph) {
            Gait::Ride => rise < 4.0,
            Gait::Walk | Gait::Crouch => close && rise.abs() < 44.0,
            _ => close && rise.abs() < 24.0 && body.grounded,
        }
    }

    /// Whether the head node has to be passed closely.
    fn needs_care(&self, graph: &Graph) -> bool {
        graph.node(self.head).is(Terrain::PERIL)
            || self.ahead(graph).next().is_some_and(|next| next.gait() != Gait::Walk)
    }

    /// Replaces the next few links by a straight line, where the floor is plain and that line is free.
    fn cut_corners(&mut self, course: &Course) {
        let body = course.body;
        let graph = &course.nav.graph;
        let plain = |link: &Link| {
            link.gait() == Gait::Walk
                && !link.is_gated()
                && link.failures() == 0
                && graph.node(link.to).terrain.is_empty()
        };
        if !body.grounded || !self.via.is_none_or(|link| plain(&graph.link(link))) {
            return;
        }
        let count = self.ahead(graph).take(SHORTCUT_LINKS).take_while(plain).count();
        let tries = [count, count / 2].into_iter().filter(|&links| links > 0);
        let mut ends = tries.map(|links| (links, graph.link(self.rest[self.rest.len() - links]).to));
        if let Some((links, end)) = ends.find(|&(_, end)| course.probe.reaches(body.at, graph.node(end).at)) {
            self.rest.truncate(self.rest.len() - links);
            self.begin_leg(course, end, None);
        }
    }

    fn gate(&self, course: &Course) -> Option<Gate> {
        let Nav { graph, layout, .. } = course.nav;
        let link = graph.link(self.via?);
        gate_of(graph, layout, self.from, Some(link).filter(|link| link.is_gated() && link.gait() != Gait::Launch)?)
    }

    /// Keeps out from under a lift until it is down.
    fn await_lift(&mut self, course: &Course, lift: &Mover) -> Option<Motion> {
        let body = course.body;
        let leaving =
            course.nav.graph.node(self.head).at.distance(lift.rest.centre()) > self.from.distance(lift.rest.centre());
        if !is_out_of_reach(body, lift) || leaving || !body.grounded || body.now() > self.since + LIFT_PATIENCE {
            return None;
        }
        self.deadline = self.deadline.max(body.now() + 1500);
        Some(keep_clear_of(course, lift))
    }
}

fn is_out_of_reach(body: &Body, lift: &Mover) -> bool {
    let height = displacement(body, lift).z;
    height > 12.0 && body.at.z + STANDING.min.z < lift.rest.max.z + height - 12.0
}

/// A lift that meets somebody on its way down goes up again. Its shaft may have walls, so the graph shows the way out.
fn keep_clear_of(course: &Course, lift: &Mover) -> Motion {
    let (body, graph) = (course.body, &course.nav.graph);
    let is_clear = |at: Vec3| (lift.rest.nearest_to(at) - at).truncate().length() >= LIFT_CLEARANCE;
    if is_clear(body.at) {
        return Motion::brake(body);
    }
    let reach = (lift.rest.max - lift.rest.min).truncate().length() + CELL;
    let landings = graph.near(body.at, reach, 2.0 * STEP_HEIGHT);
    let landing = closest(body.at, landings.filter(|(_, node)| !node.is(Terrain::KIND) && is_clear(node.at)));
    let away = landing.map_or(-body.way_to(lift.rest.centre()), |to| body.way_to(graph.node(to).at));
    safety::guard(course, Motion::run(body, away, 200.0))
}

/// How far a door or lift is from where it rests. One that is gone counts as open.
pub(crate) fn displacement(body: &Body, mover: &Mover) -> Vec3 {
    body.scene.arena.mover_corner(mover.entity).map_or(mover.travel, |corner| corner - mover.rest.min)
}

/// Whether a door is shut, and will not open for one who walks up to it.
pub(crate) fn is_locked(body: &Body, door: &Mover) -> bool {
    door.opener != Opener::Approach && displacement(body, door).length() < 0.5
}

fn is_launched_by(body: &Body, layout: &Layout, node: &Node) -> bool {
    node.is(Terrain::TRIGGER)
        && matches!(layout.effect(node.detail), Effect::Launch(velocity) if velocity.distance(body.velocity) < 50.0)
}
