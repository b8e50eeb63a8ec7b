//! The cgame: choosing it, calling it, swapping it, and what happens when it faults.

mod pace;
mod source;
mod traps;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_abi::cgame::{Catcher, CgameCall};
use fragbox_abi::param::Text;
use fragbox_console::Author;
use fragbox_module::{Compiler, Fault, Instance, Program};
use pace::Pace;
pub use source::{CompileJob, Compiled};

use crate::host::{Call, Held, KnownSize};
use crate::{CgameChoice, Client, Event};

/// How many times the budget of an ordinary call one may take that loads a level.
const LOADING_FACTOR: u32 = 30;
/// A cgame that faults so often in a minute is given up.
const MAX_FAULTS: usize = 3;
/// How long the window must keep a new size before a cgame is started again for it.
const RESIZE_PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone)]
struct Module {
    program: Arc<dyn Program>,
    origin: String,
}

pub(crate) struct Cgame {
    choice: CgameChoice,
    built_in: &'static [u8],
    compiler: Option<Arc<dyn Compiler>>,
    /// It outlives its level, so that the next need not compile it again.
    module: Option<Module>,
    /// The one before the last swap.
    previous: Option<Module>,
    instance: Option<Box<dyn Instance>>,
    /// Counts jobs, so that the result of one that has been overtaken is ignored.
    job: u64,
    /// Whether a level waits for a job.
    is_loading: bool,
    /// Whether the module is to be started at the end of the next tic.
    is_start_due: bool,
    faults: Vec<Duration>,
    pub pace: Pace,
    pub resized: Duration,
}

impl Cgame {
    pub fn new(choice: CgameChoice, built_in: &'static [u8], compiler: Option<Arc<dyn Compiler>>) -> Self {
        Self {
            choice,
            built_in,
            compiler,
            module: None,
            previous: None,
            instance: None,
            job: 0,
            is_loading: false,
            is_start_due: false,
            faults: Vec::new(),
            pace: Pace::default(),
            resized: Duration::ZERO,
        }
    }

    pub fn is_running(&self) -> bool {
        self.instance.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }
}

impl Client {
    fn enter(&mut self, instance: &mut dyn Instance, call: CgameCall) -> Result<i32, Fault> {
        self.settle_cvars();
        let is_loading = matches!(call, CgameCall::Init { .. } | CgameCall::RestoreState | CgameCall::SwappedIn);
        let budget = self.host.limits.call_budget.map(|budget| budget * if is_loading { LOADING_FACTOR } else { 1 });
        self.host.call.loading_screen = matches!(call, CgameCall::Init { .. }).then_some(i32::MIN);
        let started = self.host.clock.milliseconds();
        let answer = instance.call(&mut self.host, &call.to_words(), budget);
        self.host.settle_files(answer.is_ok() || matches!(call, CgameCall::Shutdown));
        let time = self.time_since(started);
        self.cgame.pace.note_call(time, is_loading);
        answer
    }

    /// `None` if there is no cgame, it has had its turn, or it faults.
    pub(crate) fn call_cgame(&mut self, call: CgameCall) -> Option<i32> {
        if self.has_cgame_had_its_turn() && !matches!(call, CgameCall::DrawFrame { .. }) {
            return None;
        }
        let mut instance = self.cgame.instance.take()?;
        let answer = self.enter(&mut *instance, call);
        self.cgame.instance = answer.is_ok().then_some(instance);
        answer.map_err(|fault| self.recover(&fault)).ok()
    }

    /// Finds the cgame for a level whose content is in use.
    pub(crate) fn load_cgame(&mut self) -> Result<(), String> {
        self.cgame.is_loading = true;
        let files = match &self.cgame.choice {
            CgameChoice::Program(program) => {
                let module = Module { program: program.clone(), origin: "in memory".to_owned() };
                self.take_module(module);
                return Ok(());
            }
            CgameChoice::Named(path) => vec![source::named(path, &self.host.content, self.cgame.built_in)?],
            CgameChoice::Search => source::searched(&self.host.content, self.cgame.built_in)?,
        };
        match self.cgame.module.clone().filter(|module| blake3::hash(&files[0].bytes) == module.program.info().hash.0) {
            Some(module) => self.take_module(module),
            None => self.compile(files, None)?,
        }
        Ok(())
    }

