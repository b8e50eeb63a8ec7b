//! The main loop's two halves: tics at a fixed rate, and pictures as often as the machine can manage.

use std::path::Path;
use std::time::Duration;

use fragbox_console::{Level, Source};
use fragbox_sandbox::Limits;

use crate::{Client, DeviceError, settings};

/// The most tics that are run to catch up. Beyond it they are stretched, since a cgame predicts only so many.
const MAX_TICS_AT_ONCE: u32 = 24;

/// What becomes of a picture.
#[derive(Clone, Copy)]
pub enum Show<'a> {
    /// It goes to the screen.
    Present,
    /// The cgame runs, and nothing is drawn.
    Discard,
    /// It is written to this PNG file.
    Save(&'a Path),
}

impl Client {
    pub(crate) fn tic_length(&self) -> Duration {
        Duration::from_millis(1000 / settings::TIC_RATE.get(&self.host.cvars).clamp(20, 500) as u64)
    }

    /// When the last tic was due.
    pub fn last_tic(&self) -> Duration {
        self.last_tic
    }

    /// When [`Client::tick`] next has work to do.
    pub fn next_tic(&self) -> Duration {
        self.last_tic + if self.is_timing_demo() { Duration::ZERO } else { self.tic_length() }
    }

    /// Runs the console and makes a usercmd for each tic that is due. False if none is.
    #[doc(alias = "CL_Frame")]
    pub fn tick(&mut self, now: Duration) -> bool {
        if now < self.next_tic() {
            return false;
        }
        let new_second = now.as_secs() != self.last_tic.as_secs();
        self.now = self.now.max(now);
        let due = (now.saturating_sub(self.last_tic).as_millis() / self.tic_length().as_millis()) as u32;
        let count = due.clamp(1, MAX_TICS_AT_ONCE);
        let length = self.tic_length() * due / count;
        self.adjust_clock();
        self.cgame.time_spent.start_turn();
        for _ in 0..count {
            self.last_tic += length;
            self.host.buffer.pass();
            self.run_commands();
            let was_loading = self.is_loading();
            self.run_link(length);
            // The time that loading took is not the game's to make up.
            if was_loading && !self.is_loading() {
                self.last_tic = now;
                break;
            }
        }
        self.start_cgame_if_due();
        if new_second {
            self.host.account.usage.start_second(&mut self.host.output);
            self.write_archive();
        }
        true
    }

    /// Acts on the cvars that have changed.
    pub(crate) fn settle_cvars(&mut self) {
        if !self.host.cvars.has_changes() {
            return;
        }
        self.host.secrets.mark(&mut self.host.cvars);
        settings::forbid_cheats(&mut self.host.cvars);
        self.host.account.limits = Limits::read(&self.host.cvars);
        for change in self.host.cvars.take_changes() {
            self.archive.note(&change.after);
        }
        self.update_userinfo();
    }

    /// Draws the state after the last tic. The error is the screen's.
    #[doc(alias = "SCR_UpdateScreen")]
    pub fn draw(&mut self, show: Show) -> Result<(), DeviceError> {
        self.host.begin_picture();
        let started = self.host.clock.milliseconds();
        let shows_cgame = self.cgame.is_running() && !self.is_cgame_resting();
        if shows_cgame {
            self.call_cgame(self.frame_call());
            let spent = self.time_since(started);
            self.count_demo_frame(spent);
        }
        let volumes = [settings::VOLUME, settings::MUSIC_VOLUME].map(|setting| setting.get(&self.host.cvars));
        self.host.mixer.update(volumes, &self.host.content, &mut self.host.output);
        for warning in self.host.screen.take_warnings() {
            self.host.output.report(Level::Warning, Source::Files, format_args!("[skipnotify]warning: {warning}"));
        }
        self.flush_output();
        self.draw_console(!(shows_cgame && self.cgame.is_running()));
        if let Some(path) = self.screenshot.take() {
            match self.host.screen.save(&path) {
                Ok(()) => self.host.output.info(Source::Files, format_args!("Wrote {}", path.display())),
                Err(error) => self.host.output.error(Source::Files, error),
            }
        }
        let outcome = match show {
            Show::Present => self.host.screen.present(),
            Show::Discard => Ok(()),
            Show::Save(path) => self.host.screen.save(path),
        };
        if shows_cgame {
            let time = self.time_since(started);
            self.cgame.time_spent.note_picture(time);
        }
        outcome
    }
}
