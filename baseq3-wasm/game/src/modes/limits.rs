//! What ends a match.

use fragbox_guest::configstring;

use super::Phase;
use crate::prelude::*;

/// What would end a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// `timelimit`.
    Time,
    /// `fraglimit`, or in a game with bases `capturelimit`.
    Score,
}

impl Game {
    /// Ends the match if a limit has been hit. A tie plays on.
    #[doc(alias = "CheckExitRules")]
    pub(super) fn check_limits(&mut self) {
        // A mod that is in a hook could not be asked, so the end of the frame will look again.
        if self.phase != Phase::Playing || self.hooks.is_in_hook() || self.is_tied() {
            return;
        }
        let minutes = self.settings.time_limit.get();
        if minutes > 0 && (self.time - self.start_time) / 60_000 >= minutes && self.may_end(Limit::Time) {
            self.print_all("Timelimit hit.");
            return self.end_match("Timelimit hit.");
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
            return Some(if team == Team::Red { "Red" } else { "Blue" }.to_owned());
        }
        let leader = self.ranking().next().filter(|&leader| self.score(leader) >= score)?;
        Some(format!("{}^7", self.name(leader)))
    }

    #[doc(alias = "ScoreIsTied")]
    fn is_tied(&self) -> bool {
        let mut best = self.ranking().map(|client| self.score(client));
        match (best.next(), best.next()) {
            (Some(_), Some(_)) if self.game_type.has_teams() => self.standings.leading_team().is_none(),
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
