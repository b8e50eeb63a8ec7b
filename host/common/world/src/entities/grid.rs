//! Finds the entities near a box, in a time that does not depend on the box's size.
//!
//! Each axis is cut into cells. For each cell there is the set of entities that start in or before it, and the set
//! that end in or after it. Those near a box are then the intersection of six sets, and an entity that moves by one
//! cell changes one bit.

use fragbox_abi::{EntityNum, MAX_ENTITIES};
use glam::{Vec3, Vec3A};

use super::boxed;
use super::set::{EntitySet, WORDS, entity_at, locate, ones};
use crate::Bounds;

const CELLS: usize = 64;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Set([u64; WORDS]);

#[derive(Clone, Debug)]
pub(super) struct Grid {
    extent: Bounds,
    cells_per_unit: Vec3A,
    /// The cell in which each entity starts along +x, +y, +z, -x, -y and -z.
    starts: Box<[[u8; 6]; MAX_ENTITIES]>,
    /// For each direction and each cell, the entities that start in or before that cell.
    begun: Box<[[Set; CELLS]; 6]>,
}

impl Grid {
    /// What lies outside `extent` counts as in the nearest cell.
    pub fn new(extent: Bounds) -> Self {
        Self {
            extent,
            cells_per_unit: (CELLS as f32 / extent.size().max(Vec3::ONE)).into(),
            starts: boxed([CELLS as u8; 6]),
            begun: boxed([Set([0; WORDS]); CELLS]),
        }
    }

    pub fn extent(&self) -> Bounds {
        self.extent
    }

    #[inline(always)]
    fn starts(&self, low: Vec3, high: Vec3) -> [usize; 6] {
        /// Adding this leaves a small number, rounded, in a float's low bits, which is quicker than a cast.
        const ROUNDER: f32 = (1 << 23) as f32;

        let cell = |point: Vec3| {
            let cell = (Vec3A::from(point) - Vec3A::from(self.extent.mins)) * self.cells_per_unit;
            cell.max(Vec3A::ZERO).min(Vec3A::splat((CELLS - 1) as f32)) + ROUNDER
        };
        let (low, high) = (cell(low), cell(high));
        let forward = |cell: f32| cell.to_bits() as usize % CELLS;
        let backward = |cell: f32| !cell.to_bits() as usize % CELLS;
        [forward(low.x), forward(low.y), forward(low.z), backward(high.x), backward(high.y), backward(high.z)]
    }

    #[inline(always)]
    pub fn file(&mut self, entity: EntityNum, bounds: Bounds) {
        let starts = self.starts(bounds.mins, bounds.maxs);
        let (word, bit) = locate(entity);
        if self.starts[entity.index()] == starts.map(|start| start as u8) {
            return;
        }
        for (direction, row) in self.begun.iter_mut().enumerate() {
            let new = starts[direction];
            let old = usize::from(std::mem::replace(&mut self.starts[entity.index()][direction], new as u8));
            let (first, end) = (old.min(new), old.max(new));
            // Most moves cross one cell's border or none. The processor cannot predict which, so this has no branch.
            row[first % CELLS].0[word] ^= if first < end { bit } else { 0 };
            if first + 1 < end {
                row[first + 1..end].iter_mut().for_each(|set| set.0[word] ^= bit);
            }
        }
    }

    /// Visits those of `among`, less one, that share a cell with a box on every axis, in rising order.
    #[inline(always)]
    pub fn try_each_near<E>(
        &self,
        bounds: Bounds,
        among: &EntitySet,
        except: Option<EntityNum>,
        mut visit: impl FnMut(EntityNum) -> Result<(), E>,
    ) -> Result<(), E> {
        if among.is_empty() {
            return Ok(());
        }
        let ends = self.starts(bounds.maxs, bounds.mins);
        let sets: [_; 6] = std::array::from_fn(|direction| &self.begun[direction][ends[direction]].0);
        let (excepted_word, excepted_bit) = except.map_or((0, 0), locate);
        let mut words = [0; WORDS];
        let mut used = 0_u64;
        for word in ones(among.used).map(|word| word % WORDS) {
            let allowed = among.words[word] & !(if word == excepted_word { excepted_bit } else { 0 });
            words[word] = sets.iter().fold(allowed, |common, set| common & set[word]);
            used |= u64::from(words[word] != 0) << word;
        }
        // One loop serves all the words, so that the processor mispredicts one loop's end and not one for each word.
        while used != 0 {
            let word = used.trailing_zeros() as usize % WORDS;
            let bits = words[word];
            words[word] = bits & bits.wrapping_sub(1);
            used &= used - u64::from(words[word] == 0);
            visit(entity_at(word * 64 + bits.trailing_zeros() as usize))?;
        }
        Ok(())
    }
}
