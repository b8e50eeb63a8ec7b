//! What ends a match.

use fragbox_guest::configstring;

use super::{Phase, title_case};
use crate::prelude::*;

/// What would end a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// `timelimit`.
    Time,
    /// `fraglimit`, or in a game with bases `capturelimit`.
    Score,
}

/// What happens when the time is up and the scores are level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overtime {
    /// The match goes on until the tie is broken.
    #[default]
    SuddenDeath,
    /// It goes on for so many more milliseconds, whoever scores meanwhile.
    Extend(i32),
    /// It ends as it stands.
    Draw,
}

impl Game {
    /// The milliseconds until the time limit, overtime included; 0 once it has passed, and `None` if there is none.
    pub fn time_left(&self) -> Option<i32> {
        self.time_to_limit().map(|left| left.max(0))
    }

    fn time_to_limit(&self) -> Option<i32> {
        let minutes = self.settings.time_limit.get();
        let length = minutes.saturating_mul(60_000).saturating_add(self.extra_time);
        (minutes > 0).then(|| length.saturating_sub(self.time - self.start_time))
    }

    /// Puts the time limit off, for this level alone. If it has passed, the milliseconds count from now.
    pub fn extend_match(&mut self, millis: i32) {
        let overrun = self.time_to_limit().map_or(0, |left| left.min(0));
        self.extra_time = self.extra_time.saturating_sub(overrun).saturating_add(millis.max(0));
    }

    fn settle_tie(&mut self) {
        let choice = self
            .ask_mods(|running, game| Some(running.overtime(game)).filter(|&choice| choice != Overtime::SuddenDeath));
        match choice.unwrap_or_default() {
            Overtime::SuddenDeath => {}
            Overtime::Extend(millis) => self.extend_match(millis),
            Overtime::Draw => self.end_on_time(),
        }
    }

    fn end_on_time(&mut self) {
        self.print_all("Timelimit hit.");
        self.end_match("Timelimit hit.");
    }

    /// Ends the match if a limit has been hit. A tie plays on, unless a mod says otherwise.
    #[doc(alias = "CheckExitRules")]
    pub(super) fn check_limits(&mut self) {
        // A mod that is in a hook could not be asked, so the end of the frame will look again.
        if self.phase != Phase::Playing || self.hooks.is_in_hook() {
            return;
        }
        let time_is_up = self.time_left() == Some(0);
        if self.is_tied() {
            if time_is_up {
                self.settle_tie();
            }
            return;
        }
        if time_is_up && self.may_end(Limit::Time) {
            return self.end_on_time();
        }
        let (limit, name, reason) = if self.game_type.has_bases() {
            (self.settings.capture_limit.get(), "capturelimit", "Capturelimit hit.")
        } else {
            (self.settings.frag_limit.get(), "fraglimit", "Fraglimit hit.")
        };
        if limit > 0
            && let Some(winner) = self.leader_with(limit)
            && self.may_end(Limit::Score)
        {
            self.print_all(&format!("{winner} hit the {name}."));
            self.end_match(reason);
        }
    }

    fn may_end(&mut self, limit: Limit) -> bool {
        self.mods_allow(|running, game| running.before_match_end(game, limit))
    }

    /// The name of the leading team or player, if it has this score or more.
    fn leader_with(&self, score: i32) -> Option<String> {
        if self.game_type.has_teams() {
            let team = self.standings.leading_team().filter(|&team| self.standings.of(team) >= score)?;
            return Some(title_case(team).to_owned());
        }
        let leader = self.ranking().next().filter(|&leader| self.score(leader) >= score)?;
        Some(format!("{}^7", self.name(leader)))
    }

    /// Whether the two best players, or the two teams, are level. Where a match must be won by two, a lead of one is.
    #[doc(alias = "ScoreIsTied")]
    pub fn is_tied(&self) -> bool {
        let mut best = self.ranking().map(|client| self.score(client));
        match (best.next(), best.next()) {
            (Some(_), Some(_)) if self.game_type.has_teams() => {
                self.standings.red.abs_diff(self.standings.blue) < self.winning_margin()
            }
            (Some(first), Some(second)) => first == second,
            _ => false,
        }
    }

    /// Ends the match as it stands. `reason` goes into the log.
    #[doc(alias = "LogExit")]
    pub fn end_match(&mut self, reason: &str) {
        if self.phase.is_over() {
            return;
        }
        self.phase = Phase::Decided { at: self.time };
        configstring::set(cs::INTERMISSION, "1");
        self.log(format_args!("Exit: {reason}"));
        if self.game_type.has_teams() {
            self.log(format_args!("red:{}  blue:{}", self.standings.red, self.standings.blue));
        }
        for client in self.ranking() {
            let score = self.score(client);
            let ping = self.tables[client].ping.min(999);
            let name = self.name(client);
            self.log(format_args!("score: {score}  ping: {ping}  client: {client} {name}"));
        }
        self.tell_mods(|running, game| running.match_ended(game));
    }
}
