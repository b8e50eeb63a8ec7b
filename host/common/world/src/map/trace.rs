//! A trace against one model.
//!
//! The solids near the move come from a cell's list, or from the bounding-volume tree. A stock client walks the BSP
//! tree instead, and of two solids that are hit at once, the first that it meets wins. Prediction needs the same
//! winner. So where the order could change the answer, the BSP tree is walked too, among the candidates alone.

use fragbox_abi::{Contents, Trace};
use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::cells::{MAX_LISTED, Nearby};
use super::hull::Meeting;
use super::{Map, ModelId};
use crate::lanes::{Lanes, Portable, with_lanes};
use crate::sweep::{Motion, clear_trace};
use crate::{Bounds, Sweep};

/// A solid that may decide the result.
#[derive(Clone, Copy)]
struct Candidate {
    solid: u32,
    meeting: Meeting,
}

impl Candidate {
    /// The fraction at which it stops the move, and the fraction beyond which no other solid can matter.
    #[inline]
    fn span(&self) -> (f32, f32) {
        match self.meeting {
            Meeting::Enters { fraction, crossing, .. } => (fraction, crossing),
            Meeting::Leaves => (0.0, 1.0),
            Meeting::Stuck => (0.0, 0.0),
        }
    }
}

type Candidates = SmallVec<[Candidate; 8]>;

#[derive(Clone, Copy, PartialEq)]
enum Gather {
    Nearest,
    All,
}

impl Map {
    pub(super) fn trace_with_best_lanes(&self, model: ModelId, motion: &Motion) -> Trace {
        with_lanes!(self.wide, |lanes| self.trace_motion(lanes, model, motion))
    }

    /// Leaves `end_pos` and `entity` unset.
    // Inlined, the result is built in registers and written once.
    #[inline(always)]
    pub(super) fn trace_motion(&self, lanes: impl Lanes, model: ModelId, motion: &Motion) -> Trace {
        if let Some(quake) = &self.quake {
            return quake.trace(model, motion);
        }
        // A client's walk goes by the box, so it may pass by what a capsule that sticks out of the box would touch.
        if model == ModelId::WORLD && motion.capsule.is_some() && motion.reach().cmpgt(motion.half).any() {
            return self.trace_in_full(motion);
        }
        let mut candidates = Candidates::new();
        self.gather(lanes, model, motion, Gather::Nearest, &mut candidates);
        let mut trace = clear_trace();
        match candidates[..] {
            [] => {}
            [only] if !self.solids.is_facet(only.solid) => {
                self.solids.record(only.solid, only.meeting, motion, &mut trace)
            }
            _ => trace = self.resolve_ties(model, &mut candidates, motion),
        }
        trace
    }

    /// As [`Map::trace_motion`], but a solid that the shape never leaves does not stop it.
    pub(super) fn trace_motion_onward(&self, model: ModelId, motion: &Motion) -> Trace {
        let trace = self.trace_with_best_lanes(model, motion);
        if trace.all_solid == 0 {
            return trace;
        }
        let mut candidates = self.gather_all(model, motion);
        candidates.retain(|candidate| matches!(candidate.meeting, Meeting::Enters { .. }));
        candidates.sort_unstable_by_key(|candidate| candidate.solid);
        let mut onward = Trace { all_solid: 1, start_solid: 1, contents: trace.contents, ..clear_trace() };
        self.record(&candidates, motion, &mut onward);
        onward
    }

    /// The contents of the world's brushes that a shape overlaps.
    pub(super) fn brush_contents(&self, still: &Motion) -> Contents {
        let candidates = self.gather_all(ModelId::WORLD, still);
        let brushes = candidates.iter().filter(|candidate| !self.solids.is_facet(candidate.solid));
        brushes.map(|&candidate| self.record_all(&[candidate], still).contents).collect()
    }

    fn gather_all(&self, model: ModelId, motion: &Motion) -> Candidates {
        let mut candidates = Candidates::new();
        self.gather(Portable, model, motion, Gather::All, &mut candidates);
        candidates
    }

    #[inline(always)]
    fn gather(&self, lanes: impl Lanes, model: ModelId, motion: &Motion, gather: Gather, candidates: &mut Candidates) {
        let (low, high) = motion.corners();
        let mut limit = 1.0;
        // A ray that starts on the plane of a facet's edge would hit it from afar, but for the tree's closer test.
        let is_listed = model == ModelId::WORLD && !motion.is_point();
        match if is_listed { self.near(low, high) } else { None } {
            Some(near) => near.for_each(
                lanes,
                #[inline(always)]
                |solid| {
                    self.consider(solid, motion, gather, &mut limit, candidates);
                },
            ),
            None => self.models[model.index()].bvh.sweep(
                lanes,
                motion,
                #[inline(always)]
                |solid| {
                    self.consider(solid, motion, gather, &mut limit, candidates);
                    limit
                },
            ),
        }
        if candidates.len() > 1 {
            candidates.retain(|candidate| candidate.span().0 <= limit);
        }
    }

