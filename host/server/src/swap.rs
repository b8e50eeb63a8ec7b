//! Which module runs, and changing it mid-match.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::CvarFlags;
use fragbox_assets::SearchPath;
use fragbox_console::Authored;
use fragbox_module::{Compiler, ModuleHash};

use crate::content::{self, BuiltIn, GameChoice, ModuleFile};
use crate::game::Module;
use crate::game::step::{Input, Reply, Step};
use crate::sandbox::rights::is_granted;
use crate::settings::publish;
use crate::{Event, Server};

const MAX_WAITING_SWAPS: usize = 32;
/// An rcon tool gives up on a reply after a moment, so a slow compile is announced first.
const RCON_PATIENCE: Duration = Duration::from_millis(1500);
/// For this long after a swap, input that keeps faulting is blamed on the new module and not on its sender.
const PROBATION: Duration = Duration::from_secs(10);

/// Reads and compiles a module, which may take seconds.
pub struct CompileJob(Box<dyn FnOnce() -> Compiled + Send>);

/// What a [`CompileJob`] gives.
pub struct Compiled(Result<Option<Module>, String>);

impl CompileJob {
    pub fn run(self) -> Compiled {
        self.0()
    }
}

/// Who is told how a swap went, besides the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asker {
    /// The commands after it wait for the outcome.
    Console,
    Rcon(SocketAddr),
    /// The host, because the module's file may have changed. Nothing happens if it has not.
    Watcher,
    /// The same, as a map loads.
    MapLoad,
}

struct WaitingSwap {
    asker: Asker,
    by_restart: bool,
    reassure_at: Option<Duration>,
}

#[derive(Clone)]
struct Finder {
    built_ins: Vec<BuiltIn>,
    folder: Option<PathBuf>,
    compiler: Option<Arc<dyn Compiler>>,
}

/// What a choice stands for at present.
enum Found {
    Ready(Module),
    File(ModuleFile),
}

impl Found {
    fn hash(&self) -> ModuleHash {
        match self {
            Self::Ready(module) => module.program.info().hash,
            Self::File(file) => file.source.hash(),
        }
    }
}

/// The file that a plain name, such as `vampire`, stands for in a folder of modules.
pub fn module_in(folder: &Path, name: &Path) -> Option<PathBuf> {
    let file = folder.join(name.file_name().filter(|last| *last == name)?).with_added_extension("wasm");
    file.is_file().then_some(file)
}

impl Finder {
    fn find(&self, content: &SearchPath, choice: &GameChoice) -> Result<Found, String> {
        let file = match choice {
            GameChoice::Search => content::searched_module(content, &self.built_ins)?,
            GameChoice::Named(name) => content::named_module(content, &self.built_ins, name).or_else(|cause| {
                let file = self.folder.as_ref().and_then(|folder| module_in(folder, name)).ok_or(cause)?;
                content::named_module(content, &[], &file)
            })?,
            GameChoice::Program(program) => {
                return Ok(Found::Ready(Module { program: program.clone(), origin: "the given program".into() }));
            }
        };
        Ok(Found::File(file))
    }

    /// A file that turns out to be one of the `loaded` modules needs no compiling.
    fn load(&self, found: Found, loaded: &[Module]) -> Result<Module, String> {
        let ModuleFile { source, origin } = match found {
            Found::Ready(module) => return Ok(module),
            Found::File(file) => file,
        };
        if let Some(same) = loaded.iter().find(|module| module.program.info().hash == source.hash()) {
            return Ok(Module { program: same.program.clone(), origin });
        }
        let compiler = self.compiler.as_ref().ok_or_else(|| format!("{origin}: this server has no compiler"))?;
        let program = compiler.compile(source).map_err(|cause| format!("{origin}: {cause}"))?;
        Ok(Module { program, origin })
    }
}

pub(crate) struct Modules {
    choice: GameChoice,
    finder: Finder,
    /// What the choice gave last. Only a change of that file is news; a swap away from it is not undone.
    chosen_hash: Option<ModuleHash>,
    /// Swapped in while no map was running.
    upcoming: Option<Module>,
    pub previous: Option<Module>,
    swapped_at: Option<Duration>,
    waiting: VecDeque<WaitingSwap>,
    /// What `bot_enable` was, while it is forced to 0.
    bots_wanted: Option<Authored>,
}

