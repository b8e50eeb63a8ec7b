//! Everything that a bot might go and do just now.

use baseq3_rules::Rng;
use fragbox_abi::EntityNum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::duty::{POST_RADIUS, duty};
use super::needs::{self, health_share};
use crate::body::Body;
use crate::fight::arsenal::firepower;
use crate::nav::Nav;
use crate::nav::graph::{NodeId, Terrain};
use crate::nav::search::Appeal;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Item(EntityNum),
    Duty,
    Hunt,
    Roam,
    Breathe,
    /// To work the button of the mover with this number.
    Open(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub purpose: Purpose,
    pub at: Vec3,
    pub appeal: Appeal,
}

impl Goal {
    pub fn is_like(&self, other: &Self) -> bool {
        self.purpose == other.purpose && self.at.distance(other.at) < 160.0
    }

    /// The node from which the last few steps are taken.
    pub fn node(&self, nav: &Nav) -> Option<NodeId> {
        let close = nav.graph.nearest(self.at, 60.0, 48.0);
        match self.purpose {
            // An item that hangs in the air may be within a jump.
            Purpose::Item(_) => close.or_else(|| nav.graph.nearest(self.at - Vec3::Z * 40.0, 48.0, 36.0)),
            _ => close.or_else(|| nav.graph.nearest(self.at - Vec3::Z * 64.0, 130.0, 160.0)),
        }
    }
}

/// What moves a bot, besides what it has and lacks.
pub(crate) struct Urges {
    /// Where an enemy may be.
    pub lead: Option<Vec3>,
    pub short_of_air: bool,
}

pub(super) fn list(body: &Body, nav: &Nav, urges: &Urges, current: Option<Goal>, rng: &mut Rng) -> Vec<Goal> {
    let items = body.scene.arena.items();
    let firepower = firepower(body);
    let duty = duty(body, &items);
    let goal = |purpose, at, worth| Goal { purpose, at, appeal: Appeal::nearby(worth) };
    let in_bounds = |at: &Vec3| duty.post.is_none_or(|post| post.distance(*at) < POST_RADIUS);

    let mut goals: Vec<_> = (items.iter().filter(|spot| spot.present && in_bounds(&spot.at)))
        .map(|spot| goal(Purpose::Item(spot.entity), spot.at, needs::worth(body, spot.pickup, firepower)))
        .filter(|goal| goal.appeal.worth > 0.0)
        .collect();
    goals.extend(duty.calls.iter().map(|&(at, appeal)| Goal { purpose: Purpose::Duty, at, appeal }));
    let boldness = firepower * 0.8 * health_share(body).min(1.2) * if duty.calls.is_empty() { 1.0 } else { 0.3 };
    goals.extend(urges.lead.filter(in_bounds).map(|at| goal(Purpose::Hunt, at, boldness)));

    let roam = |at| Goal { purpose: Purpose::Roam, at, appeal: Appeal { worth: 30.0, patience: 8.0 } };
    match current.filter(|goal| goal.purpose == Purpose::Roam && in_bounds(&goal.at)) {
        Some(current) => goals.push(current),
        None => {
            let far_enough = if duty.post.is_some() { 200.0 } else { 700.0 };
            let sights =
                nav.layout.landmarks.iter().copied().filter(|at| in_bounds(at) && at.distance(body.at) > far_enough);
            let sights: Vec<_> = sights.collect();
            goals.extend((0..2).filter_map(|_| rng.pick(&sights).copied()).map(roam));
        }
    }
    if urges.short_of_air {
        let dry = nav.graph.near(body.at, 500.0, 800.0).filter(|(_, node)| !node.is(Terrain::KIND));
        goals.extend(dry.step_by(3).take(100).map(|(_, node)| goal(Purpose::Breathe, node.at, 1000.0)));
    }
    goals
}
