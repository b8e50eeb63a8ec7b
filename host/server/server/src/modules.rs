//! Which code a match runs as its game, and why: the one that the operator chose last.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_assets::SearchPath;
use fragbox_console::{Cvar, Cvars, Guard, ModuleName, Output, Source};
use fragbox_hosting::{Choice, Finder, LoadError, Module, Workshop};
use fragbox_module::ModuleHash;
use fragbox_sandbox::Rights;

use crate::settings::RCON_PASSWORD;
use crate::swap::WaitingSwaps;
use crate::upload::{KeptUpload, UploadFile};

/// For this long after a swap, input that keeps faulting is blamed on the new module and not on its sender.
const PROBATION: Duration = Duration::from_secs(10);

/// A file that is looked at again as each map loads.
#[derive(Clone)]
pub struct Followed {
    pub choice: Choice,
    /// What it held at the operator's last choice. Anything else in it is a later choice.
    pub seen: Option<ModuleHash>,
}

/// How a module came to be chosen.
#[derive(Clone)]
pub enum Reason {
    /// It is what [`crate::Config::game`] stands for.
    Configured,
    /// `swap` named this file.
    Swapped(Followed),
    /// It has no file but the one that the host keeps for it.
    Uploaded(fragbox_module::Source),
    /// It is in memory only.
    Given,
}

#[derive(Clone)]
pub struct Chosen {
    pub module: Module,
    pub reason: Reason,
}

pub struct Modules {
    finder: Finder,
    configured: Followed,
    /// The one that runs, or that the next map starts with.
    current: Option<Chosen>,
    /// The game folders that it was chosen for. `None` until it has started a map.
    mod_folders: Option<Vec<String>>,
    previous: Option<Chosen>,
    /// When the previous one left, if that was on this map. After this map only the operator brings it back.
    swapped_at: Option<Duration>,
    /// One that was given up for its faults. Its file is not taken again until the operator asks.
    given_up: Option<ModuleHash>,
    /// Whether the map is restarting for a swap, which may be to the same code.
    pub is_swapping: bool,
    /// As they were before the present one, or the first that it took over from live, had started.
    pub cvars_at_arrival: Cvars,
    pub waiting: WaitingSwaps,
    pub upload_file: Option<UploadFile>,
    upload_trial: UploadTrial,
}

/// How the upload from an earlier run is faring with the first map.
#[derive(Clone, Copy, Default, PartialEq)]
enum UploadTrial {
    #[default]
    NotBegun,
    Starting,
    Failed,
}

/// The module for a map that is about to load. It counts only once [`Modules::take_up`] has it.
pub struct Starter {
    pub chosen: Chosen,
    source: StarterSource,
}

enum StarterSource {
    /// It was chosen before this map.
    CarriedOver,
    Configured {
        ends_upload: bool,
    },
    KeptUpload {
        /// The configured module, unless that does not load.
        displaced: Option<Module>,
        displaced_hash: Option<ModuleHash>,
    },
}

impl Modules {
    pub fn new(choice: Choice, finder: Finder) -> Self {
        Self {
            finder,
            configured: Followed { choice, seen: None },
            current: None,
            mod_folders: None,
            previous: None,
            swapped_at: None,
            given_up: None,
            is_swapping: false,
            cvars_at_arrival: Cvars::default(),
            waiting: WaitingSwaps::default(),
            upload_file: None,
            upload_trial: UploadTrial::default(),
        }
    }

    /// What a rollback swaps to.
    pub fn previous(&self) -> Option<&Module> {
        self.previous.as_ref().map(|previous| &previous.module)
    }

    pub fn is_on_probation(&self, now: Duration) -> bool {
        self.previous.is_some() && self.swapped_at.is_some_and(|when| now < when + PROBATION)
    }

    fn is_other_mod(&self, content: &SearchPath) -> bool {
        self.mod_folders.as_ref().is_some_and(|folders| *folders != content.roots().games)
    }

    /// What a job needs to find and compile a module. `running` is the game that is.
    pub fn workshop(&self, content: Arc<SearchPath>, running: Option<&Module>) -> Workshop {
        let loaded = running.into_iter().chain(self.previous()).cloned().collect();
        Workshop { finder: self.finder.clone(), content, loaded }
    }

    /// The file on disk that the configured choice stands for.
    pub fn configured_file(&self, content: &SearchPath) -> Option<PathBuf> {
        self.finder.file_on_disk(content, &self.configured.choice)
    }

    pub fn follows_a_file(&self) -> bool {
        !matches!(self.configured.choice, Choice::Program(_))
    }

