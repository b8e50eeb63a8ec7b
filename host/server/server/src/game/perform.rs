//! What each step does.

use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::game::GameCall;
use fragbox_abi::{ClientNum, UserCmd};
use fragbox_module::{Caller, Fault, FaultKind};
use fragbox_world::World;

use super::call::{Call, Outermost};
use super::configstrings::{Configstrings, SERVERINFO, SYSTEMINFO};
use super::state::{Presence, Slot, State};
use super::step::{Effect, Input, Reply, Start, Step};
use super::tape::Reel;
use super::{Game, Level, LevelMap, Module, Purpose};
use crate::sandbox::budgets::Usage;
use crate::settings::max_clients;

/// Starting, saving, restoring and shutting down may take this many times the usual budget.
const START_UP_FACTOR: u32 = 20;

impl Game {
    pub(super) fn perform(&mut self, step: &Step, reel: &mut Reel, purpose: Purpose) -> Result<Reply, Fault> {
        let outcome = match step {
            Step::Input(Input::Cvar(cvar)) => {
                self.state.cvars.put(cvar.clone());
                Ok(Reply::Done)
            }
            Step::Input(Input::Unload) => {
                self.level = None;
                self.state = State::new(std::mem::take(&mut self.state.cvars));
                Ok(Reply::Done)
            }
            Step::Input(input) => match self.level.take() {
                Some(mut level) => {
                    let factor =
                        if matches!(input, Input::Save | Input::Shutdown { .. }) { START_UP_FACTOR } else { 1 };
                    let outcome = self.call(&mut level, reel, purpose, factor, |call, guest| call.input(guest, input));
                    self.level = Some(level);
                    outcome
                }
                None => Ok(Reply::Done),
            },
            Step::Load(map, module, start) => self.load(map, module, *start, reel, purpose),
            Step::Swap(module) => self.swap(module, reel, purpose),
        };
        if self.state.cvars.has_changes() {
            self.refresh_settings();
        }
        outcome
    }

    fn call(
        &mut self,
        level: &mut Level,
        reel: &mut Reel,
        purpose: Purpose,
        budget_factor: u32,
        work: impl FnOnce(&mut Call, &mut dyn Caller) -> Result<Reply, Fault>,
    ) -> Result<Reply, Fault> {
        let timed = matches!(purpose, Purpose::Live | Purpose::Replay { timed: true });
        let budget = self.settings.call_budget.filter(|_| timed).map(|budget| budget * budget_factor);
        let mut guest = Outermost { instance: &mut *level.instance, budget, lost: level.lost, took: Duration::ZERO };
        let started = self.outside.clock.milliseconds();
        let mut call = Call::new(self, &level.map, &level.module, reel, purpose);
        let outcome = work(&mut call, &mut guest);
        call.finish(&mut guest, level.memory_limit, outcome.is_ok());
        // CPU time is counted in ticks, which short calls fall between. The clock misses nothing, but stands still in tests.
        let elapsed = self.outside.clock.milliseconds().wrapping_sub(started).max(0);
        self.recovery.note_time(guest.took.max(Duration::from_millis(elapsed as u64)));
        outcome
    }

    fn instantiate(&self, map: &Arc<LevelMap>, module: &Module) -> Result<Level, Fault> {
        let memory_limit = self.settings.limits.memory_limit;
        let instance = module.program.instantiate(memory_limit)?;
        Ok(Level { map: map.clone(), module: module.clone(), instance, memory_limit, lost: false })
    }

    fn load(
        &mut self,
        map: &Arc<LevelMap>,
        module: &Module,
        start: Start,
        reel: &mut Reel,
        purpose: Purpose,
    ) -> Result<Reply, Fault> {
        if self.recovery.has_image() {
            self.vacate_level();
        }
        let mut level = self.instantiate(map, module)?;
        self.outside.usage.reset();
        if purpose == Purpose::Live {
            self.outside.disk.start_afresh(&mut self.outside.output);
            self.outside.disk.list_inherited_files();
        }
        let state = &mut self.state;
        (state.time, state.tables, state.entity_text_read) = (start.time, None, 0);
        state.world = World::new(&map.collision);
        (state.files, state.statics) = Default::default();
        if !start.restart {
            state.max_clients = max_clients(&state.cvars);
            let old = std::mem::take::<Configstrings>(&mut state.configstrings);
            // They are about to be rebuilt, and meanwhile keep their room.
            [SERVERINFO, SYSTEMINFO].into_iter().for_each(|index| state.configstrings.set(index, old.get(index)));
            state.slots.iter_mut().for_each(|slot| slot.usercmd = UserCmd::default());
        }
        state.slots.iter_mut().filter(|slot| slot.is_taken()).for_each(|slot| slot.presence = Presence::Loading);
        let init = GameCall::Init { time: start.time, seed: start.seed, restart: start.restart };
        self.call(&mut level, reel, purpose, START_UP_FACTOR, |call, guest| {
            call.enter(guest, init).map(|_| Reply::Done)
        })?;
        self.level = Some(level);
        Ok(Reply::Done)
    }

    /// Hands the saved state to a new module. Nothing is kept unless all of it succeeds.
    fn swap(&mut self, module: &Module, reel: &mut Reel, purpose: Purpose) -> Result<Reply, Fault> {
        let Some(old) = &self.level else { return Ok(Reply::Done) };
        let mut level = self.instantiate(&old.map, module)?;
        let (before, effects) = (self.state.clone(), self.effects.len());
        let usage = std::mem::take::<Usage>(&mut self.outside.usage);
        let outcome = self.call(&mut level, reel, purpose, START_UP_FACTOR, |call, guest| call.take_over(guest));
        self.saved = Vec::new();
        if outcome == Ok(Reply::Done) {
            self.level = Some(level);
        } else {
            (self.state, self.outside.usage) = (before, usage);
            self.effects.truncate(effects);
            self.refresh_settings();
        }
        outcome
    }
}