    fn compile(&mut self, files: Vec<source::File>, chosen: Option<PathBuf>) -> Result<(), String> {
        let compiler = self.cgame.compiler.clone().ok_or("this client cannot compile a cgame")?;
        self.cgame.job += 1;
        self.announce(Event::Compile(CompileJob { compiler, files, chosen, number: self.cgame.job }));
        Ok(())
    }

    /// Replaces the cgame, now and on later levels. The old one runs on while this one compiles.
    pub fn swap_to(&mut self, path: PathBuf) -> Result<(), String> {
        let file = source::named(&path, &self.host.content, self.cgame.built_in)?;
        self.compile(vec![file], Some(path))
    }

    pub fn handle_compiled(&mut self, Compiled { number, chosen, refusals, module }: Compiled) {
        if number != self.cgame.job {
            return;
        }
        let refusal = refusals.join("; ");
        let Some(module) = module else {
            return if self.cgame.is_loading {
                self.fail(refusal)
            } else {
                self.say(format_args!("swap failed: {refusal}"))
            };
        };
        if !refusal.is_empty() {
            self.say(format_args!("warning: {refusal}"));
        }
        if let Some(path) = chosen {
            self.cgame.choice = CgameChoice::Named(path);
        }
        self.take_module(module);
    }

    fn take_module(&mut self, module: Module) {
        let name = format!("{}, hash {}", module.origin, module.program.info().hash);
        let previous = self.cgame.module.replace(module.clone());
        self.cgame.faults.clear();
        if self.cgame.is_loading {
            self.say(format_args!("cgame: {name}"));
            return self.restart_cgame();
        } else if self.level_time().is_none() && !self.cgame.is_running() {
            return self.say(format_args!("cgame: {name}, from the next level"));
        }
        let can_save = previous.as_ref().is_some_and(|old| old.program.info().swaps_live());
        self.cgame.previous = previous;
        match self.hand_over(&module, can_save) {
            Ok(()) => self.say(format_args!("swapped the cgame: {name}")),
            Err(why) => {
                self.say(format_args!("swapped the cgame: {name}; it starts afresh, since {why}"));
                self.restart_cgame();
            }
        }
    }

    /// Moves the running cgame's state into a new module.
    fn hand_over(&mut self, module: &Module, can_save: bool) -> Result<(), String> {
        let mut old = self
            .cgame
            .instance
            .take_if(|_| can_save && module.program.info().swaps_live())
            .ok_or("no state can be handed over")?;
        let failed = |fault: Fault| format!("the hand-over faulted: {fault}");
        self.host.call = Call::default();
        self.enter(&mut *old, CgameCall::SaveState).map_err(failed)?;
        let mut new = module.program.instantiate(self.host.limits.memory_limit).map_err(failed)?;
        let reason = self.enter(&mut *new, CgameCall::RestoreState).map_err(failed)?;
        if reason != 0 {
            let memory = new.memory();
            let reason = memory.text(Text(reason as u32)).map_err(failed)?;
            return Err(format!("the state does not fit: {}", reason[..reason.len().min(400)].as_bstr()));
        }
        self.enter(&mut *new, CgameCall::SwappedIn).map_err(failed)?;
        (self.cgame.instance, self.host.call) = (Some(new), Call::default());
        Ok(())
    }

