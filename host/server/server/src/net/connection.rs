//! One client's connection.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use fragbox_assets::Pak;
use fragbox_machine::configstrings::Configstrings;
use fragbox_protocol::entity::Baselines;
use fragbox_protocol::{Channel, Framing, Info, MESSAGE_WINDOW};

use super::allowance::{Allowances, Work};
use super::download::Download;
use super::gamestate::Gamestate;
use super::outbox::Outbox;
use super::patience::Patience;
use super::reliable::Reliable;
use super::snapshot::SentSnapshot;
use super::statics::Delivery;
use crate::settings::Settings;

pub const MAX_PING: i32 = 999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "clientState_t")]
pub enum Stage {
    /// It needs a gamestate.
    Connected,
    /// It has been sent one, and is loading.
    Primed,
    Active,
    /// It has been dropped, and is being told so.
    Zombie,
}

/// A message that the client may yet acknowledge.
#[derive(Default)]
#[doc(alias = "clientSnapshot_t")]
pub struct Sent {
    pub sequence: i32,
    pub at: Duration,
    pub snapshot: Option<SentSnapshot>,
}

#[doc(alias = "client_t")]
pub struct Connection {
    pub address: SocketAddr,
    pub qport: u16,
    pub challenge: i32,
    pub channel: Channel,
    pub stage: Stage,
    pub reliable: Reliable,
    pub connected_at: Duration,
    pub patience: Patience,
    /// When it became a zombie.
    pub dropped_at: Duration,
    pub allowances: Allowances,
    /// Its latest userinfo, if the game has yet to be given it.
    pub held_userinfo: Option<Info>,
    /// The last of its commands that was run: the number, and the text, which scrambling needs.
    pub last_command: (i32, BString),
    pub last_command_at: Option<Duration>,
    pub gamestate: Gamestate,
    /// The pk3s that its latest gamestate named. It may fetch them all, even if the map changes meanwhile.
    pub offered: Arc<[Pak]>,
    pub baselines: Arc<Baselines>,
    pub is_pure: bool,
    pub download: Option<Download>,
    pub statics: Delivery,
    /// The time of the last usercmd that the game faulted on.
    pub faulted_usercmd: Option<i32>,
    /// The message that the next snapshot may be coded against.
    pub reference: Option<i32>,
    pub sent: [Sent; MESSAGE_WINDOW],
    /// Of each of those that has been acknowledged, in microseconds. Every tic reads them all, so they lie together.
    round_trips: [Option<NonZeroU32>; MESSAGE_WINDOW],
    /// In bytes a second, as the client asked.
    pub rate: i32,
    pub snapshot_interval: Duration,
    pub last_snapshot_tic: Duration,
    /// The time in its last snapshot, since it must not see time go back.
    pub last_server_time: i32,
    pub was_rate_delayed: bool,
    /// When its rate allows another datagram.
    pub clear_at: Duration,
}

pub fn is_lan(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_private() || address.is_link_local(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local() || address.is_unicast_link_local(),
    }
}

impl Connection {
    pub fn new(address: SocketAddr, qport: u16, framing: Framing, challenge: i32, now: Duration) -> Self {
        Self {
            address,
            qport,
            challenge,
            channel: Channel::server(framing, challenge),
            stage: Stage::Connected,
            reliable: Reliable::default(),
            connected_at: now,
            patience: Patience::new(now),
            dropped_at: now,
            allowances: Allowances::default(),
            held_userinfo: None,
            last_command: Default::default(),
            last_command_at: None,
            gamestate: Gamestate::Owed,
            offered: Arc::default(),
            baselines: Arc::default(),
            is_pure: false,
            download: None,
            statics: Delivery::default(),
            faulted_usercmd: None,
            reference: None,
            sent: Default::default(),
            round_trips: Default::default(),
            rate: 0,
            snapshot_interval: Duration::ZERO,
            last_snapshot_tic: Duration::ZERO,
            last_server_time: 0,
            was_rate_delayed: false,
            clear_at: now,
        }
    }

    #[doc(alias = "SV_UserinfoChanged")]
    pub fn read_userinfo(&mut self, userinfo: &Info) {
        self.rate = userinfo.number("rate").map_or(3000, |rate| rate.clamp(1000, 90000));
        self.snapshot_interval =
            Duration::from_millis(1000 / userinfo.number("snaps").map_or(20, |snaps| snaps.max(1)) as u64);
    }

