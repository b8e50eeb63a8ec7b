//! Undoing a step: back to the last checkpoint, then forward through the steps that were completed since.

use std::time::Duration;

use fragbox_console::ModuleName;
use fragbox_hosting::Purpose;
use fragbox_hosting::tape::TapeCursor;
use fragbox_module::Fault;

use crate::checkpoint::Checkpoint;
use crate::journal::{self, Item, Record};
use crate::step::{Entry, Failure};
use crate::{Effect, Input, Machine, Step};

/// How much level time an undo may have to run again.
const INTERVAL_MS: i32 = 1000;
/// The same with no people there to notice the pause. A checkpoint costs as much as several frames of bots.
const UNWATCHED_INTERVAL_MS: i32 = 20_000;
/// How much memory the steps since a checkpoint may hold before they force another.
const MAX_LOG_BYTES: usize = 4 << 20;
/// How long they may have taken. An undo runs them all again, and nothing else happens meanwhile.
const MAX_RERUN_TIME: Duration = Duration::from_millis(200);
const MAX_SWAPS_TO_RERUN: usize = 3;

/// A step that faulted, and was undone.
pub struct Incident {
    pub culprit: ModuleName,
    /// The plugin without which the game does not fault.
    pub suspect: Option<ModuleName>,
    pub fault: Fault,
    /// What was being handled.
    pub step: Step,
    pub reproduction: Reproduction,
}

/// A journal that reproduces a fault, or why there is none.
pub enum Reproduction {
    Journal(Vec<Record>),
    /// The game's memory cannot be captured, as when it is native.
    Impossible,
    /// It would take more memory than is left for fault files that wait to be written.
    NoRoom,
}

impl Incident {
    /// The module that is to answer for it.
    pub fn blamed(&self) -> ModuleName {
        self.suspect.unwrap_or(self.culprit)
    }

    /// The fault, the input and the backtrace, on several lines.
    pub fn report(&self) -> String {
        let mut report = format!("fault: {}\n", self.fault);
        if self.culprit != ModuleName::GAME {
            report += &format!("  in the module {}\n", self.culprit);
        }
        if let Some(plugin) = self.suspect {
            report += &format!("  in the game, which does not fault without the plugin {plugin}\n");
        }
        report += &format!("  while handling {}", self.step);
        for (depth, frame) in self.fault.backtrace.iter().enumerate() {
            report += &format!("\n  {depth:>2}: {frame}");
        }
        report
    }
}

/// The way back from a fault.
#[derive(Default)]
pub(crate) struct Recovery {
    checkpoint: Option<Checkpoint>,
    /// The steps that were completed since.
    since: Vec<Entry>,
    /// What those hold.
    bytes: usize,
    /// The part of that which is files.
    tape_bytes: usize,
    /// What they took.
    time: Duration,
    /// Between a shutdown and the load that follows it, the checkpoint must stay where it is.
    between_levels: bool,
    is_off: bool,
}

impl Recovery {
    #[inline]
    pub fn note_time(&mut self, time: Duration) {
        self.time += time;
    }

    /// Whether an undo could do without the game's running instance.
    pub fn has_image(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.level.is_some())
    }

    /// Of the game.
    pub fn image_bytes(&self) -> usize {
        let level = self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.level.as_ref());
        level.map_or(0, |level| level.game.image.memory.len())
    }

    /// What it holds of files and static entities.
    #[inline]
    pub fn large_bytes(&self) -> usize {
        self.tape_bytes + self.checkpoint.as_ref().map_or(0, Checkpoint::large_bytes)
    }

    fn remember(&mut self, entry: Entry, bytes: usize, tape_bytes: usize) {
        self.bytes += bytes;
        self.tape_bytes += tape_bytes;
        self.since.push(entry);
    }
}

fn entry_bytes(entry: &Entry, tape_bytes: usize) -> usize {
    let heap_bytes = if let Step::Input(input) = &entry.step { input.heap_bytes() } else { 0 };
    size_of::<Entry>() + tape_bytes + heap_bytes
}

