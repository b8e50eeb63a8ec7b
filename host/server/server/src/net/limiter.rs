//! Limits on how often strangers are answered, so that the server is no amplifier and no password oracle.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

const MAX_ADDRESSES: usize = 16384;

/// A leaky bucket's size, and the time in which it drains by one.
#[derive(Clone, Copy)]
#[doc(alias = "leakyBucket_t")]
pub(super) struct Rate(pub u32, pub Duration);

impl Rate {
    /// A bucket is held as the time at which it will be empty.
    fn has_room(self, empty_at: Duration, now: Duration) -> bool {
        empty_at.max(now) + self.1 <= now + self.1 * self.0
    }

    pub(super) fn take(self, empty_at: &mut Duration, now: Duration) -> bool {
        let has_room = self.has_room(*empty_at, now);
        if has_room {
            *empty_at = (*empty_at).max(now) + self.1;
        }
        has_room
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Request {
    /// `getinfo` and `getstatus`, whose answers are much longer than they are.
    Query,
    /// `getchallenge` and `connect`. A whole LAN party may share one address.
    Handshake,
    /// A `connect` that is put to the game, which logs it and tells every player.
    Admission,
    WrongPassword,
}

impl Request {
    /// For one address, and for all together.
    fn rates(self) -> (Rate, Rate) {
        let ms = Duration::from_millis;
        match self {
            Self::Query => (Rate(10, ms(1000)), Rate(100, ms(20))),
            Self::Handshake => (Rate(160, ms(100)), Rate(1000, ms(1))),
            Self::Admission => (Rate(128, ms(1000)), Rate(512, ms(50))),
            Self::WrongPassword => (Rate(10, ms(1000)), Rate(10, ms(100))),
        }
    }
}

#[derive(Default)]
pub struct Limits {
    by_address: HashMap<(Request, IpAddr), Duration>,
    overall: [Duration; 4],
    pruned_at: Option<Duration>,
}

/// Whoever has one IPv6 address has the 2^64 around it.
pub fn owner(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & !u128::from(u64::MAX)).into(),
        other => other,
    }
}

impl Limits {
    /// Whether an address has had all that it may of some request.
    pub fn is_spent(&self, request: Request, from: IpAddr, now: Duration) -> bool {
        self.by_address.get(&(request, owner(from))).is_some_and(|&empty_at| !request.rates().0.has_room(empty_at, now))
    }

    /// Counts a request. False if it is to go unanswered.
    #[doc(alias = "SVC_RateLimit")]
    pub fn admit(&mut self, request: Request, from: IpAddr, now: Duration) -> bool {
        if self.by_address.len() >= MAX_ADDRESSES
            && self.pruned_at.is_none_or(|when| now > when + Duration::from_secs(1))
        {
            self.by_address.retain(|_, empty_at| *empty_at > now);
            self.pruned_at = Some(now);
        }
        let key = (request, owner(from));
        let (own, overall) = request.rates();
        let is_tracked = self.by_address.len() < MAX_ADDRESSES || self.by_address.contains_key(&key);
        (!is_tracked || own.take(self.by_address.entry(key).or_default(), now))
            && overall.take(&mut self.overall[request as usize], now)
    }
}
