//! Divides space into boxes that are wholly open or wholly solid, and works out their areas and visibility.

use fragbox_assets::bsp::{Child, Visibility};
use fragbox_world::Bounds;
use glam::{BVec3, Vec3};

const WALL_THICKNESS: f32 = 64.0;

/// A node of the tree.
pub(crate) struct Split {
    pub bounds: Bounds,
    pub axis: usize,
    pub at: f32,
    /// Above and below.
    pub children: [Child; 2],
}

/// A leaf of the tree.
pub(crate) struct Cell {
    pub bounds: Bounds,
    pub is_open: bool,
}

pub(crate) struct Space {
    pub splits: Vec<Split>,
    pub cells: Vec<Cell>,
    /// Rectangles that divide areas.
    seals: Vec<Bounds>,
}

impl Space {
    pub fn new(rooms: &[Bounds], area_portals: &[Bounds]) -> Self {
        let seals = area_portals.iter().map(|&portal| middle_slice(portal)).collect();
        let mut space = Self { splits: Vec::new(), cells: Vec::new(), seals };
        space.divide(rooms.iter().copied().fold(Bounds::EMPTY, Bounds::union).grown(WALL_THICKNESS), rooms);
        space
    }

    pub fn bounds(&self) -> Bounds {
        self.splits[0].bounds
    }

    fn divide(&mut self, bounds: Bounds, rooms: &[Bounds]) -> Child {
        let rooms: Vec<_> = rooms.iter().copied().filter(|room| room.touches(bounds)).collect();
        let is_open = rooms.iter().any(|&room| overlap(room, bounds) == bounds);
        let dividers: Vec<_> = match is_open {
            // With a cell of its own before each doorway, less of a room is seen through it.
            true => self.seals.iter().filter(|&&seal| cuts_into(seal, bounds)).chain(&rooms).copied().collect(),
            false => rooms.iter().copied().filter(|&room| cuts_into(room, bounds)).collect(),
        };
        let Some((axis, at)) = best_split(bounds, &dividers) else {
            self.cells.push(Cell { bounds, is_open });
            return Child::Leaf(self.cells.len() - 1);
        };
        let index = self.splits.len();
        self.splits.push(Split { bounds, axis, at, children: [Child::Leaf(0); 2] });
        let (mut above, mut below) = (bounds, bounds);
        above.mins[axis] = at;
        below.maxs[axis] = at;
        self.splits[index].children = [self.divide(above, &rooms), self.divide(below, &rooms)];
        Child::Node(index)
    }

    /// Each cell that shares part of a face with one, and that part.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, Bounds)> {
        let shared = self.cells.iter().map(move |other| overlap(other.bounds, self.cells[cell].bounds));
        let is_face = |shared: &Bounds| {
            shared.size().min_element() == 0.0 && shared.size().cmpgt(Vec3::ZERO).bitmask().count_ones() == 2
        };
        shared.enumerate().filter(move |(_, shared)| is_face(shared))
    }

    fn openings(&self, cell: usize) -> impl Iterator<Item = (usize, Bounds)> {
        self.neighbours(cell).filter(|&(other, _)| self.cells[other].is_open)
    }

    fn open_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].is_open)
    }

    /// Each cell's area; -1 in solid.
    pub fn areas(&self) -> Vec<i32> {
        let (mut areas, mut count) = (vec![-1; self.cells.len()], 0);
        for seed in self.open_cells() {
            if areas[seed] >= 0 {
                continue;
            }
            let mut pending = vec![seed];
            while let Some(cell) = pending.pop() {
                areas[cell] = count;
                let is_sealed = |opening| self.seals.iter().any(|&seal| overlap(seal, opening) == opening);
                let onward = self.openings(cell).filter(|&(other, opening)| areas[other] < 0 && !is_sealed(opening));
                pending.extend(onward.map(|(other, _)| other));
            }
            count += 1;
        }
        areas
    }

    /// A cell's cluster is its own number. A line of sight never turns back along any axis, so a cell may see those
    /// that it can reach without doing so.
    pub fn visibility(&self) -> Visibility {
        let (clusters, row_bytes) = (self.cells.len(), self.cells.len().div_ceil(8));
        let openings: Vec<Vec<_>> = (0..clusters).map(|cell| self.openings(cell).collect()).collect();
        let mut rows = vec![0; clusters * row_bytes];
        for (eye, octant) in self.open_cells().flat_map(|eye| (0..8).map(move |octant| (eye, octant))) {
            let is_reversed = BVec3::new(octant & 1 != 0, octant & 2 != 0, octant & 4 != 0);
            let turned = |Bounds { mins, maxs }| {
                Bounds::new(Vec3::select(is_reversed, -maxs, mins), Vec3::select(is_reversed, -mins, maxs))
            };
            // The least that each coordinate of a line can be, once it is in each cell.
            let mut least = vec![Vec3::INFINITY; clusters];
            let mut pending = vec![(eye, turned(self.cells[eye].bounds).mins)];
            while let Some((cell, reached)) = pending.pop() {
                let has_turned_back = reached.cmpge(turned(self.cells[cell].bounds).maxs).any();
                if has_turned_back || reached.cmpge(least[cell]).all() {
                    continue;
                }
                least[cell] = least[cell].min(reached);
                rows[eye * row_bytes + cell / 8] |= 1 << (cell % 8);
                let ahead = openings[cell].iter().map(|&(other, opening)| (other, turned(opening)));
                let ahead = ahead.filter(|(_, opening)| opening.maxs.cmpge(reached).all());
                pending.extend(ahead.map(|(other, opening)| (other, reached.max(opening.mins))));
            }
        }
        Visibility { clusters, row_bytes, rows }
    }
}

fn overlap(a: Bounds, b: Bounds) -> Bounds {
    Bounds::new(a.mins.max(b.mins), a.maxs.min(b.maxs))
}

/// Whether some of a box or rectangle lies strictly inside `bounds`.
pub(crate) fn cuts_into(shape: Bounds, bounds: Bounds) -> bool {
    (shape.mins.cmplt(bounds.maxs) & shape.maxs.cmpgt(bounds.mins)).all()
}

/// The rectangle halfway through a thin box.
fn middle_slice(mut slab: Bounds) -> Bounds {
    let (axis, middle) = (slab.size().min_position(), slab.centre());
    slab.mins[axis] = middle[axis];
    slab.maxs[axis] = middle[axis];
    slab
}

/// The face of a divider that passes through `bounds` nearest to its middle.
pub(crate) fn best_split(bounds: Bounds, dividers: &[Bounds]) -> Option<(usize, f32)> {
    let faces = dividers
        .iter()
        .flat_map(|divider| (0..3).flat_map(|axis| [(axis, divider.mins[axis]), (axis, divider.maxs[axis])]));
    let lopsidedness = |&(axis, at): &(usize, f32)| (at - bounds.centre()[axis]).abs() / bounds.size()[axis];
    let inside = faces.filter(|&(axis, at)| bounds.mins[axis] < at && at < bounds.maxs[axis]);
    inside.min_by(|a, b| lopsidedness(a).total_cmp(&lopsidedness(b)))
}
