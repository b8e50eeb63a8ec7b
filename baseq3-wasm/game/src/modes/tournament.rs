//! Duels: the winner stays, and the loser goes to the back of the queue.

use super::Phase;
use crate::client::{Presence, View};
use crate::prelude::*;

impl Game {
    /// The leader and the other, if this is a tournament with both there.
    fn duellists(&self) -> Option<(ClientNum, ClientNum)> {
        if self.game_type != GameType::Tournament {
            return None;
        }
        let mut ranking = self.ranking();
        ranking.next().zip(ranking.next())
    }

    /// Gives an empty place to the spectator who has waited longest.
    pub(super) fn fill_duel(&mut self) {
        if self.game_type != GameType::Tournament || self.clients.on_team(Team::Free).len() >= 2 {
            return;
        }
        let waiting = self.clients.matching(|client| {
            let wants_to_play = matches!(client.session.view, View::Free | View::Player(_));
            client.presence == Presence::InGame && !client.is_playing() && wants_to_play
        });
        if let Some(next) = waiting.min_by_key(|&client| self.clients[client].session.ticket) {
            self.enter_warmup();
            self.set_team(next, Team::Free, View::Free);
        }
    }

    pub(super) fn record_duel(&mut self) {
        if let Some((winner, loser)) = self.duellists()
            && !self.is_tied()
        {
            self.clients[winner].session.wins += 1;
            self.clients[loser].session.losses += 1;
            self.read_userinfo(winner);
            self.read_userinfo(loser);
        }
    }

    pub(super) fn retire_loser(&mut self) {
        if let Some((_, loser)) = self.duellists() {
            self.set_team(loser, Team::Spectator, View::Free);
        }
    }

    /// A duellist who disconnects while behind has lost.
    pub(crate) fn forfeit_duel(&mut self, leaver: ClientNum) {
        if let Some((winner, _)) =
            self.duellists().filter(|&(_, loser)| loser == leaver && self.phase == Phase::Playing)
        {
            self.clients[winner].session.wins += 1;
            self.read_userinfo(winner);
        }
    }
}