impl Modules {
    pub fn new(
        choice: GameChoice,
        built_ins: Vec<BuiltIn>,
        folder: Option<PathBuf>,
        compiler: Option<Arc<dyn Compiler>>,
    ) -> Self {
        let finder = Finder { built_ins, folder, compiler };
        Self {
            choice,
            finder,
            chosen_hash: None,
            upcoming: None,
            previous: None,
            swapped_at: None,
            waiting: VecDeque::new(),
            bots_wanted: None,
        }
    }

    pub fn holds_console(&self) -> bool {
        self.waiting.iter().any(|swap| swap.asker == Asker::Console)
    }

    pub fn is_on_probation(&self, now: Duration) -> bool {
        self.previous.is_some() && self.swapped_at.is_some_and(|when| now < when + PROBATION)
    }
}

impl Server {
    /// The running module carries on from map to map. Only a first map or another mod waits for a compile.
    pub(crate) fn module_for_map(&mut self, content: &SearchPath, same_mod: bool) -> Result<Module, String> {
        if let Some(module) = self.modules.upcoming.take().or_else(|| self.module().filter(|_| same_mod).cloned()) {
            return Ok(module);
        }
        let Modules { finder, choice, .. } = &self.modules;
        let module = finder.find(content, choice).and_then(|found| finder.load(found, &[]));
        let module = module.map_err(|cause| format!("Can't load the game: {cause}"))?;
        self.modules.chosen_hash = Some(module.program.info().hash);
        Ok(module)
    }

    /// After a change of map, takes up a module whose file has been replaced, as an operator would expect.
    pub(crate) fn look_for_newer_module(&mut self) {
        let is_file = !matches!(self.modules.choice, GameChoice::Program(_));
        let runs_choice = self.module().map(|module| module.program.info().hash) == self.modules.chosen_hash;
        if is_file && runs_choice && self.phase == crate::startup::Phase::Running && self.modules.waiting.is_empty() {
            self.request_swap(self.modules.choice.clone(), Asker::MapLoad, false);
        }
    }

    /// Swaps to the file that the match started with, if it has changed.
    pub fn handle_module_change(&mut self) {
        self.request_swap(self.modules.choice.clone(), Asker::Watcher, false);
    }

    /// Changes [`crate::Config::game`], and swaps to it.
    pub fn choose_module(&mut self, choice: GameChoice) {
        (self.modules.choice, self.modules.chosen_hash) = (choice, None);
        self.handle_module_change();
    }

    /// The file on disk that [`Server::handle_module_change`] would read.
    pub fn module_file(&self) -> Option<PathBuf> {
        let loose = |name: &str| match content::find(&self.game.outside.disk.content, name)?.origin() {
            fragbox_assets::Origin::Loose { path, .. } => Some(path.to_owned()),
            _ => None,
        };
        match &self.modules.choice {
            GameChoice::Named(path) if path.is_file() => Some(path.clone()),
            GameChoice::Named(path) => loose(&path.to_string_lossy()),
            GameChoice::Search => loose("vm/qagame.wasm").or_else(|| loose("vm/qagame.qvm")),
            GameChoice::Program(_) => None,
        }
    }

    pub(crate) fn swap_to_named(&mut self, name: &Path, asker: Asker, by_restart: bool) {
        if self.is_out_of_reach(name) {
            return self.say("swap refused: this match takes only its own module, or one from its search path");
        }
        self.start_fallback_map();
        self.request_swap(GameChoice::Named(name.to_owned()), asker, by_restart);
    }

    fn request_swap(&mut self, choice: GameChoice, asker: Asker, by_restart: bool) {
        if self.modules.waiting.len() >= MAX_WAITING_SWAPS {
            return self.say(format_args!("swap refused: {MAX_WAITING_SWAPS} others are waiting to be compiled"));
        }
        let known = self.modules.chosen_hash.filter(|_| matches!(asker, Asker::Watcher | Asker::MapLoad));
        let loaded: Vec<_> = self.module().into_iter().chain(&self.modules.previous).cloned().collect();
        let (finder, content) = (self.modules.finder.clone(), self.game.outside.disk.content.clone());
        let job = move || match finder.find(&content, &choice)? {
            found if known == Some(found.hash()) => Ok(None),
            found => finder.load(found, &loaded).map(Some),
        };
        self.modules.waiting.push_back(WaitingSwap { asker, by_restart, reassure_at: Some(self.now + RCON_PATIENCE) });
        self.pass.reply_later = matches!(asker, Asker::Rcon(_));
        self.events.push_back(Event::Compile(CompileJob(Box::new(move || Compiled(job())))));
    }

