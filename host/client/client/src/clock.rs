//! The client's idea of the server's time: just behind the newest snapshot, so that there are two to blend.

use std::time::Duration;

/// Past this error the clock jumps, and past a fifth of it, it closes half the gap.
const JUMP: i32 = 500;
/// How near the newest snapshot counts as having run out of them.
const MARGIN: i32 = 5;

#[derive(Default)]
pub(crate) struct ServerClock {
    /// The server's time less ours.
    offset: i32,
    /// The newest snapshot's time, once there is one.
    newest: Option<i32>,
    /// Whether a snapshot has come since the offset was last adjusted.
    is_fresh: bool,
    /// Whether the time has since caught up with the newest snapshot, so that the cgame has had to guess.
    ran_out: bool,
    shown: i32,
}

fn milliseconds(time: Duration) -> i32 {
    time.as_millis() as i32
}

impl ServerClock {
    pub fn note_snapshot(&mut self, now: Duration, time: i32) {
        if self.newest.replace(time).is_none() {
            self.offset = time.wrapping_sub(milliseconds(now));
            self.shown = time;
        }
        self.is_fresh = true;
    }

    /// Creeps forward while snapshots come in time, and falls back twice as fast when they do not. Of snapshots that
    /// came together only the last says anything about the delay.
    #[doc(alias = "CL_AdjustTimeDelta")]
    pub fn adjust(&mut self, now: Duration) {
        if !std::mem::take(&mut self.is_fresh) {
            return;
        }
        let Some(newest) = self.newest else { return };
        let error = newest.wrapping_sub(milliseconds(now)).wrapping_sub(self.offset);
        let step = match error.saturating_abs() {
            JUMP.. => {
                self.shown = newest;
                error
            }
            size if size > JUMP / 5 => error / 2,
            _ if self.ran_out => -2,
            _ => 1,
        };
        self.offset = self.offset.wrapping_add(step);
        self.ran_out = false;
    }

    /// The time at a tic. Short of a jump it never goes back. `nudge` delays it.
    #[doc(alias = "CL_SetCGameTime")]
    pub fn advance(&mut self, tic: Duration, nudge: i32) -> i32 {
        let time = milliseconds(tic).wrapping_add(self.offset);
        self.ran_out |= self.newest.is_some_and(|newest| time.wrapping_sub(newest) >= -MARGIN);
        let time = time.wrapping_sub(nudge.clamp(-30, 30));
        if time.wrapping_sub(self.shown) > 0 {
            self.shown = time;
        }
        self.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each 8 ms tic of a minute, how far the clock is behind the newest snapshot.
    fn lags(server_time: impl Fn(u64) -> i32) -> Vec<i32> {
        let mut clock = ServerClock::default();
        let mut newest = 0;
        let tic = |ms: u64| {
            let now = Duration::from_millis(ms);
            if server_time(ms) / 50 * 50 != newest {
                newest = server_time(ms) / 50 * 50;
                clock.note_snapshot(now, newest);
            }
            clock.adjust(now);
            newest - clock.advance(now, 0)
        };
        (0..60_000).step_by(8).map(tic).collect()
    }

    #[test]
    fn it_settles_between_the_last_two_snapshots_though_the_server_drifts() {
        for rate in [0.99, 1.0, 1.01] {
            let settled = &lags(|ms| 9000 + (ms as f64 * rate) as i32)[1000..];
            assert!(settled.iter().all(|lag| (0..=70).contains(lag)), "{rate}: {:?}", &settled[..50]);
        }
    }

    #[test]
    fn it_follows_a_jump_at_once() {
        assert_eq!(lags(|ms| 9000 + ms as i32 + if ms >= 8000 { 5000 } else { 0 })[1000], 0);
    }
}
