//! Convex solids.

use fragbox_assets::bsp::Plane;
use fragbox_world::Bounds;
use glam::Vec3;

use crate::{Material, Point, between, vector};

/// Within this, a corner is on a plane.
const ON_PLANE: f32 = 0.01;

/// A level direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    /// +x
    East,
    /// +y
    North,
    /// -x
    West,
    /// -y
    South,
}

impl Heading {
    pub(crate) fn vector(self) -> Vec3 {
        match self {
            Self::East => Vec3::X,
            Self::North => Vec3::Y,
            Self::West => Vec3::NEG_X,
            Self::South => Vec3::NEG_Y,
        }
    }
}

/// A convex solid: a block, perhaps with pieces cut off.
#[derive(Clone, Debug)]
pub struct Brush {
    pub(crate) bounds: Bounds,
    pub(crate) cuts: Vec<Plane>,
    pub(crate) material: Material,
}

/// A flat convex polygon, with its corners clockwise as seen from the front.
pub(crate) struct Face {
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
    pub material: Material,
}

impl Brush {
    /// The box between two opposite corners.
    pub fn block(a: Point, b: Point) -> Self {
        Self::filling(between(a, b))
    }

    pub(crate) fn filling(bounds: Bounds) -> Self {
        Self { bounds, cuts: Vec::new(), material: Material::WALL }
    }

    /// A wedge that rises from the bottom of a box to its top.
    pub fn ramp(a: Point, b: Point, uphill: Heading) -> Self {
        let (bounds, uphill) = (between(a, b), uphill.vector());
        let (run, rise) = (bounds.size().dot(uphill.abs()), bounds.size().z);
        Self::filling(bounds).cut_at(Vec3::Z * run - uphill * rise, bounds.centre())
    }

    /// Cuts off all that lies beyond a point in some direction.
    ///
    /// No bevels are added along slanting edges, so a box may stop a little short of one.
    pub fn cut(self, direction: Point, through: Point) -> Self {
        self.cut_at(vector(direction), vector(through))
    }

    fn cut_at(mut self, direction: Vec3, through: Vec3) -> Self {
        let normal = direction.normalize();
        self.cuts.push(Plane { normal, dist: normal.dot(through) });
        let corners = Bounds::around(self.faces().flat_map(|face| face.corners));
        let tidy = |corner: Vec3| (corner * 64.0).round() / 64.0;
        Self { bounds: Bounds::new(tidy(corners.mins), tidy(corners.maxs)), ..self }
    }

    /// Makes it of another material than [`Material::WALL`].
    pub fn of(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Its bounding box, in the order that the format asks for, and then its cuts.
    pub(crate) fn sides(&self) -> impl Iterator<Item = Plane> + Clone {
        let pair = |(axis, normal): (usize, Vec3)| {
            [Plane { normal, dist: self.bounds.mins[axis] }.reversed(), Plane { normal, dist: self.bounds.maxs[axis] }]
        };
        Vec3::AXES.into_iter().enumerate().flat_map(pair).chain(self.cuts.iter().copied())
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = Face> {
        self.sides().filter_map(|side| {
            let corners = self.sides().fold(square(side, self.bounds), |corners, other| clip(&corners, other));
            (corners.len() >= 3).then_some(Face { normal: side.normal, corners, material: self.material })
        })
    }

    /// Whether a line that starts outside passes through it.
    pub(crate) fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        let (mut entry, mut exit) = (0.0_f32, 1.0_f32);
        for side in self.sides() {
            match (side.distance(from), side.distance(to)) {
                (0.0.., 0.0..) => return false,
                (before @ 0.0.., after) => entry = entry.max(before / (before - after)),
                (before, after @ 0.0..) => exit = exit.min(before / (before - after)),
                _ => {}
            }
        }
        0.0 < entry && entry < exit
    }
}

/// Two unit directions in a plane, to the right and upward as it is seen from the front.
pub(crate) fn plane_axes(normal: Vec3) -> [Vec3; 2] {
    let right = Vec3::Z.cross(normal).try_normalize().unwrap_or(Vec3::X);
    [right, normal.cross(right)]
}

/// A square on a plane that covers all of it within some bounds.
fn square(plane: Plane, bounds: Bounds) -> Vec<Vec3> {
    let middle = bounds.centre() - plane.normal * plane.distance(bounds.centre());
    let [right, up] = plane_axes(plane.normal).map(|axis| axis * bounds.size().element_sum());
    vec![middle - right + up, middle + right + up, middle + right - up, middle - right - up]
}

/// What is behind a plane.
fn clip(corners: &[Vec3], plane: Plane) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (index, &corner) in corners.iter().enumerate() {
        let next = corners[(index + 1) % corners.len()];
        let (here, there) = (plane.distance(corner), plane.distance(next));
        kept.extend((here <= ON_PLANE).then_some(corner));
        if here * there < 0.0 && here.abs().min(there.abs()) > ON_PLANE {
            kept.push(corner.lerp(next, here / (here - there)));
        }
    }
    kept
}