    pub(crate) fn reassure_waiting_rcon(&mut self) {
        for swap in &mut self.modules.waiting {
            if let (Asker::Rcon(address), Some(_)) = (swap.asker, swap.reassure_at.take_if(|due| *due <= self.now)) {
                self.net.outbox.print(address, b"swap: compiling; the outcome will follow\n");
            }
        }
    }

    /// Takes the result of the oldest [`Event::Compile`], and makes the swap.
    pub fn handle_compiled(&mut self, now: Duration, compiled: Compiled) {
        self.now = self.now.max(now);
        let Some(WaitingSwap { asker, by_restart, .. }) = self.modules.waiting.pop_front() else { return };
        let Some(compiled) = compiled.0.transpose() else { return };
        if let (Ok(module), Asker::Watcher | Asker::MapLoad) = (&compiled, asker) {
            self.modules.chosen_hash = Some(module.program.info().hash);
        }
        let outcome = compiled.and_then(|module| self.swap(module, by_restart));
        let line = self.swap_report(outcome);
        self.say(&line);
        if let Asker::Rcon(address) = asker {
            self.net.outbox.print(address, format!("{line}\n").as_bytes());
        }
    }

    pub(crate) fn swap_report(&self, outcome: Result<String, String>) -> String {
        match (outcome, self.module()) {
            (Ok(news), _) => news,
            (Err(cause), Some(old)) => format!("swap refused: {cause}; {} plays on", old.origin),
            (Err(cause), None) => format!("swap refused: {cause}"),
        }
    }

    /// Replaces the game's code between two frames, or `by_restart` with a restart of the map. Gives a line
    /// of news, or the reason why the old module plays on untouched.
    pub fn swap(&mut self, module: Module, by_restart: bool) -> Result<String, String> {
        let news = self.install(module, by_restart)?;
        self.ladder.forgive();
        self.modules.swapped_at = Some(self.now);
        Ok(news)
    }

    pub(crate) fn install(&mut self, module: Module, by_restart: bool) -> Result<String, String> {
        let name = format!("{} ({})", module.origin, module.program.info().hash);
        let Some(old) = self.module().cloned() else {
            self.modules.upcoming = Some(module);
            return Ok(format!("swapped to {name}, which will start with the next map"));
        };
        let why_restart = match [&old, &module].into_iter().find(|it| !it.program.info().swaps_live()) {
            _ if by_restart => Some("as asked".to_owned()),
            _ if !self.is_playing() || self.game.is_lost() => Some("since the game had stopped".to_owned()),
            mute => mute.map(|mute| format!("since {} cannot save and restore its state", mute.origin)),
        };
        let news = match why_restart {
            Some(why) => {
                self.restart_map(module.clone()).map(|()| format!("swapped to {name} by a map restart, {why}"))?
            }
            None => self.swap_live(&module).map(|()| format!("swapped to {name}, live"))?,
        };
        self.events.extend(self.modules.previous.replace(old).map(Event::Retired));
        self.note_wanted_rights(&module);
        Ok(news)
    }

    fn swap_live(&mut self, module: &Module) -> Result<(), String> {
        if self.step(Input::Save).is_none() {
            return Err(
                "the running module faulted while saving its state; swap FILE restart does without it".to_owned()
            );
        }
        match self.game.apply(Step::Swap(module.clone())) {
            Ok(Reply::Done) => {
                self.deliver_effects();
                Ok(())
            }
            Ok(Reply::Refused(reason)) => Err(format!("{} cannot take the match over: {reason}", module.origin)),
            Err(incident) => {
                let cause = format!("{} faulted while taking the match over: {}", module.origin, incident.fault);
                self.report_fault(*incident, "the swap does not happen");
                Err(cause)
            }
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

    pub(crate) fn announce_module(&mut self, module: &Module) {
        self.say(format_args!("Game module: {} ({})", module.origin, module.program.info().hash));
        self.note_wanted_rights(module);
    }

    fn note_wanted_rights(&mut self, module: &Module) {
        for right in module.program.info().manifest.iter().flat_map(|manifest| &manifest.rights).take(32) {
            if !is_granted(&self.game.state.cvars, right.as_bytes()) {
                self.say(format_args!("sandbox: the module asks for {right:?}, which sv_grant does not give"));
            }
        }
    }
}
