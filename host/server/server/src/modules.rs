//! A match's modules, present and previous, and which of them a map starts with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::CvarFlags;
use fragbox_assets::SearchPath;
use fragbox_console::{Authored, Cvars};
use fragbox_module::{Compiler, ModuleHash};

use crate::choice::{Chosen, Finder, Followed, Reason, module_in};
use crate::content::{self, BuiltIn, GameChoice};
use crate::game::Module;
use crate::sandbox::rights::is_granted;
use crate::settings::publish;
use crate::swap::WaitingSwaps;
use crate::upload::KeptUpload;
use crate::{Event, Server};

/// For this long after a swap, input that keeps faulting is blamed on the new module and not on its sender.
const PROBATION: Duration = Duration::from_secs(10);

pub(crate) struct Modules {
    pub finder: Finder,
    pub configured: Followed,
    /// The one that runs, or that the next map starts with.
    pub current: Option<Chosen>,
    /// The game folders that it was chosen for. `None` until it has started a map.
    pub mod_folders: Option<Vec<String>>,
    pub previous: Option<Chosen>,
    /// When the previous one left, if that was on this map. After this map only the operator brings it back.
    pub swapped_at: Option<Duration>,
    /// One that was given up for its faults. Its file is not taken again until the operator asks.
    pub given_up: Option<ModuleHash>,
    /// Whether the map is restarting for a swap, which may be to the same code.
    pub is_swapping: bool,
    /// As they were before the present one, or the first that it took over from live, had started.
    pub cvars_at_arrival: Cvars,
    pub waiting: WaitingSwaps,
    pub upload_file: Option<PathBuf>,
    upload_trial: UploadTrial,
    /// What `bot_enable` was, while it is forced to 0.
    bots_wanted: Option<Authored>,
}

/// How the upload from an earlier run is faring with the first map.
#[derive(Clone, Copy, Default, PartialEq)]
enum UploadTrial {
    #[default]
    NotBegun,
    Starting,
    Failed,
}

/// The module for a map that is about to load. It counts only once [`Server::take_up`] has it.
pub(crate) struct Starter {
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
    pub fn new(
        choice: GameChoice,
        built_ins: Vec<BuiltIn>,
        folder: Option<PathBuf>,
        compiler: Option<Arc<dyn Compiler>>,
    ) -> Self {
        Self {
            finder: Finder { built_ins, folder, compiler },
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
            bots_wanted: None,
        }
    }

    /// What a rollback swaps to.
    pub fn previous(&self) -> Option<&Module> {
        self.previous.as_ref().map(|previous| &previous.module)
    }

    pub fn holds_console(&self) -> bool {
        self.waiting.hold_console()
    }

    pub fn is_on_probation(&self, now: Duration) -> bool {
        self.previous.is_some() && self.swapped_at.is_some_and(|when| now < when + PROBATION)
    }

    fn is_other_mod(&self, content: &SearchPath) -> bool {
        self.mod_folders.as_ref().is_some_and(|folders| *folders != content.roots().games)
    }
}

impl Server {
    /// The chosen module carries on from map to map. Only a first map or another mod waits for a compile.
    pub(crate) fn module_for_map(&mut self, content: &SearchPath) -> Result<Starter, String> {
        let is_other_mod = self.modules.is_other_mod(content);
        if let Some(current) = &self.modules.current
            && !is_other_mod
            && (self.module().is_some() || !matches!(current.reason, Reason::Configured))
        {
            return Ok(Starter { chosen: current.clone(), source: StarterSource::CarriedOver });
        }
        let found = self.modules.finder.find(content, &self.modules.configured.choice);
        let displaced_hash = found.as_ref().ok().map(|found| found.hash());
        let upload_has_failed = std::mem::take(&mut self.modules.upload_trial) == UploadTrial::Failed;
        let upload = match self.modules.current {
            None if !upload_has_failed => self.kept_upload(content, displaced_hash),
            _ => KeptUpload::Absent,
        };
        let configured = found.and_then(|found| self.modules.finder.load(found, &[]));
        let ends_upload = match upload {
            KeptUpload::Ready(chosen) => {
                self.modules.upload_trial = UploadTrial::Starting;
                let source = StarterSource::KeptUpload { displaced: configured.ok(), displaced_hash };
                return Ok(Starter { chosen, source });
            }
            KeptUpload::Outdated => true,
            KeptUpload::Absent => is_other_mod,
        };
        let module = configured.map_err(|cause| format!("Can't load the game: {cause}"))?;
        let chosen = Chosen { module, reason: Reason::Configured };
        Ok(Starter { chosen, source: StarterSource::Configured { ends_upload } })
    }

