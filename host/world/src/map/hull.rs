//! Sweeps a shape against a convex hull, four sides at a time.

use fragbox_assets::bsp::Plane;
use glam::{Vec3, Vec3A, Vec4};

use crate::Bounds;
use crate::sweep::{Capsule, GAP, Motion};

/// Four planes that face out of a hull, one to a lane. It fills a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Sides {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    dist: Vec4,
}

impl Sides {
    /// Has everything behind it, so it fills spare lanes without effect.
    const SPARE: Plane = Plane { normal: Vec3::ZERO, dist: 1e30 };

    /// Takes up to four planes.
    #[inline]
    pub fn new(planes: &[Plane]) -> Self {
        let lanes = |part: fn(&Plane) -> f32| {
            Vec4::from_array(std::array::from_fn(|lane| part(planes.get(lane).unwrap_or(&Self::SPARE))))
        };
        Self { x: lanes(|p| p.normal.x), y: lanes(|p| p.normal.y), z: lanes(|p| p.normal.z), dist: lanes(|p| p.dist) }
    }

    /// How far a point is in front of the planes, if they stand at `dist`.
    ///
    /// Here and below, the terms are added in the order of [`Plane::distance`], for the same reason.
    #[inline]
    fn distance(&self, point: Vec3A, dist: Vec4) -> Vec4 {
        (self.x * point.x + self.y * point.y) + (self.z * point.z - dist)
    }

    /// How far out the planes stand for a moving point that stands in for the shape.
    #[inline]
    fn pushed_out(&self, motion: &Motion) -> Vec4 {
        let [x, y, z] = motion.half.to_array();
        match motion.capsule {
            None => (self.x.abs() * x + self.y.abs() * y) + (self.z.abs() * z + self.dist),
            Some(capsule) => self.dist + capsule.radius,
        }
    }

    /// How far the shape is in front of each plane, at its start and at its end.
    #[inline]
    fn gaps(&self, motion: &Motion) -> [Vec4; 2] {
        let dist = self.pushed_out(motion);
        let Some(Capsule { arm, .. }) = motion.capsule else {
            return [self.distance(motion.start, dist), self.distance(motion.end, dist)];
        };
        let nearer_cap = |point| self.distance(point - arm, dist).min(self.distance(point + arm, dist));
        [nearer_cap(motion.start), nearer_cap(motion.end)]
    }
}

/// How a shape meets a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meeting {
    /// It starts outside, and is stopped by a side.
    Enters {
        side: u32,
        /// Where it stops.
        fraction: f32,
        /// It counts only if nothing stops the shape before this. Only for a ray against a facet, where it is the true
        /// crossing, does this differ from `fraction`.
        crossing: f32,
    },
    /// It starts inside and gets out.
    Leaves,
    /// It is inside all the way.
    Stuck,
}

/// A convex volume: what is on or behind all of its sides.
#[derive(Clone, Copy)]
pub(super) struct Hull<'a>(pub &'a [Sides]);

impl Hull<'_> {
    /// The sides of an entity's box: +x, -x, +y, -y, +z, -z.
    #[inline]
    pub fn box_sides(Bounds { mins, maxs }: Bounds) -> [Sides; 2] {
        let plane = |normal, dist| Plane { normal, dist };
        let upright =
            [plane(Vec3::X, maxs.x), plane(Vec3::NEG_X, -mins.x), plane(Vec3::Y, maxs.y), plane(Vec3::NEG_Y, -mins.y)];
        [Sides::new(&upright), Sides::new(&[plane(Vec3::Z, maxs.z), plane(Vec3::NEG_Z, -mins.z)])]
    }

    #[inline]
    pub fn side(self, side: u32) -> Plane {
        let (sides, lane) = (&self.0[side as usize / 4], side as usize % 4);
        Plane { normal: Vec3::new(sides.x[lane], sides.y[lane], sides.z[lane]), dist: sides.dist[lane] }
    }

    pub fn pushed_out_dist(self, side: u32, motion: &Motion) -> f32 {
        self.0[side as usize / 4].pushed_out(motion)[side as usize % 4]
    }

    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        self.0.iter().all(|sides| sides.distance(point.into(), sides.dist).cmple(Vec4::ZERO).all())
    }

    #[inline(always)]
    pub fn sweep(self, motion: &Motion) -> Option<Meeting> {
        let gap = Vec4::splat(GAP);
        let mut side_numbers = Vec4::new(0.0, 1.0, 2.0, 3.0);
        let (mut entry, mut entry_side, mut exit) = (Vec4::NEG_ONE, Vec4::ZERO, Vec4::ONE);
        let mut ends_outside = 0;
        for sides in self.0 {
            let [from, to] = sides.gaps(motion);
            let (is_entered, ends_in_front) = (from.cmpgt(Vec4::ZERO), to.cmpgt(Vec4::ZERO));
            if (is_entered & to.cmpge(from.min(gap))).any() {
                return None;
            }
            let fraction = (from + Vec4::select(is_entered, -gap, gap)) / (from - to);
            let entered_at = fraction.max(Vec4::ZERO);
            let is_later = is_entered & entered_at.cmpgt(entry);
            entry = Vec4::select(is_later, entered_at, entry);
            entry_side = Vec4::select(is_later, side_numbers, entry_side);
            exit = exit.min(Vec4::select(ends_in_front & !is_entered, fraction, Vec4::ONE));
            ends_outside |= ends_in_front.bitmask();
            side_numbers += 4.0;
        }
        let fraction = entry.max_element();
        if fraction < 0.0 {
            return Some(if ends_outside == 0 { Meeting::Stuck } else { Meeting::Leaves });
        }
        (fraction < exit.min_element()).then(|| {
            let side = Vec4::select(entry.cmpeq(Vec4::splat(fraction)), entry_side, Vec4::MAX).min_element();
            Meeting::Enters { side: side as u32, fraction, crossing: fraction }
        })
    }

    /// Whether a ray strikes side 0 from the front, within the other sides. No gap is allowed for in that test.
    ///
    /// A ray that starts exactly on a side starts outside it if that side's bit is set in `reversed`.
    pub fn pierce(self, motion: &Motion, reversed: u32) -> Option<Meeting> {
        let [from, to] = self.0[0].gaps(motion).map(|gaps| gaps.x);
        let crossing = from / (from - to);
        if !(from > 0.0 && crossing > 0.0 && crossing <= 1.0) {
            return None;
        }
        let is_within = |(group, sides): (usize, &Sides)| {
            let [from, to] = sides.gaps(motion);
            let crossed = from / (from - to);
            let crossed = Vec4::select(crossed.cmpgt(Vec4::ZERO), crossed, Vec4::INFINITY);
            let starts_on = from.cmpeq(Vec4::ZERO).bitmask();
            let starts_outside = from.cmpgt(Vec4::ZERO).bitmask() | (starts_on & (reversed >> (4 * group)));
            let (late, early) = (crossed.cmpgt(Vec4::splat(crossing)), crossed.cmplt(Vec4::splat(crossing)));
            (starts_outside & late.bitmask()) | (!starts_outside & early.bitmask()) == 0
        };
        let fraction = ((from - GAP) / (from - to)).max(0.0);
        self.0.iter().enumerate().all(is_within).then_some(Meeting::Enters { side: 0, fraction, crossing })
    }
}
