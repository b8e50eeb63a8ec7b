//! Finds what a view may see: by the map's visibility data, by shut doors, and by the frustum.

use fragbox_assets::bsp::Child;
use fragbox_world::Bounds;
use glam::IVec3;

use super::{Met, World};
use crate::view::{Sides, View};

/// A node or a leaf, numbered together: the nodes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub usize);

impl World {
    pub fn cell(&self, child: Child) -> Cell {
        match child {
            Child::Node(node) => Cell(node),
            Child::Leaf(leaf) => Cell(self.bsp.nodes.len() + leaf),
        }
    }

    pub fn cell_count(&self) -> usize {
        self.bsp.nodes.len() + self.bsp.leaves.len()
    }

    fn cell_bounds(&self, child: Child) -> Bounds {
        let (mins, maxs) = match child {
            Child::Node(node) => (self.bsp.nodes[node].mins, self.bsp.nodes[node].maxs),
            Child::Leaf(leaf) => (self.bsp.leaves[leaf].mins, self.bsp.leaves[leaf].maxs),
        };
        Bounds::new(IVec3::from(mins).as_vec3(), IVec3::from(maxs).as_vec3())
    }
}

/// What one view may see, nearest first.
#[derive(Default)]
pub struct Sight {
    pub cells: Vec<Cell>,
    pub faces: Vec<usize>,
    /// The cluster and area mask for which `is_open` holds.
    from: Option<(Option<usize>, [u8; 32])>,
    /// For each cell, whether any of it may be seen from there.
    is_open: Vec<bool>,
    met_faces: Met,
    /// A map may hang one leaf under any number of nodes.
    met_cells: Met,
}

impl Sight {
    pub fn look(&mut self, world: &World, view: &View) {
        let from = (world.cluster_at(view.sees_from), view.area_mask);
        if self.from.replace(from) != Some(from) {
            self.is_open.resize(world.cell_count(), false);
            self.open(world, Child::Node(0), &from);
        }
        self.cells.clear();
        self.faces.clear();
        self.met_faces.forget(world.faces.len());
        self.met_cells.forget(world.cell_count());
        self.descend(world, view, Child::Node(0), Sides::ALL);
    }

    fn open(&mut self, world: &World, child: Child, from: &(Option<usize>, [u8; 32])) -> bool {
        let is_open = match child {
            Child::Node(node) => {
                world.bsp.nodes[node].children.map(|child| self.open(world, child.into(), from)).contains(&true)
            }
            Child::Leaf(leaf) => {
                let leaf = &world.bsp.leaves[leaf];
                let is_shut = usize::try_from(leaf.area).is_ok_and(|area| from.1[area / 8] & (1 << (area % 8)) != 0);
                // From outside the map, all of it shows.
                usize::try_from(leaf.cluster).is_ok_and(|to| from.0.is_none_or(|from| world.sees(from, to) && !is_shut))
            }
        };
        self.is_open[world.cell(child).0] = is_open;
        is_open
    }

    fn descend(&mut self, world: &World, view: &View, child: Child, sides: Sides) {
        let cell = world.cell(child);
        let Some(sides) = self.is_open[cell.0].then(|| view.crossed(world.cell_bounds(child), sides)).flatten() else {
            return;
        };
        if !self.met_cells.is_first_meeting(cell.0) {
            return;
        }
        self.cells.push(cell);
        match child {
            Child::Node(node) => world
                .children_from(node, view.origin)
                .into_iter()
                .for_each(|child| self.descend(world, view, child, sides)),
            Child::Leaf(leaf) => {
                self.faces.extend(world.faces_of_leaf(leaf).filter(|&face| self.met_faces.is_first_meeting(face)))
            }
        }
    }
}
