//! The places where a player can be, and the ways between them, in flat arrays.

use std::ops::Range;

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec3};

/// The spacing of nodes on open floor.
pub(crate) const CELL: f32 = 48.0;
/// The graph stops growing here, which bounds its memory and the time to save it.
const MAX_NODES: usize = 30_000;
const BUCKETS: usize = 4096;
const NO_NODE: NodeId = NodeId::MAX;
/// A link's cost counts in these.
pub(crate) const TICK_MS: u32 = 12;

pub(crate) type NodeId = u16;
pub(crate) type LinkId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Terrain(u8);

bitflags! {
    impl Terrain: u8 {
        /// Deep enough to swim in.
        const WATER = 1;
        /// Too low to stand in.
        const LOW = 2;
        /// Inside the jump pad or teleporter that `detail` numbers.
        const TRIGGER = 4;
        /// On the lift that `detail` numbers, at the top of its travel.
        const RAISED = 8;
        /// Next to a fall.
        const LEDGE = 16;
        /// Next to lava, the void or the like.
        const PERIL = 32;
        /// Nodes that differ in these are never the same place.
        const KIND = Self::WATER.bits() | Self::TRIGGER.bits() | Self::RAISED.bits();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    /// The origin of a player who is here.
    pub at: Vec3,
    /// Its links end here, and begin where those of the node before it end.
    links_end: u32,
    /// The next older node in the same bucket.
    neighbour: NodeId,
    pub terrain: Terrain,
    /// A trigger's or lift's number; in water, the number of strokes from a shore or an item.
    pub detail: u8,
}

impl Node {
    pub fn new(at: Vec3, terrain: Terrain, detail: u8) -> Self {
        Self { at, terrain, detail, ..Self::default() }
    }

    pub fn is(&self, terrain: Terrain) -> bool {
        self.terrain.intersects(terrain)
    }
}

/// How a link is travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    Walk,
    Crouch,
    /// Up onto a ledge.
    Hop,
    /// Off a ledge, slowly.
    Drop,
    /// Across a gap, at a run.
    Jump,
    Swim,
    /// Thrown by a jump pad, or sent by a teleporter.
    Launch,
    /// Carried by a lift.
    Ride,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    pub to: NodeId,
    /// The time that it takes.
    pub ticks: u8,
    /// The gait, two flags, and the count of failures.
    bits: u8,
}

impl Link {
    const GAIT: u8 = 0b111;
    const GATED: u8 = 1 << 3;
    const HARD_LANDING: u8 = 1 << 4;
    const FAILURE: u8 = 1 << 5;

    pub fn new(to: NodeId, gait: Gait, seconds: f32) -> Self {
        Self { to, ticks: ((seconds * 1000.0 / TICK_MS as f32).round() as u8).max(1), bits: gait as u8 }
    }

    pub fn gait(self) -> Gait {
        use Gait::*;
        [Walk, Crouch, Hop, Drop, Jump, Swim, Launch, Ride][usize::from(self.bits & Self::GAIT)]
    }

    /// Whether a door or a lift can be in the way.
    pub fn is_gated(self) -> bool {
        self.bits & Self::GATED != 0
    }

    pub fn set_gated(&mut self) {
        self.bits |= Self::GATED;
    }

    /// Whether the landing costs health.
    pub fn lands_hard(self) -> bool {
        self.bits & Self::HARD_LANDING != 0
    }

    pub fn set_lands_hard(&mut self) {
        self.bits |= Self::HARD_LANDING;
    }

    /// How many more times bots have lately failed on it than succeeded, up to 7.
    pub fn failures(self) -> u8 {
        self.bits / Self::FAILURE
    }

    pub fn note_failure(&mut self) {
        self.bits = self.bits.checked_add(Self::FAILURE).unwrap_or(self.bits);
    }

    pub fn note_success(&mut self) {
        self.bits = self.bits.checked_sub(Self::FAILURE).unwrap_or(self.bits);
    }
}

/// Nodes are explored in the order in which they were found, so their links lie in that order too.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// How many nodes have their links.
    explored: usize,
    /// How many of the layout's landmarks have been given nodes.
    pub planted: usize,
    /// The newest node in each bucket of cells. Empty until there is a node.
    buckets: Vec<NodeId>,
}