impl Machine {
    /// Takes no checkpoints, so that any fault loses the game. It is for the benchmark of what they cost.
    pub fn forgo_undo(&mut self) {
        self.recovery.is_off = true;
    }

    pub(crate) fn take_checkpoint(&mut self) -> &Checkpoint {
        // Reusing the images saves allocating and clearing megabytes each second.
        let spares = self.recovery.checkpoint.take().map(Checkpoint::into_images);
        let checkpoint = self.capture(spares.unwrap_or_default());
        self.recovery.since.clear();
        self.recovery.bytes = 0;
        self.recovery.tape_bytes = 0;
        self.recovery.time = Duration::ZERO;
        self.recovery.checkpoint.insert(checkpoint)
    }

    /// Takes a checkpoint ahead of a step, if one is due.
    pub(crate) fn prepare_recovery(&mut self, step: &Step) {
        let Recovery { checkpoint, bytes, time, between_levels, is_off, .. } = &self.recovery;
        let is_costly = *bytes > MAX_LOG_BYTES || *time >= MAX_RERUN_TIME;
        let is_due = match step {
            _ if *between_levels || *is_off => false,
            // A load must not fall back on a level that has been shut down.
            Step::Input(Input::Shutdown { .. }) | Step::Load(..) => true,
            // A swap needs the save before it in the same run of steps.
            Step::Swap(_) => false,
            Step::Input(Input::Frame(time)) => {
                let age = checkpoint.as_ref().map_or(i32::MAX, |it| time.wrapping_sub(it.state.time));
                let has_people = || self.state.slots.people().next().is_some();
                is_costly || age > UNWATCHED_INTERVAL_MS || (age > INTERVAL_MS && has_people())
            }
            Step::Input(_) | Step::Add(_) | Step::Remove(_) => is_costly,
        };
        if !is_due {
            return;
        }
        let is_journalled = self.journal.is_some();
        let checkpoint = self.take_checkpoint();
        if is_journalled {
            let digest = journal::digest(checkpoint);
            self.add_to_journal(|| Item::Digest(digest), size_of::<Record>());
        }
    }

    /// Remembers a step that was completed.
    pub(crate) fn keep(&mut self, entry: Entry, tape_bytes: usize) {
        let bytes = entry_bytes(&entry, tape_bytes);
        self.add_to_journal(|| Item::Entry(entry.clone()), bytes);
        let recovery = &mut self.recovery;
        match &entry.step {
            _ if recovery.is_off => {}
            Step::Load(..) | Step::Input(Input::Unload) => {
                recovery.between_levels = false;
                self.take_checkpoint();
            }
            // So no undo has to make a module, or end one, a second time.
            Step::Add(_) | Step::Remove(_) if !recovery.between_levels => _ = self.take_checkpoint(),
            // A checkpoint now would lengthen the pause. An undo can make the swap again instead. It is charged so many
            // bytes that a few swaps force a checkpoint.
            Step::Swap(_) => recovery.remember(entry, MAX_LOG_BYTES / MAX_SWAPS_TO_RERUN + bytes, tape_bytes),
            step => {
                recovery.between_levels |= matches!(step, Step::Input(Input::Shutdown { .. }));
                recovery.remember(entry, bytes, tape_bytes);
            }
        }
    }

    /// Takes back a step that has faulted, and the effects after the first `effects_before`.
    #[cold]
    pub(crate) fn take_back(
        &mut self,
        entry: Entry,
        failure: Box<Failure>,
        tape_bytes: usize,
        effects_before: usize,
    ) -> Box<Incident> {
        let Failure { culprit, fault } = Failure::clone(&failure);
        let entry = Entry { failure: Some(failure), ..entry };
        self.effects.truncate(effects_before);
        let reproduction = self.reproduction(&entry, tape_bytes);
        self.add_to_journal(|| Item::Entry(entry.clone()), entry_bytes(&entry, tape_bytes));
        self.undo(&entry.step, culprit);
        self.changed_by_last_step.clear();
        Box::new(Incident { culprit, suspect: None, fault, step: entry.step, reproduction })
    }

