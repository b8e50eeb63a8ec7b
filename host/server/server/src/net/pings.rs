//! `sv_minPing` and `sv_maxPing`, which go by the time from a challenge to the `connect` that answers it.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use fragbox_console::Cvars;

use super::connection::is_lan;
use crate::settings::{MAX_PING, MIN_PING};

/// At the most challenges that are ever given, these span four seconds. An older one counts as slow.
const MAX_TIMED: usize = 4096;

#[derive(Default)]
pub struct ChallengeTimes(VecDeque<Timed>);

struct Timed {
    address: SocketAddr,
    sent_at: Duration,
    /// The first answer counts: a client that is refused asks again every three seconds.
    ping: Option<Duration>,
}

/// The least and the most, where they apply.
fn limits(cvars: &Cvars, address: SocketAddr) -> [Option<Duration>; 2] {
    [MIN_PING, MAX_PING].map(|setting| {
        let limit = setting.get(cvars);
        (limit > 0 && !is_lan(address.ip())).then(|| Duration::from_millis(limit as u64))
    })
}

impl ChallengeTimes {
    pub fn note_sent(&mut self, cvars: &Cvars, address: SocketAddr, now: Duration) {
        if limits(cvars, address) != [None; 2] {
            let times = &mut self.0;
            times.truncate(MAX_TIMED - 1);
            times.push_front(Timed { address, sent_at: now, ping: None });
        }
    }

    /// The error is what the client is told.
    pub fn check_ping(&mut self, cvars: &Cvars, address: SocketAddr, now: Duration) -> Result<(), &'static str> {
        let [least, most] = limits(cvars, address);
        let times = &mut self.0;
        let mut ping = Duration::MAX;
        if let Some(mut timed) = times.iter().position(|it| it.address == address).and_then(|at| times.remove(at)) {
            ping = *timed.ping.get_or_insert(now.saturating_sub(timed.sent_at));
            // Back to the front, so that a client who waits for a slot is not forgotten.
            times.push_front(timed);
        }
        if least.is_some_and(|least| ping < least) {
            Err("Server is for high pings only")
        } else if most.is_some_and(|most| ping > most) {
            Err("Server is for low pings only")
        } else {
            Ok(())
        }
    }
}
