//! Draws Quake III scenes with wgpu. So far this is the interface alone: it draws nothing.
#![allow(unused_variables)]

use fragbox_abi::Vec3;
use fragbox_abi::cgame::{FontInfo, MarkFragment, Orientation, PolyVert, RefDef, RefEntity};
use fragbox_assets::SearchPath;
pub use image::RgbImage as Picture;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RenderError(String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub overbright: bool,
    pub gamma: f32,
    pub vsync: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { overbright: false, gamma: 1.0, vsync: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub ambient: Vec3,
    pub directed: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub origin: Vec3,
    pub radius: f32,
    pub colour: Vec3,
    pub is_additive: bool,
}

pub struct Renderer {
    size: [u32; 2],
}

impl Renderer {
    pub fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        size: [u32; 2],
        settings: Settings,
    ) -> Result<Self, RenderError> {
        Ok(Self { size })
    }
    pub fn offscreen(size: [u32; 2], settings: Settings) -> Result<Self, RenderError> {
        Ok(Self { size })
    }
    pub fn name(&self) -> &str {
        ""
    }
    pub fn size(&self) -> [u32; 2] {
        self.size
    }
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }
    pub fn reset(&mut self, files: SearchPath) {}
    pub fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
    pub fn load_world(&mut self, path: &[u8]) -> Result<(), RenderError> {
        Ok(())
    }
    pub fn register_model(&mut self, path: &[u8]) -> i32 {
        0
    }
    pub fn register_skin(&mut self, path: &[u8]) -> i32 {
        0
    }
    pub fn register_shader(&mut self, name: &[u8]) -> i32 {
        0
    }
    pub fn register_picture(&mut self, name: &[u8]) -> i32 {
        0
    }
    pub fn register_font(&mut self, point_size: i32) -> Option<Box<FontInfo>> {
        None
    }
    pub fn remap_shader(&mut self, old: &[u8], new: &[u8], time_offset: f32) {}
    pub fn model_bounds(&self, model: i32) -> [Vec3; 2] {
        [Vec3::ZERO; 2]
    }
    pub fn lerp_tag(&self, model: i32, from: i32, to: i32, fraction: f32, name: &[u8]) -> Option<Orientation> {
        None
    }
    pub fn light_for_point(&self, point: Vec3) -> Option<PointLight> {
        None
    }
    pub fn in_pvs(&self, a: Vec3, b: Vec3) -> bool {
        true
    }
    pub fn next_entity_token(&mut self) -> Option<&[u8]> {
        None
    }
    pub fn mark_fragments(
        &mut self,
        corners: &[Vec3],
        projection: Vec3,
        max_points: usize,
        max_fragments: usize,
    ) -> (&[Vec3], &[MarkFragment]) {
        (&[], &[])
    }
    pub fn clear_scene(&mut self) {}
    pub fn add_entity(&mut self, entity: &RefEntity) {}
    pub fn add_polygon(&mut self, shader: i32, corners: impl IntoIterator<Item = PolyVert>) {}
    pub fn add_light(&mut self, light: Light) {}
    pub fn add_static_entity(&mut self, entity: &RefEntity) {}
    pub fn clear_static_entities(&mut self) {}
    pub fn set_post_effects(&mut self, flash: [f32; 4], wave: f32) {}
    pub fn render_scene(&mut self, view: &RefDef) {}
    pub fn set_colour(&mut self, colour: Option<[f32; 4]>) {}
    pub fn draw_picture(&mut self, rect: [f32; 4], texture: [f32; 4], shader: i32) {}
    pub fn begin_frame(&mut self, milliseconds: i32) {}
    pub fn present(&mut self) -> Result<(), RenderError> {
        Ok(())
    }
    pub fn capture(&mut self) -> Result<Picture, RenderError> {
        Ok(Picture::new(self.size[0], self.size[1]))
    }
}
