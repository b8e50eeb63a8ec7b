//! Choosing the item that is worth most for the time that it takes to reach.

use fragbox_abi::Vec3;

use super::items::{Item, Items, Source};
use super::{Goal, GoalState};
use crate::areas::AreaNum;
use crate::level::World;
use crate::random::Random;
use crate::routes::{Outward, Routes};
use crate::travel::TravelFlags;
use crate::weights::{Inventory, PairedWeights};

const DROPPED_AVOID_SECONDS: f32 = 10.0;
/// Seconds for each unit of travel time, a little short so that a bot comes no sooner than the item.
const SECONDS_A_UNIT: f32 = 0.009;

/// What makes a goal one to take on the way.
pub struct Nearby {
    pub time_limit: f32,
    /// The detour must not lead away from this.
    pub long_term: Option<Goal>,
}

pub struct Chooser<'a> {
    pub world: World<'a>,
    pub items: &'a Items,
    pub routes: &'a mut Routes,
    pub random: &'a mut Random,
    pub inventory: Inventory<'a>,
    pub origin: Vec3,
    pub flags: TravelFlags,
    /// What a dropped item is worth beyond its weight, since it will not last.
    pub dropped_bonus: f32,
}

impl Chooser<'_> {
    /// Pushes the best item, and avoids it from now on. False if there is none.
    #[doc(alias("BotChooseLTGItem", "BotChooseNBGItem"))]
    pub fn choose(&mut self, state: &mut GoalState, nearby: Option<&Nearby>) -> bool {
        let area = self.world.area_to_route_from(self.origin, state.client);
        if self.world.areas[area].has_links() {
            state.last_area = area;
        }
        let items = self.items;
        let Some(item) = self.best(state, nearby) else { return false };
        let seconds = if item.is_dropped() { DROPPED_AVOID_SECONDS } else { items.kinds.0[item.kind].respawn_seconds };
        state.avoided.add(item.number, seconds, self.world.now);
        state.push(items.goal(item));
        true
    }
}

impl<'a> Chooser<'a> {
    fn best(&mut self, state: &GoalState, nearby: Option<&Nearby>) -> Option<&'a Item> {
        let (areas, from, weights) = (self.world.areas, state.last_area, state.weights.as_ref()?);
        let is_there = |item: &&Item| item.entity.is_some() || matches!(item.source, Source::Roam { .. });
        let items = self.items.newest_first().filter(is_there).filter(|item| !item.is_hidden());
        let mut wanted: Vec<_> = items.map(|item| (self.worth(weights, item), item)).collect();
        wanted.retain(|&(worth, _)| worth > 0.0);
        // A good score early on sets a short limit for the rest, and so the search seldom has to cover the map.
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut outward = Outward::new(self.routes, areas, from, self.origin, self.flags);
        let mut best = None;
        let mut best_score = 0.0;
        for (worth, item) in wanted {
            let limit = nearby.map_or(f32::INFINITY, |nearby| nearby.time_limit).min(worth / best_score);
            let Some(time) = outward.time_to(self.routes, item.place.area, limit.ceil() as u32) else { continue };
            if state.avoided.seconds_left(item.number, self.world.now) > time as f32 * SECONDS_A_UNIT {
                continue;
            }
            let score = worth / time as f32;
            let long_term = nearby.and_then(|nearby| nearby.long_term);
            if score > best_score && long_term.is_none_or(|goal| self.is_on_the_way(from, item, &goal)) {
                best = Some(item);
                best_score = score;
            }
        }
        best
    }

    fn worth(&mut self, weights: &PairedWeights, item: &Item) -> f32 {
        let Some(weight) = weights.get(item.kind) else { return 0.0 };
        let worth = weight.evaluate(self.inventory, Some(self.random));
        match item.source {
            Source::Map => worth,
            Source::Roam { weight } => worth * weight,
            Source::Dropped { .. } => worth + self.dropped_bonus,
        }
    }

    fn is_on_the_way(&mut self, from: AreaNum, item: &Item, goal: &Goal) -> bool {
        let mut time_from = |area, point| self.routes.time(self.world.areas, area, Some(point), goal.area, self.flags);
        item.is_dropped() || time_from(item.place.area, item.place.goal_point) <= time_from(from, self.origin)
    }
}
