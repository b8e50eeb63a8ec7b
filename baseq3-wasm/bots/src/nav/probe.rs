//! Finds out, with a few traces, what would become of a player who walked somewhere.

use std::cell::Cell;

use baseq3_rules::movement::{CROUCHED_TOP, MAXS, MIN_WALK_NORMAL, MINS, STEP_HEIGHT};
use fragbox_abi::{Contents, EntityNum, Trace};
use glam::{Vec2, Vec3};

use super::layout::{Bounds, Effect, Layout};
use crate::view::Space;

pub(crate) const STANDING: Bounds = Bounds { min: MINS, max: MAXS };
const CROUCHING: Bounds = Bounds { min: MINS, max: Vec3::new(MAXS.x, MAXS.y, CROUCHED_TOP) };
pub(crate) const RUN_SPEED: f32 = 320.0;
/// Lava and slime are traced as if they were solid, which finds them at no extra cost.
const OBSTACLES: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP).union(Contents::BOT_CLIP).union(LAVA_OR_SLIME);
pub(crate) const LAVA_OR_SLIME: Contents = Contents::LAVA.union(Contents::SLIME);
/// The floor is tested this often: no gap that a running player would fall into fits between.
const STRIDE: f32 = 34.0;
/// The most that the floor may fall in one stride, as down steep stairs.
const DESCENT: f32 = 40.0;

/// How a walk ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Walk {
    Arrived(Vec3),
    /// Against a wall, here.
    Blocked(Vec3),
    /// The floor ends between these two places.
    Ledge {
        last: Vec3,
        over: Vec3,
    },
    /// In a jump pad or teleporter.
    Trigger(Vec3, u8),
    /// In something that hurts.
    Peril,
}

/// What is under a place.
pub(crate) enum Footing {
    Floor(Vec3),
    Steep(Vec3),
    Peril,
    Nothing,
}

/// Asks the world questions, and counts them.
pub(crate) struct Probe<'a> {
    space: &'a dyn Space,
    pub layout: &'a Layout,
    pub shape: Bounds,
    pub mover_tops: MoverTops,
    spent: &'a Cell<i32>,
}

/// Where the tops of doors and lifts are taken to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MoverTops {
    /// Where traces find them.
    Traced,
    /// Traces do not see them; they are at rest.
    AtRest,
    /// As `AtRest`, but this lift is at the top.
    Raised(u8),
}

impl<'a> Probe<'a> {
    pub fn new(space: &'a dyn Space, layout: &'a Layout, mover_tops: MoverTops, spent: &'a Cell<i32>) -> Self {
        Self { space, layout, shape: STANDING, mover_tops, spent }
    }

    pub fn crouched(&self) -> Self {
        Self { shape: CROUCHING, ..*self }
    }

    pub fn at_rest(&self) -> Self {
        Self { mover_tops: MoverTops::AtRest, ..*self }
    }

    pub fn sweep(&self, from: Vec3, to: Vec3) -> Trace {
        self.spent.set(self.spent.get() + 1);
        let mut trace = self.space.trace(from, to, self.shape, EntityNum::NONE, OBSTACLES);
        if self.mover_tops != MoverTops::Traced && to.z < from.z {
            self.land_on_movers(from, to, &mut trace);
        }
        trace
    }

    pub fn fits(&self, at: Vec3) -> bool {
        self.sweep(at, at).start_solid == 0
    }

    pub fn is_wet(&self, at: Vec3) -> bool {
        self.spent.set(self.spent.get() + 1);
        self.space.contents(at).contains(Contents::WATER)
    }

    fn land_on_movers(&self, from: Vec3, to: Vec3, trace: &mut Trace) {
        for (index, mover) in self.layout.numbered_movers() {
            let raised = self.mover_tops == MoverTops::Raised(index);
            let deck = if raised { mover.rest.moved(mover.travel) } else { mover.rest };
            let fraction = (from.z - standing_height(&deck)) / (from.z - to.z);
            if !(-0.001..trace.fraction).contains(&fraction) {
                continue;
            }
            let at = from.lerp(to, fraction);
            if self.shape.moved(at - Vec3::Z).overlaps(&deck) {
                *trace = Trace { fraction, end_pos: at, contents: Contents::SOLID, ..Trace::default() };
                trace.plane.normal = Vec3::Z;
            }
        }
    }

    pub fn footing(&self, at: Vec3, depth: f32) -> Footing {
        let trace = self.sweep(at, at - Vec3::Z * depth);
        if trace.fraction >= 1.0 {
            Footing::Nothing
        } else if trace.contents.intersects(LAVA_OR_SLIME) {
            Footing::Peril
        } else if trace.all_solid == 0 && trace.plane.normal.z >= MIN_WALK_NORMAL {
            Footing::Floor(trace.end_pos)
        } else {
            Footing::Steep(trace.end_pos)
        }
    }

