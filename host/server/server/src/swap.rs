//! Changing a match's modules while it runs.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use fragbox_console::{Author, ModuleName, Source};
use fragbox_hosting::{Choice, LoadError, Module, Workshop};
use fragbox_machine::{Input, Reply, Step};
use fragbox_module::Fault;

use crate::departure::Planted;
use crate::modules::{Chosen, Followed, Reason, note_wanted_rights};
use crate::startup::Phase;
use crate::upload::UploadFile;
use crate::{Event, LevelError, PluginError, PreparedPlugin, Server};

const MAX_WAITING_SWAPS: usize = 32;
/// An rcon tool gives up on a reply after a moment, so a slow compile is announced first.
const RCON_PATIENCE: Duration = Duration::from_millis(1500);

/// Reads and compiles a module, which may take seconds.
pub type CompileJob = fragbox_hosting::CompileJob<Compiled>;

/// What a [`CompileJob`] gives.
pub struct Compiled(pub(crate) Product);

pub(crate) enum Product {
    Game(Result<Option<Chosen>, LoadError>),
    Plugin(Asker, Result<PreparedPlugin, PluginError>),
}

/// Why the old game plays on, untouched.
#[derive(Debug, thiserror::Error)]
pub enum SwapError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Restart(#[from] LevelError),
    #[error("there is no previous module")]
    NoPrevious,
    #[error("another was chosen while {0} was being compiled")]
    Overtaken(Arc<str>),
    #[error("a live swap would take over four times sv_memoryLimit; swap FILE restart needs less")]
    NoRoom,
    #[error("the running module faulted while saving its state; swap FILE restart does without it")]
    FaultOnSaving,
    #[error("{origin} cannot take the match over: {reason}")]
    StateRefused { origin: Arc<str>, reason: BString },
    #[error("{origin} faulted while taking the match over: {fault}")]
    FaultOnTakingOver { origin: Arc<str>, fault: Fault },
}

/// A swap that did not happen. It displays as the line that is logged.
#[derive(Debug, thiserror::Error)]
#[error("swap refused: {why}{}", playing_on.as_ref().map_or(String::new(), |origin| format!("; {origin} plays on")))]
pub struct RefusedSwap {
    pub why: SwapError,
    playing_on: Option<Arc<str>>,
}

/// Who is told how a swap went, besides the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asker {
    /// The commands after it wait for the outcome.
    Console,
    Rcon(SocketAddr),
    /// The host, because a module's file may have changed. Nothing happens if it has not.
    Host,
}

/// How the new module gets the match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// With the present state, if both modules can hand one over. If it does not fit, there is no swap.
    Live,
    Restart,
    /// By a restart if the state does not fit.
    LiveOrRestart,
}

impl Manner {
    pub fn asked(by_restart: bool) -> Self {
        if by_restart { Self::Restart } else { Self::Live }
    }
}

struct WaitingSwap {
    asker: Asker,
    manner: Manner,
    reassure_at: Option<Duration>,
    /// The operator has chosen another module while this one was being compiled.
    is_overtaken: bool,
}

/// The swaps whose modules are being compiled, oldest first.
#[derive(Default)]
pub(crate) struct WaitingSwaps(VecDeque<WaitingSwap>);

impl WaitingSwaps {
    pub fn hold_console(&self) -> bool {
        self.0.iter().any(|swap| swap.asker == Asker::Console)
    }

    /// The rcon tools that have waited long enough to be told that their swap is under way. Each is given once.
    pub fn take_impatient(&mut self, now: Duration) -> impl Iterator<Item = SocketAddr> {
        self.0.iter_mut().filter_map(move |swap| match (swap.asker, swap.reassure_at.take_if(|due| *due <= now)) {
            (Asker::Rcon(address), Some(_)) => Some(address),
            _ => None,
        })
    }

    pub fn overtake(&mut self) {
        for swap in &mut self.0 {
            swap.is_overtaken = true;
        }
    }
}

