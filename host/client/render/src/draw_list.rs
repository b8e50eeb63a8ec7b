//! One frame, as the GPU will be given it. Its buffers are kept from frame to frame.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fragbox_abi::cgame::RefEntity;
use fragbox_assets::bsp::Vertex;
use fragbox_assets::script::MAX_DEFORMS;
use glam::{IVec2, Mat3, Mat4, Vec3, Vec4};

use crate::PointLight;
use crate::content::Texture;
use crate::pipeline::{MAX_LAYERS, PipelineId};

// What a frame holds at most. Whatever comes after is not drawn.
const MAX_DRAWS: usize = 1 << 15;
const MAX_VERTICES: usize = 1 << 20;
const MAX_INDICES: usize = 1 << 23;
const MAX_INSTANCES: usize = 1 << 20;

/// The two triangles of a quad whose corners go clockwise.
pub const QUAD: [u32; 6] = [0, 1, 3, 3, 1, 2];

/// Pixels from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub low: IVec2,
    pub high: IVec2,
}

impl Rect {
    pub const EMPTY: Self = Self { low: IVec2::MAX, high: IVec2::MIN };

    pub fn of_size(size: [u32; 2]) -> Self {
        Self { low: IVec2::ZERO, high: glam::UVec2::from(size).as_ivec2() }
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpge(self.high).any()
    }

    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn union(self, other: Self) -> Self {
        if other.is_empty() { self } else { Self { low: self.low.min(other.low), high: self.high.max(other.high) } }
    }
}

/// The picture that a draw goes to. They are drawn in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// A view that will be rippled onto the screen.
    Aside,
    /// The screen, before any change of brightness.
    #[default]
    Screen,
    /// The screen, after it.
    Ramped,
}

/// Where one copy of a mesh stands, and how it is lit.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub axis: Mat3,
    pub origin: Vec3,
    ambient: Vec3,
    directed: Vec3,
    /// In the mesh's own axes.
    towards_light: Vec3,
}

impl Instance {
    /// It has no light, so `rgbGen lightingDiffuse` is black on the map's own faces, as in the stock client.
    const WORLD: Self = Self {
        axis: Mat3::IDENTITY,
        origin: Vec3::ZERO,
        ambient: Vec3::ZERO,
        directed: Vec3::ZERO,
        towards_light: Vec3::Z,
    };

    pub fn new(entity: &RefEntity, PointLight { ambient, directed, direction }: PointLight) -> Self {
        let axis = Mat3::from_cols(entity.axis[0], entity.axis[1], entity.axis[2]);
        let (ambient, directed) = (ambient / 255.0, directed / 255.0);
        let placed = Self { axis, origin: entity.origin, ambient, directed, towards_light: direction };
        Self { towards_light: placed.local_direction(direction), ..placed }
    }

    pub fn local_direction(&self, direction: Vec3) -> Vec3 {
        (self.axis.transpose() * direction).normalize_or_zero()
    }

    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.axis.transpose() * (point - self.origin)
    }
}

/// The numbers of one layer. `common.wgsl` says what each means.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LayerUniforms {
    pub coordinates: [Vec4; 2],
    pub turbulence: [Vec4; 2],
    pub tint: Vec4,
}

/// The numbers of one draw.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub clip_from_world: Mat4,
    pub eye: Vec4,
    pub fog_distance: Vec4,
    pub fog_depth: Vec4,
    pub deforms: [Vec4; MAX_DEFORMS],
    pub layers: [LayerUniforms; MAX_LAYERS],
    /// Up to a size at multiples of which every GPU can bind.
    pub padding: [Vec4; 2],
}

const _: () = assert!(size_of::<Uniforms>() == 512);

/// What is drawn, and where.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Its vertices are the map's, not the frame's.
    pub is_resident: bool,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    pub scissor: Rect,
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub target: Target,
    pub pipeline: PipelineId,
    pub textures: [Option<Texture>; MAX_LAYERS],
    pub mesh: Mesh,
}

#[derive(Default)]
pub struct DrawList {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub instances: Vec<Instance>,
    /// One for each draw.
    pub uniforms: Vec<Uniforms>,
    pub draws: Vec<Draw>,
    /// Where the coming draws go.
    pub target: Target,
}

