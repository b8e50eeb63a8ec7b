//! The cgame: choosing it, calling it, swapping it, and what happens when it faults.

mod compile;
mod time_spent;
mod traps;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
pub use compile::{CompileJob, Compiled};
use fragbox_abi::CallWords;
use fragbox_abi::cgame::{Catcher, CgameCall};
use fragbox_console::{Author, Source};
use fragbox_hosting::handover::{self, Reply};
use fragbox_hosting::traps::Guest;
use fragbox_hosting::{Finder, Found, LoadError, Module, Running, Workshop};
use fragbox_module::Fault;
use time_spent::TimeSpent;

use crate::host::{Call, Host, KnownSize, Resources};
use crate::{Choice, Client, Event};

/// How many times the budget of an ordinary call one may take that loads a level.
const LOADING_FACTOR: u32 = 30;
/// A cgame that faults so often in a minute is given up.
const MAX_FAULTS: usize = 3;
/// How long the window must keep a new size before a cgame is started again for it.
const RESIZE_PAUSE: Duration = Duration::from_millis(300);

/// Why a swap starts the new cgame from nothing.
#[derive(Debug, thiserror::Error)]
enum StateLost {
    #[error("no state can be handed over")]
    NotSaved,
    #[error("the hand-over faulted: {0}")]
    Faulted(#[from] Fault),
    #[error("the state does not fit: {0}")]
    Refused(BString),
}

pub(crate) struct Cgame {
    choice: Choice,
    finder: Finder,
    /// It outlives its level, so that the next need not compile it again.
    module: Option<Module>,
    /// The one before the last swap.
    previous: Option<Module>,
    running: Option<Running>,
    /// Counts jobs, so that the result of one that has been overtaken is ignored.
    job_number: u64,
    /// Whether a level waits for a job.
    is_loading: bool,
    /// Whether the module is to be started at the end of the next tic.
    is_start_due: bool,
    faults: Vec<Duration>,
    pub time_spent: TimeSpent,
    pub resized_at: Duration,
}

impl Cgame {
    pub fn new(choice: Choice, finder: Finder) -> Self {
        Self {
            choice,
            finder,
            module: None,
            previous: None,
            running: None,
            job_number: 0,
            is_loading: false,
            is_start_due: false,
            faults: Vec::new(),
            time_spent: TimeSpent::default(),
            resized_at: Duration::ZERO,
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }
}

impl Client {
    /// Runs `calls` on an instance within the budget for a `call`, and then keeps or undoes what it wrote to files.
    fn enter<T>(
        &mut self,
        running: &mut Running,
        call: CgameCall,
        calls: impl FnOnce(&mut Host, Guest, &CallWords) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.settle_cvars();
        let is_loading = matches!(call, CgameCall::Init { .. } | CgameCall::RestoreState);
        let factor = if is_loading { LOADING_FACTOR } else { 1 };
        let (_, mut entrance) = running.open(self.host.account.limits.call_budget.map(|budget| budget * factor));
        self.host.call.loading_screen = matches!(call, CgameCall::Init { .. }).then_some(i32::MIN);
        let started = self.host.clock.milliseconds();
        let answer = calls(&mut self.host, &mut entrance, &call.to_words());
        self.host.context().settle_files(answer.is_ok() || matches!(call, CgameCall::Shutdown));
        let time = self.time_since(started);
        self.cgame.time_spent.note_call(time, is_loading);
        answer
    }

    fn call(&mut self, running: &mut Running, call: CgameCall) -> Result<i32, Fault> {
        self.enter(running, call, |host, guest, words| guest.reenter(host, words))
    }

    /// `None` if there is no cgame, it has had its turn, or it faults.
    pub(crate) fn call_cgame(&mut self, call: CgameCall) -> Option<i32> {
        if self.has_cgame_had_its_turn() && !matches!(call, CgameCall::DrawFrame { .. }) {
            return None;
        }
        let mut running = self.cgame.running.take()?;
        match self.call(&mut running, call) {
            Ok(answer) => {
                self.cgame.running = Some(running);
                Some(answer)
            }
            Err(fault) => {
                self.recover(&fault);
                None
            }
        }
    }

