//! The records of a Quake map that collision needs, laid out as on disk.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Contents;
use glam::Vec3;

use crate::bsp;

/// A plane, with a hint of its direction that is not relied on.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// The plane itself.
    pub plane: bsp::Plane,
    /// 0, 1 or 2 if its normal is +x, +y or +z, and otherwise 3 more than the nearest of those.
    pub kind: u32,
}

/// A fork of the tree that is drawn, which is also the hull for points.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// The plane that divides it.
    pub plane: u32,
    /// In front and behind: a node, or the complement of a leaf.
    pub children: [u16; 2],
    /// The low and high corners of its bounds.
    pub bounds: [[i16; 3]; 2],
    /// Its first face, and how many.
    pub faces: [u16; 2],
}

/// A fork of a hull for boxes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ClipNode {
    /// The plane that divides it.
    pub plane: u32,
    /// In front and behind: a clip node, or the low bits of a [`Filling`].
    pub children: [u16; 2],
}

/// A convex piece of space. Leaf 0 stands for all that is solid.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Leaf {
    /// What it is made of.
    pub filling: Filling,
    /// Where its packed row of the visibility data starts; negative if it sees everything.
    pub sight: i32,
    /// The low and high corners of its bounds.
    pub bounds: [[i16; 3]; 2],
    /// Its first entry in the list of faces, and how many.
    pub faces: [u16; 2],
    /// How loud each ambient sound is.
    pub ambience: [u8; 4],
}

/// The world (model 0) or an inline model.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    /// The low corner of its bounds.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Unused.
    pub origin: Vec3,
    /// Its first node, and then the first clip node of each hull for boxes.
    pub roots: [i32; 4],
    /// How many leaves it has, apart from leaf 0.
    pub leaf_count: u32,
    /// Its faces.
    pub faces: bsp::Span,
}

/// What a leaf is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Filling(pub i32);

#[expect(missing_docs, reason = "each is named after what it is")]
impl Filling {
    pub const EMPTY: Self = Self(-1);
    pub const SOLID: Self = Self(-2);
    pub const WATER: Self = Self(-3);
    pub const SLIME: Self = Self(-4);
    pub const LAVA: Self = Self(-5);
    pub const SKY: Self = Self(-6);
}

impl Filling {
    /// As Quake III's bits; `None` if the number means nothing.
    pub fn contents(self) -> Option<Contents> {
        Some(match self {
            Self::SOLID => Contents::SOLID,
            // Currents are water that moves.
            Self::WATER | Self(-14..=-9) => Contents::WATER,
            Self::SLIME => Contents::SLIME,
            Self::LAVA => Contents::LAVA,
            Self::SKY => Contents::SKY | Contents::SOLID,
            Self(-16..=-1) => Contents::empty(),
            _ => return None,
        })
    }
}