    /// For when the operator has named another module to start with.
    pub fn configure(&mut self, choice: Choice) {
        self.configured = Followed { choice, seen: None };
        self.given_up = None;
        self.waiting.overtake();
    }

    /// The work of finding out whether the configured file has changed, or else the one that `swap` named.
    pub fn look_at_files(
        &self,
        needs_configured: bool,
    ) -> impl FnOnce(&Workshop) -> Result<Option<Chosen>, LoadError> + Send + use<> {
        let reason = self.current.as_ref().map_or(Reason::Configured, |current| current.reason.clone());
        let configured = self.configured.clone();
        let given_up = self.given_up;
        move |workshop| {
            let is_news = |file: &Followed, hash| ![file.seen, given_up].contains(&Some(hash));
            match workshop.find(&configured.choice) {
                Ok(found) if is_news(&configured, found.hash()) => {
                    return Ok(Some(Chosen { module: workshop.load(found)?, reason: Reason::Configured }));
                }
                // While another module runs, it is otherwise no matter that this one's file has gone.
                Err(cause) if needs_configured || matches!(reason, Reason::Configured) => return Err(cause),
                _ => {}
            }
            let Reason::Swapped(file) = reason else { return Ok(None) };
            match workshop.find(&file.choice) {
                Ok(found) if is_news(&file, found.hash()) => {
                    let reason = Reason::Swapped(Followed { seen: Some(found.hash()), ..file });
                    Ok(Some(Chosen { module: workshop.load(found)?, reason }))
                }
                _ => Ok(None),
            }
        }
    }

    /// The chosen module carries on from map to map. Only a first map or another mod waits for a compile.
    pub fn starter(
        &mut self,
        content: &SearchPath,
        is_running: bool,
        output: &mut Output,
    ) -> Result<Starter, LoadError> {
        let is_other_mod = self.is_other_mod(content);
        if let Some(current) = &self.current
            && !is_other_mod
            && (is_running || !matches!(current.reason, Reason::Configured))
        {
            return Ok(Starter { chosen: current.clone(), source: StarterSource::CarriedOver });
        }
        let found = self.finder.find(content, &self.configured.choice);
        let displaced_hash = found.as_ref().ok().map(|found| found.hash());
        let upload_has_failed = std::mem::take(&mut self.upload_trial) == UploadTrial::Failed;
        let upload = match &self.upload_file {
            Some(file) if self.current.is_none() && !upload_has_failed => {
                let as_it_is = Followed { choice: self.configured.choice.clone(), seen: displaced_hash };
                file.load(&self.finder, &as_it_is, content, output)
            }
            _ => KeptUpload::Absent,
        };
        let configured = found.and_then(|found| self.finder.load(found, &[]));
        let ends_upload = match upload {
            KeptUpload::Ready(chosen) => {
                self.upload_trial = UploadTrial::Starting;
                let source = StarterSource::KeptUpload { displaced: configured.ok(), displaced_hash };
                return Ok(Starter { chosen, source });
            }
            KeptUpload::Outdated => true,
            KeptUpload::Absent => is_other_mod,
        };
        let chosen = Chosen { module: configured?, reason: Reason::Configured };
        Ok(Starter { chosen, source: StarterSource::Configured { ends_upload } })
    }

    /// Whether to try a map that has failed again, without the upload from an earlier run. A match that is down
    /// takes no upload, so that one must not be able to keep it down.
    pub fn pass_over_upload(&mut self) -> bool {
        let was_starting = self.upload_trial == UploadTrial::Starting;
        if was_starting {
            self.upload_trial = UploadTrial::Failed;
        }
        was_starting
    }

    /// Notes that a map has started with this module. Gives one that the match has finished with.
    pub fn take_up(
        &mut self,
        starter: Starter,
        content: &SearchPath,
        now: Duration,
        output: &mut Output,
    ) -> Option<Module> {
        let mut retired = None;
        if self.is_other_mod(content) {
            retired = self.previous.take().map(|previous| previous.module);
            self.waiting.overtake();
        }
        let hash = starter.chosen.module.hash();
        self.mod_folders = Some(content.roots().games.clone());
        self.current = Some(starter.chosen);
        self.swapped_at = None;
        self.upload_trial = UploadTrial::NotBegun;
        match starter.source {
            StarterSource::CarriedOver => {}
            StarterSource::Configured { ends_upload } => {
                self.configured.seen = Some(hash);
                if ends_upload && let Some(warning) = self.store_upload(content) {
                    output.warn(Source::Swap, warning);
                }
            }
            StarterSource::KeptUpload { displaced, displaced_hash } => {
                let way_back =
                    displaced.as_ref().map_or(String::new(), |it| format!("; rollback goes back to {}", it.origin));
                let line =
                    format_args!("It was uploaded before this start, and runs until another is chosen{way_back}");
                output.info(Source::Swap, line);
                self.configured.seen = displaced_hash;
                self.previous = displaced.map(|module| Chosen { module, reason: Reason::Configured });
                self.swapped_at = Some(now);
            }
        }
        retired
    }