    /// Adds a solid to the candidates unless it is met beyond `limit`, and lowers the limit for those that follow.
    #[inline(always)]
    fn consider(&self, solid: u32, motion: &Motion, gather: Gather, limit: &mut f32, candidates: &mut Candidates) {
        let Some(meeting) = self.solids.meet(solid, motion) else { return };
        let candidate = Candidate { solid, meeting };
        let (fraction, crossing) = candidate.span();
        if fraction <= *limit {
            if crossing < *limit && gather == Gather::Nearest {
                *limit = crossing;
            }
            candidates.push(candidate);
        }
    }

    /// The world's solids near a box, if it is small.
    #[inline(always)]
    pub(super) fn near(&self, low: Vec3A, high: Vec3A) -> Option<Nearby<'_>> {
        self.cells.near(low, high, |Bounds { mins, maxs }| {
            let still = Sweep::ray(Vec3::ZERO, Vec3::ZERO, Contents::all());
            let mut found = Vec::new();
            self.models[ModelId::WORLD.index()].bvh.sweep(
                Portable,
                &Motion::new(&Sweep { mins, maxs, ..still }),
                |solid| {
                    found.push((solid, self.solids.reach_of(solid)));
                    if found.len() <= MAX_LISTED { 1.0 } else { -1.0 }
                },
            );
            found
        })
    }

    #[inline]
    fn record(&self, candidates: &[Candidate], motion: &Motion, trace: &mut Trace) {
        for candidate in candidates {
            if trace.fraction > 0.0 {
                self.solids.record(candidate.solid, candidate.meeting, motion, trace);
            }
        }
    }

    #[inline]
    fn record_all(&self, candidates: &[Candidate], motion: &Motion) -> Trace {
        let mut trace = clear_trace();
        self.record(candidates, motion, &mut trace);
        trace
    }

    fn does_order_matter(&self, candidates: &[Candidate], motion: &Motion) -> bool {
        let stops = candidates.iter().filter(|candidate| candidate.meeting != Meeting::Leaves);
        let mut results = stops.map(|&candidate| self.record_all(&[candidate], motion));
        let Some(first) = results.next() else { return false };
        // The search ends at a hit at fraction 0, and a solid around the start may not have been noticed by then.
        let is_cut_short = first.fraction == 0.0 && first.start_solid == 0;
        (is_cut_short && candidates.iter().any(|candidate| candidate.meeting == Meeting::Leaves))
            || results.any(|result| result != first)
    }

    /// The result when there are several candidates, or a facet: the one that a stock client would get.
    #[inline(never)]
    fn resolve_ties(&self, model: ModelId, candidates: &mut [Candidate], motion: &Motion) -> Trace {
        // No leaf in solid lists a patch, so a client's walk may pass by one that is partly buried.
        let may_be_passed = candidates.iter().any(|candidate| self.solids.is_facet(candidate.solid));
        if !may_be_passed && !self.does_order_matter(candidates, motion) {
            return self.record_all(candidates, motion);
        }
        if model != ModelId::WORLD {
            candidates.sort_unstable_by_key(|candidate| candidate.solid);
            return self.record_all(candidates, motion);
        }
        // Solids beyond the nearest candidate were left out. If the walk ended before there, they could not matter.
        let nearest = candidates.iter().fold(1.0, |nearest: f32, candidate| nearest.min(candidate.span().1));
        match self.walk_among(candidates, motion) {
            (trace, reached) if reached <= nearest => trace,
            _ => self.trace_in_full(motion),
        }
    }

    #[cold]
    fn trace_in_full(&self, motion: &Motion) -> Trace {
        self.walk_among(&mut self.gather_all(ModelId::WORLD, motion), motion).0
    }

    /// The result, and how far along the move the walk was when it came to what stops it; infinite if nothing does.
    fn walk_among(&self, candidates: &mut [Candidate], motion: &Motion) -> (Trace, f32) {
        let leaf_ranges = candidates.iter().filter_map(|candidate| self.tree.leaf_range(candidate.solid));
        let (first, last) = leaf_ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        candidates.sort_unstable_by_key(|candidate| candidate.solid);
        let mut trace = clear_trace();
        let mut reached = f32::INFINITY;
        self.tree.walk(motion, first..=last, |solids, along| {
            let from = candidates.partition_point(|candidate| candidate.solid < solids.first);
            let count =
                candidates[from..].iter().take_while(|candidate| candidate.solid < solids.first + solids.count).count();
            let before = trace.fraction;
            self.record(&candidates[from..from + count], motion, &mut trace);
            if trace.fraction < before {
                reached = along;
            }
            trace.fraction
        });
        (trace, reached)
    }
}
