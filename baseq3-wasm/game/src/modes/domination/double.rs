//! Double domination: a team scores by holding both A and B, which stand where the flags would, for ten seconds.

use fragbox_guest::{client, configstring};

use super::Point;
use crate::modes::title_case;
use crate::prelude::*;

/// How long both points must be held.
const HOLD_TIME: i32 = 10_000;
/// How long they are gone after a score.
const ABSENCE: i32 = 10_000;
/// Once both have been held for this long, taking or defending one is worth a point more.
const LAST_STRETCH: i32 = 7000;

const SITES: [(&str, Item); 2] = [("A", Item::RedFlag), ("B", Item::BlueFlag)];

impl Game {
    pub(super) fn find_double_points(&mut self) {
        let find =
            |(_, flag): (&str, Item)| self.entities.matching(|it| it.classname == flag.classname()).first().copied();
        if let [Some(a), Some(b)] = SITES.map(find) {
            for (number, (name, flag)) in [a, b].into_iter().zip(SITES) {
                // The cgame plays a sound when its player reaches the unseen flag.
                self.tables[number].state.set_flag(EntityFlags::NO_DRAW, true);
                self.show_as_item(number, flag.raw());
                self.preload_item(flag);
                let (origin, floor) = (self.origin(number), self.floor_under(number));
                self.domination.points.push(Point { name: name.to_owned(), origin, floor, ..Point::default() });
            }
        } else {
            log!("WARNING: the map lacks a red or a blue flag, so nobody can score");
        }
        self.publish_double_points();
    }

    fn publish_double_points(&self) {
        let digit = |index: usize| match self.domination.points.get(index) {
            Some(point) if !self.domination.are_absent => point.holder.raw(),
            _ => 3,
        };
        configstring::set(cs::FLAG_STATUS, &format!("{}{}", digit(0), digit(1)));
    }

    pub(super) fn dominated_command(&self) -> Option<String> {
        self.domination.dominated_since.map(|since| format!("ddtaken {}", self.to_server_time(since)))
    }

    pub(crate) fn points_return_time(&self) -> Option<i32> {
        self.domination.return_time
    }

    fn is_last_stretch(&self) -> bool {
        self.domination.dominated_since.is_some_and(|since| self.time - since > LAST_STRETCH)
    }

    pub(super) fn take_double_point(&mut self, index: usize, client: ClientNum) {
        let team = self.team(client);
        let (name, flag) = SITES[index];
        let reward = 1 + i32::from(self.domination.dominated_since.is_some()) + i32::from(self.is_last_stretch());
        self.domination.points[index].holder = team;
        self.show_point(index);
        let player = self.name(client);
        self.log(format_args!("Item: {client} {}", flag.classname()));
        self.print_all(&format!("{player}^7 ({}) took control of {name}!", team.name()));
        self.log(format_args!("DD: {client} {} {index}: {player} took point {name} for {}!", team.raw(), team.name()));

        let holds_both = self.domination.points.iter().all(|point| point.holder == team);
        self.domination.dominated_since = holds_both.then_some(self.time);
        if let Some(command) = self.dominated_command() {
            self.print_all(&format!("{}^7 is dominating!", team.name()));
            client::broadcast(&command);
        }
        self.publish_double_points();
        self.add_score(client, self.domination.points[index].origin, reward);
    }

    pub(super) fn run_double_domination(&mut self) {
        if self.domination.dominated_since.is_some_and(|since| self.time - since >= HOLD_TIME) {
            self.score_domination(self.domination.points[0].holder);
        } else if self.domination.are_absent && self.domination.return_time.is_none_or(|due| self.time >= due) {
            self.print_all("A new round has started");
            self.reset_double_points(false);
        }
    }

    fn score_domination(&mut self, team: Team) {
        self.print_all(&format!("{} team scores!", title_case(team)));
        self.log(format_args!("DD: -1 {} 2: {} scores!", team.raw(), team.name()));
        for member in self.living() {
            if self.team(member) == team && self.is_near_point_of(team, member) {
                self.add_score(member, self.tables[member].origin, 1);
            }
        }
        self.add_team_score(team, Vec3::ZERO, 1);
        self.celebrate(Winner::Team(team));
        self.domination.return_time = Some(self.time + ABSENCE);
        self.reset_double_points(true);
    }

    fn reset_double_points(&mut self, are_absent: bool) {
        self.domination.are_absent = are_absent;
        self.domination.dominated_since = None;
        for point in &mut self.domination.points {
            point.holder = Team::Free;
        }
        self.show_points();
        self.publish_double_points();
        self.send_scores_to_all();
    }

    fn is_near_point_of(&self, team: Team, client: ClientNum) -> bool {
        self.domination.points.iter().any(|point| point.holder == team && self.is_within_defence(point.origin, client))
    }

    /// Rewards a frag by a point that the killer's team holds.
    pub(crate) fn reward_point_defence(&mut self, killer: ClientNum, victim: ClientNum) {
        if [killer, victim].into_iter().any(|client| self.is_near_point_of(self.team(killer), client)) {
            self.add_score(killer, self.origin(victim.entity()), 1 + i32::from(self.is_last_stretch()));
            self.award(killer, Award::Defence);
        }
    }
}
