//! One call into a module, and all that its traps can reach.

use std::time::Duration;

use bstr::BString;
use fragbox_abi::MAX_ENTITIES;
use fragbox_abi::game::GameCall;
use fragbox_console::ModuleName;
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::{Handover, Reply};
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_hosting::{Account, Context, Entrance, Host, Module, Purpose, Running, Scope};
use fragbox_module::{Caller, Fault, FaultKind, STACK_LIMIT};
use fragbox_sandbox::budgets::Resource;

use crate::bots::Library;
use crate::modules::{Hosted, Place, Plugins};
use crate::outside::{Belongings, Outside};
use crate::proceedings::Proceedings;
use crate::step::Failure;
use crate::store::Store;
use crate::{Effect, LevelMap, Machine, State};

/// What all the calls of one step have in common.
pub(crate) struct Occasion<'a> {
    pub map: &'a LevelMap,
    pub tape: &'a mut TapeCursor,
    pub purpose: Purpose,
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
    pub plugins: &'a mut Plugins,
    pub proceedings: &'a mut Proceedings,

    // What is this module's.
    /// How many plugins are in a call, this one included. So it is 0 for the game.
    pub depth: u8,
    pub module: &'a Module,
    pub account: &'a mut Account,
    pub files: &'a mut OpenFiles,
    handover: &'a mut Handover,
    pub store: &'a mut Store,
    pub library: Library<'a>,
    /// For a plugin to look at. The game cannot be entered meanwhile.
    pub game_memory: &'a mut [u8],

    /// The present command. There is one list, so an inner command replaces the outer one's.
    pub words: Vec<BString>,
    /// What came with the call, or the last trap has left.
    pub payload: Vec<u8>,
    /// What it answers with.
    pub reply: Option<Vec<u8>>,
    /// How much console text it has sent.
    pub console_bytes: usize,
    /// The lowest address at which a trap has found the stack, which wasm shares with the host.
    pub deepest_stack: usize,
}

impl Host for Call<'_> {
    #[inline]
    fn scope(&mut self) -> Scope<'_> {
        let Self { account, files, handover, .. } = self;
        let own = Belongings { account, files, room_for_files: self.room_for_files, handover };
        self.outside.scope(&mut self.state.cvars, self.tape, self.purpose, &self.words, own)
    }
}

impl Call<'_> {
    #[inline]
    pub fn is_game(&self) -> bool {
        self.depth == 0
    }

    pub fn name(&self) -> ModuleName {
        self.account.rights.module()
    }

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

    /// Notes what a call has used of the module's budgets. `stack_top` is an address in the frame that made it.
    #[inline]
    fn measure(&mut self, entrance: &mut Entrance, memory_limit: usize, stack_top: usize) {
        let stack = stack_top.saturating_sub(self.deepest_stack);
        // Start-up calls have a larger budget, so their time is scaled to the usual one.
        let time = entrance.took().as_millis() as u64 / u64::from(self.proceedings.time_factor);
        let usual_budget = self.account.limits.call_budget;
        let mut context = self.context();
        context.measure(Resource::Time, time, usual_budget.map(|budget| budget.as_millis() as u64));
        context.measure(Resource::Memory, entrance.memory().bytes().len() as u64, Some(memory_limit as u64));
        context.measure(Resource::Stack, stack as u64, Some(STACK_LIMIT as u64));
    }

    /// Lets `work` call a plugin, from inside the call of the module that is `guest`. `None` if the plugin has faulted on
    /// this step, or is further up the stack.
    pub fn call_plugin<R>(
        &mut self,
        guest: Guest,
        place: Place,
        work: impl FnOnce(&mut Call, Guest) -> Trap<R>,
    ) -> Trap<Option<R>> {
        if self.proceedings.left_out.contains(place) {
            return Ok(None);
        }
        let Some(mut hosted) = self.plugins.take_out(place) else { return Ok(None) };
        let outcome = self.call_hosted(guest, &mut hosted, work);
        self.plugins.put_back(place, hosted);
        outcome.map(Some)
    }

    /// The same for a plugin that is not in its place. Its fault cuts the outer calls short, through no fault of theirs.
    pub fn call_hosted<R>(
        &mut self,
        guest: Guest,
        hosted: &mut Hosted,
        work: impl FnOnce(&mut Call, Guest) -> Trap<R>,
    ) -> Trap<R> {
        let name = hosted.name();
        let running = hosted.running.as_mut().expect("only the game's place is ever empty");
        let memory_limit = running.memory_limit();
        let (module, mut entrance) = running.open(self.proceedings.budget(self.purpose, &hosted.account));
        let mut outer_memory = guest.memory();
        let tape_bytes_of_outer = self.tape.begin_call();
        let started = self.outside.clock.milliseconds();
        hosted.calls += u64::from(self.purpose != Purpose::Rerun);
        let mut call = Call {
            state: self.state,
            effects: self.effects,
            outside: self.outside,
            found: self.found,
            map: self.map,
            tape: self.tape,
            purpose: self.purpose,
            room_for_files: self.room_for_files,
            plugins: self.plugins,
            proceedings: self.proceedings,
            depth: self.depth + 1,
            module,
            account: &mut hosted.account,
            files: &mut hosted.files,
            handover: &mut hosted.handover,
            store: &mut hosted.store,
            library: Library::Absent,
            game_memory: if self.depth == 0 { outer_memory.bytes_mut() } else { &mut *self.game_memory },
            words: Vec::new(),
            payload: Vec::new(),
            reply: None,
            console_bytes: 0,
            deepest_stack: usize::MAX,
        };
        let outcome = work(&mut call, &mut entrance);
        if outcome.is_ok() {
            call.measure(&mut entrance, memory_limit, &raw const started as usize);
        }
        self.tape.resume_call(tape_bytes_of_outer);
        self.proceedings.note_call(name, self.outside.clock.milliseconds().wrapping_sub(started));
        outcome.map_err(|fault| {
            self.proceedings.failure.get_or_insert_with(|| Failure::of(name, fault));
            Fault::new(FaultKind::Error, "a plugin has faulted")
        })
    }
}

