//! Writes what is drawn.

use fragbox_assets::bsp::{Span, Surface, SurfaceKind, Vertex};
use fragbox_world::Bounds;
use glam::{Vec2, Vec3};

use crate::brush::{Face, plane_axes};
use crate::compile::Compiled;
use crate::entity::Patch;
use crate::light::Lighting;

/// In place of a lightmap's number: the surface is lit by its vertices' colours.
const LIT_BY_VERTEX: i32 = -3;
/// The length after which a texture repeats.
const TILE_SIZE: f32 = 64.0;

fn vertex(position: Vec3, normal: Vec3, texture: Vec2, lighting: &Lighting) -> Vertex {
    let [red, green, blue] = lighting.at(position + normal, Some(normal));
    Vertex { position, texture: texture.into(), lightmap: [0.0; 2], normal, colour: [red, green, blue, 255] }
}

impl Compiled {
    pub fn add_face(&mut self, Face { normal, corners, material }: &Face, lighting: &mut Lighting) {
        let [right, up] = plane_axes(*normal);
        let flatten = |point: &Vec3| Vec2::new(right.dot(*point), up.dot(*point));
        let places = corners.iter().map(flatten);
        let extent = [places.clone().fold(Vec2::MAX, Vec2::min), places.fold(Vec2::MIN, Vec2::max)];
        let to_world = |place: Vec2| *normal * normal.dot(corners[0]) + right * place.x + up * place.y;
        let chart = lighting.chart(extent, *normal, to_world);
        let vertices = corners.iter().map(|corner| Vertex {
            lightmap: chart.as_ref().map_or([0.0; 2], |chart| chart.locate(flatten(corner))),
            ..vertex(*corner, *normal, flatten(corner) / TILE_SIZE, lighting)
        });
        let surface = Surface {
            shader: self.shader(*material),
            fog: -1,
            kind: SurfaceKind::PLANAR,
            vertices: append(&mut self.lumps.vertices, vertices),
            indexes: append(&mut self.lumps.indexes, (2..corners.len() as u32).flat_map(|last| [0, last - 1, last])),
            lightmap: chart.map_or(LIT_BY_VERTEX, |chart| chart.page as i32),
            lightmap_axes: [Vec3::ZERO, Vec3::ZERO, *normal],
            ..Surface::default()
        };
        self.lumps.surfaces.push(surface);
    }

    pub fn add_patch(&mut self, patch: &Patch, lighting: &Lighting) {
        let (width, height) = (patch.width, patch.points.len() / patch.width);
        let point = |x: usize, y: usize| patch.points[y.min(height - 1) * width + x.min(width - 1)];
        let vertices = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| {
            let along = point(x + 1, y) - point(x.saturating_sub(1), y);
            let across = point(x, y + 1) - point(x, y.saturating_sub(1));
            vertex(point(x, y), along.cross(across).normalize_or(Vec3::Z), Vec2::new(x as f32, y as f32), lighting)
        });
        let Bounds { mins, maxs } = patch.bounds();
        let surface = Surface {
            shader: self.shader(patch.material),
            fog: -1,
            kind: SurfaceKind::PATCH,
            vertices: append(&mut self.lumps.vertices, vertices),
            lightmap: LIT_BY_VERTEX,
            lightmap_axes: [mins, maxs, Vec3::ZERO],
            patch_size: [width as u32, height as u32],
            ..Surface::default()
        };
        self.lumps.surfaces.push(surface);
    }

    /// The bounds of its vertices.
    pub fn surface_bounds(&self, surface: &Surface) -> Bounds {
        let vertices = &self.lumps.vertices[surface.vertices.range()];
        Bounds::around(vertices.iter().map(|vertex| vertex.position))
    }
}

/// Adds records to a lump, and says where they are.
pub(crate) fn append<T>(lump: &mut Vec<T>, records: impl IntoIterator<Item = T>) -> Span {
    let first = lump.len();
    lump.extend(records);
    Span::from(first..lump.len())
}
