//! Running a journal again.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use bstr::{BStr, BString};
use fragbox_abi::CvarFlags;
use fragbox_assets::SearchPath;
use fragbox_console::{Author, Authored, Cvars, ModuleName, Source};
use fragbox_hosting::setup::roots;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{CountingClock, Module, ModuleFile, Purpose};
use fragbox_module::{Compiler, FaultKind, ModuleHash};
use fragbox_sandbox::Rights;
use fragbox_world::Map;

use super::file::{JournalError, Reader};
use super::stored::{self, MapName};
use super::{digest, restore};
use crate::checkpoint::{Checkpoint, FrozenCompanion, FrozenInstance, FrozenLevel};
use crate::modules::ModuleSet;
use crate::step::{Entry, Failure};
use crate::{Companion, Incident, Input, LevelMap, MAX_PLUGINS, Machine, Reply, Start, Step};

/// How to run a journal.
pub struct Replay<'a> {
    pub compiler: &'a dyn Compiler,
    /// A game to try in the place of the journal's own.
    pub other: Option<Module>,
    /// Cvars such as `fs_basepath`, for finding maps that are not where they were.
    pub locations: Vec<(BString, BString)>,
    /// Takes what the modules print, and the reports of faults.
    pub output: &'a mut dyn FnMut(&BStr),
}

/// How a replay went.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub frames: u64,
    /// The level time that the frames covered.
    pub played_ms: u64,
    pub swaps: u64,
    /// The checkpoints at which the state was compared with the recording's.
    pub checkpoints: u64,
    pub recorded_faults: u64,
    /// Those that happened in this run.
    pub faults: u64,
    /// Where the run first differed from the recording. The journal's own modules stop there.
    pub divergence: Option<String>,
    pub was_cut_off: bool,
}

struct Player<'a> {
    how: Replay<'a>,
    machine: Machine,
    /// A module is compiled when it is first needed, which with another game it may never be.
    sources: HashMap<stored::Hash, ModuleFile>,
    modules: HashMap<stored::Hash, Module>,
    loose_maps: HashMap<MapName, Vec<u8>>,
    summary: Summary,
}

/// Runs a journal as fast as it will go, and compares it with the recording.
pub fn replay(journal: impl Read, how: Replay) -> Result<Summary, JournalError> {
    let mut reader = Reader::new(journal)?;
    let mut player = Player {
        how,
        machine: Machine::new(Cvars::default(), Arc::default(), Box::new(CountingClock::default())),
        sources: HashMap::new(),
        modules: HashMap::new(),
        loose_maps: HashMap::new(),
        summary: Summary::default(),
    };
    while player.summary.divergence.is_none() || player.how.other.is_some() {
        let Some(record) = reader.next()? else { break };
        let outcome = player.play(record);
        (player.how.output)(player.machine.output().take_text().as_ref());
        outcome?;
    }
    Ok(Summary { was_cut_off: reader.was_cut_off, ..player.summary })
}

