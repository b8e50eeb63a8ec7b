//! The script reader, with which Team Arena's cgame and its heirs load their HUD.

use fragbox_abi::cgame::types::*;
use fragbox_abi::game::FileMode;
use fragbox_sandbox::files::{self, OpenFile};
use fragbox_sandbox::script::Script;

use super::{Guest, Host, Trap};

impl Host {
    pub(super) fn script_define(&mut self, guest: Guest, text: Text) -> Trap<i32> {
        Ok(self.held.files.define_for_scripts(guest.memory().text(text)?).into())
    }

    pub(super) fn script_open(&mut self, guest: Guest, path: Text) -> Trap<i32> {
        let (path, defines) = (files::path_at(&guest.memory(), path)?, self.held.files.script_defines());
        let mut read = |path: &[u8]| match self.open(path, FileMode::Read)? {
            OpenFile::Reading { data, .. } => Some(data),
            _ => None,
        };
        let Some((script, complaint)) = Script::load(&path, &defines, &mut read) else { return Ok(0) };
        complaint.inspect(|complaint| self.log(complaint.as_bytes()));
        Ok(self.held.files.insert(OpenFile::Script(script)))
    }

    pub(super) fn script_close(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        Ok(self.held.files.close_script(handle))
    }

    pub(super) fn script_token(&mut self, guest: Guest, handle: i32, out: Out<ScriptToken>) -> Trap<i32> {
        self.held.files.script_token(guest.memory(), handle, out)
    }

    pub(super) fn script_place(
        &mut self,
        guest: Guest,
        handle: i32,
        name: Out<[u8; 128]>,
        line: Out<i32>,
    ) -> Trap<i32> {
        self.held.files.script_place(guest.memory(), handle, name, line)
    }
}