impl Server {
    /// After a change of map, takes up a module whose file has been replaced, as an operator would expect.
    pub(crate) fn look_for_newer_module(&mut self) {
        let waiting = &mut self.modules.waiting.0;
        // A map that has only just begun has no state that is worth a refusal.
        for swap in waiting.iter_mut().filter(|swap| swap.asker == Asker::Host) {
            swap.manner = Manner::LiveOrRestart;
        }
        if waiting.is_empty() && self.modules.follows_a_file() && matches!(self.phase, Phase::Running) {
            self.request_swap(Asker::Host, Manner::LiveOrRestart, self.modules.look_at_files(false));
        }
    }

    /// The file on disk that [`Server::handle_module_change`] would read.
    pub fn module_file(&self) -> Option<PathBuf> {
        self.modules.configured_file(self.machine.content())
    }

    /// Swaps to the file that the match started with, if it has changed.
    pub fn handle_module_change(&mut self) {
        self.request_swap(Asker::Host, Manner::Live, self.modules.look_at_files(true));
    }

    /// Changes [`crate::Config::game`], and swaps to it.
    pub fn choose_module(&mut self, choice: Choice) {
        self.modules.configure(choice);
        self.handle_module_change();
    }

    /// Makes uploaded modules outlast the match: the game in a file that is this match's alone, and plugins in a folder beside
    /// it. Call it before the first map.
    pub fn keep_uploads_in(&mut self, file: PathBuf) {
        self.plugins.uploads.folder = Some(file.with_added_extension("plugins"));
        self.modules.upload_file = Some(UploadFile(file));
    }

    pub(crate) fn swap_to_named(&mut self, name: &Path, asker: Asker, by_restart: bool) {
        // A file on disk could be another match's.
        if self.is_confined && self.storage.is_file(name) && self.module_file().is_none_or(|own| own != name) {
            let line = "swap refused: this match takes only its own module, or one from its search path";
            return self.machine.output().error(Source::Swap, line);
        }
        self.start_fallback_map();
        let choice = Choice::Named(name.to_owned());
        self.request_swap(asker, Manner::asked(by_restart), move |workshop| {
            let found = workshop.find(&choice)?;
            let reason = Reason::Swapped(Followed { choice, seen: Some(found.hash()) });
            Ok(Some(Chosen { module: workshop.load(found)?, reason }))
        });
    }

    fn request_swap(
        &mut self,
        asker: Asker,
        manner: Manner,
        work: impl FnOnce(&Workshop) -> Result<Option<Chosen>, LoadError> + Send + 'static,
    ) {
        if self.modules.waiting.0.len() >= MAX_WAITING_SWAPS {
            let line = format_args!("swap refused: {MAX_WAITING_SWAPS} others are waiting to be compiled");
            return self.machine.output().error(Source::Swap, line);
        }
        let workshop = self.modules.workshop(self.machine.content().clone(), self.module());
        let reassure_at = Some(self.now + RCON_PATIENCE);
        self.modules.waiting.0.push_back(WaitingSwap { asker, manner, reassure_at, is_overtaken: false });
        self.pass.reply_later = matches!(asker, Asker::Rcon(_));
        let (stores, table) = (self.stores.clone(), self.games_table());
        self.events.push_back(Event::Compile(CompileJob::new(move || {
            let chosen = work(&workshop);
            if let Ok(Some(Chosen { module, .. })) = &chosen
                && module.program.info().wants_store()
            {
                // So that the swap finds it in memory. A failure is reported then.
                _ = stores.open(&table);
            }
            Compiled(Product::Game(chosen))
        })));
    }