impl Player<'_> {
    fn play(&mut self, record: stored::Record) -> Result<(), JournalError> {
        use stored::Record;
        match record {
            Record::Module { hash, origin, source } => {
                self.sources.insert(hash, ModuleFile { source: source.into_vec().into(), origin: origin.into() });
            }
            Record::Map { name, file } => _ = self.loose_maps.insert(name, file.into_vec()),
            Record::Resume(checkpoint) => self.resume(*checkpoint, Vec::new(), stored::Registry::default())?,
            Record::ResumeWithCompanions(checkpoint, companions, registry) => {
                self.resume(*checkpoint, companions, registry)?
            }
            Record::Entry(entry) => self.play_entry(entry, ModuleSet::default(), ModuleName::GAME)?,
            Record::EntryWithCompanions { entry, left_out, culprit } => {
                self.play_entry(entry, ModuleSet(left_out), restore::module_name(&culprit)?)?
            }
            // Another module's memory is bound to differ.
            Record::Digest(_) if self.how.other.is_some() => {}
            Record::Digest(recorded) => {
                self.summary.checkpoints += 1;
                if digest(&self.machine.capture(Vec::new())) != recorded {
                    self.diverge(format!("the state differs at level time {} ms", self.machine.state.time));
                }
            }
        }
        Ok(())
    }

    fn diverge(&mut self, how: String) {
        self.summary.divergence.get_or_insert(how);
    }

    fn recorded_module(&mut self, hash: stored::Hash) -> Result<Module, JournalError> {
        if let Some(file) = self.sources.remove(&hash) {
            self.modules.insert(hash, file.compile(self.how.compiler)?);
        }
        let lacking = || JournalError::Corrupt(format!("it lacks the module {}", ModuleHash(hash)).into());
        self.modules.get(&hash).cloned().ok_or_else(lacking)
    }

    fn game(&mut self, hash: stored::Hash) -> Result<Module, JournalError> {
        self.how.other.clone().map_or_else(|| self.recorded_module(hash), Ok)
    }

    fn companion(&mut self, companion: stored::Companion) -> Result<Companion, JournalError> {
        let module = self.recorded_module(companion.module)?;
        restore::companion(companion, module)
    }

    fn map(&mut self, wanted: &MapName) -> Result<Arc<LevelMap>, JournalError> {
        let is_wanted = |map: &LevelMap| map.name == wanted.name && map.collision.checksum() == wanted.checksum;
        if let Some(map) = self.machine.map().filter(|map| is_wanted(map)) {
            return Ok(map.clone());
        }
        let map = match self.loose_maps.get(wanted) {
            Some(file) => {
                let collision = Map::parse(file).map_err(|error| JournalError::Corrupt(error.into()))?;
                LevelMap { name: wanted.name.clone(), collision, loose_file: None }
            }
            None => self.installed_map(&wanted.name)?,
        };
        if is_wanted(&map) { Ok(Arc::new(map)) } else { Err(JournalError::OtherMap(wanted.name.clone())) }
    }

    fn installed_map(&self, name: &str) -> Result<LevelMap, JournalError> {
        let mut cvars = self.machine.cvars().clone();
        for (name, value) in &self.how.locations {
            _ = cvars.force(name, Authored::new(value, Author::Operator), CvarFlags::empty());
        }
        // No module is shown this search path: a journal may be a stranger's, and name any folder.
        let content = SearchPath::scan(roots(&cvars).map_err(|error| JournalError::NoMap(error.into()))?);
        LevelMap::read(&content, name.as_bytes()).map_err(|error| JournalError::NoMap(error.into()))
    }

    fn resume(
        &mut self,
        main: stored::Checkpoint,
        companions: Vec<stored::FrozenCompanion>,
        registry: stored::Registry,
    ) -> Result<(), JournalError> {
        let (state, games_files) = restore::state(main.state, registry)?;
        // They say where the map is.
        self.machine.state.cvars = state.cvars.clone();
        let mut checkpoint = Checkpoint { state, games_files, level: None, companions: Vec::new() };
        if let Some(stored::FrozenLevel { map, module, memory_limit, image }) = main.level {
            let map = self.map(&map)?;
            let game = FrozenInstance { module: self.recorded_module(module)?, memory_limit, image: image.0 };
            checkpoint.level = Some(FrozenLevel { map, game });
        }
        if companions.iter().filter(|it| it.companion.name != ModuleName::BOT_LIBRARY.as_str()).count() > MAX_PLUGINS {
            return Err(JournalError::Corrupt("it has too many modules".into()));
        }
        for stored::FrozenCompanion { companion, files, image } in companions {
            let Companion { name, module, rights, limits, .. } = self.companion(companion)?;
            let instance = FrozenInstance { module, memory_limit: limits.memory_limit, image: image.0 };
            let rights = Rights::listed(name, rights);
            checkpoint.companions.push(FrozenCompanion { rights, limits, files: restore::files(files), instance });
        }
        self.machine.map = None;
        self.machine.modules.game_mut().running = None;
        self.machine.resume(checkpoint).map_err(|fault| JournalError::Corrupt(fault.into()))?;
        self.machine.take_checkpoint();
        self.hand_to_other_game()
    }

    /// The memory in the file is the recorded game's, so another has to take over as in a swap.
    fn hand_to_other_game(&mut self) -> Result<(), JournalError> {
        let (Some(other), Some(recorded)) = (self.how.other.clone(), self.machine.game_module()) else { return Ok(()) };
        if !other.swaps_live() || !recorded.swaps_live() {
            return Err(JournalError::NoHandover);
        }
        for step in [Step::Input(Input::Save), Step::Swap(other)] {
            match self.run(Entry::of(step)) {
                Ok(Reply::Done) => {}
                Ok(Reply::Refused(why)) => return Err(JournalError::StateRefused(why)),
                Err(incident) => return Err(JournalError::HandoverFault(incident.report())),
            }
        }
        Ok(())
    }

    fn run(&mut self, entry: Entry) -> Result<Reply, Box<Incident>> {
        let is_other = self.how.other.is_some();
        match entry.failure {
            // Running out of time depends on the machine, so it is taken from the journal.
            Some(failure) if failure.fault.kind == FaultKind::OutOfTime && !is_other => {
                self.machine.prepare_recovery(&entry.step);
                Err(self.machine.take_back(Entry { failure: None, ..entry }, failure, 0, 0))
            }
            _ => {
                let tape = TapeCursor::playing(entry.tape);
                self.machine.run(entry.step, entry.left_out, tape, Purpose::Replay { timed: is_other })
            }
        }
    }

    fn step(&mut self, step: stored::Step) -> Result<Step, JournalError> {
        Ok(match step {
            stored::Step::Input(input) => Step::Input(restore::input(input)?),
            stored::Step::Load { map, module, time, seed, restart } => {
                Step::Load(self.map(&map)?, self.game(module)?, Start { time, seed, restart })
            }
            stored::Step::Swap(module) => Step::Swap(self.game(module)?),
            stored::Step::Add(companion) => Step::Add(Box::new(self.companion(*companion)?)),
            stored::Step::Remove(name) => Step::Remove(restore::module_name(&name)?),
        })
    }

    fn play_entry(
        &mut self,
        entry: stored::Entry,
        left_out: ModuleSet,
        culprit: ModuleName,
    ) -> Result<(), JournalError> {
        let step = self.step(entry.step)?;
        let failure = entry.fault.map(|fault| Failure::of(culprit, restore::fault(*fault)));
        match step {
            // A frame that a companion faulted on comes again, and is counted then.
            Step::Input(Input::Frame(time)) if culprit == ModuleName::GAME => {
                self.summary.frames += 1;
                self.summary.played_ms += time.saturating_sub(self.machine.state.time).max(0) as u64;
            }
            Step::Swap(_) => self.summary.swaps += u64::from(failure.is_none()),
            _ => {}
        }
        self.summary.recorded_faults += u64::from(failure.is_some());
        let recorded = failure.as_ref().map(|failure| (failure.culprit, failure.fault.kind));
        let faulted_step = failure.is_some().then(|| step.to_string());
        let tape = entry.tape.map(|tape| Box::new(restore::tape(*tape)));
        let outcome = self.run(Entry { step, left_out, tape, failure });
        self.machine.effects.clear();
        match (outcome, faulted_step) {
            (Err(incident), _) => {
                self.summary.faults += 1;
                self.machine.output().error(Source::Fault, incident.report());
                if Some((incident.culprit, incident.fault.kind)) != recorded {
                    self.diverge(format!("{} faulted anew", incident.step));
                }
            }
            (Ok(_), Some(step)) => self.diverge(format!("{step} did not fault")),
            (Ok(_), None) => {}
        }
        Ok(())
    }
}