impl DrawList {
    /// The one instance of whatever is given in the world's own coordinates.
    pub const IN_PLACE: Range<u32> = 0..1;

    /// Starts a frame, with only the vertices of [`Self::cover`] and [`Self::nothing`].
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.instances.clear();
        self.uniforms.clear();
        self.draws.clear();
        self.target = Target::Screen;
        let corners = [[-1.0, 1.0, 0.0], [3.0, 1.0, 0.0], [-1.0, -3.0, 0.0]];
        let corners = corners.map(|corner| Vertex { position: corner.into(), ..Vertex::default() });
        self.add(corners.into_iter(), [0, 1, 2, 0, 0, 0].into_iter());
        self.instances.push(Instance::WORLD);
    }

    /// A triangle in clip space that covers a rectangle.
    pub fn cover(scissor: Rect) -> Mesh {
        Mesh { is_resident: false, indices: 0..3, instances: Self::IN_PLACE, scissor }
    }

    /// A triangle that covers no pixel.
    pub fn nothing() -> Mesh {
        Mesh { indices: 3..6, ..Self::cover(Rect::of_size([1, 1])) }
    }

    pub fn next_index(&self) -> u32 {
        self.indices.len() as u32
    }

    /// Adds triangles, whose corners count from the first of their vertices.
    pub fn add(
        &mut self,
        vertices: impl ExactSizeIterator<Item = Vertex>,
        indices: impl ExactSizeIterator<Item = u32>,
    ) {
        let first = self.vertices.len();
        if first + vertices.len() <= MAX_VERTICES && self.indices.len() + indices.len() <= MAX_INDICES {
            self.vertices.extend(vertices);
            self.indices.extend(indices.map(|index| first as u32 + index));
        }
    }

    /// Adds a quad whose corners go clockwise.
    pub fn add_quad(&mut self, corners: [Vertex; 4]) {
        self.add(corners.into_iter(), QUAD.into_iter());
    }

    /// Adds triangles of the map's vertices.
    pub fn add_resident(&mut self, indices: &[u32]) {
        if self.indices.len() + indices.len() <= MAX_INDICES {
            self.indices.extend_from_slice(indices);
        }
    }

    pub fn add_instances(&mut self, instances: impl IntoIterator<Item = Instance>) -> Range<u32> {
        let first = self.instances.len();
        self.instances.extend(instances.into_iter().take(MAX_INSTANCES - first));
        first as u32..self.instances.len() as u32
    }

    pub fn is_full(&self) -> bool {
        self.draws.len() >= MAX_DRAWS
    }

    pub fn has_room_for_quad(&self) -> bool {
        self.vertices.len() + 4 <= MAX_VERTICES && self.indices.len() + QUAD.len() <= MAX_INDICES
    }

    pub fn draw(
        &mut self,
        pipeline: PipelineId,
        textures: [Option<Texture>; MAX_LAYERS],
        mesh: &Mesh,
        with: &Uniforms,
    ) {
        // The change of brightness comes last, and a frame without it would flicker.
        let has_room = !self.is_full() || self.target == Target::Ramped;
        if has_room && !mesh.indices.is_empty() && !mesh.instances.is_empty() && !mesh.scissor.is_empty() {
            self.draws.push(Draw { target: self.target, pipeline, textures, mesh: mesh.clone() });
            self.uniforms.push(*with);
        }
    }

    /// Draws with a pipeline that needs one texture at most, and only its first layer's numbers.
    pub fn draw_cover(&mut self, pipeline: PipelineId, texture: Option<Texture>, area: Rect, layer: LayerUniforms) {
        let mut uniforms = Uniforms::default();
        uniforms.layers[0] = layer;
        self.draw(pipeline, [texture, None, None, None], &Self::cover(area), &uniforms);
    }

    /// Makes an area ready for a new view. A draw does that, since a new render pass would stall a software driver.
    pub fn clear_depth(&mut self, area: Rect) {
        let earlier = self.draws.iter().filter(|draw| draw.target == self.target);
        let used = earlier.fold(Rect::EMPTY, |used, draw| used.union(draw.mesh.scissor));
        self.draw_cover(PipelineId::CLEAR_DEPTH, None, area.within(used), LayerUniforms::default());
    }
}
