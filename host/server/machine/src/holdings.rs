//! Keeping all that the host holds for a match within four times its game's memory limit.
//!
//! The four shares are the module's memory, the checkpoint's copy of it, what waits to be written as fault files, and
//! the rest: the files that it has read, and its static entities. Each companion comes on top, with a limit of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fragbox_abi::StaticEntity;

use crate::Machine;

const SHARES: usize = 4;
/// A share is no smaller than this, so that a small module can read its files and leave its fault files.
const SMALLEST_SHARE: usize = 16 << 20;

/// Counts memory that has been handed to another thread, until that has dropped it.
#[derive(Default)]
pub(crate) struct Tally(Arc<AtomicUsize>);

/// Its bytes count for as long as it lives.
pub(crate) struct Counted {
    tally: Arc<AtomicUsize>,
    bytes: usize,
}

impl Tally {
    pub fn count(&self, bytes: usize) -> Counted {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Counted { tally: self.0.clone(), bytes }
    }

    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.tally.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// The live list, the checkpoint's and a fault file's make one share together.
pub fn max_static_entities(memory_limit: usize) -> usize {
    memory_limit / 3 / size_of::<StaticEntity>()
}

impl Machine {
    pub(crate) fn share(&self) -> usize {
        self.limits().memory_limit.max(SMALLEST_SHARE)
    }

    /// What earlier steps have left of the last share.
    pub(crate) fn share_left_for_files(&self) -> usize {
        let statics = size_of_val(self.state.statics.as_slice());
        self.share().saturating_sub(statics + self.recovery.large_bytes() + self.in_journal.bytes())
    }

    /// Whether one more share would fit. A live swap needs that for the saved state, and then for the second module.
    pub fn has_spare_share(&mut self) -> bool {
        let memory = self.modules.game_mut().running.as_mut().map_or(0, |running| running.memory().bytes().len());
        let held = memory
            + self.recovery.image_bytes()
            + self.in_fault_files.bytes()
            + self.saved_state().len()
            + (self.share() - self.share_left_for_files());
        held + self.limits().memory_limit <= SHARES * self.share()
    }
}
