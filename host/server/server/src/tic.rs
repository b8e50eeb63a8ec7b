//! The main loop's work: fixed tics, and what is due between them.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::Server;
use crate::game::step::Input;
use crate::startup::Phase;

/// After a longer stall than this, the rest of the lost time is not made up.
const MAX_DEBT: Duration = Duration::from_secs(5);
/// Catching up pauses after this much real time, so that packets and the console get their turn.
const MAX_CATCH_UP_MS: i32 = 200;

/// How long an empty server lets its tics mount up. Waking for each would cost far more than running it.
const DOZE: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(4);

impl Server {
    /// When [`Server::handle_timeout`] next has work to do.
    pub fn poll_timeout(&self) -> Duration {
        let tic = if self.is_dozing() { self.next_tic + self.doze() } else { self.next_tic };
        self.net.next_fragment_due().map_or(tic, |due| due.min(tic))
    }

    /// Whether nobody is there and nothing waits, so that its tics are run seconds' worth at a time.
    pub fn is_dozing(&self) -> bool {
        self.may_doze
            && self.phase == Phase::Running
            && self.buffer.is_empty()
            && self.net.peers.iter().all(Option::is_none)
            && self.game.state.slots.taken().next().is_none()
    }

    /// It deepens with the quiet, since a game that has just started or been given an order may be about to add bots.
    fn doze(&self) -> Duration {
        (self.next_tic.saturating_sub(self.stirred_at) / 2).clamp(*DOZE.start(), *DOZE.end())
    }

    /// Takes the time of an input, which must not find the game behind it.
    pub(crate) fn advance_to(&mut self, now: Duration) {
        self.now = self.now.max(now);
        if self.next_tic <= now && self.is_dozing() {
            self.handle_timeout(now);
        }
    }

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
        if !self.is_dozing() {
            self.stirred_at = self.now;
        }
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
            self.game.outside.usage.start_second(&mut self.game.outside.output);
            self.keep_house();
        }
        self.finish_profile_if_due();
        self.reassure_waiting_rcon();
        self.hand_over_journal();
    }

    /// What is due about once a second.
    fn keep_house(&mut self) {
        self.mind_level_time();
        self.send_due_heartbeats();
        self.write_archive();
    }

    fn run_tics(&mut self) {
        self.refresh_info_strings();
        self.update_pings();
        let started = self.game.outside.clock.milliseconds();
        let mut tic_time = self.next_tic;
        let was_dozing = self.is_dozing();
        while self.next_tic <= self.now {
            tic_time = self.next_tic;
            self.next_tic += self.game.settings.tic();
            self.run_frame();
            // What the game has asked of the console must run before its next frame, as it would have.
            let has_woken = was_dozing && !self.buffer.is_empty();
            if has_woken || self.game.outside.clock.milliseconds().wrapping_sub(started) > MAX_CATCH_UP_MS {
                break;
            }
        }
        self.tend_connections();
        self.send_snapshots(tic_time);
        self.record_demos();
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