    /// Takes the result of the oldest [`Event::Compile`], and makes the swap.
    pub fn handle_compiled(&mut self, now: Duration, compiled: Compiled) {
        self.now = self.now.max(now);
        let compiled = match compiled.0 {
            Product::Game(chosen) => chosen,
            Product::Plugin(asker, prepared) => return self.take_compiled_plugin(asker, prepared),
        };
        let Some(WaitingSwap { asker, manner, is_overtaken, .. }) = self.modules.waiting.0.pop_front() else { return };
        let will_be_retried = compiled.is_ok() && !is_overtaken && asker == Asker::Host && manner == Manner::Live;
        let outcome = match compiled {
            Ok(None) => return,
            Ok(Some(chosen)) if is_overtaken => Err(SwapError::Overtaken(chosen.module.origin)),
            Ok(Some(chosen)) => self.obey_choice(chosen, manner),
            Err(cause) => Err(cause.into()),
        };
        let outcome = self.log_swap(outcome);
        if outcome.is_err() && will_be_retried {
            self.machine.output().info(Source::Swap, "The next map will try it again, and needs no state.");
        }
        if let Asker::Rcon(address) = asker {
            let line = outcome.unwrap_or_else(|refused| refused.to_string());
            self.net.outbox.print(address, format!("{line}\n").as_bytes());
        }
    }

    fn log_swap(&mut self, outcome: Result<String, SwapError>) -> Result<String, RefusedSwap> {
        let outcome =
            outcome.map_err(|why| RefusedSwap { why, playing_on: self.module().map(|old| old.origin.clone()) });
        match &outcome {
            Ok(news) => self.machine.output().info(Source::Swap, news),
            Err(refused) => self.machine.output().error(Source::Swap, refused),
        }
        outcome
    }

    /// Replaces the game's code between two frames, or `by_restart` with a restart of the map. Gives a line of news.
    pub fn swap(&mut self, module: Module, by_restart: bool) -> Result<String, SwapError> {
        self.swap_now(Chosen { module, reason: Reason::Given }, Manner::asked(by_restart))
    }

    /// Swaps to a module that has no file on this machine, and may have been refused already. With
    /// [`Server::keep_uploads_in`] it outlasts the match. Either outcome is the line that was logged.
    pub fn swap_to_upload(
        &mut self,
        now: Duration,
        module: Result<Module, LoadError>,
        source: fragbox_module::Source,
        by_restart: bool,
    ) -> Result<String, RefusedSwap> {
        self.advance_to(now);
        let outcome = match module {
            Ok(module) => self.swap_now(Chosen { module, reason: Reason::Uploaded(source) }, Manner::asked(by_restart)),
            Err(cause) => Err(cause.into()),
        };
        self.log_swap(outcome)
    }

    /// Swaps to the previous module. Either outcome is the line that was logged.
    pub fn swap_to_previous(&mut self, now: Duration) -> Result<String, RefusedSwap> {
        self.advance_to(now);
        self.roll_back()
    }

    /// The `rollback` command.
    pub(crate) fn roll_back(&mut self) -> Result<String, RefusedSwap> {
        let outcome = match self.modules.for_rollback(self.machine.content()) {
            Some(previous) => self.swap_now(previous, Manner::Live),
            None => Err(SwapError::NoPrevious),
        };
        self.log_swap(outcome)
    }

    /// For a module that is ready, and so goes ahead of any that were asked for earlier.
    fn swap_now(&mut self, chosen: Chosen, manner: Manner) -> Result<String, SwapError> {
        let news = self.obey_choice(chosen, manner)?;
        self.modules.waiting.overtake();
        Ok(news)
    }

    /// Gives the match back to the module that had it earlier on this map, since the present one keeps faulting.
    /// False if there is none, or it cannot take it.
    pub(crate) fn go_back_after_faults(&mut self) -> bool {
        let Some(previous) = self.modules.for_ladder() else { return false };
        let line = format!("fault: it keeps faulting; going back to {}", previous.module.origin);
        self.machine.output().error(Source::Fault, line);
        let outcome = self.install(previous, Manner::LiveOrRestart);
        let has_worked = outcome.is_ok();
        self.modules.note_going_back(has_worked);
        match outcome.map(|news| self.with_upload_stored(news)) {
            Ok(news) => self.machine.output().info(Source::Swap, news),
            Err(cause) => self.machine.output().error(Source::Fault, format_args!("fault: could not go back: {cause}")),
        }
        has_worked
    }

