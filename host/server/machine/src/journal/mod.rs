//! Journals: a match, or the moments before a fault, as a file that can be run again.
//!
//! A machine gives [`Record`]s, which are cheap to make. A [`Writer`] turns them into bytes, off the match's
//! thread. [`replay()`] runs those bytes.

mod file;
mod replay;
mod restore;
mod store;
mod stored;

pub use file::{JournalError, Writer};
use fragbox_console::Source;
pub use replay::{Replay, Summary, replay};
pub(crate) use store::digest;

use crate::Machine;
use crate::checkpoint::Checkpoint;
use crate::holdings::Counted;
use crate::step::Entry;

/// What a journal may fall behind by, beyond the files that the game has read.
const MAX_BACKLOG_BYTES: usize = 32 << 20;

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

impl Machine {
    /// Starts a journal, from the state as it is.
    pub fn start_journal(&mut self) {
        self.settle_cvars();
        self.journal = Some(Vec::new());
        let start = Item::Resume(self.take_checkpoint().clone().into());
        self.add_to_journal(|| start, 0);
    }

    /// What has happened since this was last asked, while a journal is kept.
    pub fn take_journal(&mut self) -> Vec<Record> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// `bytes` is what the item holds.
    #[inline]
    pub(crate) fn add_to_journal(&mut self, item: impl FnOnce() -> Item, bytes: usize) {
        let room = self.share() + MAX_BACKLOG_BYTES;
        let Some(journal) = &mut self.journal else { return };
        if self.in_journal.bytes() + bytes <= room {
            journal.push(Record::new(item(), self.in_journal.count(bytes)));
        } else {
            self.journal = None;
            self.outside.output.warn(Source::Files, "the disk cannot keep up with the journal, which ends here");
        }
    }
}