    /// The first trigger, other than `ignored`, that a player meets between two places, and where.
    pub fn trigger_between(&self, from: Vec3, to: Vec3, ignored: Option<u8>) -> Option<(Vec3, u8)> {
        let room = self.shape.swept(from, to);
        let samples = (from.distance(to) / 20.0).ceil().clamp(1.0, 16.0) as u8;
        let near = self.layout.triggers.iter().zip(0..=u8::MAX).filter(|(trigger, _)| trigger.bounds.overlaps(&room));
        let place = |sample: u8| from.lerp(to, f32::from(sample) / f32::from(samples));
        near.filter(|&(_, index)| Some(index) != ignored)
            .filter_map(|(_, index)| Some(((1..=samples).find(|&sample| self.is_in(index, place(sample)))?, index)))
            .min()
            .map(|(sample, index)| (place(sample), index))
    }

    pub fn is_in(&self, trigger: u8, at: Vec3) -> bool {
        let trigger = &self.layout.triggers[usize::from(trigger)];
        let body = self.shape.moved(at);
        trigger.bounds.overlaps(&body) && {
            self.spent.set(self.spent.get() + 1);
            self.space.touches(body, trigger.entity)
        }
    }

    pub fn hurts(&self, trigger: u8) -> bool {
        self.layout.effect(trigger) == Effect::Hurt
    }

    /// Heads for a point as a player would, up steps and along walls.
    pub fn walk(&self, from: Vec3, to: Vec2) -> Walk {
        let mut at = from;
        for _ in 0..4 + (to.distance(from.truncate()) / 10.0).min(60.0) as u32 {
            let left = to - at.truncate();
            let distance = left.length();
            if distance < 4.0 {
                return Walk::Arrived(at);
            }
            let ahead = self.stride(at, left / (distance / STRIDE).ceil());
            let next = match self.footing(ahead, ahead.z - at.z + DESCENT) {
                Footing::Floor(next) => next,
                Footing::Peril => return Walk::Peril,
                Footing::Steep(slope) if slope.z > at.z - 1.0 => return Walk::Blocked(at),
                Footing::Steep(_) | Footing::Nothing => {
                    let over = ahead.with_z(at.z.max(ahead.z - STEP_HEIGHT));
                    return self.met(at, over).unwrap_or(Walk::Ledge { last: at, over: ahead });
                }
            };
            if let Some(end) = self.met(at, next) {
                return end;
            }
            if distance - to.distance(next.truncate()) < 1.0 && next.z < at.z + 1.0 {
                return Walk::Blocked(next);
            }
            at = next;
        }
        Walk::Blocked(at)
    }

    /// Whether heading for a place ends there.
    pub fn reaches(&self, from: Vec3, to: Vec3) -> bool {
        matches!(self.walk(from, to.truncate()), Walk::Arrived(end) if (end.z - to.z).abs() < STEP_HEIGHT + 1.0)
    }

    fn met(&self, from: Vec3, to: Vec3) -> Option<Walk> {
        let (at, trigger) = self.trigger_between(from, to, None)?;
        Some(if self.hurts(trigger) { Walk::Peril } else { Walk::Trigger(at, trigger) })
    }

    /// One move forward, a step above the floor where there is room for that.
    fn stride(&self, at: Vec3, by: Vec2) -> Vec3 {
        let by = by.extend(0.0);
        let mut start = at + Vec3::Z * STEP_HEIGHT;
        let mut trace = self.sweep(start, start + by);
        if trace.start_solid != 0 {
            start = self.sweep(at, start).end_pos;
            trace = self.sweep(start, start + by);
        }
        if trace.fraction >= 1.0 {
            return trace.end_pos;
        }
        let under_lintel = self.sweep(at, at + by);
        if under_lintel.fraction > trace.fraction {
            trace = under_lintel;
        }
        self.slide(&trace, by * (1.0 - trace.fraction))
    }

    /// Spends the rest of a move along the surface that stopped it.
    pub fn slide(&self, hit: &Trace, rest: Vec3) -> Vec3 {
        let along = clip(rest, hit.plane.normal);
        if hit.all_solid != 0 || along.length_squared() < 1.0 {
            return hit.end_pos;
        }
        self.sweep(hit.end_pos, hit.end_pos + along).end_pos
    }
}

/// The height of the origin of a player who stands on a box.
pub(crate) fn standing_height(on: &Bounds) -> f32 {
    on.max.z - STANDING.min.z + 0.125
}

/// What is left of a motion after it meets a surface.
pub(crate) fn clip(motion: Vec3, normal: Vec3) -> Vec3 {
    motion - normal * (motion.dot(normal).min(0.0) * 1.001)
}
