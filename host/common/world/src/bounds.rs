//! Boxes along the axes.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A box along the axes, faces included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The low corner.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self::new(Vec3::MAX, Vec3::MIN);

    /// The box between two corners.
    #[inline]
    pub const fn new(mins: Vec3, maxs: Vec3) -> Self {
        Self { mins, maxs }
    }

    /// The box that is one point.
    #[inline]
    pub const fn point(point: Vec3) -> Self {
        Self::new(point, point)
    }

    /// The least box that holds some points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(Self::point).fold(Self::EMPTY, Self::union)
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.mins.min(other.mins), self.maxs.max(other.maxs))
    }

    /// With every face moved outward.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.mins - margin, self.maxs + margin)
    }

    /// Its middle.
    #[inline]
    pub fn centre(self) -> Vec3 {
        (self.mins + self.maxs) * 0.5
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.maxs - self.mins
    }

    /// Whether they have a point in common. A box with a NaN in it touches nothing.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        let is_below = |low: Vec3, high: Vec3| Vec3A::from(low).cmple(high.into());
        (is_below(self.mins, other.maxs) & is_below(other.mins, self.maxs)).all()
    }
}
