//! Lists of the world's solids around each place, which serve short moves and points with no search of a tree.
//!
//! A list reaches some way beyond its cell, so a player's step needs only the one at its middle. It is made when it is
//! first needed, from the map alone, so neither time nor memory is spent on where nobody goes.

use std::sync::OnceLock;

use glam::{UVec3, Vec3, Vec3A};

use super::bvh::Item;
use crate::Bounds;
use crate::lanes::Lanes;

/// Places are rounded to steps, and a cell has this many a side.
const CELL: f32 = 64.0;
/// How many steps a cell's list reaches from its middle: enough for a player who walks, climbs a stair or falls.
const REACH: Vec3A = Vec3A::new(60.0, 60.0, 76.0);
/// The lengths of a step to choose from, in units.
const STEPS: [f32; 7] = [1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 8.0];
/// Cells along a side of a chunk.
const CHUNK: u32 = 4;
/// These two bound the memory that all lists together can ever take, at about 130 MiB.
const MAX_CHUNKS: f32 = 8192.0;
const MAX_ENTRIES: f32 = (1 << 22) as f32;
/// With more solids than this about, the tree is quicker.
pub(super) const MAX_LISTED: usize = 256;
/// Adding this leaves a number, rounded, in a float's low bits, which is quicker than a cast.
const ROUNDER: f32 = (3 << 22) as f32;

/// Sixteen solids of a list.
#[derive(Debug)]
#[repr(C, align(32))]
struct Block {
    /// Their [`faces`].
    faces: [[u8; 16]; 6],
    solids: [u32; 16],
}

/// `None` if it would be too long.
type List = Option<Box<[Block]>>;
type Chunk = [OnceLock<List>; CHUNK.pow(3) as usize];

#[derive(Debug, Default)]
pub(super) struct Cells {
    /// The middle of the first cell.
    origin: Vec3A,
    steps_per_unit: f32,
    /// Along each axis. None, if the map is too large for cells.
    cell_counts: Vec3A,
    chunk_counts: UVec3,
    chunks: Box<[OnceLock<Box<Chunk>>]>,
}

/// The part of a list that a box touches, and a little more.
pub(super) struct Nearby<'a> {
    blocks: &'a [Block],
    limits: [u8; 6],
}

impl Nearby<'_> {
    #[inline(always)]
    pub fn for_each(self, lanes: impl Lanes, mut visit: impl FnMut(u32)) {
        for block in self.blocks {
            let mut touched = lanes.within(&block.faces, self.limits);
            while touched != 0 {
                visit(block.solids[touched.trailing_zeros() as usize % 16]);
                touched &= touched - 1;
            }
        }
    }
}

/// A box as six bytes, in steps from a cell's middle: its low faces, then the complements of its high faces.
///
/// Two boxes touch if each byte of one is at most the matching byte of the other with its corners swapped. So one
/// vector comparison tests sixteen boxes.
#[inline(always)]
fn faces(low: Vec3A, high: Vec3A) -> [u8; 6] {
    let low = low + (ROUNDER + 128.0);
    let high = (ROUNDER + 128.0) - high;
    [low.x, low.y, low.z, high.x, high.y, high.z].map(|face| face.to_bits() as u8)
}

impl Cells {
    /// With the finest cells that stay within the limits.
    pub fn new(extent: Bounds, items: &[Item]) -> Self {
        let fitting = STEPS.into_iter().find_map(|step| {
            let chunk_counts = ((extent.size() / (step * CELL) + 2.0) / CHUNK as f32).ceil().max(Vec3::ONE);
            let cell_counts = Vec3A::from(chunk_counts * CHUNK as f32);
            let lists_of = |item: &Item| ((item.size().abs() / step + 2.0 * REACH) / CELL + 1.0).min(cell_counts);
            let entries = || items.iter().map(|item| f64::from(lists_of(item).element_product())).sum::<f64>();
            let fits = chunk_counts.element_product() <= MAX_CHUNKS && entries() <= MAX_ENTRIES.into();
            fits.then_some((step, cell_counts, chunk_counts.as_uvec3()))
        });
        fitting.map_or_else(Self::default, |(step, cell_counts, chunk_counts)| Self {
            origin: extent.mins.into(),
            steps_per_unit: step.recip(),
            cell_counts,
            chunk_counts,
            chunks: (0..chunk_counts.element_product()).map(|_| OnceLock::new()).collect(),
        })
    }

    /// Rounding keeps the order of places, so boxes that touch still do.
    #[inline(always)]
    fn steps(&self, point: Vec3A) -> Vec3A {
        ((point - self.origin) * self.steps_per_unit + ROUNDER) - ROUNDER
    }

    /// The solids near a box, if one list serves it. `search` gives those that touch any box, with their bounds;
    /// it may stop once it has too many.
    #[inline(always)]
    pub fn near(
        &self,
        low: Vec3A,
        high: Vec3A,
        search: impl FnOnce(Bounds) -> Vec<(u32, Bounds)>,
    ) -> Option<Nearby<'_>> {
        // The cell is chosen from the unrounded corners, so that the processor can work on both at once. A poor choice
        // is harmless, since the test below checks that the cell's list covers the box.
        let marked = (low + high - 2.0 * self.origin) * (self.steps_per_unit * (0.5 / CELL)) + ROUNDER;
        let cell = marked - ROUNDER;
        let (low, high) = (self.steps(low) - cell * CELL, self.steps(high) - cell * CELL);
        let is_served = low.abs().cmple(REACH) & high.abs().cmple(REACH);
        if !(is_served & cell.cmpge(Vec3A::ZERO) & cell.cmplt(self.cell_counts)).all() {
            return None;
        }
        let place = UVec3::from(marked.to_array().map(|index| index.to_bits() & 0xffff));
        let chunk = place / CHUNK;
        let inner = place % CHUNK;
        let counts = self.chunk_counts;
        let chunk = self.chunks.get((chunk.x + counts.x * (chunk.y + counts.y * chunk.z)) as usize)?;
        let chunk = chunk.get_or_init(|| Box::new(std::array::from_fn(|_| OnceLock::new())));
        let list = &chunk[(inner.x + CHUNK * (inner.y + CHUNK * inner.z)) as usize];
        let list = list.get_or_init(move || self.list(cell * CELL, search));
        Some(Nearby { blocks: list.as_deref()?, limits: faces(high, low) })
    }

    #[cold]
    fn list(&self, middle: Vec3A, search: impl FnOnce(Bounds) -> Vec<(u32, Bounds)>) -> List {
        let corner = |steps: Vec3A| Vec3::from(self.origin + (middle + steps) / self.steps_per_unit);
        let solids = search(Bounds::new(corner(-REACH - 1.0), corner(REACH + 1.0)));
        let local = |corner: Vec3| (self.steps(corner.into()) - middle).max(-REACH - 1.0).min(REACH + 1.0);
        let block = |solids: &[(u32, Bounds)]| {
            let mut block = Block { faces: [[u8::MAX; 16]; 6], solids: [0; 16] };
            for (lane, &(solid, Bounds { mins, maxs })) in solids.iter().enumerate() {
                block.solids[lane] = solid;
                block.faces.iter_mut().zip(faces(local(mins), local(maxs))).for_each(|(row, face)| row[lane] = face);
            }
            block
        };
        (solids.len() <= MAX_LISTED).then(|| solids.chunks(16).map(block).collect())
    }
}
