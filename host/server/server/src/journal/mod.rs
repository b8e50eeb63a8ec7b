//! Journals: a match, or the moments before a fault, as a file that can be run again.
//!
//! A server gives [`Record`]s, which are cheap to make. A [`Writer`] turns them into bytes, off the match's
//! thread. [`replay()`] runs those bytes.

mod file;
mod replay;

pub use file::{JournalError, Writer};
pub use replay::{Replay, Summary, replay};

use crate::game::Checkpoint;
use crate::game::holdings::Counted;
use crate::game::step::Entry;

/// One item of a journal.
pub struct Record {
    item: Item,
    /// The match counts what it holds until it has been written.
    memory: Counted,
}

impl Record {
    pub(crate) fn new(item: Item, memory: Counted) -> Self {
        Self { item, memory }
    }
}

pub(crate) enum Item {
    /// The whole match, to start from.
    Resume(Box<Checkpoint>),
    Entry(Entry),
    /// What the match must hash to just ahead of the next entry.
    Digest([u8; 32]),
}

/// A hash of all that a module can observe, and of its memory.
pub(crate) fn digest(checkpoint: &Checkpoint) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    let image = checkpoint.level.as_ref().map(|level| &level.image);
    // Writing to a hasher cannot fail.
    _ = bincode::serde::encode_into_std_write((checkpoint.state.redacted(), image), &mut hasher, file::ENCODING);
    hasher.finalize().into()
}
