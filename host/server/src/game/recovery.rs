//! Undoing a step: back to the last checkpoint, then forward through the steps that were completed since.

use std::sync::Arc;

use fragbox_module::{Fault, Image};
use serde::{Deserialize, Serialize};

use super::state::State;
use super::step::{Entry, Input, Step};
use super::tape::Reel;
use super::{Game, Level, LevelMap, Module, Purpose};
use crate::journal::{self, Item, Record};

/// How much level time an undo may have to run again.
const INTERVAL_MS: i32 = 1000;
/// The same with nobody there, when frames cost next to nothing and a checkpoint would be most of the work.
const EMPTY_INTERVAL_MS: i32 = 20_000;
/// How much memory the steps since a checkpoint may hold before they force another.
const MAX_LOG_BYTES: usize = 4 << 20;
const MAX_SWAPS_TO_RERUN: usize = 3;

/// A whole match between two steps. A journal holds names in the place of the map and the module.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint<Map = Arc<LevelMap>, Code = Module> {
    pub state: State,
    /// `None` between levels, and for a module that cannot be captured.
    pub level: Option<FrozenLevel<Map, Code>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrozenLevel<Map, Code> {
    pub map: Map,
    pub module: Code,
    pub memory_limit: usize,
    pub image: Arc<Image>,
}

#[derive(Default)]
pub(super) struct Recovery {
    checkpoint: Option<Checkpoint>,
    since: Vec<Entry>,
    bytes: usize,
    /// Between a shutdown and the load that follows it, the checkpoint must stay where it is.
    between_levels: bool,
}

impl Recovery {
    pub fn reproduction(&self, faulted: &Entry) -> Option<Vec<Record>> {
        let checkpoint =
            self.checkpoint.as_ref().filter(|it| it.level.is_some() || matches!(faulted.step, Step::Load(..)))?;
        let entries = self.since.iter().chain([faulted]).cloned().map(Item::Entry);
        Some(std::iter::once(Item::Resume(checkpoint.clone().into())).chain(entries).map(Record).collect())
    }
}

impl Game {
    pub(super) fn take_checkpoint(&mut self) -> &Checkpoint {
        let spare = self.recovery.checkpoint.take().and_then(|old| Arc::into_inner(old.level?.image));
        let mut image = spare.unwrap_or_default();
        let level = self.level.as_mut().filter(|level| !level.lost).and_then(|level| {
            level.instance.capture(&mut image).then(|| FrozenLevel {
                map: level.map.clone(),
                module: level.module.clone(),
                memory_limit: level.memory_limit,
                image: Arc::new(image),
            })
        });
        self.recovery.since.clear();
        self.recovery.bytes = 0;
        self.recovery.checkpoint.insert(Checkpoint { state: self.state.clone(), level })
    }

    /// Takes a checkpoint ahead of a step, if one is due.
    pub(super) fn prepare_recovery(&mut self, step: &Step) {
        let Recovery { checkpoint, bytes, between_levels, .. } = &self.recovery;
        let due = match step {
            _ if *between_levels || !self.is_undoable => false,
            // A load must not fall back on a level that has been shut down.
            Step::Input(Input::Shutdown { .. }) | Step::Load(..) => true,
            // A swap needs the save before it in the same run of steps.
            Step::Swap(_) => false,
            Step::Input(Input::Frame(time)) => {
                let age = checkpoint.as_ref().map_or(i32::MAX, |it| time.wrapping_sub(it.state.time));
                let is_played = || self.state.slots.taken().next().is_some();
                *bytes > MAX_LOG_BYTES || age > EMPTY_INTERVAL_MS || age > INTERVAL_MS && is_played()
            }
            Step::Input(_) => *bytes > MAX_LOG_BYTES,
        };
        if due {
            self.take_checkpoint();
            self.journal_digest();
        }
    }

    fn journal_digest(&mut self) {
        if let (Some(journal), Some(checkpoint)) = (&mut self.journal, &self.recovery.checkpoint) {
            journal.push(Record(Item::Digest(journal::digest(checkpoint))));
        }
    }

    /// A hash of the whole match as it stands.
    pub fn digest(&mut self) -> [u8; 32] {
        let kept = std::mem::take(&mut self.recovery);
        let digest = journal::digest(self.take_checkpoint());
        self.recovery = kept;
        digest
    }

    /// Remembers a step that was completed.
    pub(super) fn keep(&mut self, entry: Entry, tape_bytes: usize) {
        if let Some(journal) = &mut self.journal {
            journal.push(Record(Item::Entry(entry.clone())));
        }
        match &entry.step {
            _ if !self.is_undoable => {}
            Step::Load(..) | Step::Input(Input::Unload) => {
                self.recovery.between_levels = false;
                self.take_checkpoint();
            }
            // A checkpoint now would lengthen the pause. An undo can make the swap again instead.
            Step::Swap(_) => {
                self.recovery.bytes += MAX_LOG_BYTES / MAX_SWAPS_TO_RERUN + tape_bytes;
                self.recovery.since.push(entry);
            }
            Step::Input(input) => {
                self.recovery.between_levels |= matches!(input, Input::Shutdown { .. });
                self.recovery.bytes += size_of::<Entry>() + tape_bytes + input.heap_bytes();
                self.recovery.since.push(entry);
            }
        }
    }

    /// Takes back a step that faulted.
    pub(super) fn undo(&mut self, faulted: &Entry) {
        if let Some(journal) = &mut self.journal {
            journal.push(Record(Item::Entry(faulted.clone())));
        }
        let mut since = std::mem::take(&mut self.recovery.since);
        let is_load = matches!(faulted.step, Step::Load(..));
        match self.recovery.checkpoint.take() {
            // The old instance took no part in a swap that failed.
            _ if matches!(faulted.step, Step::Swap(_)) => {}
            Some(checkpoint) if is_load || checkpoint.level.is_some() => {
                since.retain(|_| !is_load);
                let intact = self.resume(checkpoint).is_ok() && since.into_iter().all(|entry| self.rerun(entry));
                self.level.iter_mut().for_each(|level| level.lost |= !intact);
            }
            _ => self.level.iter_mut().for_each(|level| level.lost = true),
        }
        // A level whose shutdown faulted is whole, and this checkpoint is the one for its load to fall back on.
        self.recovery.between_levels = matches!(faulted.step, Step::Input(Input::Shutdown { .. }));
        self.take_checkpoint();
    }

    fn rerun(&mut self, entry: Entry) -> bool {
        let effects = self.effects.len();
        let outcome = self.perform(&entry.step, &mut Reel::playing(entry.tape), Purpose::Rerun);
        self.effects.truncate(effects);
        outcome.is_ok()
    }

    /// Goes back to a checkpoint, in a fresh instance: a fault leaves the old one's stack pointer lowered,
    /// and its memory cannot shrink.
    pub(super) fn resume(&mut self, checkpoint: Checkpoint) -> Result<(), Fault> {
        self.state = checkpoint.state;
        self.refresh_settings();
        if let Some(FrozenLevel { map, module, memory_limit, image }) = checkpoint.level {
            let mut instance = module.program.instantiate(memory_limit)?;
            instance.resume(&image)?;
            self.level = Some(Level { map, module, instance, memory_limit, lost: false });
        }
        Ok(())
    }
}
