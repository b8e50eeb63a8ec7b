//! One outermost call into a module, and all that its traps can reach.

use std::time::Duration;

use bstr::BString;
use fragbox_abi::MAX_ENTITIES;
use fragbox_abi::game::GameCall;
use fragbox_console::ModuleName;
use fragbox_hosting::files::{OpenFiles, Reach};
use fragbox_hosting::handover::{Handover, Reply};
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Account, Context, Host, Module, Purpose, Running, Scope};
use fragbox_module::{Caller, Fault, STACK_LIMIT};
use fragbox_sandbox::budgets::Resource;

use crate::bots::Library;
use crate::modules::{ModuleSet, Modules};
use crate::outside::Outside;
use crate::step::Failure;
use crate::{Effect, LevelMap, Machine, State};

/// What all the calls of one step have in common.
pub(crate) struct Occasion<'a> {
    pub map: &'a LevelMap,
    pub tape: &'a mut TapeCursor,
    pub purpose: Purpose,
    /// How many times its usual time budget a module gets.
    pub time_factor: u32,
    /// The companions that have faulted on this step.
    pub left_out: ModuleSet,
}

impl Occasion<'_> {
    fn budget(&self, account: &Account) -> Option<Duration> {
        let is_timed = matches!(self.purpose, Purpose::Live | Purpose::Replay { timed: true });
        if is_timed { account.limits.call_budget.map(|budget| budget * self.time_factor) } else { None }
    }
}

/// The host's side of one call, whose methods are the traps.
#[doc(alias = "SV_GameSystemCalls")]
pub(crate) struct Call<'a> {
    // What the modules share.
    pub state: &'a mut State,
    pub effects: &'a mut Vec<Effect>,
    pub outside: &'a mut Outside,
    pub found: &'a mut [i32; MAX_ENTITIES],
    pub map: &'a LevelMap,
    pub tape: &'a mut TapeCursor,
    pub purpose: Purpose,
    pub room_for_files: usize,

    // What is this module's.
    pub is_game: bool,
    pub module: &'a Module,
    pub account: &'a mut Account,
    files: &'a mut OpenFiles,
    handover: &'a mut Handover,
    pub library: Library<'a>,

    /// The present command. There is one list, so an inner command replaces the outer one's.
    pub words: Vec<BString>,
    /// How much console text it has sent.
    pub console_bytes: usize,
    /// The lowest address at which a trap has found the stack, which wasm shares with the host.
    pub deepest_stack: usize,
}

impl Host for Call<'_> {
    #[inline]
    fn scope(&mut self) -> Scope<'_> {
        let Outside { clock, clock_origin, output, secrets, .. } = &mut *self.outside;
        let mut context = self.account.context(&mut self.state.cvars, output, secrets, Reach::Server);
        context.purpose = self.purpose;
        Scope {
            context,
            files: self.files,
            room_for_files: self.room_for_files,
            clock: &mut **clock,
            clock_origin: *clock_origin,
            tape: self.tape,
            words: &self.words,
            handover: self.handover,
        }
    }
}

impl Call<'_> {
    #[inline]
    pub fn context(&mut self) -> Context<'_> {
        self.scope().context
    }

    pub fn enter(&mut self, guest: &mut dyn Caller, command: GameCall) -> Result<i32, Fault> {
        guest.reenter(self, &command.to_words())
    }

    /// For a command that has no answer.
    pub fn tell(&mut self, guest: &mut dyn Caller, command: GameCall) -> Result<Reply, Fault> {
        self.enter(guest, command)?;
        Ok(Reply::Done)
    }
}

impl Machine {
    /// Lets `work` call the module at a place in the list: its running instance, or else the `newcomer` that is to replace
    /// that. With neither, nothing happens.
    pub(crate) fn call(
        &mut self,
        place: usize,
        newcomer: Option<&mut Running>,
        occasion: &mut Occasion,
        work: impl FnOnce(&mut Call, &mut dyn Caller) -> Result<Reply, Fault>,
    ) -> Result<Reply, Box<Failure>> {
        let room_for_files = self.share_left_for_files();
        let (hosted, library) = self.modules.with_library(place);
        let library = match library {
            None => Library::Absent,
            Some((place, _)) if occasion.left_out.contains(place) => Library::LeftOut,
            Some((_, library)) => {
                let budget = occasion.budget(&library.account);
                Library::lend(library, budget)
            }
        };
        let Some(running) = newcomer.or(hosted.running.as_mut()) else { return Ok(Reply::Done) };
        let usual_budget = hosted.account.limits.call_budget;
        let budget = occasion.budget(&hosted.account);
        let memory_limit = running.memory_limit();
        let (module, mut entrance) = running.open(budget);
        occasion.tape.begin_call();
        let started = self.outside.clock.milliseconds();
        let mut call = Call {
            state: &mut self.state,
            effects: &mut self.effects,
            outside: &mut self.outside,
            found: &mut self.found,
            map: occasion.map,
            tape: occasion.tape,
            purpose: occasion.purpose,
            room_for_files,
            is_game: place == Modules::GAME,
            module,
            account: &mut hosted.account,
            files: &mut hosted.files,
            handover: &mut hosted.handover,
            library,
            words: Vec::new(),
            console_bytes: 0,
            deepest_stack: usize::MAX,
        };
        let outcome = work(&mut call, &mut entrance).and_then(|reply| {
            call.hand_over_updates(&mut entrance)?;
            Ok(reply)
        });
        let librarys_fault = call.library.take_fault();
        if outcome.is_ok() {
            let stack = (&raw const started as usize).saturating_sub(call.deepest_stack);
            // Start-up calls have a larger budget, so their time is scaled to the usual one.
            let scale = if budget.is_some() { occasion.time_factor.into() } else { 1 };
            let time = entrance.took().as_millis() as u64 / scale;
            let mut context = call.context();
            context.measure(Resource::Time, time, usual_budget.map(|budget| budget.as_millis() as u64));
            context.measure(Resource::Memory, entrance.memory().bytes().len() as u64, Some(memory_limit as u64));
            context.measure(Resource::Stack, stack as u64, Some(STACK_LIMIT as u64));
        }
        // CPU time is counted in ticks, which short calls fall between. The clock misses nothing, but stands still in tests.
        let elapsed = self.outside.clock.milliseconds().wrapping_sub(started).max(0);
        self.recovery.note_time(entrance.took().max(Duration::from_millis(elapsed as u64)));
        match librarys_fault {
            Some(fault) => Err(Failure::of(ModuleName::BOT_LIBRARY, fault)),
            None => outcome.map_err(|fault| Failure::of(hosted.account.rights.module(), fault)),
        }
    }
}
