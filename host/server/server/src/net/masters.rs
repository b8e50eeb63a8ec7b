//! Heartbeats, which get a server into the lists of master servers.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use bstr::{BStr, BString};
use fragbox_console::{Cvars, Output, Setting, Source, Text};
use fragbox_machine::State;

use super::outbox::Outbox;
use crate::settings::{GAME_NAME, MASTER_1, MASTER_2, MASTER_3, MASTER_4, MASTER_5};

pub const MASTER_CVARS: [Setting<Text>; 5] = [MASTER_1, MASTER_2, MASTER_3, MASTER_4, MASTER_5];
const DEFAULT_PORT: u16 = 27950;
const INTERVAL: Duration = Duration::from_secs(300);
/// Players and modules can make news as often as they like.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);
const NAME_LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// Browsers filter by this, so a change is news.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Attendance {
    #[default]
    Empty,
    Some,
    Full,
}

impl Attendance {
    pub fn of(state: &State) -> Self {
        if state.slots.people().next().is_none() {
            Self::Empty
        } else if state.slots.taken().count() < state.max_clients {
            Self::Some
        } else {
            Self::Full
        }
    }
}

#[derive(Default)]
pub struct Masters {
    list: [Master; MASTER_CVARS.len()],
    last_heartbeat: Option<Duration>,
    has_news: bool,
    attendance: Attendance,
}

#[derive(Default)]
struct Master {
    /// Its cvar's text.
    setting: BString,
    /// `None` if the setting is an address.
    host: Option<String>,
    port: u16,
    addresses: Vec<IpAddr>,
    /// When the addresses are to be looked up again.
    stale_at: Duration,
    is_being_looked_up: bool,
    is_owed: bool,
}

impl Master {
    fn new(setting: &BStr) -> Self {
        let text = setting.to_string();
        let text = text.trim();
        // Of `::1:5`, the last number is part of the address.
        let with_port = text.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']'));
        let (host, port) =
            with_port.and_then(|(host, port)| Some((host, port.parse().ok()?))).unwrap_or((text, DEFAULT_PORT));
        let address = host.trim_matches(['[', ']']).parse().ok();
        Self {
            setting: setting.to_owned(),
            host: (address.is_none() && !host.is_empty()).then(|| host.to_owned()),
            port,
            addresses: Vec::from_iter(address),
            is_owed: true,
            ..Self::default()
        }
    }
}

impl Masters {
    /// Brings the next heartbeat forward.
    pub fn note_news(&mut self) {
        self.has_news = true;
    }

    /// The `heartbeat` command: the next is due at once.
    pub fn hurry(&mut self) {
        self.last_heartbeat = None;
    }

    /// Works out which masters are owed a heartbeat. Gives the names that have to be looked up first.
    #[doc(alias = "SV_MasterHeartbeat")]
    pub fn plan(&mut self, cvars: &Cvars, attendance: Attendance, now: Duration, output: &mut Output) -> Vec<String> {
        self.has_news |= self.attendance != attendance;
        self.attendance = attendance;
        let interval = if self.has_news { SHORTEST_INTERVAL } else { INTERVAL };
        let is_due = self.last_heartbeat.is_none_or(|last| last + interval <= now);
        if is_due {
            self.last_heartbeat = Some(now);
            self.has_news = false;
        }
        let mut names = Vec::new();
        for (master, setting) in self.list.iter_mut().zip(MASTER_CVARS) {
            master.is_owed |= is_due;
            if master.setting != setting.get(cvars) {
                *master = Master::new(setting.get(cvars));
            }
            if let Some(host) = &master.host
                && master.is_owed
                && master.stale_at <= now
                && !master.is_being_looked_up
            {
                master.is_being_looked_up = true;
                names.push(host.clone());
            }
        }
        if self.list.iter().all(|master| master.setting.is_empty()) {
            output.note_once(Source::Settings, "dedicated is 2, but no master is told until sv_master1 names one");
        }
        names
    }

