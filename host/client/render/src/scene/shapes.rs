//! The triangles of entities that are not models.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use fragbox_abi::cgame::{EntityKind, RefEntity};
use fragbox_assets::bsp::Vertex;
use glam::{Quat, Vec2, Vec3};

use crate::draw_list::DrawList;
use crate::view::View;

/// The length of a ribbon after which its texture repeats.
const RIBBON_REPEAT: f32 = 256.0;
const RAIL_HALF_WIDTH: f32 = 6.0;
const LIGHTNING_HALF_WIDTH: f32 = 8.0;
const RING_SPACING: f32 = 32.0;
const RING_RADIUS: f32 = 4.0;
const MAX_RINGS: usize = 1024;
const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

pub fn add(list: &mut DrawList, entity: &RefEntity, view: &View) {
    let &RefEntity { origin, old_origin, colour, .. } = entity;
    let broadside = |[from, to]: [Vec3; 2]| (from - view.origin).cross(to - view.origin).normalize_or_zero();
    match EntityKind::new(entity.kind) {
        Some(EntityKind::Sprite) => {
            let turn = Vec2::from_angle(entity.rotation.to_radians()) * entity.radius;
            let [forward, left, up] = view.axis;
            let (left, up) = (left * turn.x - up * turn.y, up * turn.x + left * turn.y);
            list.add_quad(square(origin, [forward, if view.is_mirrored() { -left } else { left }, up], colour));
        }
        Some(EntityKind::RailCore) => {
            ribbon(list, [old_origin, origin], broadside([old_origin, origin]) * RAIL_HALF_WIDTH, colour)
        }
        Some(EntityKind::Lightning) => {
            let ends = [origin, old_origin];
            let along = (old_origin - origin).normalize_or(Vec3::X);
            for turn in [0.0, 1.0, 2.0, 3.0].map(|step| Quat::from_axis_angle(along, step * FRAC_PI_4)) {
                ribbon(list, ends, turn * broadside(ends) * LIGHTNING_HALF_WIDTH, colour);
            }
        }
        Some(EntityKind::RailRings) => rings(list, [old_origin, origin], colour),
        Some(EntityKind::Beam) => {
            ribbon(list, [origin, old_origin], broadside([origin, old_origin]) * 4.0, [255, 0, 0, 255])
        }
        // A model that is missing shows as its three axes.
        _ => {
            for (axis, colour) in entity.axis.into_iter().zip([[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]) {
                let ends = [origin + axis * 16.0, origin];
                ribbon(list, ends, broadside(ends) * 0.5, colour);
            }
        }
    }
}

/// The corners of a whole texture, as seen looking forward.
pub fn square(centre: Vec3, [forward, left, up]: [Vec3; 3], colour: [u8; 4]) -> [Vertex; 4] {
    CORNERS.map(|texture @ [s, t]| Vertex {
        position: centre + left * (1.0 - 2.0 * s) + up * (1.0 - 2.0 * t),
        texture,
        lightmap: texture,
        normal: -forward,
        colour,
    })
}

fn ribbon(list: &mut DrawList, [from, to]: [Vec3; 2], side: Vec3, colour: [u8; 4]) {
    let length = from.distance(to) / RIBBON_REPEAT;
    let corner = |position, texture, colour| Vertex { position, texture, colour, ..Vertex::default() };
    let dim = [colour[0] / 4, colour[1] / 4, colour[2] / 4, colour[3]];
    list.add_quad([
        corner(from + side, [0.0, 0.0], dim),
        corner(from - side, [0.0, 1.0], colour),
        corner(to - side, [length, 1.0], colour),
        corner(to + side, [length, 0.0], colour),
    ]);
}

fn rings(list: &mut DrawList, [from, to]: [Vec3; 2], colour: [u8; 4]) {
    let (along, length) = (to - from).normalize_and_length();
    let (right, up) = along.any_orthonormal_pair();
    let count = ((length / RING_SPACING) as usize).clamp(1, MAX_RINGS);
    for ring in usize::from(count > 1)..count {
        let centre = from + along * RING_SPACING * ring as f32;
        list.add_quad(std::array::from_fn(|corner| {
            let offset = Vec2::from_angle(FRAC_PI_4 + FRAC_PI_2 * corner as f32) * RING_RADIUS;
            let position = centre + right * offset.x + up * offset.y;
            Vertex { position, texture: CORNERS[(corner + 1) % 4], colour, ..Vertex::default() }
        }));
    }
}
