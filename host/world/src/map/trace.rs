//! A trace against one model.
//!
//! A cell's list or the bounding-volume tree finds what is nearest. A client instead walks the BSP tree, and the first solid that it
//! meets wins a tie. So where its walk could change the answer, that walk is made too, among the rivals alone.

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
struct Rival {
    solid: u32,
    meeting: Meeting,
}

impl Rival {
    /// Where it takes effect, and the fraction beyond which it leaves no other a chance.
    #[inline]
    fn span(&self) -> (f32, f32) {
        match self.meeting {
            Meeting::Enters { fraction, crossing, .. } => (fraction, crossing),
            Meeting::Leaves => (0.0, 1.0),
            Meeting::Stuck => (0.0, 0.0),
        }
    }
}

type Rivals = SmallVec<[Rival; 8]>;

#[derive(Clone, Copy, PartialEq)]
enum Gather {
    Nearest,
    All,
}

impl Map {
    pub(super) fn trace_widely(&self, model: ModelId, motion: &Motion) -> Trace {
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
        let mut rivals = Rivals::new();
        self.gather(lanes, model, motion, Gather::Nearest, &mut rivals);
        let mut trace = clear_trace();
        match rivals[..] {
            [] => {}
            [only] if !self.solids.is_facet(only.solid) => {
                self.solids.record(only.solid, only.meeting, motion, &mut trace)
            }
            _ => trace = self.settle(model, &mut rivals, motion),
        }
        trace
    }

    /// As [`Map::trace_motion`], but a solid that the shape never leaves does not stop it.
    pub(super) fn trace_motion_onward(&self, model: ModelId, motion: &Motion) -> Trace {
        let trace = self.trace_widely(model, motion);
        if trace.all_solid == 0 {
            return trace;
        }
        let mut rivals = self.gather_all(model, motion);
        rivals.retain(|rival| matches!(rival.meeting, Meeting::Enters { .. }));
        rivals.sort_unstable_by_key(|rival| rival.solid);
        let mut onward = Trace { all_solid: 1, start_solid: 1, contents: trace.contents, ..clear_trace() };
        self.record(&rivals, motion, &mut onward);
        onward
    }

    /// The contents of the world's brushes that a shape overlaps.
    pub(super) fn brush_contents(&self, still: &Motion) -> Contents {
        let rivals = self.gather_all(ModelId::WORLD, still);
        let brushes = rivals.iter().filter(|rival| !self.solids.is_facet(rival.solid));
        brushes.map(|&rival| self.record_all(&[rival], still).contents).collect()
    }

    fn gather_all(&self, model: ModelId, motion: &Motion) -> Rivals {
        let mut rivals = Rivals::new();
        self.gather(Portable, model, motion, Gather::All, &mut rivals);
        rivals
    }

    #[inline(always)]
    fn gather(&self, lanes: impl Lanes, model: ModelId, motion: &Motion, gather: Gather, rivals: &mut Rivals) {
        let (low, high) = motion.corners();
        let mut limit = 1.0;
        // A ray that starts on the plane of a facet's edge would hit it from afar, but for the tree's closer test.
        let is_listed = model == ModelId::WORLD && !motion.is_point();
        match if is_listed { self.near(low, high) } else { None } {
            Some(near) => near.for_each(
                lanes,
                #[inline(always)]
                |solid| {
                    self.weigh(solid, motion, gather, &mut limit, rivals);
                },
            ),
            None => self.models[model.index()].bvh.sweep(
                lanes,
                motion,
                #[inline(always)]
                |solid| {
                    self.weigh(solid, motion, gather, &mut limit, rivals);
                    limit
                },
            ),
        }
        if rivals.len() > 1 {
            rivals.retain(|rival| rival.span().0 <= limit);
        }
    }

