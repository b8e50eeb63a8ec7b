//! What a ban, a mute or a warning knows a person by.

use std::fmt;
use std::net::IpAddr;

use fragbox_plugin::network_of;
use fragbox_plugin::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub guid: Option<String>,
    pub address: Option<IpAddr>,
}

impl Identity {
    pub fn of(player: Player) -> Self {
        Self { guid: player.guid(), address: player.address() }
    }

    /// Two identities match if they have one of these in common.
    pub fn marks(&self) -> impl Iterator<Item = String> {
        self.guid.clone().into_iter().chain(self.address.map(network_of))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// With only the end of the GUID, which is enough to tell people apart and not enough to copy.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "*{}", self.guid.as_deref().map_or("", guid_end))?;
        self.address.map_or(Ok(()), |address| write!(f, " {address}"))
    }
}

pub fn guid_end(guid: &str) -> &str {
    guid.get(24..).unwrap_or_default()
}
