//! Grows the graph: tries every way out of one node, and adds the places that they lead to.

mod air;
mod water;

use baseq3_rules::movement::STEP_HEIGHT;
use glam::{IVec2, Vec2, Vec3};

use super::gate_of;
use super::graph::{CELL, Gait, Graph, Link, Node, NodeId, Terrain, cell_of, closest};
use super::probe::{Footing, MoverTops, Probe, RUN_SPEED, Walk, standing_height};

/// Nodes of one kind are never closer than this, which bounds their number.
const SPACING: f32 = 20.0;
/// The highest ledge that a jump gains, with the step that the movement allows at its top.
const HOP_HEIGHT: f32 = 56.0;
const COMPASS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// Adds a node where a player at `place` would come to rest, unless there is one within `radius`.
pub(super) fn plant(graph: &mut Graph, probe: &Probe, place: Vec3, radius: f32) {
    // Items are smaller than players, and may lie closer to a wall than a player can stand.
    let nudges = [Vec3::ZERO].into_iter().chain(COMPASS.map(|way| way.as_vec2().extend(0.0) * 14.0));
    let Some(start) = nudges.map(|nudge| place + nudge).find(|&start| probe.fits(start)) else { return };
    let node = match probe.footing(start, 128.0) {
        _ if probe.is_wet(start) => Node::new(start, Terrain::WATER, 0),
        Footing::Floor(at) if probe.trigger_between(at, at, None).is_none() => Node::new(at, Terrain::empty(), 0),
        _ => return,
    };
    if graph.nearest(node.at, radius, STEP_HEIGHT).is_none() {
        graph.add(node);
    }
}

/// Explores the graph's frontier node, which is `id`.
pub(super) fn explore(graph: &mut Graph, mut probe: Probe, id: NodeId) {
    let node = *graph.node(id);
    if node.is(Terrain::RAISED) {
        probe.mover_tops = MoverTops::Raised(node.detail);
    }
    let mut survey = Survey { graph, probe, id, node, links: Vec::with_capacity(16), terrain: Terrain::empty() };
    if node.is(Terrain::TRIGGER) {
        survey.follow_trigger();
    } else if node.is(Terrain::WATER) {
        survey.swim_out();
    } else {
        survey.walk_out();
    }
    survey.graph.finish_frontier(&survey.links, survey.terrain);
}

/// The exploration of one node.
struct Survey<'a> {
    graph: &'a mut Graph,
    probe: Probe<'a>,
    id: NodeId,
    node: Node,
    links: Vec<Link>,
    terrain: Terrain,
}

