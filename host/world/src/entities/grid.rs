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
const LAST_CELL: u8 = CELLS as u8 - 1;

/// Where a box starts along +x, +y, +z, -x, -y and -z.
type Starts = [u8; 6];

#[derive(Clone, Debug)]
pub(super) struct Grid {
    extent: Bounds,
    cells_per_unit: Vec3A,
    starts: Box<[Starts; MAX_ENTITIES]>,
    /// For each word of a set, each direction and each cell, the entities that start in or before that cell.
    begun: Box<[[[u64; CELLS]; 6]; WORDS]>,
}

impl Grid {
    /// What lies outside `extent` counts as in the nearest cell.
    pub fn new(extent: Bounds) -> Self {
        Self {
            extent,
            cells_per_unit: (CELLS as f32 / extent.size().max(Vec3::ONE)).into(),
            starts: boxed([CELLS as u8; 6]),
            begun: boxed([[0; CELLS]; 6]),
        }
    }

    pub fn extent(&self) -> Bounds {
        self.extent
    }

    #[inline]
    fn cell(&self, point: Vec3) -> [u8; 3] {
        /// Adding this leaves a small number, rounded, in a float's low bits. A cast would take three times as long.
        const ROUNDER: f32 = (1 << 23) as f32;

        let cell = (Vec3A::from(point) - Vec3A::from(self.extent.mins)) * self.cells_per_unit;
        let cell = cell.max(Vec3A::ZERO).min(Vec3A::splat(LAST_CELL.into())) + ROUNDER;
        cell.to_array().map(|cell| cell.to_bits() as u8 & LAST_CELL)
    }

    #[inline]
    fn starts(&self, low: Vec3, high: Vec3) -> Starts {
        let ([a, b, c], [x, y, z]) = (self.cell(low), self.cell(high));
        [a, b, c, LAST_CELL - x, LAST_CELL - y, LAST_CELL - z]
    }

    #[inline]
    pub fn file(&mut self, entity: EntityNum, bounds: Bounds) {
        let new = self.starts(bounds.mins, bounds.maxs);
        let old = std::mem::replace(&mut self.starts[entity.index()], new);
        let (word, bit) = locate(entity);
        for ((row, old), new) in self.begun[word].iter_mut().zip(old).zip(new) {
            let (first, end) = (usize::from(old.min(new)), usize::from(old.max(new)));
            // Most moves cross one border or none, and a branch on which would be a guess.
            row[first % CELLS] ^= if first < end { bit } else { 0 };
            if first + 1 < end {
                row[first + 1..end].iter_mut().for_each(|set| *set ^= bit);
            }
        }
    }

    /// Those of `among` that share a cell with a box on every axis.
    #[inline]
    pub fn near(&self, bounds: Bounds, among: &EntitySet) -> EntitySet {
        let ends = self.starts(bounds.maxs, bounds.mins);
        let mut near = EntitySet::default();
        for word in ones(among.used).map(|word| word % WORDS) {
            let rows = self.begun[word].iter().zip(ends);
            near.words[word] = rows.fold(among.words[word], |set, (row, end)| set & row[usize::from(end) % CELLS]);
            near.used |= u64::from(near.words[word] != 0) << word;
        }
        near
    }
}