impl Machine {
    /// Lets `work` call the game: its running instance, or else the `newcomer` that is to replace that. With neither,
    /// nothing happens. Every other module is called from inside this.
    pub(crate) fn call(
        &mut self,
        newcomer: Option<&mut Running>,
        occasion: &mut Occasion,
        work: impl FnOnce(&mut Call, &mut dyn Caller) -> Result<Reply, Fault>,
    ) -> Result<Reply, Box<Failure>> {
        let room_for_files = self.share_left_for_files();
        let library = match &mut self.modules.library {
            None => Library::Absent,
            Some(_) if self.proceedings.left_out.contains(Place::LIBRARY) => Library::LeftOut,
            Some(library) => {
                let budget = self.proceedings.budget(occasion.purpose, &library.account);
                Library::lend(library, budget)
            }
        };
        let game = &mut self.modules.game;
        let Some(running) = newcomer.or(game.running.as_mut()) else { return Ok(Reply::Done) };
        let memory_limit = running.memory_limit();
        let (module, mut entrance) = running.open(self.proceedings.budget(occasion.purpose, &game.account));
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
            plugins: &mut self.modules.plugins,
            proceedings: &mut self.proceedings,
            depth: 0,
            module,
            account: &mut game.account,
            files: &mut game.files,
            handover: &mut game.handover,
            store: &mut game.store,
            library,
            game_memory: &mut [],
            words: Vec::new(),
            payload: Vec::new(),
            reply: None,
            console_bytes: 0,
            deepest_stack: usize::MAX,
        };
        let outcome = work(&mut call, &mut entrance).and_then(|reply| {
            call.hand_over_updates(&mut entrance)?;
            Ok(reply)
        });
        let librarys_fault = call.library.take_fault();
        if outcome.is_ok() {
            call.measure(&mut entrance, memory_limit, &raw const started as usize);
        }
        // CPU time is counted in ticks, which short calls fall between. The clock misses nothing, but stands still in tests.
        let elapsed = self.outside.clock.milliseconds().wrapping_sub(started).max(0);
        self.recovery.note_time(entrance.took().max(Duration::from_millis(elapsed as u64)));
        if let Some(fault) = librarys_fault {
            return Err(Failure::of(ModuleName::BOT_LIBRARY, fault));
        }
        match self.proceedings.failure.take() {
            Some(plugins_failure) => Err(plugins_failure),
            None => outcome.map_err(|fault| Failure::of(ModuleName::GAME, fault)),
        }
    }
}