    fn obey_choice(&mut self, chosen: Chosen, manner: Manner) -> Result<String, SwapError> {
        let news = self.install(chosen, manner)?;
        self.ladder.forgive();
        self.modules.note_obeyed(self.machine.content(), self.now);
        Ok(self.with_upload_stored(news))
    }

    fn with_upload_stored(&self, news: String) -> String {
        match self.modules.store_upload(self.machine.content()) {
            Some(warning) => format!("{news}; warning: {warning}"),
            None => news,
        }
    }

    fn install(&mut self, chosen: Chosen, manner: Manner) -> Result<String, SwapError> {
        let module = chosen.module.clone();
        if module.program.info().is_plugin() {
            return Err(LoadError::Plugin(module.origin).into());
        }
        let name = format!("{} ({})", module.origin, module.hash());
        let Some(old) = self.module().cloned() else {
            self.modules.choose_for_next_map(chosen);
            return Ok(format!("swapped to {name}, which will start with the next map"));
        };
        let why_restart = match [&old, &module].into_iter().find(|it| !it.swaps_live()) {
            _ if manner == Manner::Restart => Some("as asked".to_owned()),
            _ if !self.is_playing() || self.machine.is_lost() => Some("since the game had stopped".to_owned()),
            Some(unable) => Some(format!("since {} cannot save and restore its state", unable.origin)),
            None => match self.swap_live(&old, &module) {
                Ok(()) => None,
                Err(cause) if manner == Manner::LiveOrRestart => Some(format!("since {cause}")),
                Err(cause) => return Err(cause),
            },
        };
        let news = match why_restart {
            Some(why) => {
                self.modules.is_swapping = true;
                let outcome = self.restart_map(module.clone());
                self.modules.is_swapping = false;
                outcome?;
                format!("swapped to {name} by a map restart, {why}")
            }
            None => format!("swapped to {name}, live"),
        };
        self.events.extend(self.modules.replace(chosen).map(Event::Retired));
        let (state, output) = self.machine.state_and_output();
        note_wanted_rights(&module, &state.cvars, output);
        Ok(news)
    }

    fn swap_live(&mut self, old: &Module, module: &Module) -> Result<(), SwapError> {
        if !self.machine.has_spare_share() {
            return Err(SwapError::NoRoom);
        }
        self.step(Input::Save).ok_or(SwapError::FaultOnSaving)?;
        if !self.machine.has_spare_share() {
            self.machine.forget_saved_state();
            return Err(SwapError::NoRoom);
        }
        // A new build of the same mod does not start afresh, so it needs the rotation that the old one set up.
        let [old_name, new_name] = [old, module].map(|it| it.program.info().manifest.as_ref().map(|it| &it.name));
        let planted = if old_name == new_name { Planted::default() } else { self.planted_in_rotation() };
        let origin = module.origin.clone();
        self.open_games_store(module);
        match self.apply(Step::Swap(module.clone())) {
            Ok(Reply::Done) => {
                planted.take_back(self.machine.cvars_mut());
                self.buffer.bequeath(Author::GAME);
                self.deliver_effects();
                self.note_lacking_services();
                Ok(())
            }
            Ok(Reply::Refused(reason)) => Err(SwapError::StateRefused { origin, reason }),
            Err(incident) => {
                let fault = incident.fault.clone();
                self.report_fault(*incident, "the swap does not happen");
                Err(SwapError::FaultOnTakingOver { origin, fault })
            }
        }
    }

    pub(crate) fn planted_in_rotation(&self) -> Planted {
        Planted::find(self.machine.cvars(), &self.modules.cvars_at_arrival, self.rotation.operators_next())
    }

    /// Ends a companion, with the commands that it has queued. False if there is none of that name.
    pub(crate) fn remove_companion(&mut self, name: ModuleName) -> bool {
        let was_there = matches!(self.apply(Step::Remove(name)), Ok(Reply::Done));
        if was_there {
            self.forget_text_and_deeds_of(name);
        }
        was_there
    }

    pub(crate) fn forget_text_and_deeds_of(&mut self, companion: ModuleName) {
        self.buffer.drop_text_of(Author::Module(companion));
        self.forget_deeds_of(companion);
    }
}
