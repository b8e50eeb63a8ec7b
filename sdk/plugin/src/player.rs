//! Whoever is in a slot.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

use fragbox_events::PLAYERS_CONFIGSTRING;
use fragbox_guest::plugin::{self, ClientFlags};
use fragbox_guest::{ClientNum, PlayerState, client, configstring};
use serde::{Deserialize, Serialize};

use crate::{Info, Team, text};

const GUID_DIGITS: usize = 32;

/// A GUID in capitals, if the text is one.
pub fn parse_guid(text: &str) -> Option<String> {
    (text.len() == GUID_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .then(|| text.to_ascii_uppercase())
}

/// The part of an address that its user cannot choose: all of IPv4's, and the first 64 bits of IPv6's.
pub fn network_of(address: IpAddr) -> String {
    match address.to_canonical() {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string(),
    }
}

/// A person or a bot, by their slot. Once they have [left](crate::Plugin::left), somebody else may get that.
///
/// It is displayed as their name, with the colour put back to white after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Player(ClientNum);

impl From<ClientNum> for Player {
    fn from(slot: ClientNum) -> Self {
        Self(slot)
    }
}

impl Player {
    /// The number that `status` shows.
    pub fn slot(self) -> ClientNum {
        self.0
    }

    /// Whether anybody is in the slot.
    pub fn is_connected(self) -> bool {
        plugin::client_flags(self.0).contains(ClientFlags::CONNECTED)
    }

    /// Whether they have loaded the map.
    pub fn is_in_game(self) -> bool {
        plugin::client_flags(self.0).contains(ClientFlags::PLAYING)
    }

    /// Whether it is a bot.
    pub fn is_bot(self) -> bool {
        plugin::client_flags(self.0).contains(ClientFlags::BOT)
    }

    /// What their client says of itself, without its passwords.
    pub fn userinfo(self) -> Info {
        client::userinfo(self.0)
    }

    fn configstring(self) -> String {
        configstring::get(PLAYERS_CONFIGSTRING + self.0.index())
    }

    /// As the game shows it, with its colour codes. Until they are in the game, as their client has it.
    pub fn name(self) -> String {
        let shown = self.is_in_game().then(|| Info::parse(&self.configstring()).value("n").to_owned());
        shown.filter(|name| !name.is_empty()).unwrap_or_else(|| self.userinfo().value("name").to_owned())
    }

    /// The same without colours.
    pub fn plain_name(self) -> String {
        text::without_colours(&self.name())
    }

    /// Their address. `None` for a bot, and for a player in the server's own process.
    pub fn address(self) -> Option<IpAddr> {
        self.userinfo().value("ip").parse().ok()
    }

    /// What to count a limit by; see [`network_of`].
    pub fn network(self) -> Option<String> {
        self.address().map(network_of)
    }

    /// The 32 hex digits that their client makes from its key, in capitals. Old clients have none.
    pub fn guid(self) -> Option<String> {
        parse_guid(self.userinfo().value("cl_guid"))
    }

    /// What to know them by from one visit to the next: their GUID, or else their address and name. A bot's is `bot/NAME`.
    ///
    /// A GUID can be copied, so this proves nothing.
    pub fn id(self) -> String {
        let userinfo = self.userinfo();
        let name: String = text::without_colours(userinfo.value("name")).chars().take(32).collect();
        if self.is_bot() {
            return format!("bot/{name}");
        }
        self.guid().unwrap_or_else(|| format!("{}/{name}", userinfo.value("ip")))
    }

    /// A newcomer's is `Spectator` until the game has given them one.
    pub fn team(self) -> Team {
        Team::of(&self.configstring()).unwrap_or(Team::Spectator)
    }

    /// Position, health, weapon and the rest. A spectator who follows somebody has theirs.
    pub fn state(self) -> PlayerState {
        plugin::player_state(self.0)
    }

    /// Their score; 0 for a spectator.
    pub fn score(self) -> i32 {
        if self.team() == Team::Spectator { 0 } else { self.state().persistent[0] }
    }

    /// In milliseconds.
    pub fn ping(self) -> i32 {
        self.state().ping
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^7", self.name())
    }
}
