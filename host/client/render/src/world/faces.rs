//! Turns the map's surfaces into triangles that share one buffer and one lightmap.

use fragbox_abi::{Contents, SurfaceFlags};
use fragbox_assets::bsp::{Lightmap, Plane, Surface, SurfaceKind};
use fragbox_assets::md3::Name;
use fragbox_world::Bounds;
use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

use super::light::brighten;
use super::patch::Subdivisions;
use super::{Face, World};
use crate::content::{Content, ImageId, LoadError, MaterialId, Upload, Usage};

const MAX_VERTICES: usize = 1 << 22;
/// Surfaces that name a later one are lit by their vertices.
const MAX_LIGHTMAPS: usize = 1024;
const PAGE_SIDE: u32 = 128;

/// How the lightmaps lie in one picture.
struct Atlas {
    count: usize,
    /// Across and down.
    pages: UVec2,
}

impl Atlas {
    fn new(count: usize) -> Self {
        let count = count.min(MAX_LIGHTMAPS);
        let across = (count as u32).isqrt().next_power_of_two();
        Self { count, pages: UVec2::new(across, (count as u32).div_ceil(across).next_power_of_two()) }
    }

    fn page(&self, lightmap: i32) -> Option<Vec2> {
        let number = u32::try_from(lightmap).ok().filter(|&number| (number as usize) < self.count)?;
        Some(UVec2::new(number % self.pages.x, number / self.pages.x).as_vec2())
    }

    fn picture(&self, lightmaps: &[Lightmap], identity_light: f32) -> RgbaImage {
        RgbaImage::from_fn(self.pages.x * PAGE_SIDE, self.pages.y * PAGE_SIDE, |x, y| {
            let page = lightmaps.get((y / PAGE_SIDE * self.pages.x + x / PAGE_SIDE) as usize);
            let texel = page.map_or([0; 3], |page| page[(y % PAGE_SIDE) as usize][(x % PAGE_SIDE) as usize]);
            let [red, green, blue] = brighten(texel, identity_light);
            Rgba([red, green, blue, 255])
        })
    }
}

impl World {
    pub(super) fn add_faces(&mut self, content: &mut Content) -> Result<(), LoadError> {
        let atlas = Atlas::new(self.bsp.lightmaps.len());
        let subdivisions = Subdivisions::new(&self.bsp);
        for number in 0..self.bsp.surfaces.len() {
            let surface = self.bsp.surfaces[number];
            let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
            self.add_triangles(&surface, &subdivisions);
            if self.vertices.len() > MAX_VERTICES {
                return Err(LoadError::TooManyVertices { limit: MAX_VERTICES });
            }
            let page = if surface.kind != SurfaceKind::TRIANGLES { atlas.page(surface.lightmap) } else { None };
            for vertex in &mut self.vertices[first_vertex..] {
                let [red, green, blue, alpha] = vertex.colour;
                let [red, green, blue] = brighten([red, green, blue], content.identity_light);
                vertex.colour = [red, green, blue, alpha];
                vertex.lightmap =
                    ((page.unwrap_or_default() + Vec2::from(vertex.lightmap)) / atlas.pages.as_vec2()).into();
            }
            let face = self.face(&surface, first_vertex, first_index);
            let usage = if page.is_some() { Usage::Lightmapped } else { Usage::VertexLit };
            let name = Name(self.bsp.shaders[surface.shader as usize].name);
            let material =
                if face.indices.is_empty() { face.material } else { content.register_material(name.as_bytes(), usage) };
            self.faces.push(Face { material, ..face });
        }
        let levels = vec![atlas.picture(&self.bsp.lightmaps, content.identity_light)];
        content.images.uploads.push(Upload { image: ImageId::LIGHTMAPS, levels });
        Ok(())
    }

    fn add_triangles(&mut self, surface: &Surface, subdivisions: &Subdivisions) {
        let first = self.vertices.len() as u32;
        let given = &self.bsp.vertices[surface.vertices.range()];
        let is_hidden = self.bsp.shaders[surface.shader as usize].surface_flags.contains(SurfaceFlags::NO_DRAW);
        match surface.kind {
            SurfaceKind::PATCH if !is_hidden => {
                subdivisions.tessellate(given, surface.patch_size, &mut self.vertices, &mut self.indices)
            }
            SurfaceKind::PLANAR | SurfaceKind::TRIANGLES => {
                let triangles = self.bsp.indexes[surface.indexes.range()].as_chunks::<3>().0;
                self.vertices.extend_from_slice(given);
                self.indices.extend(triangles.as_flattened().iter().map(|index| first + index));
            }
            _ => {}
        }
    }

    /// The face of the triangles that were added last, as yet with no material.
    fn face(&self, surface: &Surface, first_vertex: usize, first_index: usize) -> Face {
        let corners = &self.vertices[first_vertex..];
        let shader = &self.bsp.shaders[surface.shader as usize];
        let normal = surface.lightmap_axes[2];
        let flat_at =
            if surface.kind == SurfaceKind::PLANAR && normal.length_squared() > 0.5 { corners.first() } else { None };
        Face {
            material: MaterialId::PLACEHOLDER,
            fog: self.fog_numbered(surface.fog),
            vertices: first_vertex..self.vertices.len(),
            indices: first_index..self.indices.len(),
            bounds: Bounds::around(corners.iter().map(|corner| corner.position)),
            plane: flat_at.map(|corner| Plane { normal, dist: normal.dot(corner.position) }),
            takes_marks: surface.kind != SurfaceKind::TRIANGLES
                && !shader.surface_flags.intersects(SurfaceFlags::NO_IMPACT | SurfaceFlags::NO_MARKS)
                && !shader.contents.contains(Contents::FOG),
        }
    }
}