impl Survey<'_> {
    fn walk_out(&mut self) {
        let home = cell_of(self.node.at);
        self.join_known(home);
        for way in COMPASS {
            if !self.join_known(home + way) {
                self.explore_cell(home + way, way);
            }
        }
        self.ride_lift();
    }

    /// Links to the nodes in a cell that can be walked to. Whether there were any.
    fn join_known(&mut self, cell: IVec2) -> bool {
        let from = self.node.at;
        let level = |&(id, node): &(NodeId, &Node)| {
            id != self.id && (node.at.z - from.z).abs() < 80.0 && !node.is(Terrain::TRIGGER | Terrain::WATER)
        };
        let known: Vec<_> = self.graph.column(cell).filter(level).map(|(id, node)| (id, *node)).collect();
        let mut joined = false;
        for (id, node) in known {
            let low = node.is(Terrain::LOW) || self.node.is(Terrain::LOW);
            let reached = if low {
                self.probe.crouched().reaches(from, node.at)
            } else {
                self.is_walked_from(id) || self.probe.reaches(from, node.at)
            };
            // A raised lift is there only for those who rode it up.
            if reached && (!node.is(Terrain::RAISED) || self.node.is(Terrain::RAISED)) {
                self.link_on_foot(id, if low { Gait::Crouch } else { Gait::Walk });
                joined = true;
            }
        }
        joined
    }

    /// Whether a level walk leads here from another node, which saves tracing the way back.
    fn is_walked_from(&self, other: NodeId) -> bool {
        let on_grid = |at: Vec3| at.truncate() == centre_of(cell_of(at));
        let there = self.graph.node(other).at;
        (there.z - self.node.at.z).abs() < 1.0
            && on_grid(there)
            && on_grid(self.node.at)
            && self
                .graph
                .links_from(other)
                .map(|id| self.graph.link(id))
                .any(|link| link.to == self.id && link.gait() == Gait::Walk)
    }

    /// Looks for a way into a cell where no known node can be walked to.
    fn explore_cell(&mut self, cell: IVec2, way: IVec2) {
        let target = centre_of(cell);
        let straight = way.x == 0 || way.y == 0;
        if self.node.is(Terrain::LOW) {
            self.accept(self.probe.crouched().walk(self.node.at, target), cell, Gait::Crouch);
            return;
        }
        let walk = self.probe.walk(self.node.at, target);
        let mut entered = self.accept(walk, cell, Gait::Walk);
        if let Walk::Ledge { last, over } = walk {
            self.leave_ledge(last, over, (target - self.node.at.truncate()).normalize_or_zero());
        }
        if !straight || matches!(walk, Walk::Arrived(_) | Walk::Trigger(..)) {
            return;
        }
        // Doorways and bridges may be narrower than a cell, and off its centre.
        for side in [-17.0, 17.0] {
            let aside = target + way.perp().as_vec2() * side;
            entered = entered || self.accept(self.probe.walk(self.node.at, aside), cell, Gait::Walk);
        }
        if let Walk::Blocked(wall) = walk {
            self.hop(wall, way.as_vec2());
            if !entered {
                self.accept(self.probe.crouched().walk(self.node.at, target), cell, Gait::Crouch);
            }
        }
    }

    /// Links to where a walk ended, if that is in the cell that it was meant for.
    fn accept(&mut self, walk: Walk, cell: IVec2, gait: Gait) -> bool {
        let place = match walk {
            Walk::Arrived(at) => self.place_on_foot(at, gait),
            Walk::Blocked(at) if cell_of(at) == cell => self.place_on_foot(at, gait),
            Walk::Trigger(at, trigger) => self.place(Node::new(at, Terrain::TRIGGER, trigger)),
            Walk::Peril => {
                self.terrain |= Terrain::PERIL;
                None
            }
            Walk::Blocked(_) | Walk::Ledge { .. } => None,
        };
        let Some(to) = place else { return false };
        self.link_on_foot(to, gait);
        true
    }

    /// The node for a place that was walked to. One that is already near will do only if it can be walked to too.
    fn place_on_foot(&mut self, at: Vec3, gait: Gait) -> Option<NodeId> {
        let mut node = self.node_at(at);
        if gait == Gait::Crouch && !self.probe.fits(at) {
            node.terrain |= Terrain::LOW;
        }
        match self.twin(&node) {
            Some(twin) if node.is(Terrain::WATER) => Some(twin),
            Some(twin) => {
                let there = self.graph.node(twin).at;
                let crouched = self.probe.crouched();
                let probe = if gait == Gait::Crouch { &crouched } else { &self.probe };
                (twin != self.id && probe.reaches(self.node.at, there)).then_some(twin)
            }
            None => self.graph.add(node),
        }
    }

    /// What kind of node a player who stands at a place would be at.
    fn node_at(&self, at: Vec3) -> Node {
        if let MoverTops::Raised(lift) = self.probe.mover_tops
            && !matches!(self.probe.at_rest().footing(at, 2.0), Footing::Floor(_))
        {
            return Node::new(at, Terrain::RAISED, lift);
        }
        Node::new(at, if self.probe.is_wet(at) { Terrain::WATER } else { Terrain::empty() }, 0)
    }

    /// A node that is as good as this one.
    fn twin(&self, of: &Node) -> Option<NodeId> {
        let (radius, height) = if of.is(Terrain::WATER) { water::SPACING } else { (SPACING, STEP_HEIGHT) };
        let alike = |(_, node): &(NodeId, &Node)| {
            node.terrain & Terrain::KIND == of.terrain & Terrain::KIND
                && (!of.is(Terrain::TRIGGER) || node.detail == of.detail)
        };
        let (radius, height) = if of.is(Terrain::TRIGGER) { (36.0, 64.0) } else { (radius, height) };
        closest(of.at, self.graph.near(of.at, radius, height).filter(alike))
    }

    fn place(&mut self, node: Node) -> Option<NodeId> {
        self.twin(&node).or_else(|| self.graph.add(node))
    }

    /// Tries to jump onto what stopped a walk.
    fn hop(&mut self, wall: Vec3, way: Vec2) {
        let top = self.probe.sweep(wall, wall + Vec3::Z * HOP_HEIGHT).end_pos;
        let across = self.probe.sweep(top, top + way.extend(0.0) * 24.0);
        if across.fraction < 0.3 {
            return;
        }
        if let Footing::Floor(at) = self.probe.footing(across.end_pos, HOP_HEIGHT - STEP_HEIGHT)
            && self.probe.trigger_between(wall, at, None).is_none()
            && let Some(to) = self.place(self.node_at(at))
            && self.graph.node(to).at.z > wall.z + STEP_HEIGHT
        {
            self.link(Link::new(to, Gait::Hop, 0.6));
        }
    }

    fn ride_lift(&mut self) {
        let at = self.node.at;
        let lifts = self.probe.layout.numbered_movers().filter(|(_, mover)| mover.is_lift());
        for (index, lift) in lifts {
            let middle = lift.rest.centre().with_z(standing_height(&lift.rest));
            if (at.z - middle.z).abs() > STEP_HEIGHT || at.truncate().distance(middle.truncate()) > CELL * 1.5 {
                continue;
            }
            if at.truncate().distance(middle.truncate()) > SPACING {
                self.accept(self.probe.walk(at, middle.truncate()), cell_of(middle), Gait::Walk);
            } else if self.probe.sweep(at, at + lift.travel).fraction >= 1.0
                && let Some(top) = self.place(Node::new(at.with_z(middle.z) + lift.travel, Terrain::RAISED, index))
            {
                self.link(Link::new(top, Gait::Ride, 1.0 + lift.travel.z / 200.0));
            }
        }
    }

    fn link_on_foot(&mut self, to: NodeId, gait: Gait) {
        let speed = if gait == Gait::Crouch { RUN_SPEED / 4.0 } else { RUN_SPEED };
        self.link(Link::new(to, gait, self.graph.node(to).at.distance(self.node.at) / speed));
    }

    fn link(&mut self, mut link: Link) {
        if link.to == self.id || self.links.iter().any(|known| known.to == link.to) {
            return;
        }
        if gate_of(self.graph, self.probe.layout, self.node.at, link).is_some() {
            link.set_gated();
        }
        self.links.push(link);
    }
}

fn centre_of(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL
}
