//! Players who wait to be let back in. They keep their team and score, and watch those who are left.

use baseq3_rules::MoveFlags;
use fragbox_guest::PlayerState;

use crate::prelude::*;

impl Game {
    /// Whether a player [sits out](Game::sit_out). Such a player is not [alive](Game::is_alive), though its player
    /// state may have health: that is the state of whom it watches.
    pub fn is_out(&self, client: ClientNum) -> bool {
        self.clients[client].life.is_out
    }

    /// Whether a client has a body, dead or alive. The player state of one who has none may be a copy of another's.
    pub(crate) fn is_on_field(&self, client: ClientNum) -> bool {
        self.clients[client].is_playing() && !self.is_out(client)
    }

    /// Takes a player, dead or alive, off the field with no corpse, to watch its side.
    ///
    /// It comes back by [`Game::respawn`], or by itself once the round and [`Mod::may_respawn`] allow it.
    pub fn sit_out(&mut self, client: ClientNum) {
        if !self.is_on_field(client) || self.phase.is_intermission() {
            return;
        }
        self.drop_flag(client);
        self.release_hook(client);
        self.clients[client].life.is_out = true;
        self.entities[client.entity()].takes_damage = false;
        self.tables[client.entity()].shared.contents = Contents::empty();
        self.tables.unlink(client.entity());
        self.float_while_out(client);
    }

    pub(super) fn may_respawn(&self, client: ClientNum) -> bool {
        let is_let_in = !self.round_keeps_out() || self.last_man_lets_in(client);
        is_let_in && self.mods_agree(|running| running.may_respawn(self, client))
    }

    /// Makes the dead who may not respawn sit out, and respawns those sitting out who now may.
    pub(crate) fn update_sitting_out(&mut self) {
        if self.phase.is_intermission() {
            return;
        }
        for client in self.clients.playing() {
            if self.is_alive(client) || self.time <= self.clients[client].life.respawn_at {
                continue;
            }
            match (self.is_out(client), self.may_respawn(client)) {
                (true, true) => self.respawn(client),
                (false, true) if self.game_type.has_rounds() => self.respawn(client),
                (false, false) => {
                    self.leave_corpse(client);
                    self.sit_out(client);
                    self.log_elimination(client);
                    self.score_elimination();
                }
                _ => {}
            }
        }
    }

    fn float_while_out(&mut self, client: ClientNum) {
        let persistent = self.tables[client].persistent;
        self.float_free(client);
        self.tables[client].persistent = persistent;
        // That is how OpenArena's cgame knows to leave out the status bar.
        if self.game_type.has_rounds() {
            self.tables[client].set_health(0);
        }
    }

    pub(super) fn run_input_while_out(&mut self, client: ClientNum) {
        if !self.tables[client].move_flags().contains(MoveFlags::FOLLOW) {
            self.fly_about(client);
            self.touch_triggers(client);
        }
        let pressed = self.clients[client].newly_pressed();
        if pressed.contains(Buttons::ATTACK) {
            self.watch_next(client);
        } else if pressed.contains(Buttons::USE_HOLDABLE) && self.may_roam_while_out() {
            self.clients[client].life.watches = None;
        }
    }

    /// In a mod's rounds those who are out always watch their own side. OpenArena leaves that to a cvar.
    fn may_roam_while_out(&self) -> bool {
        self.game_type.has_rounds() && self.spectator_lock() < 2
    }

    fn may_watch(&self, client: ClientNum, other: ClientNum) -> bool {
        let sees_both_sides = self.game_type.has_rounds() && self.spectator_lock() < 1;
        self.is_alive(other) && (sees_both_sides || self.team(other) == self.team(client))
    }

    fn watch_next(&mut self, client: ClientNum) {
        let choices = self.living().filter(|&other| self.may_watch(client, other));
        let later = choices.clone().find(|&other| Some(other) > self.clients[client].life.watches);
        self.clients[client].life.watches = later.or(choices.min());
    }

    /// Gives a player who is out the finished state of a living one.
    pub(super) fn update_view_while_out(&mut self, client: ClientNum) {
        let watches = self.clients[client].life.watches;
        if watches.map_or(!self.may_roam_while_out(), |other| !self.may_watch(client, other)) {
            self.watch_next(client);
        }
        let own = self.tables[client];
        if let Some(other) = self.clients[client].life.watches {
            self.tables[client] = PlayerState { ping: own.ping, persistent: own.persistent, ..self.tables[other] };
            self.tables[client].set_move_flag(MoveFlags::FOLLOW, true);
        } else if own.move_flags().contains(MoveFlags::FOLLOW) {
            self.float_while_out(client);
        }
    }
}
