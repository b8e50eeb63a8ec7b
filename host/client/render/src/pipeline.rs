//! Describes pipelines. A description holds only what changes the code; all numbers are uniforms.

use std::collections::HashMap;

use fragbox_assets::script::{AlphaTest, Blend, MAX_DEFORMS, Shape};

/// The most stages that are drawn in one pass.
pub const MAX_LAYERS: usize = 4;
/// Each costs a compilation.
pub const MAX_PIPELINES: usize = 768;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub paint: Paint,
    pub deforms: [Option<Motion>; MAX_DEFORMS],
    pub blend: Blend,
    pub depth_test: DepthTest,
    pub writes_depth: bool,
    pub two_sided: bool,
    pub polygon_offset: bool,
}

/// What a pipeline's fragments are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Paint {
    /// Stages of a material, combined.
    Layers {
        layers: [Option<LayerKey>; MAX_LAYERS],
        /// The alpha that comes out is how much of the background shows through them all.
        is_translucent: bool,
    },
    Fog,
    Light,
    #[default]
    ClearDepth,
    Flash,
    Ripple,
    Ramp,
}

impl Paint {
    /// How many textures it samples.
    pub fn texture_count(&self) -> usize {
        match self {
            Self::Layers { layers, .. } => layers.iter().flatten().filter(|layer| layer.source.is_some()).count(),
            Self::Ripple | Self::Ramp => 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthTest {
    #[default]
    Always,
    NoFurther,
    Equal,
}

/// A deform that the vertex shader does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    Wave(Shape),
    Bulge,
    Move,
    Normals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerKey {
    /// Of its texture coordinates. `None` if it has no texture.
    pub source: Option<Source>,
    pub is_turbulent: bool,
    pub colour: Varying,
    pub alpha: Varying,
    pub fade: Fade,
    /// How it is laid over the layers before it.
    pub blend: Blend,
    pub alpha_test: Option<AlphaTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Texture,
    Lightmap,
    Environment,
    Position,
}

/// The part of a colour that differs from vertex to vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Varying {
    None,
    Vertex,
    OneMinusVertex,
    Diffuse,
    Specular,
    Distance,
}

/// The channels by which a translucent layer vanishes into fog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fade {
    pub colour: bool,
    pub alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineId(pub u16);

impl PipelineId {
    pub const CLEAR_DEPTH: Self = Self(0);
    pub const FLASH: Self = Self(1);
    pub const RIPPLE: Self = Self(2);
    pub const RAMP: Self = Self(3);
}

/// Numbers each distinct description.
pub struct Pipelines {
    keys: Vec<PipelineKey>,
    ids: HashMap<PipelineKey, PipelineId>,
}

impl Default for Pipelines {
    fn default() -> Self {
        let cover = |paint| PipelineKey { paint, two_sided: true, ..PipelineKey::default() };
        let keys = vec![
            PipelineKey { writes_depth: true, ..cover(Paint::ClearDepth) },
            PipelineKey { blend: Blend::ALPHA, ..cover(Paint::Flash) },
            cover(Paint::Ripple),
            cover(Paint::Ramp),
        ];
        Self { keys, ids: HashMap::new() }
    }
}

impl Pipelines {
    /// `None` if it would be one too many.
    pub fn id(&mut self, key: PipelineKey) -> Option<PipelineId> {
        if !self.ids.contains_key(&key) && self.keys.len() < MAX_PIPELINES {
            self.ids.insert(key, PipelineId(self.keys.len() as u16));
            self.keys.push(key);
        }
        self.ids.get(&key).copied()
    }

    pub fn key(&self, id: PipelineId) -> &PipelineKey {
        &self.keys[usize::from(id.0)]
    }
}
