//! Watching: flying about, and seeing through a player's eyes.

use baseq3_rules::MoveFlags;
use fragbox_guest::PlayerState;

use super::{Presence, View};
use crate::prelude::*;

const SPEED: i32 = 400;

impl Game {
    /// The player whose view a spectator has.
    pub fn followed_by(&self, client: ClientNum) -> Option<ClientNum> {
        let followed = match self.clients[client].session.view {
            _ if !self.is_spectator(client) => None,
            View::Free | View::Scoreboard => None,
            View::Player(followed) => Some(followed),
            View::First => self.standings.order.first().copied(),
            View::Second => self.standings.order.get(1).copied(),
        };
        followed.filter(|&followed| self.clients[followed].is_playing())
    }

    pub(super) fn is_following(&self, client: ClientNum) -> bool {
        self.followed_by(client).is_some()
    }

    /// The spectators who have chosen to follow a player.
    pub(crate) fn followers_of(&self, player: ClientNum) -> ClientSet {
        self.clients
            .matching(|other| other.session.team == Team::Spectator && other.session.view == View::Player(player))
    }

    #[doc(alias = "SpectatorThink")]
    pub(super) fn run_spectator_input(&mut self, client: ClientNum) {
        if self.clients[client].session.view == View::Scoreboard {
            return;
        }
        if !self.is_following(client) {
            self.regain_own_view(client);
            self.fly_about(client);
            self.touch_triggers(client);
        }
        if self.clients[client].newly_pressed().contains(Buttons::ATTACK) {
            self.follow_next(client, 1);
        }
    }

    pub(super) fn fly_about(&mut self, client: ClientNum) {
        let player = &mut self.tables[client];
        player.set_move_type(if self.clients[client].life.noclip { MoveType::Noclip } else { MoveType::Spectator });
        player.speed = SPEED;
        self.run_move(client, false);
        self.tables[client.entity()].shared.current_origin = self.tables[client].origin;
    }

    /// Moves a spectator on to the next player, or with a `step` of -1 to the one before.
    pub(crate) fn follow_next(&mut self, client: ClientNum, step: i32) {
        let view = &mut self.clients[client].session.view;
        let from = match *view {
            View::First => {
                *view = View::Second;
                return;
            }
            View::Second => {
                *view = View::First;
                return;
            }
            View::Player(followed) => followed,
            View::Free | View::Scoreboard => client,
        };
        let slots = ClientNum::all().len() as i32;
        let mut round = (1..=slots).filter_map(|steps| ClientNum::new((from.raw() + steps * step).rem_euclid(slots)));
        if let Some(next) = round.find(|&next| self.is_on_field(next)) {
            self.clients[client].session.view = View::Player(next);
        }
    }

    #[doc(alias = "StopFollowing")]
    pub(crate) fn stop_following(&mut self, client: ClientNum) {
        self.clients[client].session.view = View::Free;
        self.regain_own_view(client);
    }

    /// Leaves a spectator floating where the player whom it followed was.
    pub(crate) fn regain_own_view(&mut self, client: ClientNum) {
        if self.is_spectator(client) && self.tables[client].move_flags().contains(MoveFlags::FOLLOW) {
            self.float_free(client);
        }
    }

    pub(super) fn float_free(&mut self, client: ClientNum) {
        let seen = self.tables[client];
        let player = &mut self.tables[client];
        *player = PlayerState {
            client_num: client.raw(),
            command_time: seen.command_time.min(self.clients[client].input.server_time),
            origin: seen.origin,
            event_sequence: seen.event_sequence,
            entity_event_sequence: seen.event_sequence,
            ping: seen.ping,
            ..PlayerState::default()
        };
        player.set_move_type(MoveType::Spectator);
        player.set_view_angles(seen.view_angles.with_z(0.0), &self.clients[client].input);
        player.set_health(100);
        *player.persistent_mut(Persistent::Team) = Team::Spectator.raw();
    }

    /// Gives each follower the finished state of the player followed.
    #[doc(alias = "SpectatorClientEndFrame")]
    pub(crate) fn update_followers(&mut self) {
        for client in self.clients.matching(|client| client.life.is_out) {
            self.update_view_while_out(client);
        }
        let watches = |client: &super::Client| client.presence == Presence::InGame && !client.is_playing();
        for client in self.clients.matching(watches) {
            let view = self.clients[client].session.view;
            match (self.followed_by(client), view) {
                (Some(followed), _) => {
                    self.tables[client] = PlayerState { ping: self.tables[client].ping, ..self.tables[followed] };
                    self.tables[client].set_move_flag(MoveFlags::FOLLOW, true);
                }
                (None, View::Player(_)) => self.stop_following(client),
                (None, _) => self.regain_own_view(client),
            }
            self.tables[client].set_move_flag(MoveFlags::SCOREBOARD, view == View::Scoreboard);
        }
    }
}
