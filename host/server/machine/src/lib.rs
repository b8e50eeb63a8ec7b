//! A match's modules and all that they can see, as a [`Machine`] that takes [`Step`]s.
//!
//! Given the same steps and [tapes](fragbox_hosting::tape), it ends in the same state to the bit. Undoing a fault, the file
//! that reproduces one, and the [`journal`] of a whole match are all built on that. So its fields are private: its owner
//! can look at the [`State`], and can change it only by a step.

mod bots;
mod call;
mod checkpoint;
pub mod configstrings;
mod holdings;
mod input;
pub mod journal;
mod map;
mod modules;
mod outside;
mod perform;
mod plugins;
mod proceedings;
mod recovery;
pub mod registry;
mod serverinfo;
mod state;
mod step;
pub mod store;
mod tables;
mod traps;
mod view;

use std::sync::Arc;

use fragbox_abi::MAX_ENTITIES;
use fragbox_assets::SearchPath;
use fragbox_console::{Change, Cvars, ModuleName, Source};
pub use fragbox_hosting::handover::Reply;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Clock, Module, Purpose};
use fragbox_sandbox::Limits;
use holdings::Tally;
use journal::Record;
pub use map::{LevelMap, MapError};
pub use modules::{Companion, MAX_PLUGINS};
use modules::{ModuleSet, Modules};
use outside::Outside;
pub use outside::Surroundings;
use proceedings::Proceedings;
use recovery::Recovery;
pub use recovery::{Incident, Reproduction};
pub use state::{Presence, Slot, Slots, State, max_clients};
pub use step::{Answer, Effect, Input, Message, Play, Request, Start, Step};
use step::{Entry, Failure};
pub use traps::ENGINE_COMMANDS;
pub use view::{Scene, View};

/// One match, without its network and its console.
pub struct Machine {
    state: State,
    /// `None` between matches.
    map: Option<Arc<LevelMap>>,
    modules: Modules,
    outside: Outside,
    /// What the steps so far have asked for. The owner takes them.
    effects: Vec<Effect>,
    cvar_generation: u64,
    changed_by_last_step: Vec<Change>,
    proceedings: Proceedings,
    recovery: Recovery,
    /// What has happened since the owner last took it, while a journal is kept.
    journal: Option<Vec<Record>>,
    /// What the journal's records, and those of fault files, hold until they are written.
    in_journal: Tally,
    in_fault_files: Tally,
    /// Room for the answer to a box query.
    found: Box<[i32; MAX_ENTITIES]>,
}

impl Machine {
    pub fn new(cvars: Cvars, content: Arc<SearchPath>, clock: Box<dyn Clock>) -> Self {
        Self {
            modules: Modules::new(Limits::read(&cvars), content),
            state: State::new(cvars),
            map: None,
            outside: Outside::new(clock),
            effects: Vec::new(),
            cvar_generation: 0,
            changed_by_last_step: Vec::new(),
            proceedings: Proceedings::default(),
            recovery: Recovery::default(),
            journal: None,
            in_journal: Tally::default(),
            in_fault_files: Tally::default(),
            found: Box::new([0; MAX_ENTITIES]),
        }
    }

    /// Takes a step. If the game faults, the step is undone. If a [`Companion`] does, the step is undone and taken again
    /// without that module, and an [`Effect::CompanionFault`] tells of it. So it is if the game faults on a step that a
    /// plugin has had a hand in, and does not without that plugin.
    pub fn apply(&mut self, step: Step) -> Result<Reply, Box<Incident>> {
        self.settle_cvars();
        let mut step = step;
        let mut left_out = ModuleSet::default();
        let mut accusation = None;
        loop {
            let position = self.outside.output.position();
            let mut incident = match self.run(step, left_out, TapeCursor::recording(), Purpose::Live) {
                Ok(reply) => {
                    self.effects.extend(accusation.map(Effect::CompanionFault));
                    return Ok(reply);
                }
                Err(incident) => incident,
            };
            let blamed = incident.blamed();
            let is_arriving = matches!(&incident.step, Step::Add(companion) if companion.name == blamed);
            let place = self.modules.place_of_companion(blamed).filter(|&place| !left_out.contains(place));
            let (Some(place), false) = (place, is_arriving) else {
                incident.suspect = None;
                return Err(incident);
            };
            // Each module is left out at most once, so this ends.
            left_out.insert(place);
            // They are about to print it again.
            self.outside.output.withdraw_other_modules_since(position, blamed);
            step = incident.step.clone();
            match incident.suspect {
                Some(_) => accusation = Some(incident),
                None => self.effects.push(Effect::CompanionFault(incident)),
            }
        }
    }

    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    #[inline]
    pub fn cvars(&self) -> &Cvars {
        &self.state.cvars
    }

