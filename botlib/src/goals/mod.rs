//! Goals: the level's items, and each bot's choice among them.

mod choice;
mod config;
mod items;
mod placing;

use bytemuck::{Pod, Zeroable};
pub use choice::{Chooser, Nearby};
pub use config::ItemKinds;
use fragbox_abi::{Contents, Vec3};
pub use items::Items;

use crate::areas::{AreaNum, Presence};
use crate::geometry::Bounds;
use crate::level::World;
use crate::weights::PairedWeights;

const MAX_STACKED_GOALS: usize = 7;
const MAX_AVOIDED_GOALS: usize = 256;

flag_word! {
    GoalFlags {
        ITEM = 0x1;
        ROAM = 0x2;
        DROPPED = 0x4;
    }
}

/// Games make their own too, for players and places.
#[doc(alias = "bot_goal_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Goal {
    pub origin: Vec3,
    pub area: AreaNum,
    pub bounds: Bounds,
    pub entity: i32,
    pub number: i32,
    pub flags: GoalFlags,
    /// The place of its kind in the item config.
    pub kind: i32,
}

const _: () = assert!(size_of::<Goal>() == 56);

impl Goal {
    #[doc(alias = "BotTouchingGoal")]
    pub fn is_touched_from(&self, origin: Vec3) -> bool {
        self.bounds.at(self.origin).grown_by(Presence::STANDING.bounds()).contains(origin)
    }

    /// Whether its place is in sight, and the item is not there.
    #[doc(alias = "BotItemGoalInVisButNotVisible")]
    pub fn is_seen_missing(&self, world: World, viewer: i32, eye: Vec3) -> bool {
        let is_gone = world.level.entities.get(self.entity).is_some_and(|entity| entity.updated_at < world.now - 0.5);
        let sight = Bounds::POINT.sweep(eye, self.origin + self.bounds.mins, Contents::SOLID);
        self.flags.contains(GoalFlags::ITEM)
            && self.entity > 0
            && is_gone
            && world.host.trace(&sight, viewer).fraction >= 1.0
    }
}

/// Goals' numbers, each with the time until which it is to be left alone. It is a bot's whole memory of what is taken.
#[derive(Default)]
pub struct AvoidList(Vec<(i32, f32)>);

impl AvoidList {
    pub fn add(&mut self, number: i32, seconds: f32, now: f32) {
        self.0.retain(|&(known, until)| known != number && until >= now);
        if self.0.len() < MAX_AVOIDED_GOALS {
            self.0.push((number, now + seconds));
        }
    }

    pub fn remove(&mut self, number: i32) {
        self.0.retain(|&(known, _)| known != number);
    }

    pub fn seconds_left(&self, number: i32, now: f32) -> f32 {
        self.0.iter().find(|&&(known, _)| known == number).map_or(0.0, |(_, until)| (until - now).max(0.0))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

#[doc(alias = "bot_goalstate_t")]
#[derive(Default)]
pub struct GoalState {
    client: i32,
    pub weights: Option<PairedWeights>,
    pub stack: Vec<Goal>,
    pub avoided: AvoidList,
    /// The last area with links that it chose from, for when it is in one without.
    last_area: AreaNum,
}

impl GoalState {
    pub fn new(client: i32) -> Self {
        Self { client, ..Self::default() }
    }

    /// A full stack stays as it is.
    pub fn push(&mut self, goal: Goal) {
        if self.stack.len() < MAX_STACKED_GOALS {
            self.stack.push(goal);
        }
    }
}
