//! Shader scripts: how a material is built up from textures.

mod library;
mod parse;
mod words;

use std::f64::consts::TAU;

use glam::{Affine2, Vec3};
pub(crate) use library::definitions;
pub use library::{ScriptLibrary, material_name};

/// The most stages in a script, and the most pictures in an animation.
pub const MAX_STAGES: usize = 8;
/// The most deforms in a script. Further ones are ignored.
pub const MAX_DEFORMS: usize = 3;
/// The most `tcMod`s in a stage. Further ones are ignored.
pub const MAX_TEXTURE_MODS: usize = 4;

/// Why a definition cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ScriptError {
    #[error("its script has no closing brace")]
    Unclosed,
    #[error("its script is over {} KiB", library::MAX_DEFINITION >> 10)]
    TooLong,
    #[error("its script has over {MAX_STAGES} stages")]
    TooManyStages,
    #[error("its script has no stage, and is neither sky nor fog")]
    Empty,
}

/// One definition. Keywords for the editor and the map compiler, and unknown ones, are passed over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// Drawn in order, each over the last.
    pub stages: Vec<Stage>,
    /// Applied in order.
    pub deforms: Vec<Deform>,
    /// Which sides are drawn.
    pub sides: Sides,
    /// Its place in the drawing order, if it states one. See [`sort`].
    pub sort: Option<f32>,
    /// It is pulled towards the viewer, to lie on another surface.
    pub polygon_offset: bool,
    /// Its textures have no smaller copies.
    pub no_mipmaps: bool,
    /// Dynamic lights leave it alone.
    pub unlit: bool,
    /// It is the surface of a volume of fog.
    pub bounds_fog: bool,
    /// What that fog is like.
    pub fog: Option<Fog>,
    /// It shows a sky, whose clouds the stages are.
    pub sky: Option<Sky>,
}

/// The named places in the drawing order.
#[expect(missing_docs, reason = "each is what its name says")]
pub mod sort {
    pub const PORTAL: f32 = 1.0;
    pub const SKY: f32 = 2.0;
    pub const OPAQUE: f32 = 3.0;
    pub const DECAL: f32 = 4.0;
    pub const SEE_THROUGH: f32 = 5.0;
    pub const BANNER: f32 = 6.0;
    pub const FOG: f32 = 7.0;
    pub const UNDERWATER: f32 = 8.0;
    pub const BLENDED: f32 = 9.0;
    pub const ADDITIVE: f32 = 10.0;
    pub const NEAREST: f32 = 16.0;
}

/// The sides of a triangle that are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Sides {
    #[default]
    Front,
    Back,
    Both,
}

/// A fog's look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// From 0 to 1.
    pub colour: Vec3,
    /// How much of it hides everything.
    pub opaque_depth: f32,
}

/// A sky's look.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// The stem of the six pictures of its box.
    pub box_name: Option<String>,
    /// Low clouds curve more.
    pub cloud_height: f32,
}

/// One texture, and how it is laid over what is there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// What it shows.
    pub map: Map,
    /// How it is combined.
    pub blend: Blend,
    /// Which of its pixels count.
    pub alpha_test: Option<AlphaTest>,
    /// It hides what is drawn behind it later.
    pub writes_depth: bool,
    /// It is drawn only where an earlier stage wrote the depth.
    pub equal_depth: bool,
    /// What tints it.
    pub colour: ColourGen,
    /// What scales its alpha.
    pub alpha: AlphaGen,
    /// Where its texture coordinates come from.
    pub coordinates: Coordinates,
    /// What moves them, in order.
    pub mods: Vec<TextureMod>,
}

/// What a stage shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Map {
    /// Plain white.
    #[default]
    White,
    /// The surface's baked light.
    Lightmap,
    /// One picture, or several in turn.
    Images {
        /// At least one.
        paths: Vec<String>,
        /// Pictures a second.
        rate: f32,
        /// The edge goes on for ever, in place of a repeat.
        clamped: bool,
    },
}

/// The result is the stage times `source`, plus what is there times `destination`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "see the type")]
pub struct Blend {
    pub source: Factor,
    pub destination: Factor,
}

#[expect(missing_docs, reason = "each is what its name says")]
impl Blend {
    pub const REPLACE: Self = Self { source: Factor::One, destination: Factor::Zero };
    pub const ADD: Self = Self { source: Factor::One, destination: Factor::One };
    pub const FILTER: Self = Self { source: Factor::Destination, destination: Factor::Zero };
    pub const ALPHA: Self = Self { source: Factor::SourceAlpha, destination: Factor::OneMinusSourceAlpha };
}

