//! The game module and all that it can see, as a machine that takes [`Step`]s.
//!
//! Given the same steps and [tapes](tape), it ends in the same state to the bit. Undoing a fault, the file
//! that reproduces one, and the journal of a whole match are all built on that.

mod call;
pub mod configstrings;
pub mod holdings;
mod perform;
mod recovery;
pub mod state;
pub mod step;
pub mod tables;
mod tape;
mod traps;
pub mod view;

use std::sync::Arc;

use fragbox_abi::MAX_ENTITIES;
use fragbox_assets::SearchPath;
use fragbox_console::Cvars;
use fragbox_module::{Fault, Instance, Program};
use fragbox_world::Map;
use holdings::Tally;
use recovery::Recovery;
pub use recovery::{Checkpoint, FrozenLevel};
use state::State;
use step::{Effect, Entry, Input, Reply, Step};
use tape::Reel;

use crate::journal::{Item, Record};
use crate::sandbox::Clock;
use crate::sandbox::Output;
use crate::sandbox::budgets::*;
use crate::sandbox::disk::Disk;
use crate::sandbox::rights;
use crate::sandbox::secrets::Secrets;
use crate::settings::Settings;

/// A game's code, and where it came from.
#[derive(Clone)]
pub struct Module {
    pub program: Arc<dyn Program>,
    /// For the operator: a path, or words such as `built-in baseq3`.
    pub origin: Arc<str>,
}

/// A map that is ready to play.
pub struct LevelMap {
    pub name: String,
    pub collision: Map,
    /// The file, unless it is in a pk3. A journal holds what cannot be counted on to stay as it is.
    pub loose_file: Option<Arc<[u8]>>,
}

impl LevelMap {
    pub fn parse(name: &str, file: Vec<u8>, packed: bool) -> Result<Self, String> {
        let collision = Map::parse(&file).map_err(|error| error.to_string())?;
        Ok(Self { name: name.to_owned(), collision, loose_file: (!packed).then(|| file.into()) })
    }
}

/// A module that is running on a map.
pub struct Level {
    pub map: Arc<LevelMap>,
    pub module: Module,
    instance: Box<dyn Instance>,
    memory_limit: usize,
    /// A fault could not be undone, so the instance must not be entered again.
    lost: bool,
}

/// What lies outside the match. A module learns of it only through a tape.
pub struct Outside {
    pub clock: Box<dyn Clock>,
    /// The reading of the clock that a module sees as 0.
    pub clock_origin: i32,
    pub output: Output,
    pub disk: Disk,
    pub secrets: Secrets,
    pub usage: Usage,
    pub profiling: Option<crate::profile::Profiling>,
}

/// A step that faulted, and was undone.
pub struct Incident {
    pub fault: Fault,
    /// What was being handled.
    pub step: Step,
    pub reproduction: Reproduction,
}

/// A journal that reproduces a fault, or why there is none.
pub enum Reproduction {
    Journal(Vec<Record>),
    /// The module's memory cannot be captured, as when it is native.
    Impossible,
    /// It would take more memory than is left for fault files that wait to be written.
    NoRoom,
}

impl Incident {
    /// The fault, the input and the backtrace, on several lines.
    pub fn report(&self) -> String {
        let frames = self.fault.backtrace.iter().enumerate().map(|(depth, frame)| format!("\n  {depth:>2}: {frame}"));
        format!("fault: {}\n  while handling {}{}", self.fault, self.step, frames.collect::<String>())
    }
}

/// Why a step is being run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Live,
    /// From a journal: it prints, but writes no file. With `timed`, it may be another module than was recorded.
    Replay {
        timed: bool,
    },
    /// To rebuild what a fault spoiled: it leaves no trace outside.
    Rerun,
}

pub struct Game {
    pub state: State,
    pub level: Option<Level>,
    pub outside: Outside,
    pub settings: Settings,
    /// What the steps so far have asked for. The owner takes them.
    pub effects: Vec<Effect>,
    /// Rises whenever a cvar may have changed.
    pub cvar_generation: u64,
    /// What has happened since the owner last took it, while a journal is kept.
    pub journal: Option<Vec<Record>>,
    pub is_undoable: bool,
    recovery: Recovery,
    /// What the journal's records, and those of fault files, hold until they are written.
    in_journal: Tally,
    in_fault_files: Tally,
    /// What the game saved at [`Input::Save`].
    pub saved: Vec<u8>,
    /// Room for the answer to a box query.
    found: Box<[i32; MAX_ENTITIES]>,
}

impl Game {
    pub fn new(cvars: Cvars, content: Arc<SearchPath>, clock: Box<dyn Clock>) -> Self {
        let (output, secrets, usage) = Default::default();
        Self {
            settings: Settings::read(&cvars),
            state: State::new(cvars),
            level: None,
            outside: Outside {
                clock,
                clock_origin: 0,
                output,
                disk: Disk::new(content),
                secrets,
                usage,
                profiling: None,
            },
            effects: Vec::new(),
            cvar_generation: 0,
            journal: None,
            is_undoable: true,
            recovery: Recovery::default(),
            in_journal: Tally::default(),
            in_fault_files: Tally::default(),
            saved: Vec::new(),
            found: Box::new([0; MAX_ENTITIES]),
        }
    }

