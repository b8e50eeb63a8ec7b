//! Joining and leaving teams, and who leads them.

use crate::client::{Presence, View};
use crate::prelude::*;

impl Game {
    fn team_size_without(&self, team: Team, client: ClientNum) -> usize {
        self.clients.on_team(team).filter(|&other| other != client).count()
    }

    /// The side that has more need of a client: the smaller, or else the one that is behind.
    #[doc(alias = "PickTeam")]
    pub fn needier_side(&self, client: ClientNum) -> Team {
        let strength = |side| (self.team_size_without(side, client), self.standings.of(side));
        if strength(Team::Red) < strength(Team::Blue) { Team::Red } else { Team::Blue }
    }

    /// Where a client goes who gives `wish` to the `team` command. With no room in the game, it watches.
    pub(crate) fn place_for(&self, client: ClientNum, wish: &str) -> (Team, View) {
        let team = match wish.to_ascii_lowercase().as_str() {
            "scoreboard" | "score" => return (Team::Spectator, View::Scoreboard),
            "follow1" => return (Team::Spectator, View::First),
            "follow2" => return (Team::Spectator, View::Second),
            "spectator" | "s" => Team::Spectator,
            _ if !self.game_type.has_teams() => Team::Free,
            "red" | "r" => Team::Red,
            "blue" | "b" => Team::Blue,
            _ => self.needier_side(client),
        };
        let places = if self.game_type == GameType::Tournament { 2 } else { self.settings.max_players.get() };
        let taken = self.clients.present().filter(|&other| other != client && !self.is_spectator(other)).count();
        (if places > 0 && taken as i32 >= places { Team::Spectator } else { team }, View::Free)
    }

    /// Whether `g_teamForceBalance` keeps a client off a team.
    pub(crate) fn would_unbalance(&self, client: ClientNum, team: Team) -> bool {
        let is_ahead = |other| self.team_size_without(team, client) > self.team_size_without(other, client) + 1;
        self.settings.force_balance.get() && !self.clients[client].is_bot && team.opponent().is_some_and(is_ahead)
    }

    /// Moves a client to a team; in baseq3 it loses its score. `view` is what it looks at if that is the spectators.
    #[doc(alias = "SetTeam")]
    pub fn set_team(&mut self, client: ClientNum, team: Team, view: View) {
        let old_team = self.team(client);
        if !self.clients[client].is_present() || (team == old_team && team != Team::Spectator) {
            return;
        }
        if self.clients[client].is_playing() {
            self.leave_corpse(client);
            self.kill(client, Hit { attacker: Some(client), ..Hit::fatal(client.entity(), MeansOfDeath::Suicide) });
            self.remember_departed(client);
        }
        if team != old_team {
            self.join_queue(client);
            self.withdraw_ballots(client);
        }
        let session = &mut self.clients[client].session;
        session.team = team;
        session.view = view;
        session.is_leader = false;
        self.fill_leadership(team, Some(client));
        self.fill_leadership(old_team, None);

        self.read_userinfo(client);
        if self.clients[client].presence == Presence::InGame {
            if team != old_team {
                self.announce_team(client);
            }
            self.begin(client);
        }
    }

    pub(crate) fn announce_team(&self, client: ClientNum) {
        let joined = match self.team(client) {
            Team::Red => "the red team",
            Team::Blue => "the blue team",
            Team::Spectator => "the spectators",
            Team::Free => "the battle",
        };
        self.centre_print_all(&format!("{}^7 joined {joined}.\n", self.name(client)));
    }

    /// The leader of a side.
    pub fn leader_of(&self, team: Team) -> Option<ClientNum> {
        self.clients.on_team(team).find(|&member| self.clients[member].session.is_leader)
    }

    /// Gives a side a leader if it has none, or only a bot while a person has just joined.
    fn fill_leadership(&mut self, team: Team, newcomer: Option<ClientNum>) {
        let is_bot = |client: &ClientNum| self.clients[*client].is_bot;
        let successor = match self.leader_of(team) {
            _ if team.opponent().is_none() => None,
            Some(leader) => newcomer.filter(|newcomer| is_bot(&leader) && !is_bot(newcomer)),
            None => newcomer.or_else(|| self.clients.on_team(team).min_by_key(is_bot)),
        };
        if let Some(successor) = successor {
            self.set_leader(successor);
        }
    }

    /// Makes a client the leader of its side.
    pub fn set_leader(&mut self, client: ClientNum) {
        let team = self.team(client);
        if let Some(old) = self.leader_of(team) {
            self.clients[old].session.is_leader = false;
            self.read_userinfo(old);
        }
        self.clients[client].session.is_leader = true;
        self.read_userinfo(client);
        self.print_team(team, &format!("{} is the new team leader", self.name(client)));
    }

    /// Writes a line to the console of each member of a team.
    pub fn print_team(&self, team: Team, line: &str) {
        for member in self.clients.on_team(team) {
            self.print(member, line);
        }
    }

    /// Deals the people who play to the two sides by their scores, so that the sides are of a strength.
    pub(crate) fn shuffle_teams(&mut self) {
        let people: Vec<ClientNum> = self.ranking().filter(|&client| !self.clients[client].is_bot).collect();
        for (client, team) in people.into_iter().zip([Team::Red, Team::Blue, Team::Blue, Team::Red].into_iter().cycle())
        {
            self.set_team(client, team, View::Free);
        }
        fragbox_guest::console::run("map_restart 0");
    }
}