    /// `vid_restart`, by which the players of old mods have a changed setting take effect.
    pub(crate) fn restart_running_cgame(&mut self) {
        if self.cgame.is_running() {
            self.restart_cgame();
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
        let is_stale = matches!(self.host.held.known_size, KnownSize::Once(size) if size != self.host.screen.size());
        if is_stale && self.cgame.is_running() && self.now >= self.cgame.resized + RESIZE_PAUSE {
            self.restart_cgame();
        }
        if std::mem::take(&mut self.cgame.is_start_due) {
            self.start_cgame();
        }
    }

    /// Starts the module from nothing, at whatever point the level has reached.
    fn start_cgame(&mut self) {
        let (Some(module), Some(client)) = (self.cgame.module.clone(), self.host.feed.client) else { return };
        self.forget_cgame();
        self.host.held.is_qvm = module.program.info().is_qvm;
        self.host.begin_picture();
        let message = self.host.feed.message_before(self.level_time().unwrap_or(0));
        let call = CgameCall::Init { message, command: self.host.feed.fetched_command, client };
        let started = module.program.instantiate(self.host.limits.memory_limit);
        match started.and_then(|mut instance| self.enter(&mut *instance, call).map(|_| instance)) {
            Ok(instance) => self.cgame.instance = Some(instance),
            Err(fault) => return self.recover(&fault),
        }
        if std::mem::take(&mut self.cgame.is_loading) {
            self.finish_level();
        }
    }

    /// Goes back to the module before a swap, or else starts this one again. The connection stays.
    fn recover(&mut self, fault: &Fault) {
        self.say(format_args!("^1the cgame has faulted: {fault}"));
        fault.backtrace.iter().for_each(|frame| self.say(format_args!("    {frame}")));
        self.forget_cgame();
        self.host.begin_picture();
        self.cgame.faults.retain(|&then| self.now < then + Duration::from_secs(60));
        self.cgame.faults.push(self.now);
        if let Some(previous) = self.cgame.previous.take() {
            self.say(format_args!("going back to the cgame {}", previous.origin));
            self.cgame.module = Some(previous);
        } else if self.cgame.is_loading
            || (self.cgame.faults.len() >= MAX_FAULTS && matches!(self.cgame.choice, CgameChoice::Search))
        {
            return self.fail(format!("the cgame has faulted: {fault}"));
        } else if self.cgame.faults.len() >= MAX_FAULTS {
            return self.say("The cgame is stopped. The connection stays, so that swap can mend it.");
        }
        self.restart_cgame();
    }

    fn shut_down(&mut self) {
        if let Some(mut instance) = self.cgame.instance.take()
            && let Err(fault) = self.enter(&mut *instance, CgameCall::Shutdown)
        {
            self.say(format_args!("the cgame has faulted as it shut down: {fault}"));
        }
    }

    /// Ends the level's cgame.
    pub(crate) fn stop_cgame(&mut self) {
        self.shut_down();
        self.forget_cgame();
        self.host.usage.reset();
        self.host.input.release_buttons();
        if std::mem::take(&mut self.cgame.is_loading) {
            self.cgame.job += 1;
        }
        (self.cgame.previous, self.cgame.is_start_due) = (None, false);
    }

    /// Drops all that an instance has left behind.
    fn forget_cgame(&mut self) {
        let host = &mut self.host;
        (host.held, host.call) = (Held::default(), Call::default());
        host.disk.start_afresh(&mut host.output);
        host.buffer.discard(|from| from.starter == Author::Module);
        host.buffer.wait(Author::Module, 0);
        host.catcher.remove(Catcher::CGAME);
        host.mixer.loops.clear();
        host.screen.clear_static_entities();
    }

    pub(crate) fn describe_cgame(&mut self) {
        match self.cgame.module.as_ref().filter(|_| self.cgame.is_running()) {
            Some(Module { origin, program }) => {
                let (hash, statics) = (program.info().hash, self.host.feed.statics.len());
                self.host.output.line(format_args!("cgame: {origin}, hash {hash}\nstatic entities: {statics}"));
            }
            None => self.say("No cgame is running"),
        }
    }
}