impl Default for Blend {
    fn default() -> Self {
        Self::REPLACE
    }
}

/// A blend factor of OpenGL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Factor {
    Zero,
    One,
    Source,
    OneMinusSource,
    SourceAlpha,
    OneMinusSourceAlpha,
    Destination,
    OneMinusDestination,
    DestinationAlpha,
    OneMinusDestinationAlpha,
}

/// The alphas that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum AlphaTest {
    AboveZero,
    BelowHalf,
    AtLeastHalf,
}

/// `rgbGen`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is named after its keyword")]
pub enum ColourGen {
    #[default]
    IdentityLighting,
    Identity,
    Constant(Vec3),
    Wave(Wave),
    Entity,
    OneMinusEntity,
    Vertex,
    ExactVertex,
    OneMinusVertex,
    LightingDiffuse,
}

/// `alphaGen`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is named after its keyword")]
pub enum AlphaGen {
    #[default]
    Identity,
    Constant(f32),
    Wave(Wave),
    Entity,
    OneMinusEntity,
    Vertex,
    OneMinusVertex,
    LightingSpecular,
    /// Opaque from this distance on.
    Portal(f32),
}

/// `tcGen`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is named after its keyword")]
pub enum Coordinates {
    #[default]
    Texture,
    Lightmap,
    Environment,
    Vector([Vec3; 2]),
}

/// `tcMod`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureMod {
    /// `scale` or `transform`.
    Transform(Affine2),
    /// Textures a second.
    Scroll([f32; 2]),
    /// As fast as the entity says.
    EntityScroll,
    /// Degrees a second, about the middle.
    Rotate(f32),
    /// About the middle.
    Stretch(Wave),
    /// Each vertex circles on its own.
    Turbulence(Wave),
}

/// `deformVertexes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deform {
    /// Along the normal.
    Wave {
        /// Periods for each unit of x + y + z.
        spread: f32,
        /// How far.
        wave: Wave,
    },
    /// Along the normal, by a sine of the first texture coordinate.
    Bulge {
        /// Radians for each repeat of the texture.
        width: f32,
        /// How far.
        height: f32,
        /// Radians a second.
        speed: f32,
    },
    /// All vertices alike, along a vector.
    Move(Vec3, Wave),
    /// Shakes the normals.
    Normals {
        /// How much.
        amplitude: f32,
        /// How fast.
        frequency: f32,
    },
    /// Each quad faces the viewer.
    Sprite,
    /// Each quad turns to the viewer about its long axis.
    AxialSprite,
}

/// The shape of a [`Wave`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after its keyword")]
pub enum Shape {
    #[default]
    Sine,
    Triangle,
    Square,
    Sawtooth,
    InverseSawtooth,
    Noise,
}

/// A number that changes with time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is named as in a script")]
pub struct Wave {
    pub shape: Shape,
    pub base: f32,
    pub amplitude: f32,
    pub phase: f32,
    pub frequency: f32,
}

impl Wave {
    /// How far through a period it is, from 0 to 1.
    pub fn progress(&self, seconds: f64) -> f64 {
        (f64::from(self.phase) + seconds * f64::from(self.frequency)).rem_euclid(1.0)
    }

    /// Its value.
    pub fn at(&self, seconds: f64) -> f32 {
        let progress = self.progress(seconds);
        let unit = match self.shape {
            Shape::Sine => (progress * TAU).sin(),
            Shape::Triangle => 1.0 - 4.0 * ((progress + 0.25).fract() - 0.5).abs(),
            Shape::Square => 1.0_f64.copysign(0.5 - progress),
            Shape::Sawtooth => progress,
            Shape::InverseSawtooth => 1.0 - progress,
            Shape::Noise => noise((seconds + f64::from(self.phase)) * f64::from(self.frequency)),
        };
        self.base + self.amplitude * unit as f32
    }
}

/// Wanders between -1 and 1, through an arbitrary value at each whole number.
fn noise(place: f64) -> f64 {
    let [from, to] = [0.0, 1.0].map(|step| (((place.floor() + step) * 12.9898).sin() * 43758.5453).fract());
    from + (to - from) * (place - place.floor())
}
