//! The Quake III wire protocol, in both directions and all three dialects.
//!
//! Nothing here touches a socket or reads a clock, and no input can cause a panic. From the outside in:
//!
//! | Layer | Where |
//! |---|---|
//! | datagrams that belong to no connection | [`oob`] |
//! | sequence numbers, fragments, scrambling | [`Channel`] |
//! | what a message holds | [`ServerWriter`], [`ServerReader`], [`ClientWriter`], [`ClientReader`] |
//! | states as differences | [`entity`], [`player`], [`usercmd`] |
//! | the bit stream | [`BitWriter`], [`BitReader`], [`BitPool`] |
//! | text | [`Words`], [`info`], [`configstring`], [`pure`] |
//! | messages in a file | [`demo`] |
//! | fragbox's own addition | [`statics`] |
#![warn(missing_docs)]

mod adaptive;
mod bits;
mod channel;
pub mod configstring;
mod delta;
pub mod demo;
mod error;
mod huffman;
pub mod info;
mod message;
pub mod oob;
pub mod pure;
mod ring;
pub mod statics;
pub mod text;
mod words;

pub use bits::{BitPool, BitReader, BitRun, BitWriter};
pub use channel::{Channel, Discarded, FRAGMENT_SIZE, Framing, Received, qport_of};
pub use delta::{entity, player, usercmd};
pub use error::{Malformed, Overflow};
pub use info::Info;
pub use message::*;
pub use ring::CommandRing;
pub use words::Words;

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 27960;
/// The most bytes in one message, before it is cut into fragments.
pub const MAX_MESSAGE: usize = 16380;
/// The most bytes in a string, an info string or the line of an out-of-band request.
pub const MAX_STRING: usize = 1023;
/// The most bytes in a configstring.
pub const MAX_BIG_STRING: usize = 8191;
/// The most bytes in a reliable command.
pub const MAX_COMMAND: usize = 1022;
/// How many reliable commands each end keeps, and so how many may be unacknowledged.
pub const COMMAND_WINDOW: usize = 64;
/// How many messages each end keeps as references for snapshots.
pub const MESSAGE_WINDOW: usize = 32;
/// The farthest back that a snapshot's reference may lie. It is a little under [`MESSAGE_WINDOW`], so that the client
/// is sure to still have it.
pub const MAX_DELTA_DISTANCE: u8 = 28;
/// The most entities that a stock client takes from one snapshot.
pub const MAX_SNAPSHOT_ENTITIES: usize = 256;
/// The most bytes in a snapshot's area mask.
pub const MAX_AREA_MASK: usize = 32;
/// The most usercmds in one message.
pub const MAX_USERCMDS: usize = 32;
/// The bytes in every block of a download but the last two.
pub const DOWNLOAD_BLOCK: usize = 1024;
