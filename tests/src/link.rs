//! A simulated network that loses, delays, reorders and duplicates datagrams, the same way for the same seed.

use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

/// A generator that gives the same numbers for the same seed.
pub fn seeded(seed: u8) -> impl Rng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

/// What a link does to each datagram.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// The chance that it is lost.
    pub loss: f64,
    /// The chance that it arrives twice.
    pub duplication: f64,
    /// The least time that it takes.
    pub delay: Duration,
    /// The most that is added to that, which is what reorders.
    pub jitter: Duration,
}

impl Conditions {
    /// Everything arrives, at once.
    pub const PERFECT: Self = Self { loss: 0.0, duplication: 0.0, delay: Duration::ZERO, jitter: Duration::ZERO };
    /// Worse than anyone would play on.
    pub const BAD: Self =
        Self { loss: 0.15, duplication: 0.1, delay: Duration::from_millis(40), jitter: Duration::from_millis(90) };
    /// Nothing arrives.
    pub const CUT: Self = Self { loss: 1.0, ..Self::PERFECT };
}

/// The things in flight, in the order in which they will arrive.
pub(crate) struct Link<T> {
    random: Box<dyn Rng>,
    in_flight: BTreeMap<(Duration, u64), T>,
    count: u64,
}

impl<T: Clone> Link<T> {
    pub fn new(seed: u8) -> Self {
        Self { random: Box::new(seeded(seed)), in_flight: BTreeMap::new(), count: 0 }
    }

    pub fn send(&mut self, now: Duration, conditions: Conditions, item: T) {
        if self.random.random_bool(conditions.loss) {
            return;
        }
        for _ in 0..1 + usize::from(self.random.random_bool(conditions.duplication)) {
            let arrival = now + conditions.delay + conditions.jitter.mul_f64(self.random.random());
            self.count += 1;
            self.in_flight.insert((arrival, self.count), item.clone());
        }
    }

    pub fn receive(&mut self, now: Duration) -> Option<T> {
        self.in_flight.first_entry().filter(|next| next.key().0 <= now).map(|next| next.remove())
    }
}
