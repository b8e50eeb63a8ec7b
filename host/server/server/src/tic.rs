//! The main loop's work: fixed tics, and what is due between them.

use std::ops::RangeInclusive;
use std::time::Duration;

use fragbox_console::{Author, Source};
use fragbox_machine::Input;

use crate::net::masters::Attendance;
use crate::settings::is_public;
use crate::startup::Phase;
use crate::uptime::Due;
use crate::{Event, Server};

/// After a longer stall than this, the rest of the lost time is not made up.
const MAX_DEBT: Duration = Duration::from_secs(5);
/// Catching up pauses after this much real time, so that packets and the console get their turn.
const MAX_CATCH_UP_MS: i32 = 200;
/// The same for tics that bots alone have played. No browser should wait longer for its answer.
const MAX_BOTS_CATCH_UP_MS: i32 = 2;

/// How long an empty server lets its tics mount up. Waking for each would cost far more than running it.
const EMPTY_SLEEP: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(4);
/// The same with only bots there. A tic that finds the processor's caches cold costs three times as much as the next.
const BOTS_SLEEP: Duration = Duration::from_millis(450);

impl Server {
    /// When [`Server::handle_timeout`] next has work to do.
    pub fn poll_timeout(&self) -> Duration {
        let is_catching_up = self.next_tic <= self.last_active;
        let tic = if self.is_idle() && !is_catching_up { self.next_tic + self.idle_sleep() } else { self.next_tic };
        self.net.next_fragment_due().map_or(tic, |due| due.min(tic))
    }

    /// Whether no person is there and nothing waits, so that its tics are run many at a time.
    pub fn is_idle(&self) -> bool {
        self.is_unwatched() && self.buffer.is_empty()
    }

    /// Whether nobody could tell that a tic has run late.
    fn is_unwatched(&self) -> bool {
        self.sleeps_when_idle && matches!(self.phase, Phase::Running) && self.net.peers.iter().all(Option::is_none)
    }

    fn is_empty(&self) -> bool {
        self.clients().next().is_none()
    }

    /// An empty server sleeps longer, the longer it has been so: a game that has just started or been given an order may
    /// be about to add bots.
    fn idle_sleep(&self) -> Duration {
        if !self.is_empty() {
            return BOTS_SLEEP;
        }
        (self.next_tic.saturating_sub(self.last_active) / 2).clamp(*EMPTY_SLEEP.start(), *EMPTY_SLEEP.end())
    }

    /// Takes the time of an input. An idle server first runs the tics that it owes, so that the input meets the present.
    pub(crate) fn advance_to(&mut self, now: Duration) {
        self.now = self.now.max(now);
        if self.next_tic <= now && self.is_unwatched() {
            self.run_owed_passes(MAX_CATCH_UP_MS);
        }
    }

    /// Runs what is due: queued commands, the tics that are owed, time-outs and snapshots.
    #[doc(alias = "Com_Frame", alias = "SV_Frame")]
    pub fn handle_timeout(&mut self, now: Duration) {
        self.now = self.now.max(now);
        if self.is_unwatched() {
            self.run_owed_passes(if self.is_empty() { MAX_CATCH_UP_MS } else { MAX_BOTS_CATCH_UP_MS });
        } else if self.next_tic <= self.now && !self.phase.has_ended() {
            self.run_pass();
        }
        self.net.send_due_fragments(&self.settings, self.now);
    }

    /// Each tic that was put off gets a pass of its own. So the game's commands, its budgets and its demos are as they
    /// would have been.
    fn run_owed_passes(&mut self, most_ms: i32) {
        let started = self.machine.clock().milliseconds();
        while self.next_tic <= self.now && self.is_unwatched() {
            self.run_pass();
            if self.machine.clock().milliseconds().wrapping_sub(started) > most_ms {
                break;
            }
        }
    }

