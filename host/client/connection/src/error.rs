//! Why a client closes.

use bstr::BString;
use fragbox_protocol::info::InfoError;
use fragbox_protocol::{COMMAND_WINDOW, Malformed, configstring};
use thiserror::Error;

/// Why a client has closed without being asked to.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Error {
    /// The server said so.
    #[error("the server dropped the client: {0}")]
    Dropped(BString),
    /// The server fell silent.
    #[error("the server has not answered in time")]
    TimedOut,
    /// A message could not be read.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// The userinfo has no room, or was given a forbidden character.
    #[error(transparent)]
    Userinfo(#[from] InfoError),
    /// The server left out a reliable command.
    #[error("server command {got} came when {expected} was due")]
    CommandGap {
        /// The number that was due.
        expected: i32,
        /// The one that came.
        got: i32,
    },
    /// Commands came faster than a cgame gets to run them.
    #[error("a server command was overwritten by {COMMAND_WINDOW} newer ones before it could run")]
    CommandCycledOut,
    /// The server is not acknowledging commands.
    #[error("too many client commands are unacknowledged")]
    CommandOverflow,
    /// The server acknowledged a command that was never sent.
    #[error("the server acknowledged command {0}, which was never sent")]
    FalseAck(i32),
    /// The configstrings take too much room.
    #[error("the configstrings take {0} bytes, over the limit of {max}", max = configstring::MAX_TOTAL)]
    ConfigstringsTooBig(usize),
    /// A demo's record is longer than any message.
    #[error("the demo is damaged at byte {0}")]
    DamagedDemo(usize),
    /// A snapshot is older than the one before.
    #[error("the server's time went back from {from} to {to}")]
    TimeWentBack {
        /// The earlier snapshot's time.
        from: i32,
        /// The later one's.
        to: i32,
    },
}
