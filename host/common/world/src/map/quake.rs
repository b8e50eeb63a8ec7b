//! Collision in a Quake map, where a box moves as a point through a hull that was made for its size.

use std::ops::ControlFlow;

use fragbox_abi::{Contents, Hull, SurfaceFlags, Trace};
use fragbox_assets::bsp::Plane;
use fragbox_assets::bsp::quake::{Branch, Fork, Hulls};
use glam::Vec3;

use super::ModelId;
use super::solids::reported_plane;
use crate::Bounds;
use crate::sweep::{Motion, clear_trace};

/// The gap that a move leaves in front of what it hits. It is narrower than Quake III's.
const GAP: f32 = 1.0 / 32.0;

#[derive(Debug)]
pub(super) struct QuakeShape(pub Hulls);

impl QuakeShape {
    fn has(&self, hull: Hull) -> bool {
        (hull as usize) < self.0.corners.len()
    }

    fn root(&self, model: ModelId, hull: Hull) -> Branch {
        self.0.roots[model.index()][hull as usize]
    }

    pub fn choose_hull(&self, size: Vec3) -> Hull {
        let best_first: &[Hull] = match size.x {
            ..3.0 => &[],
            ..=32.1 if size.z < 54.1 => &[Hull::Crouching, Hull::Player],
            ..=32.1 => &[Hull::Player],
            _ => &[Hull::Large, Hull::Player],
        };
        best_first.iter().copied().find(|&hull| self.has(hull)).unwrap_or(Hull::Point)
    }

    /// The box's low corner is put where that of the hull's box would be.
    #[inline(never)]
    pub fn trace(&self, model: ModelId, motion: &Motion) -> Trace {
        let forced = motion.hull.filter(|&hull| self.has(hull));
        let hull = forced.unwrap_or_else(|| self.choose_hull((2.0 * motion.half).into()));
        let offset = Vec3::from(motion.half) + self.0.corners[hull as usize];
        let ends = [motion.start, motion.end].map(|point| Vec3::from(point) - offset);
        let crossed = Plane::default();
        let trace = clear_trace();
        let mut walk = Walk { forks: &self.0.forks, ends, mask: motion.mask, crossed, has_been_out: false, trace };
        _ = walk.descend(self.root(model, hull), 0.0, 1.0);
        if walk.has_been_out { walk.trace } else { Trace { all_solid: 1, fraction: 0.0, ..walk.trace } }
    }

    /// All that a box, or a point, overlaps.
    pub fn contents(&self, model: ModelId, bounds: Bounds) -> Contents {
        self.contents_under(self.root(model, Hull::Point), bounds)
    }

    fn contents_under(&self, branch: Branch, bounds: Bounds) -> Contents {
        let Fork { plane, branches } = match branch {
            Branch::Leaf(contents) => return contents,
            Branch::Fork(fork) => self.0.forks[fork as usize],
        };
        let is_backward = plane.normal.cmplt(Vec3::ZERO);
        let reaches = [
            plane.distance(Vec3::select(is_backward, bounds.mins, bounds.maxs)) >= 0.0,
            plane.distance(Vec3::select(is_backward, bounds.maxs, bounds.mins)) < 0.0,
        ];
        let under =
            |side: usize| if reaches[side] { self.contents_under(branches[side], bounds) } else { Contents::empty() };
        under(0) | under(1)
    }
}

/// Visits the leaves along a line, in order.
struct Walk<'a> {
    forks: &'a [Fork],
    ends: [Vec3; 2],
    mask: Contents,
    /// The last plane that was crossed, facing the start.
    crossed: Plane,
    has_been_out: bool,
    trace: Trace,
}

impl Walk<'_> {
    /// Takes the part of the line between two fractions. Every distance is measured from the line's own ends, so no
    /// error builds up on the way down.
    fn descend(&mut self, mut branch: Branch, mut from: f32, to: f32) -> ControlFlow<()> {
        loop {
            let Fork { plane, branches } = match branch {
                Branch::Leaf(contents) => return self.enter(contents),
                Branch::Fork(fork) => self.forks[fork as usize],
            };
            let [start, end] = self.ends.map(|point| plane.distance(point));
            let near = usize::from(start < 0.0);
            let crossing = start / (start - end);
            if (start < 0.0) == (end < 0.0) || crossing > to {
                branch = branches[near];
                continue;
            }
            if crossing >= from {
                self.descend(branches[near], from, crossing)?;
                self.crossed = if near == 0 { plane } else { plane.reversed() };
                from = crossing;
            }
            branch = branches[near ^ 1];
        }
    }

    fn enter(&mut self, contents: Contents) -> ControlFlow<()> {
        if !contents.intersects(self.mask) {
            self.has_been_out = true;
            return ControlFlow::Continue(());
        }
        self.trace.contents = contents;
        if !self.has_been_out {
            self.trace.start_solid = 1;
            return ControlFlow::Continue(());
        }
        let [start, end] = self.ends.map(|point| self.crossed.distance(point));
        let fraction = (start - GAP) / (start - end);
        self.trace.fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        self.trace.plane = reported_plane(self.crossed);
        if contents.contains(Contents::SKY) {
            self.trace.surface_flags = SurfaceFlags::SKY | SurfaceFlags::NO_IMPACT;
        }
        ControlFlow::Break(())
    }
}
