//! Keeping the 32-bit clocks of modules and clients from running out.
//!
//! Level time starts again with each map, so only a map that stays for weeks comes near the limit. It is then loaded
//! again with everyone connected: if possible at a moment when nobody would notice.

use std::time::Duration;

use crate::Server;

/// From this level time (12.4 days) on, a restart or an empty server is taken as the chance.
const OLD_MS: i32 = 0x4000_0000;
/// At this one (21.7 days) it happens anyway. Games add to the time, so there has to be room above it.
pub(crate) const LATEST_MS: i32 = 0x7000_0000;
/// How many seconds ahead of that the players are warned.
const WARNINGS: [i32; 3] = [60, 20, 5];
const LONG_EMPTY: Duration = Duration::from_secs(60);
/// A module's real-time clock starts again at the first map after this (37 hours), so no level outlasts it.
const OLD_REAL_MS: u32 = 0x0800_0000;

/// How a level is getting on towards the limit.
#[derive(Default)]
pub(crate) struct Ageing {
    empty_since: Option<Duration>,
    warnings: usize,
}

impl Server {
    pub(crate) fn is_level_old(&self) -> bool {
        self.level_time() >= OLD_MS
    }

    /// What `trap_Milliseconds` counts from on a new level.
    pub(crate) fn next_clock_origin(&mut self) -> i32 {
        let (now, origin) = (self.game.outside.clock.milliseconds(), self.game.outside.clock_origin);
        if now.wrapping_sub(origin) as u32 > OLD_REAL_MS { now } else { origin }
    }

    pub(crate) fn mind_level_time(&mut self) {
        let Some(round) = self.round.as_mut().filter(|round| round.time >= OLD_MS) else { return };
        let is_empty = self.game.state.slots.taken().all(|(_, slot)| slot.is_bot);
        let (time, ageing) = (round.time, &mut round.ageing);
        ageing.empty_since = is_empty.then(|| ageing.empty_since.unwrap_or(self.now));
        let is_unseen = ageing.empty_since.take_if(|since| *since + LONG_EMPTY <= self.now).is_some();
        let seconds = (LATEST_MS - time) / 1000;
        let warnings = WARNINGS.iter().filter(|&&ahead| seconds <= ahead).count();
        if time >= LATEST_MS || is_unseen {
            self.say("Level time is near its 32-bit limit, so the map is loaded again.");
            // A load that fails drops the waiting values of cvars, which may have been the cause.
            let has_loaded = self.reload_map() || (time >= LATEST_MS && self.reload_map());
            if !has_loaded && time >= LATEST_MS {
                self.end_match("level time has run out, and the map does not load");
            }
        } else if std::mem::replace(&mut ageing.warnings, warnings) < warnings {
            let warning = format!("print \"This map has run for three weeks, and starts again in {seconds} s.\n\"");
            self.send_command(None, warning.as_bytes());
        }
    }
}
