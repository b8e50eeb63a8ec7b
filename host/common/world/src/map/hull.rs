//! Sweeps a shape against a convex hull, four sides at a time.

use fragbox_assets::bsp::Plane;
use glam::{BVec4A, Vec3, Vec3A, Vec4};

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

    /// The planes' distances, each moved out by as far as the shape reaches towards it. Sweeping a box against a hull
    /// is the same as sweeping a point against the hull grown in this way.
    #[inline]
    fn pushed_out(&self, motion: &Motion) -> Vec4 {
        let [x, y, z] = motion.half.to_array();
        match motion.capsule {
            None => (self.x.abs() * x + self.y.abs() * y) + (self.z.abs() * z + self.dist),
            Some(capsule) => self.dist + capsule.radius,
        }
    }

    /// How far the shape is in front of each plane, at its start and at its end.
    #[inline(always)]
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

/// The six sides of a box along the axes, which are numbered -x, +x, -y, +y, -z, +z.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoxSides {
    /// The distances of the low sides, and of a spare one.
    low: Vec4,
    high: Vec4,
}

impl BoxSides {
    pub const COUNT: u32 = 6;

    #[inline(always)]
    pub fn new(Bounds { mins, maxs }: Bounds) -> Self {
        Self { low: (-mins).extend(Sides::SPARE.dist), high: maxs.extend(Sides::SPARE.dist) }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(-self.low.truncate(), self.high.truncate())
    }

    #[inline(always)]
    pub fn side(&self, side: u32) -> Plane {
        const NORMALS: [Vec3; 6] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];

        let dists = if side.is_multiple_of(2) { &self.low } else { &self.high };
        Plane { normal: NORMALS[side as usize], dist: dists.as_ref()[side as usize / 2] }
    }

    #[inline(always)]
    pub fn contains(self, point: Vec3A) -> bool {
        let point = point.extend(0.0);
        ((-point).cmple(self.low) & point.cmple(self.high)).all()
    }

    /// As [`Sides::gaps`] and to the bit, for the low sides and then the high.
    #[inline(always)]
    fn gaps(self, motion: &Motion) -> [[Vec4; 2]; 2] {
        let (start, end) = (motion.start.extend(0.0), motion.end.extend(0.0));
        let (push, arm) = match motion.capsule {
            None => (motion.half.extend(0.0), Vec4::ZERO),
            Some(Capsule { radius, arm }) => (Vec4::splat(radius), arm.abs().extend(0.0)),
        };
        let (low, high) = (self.low + push, self.high + push);
        [[(-start - arm) - low, (-end - arm) - low], [(start - arm) - high, (end - arm) - high]]
    }

    /// Sweeps a shape against what is in this box and in a hull, whose sides are numbered after the box's.
    #[inline(always)]
    pub fn sweep(self, hull: Hull, motion: &Motion) -> Option<Meeting> {
        let [low, high] = self.gaps(motion);
        let mut passage = Passage::NEW;
        if (stays_outside(low) | stays_outside(high)).any() {
            return None;
        }
        passage.add(low, Vec4::new(0.0, 2.0, 4.0, 0.0));
        passage.add(high, Vec4::new(1.0, 3.0, 5.0, 0.0));
        passage.through(hull, Self::COUNT, motion)
    }
}

/// The planes that keep the shape out all the way.
#[inline(always)]
fn stays_outside([from, to]: [Vec4; 2]) -> BVec4A {
    from.cmpgt(Vec4::ZERO) & to.cmpge(from.min(Vec4::splat(GAP)))
}

/// The part of a move that is behind every side tested so far: from the latest entry to the earliest exit. If that is
/// not empty once all sides are tested, the move hits the hull. Each lane keeps its own.
struct Passage {
    entry: Vec4,
    entry_side: Vec4,
    exit: Vec4,
    ends_outside: BVec4A,
}

impl Passage {
    const NEW: Self =
        Self { entry: Vec4::NEG_ONE, entry_side: Vec4::ZERO, exit: Vec4::ONE, ends_outside: BVec4A::FALSE };

    #[inline(always)]
    fn add(&mut self, [from, to]: [Vec4; 2], side_numbers: Vec4) {
        let gap = Vec4::splat(GAP);
        let is_entered = from.cmpgt(Vec4::ZERO);
        let ends_in_front = to.cmpgt(Vec4::ZERO);
        let fraction = (from + Vec4::select(is_entered, -gap, gap)) / (from - to);
        let entered_at = fraction.max(Vec4::ZERO);
        let is_later = is_entered & entered_at.cmpgt(self.entry);
        self.entry = Vec4::select(is_later, entered_at, self.entry);
        self.entry_side = Vec4::select(is_later, side_numbers, self.entry_side);
        self.exit = self.exit.min(Vec4::select(ends_in_front & !is_entered, fraction, Vec4::ONE));
        self.ends_outside |= ends_in_front;
    }

    #[inline(always)]
    fn through(mut self, hull: Hull, first_side: u32, motion: &Motion) -> Option<Meeting> {
        let mut side_numbers = Vec4::new(0.0, 1.0, 2.0, 3.0) + first_side as f32;
        for sides in hull.0 {
            let gaps = sides.gaps(motion);
            if stays_outside(gaps).any() {
                return None;
            }
            self.add(gaps, side_numbers);
            side_numbers += 4.0;
        }
        let fraction = self.entry.max_element();
        if fraction < 0.0 {
            return Some(if self.ends_outside.any() { Meeting::Leaves } else { Meeting::Stuck });
        }
        let side = Vec4::select(self.entry.cmpeq(Vec4::splat(fraction)), self.entry_side, Vec4::MAX).min_element();
        (fraction < self.exit.min_element()).then_some(Meeting::Enters {
            side: side as u32,
            fraction,
            crossing: fraction,
        })
    }
}

/// A convex volume: what is on or behind all of its sides.
#[derive(Clone, Copy)]
pub(super) struct Hull<'a>(pub &'a [Sides]);

impl Hull<'_> {
    #[inline]
    pub fn side(self, side: u32) -> Plane {
        let sides = &self.0[side as usize / 4];
        let lane = side as usize % 4;
        let [x, y, z, dist] = [&sides.x, &sides.y, &sides.z, &sides.dist].map(|row| row.as_ref()[lane]);
        Plane { normal: Vec3::new(x, y, z), dist }
    }

    pub fn pushed_out_dist(self, side: u32, motion: &Motion) -> f32 {
        self.0[side as usize / 4].pushed_out(motion)[side as usize % 4]
    }

    #[inline]
    pub fn contains(self, point: Vec3A) -> bool {
        self.0.iter().all(|sides| sides.distance(point, sides.dist).cmple(Vec4::ZERO).all())
    }

    #[inline(always)]
    pub fn sweep(self, motion: &Motion) -> Option<Meeting> {
        Passage::NEW.through(self, 0, motion)
    }

    /// Whether a ray strikes side 0 from the front, within the other sides. No gap is allowed for in that test.
    ///
    /// A ray that starts exactly on a side starts outside it if that side's bit is set in `reversed`.
    #[inline(always)]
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
            let late = crossed.cmpgt(Vec4::splat(crossing));
            let early = crossed.cmplt(Vec4::splat(crossing));
            (starts_outside & late.bitmask()) | (!starts_outside & early.bitmask()) == 0
        };
        let fraction = ((from - GAP) / (from - to)).max(0.0);
        self.0.iter().enumerate().all(is_within).then_some(Meeting::Enters { side: 0, fraction, crossing })
    }
}
