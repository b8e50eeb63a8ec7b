//! Commands and keys.

use bstr::ByteSlice;
use fragbox_abi::cgame::Catcher;
use fragbox_abi::cgame::types::*;
use fragbox_console::{Author, Provenance};
use fragbox_protocol::MAX_COMMAND;
use fragbox_sandbox::Refusal;

use super::{Guest, Host, Trap};
use crate::Key;

const MAX_COMMAND_NAMES: usize = 1024;
/// More than this between two tics would overflow the connection's window.
const MAX_COMMANDS_FOR_SERVER: usize = 16;

impl Host {
    pub(super) fn send_console_command(&mut self, guest: Guest, text: Text) -> Trap {
        let queued = self.buffer.append(guest.memory().text(text)?, Provenance::of(Author::CGAME));
        if let Err(error) = queued {
            self.context().refuse(&Refusal(format!("queue more: {error}")));
        }
        Ok(())
    }

    pub(super) fn add_command(&mut self, guest: Guest, name: Text) -> Trap {
        let memory = guest.memory();
        let name = memory.text(name)?;
        if name.len() < 64
            && name.iter().all(u8::is_ascii_graphic)
            && self.resources.command_names.len() < MAX_COMMAND_NAMES
        {
            self.resources.command_names.insert(name.into());
        }
        Ok(())
    }

    pub(super) fn remove_command(&mut self, guest: Guest, name: Text) -> Trap {
        self.resources.command_names.remove(guest.memory().text(name)?.as_bstr());
        Ok(())
    }

    pub(super) fn send_client_command(&mut self, guest: Guest, text: Text) -> Trap {
        let memory = guest.memory();
        let text = memory.text(text)?;
        if self.for_server.len() < MAX_COMMANDS_FOR_SERVER {
            self.for_server.push(text[..text.len().min(MAX_COMMAND)].into());
        } else {
            self.context()
                .refuse(&Refusal(format!("send over {MAX_COMMANDS_FOR_SERVER} commands in a tic, which is fixed")));
        }
        Ok(())
    }

    pub(super) fn key_is_down(&mut self, _: Guest, key: i32) -> Trap<i32> {
        let is_private = self.catcher.intersects(Catcher::CONSOLE | Catcher::CHAT);
        Ok((!is_private && u8::try_from(key).is_ok_and(|key| self.input.held.contains_key(&Key(key)))).into())
    }

    pub(super) fn get_catcher(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.catcher.bits() as i32)
    }

    pub(super) fn set_catcher(&mut self, _: Guest, catcher: i32) -> Trap {
        self.catcher.set(Catcher::CGAME, Catcher::from_bits_retain(catcher as u32).contains(Catcher::CGAME));
        Ok(())
    }

    pub(super) fn key_for(&mut self, guest: Guest, binding: Text) -> Trap<i32> {
        let memory = guest.memory();
        let wanted = memory.text(binding)?;
        // An answer about a binding that holds a secret would confirm a guess at it.
        let mut bindings = self.input.bindings.0.iter();
        let found = bindings.find(|(_, text)| text.eq_ignore_ascii_case(wanted) && !self.secrets.are_in(text));
        Ok(found.map_or(-1, |(key, _)| key.0.into()))
    }

    pub(super) fn set_usercmd_value(&mut self, _: Guest, weapon: i32, sensitivity: f32) -> Trap {
        self.input.weapon = weapon as u8;
        self.input.zoom_factor = Some(sensitivity);
        Ok(())
    }
}
