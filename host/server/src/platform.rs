//! What a match needs of the machine that it runs on.

use fragbox_abi::CalendarTime;

/// The clocks that a module can read in the middle of a call. All other time comes in as arguments.
pub trait Clock {
    /// Real time since the server started.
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

/// Unpredictable numbers from a secret seed.
pub(crate) struct Random {
    seed: [u8; 32],
    drawn: u64,
}

impl Random {
    pub fn new(seed: [u8; 32]) -> Self {
        Self { seed, drawn: 0 }
    }

    pub fn draw(&mut self) -> i32 {
        self.drawn += 1;
        self.sign(&self.drawn.to_le_bytes())
    }

    /// A number that only the holder of the seed can work out from `message`.
    pub fn sign(&self, message: &[u8]) -> i32 {
        let [a, b, c, d, ..] = *blake3::keyed_hash(&self.seed, message).as_bytes();
        i32::from_le_bytes([a, b, c, d])
    }
}
