//! What a client is told before it connects.

use std::time::Duration;

use fragbox_protocol::info::InfoError;
use fragbox_protocol::{Framing, Info};

/// Which client to behave as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Quake III 1.32: protocol 68, in the old framing.
    Quake3,
    /// OpenArena 0.8.8: protocol 71, in the old framing.
    OpenArena,
    /// ioquake3: protocol 71 in the new framing, or as Quake III if the server does not offer that.
    Ioquake3,
}

impl Dialect {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Quake3, Self::OpenArena, Self::Ioquake3];

    pub(crate) fn protocol(self) -> i32 {
        if self == Self::Quake3 { 68 } else { 71 }
    }

    pub(crate) fn framing(self) -> Framing {
        if self == Self::Ioquake3 { Framing::New } else { Framing::Old }
    }
}

/// A client's settings.
#[derive(Clone, Debug)]
pub struct Config {
    /// Which client to behave as.
    pub dialect: Dialect,
    /// The player's name, model, rate and so on.
    pub userinfo: Info,
    /// Tells this client from others behind the same address.
    pub qport: u16,
    /// What the server must repeat in its challenge. It should be random; 1 by default.
    pub nonce: i32,
    /// The time between messages in the game: 33 ms by default, and at least 1 ms.
    pub packet_interval: Duration,
    /// How long the server may be silent: 200 s by default.
    pub timeout: Duration,
}

impl Config {
    /// A stock client's settings, under this name.
    pub fn new(dialect: Dialect, name: &str, qport: u16) -> Result<Self, InfoError> {
        let mut userinfo =
            Info::parse(br"\rate\25000\snaps\20\model\sarge\headmodel\sarge\handicap\100\cg_predictItems\1");
        userinfo.set("name", name)?;
        let packet_interval = Duration::from_millis(33);
        let timeout = Duration::from_secs(200);
        Ok(Self { dialect, userinfo, qport, nonce: 1, packet_interval, timeout })
    }
}

/// The pure checksums, under the level's [feed](crate::Level::checksum_feed), of the pk3s that were loaded from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PakChecksums {
    /// The one that the cgame came from.
    pub cgame: i32,
    /// The one that the ui came from.
    pub ui: i32,
    /// All that were read from.
    pub read: Vec<i32>,
}
