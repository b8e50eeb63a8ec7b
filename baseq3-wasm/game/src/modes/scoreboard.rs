//! The `scores` command.

use std::fmt::Write;

use crate::client::Presence;
use crate::messages::MAX_COMMAND;
use crate::prelude::*;

/// Room for the command's name and its header.
const HEADER_BYTES: usize = 40;

/// As many of `entries` as fit in one command, joined, and how many that is.
pub(super) fn fitting(entries: impl Iterator<Item = String>) -> (usize, String) {
    let mut joined = String::new();
    let add = |entry: &String| {
        let fits = joined.len() + entry.len() + HEADER_BYTES <= MAX_COMMAND;
        if fits {
            joined.push_str(entry);
        }
        fits
    };
    (entries.take_while(add).count(), joined)
}

/// Each number after a space.
pub(crate) fn spaced(numbers: impl IntoIterator<Item = i32>) -> String {
    numbers.into_iter().fold(String::new(), |mut text, number| {
        let _ = write!(text, " {number}");
        text
    })
}

impl Game {
    /// Sends a client the scoreboard.
    #[doc(alias = "DeathmatchScoreboardMessage")]
    pub fn send_scores(&self, client: ClientNum) {
        if !self.clients[client].is_bot {
            self.send(client, &self.scores_command());
        }
    }

    pub(super) fn send_scores_to_all(&self) {
        let command = self.scores_command();
        for client in self.clients.in_game() {
            self.send(client, &command);
            if self.is_openarena() {
                self.send(client, &self.elimination_command());
            }
        }
    }

    fn scores_command(&self) -> String {
        let mut order = self.standings.order.clone();
        if self.has_team_rounds() && self.round.is_live() {
            order.sort_by_key(|&client| !self.is_on_field(client));
        }
        let (count, entries) = fitting(order.into_iter().map(|client| self.score_entry(client)));
        let round_start = spaced(self.is_openarena().then(|| self.round_start_time()));
        format!("scores {count} {} {}{round_start}{entries}", self.standings.red, self.standings.blue)
    }

    fn score_entry(&self, client: ClientNum) -> String {
        let (record, player) = (&self.clients[client], &self.tables[client]);
        let own = |slot| if record.is_playing() { player.persistent(slot) } else { 0 };
        let is_perfect = record.is_playing() && own(Persistent::Rank) == 0 && own(Persistent::Deaths) == 0;
        let is_loading = record.presence == Presence::Connecting;
        let numbers = [
            client.raw(),
            self.score(client),
            if is_loading { -1 } else { self.shown_ping(client).min(999) },
            if is_loading { 0 } else { (self.time - record.entered_at) / 60_000 },
            0,
            if self.is_alive(client) { player.powerup_mask() } else { 0 },
            record.accuracy.percent(),
            own(Persistent::Impressive),
            own(Persistent::Excellent),
            own(Persistent::GauntletFrags),
            own(Persistent::Defends),
            own(Persistent::Assists),
            is_perfect.into(),
            own(Persistent::Captures),
        ];
        // OpenArena's last number says whether the player is out of the round, or how many lives it has.
        let last = if self.game_type == GameType::LastManStanding {
            self.lives_shown(client)
        } else {
            self.is_out(client).into()
        };
        spaced(numbers.into_iter().chain(self.is_openarena().then_some(last)))
    }
}