    /// Finds the cgame for a level whose content is in use.
    pub(crate) fn load_cgame(&mut self) -> Result<(), LoadError> {
        self.cgame.is_loading = true;
        let found = self.cgame.finder.find(&self.host.content, &self.cgame.choice)?;
        match (found, self.cgame.module.clone()) {
            (Found::Ready(module), _) => self.take_module(module),
            (found, Some(last)) if found.hash() == last.hash() => self.take_module(last),
            (found, _) => self.compile(self.cgame.choice.clone(), found, None),
        }
        Ok(())
    }

    fn compile(&mut self, choice: Choice, found: Found, swap: Option<PathBuf>) {
        self.cgame.job_number += 1;
        let number = self.cgame.job_number;
        let workshop = Workshop {
            finder: self.cgame.finder.clone(),
            content: Arc::new(self.host.content.clone()),
            loaded: Vec::new(),
        };
        let job = CompileJob::new(move || Compiled::new(&workshop, &choice, found, number, swap));
        self.announce(Event::Compile(job));
    }

    /// Replaces the cgame, now and on later levels. The old one runs on while this one compiles.
    pub fn swap_to(&mut self, path: PathBuf) -> Result<(), LoadError> {
        let choice = Choice::Named(path.clone());
        let found = self.cgame.finder.find(&self.host.content, &choice)?;
        self.compile(choice, found, Some(path));
        Ok(())
    }

    pub fn handle_compiled(&mut self, compiled: Compiled) {
        if compiled.job_number != self.cgame.job_number {
            return;
        }
        let complaint = compiled.complaint();
        let Some(module) = compiled.module else {
            if self.cgame.is_loading {
                self.fail(complaint);
            } else {
                self.host.output.error(Source::Swap, format_args!("swap failed: {complaint}"));
            }
            return;
        };
        if !complaint.is_empty() {
            self.host.output.warn(Source::Swap, complaint);
        }
        if let Some(path) = compiled.swap {
            self.cgame.choice = Choice::Named(path);
        }
        self.take_module(module);
    }

    fn take_module(&mut self, module: Module) {
        let name = format!("{}, hash {}", module.origin, module.hash());
        let previous = self.cgame.module.replace(module.clone());
        self.cgame.faults.clear();
        if self.cgame.is_loading {
            self.host.output.info(Source::Swap, format_args!("cgame: {name}"));
            return self.restart_cgame();
        } else if self.level_time().is_none() && !self.cgame.is_running() {
            return self.host.output.info(Source::Swap, format_args!("cgame: {name}, from the next level"));
        }
        self.cgame.previous = previous;
        match self.hand_over(&module) {
            Ok(()) => self.host.output.info(Source::Swap, format_args!("swapped the cgame: {name}")),
            Err(why) => {
                self.host
                    .output
                    .info(Source::Swap, format_args!("swapped the cgame: {name}; it starts afresh, since {why}"));
                self.restart_cgame();
            }
        }
    }

    /// Moves the running cgame's state into a new module.
    fn hand_over(&mut self, module: &Module) -> Result<(), StateLost> {
        let both_can = |old: &mut Running| old.module().swaps_live() && module.swaps_live();
        let mut old = self.cgame.running.take_if(both_can).ok_or(StateLost::NotSaved)?;
        self.host.call = Call::default();
        self.enter(&mut old, CgameCall::SaveState, handover::save)?;
        let mut new = Running::start(module, self.host.account.limits.memory_limit)?;
        let reply = self.enter(&mut new, CgameCall::RestoreState, |host, new, restore| {
            handover::take_over(host, new, [restore, &CgameCall::SwappedIn.to_words()], |_, _| Ok(()))
        })?;
        if let Reply::Refused(reason) = reply {
            return Err(StateLost::Refused(reason));
        }
        self.cgame.running = Some(new);
        self.host.call = Call::default();
        Ok(())
    }

    /// `vid_restart`: reads every image, model and sound again. The cgame holds their handles, so it starts afresh,
    /// which is also how the players of old mods have a changed setting take effect.
    #[doc(alias = "CL_Vid_Restart_f")]
    pub fn reload_media(&mut self) {
        if self.cgame.is_running() {
            self.restart_cgame();
            self.forget_media();
            self.host.output.info(Source::Swap, "reloading the images, models and sounds");
        }
    }

    fn restart_cgame(&mut self) {
        self.shut_down();
        self.cgame.is_start_due = true;
    }

