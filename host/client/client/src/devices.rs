//! What a client needs of a renderer and of a sound card.

use std::path::Path;

use fragbox_abi::Vec3;
use fragbox_abi::cgame::{FontInfo, MarkFragment, Orientation, PolyVert, RefDef, RefEntity};
use fragbox_assets::SearchPath;

/// Why a screen or a sound card has failed. The client only shows it.
pub type DeviceError = Box<dyn std::error::Error + Send + Sync>;

/// A light that lasts for one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub origin: Vec3,
    pub radius: f32,
    pub colour: Vec3,
    pub is_additive: bool,
}

/// A renderer. Most methods are the traps of the same names, and get a cgame's handles and numbers unchecked.
///
/// The defaults draw nothing and find nothing, which is all that a test needs.
#[allow(unused_variables)]
pub trait Screen {
    /// In pixels.
    fn size(&self) -> [u32; 2];
    fn resize(&mut self, size: [u32; 2]) {}
    fn name(&self) -> &str {
        ""
    }
    /// Forgets the map and every handle.
    fn reset(&mut self, files: SearchPath) {}
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn load_world(&mut self, path: &[u8]) -> Result<(), DeviceError> {
        Ok(())
    }
    fn register_model(&mut self, path: &[u8]) -> i32 {
        0
    }
    fn register_skin(&mut self, path: &[u8]) -> i32 {
        0
    }
    fn register_shader(&mut self, name: &[u8]) -> i32 {
        0
    }
    fn register_picture(&mut self, name: &[u8]) -> i32 {
        0
    }
    fn register_font(&mut self, point_size: i32) -> Option<Box<FontInfo>> {
        None
    }
    fn remap_shader(&mut self, old: &[u8], new: &[u8], time_offset: f32) {}

    fn model_bounds(&self, model: i32) -> [Vec3; 2] {
        [Vec3::ZERO; 2]
    }
    fn lerp_tag(&self, model: i32, frames: [i32; 2], fraction: f32, name: &[u8]) -> Option<Orientation> {
        None
    }
    /// The ambient colour, the directed colour and its direction.
    fn light_for_point(&self, point: Vec3) -> Option<[Vec3; 3]> {
        None
    }
    /// `room` is for points, and for fragments.
    fn mark_fragments(&mut self, corners: &[Vec3], projection: Vec3, room: [usize; 2]) -> (&[Vec3], &[MarkFragment]) {
        (&[], &[])
    }

    /// Starts a picture, dropping any that is unfinished. The time is for the shaders of 2D pictures.
    fn begin_frame(&mut self, milliseconds: i32) {}
    fn clear_scene(&mut self) {}
    fn add_entity(&mut self, entity: &RefEntity) {}
    fn add_polygon(&mut self, shader: i32, corners: &[PolyVert]) {}
    fn add_light(&mut self, light: Light) {}
    fn add_static_entity(&mut self, entity: &RefEntity) {}
    fn clear_static_entities(&mut self) {}
    fn set_post_effects(&mut self, flash: [f32; 4], wave: f32) {}
    fn render_scene(&mut self, view: &RefDef) {}
    fn set_colour(&mut self, colour: Option<[f32; 4]>) {}
    fn draw_picture(&mut self, rect: [f32; 4], texture: [f32; 4], shader: i32) {}
    fn present(&mut self) -> Result<(), DeviceError> {
        Ok(())
    }
    /// Writes the picture as a PNG.
    fn save(&mut self, path: &Path) -> Result<(), DeviceError> {
        Err("this screen has no picture".into())
    }
}

/// How loud a sound is, and from which side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mix {
    /// From 0 to 1.
    pub gain: f32,
    /// From -1 for the left to 1 for the right.
    pub pan: f32,
}

/// A sound that is playing. Dropping it ends it.
pub trait Voice {
    /// False once it has come to its end.
    fn adjust(&mut self, mix: Mix) -> bool;
}

/// A sound card. Files are WAV or Ogg, and come from strangers.
pub trait Speakers {
    /// Decodes a sound, and gives its number.
    fn load(&mut self, file: Vec<u8>) -> Result<usize, DeviceError>;
    /// Forgets them all.
    fn reset(&mut self);
    fn play(&mut self, clip: usize, repeat: bool, mix: Mix) -> Option<Box<dyn Voice>>;
    /// Plays a long file, decoding it on the way.
    fn stream(&mut self, file: Vec<u8>, repeat: bool, mix: Mix) -> Result<Box<dyn Voice>, DeviceError>;
}
