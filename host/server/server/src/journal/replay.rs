//! Running a journal again.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bstr::{BStr, BString};
use fragbox_abi::CvarFlags;
use fragbox_assets::SearchPath;
use fragbox_console::{Author, Authored};
use fragbox_module::{Compiler, FaultKind, ModuleHash};

use super::file::{JournalError, MapName, Reader, Stored};
use crate::content::{self, BuiltIn, ModuleFile};
use crate::game::step::{Entry, Input, Reply, Step};
use crate::game::{Checkpoint, FrozenLevel, Game, LevelMap, Module};
use crate::sandbox::CountingClock;
use crate::settings::engine_cvars;

/// How to run a journal.
pub struct Replay<'a> {
    pub compiler: &'a dyn Compiler,
    /// A module to try in the place of the journal's own: a path, or the name of one of `built_ins`.
    pub other: Option<&'a Path>,
    pub built_ins: &'a [BuiltIn],
    /// Cvars such as `fs_basepath`, for finding maps that are not where they were.
    pub locations: Vec<(BString, BString)>,
    /// Takes what the game prints, and the reports of faults.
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
    game: Game,
    modules: HashMap<ModuleHash, Module>,
    sources: HashMap<ModuleHash, ModuleFile>,
    loose_maps: HashMap<MapName, Vec<u8>>,
    other: Option<Module>,
    summary: Summary,
}

fn compile(compiler: &dyn Compiler, ModuleFile { source, origin }: ModuleFile) -> Result<Module, JournalError> {
    let program = compiler.compile(source).map_err(|cause| JournalError::Content(format!("{origin}: {cause}")))?;
    Ok(Module { program, origin })
}

/// Runs a journal as fast as it will go, and compares it with the recording.
pub fn replay(journal: impl Read, how: Replay) -> Result<Summary, JournalError> {
    let mut reader = Reader::new(journal)?;
    let other = how.other.map(|name| content::named_module(&SearchPath::default(), how.built_ins, name));
    let other = other.map(|file| compile(how.compiler, file.map_err(JournalError::Content)?)).transpose()?;
    let game = Game::new(engine_cvars(), Arc::default(), Box::new(CountingClock::default()));
    let (modules, sources, loose_maps, summary) = Default::default();
    let mut player = Player { how, game, modules, sources, loose_maps, other, summary };
    while player.summary.divergence.is_none() || player.other.is_some() {
        let Some(record) = reader.next()? else { break };
        let outcome = player.play(record);
        (player.how.output)(player.game.outside.output.take().as_ref());
        outcome?;
    }
    Ok(Summary { was_cut_off: reader.was_cut_off, ..player.summary })
}