    /// Starting may take long, so it happens once in a turn at most, and after the player's commands have run.
    pub(crate) fn start_cgame_if_due(&mut self) {
        if self.is_cgame_resting() {
            return;
        }
        let is_stale =
            matches!(self.host.resources.known_size, KnownSize::Once(size) if size != self.host.screen.size());
        if is_stale && self.cgame.is_running() && self.now >= self.cgame.resized_at + RESIZE_PAUSE {
            self.restart_cgame();
        }
        if std::mem::take(&mut self.cgame.is_start_due) {
            self.start_cgame();
        }
    }

    /// Starts the module from nothing, at whatever point the level has reached.
    #[doc(alias = "CL_InitCGame")]
    fn start_cgame(&mut self) {
        let (Some(module), Some(client)) = (self.cgame.module.clone(), self.host.feed.client) else { return };
        self.forget_cgame();
        self.host.resources.is_qvm = module.program.info().is_qvm;
        self.host.begin_picture();
        let message = self.host.feed.message_before(self.level_time().unwrap_or(0));
        let call = CgameCall::Init { message, command: self.host.feed.fetched_command, client };
        let started = Running::start(&module, self.host.account.limits.memory_limit);
        match started.and_then(|mut running| self.call(&mut running, call).map(|_| running)) {
            Ok(running) => self.cgame.running = Some(running),
            Err(fault) => return self.recover(&fault),
        }
        if std::mem::take(&mut self.cgame.is_loading) {
            self.finish_level();
        }
    }

    /// Goes back to the module before a swap, or else starts this one again. The connection stays.
    fn recover(&mut self, fault: &Fault) {
        self.host.output.error(Source::Fault, format_args!("^1the cgame has faulted: {fault}"));
        for frame in &fault.backtrace {
            self.host.output.error(Source::Fault, format_args!("    {frame}"));
        }
        self.forget_cgame();
        self.host.begin_picture();
        self.cgame.faults.retain(|&then| self.now < then + Duration::from_secs(60));
        self.cgame.faults.push(self.now);
        if let Some(previous) = self.cgame.previous.take() {
            self.host.output.error(Source::Fault, format_args!("going back to the cgame {}", previous.origin));
            self.cgame.module = Some(previous);
        } else if self.cgame.is_loading
            || (self.cgame.faults.len() >= MAX_FAULTS && matches!(self.cgame.choice, Choice::Search))
        {
            return self.fail(format!("the cgame has faulted: {fault}"));
        } else if self.cgame.faults.len() >= MAX_FAULTS {
            return self
                .host
                .output
                .error(Source::Fault, "The cgame is stopped. The connection stays, so that swap can mend it.");
        }
        self.restart_cgame();
    }

    fn shut_down(&mut self) {
        if let Some(mut running) = self.cgame.running.take()
            && let Err(fault) = self.call(&mut running, CgameCall::Shutdown)
        {
            self.host.output.error(Source::Fault, format_args!("the cgame has faulted as it shut down: {fault}"));
        }
    }

    /// Ends the level's cgame.
    #[doc(alias = "CL_ShutdownCGame")]
    pub(crate) fn stop_cgame(&mut self) {
        self.shut_down();
        self.forget_cgame();
        self.host.account.usage.reset();
        self.host.input.release_buttons();
        if std::mem::take(&mut self.cgame.is_loading) {
            self.cgame.job_number += 1;
        }
        self.cgame.previous = None;
        self.cgame.is_start_due = false;
    }

    /// Drops all that an instance has left behind.
    fn forget_cgame(&mut self) {
        let host = &mut self.host;
        host.resources = Resources::default();
        host.call = Call::default();
        host.account.disk.start_afresh(&mut host.output);
        host.buffer.discard(|from| from.starter.is_module());
        host.buffer.wait(Author::CGAME, 0);
        host.catcher.remove(Catcher::CGAME);
        host.mixer.loops.clear();
        host.screen.clear_static_entities();
    }

    pub(crate) fn describe_cgame(&mut self) {
        let Some(running) = &self.cgame.running else { return self.say("No cgame is running") };
        let module = running.module();
        self.host.output.line(format_args!("cgame: {}, hash {}", module.origin, module.hash()));
        self.host.output.line(format_args!("static entities: {}", self.host.feed.statics.len()));
    }
}
