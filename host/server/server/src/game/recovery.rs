//! Undoing a step: back to the last checkpoint, then forward through the steps that were completed since.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::CallWords;
use fragbox_module::{Fault, Image, Instance, Memory, Traps};
use serde::{Deserialize, Serialize};

use super::state::State;
use super::step::{Entry, Input, Step};
use super::tape::Reel;
use super::{Game, Level, LevelMap, Module, Purpose, Reproduction};
use crate::journal::{self, Item, Record};

/// How much level time an undo may have to run again.
const INTERVAL_MS: i32 = 1000;
/// The same with nobody there, when frames cost next to nothing and a checkpoint would be most of the work.
const EMPTY_INTERVAL_MS: i32 = 20_000;
/// How much memory the steps since a checkpoint may hold before they force another.
const MAX_LOG_BYTES: usize = 4 << 20;
/// How long they may have taken. An undo runs them all again, and nothing else happens meanwhile.
const MAX_RERUN_TIME: Duration = Duration::from_millis(200);
const MAX_SWAPS_TO_RERUN: usize = 3;
/// What a journal may fall behind by, beyond the files that the module has read.
const JOURNAL_BACKLOG_BYTES: usize = 32 << 20;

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
    /// The part of that which is files.
    tape_bytes: usize,
    time: Duration,
    /// Between a shutdown and the load that follows it, the checkpoint must stay where it is.
    between_levels: bool,
}

impl Recovery {
    pub fn note_time(&mut self, time: Duration) {
        self.time += time;
    }

    fn frozen_level(&self) -> Option<&FrozenLevel<Arc<LevelMap>, Module>> {
        self.checkpoint.as_ref()?.level.as_ref()
    }

    /// Whether an undo could do without the running instance.
    pub fn has_image(&self) -> bool {
        self.frozen_level().is_some()
    }

    pub fn image_bytes(&self) -> usize {
        self.frozen_level().map_or(0, |level| level.image.memory.len())
    }

    /// What it holds of files and static entities.
    pub fn large_bytes(&self) -> usize {
        self.tape_bytes + self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.state.large_bytes())
    }
}

/// Stands in for an instance whose memory has been given back.
struct Vacant;

impl Instance for Vacant {
    fn call(&mut self, _: &mut dyn Traps, _: &CallWords, _: Option<Duration>) -> Result<i32, Fault> {
        Ok(0)
    }

    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut [])
    }

    fn capture(&mut self, _: &mut Image) -> bool {
        false
    }

    fn resume(&mut self, _: &Image) -> Result<(), Fault> {
        Ok(())
    }
}

fn entry_bytes(entry: &Entry, tape_bytes: usize) -> usize {
    let heap_bytes = if let Step::Input(input) = &entry.step { input.heap_bytes() } else { 0 };
    size_of::<Entry>() + tape_bytes + heap_bytes
}

impl Game {
    pub(super) fn reproduction(&self, faulted: &Entry, tape_bytes: usize) -> Reproduction {
        let recovery = &self.recovery;
        let can_start = recovery.has_image() || matches!(faulted.step, Step::Load(..));
        let (Some(checkpoint), true) = (&recovery.checkpoint, can_start) else { return Reproduction::Impossible };
        let bytes = recovery.image_bytes() + recovery.large_bytes() + tape_bytes;
        if self.in_fault_files.bytes() + bytes > self.share() + MAX_LOG_BYTES {
            return Reproduction::NoRoom;
        }
        let start = Record::new(Item::Resume(checkpoint.clone().into()), self.in_fault_files.count(bytes));
        let entries = recovery.since.iter().chain([faulted]).cloned();
        let entries = entries.map(|entry| Record::new(Item::Entry(entry), self.in_fault_files.count(0)));
        Reproduction::Journal(std::iter::once(start).chain(entries).collect())
    }

    /// Frees the running instance, ahead of making the one that replaces it.
    pub(super) fn vacate_level(&mut self) {
        if let Some(level) = &mut self.level {
            level.instance = Box::new(Vacant);
            level.lost = true;
        }
    }

    /// `bytes` is what the item holds.
    pub(super) fn add_to_journal(&mut self, item: impl FnOnce() -> Item, bytes: usize) {
        let room = self.share() + JOURNAL_BACKLOG_BYTES;
        let Some(journal) = &mut self.journal else { return };
        if self.in_journal.bytes() + bytes <= room {
            journal.push(Record::new(item(), self.in_journal.count(bytes)));
        } else {
            self.journal = None;
            self.outside.output.line("warning: the disk cannot keep up with the journal, which ends here");
        }
    }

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
        self.recovery.tape_bytes = 0;
        self.recovery.time = Duration::ZERO;
        self.recovery.checkpoint.insert(Checkpoint { state: self.state.clone(), level })
    }

    /// Takes a checkpoint ahead of a step, if one is due.
    pub(super) fn prepare_recovery(&mut self, step: &Step) {
        let Recovery { checkpoint, bytes, time, between_levels, .. } = &self.recovery;
        let is_costly = *bytes > MAX_LOG_BYTES || *time >= MAX_RERUN_TIME;
        let due = match step {
            _ if *between_levels || !self.is_undoable => false,
            // A load must not fall back on a level that has been shut down.
            Step::Input(Input::Shutdown { .. }) | Step::Load(..) => true,
            // A swap needs the save before it in the same run of steps.
            Step::Swap(_) => false,
            Step::Input(Input::Frame(time)) => {
                let age = checkpoint.as_ref().map_or(i32::MAX, |it| time.wrapping_sub(it.state.time));
                let is_played = || self.state.slots.taken().next().is_some();
                is_costly || age > EMPTY_INTERVAL_MS || age > INTERVAL_MS && is_played()
            }
            Step::Input(_) => is_costly,
        };
        if due {
            self.take_checkpoint();
            self.journal_digest();
        }
    }

    fn journal_digest(&mut self) {
        if let (Some(_), Some(checkpoint)) = (&self.journal, &self.recovery.checkpoint) {
            let digest = journal::digest(checkpoint);
            self.add_to_journal(|| Item::Digest(digest), size_of::<Record>());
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
        let bytes = entry_bytes(&entry, tape_bytes);
        self.add_to_journal(|| Item::Entry(entry.clone()), bytes);
        match &entry.step {
            _ if !self.is_undoable => {}
            Step::Load(..) | Step::Input(Input::Unload) => {
                self.recovery.between_levels = false;
                self.take_checkpoint();
            }
            // A checkpoint now would lengthen the pause. An undo can make the swap again instead.
            Step::Swap(_) => {
                self.recovery.bytes += MAX_LOG_BYTES / MAX_SWAPS_TO_RERUN + bytes;
                self.recovery.tape_bytes += tape_bytes;
                self.recovery.since.push(entry);
            }
            Step::Input(input) => {
                self.recovery.between_levels |= matches!(input, Input::Shutdown { .. });
                self.recovery.bytes += bytes;
                self.recovery.tape_bytes += tape_bytes;
                self.recovery.since.push(entry);
            }
        }
    }

    /// Takes back a step that faulted.
    pub(super) fn undo(&mut self, faulted: &Entry, tape_bytes: usize) {
        self.add_to_journal(|| Item::Entry(faulted.clone()), entry_bytes(faulted, tape_bytes));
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
            self.vacate_level();
            let mut instance = module.program.instantiate(memory_limit)?;
            instance.resume(&image)?;
            self.level = Some(Level { map, module, instance, memory_limit, lost: false });
        }
        Ok(())
    }
}
