//! Points and places.

use std::cmp::{Ordering, Reverse};

use baseq3_rules::{RANK_TIED, TeamSound};
use fragbox_guest::configstring;

use super::Phase;
use crate::client::{Presence, View};
use crate::prelude::*;

/// Who leads.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Standings {
    /// Every client: the players by score, then the spectators as they queue, then those who are still loading.
    pub order: Vec<ClientNum>,
    /// Red's score.
    pub red: i32,
    /// Blue's score.
    pub blue: i32,
}

impl Standings {
    /// A team's score; 0 for those that are no side.
    pub fn of(&self, team: Team) -> i32 {
        match team {
            Team::Red => self.red,
            Team::Blue => self.blue,
            Team::Free | Team::Spectator => 0,
        }
    }

    /// The side that is ahead.
    pub fn leading_team(&self) -> Option<Team> {
        match self.red.cmp(&self.blue) {
            Ordering::Greater => Some(Team::Red),
            Ordering::Less => Some(Team::Blue),
            Ordering::Equal => None,
        }
    }

    pub(super) fn add(&mut self, team: Team, points: i32) {
        match team {
            Team::Red => self.red = self.red.saturating_add(points),
            Team::Blue => self.blue = self.blue.saturating_add(points),
            Team::Free | Team::Spectator => {}
        }
    }
}

impl Game {
    /// A player's score.
    pub fn score(&self, client: ClientNum) -> i32 {
        if self.is_spectator(client) { 0 } else { self.tables[client].persistent(Persistent::Score) }
    }

    /// Those who play, best first.
    pub fn ranking(&self) -> impl Iterator<Item = ClientNum> {
        self.standings.order.iter().copied().filter(|&client| self.clients[client].is_playing())
    }

    fn scores_count(&self) -> bool {
        !self.phase.is_warmup() && !self.phase.is_intermission()
    }

    /// Gives a player points, or takes some, for something that happened at `origin`.
    #[doc(alias = "AddScore")]
    pub fn add_score(&mut self, client: ClientNum, origin: Vec3, mut points: i32) {
        if !self.scores_count() || !self.clients[client].is_playing() {
            return;
        }
        self.consult_mods(|running, game| points = running.score(game, client, points));
        // In baseoa a mistake in a game for two is a point for the other, so that scores only rise.
        let players = self.clients.playing();
        if self.is_openarena() && points < 0 && !self.game_type.has_teams() && players.len() < 3 {
            for other in players.filter(|&other| other != client) {
                self.credit(other, origin, -points);
            }
        } else {
            self.credit(client, origin, points);
        }
        self.log_score(client);
        self.update_standings();
    }

    /// Gives players a point each at the same moment, so that none of them reaches the limit before the others.
    pub(super) fn add_point_to_each(&mut self, players: ClientSet) {
        for client in players {
            let mut points = 1;
            self.consult_mods(|running, game| points = running.score(game, client, points));
            let score = self.tables[client].persistent_mut(Persistent::Score);
            *score = score.saturating_add(points);
            self.log_score(client);
        }
        self.update_standings();
    }

    fn log_score(&self, client: ClientNum) {
        let (name, score) = (self.name(client), self.score(client));
        self.log_openarena(format_args!("PlayerScore: {client} {score}: {name} now has {score} points"));
    }

    /// Sets a player's score outright. No mod is asked, and the team's stays as it is.
    pub fn set_score(&mut self, client: ClientNum, score: i32) {
        if self.scores_count() && self.clients[client].is_playing() {
            *self.tables[client].persistent_mut(Persistent::Score) = score;
            self.update_standings();
        }
    }

