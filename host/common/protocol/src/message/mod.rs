//! What a message holds, in each direction.

mod client;
mod server_read;
mod server_write;

pub use client::{ClientHeader, ClientOp, ClientReader, ClientWriter};
pub use server_read::{Download, Gamestate, History, ServerOp, ServerReader, Snapshot};
pub use server_write::{Mark, ServerWriter};

use crate::{BitWriter, MAX_MESSAGE, Overflow};

/// The bytes that lead the operations of a server's message.
mod server_op {
    pub const NOP: u8 = 1;
    pub const GAMESTATE: u8 = 2;
    pub const CONFIGSTRING: u8 = 3;
    pub const BASELINE: u8 = 4;
    pub const COMMAND: u8 = 5;
    pub const DOWNLOAD: u8 = 6;
    pub const SNAPSHOT: u8 = 7;
    pub const END: u8 = 8;
    pub const SPEEX: u8 = 9;
    pub const OPUS: u8 = 10;
}

bitflags::bitflags! {
    /// What a snapshot says about itself.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SnapshotFlags: u8 {
        /// Rate control held back the one before.
        const RATE_DELAYED = 1;
        /// The client is not in the game.
        const NOT_ACTIVE = 2;
        /// Flips at each map load and restart.
        const SERVER_COUNT = 4;
    }
}

/// The numbers that lead a snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SnapshotHeader {
    /// In milliseconds.
    pub server_time: i32,
    /// How many messages back its reference lies; 0 for a full snapshot.
    pub distance: u8,
    /// Its flags.
    pub flags: SnapshotFlags,
}

fn finish(bits: &mut BitWriter, end: u8) -> Result<&[u8], Overflow> {
    bits.byte(end);
    match bits.finish() {
        payload if payload.len() > MAX_MESSAGE => Err(Overflow { bytes: payload.len() }),
        payload => Ok(payload),
    }
}