    /// A download goes on: a stock client that is sent a gamestate in the middle of one waits for the rest for ever.
    pub fn leave_level(&mut self, now: Duration) {
        self.stage = Stage::Connected;
        self.gamestate = Gamestate::Owed;
        self.faulted_usercmd = None;
        self.patience.note_progress(now);
        self.allowances.renew(Work::Gamestate);
        self.reliable.leave_level();
        self.forget_snapshots();
    }

    /// Makes it a zombie, whose last `commands` follow what it was about to be sent anyway.
    pub fn dismiss(
        &mut self,
        commands: &[&[u8]],
        reason: &[u8],
        configstrings: &Configstrings,
        outbox: &mut Outbox,
        now: Duration,
    ) {
        if self.stage == Stage::Active {
            self.reliable.promote(configstrings, now);
        } else if self.channel.last_received() > 0 {
            // A stock client runs no command until it has loaded a map, but shows this on its connection screen.
            outbox.print(self.address, &[reason, b"\n"].concat());
        }
        self.reliable.say_goodbye(commands);
        self.stage = Stage::Zombie;
        self.dropped_at = now;
        self.download = None;
        self.held_userinfo = None;
    }

    /// Whether it is fetching pk3s. It then keeps the id of the map on which it began, and is not to be disturbed by a
    /// gamestate. Between two files, and before its `donedl`, only its last command tells.
    pub fn is_downloading(&self) -> bool {
        self.download.is_some() || self.last_command.1.starts_with(b"nextdl")
    }

    pub fn forget_snapshots(&mut self) {
        for sent in &mut self.sent {
            sent.snapshot = None;
        }
    }

    pub fn sent(&self, sequence: i32) -> Option<&Sent> {
        Some(&self.sent[sequence as usize % MESSAGE_WINDOW]).filter(|sent| sent.sequence == sequence)
    }

    pub fn note_acknowledged(&mut self, sequence: i32, now: Duration) {
        let place = sequence as usize % MESSAGE_WINDOW;
        if self.round_trips[place].is_none()
            && let Some(sent) = self.sent(sequence).filter(|sent| sent.snapshot.is_some())
        {
            let micros = now.saturating_sub(sent.at).as_micros().clamp(1, u32::MAX.into());
            self.round_trips[place] = NonZeroU32::new(micros as u32);
            self.reliable.note_snapshot_seen(now);
        }
    }

    pub fn ping(&self) -> i32 {
        let trips = self.round_trips.iter().flatten().map(|micros| u64::from(micros.get()));
        let mean = trips.clone().sum::<u64>().checked_div(1000 * trips.count() as u64);
        match (mean, self.stage) {
            (Some(mean), Stage::Active) => mean.min(MAX_PING as u64) as i32,
            _ => MAX_PING,
        }
    }

    /// Queues a message on the channel.
    pub fn send(&mut self, payload: &[u8], snapshot: Option<SentSnapshot>, now: Duration) -> i32 {
        let sequence = self.channel.send(payload, &self.last_command.1);
        let place = sequence as usize % MESSAGE_WINDOW;
        self.sent[place] = Sent { sequence, at: now, snapshot };
        self.round_trips[place] = None;
        sequence
    }

    /// In bytes a second; `None` for no limit.
    fn effective_rate(&self, settings: &Settings) -> Option<u32> {
        let bound = |rate: i32| (rate > 0).then(|| rate.max(1000));
        let rate =
            self.rate.min(bound(settings.max_rate).unwrap_or(i32::MAX)).max(bound(settings.min_rate).unwrap_or(0));
        (!(settings.lan_force_rate && is_lan(self.address.ip()))).then_some(rate as u32)
    }

    /// Sends what the channel holds, as far as the rate allows. Gives the time at which to send more.
    #[doc(alias = "SV_RateMsec")]
    pub fn flush(&mut self, outbox: &mut Outbox, settings: Option<&Settings>, now: Duration) -> Option<Duration> {
        let rate = settings.and_then(|settings| self.effective_rate(settings));
        while self.channel.has_waiting() {
            if rate.is_some() && self.clear_at > now {
                return Some(self.clear_at);
            }
            let length = outbox.push_with(self.address, |bytes| self.channel.poll_datagram(bytes))?;
            // The rate counts the headers of UDP and IP too.
            let on_wire = length + if self.address.is_ipv4() { 28 } else { 48 };
            self.clear_at = now + rate.map_or(Duration::ZERO, |rate| Duration::from_secs(on_wire as u64) / rate);
        }
        None
    }
}
