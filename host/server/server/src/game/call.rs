//! One outermost call into a module: the only door into it, and all that its traps can reach.

use std::time::Duration;

use bstr::BString;
use fragbox_abi::game::GameCall;
use fragbox_abi::param::Text;
use fragbox_abi::{CallWords, MAX_ENTITIES};
use fragbox_module::{Caller, Fault, Instance, Memory, STACK_LIMIT, Traps};

use super::state::State;
use super::step::{Effect, Reply};
use super::tape::Reel;
use super::{Game, LevelMap, Module, Outside, Purpose};
use crate::sandbox::Refusal;
use crate::sandbox::budgets::{LOG_LINES_A_SECOND, Resource};
use crate::settings::Settings;

/// A long line counts against the log's budget as one for each this many bytes.
const LOG_LINE_BYTES: usize = 256;

/// An instance between calls, in the guise of one that has called a trap, so that outermost and inner calls
/// are made alike.
pub struct Outermost<'a> {
    pub instance: &'a mut dyn Instance,
    pub budget: Option<Duration>,
    pub lost: bool,
    /// The CPU time of the calls so far.
    pub took: Duration,
}

impl Caller for Outermost<'_> {
    fn memory(&mut self) -> Memory<'_> {
        self.instance.memory()
    }

    fn reenter(&mut self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
        if self.lost {
            return Ok(0);
        }
        let answer = self.instance.call(host, words, self.budget);
        self.took += self.instance.time_used();
        answer
    }
}

pub struct Call<'a> {
    pub state: &'a mut State,
    pub effects: &'a mut Vec<Effect>,
    pub outside: &'a mut Outside,
    pub settings: &'a Settings,
    pub saved: &'a mut Vec<u8>,
    pub found: &'a mut [i32; MAX_ENTITIES],
    pub map: &'a LevelMap,
    pub module: &'a Module,
    pub reel: &'a mut Reel,
    pub purpose: Purpose,
    /// The present command. There is one list, so an inner command replaces the outer one's.
    pub words: Vec<BString>,
    pub is_saving: bool,
    pub console_bytes: usize,
    pub is_restoring: bool,
    /// How much memory the files that it reads may take.
    pub share_left_for_files: usize,
    /// The lowest address at which a trap has found the stack, which wasm shares with the host.
    pub deepest_stack: usize,
}

impl<'a> Call<'a> {
    pub fn new(
        game: &'a mut Game,
        map: &'a LevelMap,
        module: &'a Module,
        reel: &'a mut Reel,
        purpose: Purpose,
    ) -> Self {
        Self {
            share_left_for_files: game.share_left_for_files(),
            state: &mut game.state,
            effects: &mut game.effects,
            outside: &mut game.outside,
            settings: &game.settings,
            saved: &mut game.saved,
            found: &mut game.found,
            map,
            module,
            reel,
            purpose,
            words: Vec::new(),
            is_saving: false,
            console_bytes: 0,
            is_restoring: false,
            deepest_stack: usize::MAX,
        }
    }

    /// Every entry into a module goes through here.
    pub fn enter(&mut self, guest: &mut dyn Caller, command: GameCall) -> Result<i32, Fault> {
        guest.reenter(self, &command.to_words())
    }

    /// For the commands that answer with 0, or with the address of a reason.
    pub fn enter_for_refusal(&mut self, guest: &mut dyn Caller, command: GameCall) -> Result<Reply, Fault> {
        Ok(match self.enter(guest, command)? {
            0 => Reply::Done,
            address => Reply::Refused(crate::text::quotable(guest.memory().text(Text(address as u32))?, 900).into()),
        })
    }

    /// Notes what the call used.
    pub fn finish(mut self, guest: &mut Outermost, memory_limit: usize, completed: bool) {
        if !completed {
            return;
        }
        let took = guest.took.as_millis();
        // Start-up calls have a larger budget, so theirs is scaled to the usual one.
        let usual = self.settings.call_budget.map(|budget| budget.as_millis() as u64);
        let scale = guest.budget.zip(usual).map_or(1, |(budget, usual)| (budget.as_millis() as u64 / usual).max(1));
        self.measure(Resource::Time, took as u64 / scale, usual);
        self.measure(Resource::Memory, guest.memory().bytes().len() as u64, Some(memory_limit as u64));
        let stack = (&raw const took as usize).saturating_sub(self.deepest_stack);
        self.measure(Resource::Stack, stack as u64, Some(STACK_LIMIT as u64));
    }

    pub fn measure(&mut self, resource: Resource, used: u64, limit: Option<u64>) {
        if self.purpose != Purpose::Rerun {
            self.outside.usage.note(resource, used, limit, &mut self.outside.output);
        }
    }

    /// Takes from a budget for something that the module cannot observe. False if it is not to happen.
    pub fn spend(&mut self, resource: Resource, amount: u64, limit: Option<u64>) -> bool {
        self.purpose != Purpose::Rerun && self.outside.usage.spend(resource, amount, limit, &mut self.outside.output)
    }

    pub fn log(&mut self, text: &[u8]) {
        let lines =
            1 + text.len() / LOG_LINE_BYTES + text.trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count();
        let limit = self.settings.call_budget.map(|_| LOG_LINES_A_SECOND);
        if self.spend(Resource::LogLines, lines as u64, limit) {
            self.outside.output.write(text);
        }
    }

    /// Logs a refusal, and gives what was allowed.
    pub fn allowed<T>(&mut self, verdict: Result<T, Refusal>) -> Option<T> {
        if let Err(refusal) = &verdict
            && self.purpose != Purpose::Rerun
        {
            self.outside.usage.refuse(refusal, &mut self.outside.output);
        }
        verdict.ok()
    }
}
