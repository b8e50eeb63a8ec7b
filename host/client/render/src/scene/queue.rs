//! Puts the pieces of a view in the order in which they are drawn.

use std::ops::Range;

use fragbox_assets::script::sort;

use crate::content::{Material, MaterialId, Moment};
use crate::draw_list::Rect;
use crate::view::Depth;
use crate::world::FogId;

/// Whatever comes after is not drawn.
const MAX_PIECES: usize = 1 << 20;

/// What pieces must share to be drawn at once.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub material: MaterialId,
    pub fog: Option<FogId>,
    pub instances: Range<u32>,
    pub moment: Moment,
    pub depth: Depth,
    /// Its vertices are the map's own, and stay on the GPU.
    pub is_resident: bool,
}

/// Where a piece's triangles come from.
#[derive(Clone, Copy, Debug)]
pub enum Geometry {
    Face(usize),
    Part {
        entity: EntityRef,
        level: usize,
        part: usize,
    },
    /// A sprite, a beam, or the stand-in for a model.
    Shape(EntityRef),
    Polygon(usize),
    Sky(Rect),
}

#[derive(Clone, Copy, Debug)]
pub enum EntityRef {
    Scene(usize),
    StaticKind(usize),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub batch: Batch,
    pub geometry: Geometry,
}

#[derive(Default)]
pub struct Queue {
    pieces: Vec<Piece>,
    /// Each ends in the number of its piece.
    keys: Vec<u128>,
    sorted: Vec<Piece>,
    passed_over: usize,
    /// For each material, the number of its first piece.
    first_pieces: Vec<Option<u32>>,
}

impl Queue {
    pub fn clear(&mut self, material_count: usize) {
        self.pieces.clear();
        self.keys.clear();
        self.passed_over = 0;
        self.first_pieces.clear();
        self.first_pieces.resize(material_count, None);
    }

    /// For so many more pieces.
    pub fn room(&self) -> usize {
        MAX_PIECES.saturating_sub(self.pieces.len() + self.passed_over)
    }

    /// A piece that is looked at and left out takes room too, so that the work of a view has a bound.
    pub fn pass_over(&mut self) {
        self.passed_over += 1;
    }

    /// `distance` is from the eye.
    pub fn push(&mut self, piece: Piece, material: &Material, distance: f32) {
        let batch = &piece.batch;
        let number = self.pieces.len() as u32;
        if self.room() == 0 {
            return;
        }
        let first = *self.first_pieces[usize::from(batch.material.0)].get_or_insert(number);
        let order = match material.sort {
            // The map is queued from near to far, so that the depth test spares most hidden pixels.
            sort::OPAQUE if batch.depth != Depth::Squeezed => first + 1,
            sort::UNDERWATER.. => !distance.to_bits(),
            _ => 0,
        };
        let fog = batch.fog.map_or(0, |fog| u32::from(fog.0) + 1);
        let fields = [
            ((material.sort * 256.0) as u16).into(),
            order,
            batch.material.0.into(),
            fog,
            batch.instances.start,
            number,
        ];
        self.keys.push(
            fields
                .into_iter()
                .zip([16, 32, 16, 8, 24, 32])
                .fold(0, |key, (field, bits)| key << bits | u128::from(field)),
        );
        self.pieces.push(piece);
    }

    /// The pieces in order, in runs that are drawn at once.
    pub fn runs(&mut self) -> impl Iterator<Item = &[Piece]> {
        self.keys.sort_unstable();
        self.sorted.clear();
        self.sorted.extend(self.keys.iter().map(|&key| self.pieces[key as u32 as usize].clone()));
        self.sorted.chunk_by(|a, b| a.batch == b.batch)
    }
}