    /// Starts a journal, from the state as it is.
    pub fn start_journal(&mut self) {
        self.settle_cvars();
        self.journal = Some(Vec::new());
        let start = Item::Resume(self.take_checkpoint().clone().into());
        self.add_to_journal(|| start, 0);
    }

    /// Whether a fault has left the level beyond repair, so that only a load can go on from here.
    pub fn is_lost(&self) -> bool {
        self.level.as_ref().is_some_and(|level| level.lost)
    }

    /// Takes a step. If the module faults, the step is undone.
    pub fn apply(&mut self, step: Step) -> Result<Reply, Box<Incident>> {
        self.settle_cvars();
        self.run(step, Reel::recording(), Purpose::Live)
    }

    /// Takes a step from a journal.
    pub fn replay(&mut self, entry: Entry, timed: bool) -> Result<Reply, Box<Incident>> {
        self.run(entry.step, Reel::playing(entry.tape), Purpose::Replay { timed })
    }

    /// Goes on as if a step from a journal had met its recorded fault, without running it.
    pub fn inject_fault(&mut self, entry: Entry) -> Result<Reply, Box<Incident>> {
        self.prepare_recovery(&entry.step);
        self.conclude(entry, 0, Reply::Done, 0)
    }

    /// Takes a match up from a checkpoint in a journal.
    pub fn start_from(&mut self, checkpoint: Checkpoint) -> Result<(), Fault> {
        self.level = None;
        self.resume(checkpoint)?;
        self.take_checkpoint();
        Ok(())
    }

    /// Makes inputs of the changes that were made to the cvars from outside the module.
    pub fn settle_cvars(&mut self) {
        if !self.state.cvars.has_changes() {
            return;
        }
        for name in self.outside.secrets.mark_changes(&mut self.state.cvars) {
            self.outside.output.line(format_args!("sandbox: {name} quotes a secret, so modules see it as empty"));
        }
        for cvar in self.state.cvars.take_changes() {
            self.keep(Entry { step: Step::Input(Input::Cvar(cvar)), tape: None, fault: None }, 0);
        }
        self.refresh_settings();
    }

    /// Brings the gauges up to date for what the module holds, and not only uses in passing.
    pub fn measure_holdings(&mut self) {
        let (state, Outside { usage, output, disk, .. }) = (&self.state, &mut self.outside);
        let mut note =
            |resource, used: usize, limit: usize| usage.note(resource, used as u64, Some(limit as u64), output);
        note(Resource::Cvars, rights::module_cvars(&state.cvars), rights::MAX_MODULE_CVARS);
        note(Resource::FileHandles, state.files.count(), MAX_OPEN_FILES);
        note(Resource::Configstrings, state.configstrings.bytes_without(u16::MAX), MODULE_CONFIGSTRING_BYTES);
        note(Resource::Disk, disk.bytes_used() as usize, self.settings.limits.disk_quota as usize);
        note(Resource::ServerCommands, 0, SERVER_COMMANDS_A_SECOND as usize);
        usage.note(Resource::LogLines, 0, self.settings.call_budget.map(|_| LOG_LINES_A_SECOND), output);
        usage.note(Resource::LogFiles, 0, self.settings.call_budget.map(|_| LOG_BURST_BYTES), output);
    }

    fn refresh_settings(&mut self) {
        self.state.cvars.take_changes();
        self.settings = Settings::read(&self.state.cvars);
        self.cvar_generation += 1;
    }

    fn run(&mut self, step: Step, mut reel: Reel, purpose: Purpose) -> Result<Reply, Box<Incident>> {
        self.prepare_recovery(&step);
        let effects_before = self.effects.len();
        let outcome = self.perform(&step, &mut reel, purpose);
        self.settle_files(&step, &outcome);
        let tape_bytes = reel.bytes();
        let (reply, fault) = match outcome {
            Ok(reply) => (reply, None),
            Err(fault) => (Reply::Done, Some(fault)),
        };
        self.conclude(Entry { step, tape: reel.into_tape(), fault }, tape_bytes, reply, effects_before)
    }

    fn settle_files(&mut self, step: &Step, outcome: &Result<Reply, Fault>) {
        let is_shutdown = matches!(step, Step::Input(Input::Shutdown { .. }));
        let are_kept = match (step, outcome) {
            (Step::Swap(_), Ok(Reply::Refused(_))) => false,
            (_, Ok(_)) => true,
            // A shutdown is not run again, so what it had saved before its fault is all that there will be.
            (_, Err(_)) => is_shutdown,
        };
        self.outside.settle_files(are_kept, self.settings.limits);
        if is_shutdown {
            self.outside.disk.abandon_open_files(&mut self.outside.output);
        }
    }

    fn conclude(
        &mut self,
        entry: Entry,
        tape_bytes: usize,
        reply: Reply,
        effects_before: usize,
    ) -> Result<Reply, Box<Incident>> {
        let Some(fault) = entry.fault.clone() else {
            self.keep(entry, tape_bytes);
            return Ok(reply);
        };
        // A load that fails takes back the shutdown before it, whose effects are all that can be waiting.
        self.effects.truncate(if matches!(entry.step, Step::Load(..)) { 0 } else { effects_before });
        let reproduction = self.reproduction(&entry, tape_bytes);
        self.undo(&entry, tape_bytes);
        Err(Box::new(Incident { fault, step: entry.step, reproduction }))
    }
}
