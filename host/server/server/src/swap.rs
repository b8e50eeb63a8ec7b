//! Changing the module mid-match.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use fragbox_assets::SearchPath;

use crate::choice::{Chosen, Finder, Followed, Reason};
use crate::content::GameChoice;
use crate::game::Module;
use crate::game::step::{Input, Reply, Step};
use crate::startup::Phase;
use crate::{Event, Server};

const MAX_WAITING_SWAPS: usize = 32;
/// An rcon tool gives up on a reply after a moment, so a slow compile is announced first.
const RCON_PATIENCE: Duration = Duration::from_millis(1500);

/// Reads and compiles a module, which may take seconds.
pub struct CompileJob(Box<dyn FnOnce() -> Compiled + Send>);

/// What a [`CompileJob`] gives.
pub struct Compiled(Result<Option<Chosen>, String>);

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

    pub fn overtake(&mut self) {
        self.0.iter_mut().for_each(|swap| swap.is_overtaken = true);
    }
}

/// What a job has to work with, off the match's thread.
struct Workshop<'a> {
    finder: &'a Finder,
    content: &'a SearchPath,
    loaded: &'a [Module],
}

impl Server {
    /// After a change of map, takes up a module whose file has been replaced, as an operator would expect.
    pub(crate) fn look_for_newer_module(&mut self) {
        // A map that has only just begun has no state that is worth a refusal.
        let waiting = &mut self.modules.waiting.0;
        waiting.iter_mut().filter(|swap| swap.asker == Asker::Host).for_each(|it| it.manner = Manner::LiveOrRestart);
        let is_file = !matches!(self.modules.configured.choice, GameChoice::Program(_));
        if is_file && self.phase == Phase::Running && waiting.is_empty() {
            self.look_at_files(Manner::LiveOrRestart);
        }
    }

    /// Swaps to the file that the match started with, if it has changed.
    pub fn handle_module_change(&mut self) {
        self.look_at_files(Manner::Live);
    }

    /// Changes [`crate::Config::game`], and swaps to it.
    pub fn choose_module(&mut self, choice: GameChoice) {
        self.modules.configured = Followed { choice, seen: None };
        self.modules.given_up = None;
        self.modules.waiting.overtake();
        self.handle_module_change();
    }

    /// Swaps if the configured file has changed, or else the one that `swap` named.
    fn look_at_files(&mut self, manner: Manner) {
        let reason = self.modules.current.as_ref().map_or(Reason::Configured, |current| current.reason.clone());
        let (configured, given_up) = (self.modules.configured.clone(), self.modules.given_up);
        self.request_swap(Asker::Host, manner, move |Workshop { finder, content, loaded }| {
            let is_news = |file: &Followed, hash| ![file.seen, given_up].contains(&Some(hash));
            match finder.find(content, &configured.choice) {
                Ok(found) if is_news(&configured, found.hash()) => {
                    return Ok(Some(Chosen { module: finder.load(found, loaded)?, reason: Reason::Configured }));
                }
                // While another module runs, it is no matter that this one's file has gone.
                Err(cause) if manner == Manner::Live || matches!(reason, Reason::Configured) => return Err(cause),
                _ => {}
            }
            let Reason::Swapped(file) = reason else { return Ok(None) };
            match finder.find(content, &file.choice) {
                Ok(found) if is_news(&file, found.hash()) => {
                    let reason = Reason::Swapped(Followed { seen: Some(found.hash()), ..file });
                    Ok(Some(Chosen { module: finder.load(found, loaded)?, reason }))
                }
                _ => Ok(None),
            }
        });
    }

