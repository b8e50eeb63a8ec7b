//! `sv_minPing` and `sv_maxPing`, which go by the time from a challenge to the `connect` that answers it.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use super::connection::is_lan;
use crate::Server;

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

impl Server {
    /// The least and the most, where they apply.
    fn ping_limits(&self, address: SocketAddr) -> [Option<Duration>; 2] {
        ["sv_minPing", "sv_maxPing"].map(|name| {
            let limit = self.game.state.cvars.integer(name);
            (limit > 0 && !is_lan(address.ip())).then(|| Duration::from_millis(limit as u64))
        })
    }

    pub(super) fn time_challenge(&mut self, address: SocketAddr) {
        if self.ping_limits(address) != [None; 2] {
            let times = &mut self.challenge_times.0;
            times.truncate(MAX_TIMED - 1);
            times.push_front(Timed { address, sent_at: self.now, ping: None });
        }
    }

    pub(super) fn check_ping(&mut self, address: SocketAddr) -> Result<(), &'static str> {
        let [least, most] = self.ping_limits(address);
        let times = &mut self.challenge_times.0;
        let mut ping = Duration::MAX;
        if let Some(mut timed) = times.iter().position(|it| it.address == address).and_then(|at| times.remove(at)) {
            ping = *timed.ping.get_or_insert(self.now.saturating_sub(timed.sent_at));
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