    /// For the console and the engine. The table notes each change, and those become steps before any other is taken.
    pub fn cvars_mut(&mut self) -> &mut Cvars {
        &mut self.state.cvars
    }

    /// Makes steps of the changes that were made to the cvars from outside the modules.
    #[inline]
    pub fn settle_cvars(&mut self) {
        if self.state.cvars.has_changes() {
            self.keep_cvar_changes();
        }
    }

    fn keep_cvar_changes(&mut self) {
        for name in self.outside.secrets.mark_changes(&mut self.state.cvars) {
            let line = format_args!("sandbox: {name} quotes a secret, so modules see it as empty");
            self.outside.output.info(Source::Sandbox, line);
        }
        for change in self.take_cvar_changes() {
            self.keep(Entry::of(Step::Input(Input::Cvar(change.after))), 0);
        }
    }

    /// Brings what depends on the cvars up to date.
    fn take_cvar_changes(&mut self) -> Vec<Change> {
        self.modules.game_mut().account.limits = Limits::read(&self.state.cvars);
        self.cvar_generation += 1;
        self.state.cvars.take_changes()
    }

    /// Rises whenever a step may have changed a cvar.
    #[inline]
    pub fn cvar_generation(&self) -> u64 {
        self.cvar_generation
    }

    /// What the modules did to the cvars in the last step, if it did not fault.
    pub fn changed_by_last_step(&self) -> &[Change] {
        &self.changed_by_last_step
    }

    /// The map that is being played.
    pub fn map(&self) -> Option<&Arc<LevelMap>> {
        self.map.as_ref()
    }

    /// The code that is running as the game.
    pub fn game_module(&self) -> Option<&Module> {
        Some(self.modules.game().running.as_ref()?.module())
    }

    /// The modules that run beside it, in their order.
    pub fn companions(&self) -> impl Iterator<Item = ModuleName> {
        self.modules.companions().map(|hosted| hosted.name())
    }

    /// Whether a fault has left the game beyond repair, so that only a load can go on from here.
    pub fn is_lost(&self) -> bool {
        self.modules.game().running.as_ref().is_some_and(|running| running.is_lost())
    }

    /// What the game saved at [`Input::Save`].
    pub fn saved_state(&self) -> &[u8] {
        self.modules.game().handover.state()
    }

    /// For a swap that is given up after the save.
    pub fn forget_saved_state(&mut self) {
        self.modules.game_mut().handover = Default::default();
    }

    /// What the steps so far have asked for, oldest first.
    #[inline]
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Drops the console text that the game has queued in the first `count` effects.
    pub fn drop_games_commands_among_first(&mut self, count: usize) {
        let later = self.effects.split_off(count.min(self.effects.len()));
        self.effects.retain(|effect| !matches!(effect, Effect::Console { from: ModuleName::GAME, .. }));
        self.effects.extend(later);
    }

    fn run(
        &mut self,
        step: Step,
        left_out: ModuleSet,
        mut tape: TapeCursor,
        purpose: Purpose,
    ) -> Result<Reply, Box<Incident>> {
        self.prepare_recovery(&step);
        let effects_before = self.effects.len();
        let outcome = self.perform(&step, left_out, &mut tape, purpose);
        self.settle_files(&step, &outcome);
        let tape_bytes = tape.bytes();
        let entry = Entry { step, left_out, tape: tape.into_tape(), failure: None };
        match outcome {
            Ok(reply) => {
                self.keep(entry, tape_bytes);
                Ok(reply)
            }
            Err(failure) => {
                let suspect = self.proceedings.suspect(&entry.step, &failure);
                let mut incident = self.take_back(entry, failure, tape_bytes, effects_before);
                incident.suspect = suspect;
                Err(incident)
            }
        }
    }

    fn settle_files(&mut self, step: &Step, outcome: &Result<Reply, Box<Failure>>) {
        let is_shutdown = matches!(step, Step::Input(Input::Shutdown { .. }));
        let are_kept = match outcome {
            Ok(Reply::Refused(_)) => !matches!(step, Step::Swap(_) | Step::Add(_)),
            Ok(Reply::Done) => true,
            // The game's shutdown is not run again, so what it had saved before its fault is all that there will be.
            Err(failure) => is_shutdown && failure.culprit == ModuleName::GAME,
        };
        // Most steps call no plugin, and the bot library writes nothing.
        let count = if self.proceedings.has_called_plugins() { usize::MAX } else { 1 };
        for hosted in self.modules.iter_mut().take(count) {
            self.outside.context(&mut hosted.account, &mut self.state.cvars).settle_files(are_kept);
            hosted.store.settle(are_kept);
        }
        if is_shutdown && are_kept {
            self.modules.game_mut().account.disk.abandon_open_files(&mut self.outside.output);
        }
    }
}
