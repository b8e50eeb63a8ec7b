//! Everything that a bot might go and do just now.

use baseq3_rules::Rng;
use fragbox_abi::EntityNum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::duty::{Duty, POST_RADIUS, duty};
use super::needs::{self, health_share};
use crate::body::Body;
use crate::fight::arsenal::firepower;
use crate::nav::Nav;
use crate::nav::graph::{NodeId, Terrain};
use crate::nav::search::Appeal;
use crate::view::ItemSpot;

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
    fn nearby(purpose: Purpose, at: Vec3, worth: f32) -> Self {
        Self { purpose, at, appeal: Appeal::nearby(worth) }
    }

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

/// What decides the goals.
#[derive(Clone, Copy)]
pub(crate) enum Urges<'a> {
    /// What moves a bot, besides what it has and lacks.
    Bot {
        /// Where an enemy may be.
        lead: Option<Vec3>,
        short_of_air: bool,
    },
    /// A monster wants only to get to the nearest of these places.
    Monster(&'a [Vec3]),
}

/// Far more than roaming is worth, however long the way is.
const PREY: f32 = 2000.0;

pub(super) fn list(body: &Body, nav: &Nav, urges: Urges, current: Option<Goal>, rng: &mut Rng) -> Vec<Goal> {
    match urges {
        Urges::Bot { lead, short_of_air } => {
            let items = body.scene.arena.items();
            let duty = duty(body, &items);
            let mut goals = bot_goals(body, &items, &duty, lead);
            goals.extend(sights(body, nav, duty.post, current, rng));
            if short_of_air {
                goals.extend(dry_land(body, nav));
            }
            goals
        }
        Urges::Monster(places) => {
            let prey = places.iter().map(|&at| Goal::nearby(Purpose::Duty, at, PREY));
            prey.chain(sights(body, nav, None, current, rng)).collect()
        }
    }
}

fn is_near_post(post: Option<Vec3>, place: Vec3) -> bool {
    post.is_none_or(|post| post.distance(place) < POST_RADIUS)
}

/// Items, duty and enemies.
fn bot_goals(body: &Body, items: &[ItemSpot], duty: &Duty, lead: Option<Vec3>) -> Vec<Goal> {
    let firepower = firepower(body);
    let mut goals: Vec<_> = (items.iter().filter(|spot| spot.present && is_near_post(duty.post, spot.at)))
        .map(|spot| Goal::nearby(Purpose::Item(spot.entity), spot.at, needs::worth(body, spot.pickup, firepower)))
        .filter(|goal| goal.appeal.worth > 0.0)
        .collect();
    goals.extend(duty.calls.iter().map(|&(at, appeal)| Goal { purpose: Purpose::Duty, at, appeal }));
    let boldness = firepower * 0.8 * health_share(body).min(1.2) * if duty.calls.is_empty() { 1.0 } else { 0.3 };
    goals.extend(lead.filter(|&at| is_near_post(duty.post, at)).map(|at| Goal::nearby(Purpose::Hunt, at, boldness)));
    goals
}

/// Places to roam to, for want of anything better.
fn sights(body: &Body, nav: &Nav, post: Option<Vec3>, current: Option<Goal>, rng: &mut Rng) -> Vec<Goal> {
    if let Some(current) = current.filter(|goal| goal.purpose == Purpose::Roam && is_near_post(post, goal.at)) {
        return vec![current];
    }
    let far_enough = if post.is_some() { 200.0 } else { 700.0 };
    let landmarks = nav.layout.landmarks.iter().copied();
    let sights: Vec<_> = landmarks.filter(|&at| is_near_post(post, at) && at.distance(body.at) > far_enough).collect();
    let roam = |at| Goal { purpose: Purpose::Roam, at, appeal: Appeal { worth: 30.0, patience: 8.0 } };
    (0..2).filter_map(|_| rng.pick(&sights).copied()).map(roam).collect()
}

fn dry_land(body: &Body, nav: &Nav) -> impl Iterator<Item = Goal> {
    let dry = nav.graph.near(body.at, 500.0, 800.0).filter(|(_, node)| !node.is(Terrain::KIND));
    dry.step_by(3).take(100).map(|(_, node)| Goal::nearby(Purpose::Breathe, node.at, 1000.0))
}
