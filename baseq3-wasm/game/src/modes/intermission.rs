//! The scores after a match, and going on to the next.

use fragbox_guest::{console, cvar};

use super::Phase;
use crate::client::View;
use crate::prelude::*;

/// From the deciding moment to the intermission.
const DELAY: i32 = 1000;
const SHORTEST: i32 = 5000;
/// How long the first who is ready has to wait for the rest.
const PATIENCE: i32 = 10_000;
/// If the next level has not come by then, it is not going to.
const STRANDED_AFTER: i32 = 10_000;

impl Game {
    pub(super) fn begin_intermission_when_due(&mut self, decided_at: i32) {
        if self.time - decided_at < DELAY {
            return;
        }
        self.record_duel();
        for client in self.clients.playing() {
            if !self.is_alive(client) {
                self.respawn(client);
            }
        }
        if self.game_type == GameType::SinglePlayer {
            self.raise_podium();
        }
        self.phase = Phase::Intermission { since: self.time, ready_since: None };
        for client in self.clients.in_game() {
            self.move_to_intermission(client);
        }
        self.send_scores_to_all();
        self.tell_mods(|running, game| running.intermission_started(game));
    }

    #[doc(alias = "MoveClientToIntermission")]
    pub(crate) fn move_to_intermission(&mut self, client: ClientNum) {
        if let View::Player(_) = self.clients[client].session.view {
            self.stop_following(client);
        }
        self.release_hook(client);
        self.tables.unlink(client.entity());
        let view = self.viewpoint();
        let player = &mut self.tables[client];
        player.origin = view.origin;
        player.view_angles = view.angles;
        player.velocity = Vec3::ZERO;
        player.flags = 0;
        player.loop_sound = 0;
        player.powerups = [0; 16];
        player.set_move_type(MoveType::Intermission);
    }

    /// Pressing fire or use says that a player is ready, for good.
    pub(crate) fn run_intermission_input(&mut self, client: ClientNum) {
        let record = &mut self.clients[client];
        record.ready |= record.newly_pressed().intersects(Buttons::ATTACK | Buttons::USE_HOLDABLE);
    }

    #[doc(alias = "CheckIntermissionExit")]
    pub(super) fn run_intermission(&mut self, since: i32, ready_since: Option<i32>) {
        let people = self.clients.in_game().filter(|&client| !self.clients[client].is_bot).count();
        let ready = self.clients.matching(|client| client.ready && !client.is_bot);
        let shown =
            ready.clone().filter(|client| client.index() < 16).fold(0, |mask, client| mask | 1 << client.index());
        for client in self.clients.in_game() {
            *self.tables[client].stat_mut(self.dialect, Stat::ClientsReady) = shown;
        }
        if self.time - since < SHORTEST {
            return;
        }
        let ready_since = if ready.len() > 0 { ready_since.or(Some(self.time)) } else { None };
        self.phase = Phase::Intermission { since, ready_since };
        if ready.len() == people || ready_since.is_some_and(|first| self.time - first >= PATIENCE) {
            self.leave_level();
        }
    }

    #[doc(alias = "ExitLevel")]
    fn leave_level(&mut self) {
        self.phase = Phase::Leaving { at: self.time };
        if self.game_type == GameType::Tournament {
            self.retire_loser();
            return console::run("map_restart 0");
        }
        self.draw_next_map();
        // Loading a map by hand ends a rotation. By custom it starts at `d1`, so it can be picked up again.
        let has_lost_rotation =
            cvar::text("nextmap").eq_ignore_ascii_case("map_restart 0") && !cvar::text("d1").is_empty();
        console::run(if has_lost_rotation { "vstr d1" } else { "vstr nextmap" });
    }

    pub(super) fn restart_if_stranded(&mut self, asked_at: i32) {
        if self.time - asked_at > STRANDED_AFTER {
            log!("nextmap has not started a level, so this one is played again");
            self.phase = Phase::Leaving { at: self.time };
            console::run("map_restart 0");
        }
    }
}
