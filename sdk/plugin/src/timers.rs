//! A plugin's timers, which go by time of play, and so outlast a map.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Player;

/// The clock wraps around in 49 days, so a time is told from the past only within half of that.
const LONGEST: Duration = Duration::from_secs(20 * 24 * 3600);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub name: String,
    pub player: Option<Player>,
    due: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Timers(Vec<Timer>);

impl Timers {
    pub fn set(&mut self, name: &str, player: Option<Player>, now: i32, delay: Duration) {
        self.cancel(name, player);
        // One that is set from its own hook must wait for the next tic.
        let due = now.wrapping_add(delay.min(LONGEST).as_millis().max(1) as i32);
        self.0.push(Timer { name: name.to_owned(), player, due });
    }

    pub fn cancel(&mut self, name: &str, player: Option<Player>) {
        self.0.retain(|timer| timer.name != name || timer.player != player);
    }

    pub fn forget(&mut self, player: Player) {
        self.0.retain(|timer| timer.player != Some(player));
    }

    pub fn has_any_for_players(&self) -> bool {
        self.0.iter().any(|timer| timer.player.is_some())
    }

    fn soonest(&self, now: i32) -> Option<(usize, &Timer)> {
        self.0.iter().enumerate().min_by_key(|(_, timer)| timer.due.wrapping_sub(now))
    }

    pub fn next_due(&self, now: i32) -> Option<i32> {
        self.soonest(now).map(|(_, timer)| timer.due)
    }

    pub fn take_due(&mut self, now: i32) -> Option<Timer> {
        let (at, _) = self.soonest(now).filter(|(_, timer)| timer.due.wrapping_sub(now) <= 0)?;
        Some(self.0.remove(at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_come_in_order_across_the_clocks_end() {
        let mut timers = Timers::default();
        for (name, millis) in [("replaced", 1), ("late", 300), ("early", 100), ("replaced", 900)] {
            timers.set(name, None, i32::MAX - 200, Duration::from_millis(millis));
        }
        let due = std::iter::from_fn(|| timers.take_due(i32::MIN + 200)).map(|timer| timer.name);
        assert_eq!(due.collect::<Vec<_>>(), ["early", "late"]);
    }
}
