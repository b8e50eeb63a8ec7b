//! Bakes point lights, with shadows, into lightmaps and the light grid.

use fragbox_assets::bsp::{GridLight, Lightmap};
use fragbox_world::Bounds;
use glam::{UVec2, Vec2, Vec3};

use crate::Brush;

/// What reaches everywhere. Clients brighten all baked light about fourfold.
const AMBIENT: Vec3 = Vec3::new(15.0, 16.0, 20.0);
/// What a map with no lights has instead.
const EVEN: Vec3 = Vec3::splat(56.0);
/// How much of a light's colour is baked at its very centre.
const STRENGTH: f32 = 0.3;
const PAGE_SIZE: u32 = 128;
const TEXEL_SIZE: f32 = 32.0;
/// The spacing of the light grid on every axis.
pub(crate) const GRID_SIZE: f32 = 128.0;

#[derive(Clone, Debug)]
pub(crate) struct Light {
    pub origin: Vec3,
    pub colour: Vec3,
    pub range: f32,
}

pub(crate) struct Lighting<'a> {
    /// Each light, with the brushes in its range that cast shadows.
    lights: Vec<(&'a Light, Vec<&'a Brush>)>,
    pub pages: Vec<Lightmap>,
    /// Where the next rectangle goes on the last page, and the height of the tallest on that shelf.
    cursor: UVec2,
    shelf_height: u32,
}

/// Where a face lies on a lightmap.
pub(crate) struct Chart {
    pub page: usize,
    corner: Vec2,
    low: Vec2,
    texels_per_unit: Vec2,
}

impl Chart {
    /// The lightmap coordinates of a place on the face.
    pub fn locate(&self, place: Vec2) -> [f32; 2] {
        ((self.corner + 0.5 + (place - self.low) * self.texels_per_unit) / PAGE_SIZE as f32).into()
    }
}

impl<'a> Lighting<'a> {
    pub fn new(lights: &'a [Light], brushes: &'a [Brush]) -> Self {
        let with_casters = |light: &'a Light| {
            let reach = Bounds::point(light.origin).grown(light.range);
            (light, brushes.iter().filter(|brush| brush.material.is_drawn() && brush.bounds.touches(reach)).collect())
        };
        Self {
            lights: lights.iter().map(with_casters).collect(),
            pages: Vec::new(),
            cursor: UVec2::ZERO,
            shelf_height: 0,
        }
    }

    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    /// The light on a surface, or with no normal, in the air.
    pub fn at(&self, point: Vec3, normal: Option<Vec3>) -> [u8; 3] {
        let from_light = |(light, casters): &(&Light, Vec<&Brush>)| {
            let (distance, path) = (light.origin.distance(point), Bounds::around([light.origin, point]));
            let facing = normal.map_or(1.0, |normal| normal.dot(light.origin - point) / distance);
            let is_shadowed =
                || casters.iter().any(|brush| brush.bounds.touches(path) && brush.blocks(point, light.origin));
            let is_lit = facing > 0.0 && distance < light.range && !is_shadowed();
            is_lit.then(|| light.colour * STRENGTH * (1.0 - distance / light.range) * (0.35 + 0.65 * facing))
        };
        let sum =
            if self.has_lights() { AMBIENT + self.lights.iter().filter_map(from_light).sum::<Vec3>() } else { EVEN };
        sum.to_array().map(|channel| channel as u8)
    }

    /// Lights a rectangle of a plane, whose points `to_world` gives. `None` in a map with no lights.
    pub fn chart(&mut self, [low, high]: [Vec2; 2], normal: Vec3, to_world: impl Fn(Vec2) -> Vec3) -> Option<Chart> {
        if !self.has_lights() {
            return None;
        }
        let size = ((high - low) / TEXEL_SIZE).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(PAGE_SIZE - 1)) + 1;
        let texels_per_unit = (size - 1).as_vec2() / (high - low);
        let (corner, page) = (self.allocate(size), self.pages.len() - 1);
        for texel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            // Kept off the edge, where it would be on the next wall.
            let place = (low + texel.as_vec2() / texels_per_unit).max(low + 1.0).min(high - 1.0);
            let [x, y] = (corner + texel).to_array();
            self.pages[page][y as usize][x as usize] = self.at(to_world(place) + normal, Some(normal));
        }
        Some(Chart { page, corner: corner.as_vec2(), low, texels_per_unit })
    }

    fn allocate(&mut self, size: UVec2) -> UVec2 {
        if self.cursor.x + size.x > PAGE_SIZE {
            self.cursor = UVec2::new(0, self.cursor.y + self.shelf_height);
            self.shelf_height = 0;
        }
        if self.pages.is_empty() || self.cursor.y + size.y > PAGE_SIZE {
            self.pages.push(bytemuck::Zeroable::zeroed());
            self.cursor = UVec2::ZERO;
            self.shelf_height = 0;
        }
        let corner = self.cursor;
        self.cursor.x += size.x;
        self.shelf_height = self.shelf_height.max(size.y);
        corner
    }

    /// The light at each multiple of [`GRID_SIZE`] within the world's bounds, taken to come from above.
    pub fn grid(&self, world: Bounds) -> Vec<GridLight> {
        let (first, last) = ((world.mins / GRID_SIZE).ceil().as_ivec3(), (world.maxs / GRID_SIZE).floor().as_ivec3());
        let rows = (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z)));
        let points = rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| crate::vector([x, y, z]) * GRID_SIZE));
        let sample = |point| {
            let light = self.at(point + Vec3::Z, None);
            GridLight { ambient: light.map(|channel| channel / 2), directed: light, direction: [0; 2] }
        };
        points.map(sample).collect()
    }
}
