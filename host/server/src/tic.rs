//! The main loop's work: fixed tics, and what is due between them.

use std::time::Duration;

use crate::Server;
use crate::game::step::Input;
use crate::startup::Phase;

/// After a longer stall than this, the rest of the lost time is not made up.
const MAX_DEBT: Duration = Duration::from_secs(5);
/// Catching up pauses after this much real time, so that packets and the console get their turn.
const MAX_CATCH_UP_MS: i32 = 200;

impl Server {
    /// Runs what is due: queued commands, the tics that are owed, time-outs and snapshots.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.now = self.now.max(now);
        if self.next_tic <= self.now && self.phase != Phase::Ended {
            self.run_pass();
        }
        self.net.send_due_fragments(&self.game.settings, self.now);
    }

    fn run_pass(&mut self) {
        let had_round = self.round.is_some();
        self.start_pass();
        self.run_commands();
        if matches!(self.phase, Phase::Commands { .. }) {
            self.finish_start_up();
        }
        self.game.settle_cvars();
        self.next_tic = self.next_tic.max(self.now.saturating_sub(MAX_DEBT));
        let second = self.next_tic.as_secs();
        if had_round && self.round.is_some() {
            self.run_tics();
        } else {
            self.next_tic = self.now + self.game.settings.tic();
        }
        if self.next_tic.as_secs() != second {
            self.game.outside.usage.start_second();
            self.write_archive();
        }
        self.reassure_waiting_rcon();
        self.hand_over_journal();
    }

    fn run_tics(&mut self) {
        self.refresh_info_strings();
        self.update_pings();
        let started = self.game.outside.clock.milliseconds();
        let mut tic_time = self.next_tic;
        while self.next_tic <= self.now {
            tic_time = self.next_tic;
            self.next_tic += self.game.settings.tic();
            self.run_frame();
            if self.game.outside.clock.milliseconds().wrapping_sub(started) > MAX_CATCH_UP_MS {
                break;
            }
        }
        self.expire_connections();
        self.send_snapshots(tic_time);
    }

    fn run_frame(&mut self) {
        let Some(round) = &mut self.round else { return };
        round.time = round.time.wrapping_add(self.game.settings.frame_ms);
        let (time, bots_enabled) = (round.time, round.bots_enabled);
        if round.stopped {
            return;
        }
        if round.restart_at.take_if(|due| time >= *due).is_some() {
            return self.restart_as_asked();
        }
        if bots_enabled {
            self.step(Input::BotFrame);
        }
        self.step(Input::Frame(time));
        self.climb_ladder();
    }
}