    fn reproduction(&self, faulted: &Entry, tape_bytes: usize) -> Reproduction {
        let recovery = &self.recovery;
        let can_start = recovery.has_image() || matches!(faulted.step, Step::Load(..));
        let (Some(checkpoint), true) = (&recovery.checkpoint, can_start) else { return Reproduction::Impossible };
        let games_bytes = recovery.image_bytes() + recovery.large_bytes() + tape_bytes;
        // The companions' images come on top of the game's share, so one file always has room for them.
        if self.in_fault_files.bytes() + games_bytes > self.share() + MAX_LOG_BYTES {
            return Reproduction::NoRoom;
        }
        let memory = self.in_fault_files.count(games_bytes + checkpoint.companions_bytes());
        let start = Record::new(Item::Resume(checkpoint.clone().into()), memory);
        let entries = recovery.since.iter().chain([faulted]).cloned();
        let entries = entries.map(|entry| Record::new(Item::Entry(entry), self.in_fault_files.count(0)));
        Reproduction::Journal(std::iter::once(start).chain(entries).collect())
    }

    /// Puts the match back to just before `step`, and takes a checkpoint there. Three cases differ:
    ///
    /// - A swap that failed needs nothing rebuilt, since it never called the old instance.
    /// - A load that the game failed goes back further, to before the old level was shut down, and that level plays on.
    /// - A load that a companion failed is about to be tried again, and the game may yet fail it. So the checkpoint from
    ///   before the shutdown stays.
    fn undo(&mut self, step: &Step, culprit: ModuleName) {
        let is_load = matches!(step, Step::Load(..));
        let game_faulted = culprit == ModuleName::GAME;
        if is_load && game_faulted {
            // The steps and effects that are waiting are all the shutdown's.
            self.recovery.since.clear();
            self.effects.retain(|effect| matches!(effect, Effect::CompanionFault(_)));
        }
        // The old instance took no part in a swap that failed, though the bot library may have.
        let has_library = self.modules.library.is_some();
        let is_whole = (matches!(step, Step::Swap(_)) && !has_library) || self.rebuild(is_load);
        if !is_whole {
            self.mark_game_lost();
        }
        if game_faulted || !self.recovery.between_levels {
            // A level whose shutdown faulted is whole, and this checkpoint is the one for its load to fall back on.
            self.recovery.between_levels = game_faulted && matches!(step, Step::Input(Input::Shutdown { .. }));
            self.take_checkpoint();
        }
    }

    /// Goes back to the checkpoint, and runs the steps since then again. False if it cannot resume, or one faults.
    fn rebuild(&mut self, is_load: bool) -> bool {
        let Some(checkpoint) = self.recovery.checkpoint.clone() else { return false };
        let since = std::mem::take(&mut self.recovery.since);
        // Without a copy of the game's memory, as when it runs natively, the game cannot be rewound. For a load the rest of
        // the state is rewound all the same, since a fresh game follows.
        let can_rerun = checkpoint.level.is_some() || (is_load && since.is_empty());
        if !can_rerun {
            self.mark_game_lost();
        }
        let is_whole =
            (can_rerun || is_load) && self.resume(checkpoint).is_ok() && since.iter().all(|entry| self.rerun(entry));
        self.recovery.since = since;
        is_whole
    }

    fn rerun(&mut self, entry: &Entry) -> bool {
        let effects = self.effects.len();
        let mut tape = TapeCursor::playing(entry.tape.clone());
        let outcome = self.perform(&entry.step, entry.left_out, &mut tape, Purpose::Rerun);
        self.effects.truncate(effects);
        outcome.is_ok()
    }

    fn mark_game_lost(&mut self) {
        if let Some(running) = &mut self.modules.game_mut().running {
            running.lose();
        }
    }
}
