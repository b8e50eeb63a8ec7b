//! The ways that lead through the air: off ledges, from jump pads, and out of teleporters.

use baseq3_rules::movement::{JUMP_SPEED, STEP_HEIGHT};
use glam::{Vec2, Vec3};

use super::{COMPASS, Survey};
use crate::nav::flight::{Flight, Ground, Landing};
use crate::nav::graph::{Gait, Link, Node, NodeId, Terrain, closest};
use crate::nav::layout::Effect;
use crate::nav::probe::{Footing, RUN_SPEED, Walk};

const DROP_SPEED: f32 = 110.0;
/// A little under a full run, so that a jump that was found can also be made; and one for near footholds.
const JUMP_SPEEDS: [f32; 2] = [300.0, 190.0];

impl Survey<'_> {
    /// Tries stepping and jumping off an edge that lies between `last` and `over`.
    pub(super) fn leave_ledge(&mut self, last: Vec3, over: Vec3, way: Vec2) {
        let approach = last.distance(self.node.at) / RUN_SPEED;
        let drop = self.probe.fly(Flight { from: over, velocity: way.extend(0.0) * DROP_SPEED, ..Flight::default() });
        self.terrain |= if drop.is_some() { Terrain::LEDGE } else { Terrain::PERIL };
        if let Some(landing) = drop {
            self.link_landing(landing, way, Gait::Drop, approach);
        }
        let takeoff = match self.probe.footing(last.midpoint(over).with_z(over.z), 2.0 * STEP_HEIGHT) {
            Footing::Floor(nearer) => nearer,
            _ => last,
        };
        for speed in JUMP_SPEEDS {
            let jump = Flight { from: takeoff, velocity: (way * speed).extend(JUMP_SPEED), ..Flight::default() };
            let gains = |landing: &Landing| match (drop, landing.on) {
                _ if (landing.at - over).truncate().dot(way) < 8.0 => false,
                (None, _) => true,
                (Some(drop), Ground::Trigger(_)) => drop.on != landing.on,
                (Some(drop), _) => landing.at.z > drop.at.z + 40.0,
            };
            if let Some(landing) = self.probe.fly(jump).filter(gains) {
                return self.link_landing(landing, way, Gait::Jump, approach + 0.2);
            }
        }
    }

    pub(super) fn follow_trigger(&mut self) {
        match self.probe.layout.effect(self.node.detail) {
            Effect::Teleport(from, velocity) => {
                if let Some(landing) = self.probe.fly(Flight { from, velocity, ..Flight::default() }) {
                    self.link_landing(landing, Vec2::ZERO, Gait::Launch, 0.2);
                }
            }
            Effect::Launch(velocity) => self.follow_pad(velocity),
            Effect::Hurt => {}
        }
    }

    /// Some pads throw a player straight up, and leave it to him to steer for a ledge.
    fn follow_pad(&mut self, velocity: Vec3) {
        let unsteered = Flight { from: self.node.at, velocity, steer: Vec2::ZERO, pad: Some(self.node.detail) };
        let steers = [Vec2::ZERO].into_iter().chain(COMPASS.map(|way| way.as_vec2().normalize()));
        let mut landings: Vec<Landing> = Vec::new();
        for steer in steers {
            let Some(landing) = self.probe.fly(Flight { steer, ..unsteered }) else { continue };
            let known = |other: &Landing| other.on == landing.on && other.at.distance(landing.at) < 128.0;
            if landing.on != Ground::Trigger(self.node.detail) && !landings.iter().any(known) {
                landings.push(landing);
                let way = (landing.at - self.node.at).truncate().normalize_or_zero();
                // The flight that the mapper meant is the surest.
                self.link_landing(landing, way, Gait::Launch, if steer == Vec2::ZERO { 0.0 } else { 0.4 });
            }
        }
    }

    fn link_landing(&mut self, landing: Landing, way: Vec2, gait: Gait, extra_seconds: f32) {
        let to = match landing.on {
            Ground::Trigger(trigger) => self.place(Node::new(landing.at, Terrain::TRIGGER, trigger)),
            Ground::Water => self.place(Node::new(landing.at, Terrain::WATER, 0)),
            Ground::Floor => self.landing_place(landing.at, way),
        };
        if let Some(to) = to {
            let mut link = Link::new(to, gait, landing.seconds + extra_seconds);
            if landing.hard {
                link.set_lands_hard();
            }
            self.link(link);
        }
    }

    /// A node to aim for: a little past the landing, so that falling short is still safe.
    fn landing_place(&mut self, landed: Vec3, way: Vec2) -> Option<NodeId> {
        let at = match self.probe.walk(landed, landed.truncate() + way * 20.0) {
            Walk::Arrived(further) | Walk::Blocked(further) => further,
            _ => landed,
        };
        let in_line = |(_, node): &(NodeId, &Node)| {
            let offset = (node.at - at).truncate();
            !node.is(Terrain::KIND | Terrain::LOW) && offset.perp_dot(way).abs() < 18.0 && offset.dot(way) > -18.0
        };
        closest(at, self.graph.near(at, 44.0, STEP_HEIGHT).filter(in_line))
            .filter(|&known| self.probe.reaches(at, self.graph.node(known).at))
            .or_else(|| self.place(self.node_at(at)))
    }
}
