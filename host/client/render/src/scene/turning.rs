//! `deformVertexes autosprite` and `autosprite2`: quads that turn to the viewer.

use std::f32::consts::FRAC_1_SQRT_2;

use fragbox_assets::bsp::Vertex;
use fragbox_assets::script::Deform;
use glam::Vec3;

use super::shapes::square;
use crate::draw_list::{DrawList, Instance, QUAD};
use crate::view::View;

/// The ways to part four corners into two edges.
const PAIRINGS: [[[usize; 2]; 2]; 3] = [[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]]];

/// Turns the quads from a vertex and an index on. Each is four vertices and two triangles.
pub fn turn(
    list: &mut DrawList,
    (first_vertex, first_index): (usize, usize),
    how: Deform,
    view: &View,
    instance: &Instance,
) {
    let [forward, left, up] = view.axis.map(|axis| instance.local_direction(axis));
    let left = if view.is_mirrored() { -left } else { left };
    let quads = list.vertices[first_vertex..].as_chunks_mut::<4>().0.iter_mut();
    let triangles = list.indices[first_index..].as_chunks_mut::<6>().0;
    for ((quad, indices), first) in quads.zip(triangles).zip((first_vertex as u32..).step_by(4)) {
        if how == Deform::Sprite {
            let centre = quad.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0;
            let radius = quad[0].position.distance(centre) * FRAC_1_SQRT_2;
            *quad = square(centre, [forward, left * radius, up * radius], quad[0].colour);
            *indices = QUAD.map(|corner| first + corner);
        } else {
            turn_about_length(quad, [0, 1, 2].map(|corner| indices[corner].wrapping_sub(first) as usize % 4), forward);
        }
    }
}

fn turn_about_length(quad: &mut [Vertex; 4], triangle: [usize; 3], forward: Vec3) {
    let before = quad.map(|corner| corner.position);
    let edge = |[from, to]: [usize; 2]| before[to] - before[from];
    let width = |ends: &[[usize; 2]; 2]| edge(ends[0]).length() + edge(ends[1]).length();
    let ends = PAIRINGS.into_iter().min_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or_default();
    let middles = ends.map(|[from, to]| before[from].midpoint(before[to]));
    let length = middles[1] - middles[0];
    let [a, b, c] = triangle.map(|corner| before[corner]);
    // The way across that leaves the quad's front towards the viewer.
    let handedness = (c - a).cross(b - a).dot(length.cross(edge(ends[0]))).signum();
    let across = length.cross(forward).normalize_or_zero() * handedness;
    for (end, middle) in ends.into_iter().zip(middles) {
        let half = across * edge(end).length() / 2.0 * edge(end).dot(edge(ends[0])).signum();
        quad[end[0]].position = middle - half;
        quad[end[1]].position = middle + half;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tall_quad_stays_upright_and_shows_its_front_from_every_side() {
        for forward in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::new(-0.6, -0.8, 0.0)] {
            let mut quad = square(Vec3::ZERO, [Vec3::X, Vec3::Y, Vec3::Z * 8.0], [0; 4]);
            turn_about_length(&mut quad, [0, 1, 3], forward);
            let [a, b, _, d] = quad.map(|corner| corner.position);
            assert!((d - a).cross(b - a).abs_diff_eq(forward * -32.0, 1e-4), "{forward}: {quad:?}");
            assert_eq!([a.z, b.z, d.z], [8.0, 8.0, -8.0]);
        }
    }
}
