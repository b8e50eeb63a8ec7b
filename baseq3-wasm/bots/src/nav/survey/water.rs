//! The ways through water, and out of it.

use glam::{Vec2, Vec3};

use super::{COMPASS, Survey};
use crate::nav::graph::{Gait, Link, Node, NodeId, Terrain};
use crate::nav::probe::{Footing, RUN_SPEED};

/// Water is open, so its nodes are further apart than those on land: across, and in height.
pub(super) const SPACING: (f32, f32) = (44.0, 40.0);
const STROKE: f32 = 80.0;
/// How far along a wall, to each side, an opening in it is looked for.
const SIDESTEP: f32 = 28.0;
/// Open sea and great depths lead nowhere, and would fill the graph.
const MAX_STROKES: u8 = 9;
/// How far above the surface a swimmer's origin gets in climbing out.
const CLIMB: f32 = 44.0;

impl Survey<'_> {
    pub(super) fn swim_out(&mut self) {
        let at = self.node.at;
        let surface = self.surface_above(at);
        for way in &COMPASS[..4] {
            let way = way.as_vec2();
            let end = self.stroke(way.extend(0.0) * STROKE);
            if (end - at).truncate().dot(way) < STROKE - 1.0 {
                self.climb(end, way, surface);
                self.feel_for_opening(end, way);
            }
        }
        self.stroke(Vec3::NEG_Z * STROKE);
        self.stroke(Vec3::Z * surface.map_or(STROKE, |surface| surface - 10.0 - at.z).max(0.0));
    }

    /// The height of the surface, if it is within a stroke.
    fn surface_above(&self, at: Vec3) -> Option<f32> {
        let mut wet = at.z;
        let mut dry = at.z + STROKE + 10.0;
        if self.probe.is_wet(at.with_z(dry)) {
            return None;
        }
        while dry - wet > 3.0 {
            let middle = wet.midpoint(dry);
            if self.probe.is_wet(at.with_z(middle)) {
                wet = middle;
            } else {
                dry = middle;
            }
        }
        Some(dry)
    }

    /// Links to where a stroke ends, and returns that place.
    fn stroke(&mut self, by: Vec3) -> Vec3 {
        let from = self.node.at;
        let trace = self.probe.sweep(from, from + by);
        let end = self.probe.slide(&trace, by * (1.0 - trace.fraction));
        if let Some((at, trigger)) = self.probe.trigger_between(from, end, None) {
            if !self.probe.hurts(trigger) {
                self.swim_to(Node::new(at, Terrain::TRIGGER, trigger), Gait::Swim);
            }
        } else if end.distance(from) > 16.0 {
            self.arrive(end, 24.0, Gait::Swim);
        }
        end
    }

    /// Tries to get over what stopped a stroke: stairs under water, or the bank.
    fn climb(&mut self, wall: Vec3, way: Vec2, surface: Option<f32>) {
        let rise = surface.map_or(48.0, |surface| (surface + CLIMB - wall.z).min(STROKE + CLIMB));
        let top = self.probe.sweep(wall, wall + Vec3::Z * rise).end_pos;
        let across = self.probe.sweep(top, top + way.extend(0.0) * 32.0);
        if across.fraction > 0.4 && self.probe.trigger_between(top, across.end_pos, None).is_none() {
            self.arrive(across.end_pos, rise, Gait::Hop);
        }
    }

    /// Strokes are further apart than a doorway is wide, so one beside the place where a stroke stopped would be missed.
    fn feel_for_opening(&mut self, wall: Vec3, way: Vec2) {
        for side in [way.perp(), -way.perp()] {
            let mouth = self.probe.sweep(wall, wall + side.extend(0.0) * SIDESTEP).end_pos;
            let is_open = self.probe.sweep(mouth, mouth + way.extend(0.0) * STROKE).fraction == 1.0;
            if !is_open || !self.probe.is_wet(mouth) || self.probe.trigger_between(wall, mouth, None).is_some() {
                continue;
            }
            // A node at the wall is no twin of this one, however near: it does not face the opening.
            let node = Node::new(mouth, Terrain::WATER, self.node.detail);
            let to = self.graph.nearest(mouth, SIDESTEP / 2.0, SPACING.1).or_else(|| self.graph.add(node));
            self.link_in_water(to, Gait::Swim);
        }
    }

    /// Links to a place in the water, or to the floor up to `depth` under it.
    fn arrive(&mut self, at: Vec3, depth: f32, gait: Gait) {
        let at = if self.probe.is_wet(at) {
            at
        } else if let Footing::Floor(floor) = self.probe.footing(at, depth) {
            floor
        } else {
            return;
        };
        let mut node = self.node_at(at);
        if node.is(Terrain::WATER) {
            node.detail = self.node.detail.saturating_add(1);
        }
        self.swim_to(node, gait);
    }

    fn swim_to(&mut self, node: Node, gait: Gait) {
        let in_sight = |there: Vec3| self.probe.sweep(node.at, there).fraction > 0.8;
        // The top of a shelf under water is only a little above the places on each side of it.
        let room = if gait == Gait::Hop { 8.0 } else { 24.0 };
        let to = match self.twin(&node) {
            Some(twin) if in_sight(self.graph.node(twin).at) => Some(twin),
            // Round a corner from its twin, a node may be closer to it than is usual.
            Some(_) if self.graph.nearest(node.at, room, 24.0).is_some() => None,
            _ if node.is(Terrain::WATER) && node.detail > MAX_STROKES => None,
            _ => self.graph.add(node),
        };
        self.link_in_water(to, gait);
    }

    fn link_in_water(&mut self, to: Option<NodeId>, gait: Gait) {
        if let Some(to) = to {
            let seconds = self.graph.node(to).at.distance(self.node.at) / (RUN_SPEED / 2.0);
            self.link(Link::new(to, gait, seconds + if gait == Gait::Hop { 0.5 } else { 0.0 }));
        }
    }
}