    pub fn send_owed(&mut self, cvars: &Cvars, outbox: &mut Outbox, output: &mut Output) {
        let is_quake = GAME_NAME.get(cvars).eq_ignore_ascii_case(b"Quake3Arena");
        let heartbeat: &[u8] = if is_quake { b"heartbeat QuakeArena-1\n" } else { b"heartbeat DarkPlaces\n" };
        for master in self.list.iter_mut().filter(|master| master.is_owed && !master.addresses.is_empty()) {
            master.is_owed = false;
            output.info(Source::Network, format_args!("Sending heartbeat to {}", master.setting));
            for &address in &master.addresses {
                outbox.reply(SocketAddr::new(address, master.port), heartbeat);
            }
        }
    }

    /// A master answers a heartbeat with a query, and strikes off a server that is no longer there to reply.
    /// It goes twice, since there is no later chance.
    #[doc(alias = "SV_MasterShutdown")]
    pub fn send_last(&mut self, cvars: &Cvars, outbox: &mut Outbox, output: &mut Output) {
        for _ in 0..2 {
            for master in &mut self.list {
                master.is_owed = true;
            }
            self.send_owed(cvars, outbox, output);
        }
    }

    /// Takes what a name from [`Masters::plan`] stands for.
    pub fn take_addresses(&mut self, host: &str, found: &io::Result<Vec<IpAddr>>, now: Duration, output: &mut Output) {
        let awaits = |master: &&mut Master| master.is_being_looked_up && master.host.as_deref() == Some(host);
        for master in self.list.iter_mut().filter(awaits) {
            master.is_being_looked_up = false;
            match found {
                Ok(all) => {
                    let first_of = |v4| all.iter().copied().find(|address| address.is_ipv4() == v4);
                    master.addresses = [true, false].into_iter().filter_map(first_of).collect();
                    master.stale_at = now + NAME_LIFETIME;
                }
                Err(cause) => {
                    master.is_owed = false;
                    let warning = format_args!(
                        "can't look up the master {host}: {cause}; it is tried again at the next heartbeat"
                    );
                    output.warn(Source::Network, warning);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::engine_cvars;

    #[test]
    fn heartbeats_go_every_five_minutes_or_soon_after_news_and_wait_for_a_name() {
        let (mut masters, mut cvars, mut output) = (Masters::default(), engine_cvars(), Output::default());
        MASTER_1.publish(&mut cvars, "master.example");
        assert_eq!(masters.plan(&cvars, Attendance::Empty, Duration::ZERO, &mut output), ["master.example"]);
        masters.take_addresses("master.example", &Ok(vec![[192, 0, 2, 1].into()]), Duration::ZERO, &mut output);
        let mut is_sent = |(second, attendance)| {
            let mut outbox = Outbox::default();
            assert!(masters.plan(&cvars, attendance, Duration::from_secs(second), &mut output).is_empty());
            masters.send_owed(&cvars, &mut outbox, &mut output);
            outbox.pop().is_some()
        };
        let (empty, some) = (Attendance::Empty, Attendance::Some);
        let moments = [(1, empty), (299, empty), (300, empty), (301, some), (305, some), (320, some)];
        assert_eq!(moments.map(&mut is_sent), [true, false, true, false, true, false]);
    }

    #[test]
    fn a_setting_is_a_name_or_an_address_with_or_without_a_port() {
        let cases = [
            ("master.example", Some("master.example"), "", 27950),
            (" master.example:7 ", Some("master.example"), "", 7),
            ("192.0.2.1:7", None, "192.0.2.1", 7),
            ("2001:db8::1:7", None, "2001:db8::1:7", 27950),
            ("[2001:db8::1]:7", None, "2001:db8::1", 7),
            ("[2001:db8::1]", None, "2001:db8::1", 27950),
            ("", None, "", 27950),
        ];
        for (setting, host, address, port) in cases {
            let master = Master::new(setting.into());
            let expected = (host, Vec::from_iter(address.parse::<IpAddr>()), port);
            assert_eq!((master.host.as_deref(), master.addresses.clone(), master.port), expected, "{setting}");
        }
    }
}
