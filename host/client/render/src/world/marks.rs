//! Clips a decal to the surfaces that it lands on.

use std::mem::swap;

use fragbox_abi::cgame::MarkFragment;
use fragbox_assets::bsp::{Child, Plane};
use fragbox_world::Bounds;
use glam::Vec3;

use super::{Face, Met, World};

const MAX_CORNERS: usize = 64;
const MAX_FACES: usize = 64;
const MAX_POINTS: usize = 1 << 14;
/// How far before and beyond its outline a decal reaches.
const REACH: [f32; 2] = [32.0, 20.0];

/// The last decal's pieces, and room to work in.
#[derive(Default)]
pub struct Marks {
    pub points: Vec<Vec3>,
    pub fragments: Vec<MarkFragment>,
    /// They face into the decal's prism.
    planes: Vec<Plane>,
    faces: Vec<usize>,
    met: Met,
    polygon: Vec<Vec3>,
    clipped: Vec<Vec3>,
}

impl Marks {
    /// Projects an outline onto the map, within room for so many points and fragments.
    pub fn project(&mut self, world: Option<&World>, outline: &[Vec3], projection: Vec3, room: [usize; 2]) {
        self.points.clear();
        self.fragments.clear();
        let outline = &outline[..outline.len().min(MAX_CORNERS)];
        let along = projection.normalize_or_zero();
        let (Some(world), [first, _, _, ..]) = (world, outline) else { return };
        let through = |point: Vec3, normal: Vec3| Plane { normal, dist: normal.dot(point) };
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        self.planes.clear();
        self.planes.extend(edges.map(|(&from, &to)| through(from, along.cross(to - from).normalize_or_zero())));
        self.planes.extend([through(first - along * REACH[0], along), through(first + along * REACH[1], -along)]);
        let bounds =
            Bounds::around(outline.iter().flat_map(|&corner| [corner + projection, corner - along * REACH[1]]));
        self.find_faces(world, bounds, along);
        for at in 0..self.faces.len() {
            self.add_pieces(world, &world.faces[self.faces[at]], along, room);
        }
    }

    fn find_faces(&mut self, world: &World, bounds: Bounds, along: Vec3) {
        self.faces.clear();
        self.met.forget(world.faces.len());
        let is_hit = |face: &Face| {
            face.takes_marks
                && face.bounds.touches(bounds)
                && face.plane.is_none_or(|plane| plane.normal.dot(along) <= -0.5)
        };
        world.leaves_touching(Child::Node(0), bounds, &mut |leaf| {
            if world.is_solid(leaf) {
                return true;
            }
            let hit =
                world.faces_of_leaf(leaf).filter(|&face| self.met.is_first_meeting(face) && is_hit(&world.faces[face]));
            self.faces.extend(hit.take(MAX_FACES - self.faces.len()));
            self.faces.len() < MAX_FACES
        });
    }

    fn add_pieces(&mut self, world: &World, face: &Face, along: Vec3, [max_points, max_fragments]: [usize; 2]) {
        for triangle in world.indices(face).as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| world.vertices[corner as usize].position);
            let is_outside = |plane: &Plane| plane.distance(a).max(plane.distance(b)).max(plane.distance(c)) < 0.0;
            if self.planes.iter().any(is_outside)
                || face.plane.is_none() && (c - a).cross(b - a).normalize_or_zero().dot(along) > -0.1
            {
                continue;
            }
            self.polygon.clear();
            self.polygon.extend([a, b, c]);
            for &plane in &self.planes {
                clip(&self.polygon, plane, &mut self.clipped);
                swap(&mut self.polygon, &mut self.clipped);
            }
            let fits = self.points.len() + self.polygon.len() <= max_points.min(MAX_POINTS)
                && self.fragments.len() < max_fragments;
            if fits && self.polygon.len() >= 3 {
                self.fragments.push(MarkFragment {
                    first_point: self.points.len() as i32,
                    point_count: self.polygon.len() as i32,
                });
                self.points.extend(&self.polygon);
            }
        }
    }
}

/// Keeps what is in front of a plane.
fn clip(polygon: &[Vec3], plane: Plane, kept: &mut Vec<Vec3>) {
    kept.clear();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)).take(2 * MAX_CORNERS) {
        let [here, there] = [from, to].map(|point| plane.distance(point));
        if here >= 0.0 {
            kept.push(from);
        }
        if here * there < 0.0 {
            kept.push(from.lerp(to, here / (here - there)));
        }
    }
}
