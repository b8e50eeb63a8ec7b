//! Which link to take towards a goal, and for how long.

use fragbox_abi::Vec3;

use super::{Outcome, OutcomeFlags, Pilot, Reason, Retries};
use crate::actions::FULL_SPEED;
use crate::areas::{AreaContents, AreaNum, Areas, Link, LinkNum};
use crate::geometry::{Heading, distance_to_segment};
use crate::goals::Goal;
use crate::level::ModelKind;
use crate::routes::{Routes, flags_between};
use crate::travel::{Travel, TravelFlags, TravelType};

/// A link that is chosen this often, with no longer than this between, is left alone for as long.
const MAX_RETRIES: u32 = 5;
const RETRY_SECONDS: f32 = 6.0;
/// How far off a ride on a platform keeps the deadline.
const RIDE_SECONDS: f32 = 5.0;

/// A place on the way to a goal.
#[derive(Clone, Copy)]
pub struct Leg {
    pub area: AreaNum,
    pub point: Vec3,
    /// The area before, which is not to be gone back to.
    pub came_from: AreaNum,
}

impl Leg {
    pub fn after(link: &Link) -> Self {
        Self { area: link.to, point: link.end, came_from: link.from }
    }

    /// The link that leads soonest to the goal, of those that are `allowed`.
    #[doc(alias = "BotGetReachabilityToGoal")]
    pub fn best_link(
        self,
        areas: &Areas,
        routes: &mut Routes,
        goal: AreaNum,
        flags: TravelFlags,
        mut allowed: impl FnMut(LinkNum) -> bool,
    ) -> Option<LinkNum> {
        let flags = flags_between(areas, self.area, goal, flags);
        let timed = areas[self.area].links().filter_map(|number| {
            let link = &areas[number];
            if !flags.contains(link.demands) || link.to == self.came_from {
                return None;
            }
            let onwards = routes.find(areas, link.to, Some(link.end), goal, flags)?.time;
            let time = areas[self.area].crossing(self.point, link.start) + link.time + onwards;
            allowed(number).then_some((time, number))
        });
        timed.min_by_key(|&(time, _)| time).map(|(_, link)| link)
    }
}

