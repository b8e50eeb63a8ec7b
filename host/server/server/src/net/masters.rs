//! Heartbeats, which get a server into the lists of master servers.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use bstr::{BStr, BString};

use crate::{Event, Server};

pub const MASTER_CVARS: [&str; 5] = ["sv_master1", "sv_master2", "sv_master3", "sv_master4", "sv_master5"];
const DEFAULT_PORT: u16 = 27950;
const INTERVAL: Duration = Duration::from_secs(300);
/// Players and modules can make news as often as they like.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);
const NAME_LIFETIME: Duration = Duration::from_secs(24 * 3600);
const PUBLIC: i32 = 2;

/// Browsers filter by this, so a change is news.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Attendance {
    #[default]
    Empty,
    Some,
    Full,
}

#[derive(Default)]
pub struct Masters {
    list: [Master; MASTER_CVARS.len()],
    last_round: Option<Duration>,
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
}

impl Server {
    fn is_listed(&self) -> bool {
        self.round.is_some() && self.game.state.cvars.integer("dedicated") == PUBLIC
    }

    fn attendance(&self) -> Attendance {
        let state = &self.game.state;
        if state.slots.taken().all(|(_, slot)| slot.is_bot) {
            Attendance::Empty
        } else if state.slots.taken().count() < state.max_clients {
            Attendance::Some
        } else {
            Attendance::Full
        }
    }

    pub(crate) fn send_due_heartbeats(&mut self) {
        if !self.is_listed() {
            return;
        }
        let (attendance, masters) = (self.attendance(), &mut self.masters);
        masters.has_news |= std::mem::replace(&mut masters.attendance, attendance) != attendance;
        let interval = if masters.has_news { SHORTEST_INTERVAL } else { INTERVAL };
        if masters.last_round.is_none_or(|last| last + interval <= self.now) {
            (masters.last_round, masters.has_news) = (Some(self.now), false);
            masters.list.iter_mut().for_each(|master| master.is_owed = true);
        }
        for (master, name) in masters.list.iter_mut().zip(MASTER_CVARS) {
            let setting = self.game.state.cvars.text(name);
            if master.setting != setting {
                *master = Master::new(setting);
            }
            if let Some(host) = master.host.as_ref().filter(|_| master.is_owed && master.stale_at <= self.now)
                && !std::mem::replace(&mut master.is_being_looked_up, true)
            {
                self.events.push_back(Event::LookUp(host.clone()));
            }
        }
        if masters.list.iter().all(|master| master.setting.is_empty()) {
            self.note_once("dedicated is 2, but no master is told until sv_master1 names one".to_owned());
        }
        self.send_owed_heartbeats();
    }

    /// The `heartbeat` command.
    pub(crate) fn send_heartbeats_now(&mut self) {
        if !self.is_listed() {
            return self.say("Heartbeats need a map, and +set dedicated 2 on the command line.");
        }
        self.masters.last_round = None;
        self.send_due_heartbeats();
    }

    /// A master answers a heartbeat with a query, and strikes off a server that is no longer there to reply.
    pub(crate) fn send_last_heartbeats(&mut self) {
        for _ in 0..if self.is_listed() { 2 } else { 0 } {
            self.masters.list.iter_mut().for_each(|master| master.is_owed = true);
            self.send_owed_heartbeats();
        }
    }

    fn send_owed_heartbeats(&mut self) {
        let is_quake = self.cvar("com_gamename").eq_ignore_ascii_case(b"Quake3Arena");
        let heartbeat: &[u8] = if is_quake { b"heartbeat QuakeArena-1\n" } else { b"heartbeat DarkPlaces\n" };
        for master in self.masters.list.iter_mut().filter(|master| master.is_owed && !master.addresses.is_empty()) {
            master.is_owed = false;
            self.game.outside.output.parts(&[b"Sending heartbeat to ", &master.setting]);
            for &address in &master.addresses {
                self.net.outbox.reply(SocketAddr::new(address, master.port), heartbeat);
            }
        }
    }

    /// Takes the answer to an [`Event::LookUp`].
    pub fn handle_look_up(&mut self, host: &str, found: Result<Vec<IpAddr>, String>) {
        let awaits = |master: &&mut Master| master.is_being_looked_up && master.host.as_deref() == Some(host);
        for master in self.masters.list.iter_mut().filter(awaits) {
            master.is_being_looked_up = false;
            match &found {
                Ok(all) => {
                    let first_of = |v4| all.iter().copied().find(|address| address.is_ipv4() == v4);
                    master.addresses = [true, false].into_iter().filter_map(first_of).collect();
                    master.stale_at = self.now + NAME_LIFETIME;
                }
                Err(cause) => {
                    master.is_owed = false;
                    self.game.outside.output.line(format_args!(
                        "warning: can't look up the master {host}: {cause}; it is tried again at the next heartbeat"
                    ));
                }
            }
        }
        if self.is_listed() {
            self.send_owed_heartbeats();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
