//! The records of an IBSP 46 file, laid out as on disk.

use std::ops::Range;

use bstr::ByteSlice;
use bytemuck::{Pod, Zeroable};
use fragbox_abi::{Contents, SurfaceFlags};
use glam::Vec3;

/// A run of records in another lump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first of them. It means nothing if there are none.
    pub first: u32,
    /// How many.
    pub count: u32,
}

impl Span {
    /// The records' indexes.
    pub fn range(self) -> Range<usize> {
        if self.count == 0 { 0..0 } else { self.first as usize..self.first as usize + self.count as usize }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start as u32, count: range.len() as u32 }
    }
}

/// A material.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Shader {
    /// Its name, padded with NULs.
    pub name: [u8; 64],
    /// What a face of it is like.
    pub surface_flags: SurfaceFlags,
    /// What a brush or patch of it is made of.
    pub contents: Contents,
}

/// The points whose dot product with `normal` is `dist`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Points to the front.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub dist: f32,
}

impl Plane {
    /// How far a point is in front of it.
    #[inline]
    pub fn distance(self, point: Vec3) -> f32 {
        // In the order that ioquake3's Linux build adds them, to get the same bits.
        let terms = point * self.normal;
        (terms.x + terms.y) + (terms.z - self.dist)
    }

    /// The same plane, facing the other way.
    #[inline]
    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, dist: -self.dist }
    }
}

/// A fork of the tree. Node 0 is the root.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// The plane that divides it.
    pub plane: u32,
    /// What lies in front and behind, as [`Child`] decodes it.
    pub children: [i32; 2],
    /// The low corner of its bounds.
    pub mins: [i32; 3],
    /// The high corner.
    pub maxs: [i32; 3],
}

/// What lies on one side of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    /// Another node.
    Node(usize),
    /// A leaf.
    Leaf(usize),
}

impl From<i32> for Child {
    #[inline]
    fn from(raw: i32) -> Self {
        if raw >= 0 { Self::Node(raw as usize) } else { Self::Leaf(!raw as usize) }
    }
}

impl From<Child> for i32 {
    fn from(child: Child) -> Self {
        match child {
            Child::Node(index) => index as i32,
            Child::Leaf(index) => !(index as i32),
        }
    }
}

/// A convex piece of space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Leaf {
    /// Its row and column in the visibility data; negative in solid.
    pub cluster: i32,
    /// The region that doors can shut it into; negative in solid.
    pub area: i32,
    /// The low corner of its bounds.
    pub mins: [i32; 3],
    /// The high corner.
    pub maxs: [i32; 3],
    /// Its entries in `leaf_surfaces`.
    pub surfaces: Span,
    /// Its entries in `leaf_brushes`.
    pub brushes: Span,
}

/// The world (model 0) or an inline model.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    /// The low corner of its bounds.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Its surfaces.
    pub surfaces: Span,
    /// Its brushes.
    pub brushes: Span,
}

/// A convex solid.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Brush {
    /// Its sides. The first six are its bounding box: -x, +x, -y, +y, -z, +z.
    pub sides: Span,
    /// Gives its contents.
    pub shader: u32,
}

/// One side of a brush.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BrushSide {
    /// Faces out of the brush.
    pub plane: u32,
    /// Gives its surface flags.
    pub shader: u32,
}

/// A corner of a surface, or a control point of a patch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its place on the texture.
    pub texture: [f32; 2],
    /// Its place on the lightmap.
    pub lightmap: [f32; 2],
    /// Points out of the surface.
    pub normal: Vec3,
    /// Its light: red, green, blue and alpha.
    pub colour: [u8; 4],
}

/// A volume of fog.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Fog {
    /// Its shader's name, padded with NULs.
    pub shader: [u8; 64],
    /// Its shape; negative for fog everywhere.
    pub brush: i32,
    /// The side of that brush that can be seen, or -1.
    pub visible_side: i32,
}

/// How a surface's vertices are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SurfaceKind(pub u32);

impl SurfaceKind {
    /// A flat polygon.
    pub const PLANAR: Self = Self(1);
    /// A grid of quadratic Bezier control points. The only kind that collides.
    pub const PATCH: Self = Self(2);
    /// Any triangles.
    pub const TRIANGLES: Self = Self(3);
    /// A point of light.
    pub const FLARE: Self = Self(4);
}

/// Something that is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// Its material.
    pub shader: u32,
    /// The fog that it is in. Map compilers leave numbers here that name no fog, which mean none.
    pub fog: i32,
    /// How its vertices are to be read.
    pub kind: SurfaceKind,
    /// Its vertices.
    pub vertices: Span,
    /// Its triangles, whose corners count from its first vertex.
    pub indexes: Span,
    /// Its lightmap, which may be a file beside the map; negative for none.
    pub lightmap: i32,
    /// Its place on that lightmap: x, y, width and height.
    pub lightmap_rect: [i32; 4],
    /// Where that place starts in the world.
    pub lightmap_origin: Vec3,
    /// The lightmap's two axes and the normal. A patch has its bounds in the first two.
    pub lightmap_axes: [Vec3; 3],
    /// A patch's control points in a row, and its rows.
    pub patch_size: [u32; 2],
}

/// 128 by 128 texels of red, green and blue.
pub type Lightmap = [[[u8; 3]; 128]; 128];

/// The light at one point of the grid that models are lit from.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GridLight {
    /// What comes from all around.
    pub ambient: [u8; 3],
    /// What comes from one direction.
    pub directed: [u8; 3],
    /// That direction, in 256ths of a turn: from straight up, and around z.
    pub direction: [u8; 2],
}

/// Which clusters may see which. With no clusters, all see all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Visibility {
    /// The number of rows.
    pub clusters: usize,
    /// The length of each.
    pub row_bytes: usize,
    /// Bit `b & 7` of byte `b >> 3` in row `a` is set if `a` may see `b`.
    pub rows: Vec<u8>,
}

/// The bytes before the first NUL.
pub(super) fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.find_byte(0).unwrap_or(bytes.len())]
}
