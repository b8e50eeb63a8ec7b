//! Points further along a route, for a bot to look at.

use fragbox_abi::Vec3;

use super::Pilot;
use super::navigate::Leg;
use crate::areas::AreaNum;
use crate::geometry::{BLOCKS_PLAYERS, Bounds, Heading};
use crate::goals::Goal;
use crate::level::World;
use crate::routes::Routes;
use crate::travel::{Travel, TravelFlags};

const MAX_LINKS_TO_LOOK_ALONG: usize = 128;
const MAX_LINKS_TO_A_SIGHTING: usize = 20;

/// A walk of a set length along a path.
struct Walk {
    point: Vec3,
    remaining: f32,
}

impl Walk {
    /// True once the length is used up.
    fn ends_before(&mut self, next: Vec3) -> bool {
        let heading = Heading::direct(self.point, next);
        self.point += heading.direction * heading.distance.min(self.remaining);
        self.remaining -= heading.distance;
        self.remaining <= 0.0
    }
}

impl Pilot<'_> {
    /// The point at a distance along the bot's path. `None` if it has no link, or the route runs out.
    #[doc(alias = "BotMovementViewTarget")]
    pub fn view_target(self, goal: &Goal, flags: TravelFlags, distance: f32) -> Option<Vec3> {
        let (areas, now) = (self.world.areas, self.world.now);
        let mut walk = Walk { point: self.origin(), remaining: distance };
        let mut link = &areas[self.state.link?];
        for _ in 0..MAX_LINKS_TO_LOOK_ALONG {
            let travel = link.travel();
            if walk.ends_before(link.start) || matches!(travel, Travel::Teleport | Travel::RocketJump | Travel::BfgJump)
            {
                break;
            } else if matches!(travel, Travel::JumpPad | Travel::Elevator | Travel::Bobbing) {
                walk.point = link.end;
            } else if walk.ends_before(link.end) {
                break;
            }
            if link.to == goal.area {
                walk.ends_before(goal.origin);
                break;
            }
            let is_allowed = |link| !self.state.has_given_up_on(link, now);
            link = &areas[Leg::after(link).best_link(areas, self.routes, goal.area, flags, is_allowed)?];
        }
        Some(walk.point)
    }
}

/// Where someone who heads for a goal would first come into its view.
#[doc(alias = "BotPredictVisiblePosition")]
pub fn first_sighting(
    world: World,
    routes: &mut Routes,
    origin: Vec3,
    area: AreaNum,
    goal: &Goal,
    flags: TravelFlags,
) -> Option<Vec3> {
    if area == goal.area || goal.area == AreaNum::NONE {
        return None;
    }
    let is_seen =
        |point| world.host.trace(&Bounds::POINT.sweep(goal.origin, point, BLOCKS_PLAYERS), goal.entity).fraction >= 1.0;
    let mut leg = Leg { area, point: origin, came_from: AreaNum::NONE };
    for _ in 0..MAX_LINKS_TO_A_SIGHTING {
        let link = &world.areas[leg.best_link(world.areas, routes, goal.area, flags, |_| true)?];
        if is_seen(link.start) {
            return Some(link.start);
        } else if link.to == goal.area || is_seen(link.end) {
            return Some(link.end);
        }
        leg = Leg::after(link);
    }
    None
}
