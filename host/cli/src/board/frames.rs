//! How long a match's frames take, and how many came late.

use std::collections::VecDeque;
use std::time::Duration;

use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use serde::Serialize;

use crate::runner::Turn;

const SECONDS_KEPT: u64 = 120;

#[derive(Clone)]
pub struct Frames {
    pub run: u64,
    /// Those that began only after the next was due.
    pub missed: u64,
    pub durations: Histogram,
    /// Oldest first. A second in which no frame ran is left out.
    pub seconds: VecDeque<Second>,
}

/// The frames of one second.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Second {
    /// Seconds since the match started.
    pub at: u64,
    pub frames: u32,
    pub missed: u32,
    pub total_us: u32,
    pub slowest_us: u32,
}

impl Default for Frames {
    fn default() -> Self {
        // From 62.5 µs to half a second.
        let durations = Histogram::new(exponential_buckets(0.001 / 16.0, 2.0, 14));
        Self { run: 0, missed: 0, durations, seconds: VecDeque::new() }
    }
}

impl Frames {
    /// Notes a turn that ran `count` frames, each of which stands for `tic` of level time.
    pub fn note(&mut self, now: Duration, turn: Turn, count: u32, tic: Duration) {
        let at = now.as_secs();
        let each = turn.took / count;
        let missed = (turn.late.div_duration_f64(tic) as u32).min(count);
        self.run += u64::from(count);
        self.missed += u64::from(missed);
        for _ in 0..count {
            self.durations.observe(each.as_secs_f64());
        }
        while self.seconds.pop_front_if(|oldest| oldest.at + SECONDS_KEPT <= at).is_some() {}
        let mut second = self.seconds.pop_back_if(|last| last.at == at).unwrap_or(Second { at, ..Second::default() });
        second.frames += count;
        second.missed += missed;
        second.total_us = second.total_us.saturating_add(turn.took.as_micros() as u32);
        second.slowest_us = second.slowest_us.max(each.as_micros() as u32);
        self.seconds.push_back(second);
    }
}
