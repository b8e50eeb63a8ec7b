//! From what a cgame adds to a scene, to draws.
//!
//! [`gather`] queues the pieces that a view may see, [`queue`] puts them in order, and [`emit`] draws each run of
//! pieces that are alike.

mod emit;
mod gather;
mod lighting;
mod portal;
mod queue;
mod shapes;
mod sky;
mod statics;
mod turning;

use std::ops::Range;

use fragbox_abi::cgame::{PolyVert, RefEntity};
use fragbox_assets::bsp::Vertex;
use glam::Vec3;
use queue::Queue;
pub use statics::{MAX_STATICS, Statics};

use crate::Light;
use crate::content::{Content, MaterialId};
use crate::draw_list::DrawList;
use crate::view::View;
use crate::world::{Sight, World};

// What a scene holds at most. Whatever comes after is dropped.
const MAX_ENTITIES: usize = 1 << 13;
const MAX_POLYGON_CORNERS: usize = 1 << 17;
const MAX_LIGHTS: usize = 32;

/// What has been added since the last view was drawn.
#[derive(Default)]
pub struct Scene {
    entities: Vec<RefEntity>,
    polygons: Vec<(MaterialId, Range<usize>)>,
    corners: Vec<Vertex>,
    lights: Vec<Light>,
}

impl Scene {
    pub fn clear(&mut self) {
        self.entities.clear();
        self.polygons.clear();
        self.corners.clear();
        self.lights.clear();
    }

    pub fn add_entity(&mut self, entity: &RefEntity) {
        if self.entities.len() < MAX_ENTITIES && entity.origin.is_finite() {
            self.entities.push(*entity);
        }
    }

    pub fn add_polygon(&mut self, material: MaterialId, corners: impl IntoIterator<Item = PolyVert>) {
        let first = self.corners.len();
        let vertex = |PolyVert { position, tex_coord, colour }| Vertex {
            position,
            texture: tex_coord,
            lightmap: [0.0; 2],
            normal: Vec3::Z,
            colour,
        };
        self.corners.extend(corners.into_iter().take(MAX_POLYGON_CORNERS - first).map(vertex));
        if self.corners.len() - first >= 3 {
            self.polygons.push((material, first..self.corners.len()));
        }
    }

    pub fn add_light(&mut self, light: Light) {
        if self.lights.len() < MAX_LIGHTS
            && light.radius > 0.0
            && (light.origin + light.colour * light.radius).is_finite()
        {
            self.lights.push(light);
        }
    }
}

/// All that one view is drawn from.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub content: &'a Content,
    /// `None` for a view without the map.
    pub world: Option<&'a World>,
    pub scene: &'a Scene,
    pub view: &'a View,
}

/// What drawing a view changes.
#[derive(Default)]
pub struct Canvas {
    pub list: DrawList,
    pub sight: Sight,
    pub statics: Statics,
    queue: Queue,
}

impl Painter<'_> {
    pub fn paint(self, canvas: &mut Canvas) {
        if let Some(world) = self.world {
            canvas.sight.look(world, self.view);
            if let Some(view) = &self.view_through_portal(world, &canvas.sight) {
                Painter { view, ..self }.paint(canvas);
                canvas.sight.look(world, self.view);
            }
        }
        canvas.list.clear_depth(self.view.scissor);
        self.gather(canvas);
        for run in canvas.queue.runs() {
            self.emit(&mut canvas.list, &canvas.statics, run);
        }
    }
}
