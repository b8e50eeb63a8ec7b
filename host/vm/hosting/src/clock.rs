//! The clocks that a module sees.

use fragbox_abi::CalendarTime;

/// The clocks that a module can read in the middle of a call. All other time comes in as arguments.
pub trait Clock {
    /// Real time since the host started.
    fn milliseconds(&mut self) -> i32;

    /// Unix seconds, and the same moment in the local zone.
    fn calendar(&mut self) -> (i32, CalendarTime);
}

/// A clock for tests and replays. It gains a millisecond every thousand readings, so that a module which
/// waits for it does not wait for ever, and its date is the start of 1970.
#[derive(Default)]
pub struct CountingClock {
    readings: u64,
}

impl Clock for CountingClock {
    fn milliseconds(&mut self) -> i32 {
        self.readings += 1;
        (self.readings / 1000) as i32
    }

    fn calendar(&mut self) -> (i32, CalendarTime) {
        (0, CalendarTime { day: 1, year: 70, weekday: 4, ..CalendarTime::default() })
    }
}