    /// Whether to try a map that has failed again, without the upload from an earlier run. A match that is down
    /// takes no upload, so that one must not be able to keep it down.
    pub(crate) fn pass_over_upload(&mut self, cause: &str) -> bool {
        if self.modules.upload_trial != UploadTrial::Starting {
            return false;
        }
        self.modules.upload_trial = UploadTrial::Failed;
        self.say(format_args!("warning: {cause}; trying without the upload"));
        true
    }

    /// Notes that a map has started with this module. `was_running` is the one that had the map before.
    pub(crate) fn take_up(&mut self, Starter { chosen, source }: Starter, was_running: Option<ModuleHash>) {
        let (module, hash) = (chosen.module.clone(), chosen.hash());
        let (modules, content) = (&mut self.modules, &self.game.outside.disk.content);
        if modules.is_other_mod(content) {
            self.events.extend(modules.previous.take().map(|previous| Event::Retired(previous.module)));
            modules.waiting.overtake();
        }
        modules.mod_folders = Some(content.roots().games.clone());
        modules.current = Some(chosen);
        modules.swapped_at = None;
        modules.upload_trial = UploadTrial::NotBegun;
        if was_running != Some(hash) {
            self.say(format_args!("Game module: {} ({hash})", module.origin));
            self.note_wanted_rights(&module);
        }
        match source {
            StarterSource::CarriedOver => {}
            StarterSource::Configured { ends_upload } => {
                self.modules.configured.seen = Some(hash);
                if ends_upload && let Some(warning) = self.store_upload() {
                    self.say(warning);
                }
            }
            StarterSource::KeptUpload { displaced, displaced_hash } => {
                let way_back =
                    displaced.as_ref().map_or(String::new(), |it| format!("; rollback goes back to {}", it.origin));
                self.say(format_args!("It was uploaded before this start, and runs until another is chosen{way_back}"));
                self.modules.configured.seen = displaced_hash;
                self.modules.previous = displaced.map(|module| Chosen { module, reason: Reason::Configured });
                self.modules.swapped_at = Some(self.now);
            }
        }
    }

    /// The file on disk that [`Server::handle_module_change`] would read.
    pub fn module_file(&self) -> Option<PathBuf> {
        let content = &self.game.outside.disk.content;
        let loose = |name: &str| match content::find(content, name)?.origin() {
            fragbox_assets::Origin::Loose { path, .. } => Some(path.to_owned()),
            _ => None,
        };
        let finder = &self.modules.finder;
        match &self.modules.configured.choice {
            GameChoice::Named(path) if path.is_file() => Some(path.clone()),
            GameChoice::Named(path) if content::find(content, &path.to_string_lossy()).is_some() => {
                loose(&path.to_string_lossy())
            }
            GameChoice::Named(name) if finder.built_ins.iter().any(|it| name.as_os_str() == it.name) => None,
            GameChoice::Named(name) => module_in(finder.folder.as_ref()?, name),
            GameChoice::Search => loose("vm/qagame.wasm").or_else(|| loose("vm/qagame.qvm")),
            GameChoice::Program(_) => None,
        }
    }

    /// Turns bots off for a module whose bots need id's library, and back on for one whose bots do not.
    pub(crate) fn fit_bots_to(&mut self, module: &Module) {
        let cvars = &mut self.game.state.cvars;
        if !module.program.info().wants_bot_library() {
            self.modules.bots_wanted.take().map(|value| cvars.force(b"bot_enable", value, CvarFlags::empty()));
        } else if cvars.integer("bot_enable") != 0 {
            let wanted = cvars.get("bot_enable").map(|cvar| cvar.value.clone());
            publish(cvars, "bot_enable", "0");
            if std::mem::replace(&mut self.modules.bots_wanted, wanted).is_none() {
                self.say("bot_enable is forced to 0: this module's bots need id's bot library, which fragbox lacks");
            }
        }
    }

    pub(crate) fn note_wanted_rights(&mut self, module: &Module) {
        for right in module.program.info().manifest.iter().flat_map(|manifest| &manifest.rights).take(32) {
            if !is_granted(&self.game.state.cvars, right.as_bytes()) {
                self.say(format_args!("sandbox: the module asks for {right:?}, which sv_grant does not give"));
            }
        }
    }
}
