//! What a plugin listens to, sees of the game and does to it; and the commands that any module registers.

use std::io::Write;
use std::sync::Arc;

use bstr::ByteSlice;
use fragbox_abi::command::CommandFlags;
use fragbox_abi::game::types::*;
use fragbox_abi::plugin::{ClientFlags, Hooks, Right};
use fragbox_abi::{ClientNum, EntityNum};
use fragbox_module::{Fault, Memory};
use fragbox_protocol::{MAX_COMMAND, Words};
use fragbox_sandbox::Refusal;

use super::{Call, Guest, Trap};
use crate::registry::Command;
use crate::{Effect, Input, Presence};

const MAX_COMMANDS: usize = 256;

impl Call<'_> {
    pub(super) fn listen(&mut self, _: Guest, hooks: i32) -> Trap {
        self.state.registry.listen(self.name(), Hooks::from_bits_retain(hooks as u32));
        Ok(())
    }

    pub(super) fn play_time(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.state.registry.play_time)
    }

    pub(super) fn wake_at(&mut self, _: Guest, time: i32) -> Trap {
        self.state.registry.enrol(self.name()).wake_at = Some(time);
        Ok(())
    }

    pub(super) fn client_flags(&mut self, _: Guest, client: i32) -> Trap<i32> {
        let Some(client) = self.client(client) else { return Ok(0) };
        let slot = &self.state.slots[client];
        let mut flags = match slot.presence {
            Presence::Free | Presence::Gone => return Ok(0),
            Presence::Loading | Presence::Leaving => ClientFlags::CONNECTED,
            Presence::Playing => ClientFlags::CONNECTED | ClientFlags::PLAYING,
        };
        flags.set(ClientFlags::BOT, slot.is_bot);
        Ok(flags.bits() as i32)
    }

    pub(super) fn player_state(&mut self, guest: Guest, client: i32, out: Out<PlayerState>) -> Trap {
        let found = self.client(client).zip(self.state.tables);
        let state = found.map(|(client, tables)| tables.player(&Memory::new(self.game_memory), client));
        guest.memory().write(out, &state.unwrap_or_default())
    }

    pub(super) fn entity(&mut self, guest: Guest, entity: i32, out: Out<SharedEntity>) -> Trap<i32> {
        let tables = self.tables();
        let number = EntityNum::new(entity).filter(|&it| tables.counts(it) && self.state.world.is_linked(it));
        let found = number.and_then(|it| Memory::new(self.game_memory).read_at(tables.entity_address(it, 0)).ok());
        guest.memory().write(out, &found.unwrap_or_default())?;
        Ok(found.is_some().into())
    }

    /// Asks for a step of its own, since the game may be further up the stack.
    pub(super) fn ask_for_step(&mut self, input: Input) {
        if self.may_send() {
            self.effects.push(Effect::Deed { from: self.name(), input });
        }
    }

    pub(super) fn do_to_client(&mut self, client: i32, right: Right, deed: impl FnOnce(ClientNum) -> Input) {
        if let Some(client) = self.client(client).filter(|&client| self.state.slots[client].is_taken())
            && self.has_right(right)
        {
            self.ask_for_step(deed(client));
        }
    }

    pub(super) fn act_as(&mut self, guest: Guest, client: i32, command: Text) -> Trap {
        let memory = guest.memory();
        let command = memory.text(command)?;
        let words = Words::new(&command[..command.len().min(MAX_COMMAND)]).for_game();
        if !words.is_empty() {
            self.do_to_client(client, Right::Act, |client| Input::ActAs(client, words));
        }
        Ok(())
    }

    pub(super) fn register_command(
        &mut self,
        guest: Guest,
        usage: Text,
        help: Text,
        flags: i32,
        level: i32,
    ) -> Trap<i32> {
        let memory = guest.memory();
        let [usage, help] = [memory.text(usage)?, memory.text(help)?].map(ByteSlice::to_str_lossy);
        let mut command = Command::new(&usage, &help, CommandFlags::from_bits_retain(flags as u32), level)
            .map_err(|why| Fault::bad_argument(why.to_string()))?;
        let name = command.usage().name().to_owned();
        let own = self.name();
        if !self.is_game() {
            let holder = self.state.registry.plugins_command(name.as_bytes()).map(|(holder, _)| holder);
            if let Some(holder) = holder.filter(|&holder| holder != own) {
                self.context().refuse(&Refusal(format!("add the command {name}, which the plugin {holder} has")));
                self.proceedings.objection = Some(format!("the plugin {holder} has a command {name} already"));
                return Ok(0);
            }
            let hides_games =
                command.flags.contains(CommandFlags::BARE) && !self.account.rights.is_named_for(name.as_bytes());
            if hides_games && !self.has_right(Right::Commands) {
                command.flags -= CommandFlags::BARE;
            }
        }
        let commands = Arc::make_mut(&mut self.state.registry.enrol(own).commands);
        commands.retain(|earlier| !earlier.is_named(name.as_bytes()));
        if commands.len() == MAX_COMMANDS {
            self.context().refuse(&Refusal(format!("add over {MAX_COMMANDS} commands, which is fixed")));
            return Ok(0);
        }
        commands.push(command);
        Ok(1)
    }

    pub(super) fn list_commands(&mut self, _: Guest) -> Trap {
        self.payload.clear();
        for (owner, command) in self.state.registry.commands() {
            let Command { flags, level, help, .. } = command;
            _ = writeln!(self.payload, "{owner}\t{}\t{level}\t{}\t{help}", flags.bits(), command.usage());
        }
        Ok(())
    }
}