    pub(crate) fn swap_to_named(&mut self, name: &Path, asker: Asker, by_restart: bool) {
        if self.is_out_of_reach(name) {
            return self.say("swap refused: this match takes only its own module, or one from its search path");
        }
        self.start_fallback_map();
        let choice = GameChoice::Named(name.to_owned());
        self.request_swap(asker, Manner::asked(by_restart), move |Workshop { finder, content, loaded }| {
            let found = finder.find(content, &choice)?;
            let reason = Reason::Swapped(Followed { choice, seen: Some(found.hash()) });
            Ok(Some(Chosen { module: finder.load(found, loaded)?, reason }))
        });
    }

    fn request_swap(
        &mut self,
        asker: Asker,
        manner: Manner,
        work: impl FnOnce(Workshop) -> Result<Option<Chosen>, String> + Send + 'static,
    ) {
        if self.modules.waiting.0.len() >= MAX_WAITING_SWAPS {
            return self.say(format_args!("swap refused: {MAX_WAITING_SWAPS} others are waiting to be compiled"));
        }
        let loaded: Vec<_> = self.module().into_iter().chain(self.modules.previous()).cloned().collect();
        let (finder, content) = (self.modules.finder.clone(), self.game.outside.disk.content.clone());
        let job = move || Compiled(work(Workshop { finder: &finder, content: &content, loaded: &loaded }));
        let reassure_at = Some(self.now + RCON_PATIENCE);
        self.modules.waiting.0.push_back(WaitingSwap { asker, manner, reassure_at, is_overtaken: false });
        self.pass.reply_later = matches!(asker, Asker::Rcon(_));
        self.events.push_back(Event::Compile(CompileJob(Box::new(job))));
    }

    pub(crate) fn reassure_waiting_rcon(&mut self) {
        for swap in &mut self.modules.waiting.0 {
            if let (Asker::Rcon(address), Some(_)) = (swap.asker, swap.reassure_at.take_if(|due| *due <= self.now)) {
                self.net.outbox.print(address, b"swap: compiling; the outcome will follow\n");
            }
        }
    }

    /// Takes the result of the oldest [`Event::Compile`], and makes the swap.
    pub fn handle_compiled(&mut self, now: Duration, compiled: Compiled) {
        self.now = self.now.max(now);
        let Some(WaitingSwap { asker, manner, is_overtaken, .. }) = self.modules.waiting.0.pop_front() else { return };
        let Some(compiled) = compiled.0.transpose() else { return };
        let will_be_retried = compiled.is_ok() && !is_overtaken && asker == Asker::Host && manner == Manner::Live;
        let outcome = compiled.and_then(|chosen| match is_overtaken {
            true => Err(format!("another was chosen while {} was being compiled", chosen.module.origin)),
            false => self.obey_choice(chosen, manner),
        });
        let is_refused = outcome.is_err();
        let line = self.swap_report(outcome);
        self.say(&line);
        if is_refused && will_be_retried {
            self.say("The next map will try it again, and needs no state.");
        }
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
        self.swap_now(Chosen { module, reason: Reason::Given }, Manner::asked(by_restart))
    }

    /// For a module that is ready, and so goes ahead of any that were asked for earlier.
    pub(crate) fn swap_now(&mut self, chosen: Chosen, manner: Manner) -> Result<String, String> {
        let news = self.obey_choice(chosen, manner)?;
        self.modules.waiting.overtake();
        Ok(news)
    }

    /// The `rollback` command.
    pub(crate) fn roll_back(&mut self) -> Result<String, String> {
        let mut previous = self.way_back().ok_or("there is no previous module")?;
        if let Reason::Swapped(file) = &mut previous.reason {
            self.modules.finder.catch_up(&self.game.outside.disk.content, file);
        }
        self.swap_now(previous, Manner::Live)
    }

    fn way_back(&self) -> Option<Chosen> {
        let mut previous = self.modules.previous.clone()?;
        // The configured file may have moved on from it.
        if matches!(previous.reason, Reason::Configured) && self.modules.configured.seen != Some(previous.hash()) {
            previous.reason = Reason::Given;
        }
        Some(previous)
    }

