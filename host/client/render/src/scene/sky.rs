//! A sky: a box of pictures around the eye, and layers of cloud on a dome.

use fragbox_assets::bsp::Vertex;
use glam::Vec3;

use super::Painter;
use super::shapes::square;
use crate::content::{Material, Moment};
use crate::draw_list::{DrawList, Mesh, Rect, Uniforms};
use crate::world::grid_indices;

/// Forward, left and up for each face of the box, the floor last.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::Y, Vec3::NEG_X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::Z],
    [Vec3::Z, Vec3::Y, Vec3::NEG_X],
    [Vec3::NEG_Z, Vec3::Y, Vec3::X],
];
/// Half the box's side. It moves with the eye and has one depth, so any size looks the same.
const REACH: f32 = 4096.0;
/// Of the planet that the clouds wrap.
const PLANET_RADIUS: f32 = 4096.0;
/// Vertices along the side of a face of clouds.
const GRID: u32 = 9;

impl Painter<'_> {
    pub(super) fn draw_sky(
        self,
        list: &mut DrawList,
        material: &Material,
        scissor: Rect,
        uniforms: &mut Uniforms,
        moment: Moment,
    ) {
        let mesh = |indices| Mesh { is_resident: false, indices, instances: DrawList::IN_PLACE, scissor };
        let hidden_by_clouds = if material.is_solid { FACES.len() - 1 } else { 0 };
        for (&picture, axis) in material.sky_box.iter().flatten().zip(FACES).skip(hidden_by_clouds) {
            let first = list.next_index();
            list.add_quad(square(self.view.origin + axis[0] * REACH, axis.map(|axis| axis * REACH), [255; 4]));
            let mesh = mesh(first..list.next_index());
            self.content.materials.get(picture).draw(list, &mesh, uniforms, moment);
        }
        let Some(sky) = material.script.sky.as_ref() else { return };
        if material.passes.is_empty() {
            return;
        }
        let first = list.next_index();
        for [forward, left, up] in &FACES[..FACES.len() - 1] {
            let across = |step: u32| 2.0 * step as f32 / (GRID - 1) as f32 - 1.0;
            let directions = (0..GRID * GRID).map(|at| forward + left * across(at % GRID) + up * across(at / GRID));
            list.add(
                directions.map(|direction| cloud(self.view.origin, direction, sky.cloud_height)),
                grid_indices(GRID, GRID),
            );
        }
        let mesh = mesh(first..list.next_index());
        material.draw(list, &mesh, uniforms, moment);
    }
}

fn cloud(eye: Vec3, direction: Vec3, height: f32) -> Vertex {
    let ray = direction.normalize();
    let ground = Vec3::Z * PLANET_RADIUS;
    let rise = ray.dot(ground);
    let distance = (rise * rise + height * (2.0 * PLANET_RADIUS + height)).max(0.0).sqrt() - rise;
    let outwards = (ground + ray * distance).normalize_or_zero();
    let texture = [outwards.x.acos(), outwards.y.acos()];
    Vertex { position: eye + direction * REACH, texture, lightmap: [0.0; 2], normal: -ray, colour: [255; 4] }
}