impl Graph {
    /// Rebuilds a graph from what [`Self::parts`] gave. `None` if they do not make one.
    pub fn from_parts(nodes: Vec<Node>, links: Vec<Link>, explored: usize) -> Option<Self> {
        let ends = nodes.get(..explored)?.iter().map(|node| node.links_end as usize);
        let sound = nodes.len() <= MAX_NODES
            && ends.clone().is_sorted()
            && ends.clone().next_back().unwrap_or(0) == links.len()
            && links.iter().map(|link| link.to).max().is_none_or(|to| usize::from(to) < nodes.len())
            && nodes.iter().all(|node| node.at.is_finite());
        let mut graph = sound.then_some(Self { nodes, links, explored, ..Self::default() })?;
        for index in 0..graph.nodes.len() {
            graph.file(index as NodeId);
        }
        Some(graph)
    }

    pub fn parts(&self) -> (&[Node], &[Link], usize) {
        (&self.nodes, &self.links, self.explored)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[usize::from(id)]
    }

    pub fn link(&self, id: LinkId) -> Link {
        self.links[id as usize]
    }

    pub fn link_mut(&mut self, id: LinkId) -> &mut Link {
        &mut self.links[id as usize]
    }

    /// The links out of a node. There are none until it has been explored.
    pub fn links_from(&self, id: NodeId) -> Range<LinkId> {
        if usize::from(id) >= self.explored {
            return 0..0;
        }
        id.checked_sub(1).map_or(0, |before| self.node(before).links_end)..self.node(id).links_end
    }

    /// `None` if the graph is full.
    pub fn add(&mut self, node: Node) -> Option<NodeId> {
        let id = (self.nodes.len() < MAX_NODES).then_some(self.nodes.len() as NodeId)?;
        self.nodes.push(node);
        self.file(id);
        Some(id)
    }

    /// The node whose turn it is to be explored.
    pub fn frontier(&self) -> Option<NodeId> {
        (self.explored < self.nodes.len()).then_some(self.explored as NodeId)
    }

    /// Records what was found about the [`Self::frontier`] node.
    pub fn finish_frontier(&mut self, links: &[Link], terrain: Terrain) {
        self.links.extend_from_slice(links);
        let node = &mut self.nodes[self.explored];
        node.links_end = self.links.len() as u32;
        node.terrain |= terrain;
        self.explored += 1;
    }

    /// The nodes in one cell, at every height.
    pub fn column(&self, cell: IVec2) -> impl Iterator<Item = (NodeId, &Node)> {
        let present = |id: NodeId| (id != NO_NODE).then_some(id);
        let newest = self.buckets.get(bucket(cell)).copied().and_then(present);
        std::iter::successors(newest, move |&id| present(self.node(id).neighbour))
            .map(|id| (id, self.node(id)))
            .filter(move |(_, node)| cell_of(node.at) == cell)
    }

    /// The nodes within a horizontal and a vertical distance of a point.
    pub fn near(&self, at: Vec3, radius: f32, height: f32) -> impl Iterator<Item = (NodeId, &Node)> {
        let low = cell_of(at - radius);
        let high = cell_of(at + radius);
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).flat_map(move |x| self.column(IVec2::new(x, y)))).filter(
            move |(_, node)| {
                let offset = node.at - at;
                offset.z.abs() <= height && offset.truncate().length_squared() <= radius * radius
            },
        )
    }

    /// Of the nodes [`Self::near`] a point, the nearest at which a player can stay.
    pub fn nearest(&self, at: Vec3, radius: f32, height: f32) -> Option<NodeId> {
        closest(at, self.near(at, radius, height).filter(|(_, node)| !node.is(Terrain::TRIGGER)))
    }

    fn file(&mut self, id: NodeId) {
        self.buckets.resize(BUCKETS, NO_NODE);
        let node = &mut self.nodes[usize::from(id)];
        node.neighbour = std::mem::replace(&mut self.buckets[bucket(cell_of(node.at))], id);
    }
}

pub(crate) fn closest<'a>(to: Vec3, nodes: impl Iterator<Item = (NodeId, &'a Node)>) -> Option<NodeId> {
    nodes.map(|(id, node)| (id, node.at.distance_squared(to))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

pub(crate) fn cell_of(at: Vec3) -> IVec2 {
    (at.truncate() / CELL).floor().as_ivec2()
}

fn bucket(cell: IVec2) -> usize {
    ((cell.x & 63) << 6 | cell.y & 63) as usize
}