impl Call<'_> {
    fn input(&mut self, guest: &mut dyn Caller, input: &Input) -> Result<Reply, Fault> {
        let command = match *input {
            Input::Connect { client, ref userinfo } => {
                self.state.slots[client] =
                    Slot { presence: Presence::Loading, userinfo: userinfo.clone(), ..Slot::default() };
                let reply = self.connect(guest, client, true)?;
                if reply != Reply::Done {
                    self.state.slots[client] = Slot::default();
                }
                return Ok(reply);
            }
            Input::Reconnect(client) => return self.connect(guest, client, false),
            Input::Begin(client, usercmd) => {
                let slot = &mut self.state.slots[client];
                (slot.presence, slot.usercmd) = (Presence::Playing, usercmd);
                self.state.tables.inspect(|tables| tables.number_client_entity(&mut guest.memory(), client));
                GameCall::ClientBegin(client)
            }
            Input::Userinfo(client, ref userinfo) => {
                self.state.slots[client].userinfo.clone_from(userinfo);
                GameCall::ClientUserinfoChanged(client)
            }
            Input::Command(client, ref words) => {
                self.words.clone_from(words);
                GameCall::ClientCommand(client)
            }
            Input::Think(client, usercmd) => {
                self.state.slots[client].usercmd = usercmd;
                GameCall::ClientThink(client)
            }
            Input::Frame(time) => {
                self.state.time = time;
                self.write_pings(guest);
                GameCall::RunFrame(time)
            }
            Input::Console(ref words) => {
                self.words.clone_from(words);
                let known = self.enter(guest, GameCall::ConsoleCommand)? != 0;
                return Ok(if known { Reply::Done } else { Reply::Refused(BString::default()) });
            }
            Input::BotFrame => GameCall::BotFrame(self.state.time),
            Input::Shutdown { restart } => GameCall::Shutdown { restart },
            Input::Save => {
                self.saved.clear();
                self.is_saving = true;
                GameCall::SaveState
            }
            Input::Drop { client, ref reason, tell_game } => {
                return self.remove_client(tell_game.then_some(guest), client, reason).map(|()| Reply::Done);
            }
            Input::Configstring(..) | Input::Ping(..) | Input::Release(_) | Input::Cvar(_) | Input::Unload => {
                self.note(input);
                return Ok(Reply::Done);
            }
        };
        self.enter(guest, command).map(|_| Reply::Done)
    }

    /// The inputs that the module is not told of.
    fn note(&mut self, input: &Input) {
        match *input {
            Input::Configstring(index, ref text) => self.store_configstring(index, text),
            Input::Ping(client, ping) => self.state.slots[client].ping = ping,
            Input::Release(client) => self.state.slots[client] = Slot::default(),
            _ => {}
        }
    }

    fn connect(&mut self, guest: &mut dyn Caller, client: ClientNum, first_time: bool) -> Result<Reply, Fault> {
        let is_bot = self.state.slots[client].is_bot;
        self.enter_for_refusal(guest, GameCall::ClientConnect { client, first_time, is_bot })
    }

    fn write_pings(&self, guest: &mut dyn Caller) {
        let Some(tables) = self.state.tables else { return };
        let mut memory = guest.memory();
        for (client, slot) in self.state.slots.taken().filter(|(_, slot)| slot.presence == Presence::Playing) {
            tables.write_ping(&mut memory, client, slot.ping);
        }
    }

    fn take_over(&mut self, guest: &mut dyn Caller) -> Result<Reply, Fault> {
        self.is_restoring = true;
        let old_tables = self.state.tables.take();
        if let refusal @ Reply::Refused(_) = self.enter_for_refusal(guest, GameCall::RestoreState)? {
            return Ok(refusal);
        }
        if old_tables.is_some() && self.state.tables.is_none() {
            return Err(Fault::new(FaultKind::Error, "it did not call trap_LocateGameData while restoring"));
        }
        self.mend_links(guest)?;
        self.enter(guest, GameCall::SwappedIn)?;
        Ok(Reply::Done)
    }

    /// Announces a drop, tells the game unless there is no `guest`, and empties the slot.
    pub(super) fn remove_client(
        &mut self,
        guest: Option<&mut dyn Caller>,
        client: ClientNum,
        reason: &[u8],
    ) -> Result<(), Fault> {
        let slot = &mut self.state.slots[client];
        if !slot.is_taken() {
            return Ok(());
        }
        slot.presence = Presence::Leaving;
        let (is_bot, reason) = (slot.is_bot, crate::text::quotable(reason, 256));
        let news = [b"print \"", &*crate::text::quotable(slot.name(), 64), b"^7 ", &*reason, b"\n\""].concat();
        self.send_command(None, &news);
        guest.map(|guest| self.enter(guest, GameCall::ClientDisconnect(client))).transpose()?;
        // The game may have freed a bot's slot meanwhile, and even filled it again.
        if self.state.slots[client].presence == Presence::Leaving {
            let presence = if is_bot { Presence::Free } else { Presence::Gone };
            self.state.slots[client] = Slot { presence, ..Slot::default() };
        }
        match is_bot {
            true => self.note_bot_left(client),
            false => self.effects.push(Effect::Dropped(client, reason.into())),
        }
        Ok(())
    }

    /// Once a step, since a module can fill and free a slot without end.
    pub(super) fn note_bot_left(&mut self, bot: ClientNum) {
        if !self.effects.iter().any(|effect| matches!(*effect, Effect::BotLeft(known) if known == bot)) {
            self.effects.push(Effect::BotLeft(bot));
        }
    }
}
