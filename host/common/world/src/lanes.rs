//! The loops that gain from wide registers, once for any processor and once for those with AVX2.
//!
//! Both give the same bits, so a replay does not depend on the machine.

use glam::{BVec4A, Vec3A, Vec4};

/// A move, prepared for finding where it enters and leaves boxes.
pub(crate) struct Slabs {
    /// For each axis, the face that it comes to first.
    pub near_faces: [usize; 3],
    /// Where its leading and trailing sides start.
    pub leading: Vec3A,
    pub trailing: Vec3A,
    /// The fraction of the move that one unit along each axis takes.
    pub pace: Vec3A,
    pub mask: u32,
}

/// Eight boxes, one to a lane.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct EightBoxes {
    /// Their low x, high x, low y and so on.
    pub faces: [[f32; 8]; 6],
    /// All that each holds. Nothing, for a lane with no box.
    pub contents: [u32; 8],
}

/// A way of using a processor's vector registers.
pub(crate) trait Lanes: Copy {
    /// Where each box is entered, and a bit for each that is entered by `limit` and meets the mask.
    fn cross(self, slabs: &Slabs, boxes: &EightBoxes, limit: f32) -> ([f32; 8], u32);

    /// A bit for each lane in which no row is above its limit.
    fn within(self, rows: &[[u8; 16]; 6], limits: [u8; 6]) -> u32;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn cross(self, slabs: &Slabs, boxes: &EightBoxes, limit: f32) -> ([f32; 8], u32) {
        let mut entries = [Vec4::ZERO; 2];
        let mut lanes = 0;
        for (half, entry) in entries.iter_mut().enumerate() {
            let reached = |axis: usize, face: usize, from: Vec3A| {
                (Vec4::from_slice(&boxes.faces[face][4 * half..]) - from[axis]) * slabs.pace[axis]
            };
            let near = |axis| reached(axis, slabs.near_faces[axis], slabs.leading);
            let far = |axis| reached(axis, slabs.near_faces[axis] ^ 1, slabs.trailing);
            *entry = near(0).max(near(1)).max(near(2).max(Vec4::ZERO));
            let exit = far(0).min(far(1)).min(far(2).min(Vec4::splat(limit)));
            let is_wanted = std::array::from_fn(|lane| boxes.contents[4 * half + lane] & slabs.mask != 0);
            lanes |= (entry.cmple(exit) & BVec4A::from_array(is_wanted)).bitmask() << (4 * half);
        }
        (bytemuck::cast(entries), lanes)
    }

    #[inline(always)]
    fn within(self, rows: &[[u8; 16]; 6], limits: [u8; 6]) -> u32 {
        let mut excess = [0; 16];
        for (row, limit) in rows.iter().zip(limits) {
            excess.iter_mut().zip(row).for_each(|(excess, value)| *excess |= value.saturating_sub(limit));
        }
        excess.iter().rfold(0, |lanes, &excess| lanes << 1 | u32::from(excess == 0))
    }
}

/// Evaluates an expression with the best [`Lanes`] that an `Option<Wide>` allows. What it inlines is compiled for both.
macro_rules! with_lanes {
    ($wide:expr, |$lanes:ident| $work:expr) => {
        match $wide {
            Some($lanes) => $lanes.run(
                #[inline(always)]
                || $work,
            ),
            None => {
                let $lanes = $crate::lanes::Portable;
                $crate::lanes::out_of_line(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    };
}
pub(crate) use with_lanes;

/// Runs `work` in a function of its own, so that the portable code does not enlarge the caller's stack frame on
/// processors that never run it.
#[inline(never)]
pub(crate) fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Wide;

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use Portable as Wide;

#[cfg(not(target_arch = "x86_64"))]
impl Wide {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "instructions that not every processor has")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use glam::Vec3A;

    use super::{EightBoxes, Lanes, Slabs};

    /// Proof that this processor has AVX2 and the bit instructions that came with it.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Wide(());

    impl Wide {
        pub fn detect() -> Option<Self> {
            let is_there = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt");
            is_there.then_some(Self(()))
        }

        #[inline(always)]
        pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn widely<R>(work: impl FnOnce() -> R) -> R {
                work()
            }

            // SAFETY: `self` is the proof.
            unsafe { widely(work) }
        }
    }

    impl Lanes for Wide {
        #[inline(always)]
        fn cross(self, slabs: &Slabs, boxes: &EightBoxes, limit: f32) -> ([f32; 8], u32) {
            // SAFETY: `self` is the proof.
            unsafe { cross(slabs, boxes, limit) }
        }

        #[inline(always)]
        fn within(self, rows: &[[u8; 16]; 6], limits: [u8; 6]) -> u32 {
            // SAFETY: `self` is the proof.
            unsafe { within(rows, limits) }
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn cross(slabs: &Slabs, boxes: &EightBoxes, limit: f32) -> ([f32; 8], u32) {
        let reached = |axis: usize, face: usize, from: Vec3A| {
            let distance = _mm256_sub_ps(cast(boxes.faces[face]), _mm256_set1_ps(from[axis]));
            _mm256_mul_ps(distance, _mm256_set1_ps(slabs.pace[axis]))
        };
        let near = |axis: usize| reached(axis, slabs.near_faces[axis], slabs.leading);
        let far = |axis: usize| reached(axis, slabs.near_faces[axis] ^ 1, slabs.trailing);
        let entry = _mm256_max_ps(_mm256_max_ps(near(0), near(1)), _mm256_max_ps(near(2), _mm256_setzero_ps()));
        let exit = _mm256_min_ps(_mm256_min_ps(far(0), far(1)), _mm256_min_ps(far(2), _mm256_set1_ps(limit)));
        let wanted = _mm256_and_si256(cast(boxes.contents), _mm256_set1_epi32(slabs.mask.cast_signed()));
        let is_unwanted = _mm256_castsi256_ps(_mm256_cmpeq_epi32(wanted, _mm256_setzero_si256()));
        let is_crossed = _mm256_andnot_ps(is_unwanted, _mm256_cmp_ps::<_CMP_LE_OQ>(entry, exit));
        (cast(entry), _mm256_movemask_ps(is_crossed).cast_unsigned())
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn within(rows: &[[u8; 16]; 6], limits: [u8; 6]) -> u32 {
        let mut excess = _mm_setzero_si128();
        for (&row, limit) in rows.iter().zip(limits) {
            excess = _mm_or_si128(excess, _mm_subs_epu8(cast(row), _mm_set1_epi8(limit.cast_signed())));
        }
        _mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128())).cast_unsigned()
    }
}
