//! Who wins a round of elimination or CTF elimination.

use std::cmp::Ordering;

use crate::modes::{RoundStage, title_case};
use crate::prelude::*;

/// What the log has a line for.
#[derive(Clone, Copy)]
enum RoundEvent {
    Started,
    Defended(Team),
    WipedOut(Team),
    MoreSurvivors(Team),
    MoreHealth(Team),
    Draw,
}

impl RoundEvent {
    fn winner(self) -> Option<Team> {
        match self {
            Self::Defended(team) | Self::WipedOut(team) | Self::MoreSurvivors(team) | Self::MoreHealth(team) => {
                Some(team)
            }
            Self::Started | Self::Draw => None,
        }
    }

    /// Its number in the log of elimination, and in that of CTF elimination.
    fn numbers(self) -> (i32, i32) {
        match self {
            Self::Started => (0, 4),
            Self::Defended(_) => (-1, 5),
            Self::WipedOut(_) => (1, 6),
            Self::MoreSurvivors(_) => (2, 7),
            Self::MoreHealth(_) => (3, 8),
            Self::Draw => (4, 9),
        }
    }

    /// The spelling is OpenArena's, which parsers match.
    fn sentence(self, round: u32) -> String {
        let wins = |team: Team, how| format!("{} wins round {round} {how}!", team.name());
        match self {
            Self::Started => format!("Round {round} has started!"),
            Self::Defended(team) => wins(team, "by defending the flag"),
            Self::WipedOut(team) => wins(team, "by eleminating the enemy team"),
            Self::MoreSurvivors(team) => wins(team, "due to more survivors"),
            Self::MoreHealth(team) => wins(team, "due to more health left"),
            Self::Draw => format!("Round {round} ended in a draw!"),
        }
    }

    /// What the players are told of it.
    fn news(self) -> Option<String> {
        Some(match self {
            Self::Defended(team) => format!("{} team defended the base", title_case(team)),
            Self::WipedOut(team) => format!("{} Team eliminated!", title_case(team.opponent()?)),
            Self::MoreSurvivors(team) => format!("{} team has most survivers!", title_case(team)),
            Self::MoreHealth(team) => format!("{} team has more health left!", title_case(team)),
            Self::Started | Self::Draw => return None,
        })
    }
}

/// The team that has more, from red's amount compared with blue's.
fn ahead(order: Ordering) -> Option<Team> {
    order.is_ne().then_some(if order.is_gt() { Team::Red } else { Team::Blue })
}

impl Game {
    pub(crate) fn has_team_rounds(&self) -> bool {
        self.game_type.has_rounds() && self.game_type.has_teams()
    }

    /// True in every other round. Between two rounds, the next one counts.
    fn is_turned_round(&self) -> bool {
        let is_past = matches!(self.round.stage, RoundStage::Waiting | RoundStage::Over { .. });
        ((self.round.number + u32::from(is_past)) % 2 == 1) == self.elimination.toss
    }

    /// The team at whose spawn points a team starts. In elimination they change ends.
    pub(crate) fn end_of(&self, team: Team) -> Team {
        team.opponent().filter(|_| self.game_type == GameType::Elimination && self.is_turned_round()).unwrap_or(team)
    }

    /// The only team that may take a flag, if CTF elimination is played one way.
    pub(crate) fn attacking_team(&self) -> Option<Team> {
        let is_one_way = self.game_type == GameType::CtfElimination && self.elimination.settings.one_way.get();
        is_one_way.then(|| Team::SIDES[usize::from(self.is_turned_round())])
    }

    /// Where the teams' chances differ from round to round, a match must be won by two.
    pub(crate) fn winning_margin(&self) -> u32 {
        if self.game_type == GameType::Elimination || self.attacking_team().is_some() { 2 } else { 1 }
    }

    fn survivors(&self, team: Team) -> ClientSet {
        self.living().filter(|&client| self.team(client) == team).collect()
    }

    pub(super) fn open_team_round(&mut self) {
        self.elimination.starters = Team::SIDES.map(|team| self.survivors(team).len());
        if self.game_type == GameType::CtfElimination {
            for owner in Team::SIDES {
                self.report_flag_home(owner);
            }
        }
        self.log_round(RoundEvent::Started);
    }

    pub(super) fn judge_team_round(&mut self, is_late: bool) {
        let event = match self.last_standing() {
            Some(Winner::Team(team)) => RoundEvent::WipedOut(team),
            Some(_) => RoundEvent::WipedOut(Team::Red),
            None if is_late => {
                self.print_all("No teams eliminated.");
                self.result_on_time()
            }
            None => return,
        };
        if let Some(news) = event.news() {
            self.print_all(&news);
        }
        self.log_round(event);
        self.end_round(event.winner().map_or(Winner::Nobody, Winner::Team));
    }

    fn result_on_time(&self) -> RoundEvent {
        if let Some(defenders) = self.attacking_team().and_then(Team::opponent) {
            return RoundEvent::Defended(defenders);
        }
        let [red, blue] = Team::SIDES.map(|team| self.survivors(team));
        let [red_starters, blue_starters] = self.elimination.starters;
        let by_share = ahead((red.len() * blue_starters).cmp(&(blue.len() * red_starters)));
        let health = |team: ClientSet| team.map(|client| self.tables[client].health()).sum::<i32>();
        let by_health = ahead(health(red).cmp(&health(blue)));
        by_share.map(RoundEvent::MoreSurvivors).or(by_health.map(RoundEvent::MoreHealth)).unwrap_or(RoundEvent::Draw)
    }

    fn log_round(&self, event: RoundEvent) {
        let round = self.round.number;
        let team = event.winner().map_or(-1, Team::raw);
        let (plain, with_flags) = event.numbers();
        let sentence = event.sentence(round);
        if self.game_type == GameType::Elimination {
            self.log(format_args!("ELIMINATION: {round} {team} {plain}: {sentence}"));
        } else {
            self.log(format_args!("CTF_ELIMINATION: {round} -1 {team} {with_flags}: {sentence}"));
        }
    }
}
