//! The script reader, which is the one part of id's bot library that needs no bots.

use fragbox_abi::game::types::*;

use super::{Call, Guest, Trap};
use crate::game::tape::{FileAnswer, FileQuestion};
use crate::sandbox::files::{self, OpenFile};
use crate::sandbox::script::Script;

impl Call<'_> {
    pub(super) fn script_define(&mut self, guest: Guest, text: Text) -> Trap<i32> {
        Ok(self.state.files.define_for_scripts(guest.memory().text(text)?).into())
    }

    pub(super) fn script_open(&mut self, guest: Guest, path: Text) -> Trap<i32> {
        let (path, defines) = (files::path_at(&guest.memory(), path)?, self.state.files.script_defines());
        let room = self.allowed(self.state.files.check_room());
        let mut read = |path: &[u8]| match self.ask(FileQuestion::Read(path.into())) {
            FileAnswer::Contents { data, .. } => Some(data),
            _ => None,
        };
        let Some((script, complaint)) = room.and_then(|()| Script::load(&path, &defines, &mut read)) else {
            return Ok(0);
        };
        complaint.inspect(|complaint| self.log(complaint.as_bytes()));
        Ok(self.state.files.insert(OpenFile::Script(script)))
    }

    pub(super) fn script_close(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        Ok(self.state.files.close_script(handle))
    }

    pub(super) fn script_token(&mut self, guest: Guest, handle: i32, out: Out<ScriptToken>) -> Trap<i32> {
        self.state.files.script_token(guest.memory(), handle, out)
    }

    pub(super) fn script_place(
        &mut self,
        guest: Guest,
        handle: i32,
        name: Out<[u8; 128]>,
        line: Out<i32>,
    ) -> Trap<i32> {
        self.state.files.script_place(guest.memory(), handle, name, line)
    }
}