    fn run_pass(&mut self) {
        let had_level = self.level.is_some();
        if !self.is_idle() || !self.is_empty() {
            self.last_active = self.now;
        }
        self.start_pass();
        self.run_commands();
        if matches!(self.phase, Phase::Commands { .. }) {
            self.finish_start_up();
        }
        self.settle_cvars();
        self.next_tic = self.next_tic.max(self.now.saturating_sub(MAX_DEBT));
        let second = self.next_tic.as_secs();
        if had_level && self.level.is_some() {
            self.run_tics();
        } else {
            self.next_tic = self.now + self.settings.tic();
        }
        if self.next_tic.as_secs() != second {
            self.machine.start_second();
            self.mind_level_time();
            self.send_due_heartbeats();
            self.write_archive();
        }
        if self.profiling.as_ref().is_some_and(|profiling| profiling.until <= self.now) {
            self.finish_profile();
        }
        for address in self.modules.waiting.take_impatient(self.now) {
            self.net.outbox.print(address, b"swap: compiling; the outcome will follow\n");
        }
        self.hand_over_journal();
    }

    fn run_tics(&mut self) {
        self.refresh_info_strings();
        self.update_pings();
        let started = self.machine.clock().milliseconds();
        let mut tic_time = self.next_tic;
        while self.next_tic <= self.now {
            tic_time = self.next_tic;
            self.next_tic += self.settings.tic();
            self.run_frame();
            if self.is_unwatched() || self.machine.clock().milliseconds().wrapping_sub(started) > MAX_CATCH_UP_MS {
                break;
            }
        }
        self.tend_connections();
        self.send_snapshots(tic_time);
        if let Some(level) = &self.level {
            self.demos.record(&mut self.machine, level, self.now);
        }
    }

    fn run_frame(&mut self) {
        let Some(level) = &mut self.level else { return };
        level.time = level.time.wrapping_add(self.settings.frame_ms);
        let time = level.time;
        if level.is_stopped {
            return;
        }
        if level.restart_at.take_if(|due| time >= *due).is_some() {
            return self.restart_as_asked();
        }
        if level.bots_enabled {
            self.step(Input::BotFrame);
        }
        self.step(Input::Frame(time));
        self.climb_ladder();
    }

    fn mind_level_time(&mut self) {
        let Some(level) = &mut self.level else { return };
        let is_empty = self.machine.state().slots.people().next().is_none();
        match level.ageing.check(level.time, is_empty, self.now) {
            None => {}
            Some(Due::Warning(seconds)) => {
                let warning = format!("print \"This map has run for three weeks, and starts again in {seconds} s.\n\"");
                self.send_command(None, warning.as_bytes());
            }
            Some(due) => {
                self.machine
                    .output()
                    .info(Source::Map, "Level time is near its 32-bit limit, so the map is loaded again.");
                // A load that fails drops the waiting values of cvars, which may have been the cause. So it is tried twice.
                if !self.reload_map() && due == Due::Reload && !self.reload_map() {
                    self.end_match("level time has run out, and the map does not load");
                }
            }
        }
    }

    /// Whether master servers are to know of it.
    pub(crate) fn is_listed(&self) -> bool {
        self.level.is_some() && is_public(self.machine.cvars())
    }

    pub(crate) fn send_due_heartbeats(&mut self) {
        if self.is_listed() {
            let (state, output) = self.machine.state_and_output();
            let names = self.masters.plan(&state.cvars, Attendance::of(state), self.now, output);
            self.events.extend(names.into_iter().map(Event::LookUp));
            self.masters.send_owed(&state.cvars, &mut self.net.outbox, output);
        }
    }

    pub(crate) fn write_archive(&mut self) {
        self.settle_cvars();
        self.archive.write_if_changed(self.machine.cvar_generation(), &mut self.machine.context(Author::GAME));
    }

    pub(crate) fn finish_profile(&mut self) {
        if let Some(profiling) = self.profiling.take() {
            self.machine.set_profile(None);
            profiling.finish(&*self.storage, self.machine.output());
        }
    }

    pub(crate) fn hand_over_journal(&mut self) {
        let records = self.machine.take_journal();
        if !records.is_empty() {
            self.events.push_back(Event::Journal(records));
        }
    }
}