    /// Gives the match back to the module that had it earlier on this map, since the present one keeps faulting.
    /// False if there is none, or it cannot take it.
    pub(crate) fn go_back_after_faults(&mut self) -> bool {
        let (Some(previous), Some(_)) = (self.way_back(), self.modules.swapped_at) else { return false };
        self.say(format_args!("fault: it keeps faulting; going back to {}", previous.module.origin));
        let failing = self.modules.current.as_ref().map(Chosen::hash);
        let outcome = self.install(previous, Manner::LiveOrRestart);
        // The module that failed is nothing to go back to.
        self.modules.previous = None;
        match outcome {
            Ok(news) => {
                self.modules.given_up = failing;
                self.say(self.with_upload_stored(news));
                true
            }
            Err(cause) => {
                self.say(format_args!("fault: could not go back: {cause}"));
                false
            }
        }
    }

    fn obey_choice(&mut self, chosen: Chosen, manner: Manner) -> Result<String, String> {
        let (hash, is_configured) = (chosen.hash(), matches!(chosen.reason, Reason::Configured));
        let news = self.install(chosen, manner)?;
        self.ladder.forgive();
        let modules = &mut self.modules;
        modules.swapped_at = Some(self.now);
        modules.given_up = None;
        if is_configured {
            modules.configured.seen = Some(hash);
        } else {
            // A file that was replaced before this choice must not undo it at the next map.
            modules.finder.catch_up(&self.game.outside.disk.content, &mut modules.configured);
        }
        Ok(self.with_upload_stored(news))
    }

    fn with_upload_stored(&self, news: String) -> String {
        match self.store_upload() {
            Some(warning) => format!("{news}; {warning}"),
            None => news,
        }
    }

    fn install(&mut self, chosen: Chosen, manner: Manner) -> Result<String, String> {
        let module = chosen.module.clone();
        let name = format!("{} ({})", module.origin, chosen.hash());
        let Some(old) = self.module().cloned() else {
            self.modules.current = Some(chosen);
            self.modules.mod_folders = None;
            return Ok(format!("swapped to {name}, which will start with the next map"));
        };
        let why_restart = match [&old, &module].into_iter().find(|it| !it.program.info().swaps_live()) {
            _ if manner == Manner::Restart => Some("as asked".to_owned()),
            _ if !self.is_playing() || self.game.is_lost() => Some("since the game had stopped".to_owned()),
            Some(mute) => Some(format!("since {} cannot save and restore its state", mute.origin)),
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
                outcome.map(|()| format!("swapped to {name} by a map restart, {why}"))?
            }
            None => format!("swapped to {name}, live"),
        };
        let displaced = self.modules.current.replace(chosen);
        let retired = std::mem::replace(&mut self.modules.previous, displaced);
        self.events.extend(retired.map(|retired| Event::Retired(retired.module)));
        self.note_wanted_rights(&module);
        Ok(news)
    }

    fn swap_live(&mut self, old: &Module, module: &Module) -> Result<(), String> {
        let no_room =
            || "a live swap would take over four times sv_memoryLimit; swap FILE restart needs less".to_owned();
        if !self.game.has_spare_share() {
            return Err(no_room());
        }
        if self.step(Input::Save).is_none() {
            return Err(
                "the running module faulted while saving its state; swap FILE restart does without it".to_owned()
            );
        }
        if !self.game.has_spare_share() {
            self.game.saved = Vec::new();
            return Err(no_room());
        }
        // A new build of the same mod does not start afresh, so it needs the rotation that the old one set up.
        let [old_name, new_name] = [old, module].map(|it| it.program.info().manifest.as_ref().map(|it| &it.name));
        let planted = if old_name == new_name { Vec::new() } else { self.planted_in_rotation() };
        match self.game.apply(Step::Swap(module.clone())) {
            Ok(Reply::Done) => {
                self.restore_rotation(planted);
                self.buffer.bequeath();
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
}
