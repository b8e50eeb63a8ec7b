//! Keeping all that the host holds for a match within four times its module's memory limit.
//!
//! The four shares are the module's memory, the checkpoint's copy of it, what waits to be written as fault files, and
//! the rest: the files that it has read, and its static entities.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fragbox_abi::StaticEntity;

use super::Game;
use super::state::State;

const SHARES: usize = 4;
/// A share is no smaller than this, so that a small module can read its files and leave its fault files.
const SMALLEST_SHARE: usize = 16 << 20;

/// Counts memory that has been handed to another thread, until that has dropped it.
#[derive(Default)]
pub struct Tally(Arc<AtomicUsize>);

/// Its bytes count for as long as it lives.
pub struct Counted {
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

impl State {
    /// What it holds that no fixed budget bounds.
    pub(super) fn large_bytes(&self) -> usize {
        self.files.bytes_held() + size_of_val(self.statics.as_slice())
    }
}

impl Game {
    pub(super) fn share(&self) -> usize {
        self.settings.limits.memory_limit.max(SMALLEST_SHARE)
    }

    /// What earlier steps have left of the last share.
    pub(super) fn share_left_for_files(&self) -> usize {
        let statics = size_of_val(self.state.statics.as_slice());
        self.share().saturating_sub(statics + self.recovery.large_bytes() + self.in_journal.bytes())
    }

    /// Whether one more share would fit. A live swap needs that for the saved state, and then for the second module.
    pub fn has_spare_share(&mut self) -> bool {
        let memory = self.level.as_mut().map_or(0, |level| level.instance.memory().bytes().len());
        let held = memory
            + self.recovery.image_bytes()
            + self.in_fault_files.bytes()
            + self.saved.len()
            + (self.share() - self.share_left_for_files());
        held + self.settings.limits.memory_limit <= SHARES * self.share()
    }
}