impl Pilot<'_> {
    #[doc(alias = "BotMoveToGoal")]
    pub fn move_to(mut self, goal: &Goal, flags: TravelFlags) -> Outcome {
        self.release_stray_hook();
        let is_on_ground = self.is_on_ground();
        if is_on_ground && !self.can_use_footing() {
            return self.outcome;
        }
        if is_on_ground || self.is_swimming() || self.world.areas.is_against_ladder(self.origin()) {
            self.move_with_footing(goal, flags);
        } else {
            self.notice_jump_pad(goal, flags);
            if let Some(link) = self.state.link {
                self.fly(&self.world.areas[link]);
            }
        }
        if self.outcome.blocked != 0 {
            self.state.deadline -= 10.0 * self.state.body.think_time;
        }
        self.outcome
    }

    /// False if it stands on an entity that leads nowhere. On a platform, that platform's link becomes its own.
    fn can_use_footing(&mut self) -> bool {
        let (body, areas) = (self.state.body, self.world.areas);
        let Some(entity) = self.world.entity_below(body.origin, body.presence, body.entity) else { return true };
        match self.world.level.model_of(entity) {
            (model, ModelKind::Platform(Some(first))) => {
                if self.state.link.is_none_or(|link| areas[link].platform() != Some(model)) {
                    self.state.link = Some(first);
                }
                self.state.deadline = self.world.now + RIDE_SECONDS;
                let is_elevator = areas[first].travel() == Travel::Elevator;
                self.outcome.flags |= if is_elevator { OutcomeFlags::ON_ELEVATOR } else { OutcomeFlags::ON_BOBBING };
                true
            }
            (_, ModelKind::Floor) if areas[areas.nearby(body.origin)].has_links() => true,
            _ => {
                self.outcome.block(entity, OutcomeFlags::ON_OBSTACLE);
                false
            }
        }
    }

    fn move_with_footing(&mut self, goal: &Goal, flags: TravelFlags) {
        let area = self.world.areas.nearby(self.origin());
        if area == AreaNum::NONE {
            self.outcome = Outcome { blocked: 1, reason: Reason::IN_SOLID, ..Outcome::failure() };
            return;
        } else if area == goal.area {
            self.state.link = None;
            self.state.last_area = AreaNum::NONE;
            self.state.last_goal_area = goal.area;
            return self.approach(goal.origin);
        }
        if !self.keeps_link(area, goal.area, flags) {
            self.choose_link(area, goal.area, flags);
        }
        self.state.last_area = area;
        self.state.last_goal_area = goal.area;
        match self.state.link {
            Some(link) => {
                // Games take these for a reason to wait, so they are told only when the move fails.
                self.outcome.flags -= OutcomeFlags::ON_ELEVATOR | OutcomeFlags::ON_BOBBING;
                self.travel(&self.world.areas[link]);
            }
            None => self.outcome.failed = 1,
        }
    }

    /// The last stretch, inside the goal's area.
    fn approach(&mut self, target: Vec3) {
        let is_swimming = self.is_swimming();
        let heading = if is_swimming { Heading::direct } else { Heading::level }(self.origin(), target);
        let speed = (4.0 * heading.distance).min(FULL_SPEED);
        self.outcome =
            Outcome { travel: if is_swimming { TravelType::SWIM } else { TravelType::WALK }, ..Outcome::default() };
        self.go_checked(heading.direction, if speed < 10.0 { 0.0 } else { speed });
        if is_swimming {
            self.outcome.look(heading.direction, OutcomeFlags::LOOK_TO_SWIM);
        }
    }

    fn keeps_link(&self, area: AreaNum, goal: AreaNum, flags: TravelFlags) -> bool {
        let state = &self.state;
        let Some(link) = state.link.map(|link| &self.world.areas[link]) else { return false };
        let is_still_apt = match link.travel() {
            Travel::Grapple => true,
            Travel::Elevator | Travel::Bobbing => area != link.to,
            _ => area == state.last_area && goal == state.last_goal_area,
        };
        is_still_apt && flags.contains(link.kind.demands()) && state.deadline >= self.world.now
    }

    /// Where the bot is, with the area that it came from if it is still bound for the same goal.
    pub(super) fn leg(&self, area: AreaNum, goal: AreaNum) -> Leg {
        let came_from = if goal == self.state.last_goal_area { self.state.last_area } else { AreaNum::NONE };
        Leg { area, point: self.origin(), came_from }
    }

    fn choose_link(&mut self, area: AreaNum, goal: AreaNum, flags: TravelFlags) {
        let (areas, now, leg) = (self.world.areas, self.world.now, self.leg(area, goal));
        let (state, outcome) = (&mut *self.state, &mut self.outcome);
        let chosen = leg.best_link(areas, self.routes, goal, flags, |link| {
            let is_dangerous = state.passes_avoid_spot(&areas[link]);
            if is_dangerous {
                outcome.flags |= OutcomeFlags::MET_AVOID_SPOT;
            }
            !is_dangerous && !state.has_given_up_on(link, now)
        });
        state.link = chosen;
        state.has_jumped = false;
        let Some(link) = chosen else { return };
        state.deadline = now + areas[link].travel().seconds_allowed();
        let until = now + RETRY_SECONDS;
        match &mut state.retries {
            Some(retries) if retries.until > now && retries.link != link => {}
            Some(retries) if retries.until > now => *retries = Retries { link, count: retries.count + 1, until },
            retries => *retries = Some(Retries { link, count: 1, until }),
        }
    }

    /// A bot that a pad has thrown, whether it meant that or not, steers for where the pad leads.
    fn notice_jump_pad(&mut self, goal: &Goal, flags: TravelFlags) {
        const AREAS_TRIED: usize = 16;
        let (body, areas) = (self.state.body, self.world.areas);
        let behind = body.origin - body.velocity * 2.0 * body.think_time;
        let is_pad_link = |link: LinkNum| areas[link].travel() == Travel::JumpPad;
        let passed = areas.along(body.origin, behind).take(AREAS_TRIED).map(|(area, _)| area);
        let pads =
            passed.filter(|&area| areas[area].has(AreaContents::JUMP_PAD) && areas[area].links().any(is_pad_link));
        let Some(pad) = pads.last() else { return };
        if self.state.link.is_none_or(|link| !is_pad_link(link) || areas[link].from != pad) {
            let leg = Leg { area: pad, point: behind, came_from: AreaNum::NONE };
            let best = leg.best_link(areas, self.routes, goal.area, flags, is_pad_link);
            self.state.link = best.or_else(|| areas[pad].links().rfind(|&link| is_pad_link(link)));
        }
        self.state.last_area = pad;
    }

    /// A link's rule for a bot that has a footing.
    fn travel(&mut self, link: &Link) {
        self.outcome.travel = link.kind;
        match link.travel() {
            Travel::Walk => self.walk(link),
            Travel::Crouch => self.crouch(link),
            Travel::BarrierJump => self.jump_barrier(link),
            Travel::Jump => self.jump_gap(link),
            Travel::Ladder => self.climb(link),
            Travel::Ledge => self.walk_off_ledge(link),
            Travel::Swim => self.swim(link),
            Travel::WaterJump => self.jump_out_of_water(link),
            Travel::Teleport => self.enter_teleporter(link),
            Travel::Elevator | Travel::Bobbing => self.use_platform(link),
            Travel::RocketJump => self.jump_with_weapon(link, "weapindex_rocketlauncher"),
            Travel::BfgJump => self.jump_with_weapon(link, "weapindex_bfg10k"),
            Travel::Grapple => self.grapple(link),
            Travel::JumpPad => self.go_checked(Heading::level(self.origin(), link.start).direction, FULL_SPEED),
            Travel::Unknown => {}
        }
    }

    /// A link's rule for a bot in the air.
    fn fly(&mut self, link: &Link) {
        self.outcome.travel = link.kind;
        match link.travel() {
            Travel::Walk => self.walk(link),
            Travel::BarrierJump => self.clear_barrier(link),
            Travel::Jump => self.finish_jump(link),
            Travel::Ladder => self.climb(link),
            Travel::Ledge => self.fall_from_ledge(link),
            Travel::Swim => self.swim(link),
            Travel::WaterJump => self.finish_water_jump(link),
            Travel::Elevator | Travel::Bobbing => self.fall_by_platform(link),
            Travel::RocketJump | Travel::BfgJump if self.state.has_jumped => self.steer_in_air(link.end),
            Travel::Grapple => self.grapple(link),
            Travel::JumpPad => {
                self.steer_in_air(link.end);
                self.check_blocked(self.outcome.direction);
            }
            Travel::Crouch | Travel::Teleport | Travel::RocketJump | Travel::BfgJump | Travel::Unknown => {}
        }
    }
}

impl super::MoveState {
    pub(super) fn has_given_up_on(&self, link: LinkNum, now: f32) -> bool {
        self.retries.is_some_and(|retries| retries.link == link && retries.count >= MAX_RETRIES && retries.until >= now)
    }

    /// Whether taking a link would bring the bot inside a spot, and nearer to its centre than it is.
    fn passes_avoid_spot(&self, link: &Link) -> bool {
        use Travel::{BarrierJump, Crouch, Ladder, Swim, Walk, WaterJump};
        let keeps_to_its_line = matches!(link.travel(), Walk | Crouch | BarrierJump | Ladder | Swim | WaterJump);
        self.avoid_spots.iter().any(|spot| {
            let nears = |from: Vec3, to: Vec3| {
                distance_to_segment(spot.centre, from, to) < spot.radius.min(from.distance(spot.centre))
            };
            nears(self.body.origin, link.start) || keeps_to_its_line && nears(link.start, link.end)
        })
    }
}
