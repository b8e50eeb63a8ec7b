//! The game's calls of the bot library, which is a companion that only the game ever calls.
//!
//! The library is entered from inside the game's trap, with that trap's number and arguments. It fetches and stores what
//! they point to through [`Service`].

mod service;

use std::time::Duration;

use bstr::BString;
use fragbox_abi::bots::{BotTrap, EntityUpdate, SEED_COMMAND, UPDATES_COMMAND};
use fragbox_abi::game::GameCall;
use fragbox_abi::{CallWords, ClientNum, MAX_ENTITIES};
use fragbox_hosting::traps::{Guest, Trap, name_trap};
use fragbox_module::{Caller, Fault, FaultKind};
use fragbox_protocol::Words;
use service::{Held, Service};

use crate::Presence;
use crate::call::Call;
use crate::modules::Hosted;

/// The client commands that the server keeps from the game. Of those, only `userinfo` and `disconnect` suit a bot.
const SERVERS_COMMANDS: [&[u8]; 8] = [b"", b"cp", b"vdr", b"download", b"nextdl", b"stopdl", b"donedl", b"voip"];

/// The bot library, as one call into the game has it.
pub(crate) enum Library<'a> {
    /// The match has none, and each trap answers 0.
    Absent,
    /// It has faulted on this step.
    LeftOut,
    Present(Loan<'a>),
}

pub(crate) struct Loan<'a> {
    hosted: &'a mut Hosted,
    budget: Option<Duration>,
    /// The entities that the game has described since the library last ran.
    updates: Vec<EntityUpdate>,
    /// Set when it faults. The game's call is then cut short, through no fault of its own.
    fault: Option<Fault>,
}

/// What the library is entered for.
enum Request<'a> {
    Seed(i32),
    Updates(Vec<EntityUpdate>),
    Trap(BotTrap, &'a [i32]),
}

impl Request<'_> {
    fn to_words(&self) -> CallWords {
        let (command, arguments) = match self {
            Self::Seed(seed) => (SEED_COMMAND, &[*seed][..]),
            Self::Updates(updates) => (UPDATES_COMMAND, &[updates.len() as i32][..]),
            Self::Trap(trap, arguments) => (*trap as i32, *arguments),
        };
        // The only trap with a thirteenth argument has no use for it.
        std::array::from_fn(|place| if place == 0 { command } else { arguments.get(place - 1).copied().unwrap_or(0) })
    }
}

impl<'a> Library<'a> {
    /// `budget` is for each trap.
    pub fn lend(hosted: &'a mut Hosted, budget: Option<Duration>) -> Self {
        Self::Present(Loan { hosted, budget, updates: Vec::new(), fault: None })
    }

    pub fn take_fault(&mut self) -> Option<Fault> {
        if let Self::Present(loan) = self { loan.fault.take() } else { None }
    }
}

impl Call<'_> {
    /// Starts the library afresh.
    pub(crate) fn seed_library(&mut self, game: Guest, seed: i32) -> Trap {
        self.enter_library(game, Request::Seed(seed)).map(drop)
    }

    pub(crate) fn bot_trap(&mut self, game: Guest, trap: BotTrap, arguments: &[i32]) -> Trap<i32> {
        self.pass_to_library(game, trap, arguments).map_err(|fault| name_trap(fault, trap.name()))
    }

    fn pass_to_library(&mut self, game: Guest, trap: BotTrap, arguments: &[i32]) -> Trap<i32> {
        match (&mut self.library, trap, arguments) {
            (Library::Absent, ..) => Ok(0),
            // A game asks for the next item until it is told that there is none.
            (Library::LeftOut, BotTrap::NextItemGoal | BotTrap::FindText, _) => Ok(-1),
            (Library::LeftOut, ..) => Ok(0),
            // These are two thirds of all calls, and nearly all say only that an entity is not there.
            (_, BotTrap::UpdateEntity, &[number, 0]) if (number as usize) < MAX_ENTITIES => Ok(0),
            (Library::Present(loan), BotTrap::UpdateEntity, &[number, state])
                if (number as usize) < MAX_ENTITIES && loan.updates.len() < MAX_ENTITIES =>
            {
                if loan.updates.is_empty() {
                    loan.updates.reserve(self.state.world.linked().len());
                }
                loan.updates.push(EntityUpdate { number, state: game.memory().read_at(state as u32)? });
                Ok(0)
            }
            _ => {
                self.hand_over_updates(game)?;
                self.enter_library(game, Request::Trap(trap, arguments))
            }
        }
    }

    /// None may be left over at the end of a step, since no checkpoint would hold them.
    #[inline]
    pub(crate) fn hand_over_updates(&mut self, game: Guest) -> Trap {
        match &mut self.library {
            Library::Present(Loan { updates, .. }) if !updates.is_empty() => {
                let updates = std::mem::take(updates);
                self.enter_library(game, Request::Updates(updates)).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn enter_library(&mut self, game: Guest, request: Request) -> Trap<i32> {
        let Library::Present(loan) = &mut self.library else { return Ok(0) };
        let Hosted { account, running: Some(running), files, handover, .. } = &mut *loan.hosted else { return Ok(0) };
        let words = request.to_words();
        let (trap, held) = match request {
            Request::Seed(_) => (None, Held::Nothing),
            Request::Updates(updates) => (None, Held::Updates(updates)),
            Request::Trap(trap, arguments) => (Some((trap, arguments)), Held::Nothing),
        };
        let mut service = Service {
            state: self.state,
            outside: self.outside,
            map: self.map,
            tape: self.tape,
            purpose: self.purpose,
            room_for_files: self.room_for_files,
            account,
            files,
            handover,
            game: game.memory(),
            trap,
            held,
            commands: Vec::new(),
            bad_argument: None,
        };
        let outcome = running.open(loan.budget).1.reenter(&mut service, &words);
        let Service { commands, bad_argument, .. } = service;
        let answer = outcome.map_err(|fault| {
            loan.fault = Some(fault);
            Fault::new(FaultKind::Error, "the bot library has faulted")
        })?;
        if let Some(fault) = bad_argument
            && !self.module.program.info().is_qvm
        {
            return Err(fault);
        }
        for (client, text) in commands {
            self.run_bots_command(game, client, &text)?;
        }
        Ok(answer)
    }

    /// The game may call the library again meanwhile, so the library must have returned.
    #[doc(alias = "BotClientCommand")]
    fn run_bots_command(&mut self, game: Guest, client: ClientNum, text: &BString) -> Trap {
        let slot = &mut self.state.slots[client];
        let words = Words::new(text);
        if slot.presence != Presence::Playing || SERVERS_COMMANDS.contains(&&**words.word(0)) {
            return Ok(());
        }
        match &**words.word(0) {
            b"disconnect" => self.remove_client(Some(game), client, b"disconnected"),
            b"userinfo" if !slot.is_bot => Ok(()),
            b"userinfo" => {
                slot.userinfo = words.word(1).into();
                self.enter(game, GameCall::ClientUserinfoChanged(client)).map(drop)
            }
            _ => {
                self.words = words.for_game();
                self.enter(game, GameCall::ClientCommand(client)).map(drop)
            }
        }
    }
}
