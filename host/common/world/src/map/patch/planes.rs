//! The planes of one patch, in which those that are nearly equal are one.

use std::ops::Index;

use fragbox_assets::bsp::Plane;
use glam::{Vec3, Vec4};

use super::{Budget, NEAR, TooIntricate};

pub(super) const MAX_PLANES: usize = 4096;
/// Within this, two components of a direction are equal.
pub(super) const SAME_DIRECTION: f32 = 0.0001;
const SAME_DISTANCE: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlaneId(usize);

/// A listed plane, facing either way.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub plane: PlaneId,
    pub is_reversed: bool,
}

pub(super) struct Planes<'a> {
    list: Vec<Plane>,
    budget: &'a mut Budget,
}

impl<'a> Planes<'a> {
    pub fn new(budget: &'a mut Budget) -> Self {
        Self { list: Vec::new(), budget }
    }

    pub fn facing(&self, Facing { plane, is_reversed }: Facing) -> Plane {
        if is_reversed { self[plane].reversed() } else { self[plane] }
    }

    /// The plane of a triangle, unless it has no area.
    pub fn through(&mut self, points @ [a, b, c]: [Vec3; 3]) -> Result<Option<PlaneId>, TooIntricate> {
        let Some(normal) = (c - a).cross(b - a).try_normalize() else { return Ok(None) };
        self.budget.spend(self.list.len())?;
        let fits = |plane: &Plane| {
            points.iter().all(|&point| plane.distance(point).abs() <= NEAR) && plane.normal.dot(normal) >= 0.0
        };
        match self.list.iter().position(fits) {
            Some(index) => Ok(Some(PlaneId(index))),
            None => self.add(Plane { normal, dist: a.dot(normal) }).map(Some),
        }
    }

    /// The first entry that [`matches()`] a plane, or else a new one.
    pub fn find_or_add(&mut self, plane: Plane) -> Result<Facing, TooIntricate> {
        self.budget.spend(self.list.len())?;
        Ok(match self.list.iter().position(|&listed| matches(listed, plane)) {
            Some(index) => Facing { plane: PlaneId(index), is_reversed: !is_same(self.list[index], plane) },
            None => Facing { plane: self.add(plane)?, is_reversed: false },
        })
    }

    fn add(&mut self, plane: Plane) -> Result<PlaneId, TooIntricate> {
        if self.list.len() == MAX_PLANES {
            return Err(TooIntricate::Planes);
        }
        self.list.push(plane);
        Ok(PlaneId(self.list.len() - 1))
    }
}

impl Index<PlaneId> for Planes<'_> {
    type Output = Plane;

    fn index(&self, id: PlaneId) -> &Plane {
        &self.list[id.0]
    }
}

/// Whether two planes are nearly equal, as they are or with one reversed.
#[inline]
pub(super) fn matches(a: Plane, b: Plane) -> bool {
    is_same(a, b) || is_same(a, b.reversed())
}

#[inline]
fn is_same(a: Plane, b: Plane) -> bool {
    let difference = bytemuck::cast::<_, Vec4>(a) - bytemuck::cast::<_, Vec4>(b);
    difference.abs().cmplt(Vec3::splat(SAME_DIRECTION).extend(SAME_DISTANCE)).all()
}