    /// For a swap while no map is running.
    pub fn choose_for_next_map(&mut self, chosen: Chosen) {
        self.current = Some(chosen);
        self.mod_folders = None;
    }

    /// Notes that another module has the match now. Gives one that the match has finished with.
    pub fn replace(&mut self, chosen: Chosen) -> Option<Module> {
        let displaced = self.current.replace(chosen);
        std::mem::replace(&mut self.previous, displaced).map(|retired| retired.module)
    }

    /// Notes that the present module was the operator's choice.
    pub fn note_obeyed(&mut self, content: &SearchPath, now: Duration) {
        self.swapped_at = Some(now);
        self.given_up = None;
        self.configured.seen = match &self.current {
            Some(Chosen { module, reason: Reason::Configured }) => Some(module.hash()),
            // A file that was replaced before this choice must not undo it at the next map.
            _ => self.hash_of(content, &self.configured.choice),
        };
    }

    fn hash_of(&self, content: &SearchPath, choice: &Choice) -> Option<ModuleHash> {
        self.finder.find(content, choice).ok().map(|found| found.hash())
    }

    fn way_back(&self) -> Option<Chosen> {
        let mut previous = self.previous.clone()?;
        // The configured file may have moved on from it.
        if matches!(previous.reason, Reason::Configured) && self.configured.seen != Some(previous.module.hash()) {
            previous.reason = Reason::Given;
        }
        Some(previous)
    }

    /// What the operator's `rollback` goes to.
    pub fn for_rollback(&self, content: &SearchPath) -> Option<Chosen> {
        let mut previous = self.way_back()?;
        if let Reason::Swapped(file) = &mut previous.reason {
            file.seen = self.hash_of(content, &file.choice);
        }
        Some(previous)
    }

    /// What the ladder goes to: a module that has had the match on this map.
    pub fn for_ladder(&self) -> Option<Chosen> {
        self.swapped_at.and(self.way_back())
    }

    /// After the ladder has tried that. The module that failed is nothing to go back to.
    pub fn note_going_back(&mut self, has_worked: bool) {
        let failing = self.previous.take();
        if has_worked {
            self.given_up = failing.map(|failing| failing.module.hash());
        }
    }

    /// Brings the upload's file into line with the present module. Gives a warning if it cannot.
    pub fn store_upload(&self, content: &SearchPath) -> Option<String> {
        self.upload_file.as_ref()?.store(&*self.finder.storage, self.current.as_ref()?, &self.configured, content)
    }
}

/// Some old mods let whoever knows `rconPassword` log in as a referee. No module is told it, so such a login fails, and
/// nobody would find out why before a match needed one.
pub fn note_need_of_rcon_password(game: &Module, cvars: &Cvars, output: &mut Output) {
    let names_it = || game.program.lean_source().to_ascii_lowercase().contains_str("\0rconpassword\0");
    if !game.program.info().is_qvm || RCON_PASSWORD.get(cvars).is_empty() || !names_it() {
        return;
    }
    let is_own_password = |cvar: &&Cvar| {
        let name = cvar.name.to_ascii_lowercase();
        cvar.guard == Guard::Game
            && !cvar.flags.contains(CvarFlags::USER_CREATED)
            && name.contains_str("pass")
            && ["ref", "admin"].iter().any(|part| name.contains_str(part))
    };
    let own: Vec<_> = cvars.iter().filter(is_own_password).map(|cvar| cvar.name.to_string()).collect();
    let remedy = if own.is_empty() { "use rcon".to_owned() } else { format!("set {}", own.join(" or ")) };
    let note = format_args!(
        "this mod reads rconPassword, which no module is told, so nobody can log in to it with that; {remedy} instead"
    );
    output.note_once(Source::Settings, note);
}

/// Tells the operator of the rights that a game's manifest asks for, and that it lacks.
pub fn note_wanted_rights(game: &Module, cvars: &Cvars, output: &mut Output) {
    const MAX_NAMED: usize = 32;
    for right in game.program.info().manifest.iter().flat_map(|manifest| &manifest.rights).take(MAX_NAMED) {
        if !Rights::usual(ModuleName::GAME).is_granted(cvars, right.as_bytes()) {
            output.info(
                Source::Sandbox,
                format_args!("sandbox: the module asks for {right:?}, which sv_grant does not give"),
            );
        }
    }
}
