//! Pausing the match.
//!
//! A pause stops [`Game::time`], so that whatever the game or a mod has scheduled waits with it. The server's clock
//! cannot stop, since clients need it to run. From the first pause on, the two differ, and `clock.rs` converts.

use fragbox_guest::configstring;

use super::Phase;
use crate::hooks::ModId;
use crate::prelude::*;

/// A client's match timer keeps running, so during a pause it is set back this often.
const TIMER_RESET_EVERY: i32 = 500;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pause {
    by: ModId,
    /// On the server's clock.
    ends_at: Option<i32>,
}

impl Game {
    /// Stops the match until [`Game::resume_in`], or until this mod is swapped out. Once it is decided, nothing does.
    ///
    /// [`Game::time`] stands still, and with it players, missiles, items, timers and [`Mod::frame`]. Commands, chat,
    /// votes, banners and spectators go on.
    pub fn pause(&mut self) {
        if !self.phase.is_over() {
            self.pause = Some(Pause { by: self.hooks.acting(), ends_at: None });
        }
    }

    /// Ends the pause, if there is one, after `millis` more; with 0, in the next frame.
    pub fn resume_in(&mut self, millis: i32) {
        let ends_at = self.server_time().saturating_add(millis);
        if let Some(pause) = &mut self.pause {
            pause.ends_at = Some(ends_at);
        }
    }

    /// Whether the match is [paused](Game::pause).
    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// The milliseconds until the pause ends; `None` if there is none, or it has no end yet.
    pub fn pause_left(&self) -> Option<i32> {
        Some(self.pause?.ends_at?.saturating_sub(self.server_time()).max(0))
    }

    pub(crate) fn end_pause_by(&mut self, departed: ModId) {
        if self.pause.is_some_and(|pause| pause.by == departed) {
            self.resume_in(0);
        }
    }

    pub(crate) fn run_paused_frame(&mut self, elapsed: i32) {
        self.clock.stand_still(elapsed);
        // The time that has passed for those who watch is time that their commands may cover.
        for client in self.clients.in_game() {
            if !self.is_on_field(client) {
                self.tables[client].command_time -= elapsed;
            }
        }
        self.update_followers();
        self.update_banners(elapsed);
        self.run_votes();

        let now = self.server_time();
        if self.pause_left() == Some(0) || self.phase.is_over() {
            self.pause = None;
            self.publish_times(self.start_time);
            self.tell_mods(|running, game| running.resumed(game));
        } else if now / TIMER_RESET_EVERY != (now - elapsed) / TIMER_RESET_EVERY {
            // Set back to a whole second, the timer does not reach the next one in between.
            self.publish_times(self.start_time + (self.time - self.start_time) % 1000);
        }
    }

    fn publish_times(&self, start_time: i32) {
        configstring::set(cs::LEVEL_START_TIME, &self.to_server_time(start_time).to_string());
        if let Phase::Countdown { until } = self.phase {
            configstring::set(cs::WARMUP, &self.to_server_time(until).to_string());
        }
    }
}
