//! The map, as it is drawn.

mod faces;
mod fog;
mod light;
mod marks;
mod patch;
mod visibility;

use std::ops::Range;

use fog::FogVolume;
use fragbox_assets::bsp::{Child, Plane, Vertex};
use fragbox_assets::{Bsp, next_entity_token};
use fragbox_world::Bounds;
use glam::Vec3;
use light::LightGrid;
pub use marks::Marks;
pub use patch::grid_indices;
pub use visibility::{Cell, Sight};

use crate::content::{Content, LoadError, MaterialId};

pub struct World {
    pub bsp: Bsp,
    /// One for each of the map's surfaces.
    pub faces: Vec<Face>,
    pub vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// `None` where the map's record makes no fog.
    fogs: Vec<Option<FogVolume>>,
    pub grid: LightGrid,
}

/// A surface, in triangles.
pub struct Face {
    pub material: MaterialId,
    pub fog: Option<FogId>,
    pub vertices: Range<usize>,
    /// Of [`World::vertices`], counted from its start.
    indices: Range<usize>,
    pub bounds: Bounds,
    /// If it is flat.
    pub plane: Option<Plane>,
    takes_marks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FogId(pub u8);

impl World {
    pub fn new(bsp: Bsp, content: &mut Content) -> Result<Self, LoadError> {
        let fogs = fog::volumes(&bsp, content);
        let grid = LightGrid::new(&bsp, content.identity_light);
        let mut world = Self { bsp, faces: Vec::new(), vertices: Vec::new(), indices: Vec::new(), fogs, grid };
        world.add_faces(content)?;
        Ok(world)
    }

    pub fn indices(&self, face: &Face) -> &[u32] {
        &self.indices[face.indices.clone()]
    }

    /// The cluster that holds a point; `None` in solid.
    pub fn cluster_at(&self, point: Vec3) -> Option<usize> {
        let mut child = Child::Node(0);
        loop {
            match child {
                Child::Leaf(leaf) => return self.bsp.leaves[leaf].cluster.try_into().ok(),
                Child::Node(node) => child = self.children_from(node, point)[0],
            }
        }
    }

    /// Whether one cluster may see another.
    pub fn sees(&self, from: usize, to: usize) -> bool {
        let visibility = &self.bsp.visibility;
        visibility.clusters == 0 || visibility.rows[from * visibility.row_bytes + to / 8] & (1 << (to % 8)) != 0
    }

    /// A node's children, with the one on a point's side first.
    fn children_from(&self, node: usize, point: Vec3) -> [Child; 2] {
        let node = &self.bsp.nodes[node];
        let [front, back] = node.children.map(Child::from);
        if self.bsp.planes[node.plane as usize].distance(point) > 0.0 { [front, back] } else { [back, front] }
    }

    /// Which of a node's children a box reaches into.
    pub fn children_touching(&self, node: usize, bounds: Bounds) -> [Option<Child>; 2] {
        let node = &self.bsp.nodes[node];
        let plane = self.bsp.planes[node.plane as usize];
        let distance = plane.distance(bounds.centre());
        let reach = plane.normal.abs().dot(bounds.size()) / 2.0;
        let [front, back] = node.children.map(Child::from);
        [(distance + reach >= 0.0).then_some(front), (distance - reach < 0.0).then_some(back)]
    }

    pub fn is_solid(&self, leaf: usize) -> bool {
        self.bsp.leaves[leaf].cluster < 0
    }

    /// Calls `visit` for each leaf that a box reaches into, for as long as it says to go on.
    pub fn leaves_touching(&self, from: Child, bounds: Bounds, visit: &mut impl FnMut(usize) -> bool) -> bool {
        match from {
            Child::Leaf(leaf) => visit(leaf),
            Child::Node(node) => self
                .children_touching(node, bounds)
                .into_iter()
                .flatten()
                .all(|child| self.leaves_touching(child, bounds, visit)),
        }
    }

    fn faces_of_leaf(&self, leaf: usize) -> impl Iterator<Item = usize> {
        self.bsp.leaf_surfaces[self.bsp.leaves[leaf].surfaces.range()].iter().map(|&face| face as usize)
    }
}

/// A value of the first entity.
fn worldspawn_value<'a>(bsp: &'a Bsp, key: &str) -> Option<&'a [u8]> {
    let next = |&(_, offset): &(&[u8], usize)| next_entity_token(&bsp.entities, offset);
    let mut tokens =
        std::iter::successors(next(&(&[], 0)), next).map(|(token, _)| token).skip(1).take_while(|&token| token != b"}");
    std::iter::from_fn(|| tokens.next().zip(tokens.next()))
        .find(|(name, _)| name.eq_ignore_ascii_case(key.as_bytes()))
        .map(|(_, value)| value)
}

/// Remembers which of some numbered things have been met, and forgets them all at no cost.
#[derive(Default)]
pub struct Met {
    rounds: Vec<u64>,
    round: u64,
}

impl Met {
    /// Starts afresh, with numbers below `count`.
    pub fn forget(&mut self, count: usize) {
        self.rounds.resize(count, 0);
        self.round += 1;
    }

    pub fn is_first_meeting(&mut self, number: usize) -> bool {
        std::mem::replace(&mut self.rounds[number], self.round) != self.round
    }
}
