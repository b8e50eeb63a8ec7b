//! Draws Quake III scenes with wgpu, to a window or to a picture.
//!
//! [`Renderer`] has a method for each of a cgame's drawing traps. Handles, numbers and files all come from strangers:
//! a bad one gives a placeholder or is dropped, and everything that they can make it hold has a limit.
//!
//! `content` loads what is registered and `world` the map. `scene` and `flat` turn a frame's calls into a `draw_list`,
//! and `gpu`, the only part that knows wgpu, plays that list.
#![warn(missing_docs)]

mod content;
mod draw_list;
mod flat;
mod gpu;
mod pipeline;
mod post;
mod renderer;
mod scene;
mod view;
mod world;

use glam::Vec3;
/// A frame that has been read back.
pub use image::RgbImage as Picture;
pub use renderer::Renderer;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// There is nothing to draw with.
    #[error("no graphics adapter was found; without a GPU, install Mesa's Vulkan drivers ({0})")]
    NoAdapter(String),
    /// The driver refused or failed.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// A map cannot be drawn.
    #[error("cannot load {path}: {cause}")]
    Map {
        /// Its file.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
}

/// How frames are shown. The defaults look like the stock client in a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Lets light make a texture up to twice as bright as it is, as the stock client does on a full screen.
    pub overbright: bool,
    /// From 0.5 to 3. Above 1 lightens the dark tones.
    pub gamma: f32,
    /// Waits for the display before each frame.
    pub vsync: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { overbright: false, gamma: 1.0, vsync: true }
    }
}

/// The light at a point. Colours run from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// What comes from all around.
    pub ambient: Vec3,
    /// What comes from one direction.
    pub directed: Vec3,
    /// Towards where that comes from.
    pub direction: Vec3,
}

/// A light that lasts for one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub origin: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// From 0 to 1.
    pub colour: Vec3,
    /// It adds its colour to a surface, in place of brightening the surface's own.
    pub is_additive: bool,
}

/// The size of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workload {
    /// Calls to the driver.
    pub draws: usize,
    /// In all of those together.
    pub triangles: usize,
}
