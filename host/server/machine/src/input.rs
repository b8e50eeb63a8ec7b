//! What each input does to the state, and what the game and the plugins are told of it.

use bstr::BString;
use fragbox_abi::ClientNum;
use fragbox_abi::game::GameCall;
use fragbox_abi::plugin::{Hooks, PluginCall};
use fragbox_console::ModuleName;
use fragbox_hosting::handover::{self, Reply};
use fragbox_hosting::text::quotable;
use fragbox_module::{Caller, Fault, FaultKind};

use crate::call::Call;
use crate::plugins::{NoGame, keep_identity};
use crate::{Effect, Input, Presence, Slot};

impl Call<'_> {
    pub fn input(&mut self, guest: &mut dyn Caller, input: &Input) -> Result<Reply, Fault> {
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
                slot.presence = Presence::Playing;
                slot.usercmd = usercmd;
                if let Some(tables) = self.state.tables {
                    tables.number_client_entity(&mut guest.memory(), client);
                }
                self.enter(guest, GameCall::ClientBegin(client))?;
                if self.state.slots[client].presence == Presence::Playing {
                    self.tell_plugins_of(guest, client, Hooks::BEGIN, PluginCall::Begin(client))?;
                }
                return Ok(Reply::Done);
            }
            Input::Userinfo(client, ref userinfo) => {
                let Some(userinfo) = self.filter_userinfo(guest, client, userinfo)? else { return Ok(Reply::Done) };
                self.state.slots[client].userinfo = userinfo;
                GameCall::ClientUserinfoChanged(client)
            }
            Input::Rename(client, ref wanted) => {
                let slot = &mut self.state.slots[client];
                let Some(userinfo) = keep_identity(&slot.userinfo, wanted) else { return Ok(Reply::Done) };
                slot.userinfo = userinfo;
                GameCall::ClientUserinfoChanged(client)
            }
            Input::Command(client, ref words) => return self.client_command(guest, client, words),
            Input::ActAs(client, ref words) => {
                self.words.clone_from(words);
                GameCall::ClientCommand(client)
            }
            Input::Think(client, usercmd) => {
                let Some(usercmd) = self.filter_usercmd(guest, client, usercmd)? else {
                    // The client repeats it in its next packet.
                    self.state.slots[client].usercmd.server_time = usercmd.server_time;
                    return Ok(Reply::Done);
                };
                self.state.slots[client].usercmd = usercmd;
                GameCall::ClientThink(client)
            }
            Input::Frame(time) => {
                let length = time.wrapping_sub(std::mem::replace(&mut self.state.time, time));
                self.write_pings(guest);
                self.enter(guest, GameCall::RunFrame(time))?;
                self.run_plugins_frame(guest, length)?;
                return Ok(Reply::Done);
            }
            Input::Console(ref words) => {
                if let Some(order) = self.state.registry.operators_order(words) {
                    return self.give_order(guest, None, order);
                }
                self.words.clone_from(words);
                let known = self.enter(guest, GameCall::ConsoleCommand)? != 0;
                return Ok(if known { Reply::Done } else { Reply::Refused(BString::default()) });
            }
            Input::BotFrame => GameCall::BotFrame(self.state.time),
            Input::Shutdown { restart } => {
                self.tell_plugins(guest, Hooks::LEVEL, PluginCall::LevelEnding(restart))?;
                GameCall::Shutdown { restart }
            }
            Input::Message(ref message) => {
                self.words = vec![message.service.as_str().into()];
                self.payload.clone_from(&message.data);
                GameCall::Asked(message.method)
            }
            Input::Answer(ref answer) if answer.to == ModuleName::GAME => {
                self.payload.clone_from(&answer.body);
                GameCall::Answer { id: answer.id, status: answer.status }
            }
            Input::Answer(ref answer) => return self.answer_plugin(guest, answer),
            Input::Save => {
                handover::save(self, guest, &GameCall::SaveState.to_words())?;
                return Ok(Reply::Done);
            }
            Input::Drop { client, ref reason, tell_game } => {
                return self.remove_client(tell_game.then_some(guest), client, reason).map(|()| Reply::Done);
            }
            Input::Configstring(..) | Input::Ping(..) | Input::Release(_) | Input::Cvar(_) | Input::Unload => {
                self.note(input);
                return Ok(Reply::Done);
            }
        };
        self.tell(guest, command)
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
        if let Some(reason) = self.ask_plugins_to_admit(guest, client, first_time)? {
            return Ok(Reply::Refused(reason));
        }
        let is_bot = self.state.slots[client].is_bot;
        let answer = self.enter(guest, GameCall::ClientConnect { client, first_time, is_bot })?;
        Reply::from_answer(guest, answer)
    }

    fn write_pings(&self, guest: &mut dyn Caller) {
        let Some(tables) = self.state.tables else { return };
        let mut memory = guest.memory();
        for (client, slot) in self.state.slots.taken().filter(|(_, slot)| slot.presence == Presence::Playing) {
            tables.write_ping(&mut memory, client, slot.ping);
        }
    }

    pub fn take_over(&mut self, guest: &mut dyn Caller) -> Result<Reply, Fault> {
        // They point into the old instance's memory.
        let had_tables = self.state.tables.take().is_some();
        self.state.registry.remove(ModuleName::GAME);
        let calls = [&GameCall::RestoreState.to_words(), &GameCall::SwappedIn.to_words()];
        handover::take_over(self, guest, calls, |call, guest| {
            if had_tables && call.state.tables.is_none() {
                return Err(Fault::new(FaultKind::Error, "it did not call trap_LocateGameData while restoring"));
            }
            call.mend_links(guest)
        })
    }

    /// Announces a drop, tells the game unless there is no `guest`, and empties the slot.
    #[doc(alias = "SV_DropClient")]
    pub fn remove_client(
        &mut self,
        mut guest: Option<&mut dyn Caller>,
        client: ClientNum,
        reason: &[u8],
    ) -> Result<(), Fault> {
        let slot = &mut self.state.slots[client];
        if !slot.is_taken() {
            return Ok(());
        }
        slot.presence = Presence::Leaving;
        let is_bot = slot.is_bot;
        let reason = quotable(reason, 256);
        let news = [b"print \"", &*quotable(slot.name(), 64), b"^7 ", &*reason, b"\n\""].concat();
        self.send_command(None, &news);
        let farewell = PluginCall::Disconnect(client);
        match &mut guest {
            Some(guest) => self.tell_plugins_of(*guest, client, Hooks::DISCONNECT, farewell)?,
            None => self.tell_plugins_of(&mut NoGame, client, Hooks::DISCONNECT, farewell)?,
        }
        if let Some(guest) = guest {
            self.enter(guest, GameCall::ClientDisconnect(client))?;
        }
        // The game may have freed a bot's slot meanwhile, and even filled it again.
        if self.state.slots[client].presence == Presence::Leaving {
            let presence = if is_bot { Presence::Free } else { Presence::Gone };
            self.state.slots[client] = Slot { presence, ..Slot::default() };
        }
        if is_bot {
            self.note_bot_left(client);
        } else {
            self.effects.push(Effect::Dropped(client, reason.into()));
        }
        Ok(())
    }

    /// Once a step, since a module can fill and free a slot without end.
    pub fn note_bot_left(&mut self, bot: ClientNum) {
        if !self.effects.iter().any(|effect| matches!(*effect, Effect::BotLeft(known) if known == bot)) {
            self.effects.push(Effect::BotLeft(bot));
        }
    }
}
