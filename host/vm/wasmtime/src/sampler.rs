//! Samples a call's stack for a [`Profile`].
//!
//! Code notices a tick only as it enters a function, goes round a loop, or enters or leaves a trap. So the time of a
//! short function with no loop is shown as that of a caller.

use std::sync::Arc;
use std::time::Duration;

use fragbox_module::Profile;
use wasmtime::WasmBacktrace;

use crate::backtrace::Lines;
use crate::budget::{Ticks, thread_time};

/// A match uses a small part of a core, so a few seconds of it take a high rate.
const INTERVAL: Duration = Duration::from_micros(100);

/// It lasts for one outermost call.
pub(crate) struct Sampler {
    pub profile: Arc<Profile>,
    ticks: Ticks,
    seen: u64,
    /// The thread's clock, when its time was last given to the profile.
    since: Duration,
}

impl Sampler {
    #[cold]
    pub fn start(profile: &Arc<Profile>, ticks: &Ticks) -> Self {
        if profile.begin() {
            let profile = Arc::downgrade(profile);
            let ticks = ticks.clone();
            // Without the thread the ordinary ticks remain, and the profile is only coarser.
            _ = std::thread::Builder::new().name("profile".to_owned()).spawn(move || {
                while profile.strong_count() > 0 && ticks.advance() {
                    std::thread::sleep(INTERVAL);
                }
            });
        }
        Self { profile: Arc::clone(profile), ticks: ticks.clone(), since: thread_time(), seen: ticks.count() }
    }

    /// If a sample is due, stops the profile's clock until [`Sampler::record`].
    pub fn pause_if_due(&mut self) -> bool {
        let is_due = self.seen != self.ticks.count();
        if is_due {
            let lap = self.lap();
            self.profile.add_time(lap);
        }
        is_due
    }

    /// Gives how long the pause was.
    pub fn record(&mut self, stack: &WasmBacktrace, lines: &Lines, trap: Option<&'static str>) -> Duration {
        self.profile.sample(lines.functions(stack), trap);
        let pause = self.lap();
        self.seen = self.ticks.count();
        pause
    }

    fn lap(&mut self) -> Duration {
        let now = thread_time();
        now.saturating_sub(std::mem::replace(&mut self.since, now))
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        let lap = self.lap();
        self.profile.add_time(lap);
    }
}
