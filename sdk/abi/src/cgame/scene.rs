//! What a cgame asks to have drawn. Models, skins and shaders are handles, with 0 for none.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

numbered! {
    /// What a [`RefEntity`] is.
    EntityKind {
        /// An MD3 or an inline model.
        Model = 0,
        /// A square of `radius` that faces the viewer.
        Sprite = 2,
        /// A plain red beam to `old_origin`.
        Beam = 3,
        /// A ribbon to `old_origin`.
        RailCore = 4,
        /// Discs along the way to `old_origin`.
        RailRings = 5,
        /// Four crossed ribbons to `old_origin`.
        Lightning = 6,
        /// Tells a portal surface near `origin` that its camera is at `old_origin`; a mirror if they are equal.
        PortalSurface = 7,
    }
}

flag_word! {
    /// How a [`RefEntity`] is drawn.
    RenderFlags {
        /// Never quite dark.
        MIN_LIGHT = 0x1;
        /// Only in mirrors and portals, as the viewer's own body is.
        THIRD_PERSON = 0x2;
        /// Never in them.
        FIRST_PERSON = 0x4;
        /// With its depth squeezed, so that the view weapon stays out of walls.
        DEPTH_HACK = 0x8;
        /// A crosshair in the world.
        CROSSHAIR = 0x10;
        /// It casts no shadow.
        NO_SHADOW = 0x40;
        /// Lit as at `lighting_origin`.
        LIGHTING_ORIGIN = 0x80;
        /// Its shadow falls at the height `shadow_plane`.
        SHADOW_PLANE = 0x100;
        /// Frame numbers wrap round.
        WRAP_FRAMES = 0x200;
    }
}

flag_word! {
    /// How a [`RefDef`] is drawn.
    ViewFlags {
        /// Without the map, as for a model in the status bar.
        NO_WORLD = 0x1;
        /// The viewer is in a teleporter.
        HYPERSPACE = 0x4;
    }
}

/// One thing in a scene.
#[doc(alias = "refEntity_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct RefEntity {
    /// An [`EntityKind`].
    pub kind: i32,
    /// How it is drawn.
    pub flags: RenderFlags,
    /// Its model.
    pub model: i32,
    /// See [`RenderFlags::LIGHTING_ORIGIN`].
    pub lighting_origin: Vec3,
    /// See [`RenderFlags::SHADOW_PLANE`].
    pub shadow_plane: f32,
    /// Forward, left and up.
    pub axis: [Vec3; 3],
    /// Non-zero if the axes also scale it.
    pub scaled_axes: i32,
    /// Where it is.
    pub origin: Vec3,
    /// The model's frame.
    pub frame: i32,
    /// The other end of a beam.
    pub old_origin: Vec3,
    /// The frame that it is leaving.
    pub old_frame: i32,
    /// How much of `old_frame` is left, from 1 to 0.
    pub back_lerp: f32,
    /// Which of the model's own shaders to use.
    pub skin_number: i32,
    /// A skin in place of those.
    pub skin: i32,
    /// One shader in place of all.
    pub shader: i32,
    /// Red, green, blue and alpha, for shaders that take the entity's colour.
    pub colour: [u8; 4],
    /// For shaders that take the entity's scroll.
    pub tex_coord: [f32; 2],
    /// The time from which its shaders count, in seconds.
    pub shader_time: f32,
    /// A sprite's size.
    pub radius: f32,
    /// A sprite's turn, in degrees.
    pub rotation: f32,
}

/// A view of a scene.
#[doc(alias = "refdef_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct RefDef {
    /// Its left edge, in pixels.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    /// In degrees.
    pub fov_x: f32,
    /// In degrees.
    pub fov_y: f32,
    /// The eye.
    pub origin: Vec3,
    /// Forward, left and up.
    pub axis: [Vec3; 3],
    /// For shaders, in milliseconds.
    pub time: i32,
    /// How it is drawn.
    pub flags: ViewFlags,
    /// A set bit hides that area.
    pub area_mask: [u8; 32],
    /// For shaders that draw text.
    pub text: [[u8; 32]; 8],
}

/// A corner of a polygon.
#[doc(alias = "polyVert_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct PolyVert {
    /// Where it is.
    pub position: Vec3,
    /// Where in the texture.
    pub tex_coord: [f32; 2],
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
}

/// A model's tag.
#[doc(alias = "orientation_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Orientation {
    /// Where it is in the model.
    pub origin: Vec3,
    /// Forward, left and up.
    pub axis: [Vec3; 3],
}

/// One polygon of a mark that has been clipped to the map.
#[doc(alias = "markFragment_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct MarkFragment {
    /// Where its corners start among the points.
    pub first_point: i32,
    /// How many there are.
    pub point_count: i32,
}

/// The display.
#[doc(alias = "glconfig_t")]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct GlConfig {
    /// The renderer's name, up to a NUL.
    pub renderer: [u8; 1024],
    /// The vendor, the version and the extensions, which are left empty.
    pub other_names: [u8; 10240],
    /// In pixels.
    pub max_texture_size: i32,
    /// Textures at once.
    pub texture_units: i32,
    /// For a pixel's colour.
    pub colour_bits: i32,
    /// For its depth.
    pub depth_bits: i32,
    /// For its stencil.
    pub stencil_bits: i32,
    /// The kinds of driver and hardware, and three of their features. All are 0.
    pub hardware: [i32; 5],
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    /// Width over height.
    pub aspect: f32,
    /// Refresh rate, full screen, stereo and a second thread. All are 0.
    pub mode: [i32; 4],
}

/// A font of Team Arena's menus.
#[doc(alias = "fontInfo_t")]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FontInfo {
    /// For each byte: seven measures, four texture coordinates, a shader and that shader's name.
    pub glyphs: [[i32; 20]; 256],
    /// The size of a glyph's pixel.
    pub scale: f32,
    /// Its file, up to a NUL.
    pub name: [u8; 64],
}
