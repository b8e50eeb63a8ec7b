//! What can go wrong in reading and writing a message.

use thiserror::Error;

/// Why a message cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Malformed {
    /// The bits ran out.
    #[error("the message ends too early")]
    Truncated,
    /// The one pattern that is no byte's code.
    #[error("the message holds an unused Huffman code")]
    UnusedCode,
    /// An operation that does not exist, or not in this place.
    #[error("operation {0} is unknown or out of place")]
    Operation(u8),
    /// A count, length or index outside its limits.
    #[error("{what} is out of range: {value}")]
    OutOfRange {
        /// Which.
        what: &'static str,
        /// What the message gave.
        value: i64,
    },
    /// A snapshot's entities do not come in rising order.
    #[error("entity {0} is out of order")]
    EntityOrder(i32),
}

impl Malformed {
    /// Passes a value that is at most `limit`.
    pub(crate) fn unless_within(what: &'static str, value: usize, limit: usize) -> Result<usize, Self> {
        if value <= limit { Ok(value) } else { Err(Self::OutOfRange { what, value: value as i64 }) }
    }
}

/// A message has grown too long to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("a message of {bytes} bytes is over the limit of {}", crate::MAX_MESSAGE)]
pub struct Overflow {
    /// Its length.
    pub bytes: usize,
}