impl Player<'_> {
    fn play(&mut self, record: Stored) -> Result<(), JournalError> {
        match record {
            Stored::Module { hash, origin, source } => {
                self.sources.insert(hash, ModuleFile { source: source.into_vec().into(), origin: origin.into() });
            }
            Stored::Map { name, file } => _ = self.loose_maps.insert(name, file.into_vec()),
            Stored::Resume(checkpoint) => self.resume(*checkpoint)?,
            Stored::Entry(entry) => self.play_entry(entry)?,
            // Another module's memory is bound to differ.
            Stored::Digest(_) if self.other.is_some() => {}
            Stored::Digest(digest) => {
                self.summary.checkpoints += 1;
                if self.game.digest() != digest {
                    self.diverge(format!("the state differs at level time {} ms", self.game.state.time));
                }
            }
        }
        Ok(())
    }

    fn diverge(&mut self, how: String) {
        self.summary.divergence.get_or_insert(how);
    }

    fn recorded_module(&mut self, hash: ModuleHash) -> Result<Module, JournalError> {
        if let Some(file) = self.sources.remove(&hash) {
            self.modules.insert(hash, compile(self.how.compiler, file)?);
        }
        self.modules.get(&hash).cloned().ok_or_else(|| JournalError::Corrupt(format!("it lacks the module {hash}")))
    }

    fn module(&mut self, hash: ModuleHash) -> Result<Module, JournalError> {
        self.other.clone().map_or_else(|| self.recorded_module(hash), Ok)
    }

    fn map(&mut self, wanted: &MapName) -> Result<Arc<LevelMap>, JournalError> {
        let is_wanted = |map: &LevelMap| map.name == wanted.name && map.collision.checksum() == wanted.checksum;
        if let Some(level) = self.game.level.as_ref().filter(|level| is_wanted(&level.map)) {
            return Ok(level.map.clone());
        }
        let map = match self.loose_maps.get(wanted) {
            Some(file) => LevelMap::parse(&wanted.name, file.clone(), true),
            None => {
                let mut cvars = self.game.state.cvars.clone();
                for (name, value) in &self.how.locations {
                    _ = cvars.force(name, Authored::new(value, Author::Operator), CvarFlags::empty());
                }
                // The module is not shown this search path: a journal may be a stranger's, and name any folder.
                content::roots(&cvars)
                    .and_then(|roots| content::read_map(&SearchPath::scan(roots), wanted.name.as_bytes()))
            }
        };
        match map.map_err(|cause| {
            JournalError::Content(format!("{cause}; +set fs_basepath FOLDER says where the game data is"))
        })? {
            map if is_wanted(&map) => Ok(Arc::new(map)),
            _ => Err(JournalError::Content(format!("the map {} here is not the one that was played", wanted.name))),
        }
    }

    fn resume(&mut self, Checkpoint { state, level }: Checkpoint<MapName, ModuleHash>) -> Result<(), JournalError> {
        self.game.state.cvars = state.cvars.clone();
        let level = level.map(|FrozenLevel { map, module, memory_limit, image }| {
            Ok::<_, JournalError>(FrozenLevel {
                map: self.map(&map)?,
                module: self.recorded_module(module)?,
                memory_limit,
                image,
            })
        });
        let resumed = self.game.start_from(Checkpoint { state, level: level.transpose()? });
        resumed.map_err(|fault| JournalError::Corrupt(fault.to_string()))?;
        // The memory in the file is the old module's, so another has to take over as in a swap.
        let (Some(other), Some(level)) = (self.other.clone(), &self.game.level) else { return Ok(()) };
        if ![&other, &level.module].iter().all(|module| module.program.info().swaps_live()) {
            let why = "the file starts in mid-match, and one of the modules cannot save and restore its state";
            return Err(JournalError::Content(format!("{why}; try the fix on a journal from --record")));
        }
        for step in [Step::Input(Input::Save), Step::Swap(other)] {
            match self.game.replay(Entry { step, tape: None, fault: None }, true) {
                Ok(Reply::Done) => {}
                Ok(Reply::Refused(why)) => return Err(JournalError::Content(format!("the state does not fit: {why}"))),
                Err(incident) => return Err(JournalError::Content(incident.report())),
            }
        }
        Ok(())
    }

    fn play_entry(&mut self, Entry { step, tape, fault }: Entry<MapName, ModuleHash>) -> Result<(), JournalError> {
        let step = match step {
            Step::Input(input) => Step::Input(input),
            Step::Load(map, module, start) => Step::Load(self.map(&map)?, self.module(module)?, start),
            Step::Swap(module) => Step::Swap(self.module(module)?),
        };
        match step {
            Step::Input(Input::Frame(time)) => {
                self.summary.frames += 1;
                self.summary.played_ms += time.saturating_sub(self.game.state.time).max(0) as u64;
            }
            Step::Swap(_) => self.summary.swaps += u64::from(fault.is_none()),
            _ => {}
        }
        self.summary.recorded_faults += u64::from(fault.is_some());
        let recorded = fault.as_ref().map(|fault| fault.kind);
        let entry = Entry { step, tape, fault };
        let description = recorded.map(|_| entry.step.to_string());
        // Running out of time depends on the machine, so it is taken from the journal.
        let outcome = match (recorded, &self.other) {
            (Some(FaultKind::OutOfTime), None) => self.game.inject_fault(entry),
            _ => self.game.replay(entry, self.other.is_some()),
        };
        self.game.effects.clear();
        if let Err(incident) = &outcome {
            self.summary.faults += 1;
            self.game.outside.output.line(incident.report());
        }
        match (outcome, description) {
            (Err(incident), _) if Some(incident.fault.kind) != recorded => {
                self.diverge(format!("{} faulted anew", incident.step))
            }
            (Ok(_), Some(step)) => self.diverge(format!("{step} did not fault")),
            _ => {}
        }
        Ok(())
    }
}
