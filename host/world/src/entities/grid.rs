//! Finds the entities near a box, in a time that does not depend on the box's size.
//!
//! Each axis is cut into cells. For each cell there is the set of entities that start in or before it, and the set
//! that end in or after it. Those near a box are then the intersection of six sets, and an entity that moves by one
//! cell changes one bit.

use fragbox_abi::{EntityNum, MAX_ENTITIES};
use glam::{Vec3, Vec3A};

use super::boxed;
use super::set::{EntitySet, WORDS, locate, ones};
use crate::Bounds;

const CELLS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Grid {
    extent: Bounds,
    cells_per_unit: Vec3A,
    /// The cell in which each entity starts along +x, +y, +z, -x, -y and -z.
    starts: Box<[[u8; 6]; MAX_ENTITIES]>,
    /// For each direction and each cell, the entities that start in or before that cell.
    begun: Box<[[[u64; WORDS]; CELLS]; 6]>,
}

impl Grid {
    /// What lies outside `extent` counts as in the nearest cell.
    pub fn new(extent: Bounds) -> Self {
        Self {
            extent,
            cells_per_unit: (CELLS as f32 / extent.size().max(Vec3::ONE)).into(),
            starts: boxed([CELLS as u8; 6]),
            begun: boxed([[0; WORDS]; CELLS]),
        }
    }

    pub fn extent(&self) -> Bounds {
        self.extent
    }

    #[inline]
    fn starts(&self, low: Vec3, high: Vec3) -> [usize; 6] {
        /// Adding this leaves a small number, rounded, in a float's low bits, which is quicker than a cast.
        const ROUNDER: f32 = (1 << 23) as f32;

        let cell = |point: Vec3| {
            let cell = (Vec3A::from(point) - Vec3A::from(self.extent.mins)) * self.cells_per_unit;
            cell.max(Vec3A::ZERO).min(Vec3A::splat((CELLS - 1) as f32)) + ROUNDER
        };
        let (low, high) = (cell(low), cell(high));
        let (forward, backward) =
            (|cell: f32| cell.to_bits() as usize % CELLS, |cell: f32| !cell.to_bits() as usize % CELLS);
        [forward(low.x), forward(low.y), forward(low.z), backward(high.x), backward(high.y), backward(high.z)]
    }

    #[inline]
    pub fn file(&mut self, entity: EntityNum, bounds: Bounds) {
        let (starts, (word, bit)) = (self.starts(bounds.mins, bounds.maxs), locate(entity));
        for (direction, row) in self.begun.iter_mut().enumerate() {
            let new = starts[direction];
            let old = usize::from(std::mem::replace(&mut self.starts[entity.index()][direction], new as u8));
            let (first, end) = (old.min(new), old.max(new));
            // Most moves cross one border or none, and a branch on which would be a guess.
            row[first][word] ^= if first < end { bit } else { 0 };
            if first + 1 < end {
                row[first + 1..end].iter_mut().for_each(|set| set[word] ^= bit);
            }
        }
    }

    /// Those of `among` that share a cell with a box on every axis.
    #[inline]
    pub fn near(&self, bounds: Bounds, among: &EntitySet) -> EntitySet {
        let ends = self.starts(bounds.maxs, bounds.mins);
        let sets: [_; 6] = std::array::from_fn(|direction| &self.begun[direction][ends[direction]]);
        let mut near = EntitySet::default();
        for word in ones(among.used).map(|word| word % WORDS) {
            near.words[word] = sets.iter().fold(among.words[word], |common, set| common & set[word]);
            near.used |= u64::from(near.words[word] != 0) << word;
        }
        near
    }
}