    /// Adds a solid to the rivals if it has a chance, and lowers the limit on those that follow.
    #[inline(always)]
    fn weigh(&self, solid: u32, motion: &Motion, gather: Gather, limit: &mut f32, rivals: &mut Rivals) {
        let Some(meeting) = self.solids.meet(solid, motion) else { return };
        let rival = Rival { solid, meeting };
        let (fraction, crossing) = rival.span();
        if fraction <= *limit {
            if crossing < *limit && gather == Gather::Nearest {
                *limit = crossing;
            }
            rivals.push(rival);
        }
    }

    /// The world's solids near a box, if it is small.
    #[inline(always)]
    pub(super) fn near(&self, low: Vec3A, high: Vec3A) -> Option<Nearby<'_>> {
        self.cells.near(low, high, |Bounds { mins, maxs }| {
            let (still, mut found) = (Sweep::ray(Vec3::ZERO, Vec3::ZERO, Contents::all()), Vec::new());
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
    fn record(&self, rivals: &[Rival], motion: &Motion, trace: &mut Trace) {
        for rival in rivals {
            if trace.fraction > 0.0 {
                self.solids.record(rival.solid, rival.meeting, motion, trace);
            }
        }
    }

    #[inline]
    fn record_all(&self, rivals: &[Rival], motion: &Motion) -> Trace {
        let mut trace = clear_trace();
        self.record(rivals, motion, &mut trace);
        trace
    }

    fn does_order_matter(&self, rivals: &[Rival], motion: &Motion) -> bool {
        let stops = rivals.iter().filter(|rival| rival.meeting != Meeting::Leaves);
        let mut results = stops.map(|&rival| self.record_all(&[rival], motion));
        let Some(first) = results.next() else { return false };
        // The search ends at a hit at fraction 0, and a solid around the start may not have been noticed by then.
        let is_cut_short = first.fraction == 0.0 && first.start_solid == 0;
        (is_cut_short && rivals.iter().any(|rival| rival.meeting == Meeting::Leaves))
            || results.any(|result| result != first)
    }

    #[inline(never)]
    fn settle(&self, model: ModelId, rivals: &mut [Rival], motion: &Motion) -> Trace {
        // No leaf in solid lists a patch, so a client's walk may pass by one that is partly buried.
        let may_be_passed = rivals.iter().any(|rival| self.solids.is_facet(rival.solid));
        if !may_be_passed && !self.does_order_matter(rivals, motion) {
            return self.record_all(rivals, motion);
        }
        if model != ModelId::WORLD {
            rivals.sort_unstable_by_key(|rival| rival.solid);
            return self.record_all(rivals, motion);
        }
        // Up to the nearest rival, none of the solids that were left out could cut the walk short.
        let nearest = rivals.iter().fold(1.0, |nearest: f32, rival| nearest.min(rival.span().1));
        match self.walk_among(rivals, motion) {
            (trace, reached) if reached <= nearest => trace,
            _ => self.trace_in_full(motion),
        }
    }

    #[cold]
    fn trace_in_full(&self, motion: &Motion) -> Trace {
        self.walk_among(&mut self.gather_all(ModelId::WORLD, motion), motion).0
    }

    /// The result, and how far along the move the walk was when it came to what stops it; infinite if nothing does.
    fn walk_among(&self, rivals: &mut [Rival], motion: &Motion) -> (Trace, f32) {
        let homes = rivals.iter().filter_map(|rival| self.tree.home(rival.solid));
        let (first, last) = homes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        rivals.sort_unstable_by_key(|rival| rival.solid);
        let (mut trace, mut reached) = (clear_trace(), f32::INFINITY);
        self.tree.walk(motion, first..=last, |solids, along| {
            let from = rivals.partition_point(|rival| rival.solid < solids.first);
            let count = rivals[from..].iter().take_while(|rival| rival.solid < solids.first + solids.count).count();
            let before = trace.fraction;
            self.record(&rivals[from..from + count], motion, &mut trace);
            if trace.fraction < before {
                reached = along;
            }
            trace.fraction
        });
        (trace, reached)
    }
}