    fn credit(&mut self, client: ClientNum, origin: Vec3, points: i32) {
        if points == 0 {
            return;
        }
        let score = self.tables[client].persistent_mut(Persistent::Score);
        *score = score.saturating_add(points);
        self.event_at(origin, Event::ScorePlum, |entity| {
            entity.state.other_entity = client.raw();
            entity.state.time = points;
            entity.shared.sv_flags |= SvFlags::SINGLE_CLIENT;
            entity.shared.single_client = client.raw();
        });
        if self.game_type == GameType::TeamDeathmatch && self.rules.pooled_scores && self.rules.rounds.is_none() {
            let team = self.team(client);
            self.standings.add(team, points);
            let number = team.raw();
            let score = self.standings.of(team);
            self.log_openarena(format_args!("TeamScore: {number} {score}: Team {number} now has {score} points"));
        }
    }

    /// Gives a team points for an objective, and has the announcer say how that leaves the game.
    #[doc(alias = "AddTeamScore")]
    pub fn add_team_score(&mut self, team: Team, origin: Vec3, points: i32) {
        if !self.scores_count() {
            return;
        }
        let leader_before = self.standings.leading_team();
        self.standings.add(team, points);
        let news = match (self.standings.leading_team(), team) {
            (None, _) => TeamSound::TeamsAreTied,
            (Some(Team::Red), _) if leader_before != Some(Team::Red) => TeamSound::RedTookLead,
            (Some(Team::Blue), _) if leader_before != Some(Team::Blue) => TeamSound::BlueTookLead,
            (_, Team::Red) => TeamSound::RedScored,
            _ => TeamSound::BlueScored,
        };
        self.announce(origin, news);
        self.assign_ranks();
        self.publish_scores();
    }

    /// Sets a team's score outright, with no word from the announcer.
    pub fn set_team_score(&mut self, team: Team, score: i32) {
        if self.scores_count() {
            self.standings.add(team, score.saturating_sub(self.standings.of(team)));
            self.update_standings();
        }
    }

    /// Sorts the clients, tells them their places, and ends the match if that is due.
    #[doc(alias = "CalculateRanks")]
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: `set_score` and its like do it"]
    pub fn update_standings(&mut self) {
        let mut order: Vec<ClientNum> = self.clients.present().collect();
        order.sort_by_key(|&client| {
            let record = &self.clients[client];
            let is_bystander =
                self.is_spectator(client) && !matches!(record.session.view, View::Free | View::Player(_));
            let ticket = self.is_spectator(client).then_some(record.session.ticket);
            (is_bystander, record.presence == Presence::Connecting, ticket, Reverse(self.score(client)))
        });
        self.standings.order = order;
        self.assign_ranks();
        self.publish_scores();
        self.check_limits();
        if let Phase::Intermission { .. } = self.phase {
            self.send_scores_to_all();
        }
    }

    fn assign_ranks(&mut self) {
        if self.game_type.has_teams() {
            let rank = self.standings.leading_team().map_or(2, |team| i32::from(team == Team::Blue));
            for client in self.clients.present() {
                *self.tables[client].persistent_mut(Persistent::Rank) = rank;
            }
            return;
        }
        let ranking: Vec<(ClientNum, i32)> = self.ranking().map(|client| (client, self.score(client))).collect();
        let mut place = 0;
        for equals in ranking.chunk_by(|a, b| a.1 == b.1) {
            let is_shared = equals.len() > 1 || (self.game_type == GameType::SinglePlayer && ranking.len() == 1);
            for &(client, _) in equals {
                *self.tables[client].persistent_mut(Persistent::Rank) =
                    if is_shared { place | RANK_TIED } else { place };
            }
            place += equals.len() as i32;
        }
    }

    /// The two numbers in the corner of every screen.
    fn publish_scores(&self) {
        let place = |index| self.ranking().nth(index).map_or(cs::NO_SCORE, |client| self.score(client));
        let (first, second) =
            if self.game_type.has_teams() { (self.standings.red, self.standings.blue) } else { (place(0), place(1)) };
        configstring::set(cs::SCORES1, &first.to_string());
        configstring::set(cs::SCORES2, &second.to_string());
    }
}
