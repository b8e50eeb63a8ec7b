//! Clients and bots, and what is sent to them.

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_abi::game::GameCall;
use fragbox_abi::game::types::*;
use fragbox_abi::plugin::{Hooks, Right};
use fragbox_hosting::text::quotable;
use fragbox_module::Fault;
use fragbox_protocol::{COMMAND_WINDOW, MAX_BIG_STRING, MAX_COMMAND, MAX_STRING};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::{MODULE_CONFIGSTRING_BYTES, Resource, Usage};

use super::{Call, Guest, Trap};
use crate::configstrings::{Configstrings, SERVERINFO, SYSTEMINFO};
use crate::plugins::without_passwords;
use crate::view::Roster;
use crate::{Effect, Input, Presence, Slot};

/// How the commands begin that only show text. Any plugin may send them.
const PRINTS: [&str; 4] = ["print \"", "chat \"", "tchat \"", "cp \""];

fn configstring_index(raw: i32) -> Trap<u16> {
    Configstrings::index(raw).ok_or_else(|| Fault::bad_argument(format!("there is no configstring {raw}")))
}

impl Call<'_> {
    pub(super) fn client(&self, raw: i32) -> Option<ClientNum> {
        ClientNum::new(raw).filter(|client| client.index() < self.state.max_clients)
    }

    fn slot(&mut self, raw: i32) -> Trap<&mut Slot> {
        let client = self.client(raw).ok_or_else(|| Fault::bad_argument(format!("there is no client {raw}")))?;
        Ok(&mut self.state.slots[client])
    }

    /// Pays for one thing that leaves the step. False if it is not to.
    pub(super) fn may_send(&mut self) -> bool {
        let limit = self.account.usage.commands_a_second();
        self.context().spend(Resource::ServerCommands, 1, Some(limit))
    }

    /// Sends to one client, or to all.
    #[doc(alias = "SV_SendServerCommand")]
    pub fn send_command(&mut self, to: Option<ClientNum>, text: &[u8]) {
        if self.module.program.info().imports_trap("trap_BotGetServerCommand") {
            let addressed = |client: &ClientNum| to.is_none_or(|to| to == *client);
            for client in ClientNum::all().filter(addressed) {
                let slot = &mut self.state.slots[client];
                if slot.is_bot {
                    if slot.inbox.len() == COMMAND_WINDOW {
                        slot.inbox.pop_front();
                    }
                    slot.inbox.push_back(text.into());
                }
            }
        }
        let to_bot = to.is_some_and(|client| self.state.slots[client].is_bot);
        if !to_bot && self.may_send() {
            self.effects.push(Effect::Command { to, text: text.into(), from: self.name() });
            if to.is_none() && text.starts_with(b"print") {
                self.context().log(&[b"broadcast: ", &*text.replace("\n", "\\n"), b"\n"].concat());
            }
        }
    }

    #[doc(alias = "SV_SetConfigstring")]
    pub fn store_configstring(&mut self, index: u16, text: &[u8]) {
        if self.state.configstrings.get(index) != text {
            self.state.configstrings.set(index, text);
            if !self.effects.iter().any(|effect| matches!(*effect, Effect::Configstring(known) if known == index)) {
                self.effects.push(Effect::Configstring(index));
            }
        }
    }

    pub(super) fn send_server_command(&mut self, guest: Guest, client: i32, text: Text) -> Trap {
        let memory = guest.memory();
        let text = memory.text(text)?;
        let to = self.client(client);
        if text.len() > MAX_COMMAND {
            self.context()
                .refuse(&Refusal(format!("send a command of over {MAX_COMMAND} bytes, which no client takes")));
        } else if client != -1 && to.is_none() {
            // The original engine ignores this too.
        } else if !self.is_game() {
            if PRINTS.iter().any(|start| text.starts_with_str(start)) || self.has_right(Right::Messages) {
                self.send_command(to, text);
            }
        } else if self.state.registry.wants(Hooks::SERVER_COMMAND) {
            let text = text.to_vec();
            if let Some(text) = self.filter_server_command(guest, to, text)? {
                self.send_command(to, &text);
            }
        } else {
            self.send_command(to, text);
        }
        Ok(())
    }

    pub(super) fn set_configstring(&mut self, guest: Guest, index: i32, text: Text) -> Trap {
        let memory = guest.memory();
        let index = configstring_index(index)?;
        let text = memory.text_or_empty(text)?;
        if self.state.configstrings.get(index) == text || !(self.is_game() || self.has_right(Right::Messages)) {
            return Ok(());
        }
        if self.is_game() && self.state.registry.wants(Hooks::CONFIGSTRING) && text.len() <= MAX_BIG_STRING {
            let text = text.to_vec();
            if let Some(text) = self.filter_configstring(guest, index, text)? {
                self.change_configstring(index, &text);
            }
        } else {
            self.change_configstring(index, text);
        }
        Ok(())
    }

    fn change_configstring(&mut self, index: u16, text: &[u8]) {
        let old = self.state.configstrings.get(index);
        let total = self.state.configstrings.bytes_without(index) + text.len() + 1;
        let limit = MODULE_CONFIGSTRING_BYTES;
        let verdict = if index == SYSTEMINFO {
            Err(Refusal("replace the systeminfo; a cvar with the SYSTEMINFO flag adds to it".to_owned()))
        } else if text.len() > MAX_BIG_STRING || (total > limit && text.len() > old.len()) {
            Err(Usage::exhausted(Resource::Configstrings))
        } else if !text.is_empty() && !self.state.configstrings.would_fit_a_message(index, text) {
            Err(Refusal("make the gamestate too large to send; fewer or plainer configstrings would fit".to_owned()))
        } else {
            Ok(())
        };
        if self.context().allowed(verdict).is_some() {
            self.context().measure(Resource::Configstrings, total as u64, Some(limit as u64));
            self.store_configstring(index, text);
            if index == SERVERINFO && !self.effects.iter().any(|effect| matches!(effect, Effect::Serverinfo)) {
                self.effects.push(Effect::Serverinfo);
            }
        }
    }

    pub(super) fn get_configstring(&mut self, guest: Guest, index: i32, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, self.state.configstrings.get(configstring_index(index)?))
    }

    #[doc(alias = "SV_GetServerinfo")]
    pub(super) fn get_serverinfo(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, self.outside.serverinfo.of(&self.state.cvars))
    }

    pub(super) fn get_userinfo(&mut self, guest: Guest, client: i32, out: OutArray<u8>, size: i32) -> Trap {
        if !self.is_game() {
            let userinfo = self.client(client).map(|client| without_passwords(&self.state.slots[client].userinfo));
            return guest.memory().write_text(out, size, &userinfo.unwrap_or_default());
        }
        guest.memory().write_text(out, size, &self.slot(client)?.userinfo)
    }

    pub(super) fn set_userinfo(&mut self, guest: Guest, client: i32, text: Text) -> Trap {
        let memory = guest.memory();
        let text = memory.text_or_empty(text)?;
        let userinfo = text[..text.len().min(MAX_STRING)].into();
        if self.is_game() {
            self.slot(client)?.userinfo = userinfo;
        } else {
            self.do_to_client(client, Right::Userinfo, |client| Input::Rename(client, userinfo));
        }
        Ok(())
    }

    pub(super) fn get_usercmd(&mut self, guest: Guest, client: i32, out: Out<UserCmd>) -> Trap {
        guest.memory().write(out, &self.slot(client)?.usercmd)
    }

    pub(super) fn drop_client(&mut self, guest: Guest, client: i32, reason: Text) -> Trap {
        let Some(client) = self.client(client) else { return Ok(()) };
        let reason = quotable(guest.memory().text_or_empty(reason)?, MAX_STRING);
        if !self.is_game() {
            self.do_to_client(client.raw(), Right::Kick, |client| Input::Drop {
                client,
                reason: reason.into(),
                tell_game: true,
            });
            return Ok(());
        }
        self.remove_client(Some(guest), client, &reason)
    }

    #[doc(alias = "SV_BotAllocateClient")]
    pub(super) fn bot_allocate_client(&mut self, _: Guest) -> Trap<i32> {
        let Some(client) = self.state.slots.first_free(0..self.state.max_clients) else { return Ok(-1) };
        self.state.slots[client] = Slot { presence: Presence::Playing, is_bot: true, ..Slot::default() };
        Ok(client.raw())
    }

    pub(super) fn bot_free_client(&mut self, guest: Guest, client: i32) -> Trap {
        let slot = self.slot(client)?;
        if slot.is_bot {
            *slot = Slot::default();
            if let Some(client) = self.client(client) {
                self.note_bot_left(client);
                if let Some(tables) = self.state.tables {
                    tables.clear_bot_flag(&mut guest.memory(), client);
                }
            }
        }
        Ok(())
    }

    pub(super) fn bot_server_command(&mut self, guest: Guest, client: i32, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let command: BString = self.slot(client)?.inbox.pop_front().unwrap_or_default();
        guest.memory().write_text(out, size, &command)?;
        Ok((!command.is_empty()).into())
    }

    pub(super) fn bot_user_command(&mut self, guest: Guest, client: i32, command: In<UserCmd>) -> Trap {
        let Some(client) = self.client(client) else { return Ok(()) };
        let slot = &mut self.state.slots[client];
        slot.usercmd = guest.memory().read(command)?;
        if slot.presence == Presence::Playing {
            self.enter(guest, GameCall::ClientThink(client))?;
        }
        Ok(())
    }

    pub(super) fn bot_snapshot_entity(&mut self, guest: Guest, client: i32, index: i32) -> Trap<i32> {
        self.slot(client)?;
        if let (0, Some(client)) = (index, self.client(client)) {
            let memory = guest.memory();
            let roster = Roster::gather(self.state, &memory);
            let player = self.state.tables.map(|tables| tables.player(&memory, client)).unwrap_or_default();
            let view = roster.view(&self.map.collision, &mut self.state.world, &player);
            let in_view = &mut self.state.slots[client].in_view;
            in_view.clear();
            in_view.extend(view.seen.iter());
        }
        Ok(self.slot(client)?.in_view.get(index as usize).map_or(-1, |entity| entity.raw()))
    }
}
