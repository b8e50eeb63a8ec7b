//! Keeping the 32-bit clocks of modules and clients from running out.
//!
//! Level time starts again with each map, so only a map that stays for weeks comes near the limit. It is then loaded
//! again with everyone connected: if possible at a moment when nobody would notice.

use std::time::Duration;

/// From this level time (12.4 days) on, a restart or an empty server is taken as the chance.
pub const OLD_MS: i32 = 0x4000_0000;
/// At this one (21.7 days) it happens anyway. Games add to the time, so there has to be room above it.
pub const LATEST_MS: i32 = 0x7000_0000;
/// How many seconds ahead of that the players are warned.
const WARNINGS: [i32; 3] = [60, 20, 5];
const LONG_EMPTY: Duration = Duration::from_secs(60);

/// How a level is getting on towards the limit.
#[derive(Default)]
pub struct Ageing {
    empty_since: Option<Duration>,
    warnings: usize,
}

/// What a level's age calls for.
#[derive(Debug, PartialEq, Eq)]
pub enum Due {
    /// Tell the players in how many seconds the map starts again.
    Warning(i32),
    /// Load it again, since nobody would notice.
    Chance,
    Reload,
}

impl Ageing {
    /// Call it about once a second, with the level time and whether no person is there.
    pub fn check(&mut self, time: i32, is_empty: bool, now: Duration) -> Option<Due> {
        if time < OLD_MS {
            return None;
        } else if time >= LATEST_MS {
            return Some(Due::Reload);
        }
        if !is_empty {
            self.empty_since = None;
        } else if *self.empty_since.get_or_insert(now) + LONG_EMPTY <= now {
            self.empty_since = None;
            return Some(Due::Chance);
        }
        let seconds = (LATEST_MS - time) / 1000;
        let warnings = WARNINGS.iter().filter(|&&ahead| seconds <= ahead).count();
        let is_new = warnings > self.warnings;
        self.warnings = warnings;
        is_new.then_some(Due::Warning(seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_level_waits_for_an_empty_minute_and_then_warns() {
        let mut ageing = Ageing::default();
        let mut check = |time, is_empty, now| ageing.check(time, is_empty, Duration::from_secs(now));
        assert_eq!([0, 99].map(|now| check(OLD_MS - 1, true, now)), [None, None]);
        assert_eq!([100, 159, 160].map(|now| check(OLD_MS, true, now)), [None, None, Some(Due::Chance)]);
        let ahead = [61, 60, 59, 0].map(|seconds| check(LATEST_MS - 1000 * seconds, false, 200));
        assert_eq!(ahead, [None, Some(Due::Warning(60)), None, Some(Due::Reload)]);
    }
}
