//! The challenges by which a client proves that it can be reached at its address.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use crate::random::Random;

/// A challenge holds for the period in which it was given, and the next.
const PERIOD_SECONDS: u64 = 30;
/// One that has been presented holds for this long after the last time.
const HELD_FOR: Duration = Duration::from_secs(120);
const MAX_HELD: usize = 16_384;

/// A stock client that is refused repeats its `connect` for ever, and never asks for another challenge. So a challenge
/// has to last for as long as its client waits: for a free slot, a lifted ban or a new password.
#[derive(Default)]
pub struct Challenges {
    held: HashMap<SocketAddr, Held>,
    pruned_at: Duration,
}

struct Held {
    challenge: i32,
    until: Duration,
}

/// A keyed hash of address and time, so that a flood of requests fills no table.
fn signed(random: &Random, address: SocketAddr, period: u64) -> i32 {
    random.sign(format!("challenge {address} {period}").as_bytes())
}

fn period(now: Duration) -> u64 {
    now.as_secs() / PERIOD_SECONDS
}

impl Challenges {
    pub fn issue(random: &Random, to: SocketAddr, now: Duration) -> i32 {
        signed(random, to, period(now))
    }

    /// Whether it is good. If so, it stays good for a while.
    pub fn present(&mut self, random: &Random, from: SocketAddr, challenge: i32, now: Duration) -> bool {
        let is_held = self.held.get(&from).is_some_and(|held| held.challenge == challenge && now <= held.until);
        let is_fresh = |age| signed(random, from, period(now).wrapping_sub(age)) == challenge;
        if !(is_held || is_fresh(0) || is_fresh(1)) {
            return false;
        }
        if now > self.pruned_at + Duration::from_secs(PERIOD_SECONDS) {
            self.held.retain(|_, held| now <= held.until);
            self.pruned_at = now;
        }
        if self.held.len() < MAX_HELD || self.held.contains_key(&from) {
            self.held.insert(from, Held { challenge, until: now + HELD_FOR });
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_challenge_lasts_while_it_is_presented_and_no_longer() {
        let (random, address, at) = (Random::new([1; 32]), ([192, 0, 2, 1], 1).into(), Duration::from_secs);
        let challenge = Challenges::issue(&random, address, at(0));
        assert!(!Challenges::default().present(&random, address, challenge, at(61)));
        let mut challenges = Challenges::default();
        assert!((0..1000).all(|turn| challenges.present(&random, address, challenge, at(3 * turn))));
        assert!(!challenges.present(&random, address, challenge + 1, at(3000)));
        assert!(!challenges.present(&random, address, challenge, at(3200)));
    }
}
