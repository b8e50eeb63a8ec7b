//! Boxes, headings and angles.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::bots::BotSweep;
use fragbox_abi::{Contents, Vec3};

/// What stops a player, other than another player.
pub const BLOCKS_PLAYERS: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP);
pub const LIQUIDS: Contents = Contents::WATER.union(Contents::SLIME).union(Contents::LAVA);

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub mins: Vec3,
    pub maxs: Vec3,
}

impl Bounds {
    pub const POINT: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    pub const fn new(mins: Vec3, maxs: Vec3) -> Self {
        Self { mins, maxs }
    }

    pub fn cube(half_side: f32) -> Self {
        Self::new(Vec3::splat(-half_side), Vec3::splat(half_side))
    }

    pub fn around(a: Vec3, b: Vec3) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    pub fn at(self, origin: Vec3) -> Self {
        Self::new(self.mins + origin, self.maxs + origin)
    }

    /// Where the origin of `body` can be while it touches this box.
    pub fn grown_by(self, body: Self) -> Self {
        Self::new(self.mins - body.maxs, self.maxs - body.mins)
    }

    pub fn centre(self) -> Vec3 {
        (self.mins + self.maxs) * 0.5
    }

    pub fn volume(self) -> f32 {
        (self.maxs - self.mins).element_product()
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.touches(Self::new(point, point))
    }

    pub fn touches(self, other: Self) -> bool {
        self.mins.cmple(other.maxs).all() && self.maxs.cmpge(other.mins).all()
    }

    /// The first point of a segment that is in the box.
    pub fn entry(self, start: Vec3, end: Vec3) -> Option<Vec3> {
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for axis in 0..3 {
            let (low, high, step) = (self.mins[axis] - start[axis], self.maxs[axis] - start[axis], (end - start)[axis]);
            if step != 0.0 {
                enters = enters.max((low / step).min(high / step));
                leaves = leaves.min((low / step).max(high / step));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then(|| start.lerp(end, enters))
    }

    pub fn sweep(self, start: Vec3, end: Vec3, mask: Contents) -> BotSweep {
        BotSweep { start, end, mins: self.mins, maxs: self.maxs, mask }
    }
}

/// The way from one point to another.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    /// A unit vector, or zero.
    pub direction: Vec3,
    pub distance: f32,
}

impl Heading {
    pub fn direct(from: Vec3, to: Vec3) -> Self {
        Self { direction: (to - from).normalize_or_zero(), distance: from.distance(to) }
    }

    /// Leaves the difference in height out.
    pub fn level(from: Vec3, to: Vec3) -> Self {
        Self::direct(from, to.with_z(from.z))
    }
}

pub fn up(height: f32) -> Vec3 {
    Vec3::new(0.0, 0.0, height)
}

/// Pitch and yaw in degrees, as the game makes them: yaw from 0 to 360, and pitch from 0 to -360 with -90 straight up.
#[doc(alias = "vectoangles")]
pub fn angles_of(direction: Vec3) -> Vec3 {
    let degrees = |y: f32, x: f32| y.atan2(x).to_degrees().rem_euclid(360.0);
    Vec3::new(-degrees(direction.z, direction.truncate().length()), degrees(direction.y, direction.x), 0.0)
}

/// Whether two views differ by less than so many degrees, in pitch and in yaw.
pub fn views_agree(a: Vec3, b: Vec3, degrees: f32) -> bool {
    [a.x - b.x, a.y - b.y].iter().all(|difference| ((difference + 180.0).rem_euclid(360.0) - 180.0).abs() < degrees)
}

pub fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let Heading { direction, distance } = Heading::direct(start, end);
    point.distance(start + direction * (point - start).dot(direction).max(0.0).min(distance))
}
