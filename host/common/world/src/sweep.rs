//! The question that a trace asks.

use fragbox_abi::{Contents, Hull, Trace};
use glam::{Vec3, Vec3A};

use crate::Bounds;

/// The gap that a moving shape leaves in front of what it hits, so that rounding cannot start its next move inside. It
/// is why a standing player's origin is 24.125 over the floor.
pub(crate) const GAP: f32 = 0.125;

/// How a box is taken when it is swept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// As it is. One of no size is a ray.
    #[default]
    Box,
    /// As an upright capsule of the same height, as wide as the lesser of its length along x and its height.
    Capsule,
    /// As it is; but in a Quake map through this hull, if the map has it, and not the one that its size chooses.
    Hull(Hull),
}

/// A shape that moves in a straight line. If `start` is `end`, it tests that one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Where the shape's origin starts.
    pub start: Vec3,
    /// Where it would end.
    pub end: Vec3,
    /// The low corner of its box, from its origin.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// How that box is taken.
    pub shape: Shape,
    /// What stops it.
    pub mask: Contents,
}

impl Sweep {
    /// A sweep of a point.
    pub const fn ray(start: Vec3, end: Vec3, mask: Contents) -> Self {
        Self { start, end, mins: Vec3::ZERO, maxs: Vec3::ZERO, shape: Shape::Box, mask }
    }

    /// The box around the whole move.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.start.min(self.end) + self.mins, self.start.max(self.end) + self.maxs)
    }

    #[inline]
    pub(crate) fn position_at(&self, fraction: f32) -> Vec3 {
        self.start + fraction * (self.end - self.start)
    }
}

/// A sweep in one model's own space, with the shape centred on the moving point.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub start: Vec3A,
    pub end: Vec3A,
    /// Half the size of the box.
    pub half: Vec3A,
    pub capsule: Option<Capsule>,
    pub hull: Option<Hull>,
    pub mask: Contents,
}

#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    pub radius: f32,
    /// From the middle to the centre of one cap.
    pub arm: Vec3A,
}

impl Motion {
    #[inline(always)]
    pub fn new(sweep: &Sweep) -> Self {
        let (start, end) = (Vec3A::from(sweep.start), Vec3A::from(sweep.end));
        let (mins, maxs) = (Vec3A::from(sweep.mins), Vec3A::from(sweep.maxs));
        let centre = (mins + maxs) * 0.5;
        let half = maxs - centre;
        let capsule = if sweep.shape == Shape::Capsule {
            let radius = half.x.min(half.z);
            Some(Capsule { radius, arm: Vec3A::new(0.0, 0.0, half.z - radius) })
        } else {
            None
        };
        let hull = if let Shape::Hull(hull) = sweep.shape { Some(hull) } else { None };
        Self { start: start + centre, end: end + centre, half, capsule, hull, mask: sweep.mask }
    }

    #[inline]
    pub fn measured_from(&self, origin: Vec3) -> Self {
        Self { start: self.start - Vec3A::from(origin), end: self.end - Vec3A::from(origin), ..*self }
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.half == Vec3A::ZERO
    }

    /// How far the shape reaches from its centre along each axis.
    #[inline]
    pub fn reach(&self) -> Vec3A {
        self.capsule.map_or(self.half, |capsule| capsule.arm.abs() + capsule.radius)
    }

    /// The low and high corners of the box around the whole move.
    #[inline(always)]
    pub fn corners(&self) -> (Vec3A, Vec3A) {
        (self.start.min(self.end) - self.reach(), self.start.max(self.end) + self.reach())
    }

    pub fn bounds(&self) -> Bounds {
        let (low, high) = self.corners();
        Bounds::new(low.into(), high.into())
    }
}

/// The result of a trace that has met nothing yet.
#[inline]
pub(crate) fn clear_trace() -> Trace {
    Trace { fraction: 1.0, ..Trace::default() }
}
