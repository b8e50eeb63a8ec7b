//! Keeping the client responsive beside a cgame that spends all the time that it may.
//!
//! A budget bounds one call, but a cgame can bring about many: by queueing commands, by taking the keys, or by
//! faulting. So the calls of one turn of the main loop also share a budget, and a slow cgame gives way to the console.

use std::time::Duration;

use fragbox_abi::cgame::Catcher;

use crate::Client;

/// A turn that takes this long makes typing lag.
const SLOW: Duration = Duration::from_millis(250);
/// How long a slow cgame rests after the last key in the console.
const REST: Duration = Duration::from_secs(5);

/// How much time the cgame has been taking.
#[derive(Default)]
pub(crate) struct TimeSpent {
    /// In the cgame, since the last tic began. Loading is not counted.
    spent: Duration,
    /// Whether its last picture was slow, or anything since.
    is_slow: bool,
    last_key: Duration,
}

impl TimeSpent {
    pub fn start_turn(&mut self) {
        self.spent = Duration::ZERO;
    }

    pub fn note_call(&mut self, time: Duration, is_loading: bool) {
        if !is_loading {
            self.spent += time;
        }
        self.is_slow |= time.max(self.spent) >= SLOW;
    }

    /// The time includes drawing it, which a cgame can also make slow.
    pub fn note_picture(&mut self, time: Duration) {
        self.is_slow = time.max(self.spent) >= SLOW;
    }

    pub fn note_key(&mut self, now: Duration) {
        self.last_key = now;
    }
}

impl Client {
    /// Real time since a reading of the clock.
    pub(crate) fn time_since(&mut self, reading: i32) -> Duration {
        Duration::from_millis(self.host.clock.milliseconds().wrapping_sub(reading).max(0) as u64)
    }

    /// Whether the cgame gets no more keys or commands in this turn.
    pub(crate) fn has_cgame_had_its_turn(&self) -> bool {
        self.host.account.limits.call_budget.is_some_and(|budget| self.cgame.time_spent.spent >= budget.max(SLOW))
    }

    /// Whether the cgame is neither drawn nor started, and its commands wait.
    pub(crate) fn is_cgame_resting(&self) -> bool {
        let time_spent = &self.cgame.time_spent;
        time_spent.is_slow && self.host.catcher.contains(Catcher::CONSOLE) && self.now < time_spent.last_key + REST
    }
}
