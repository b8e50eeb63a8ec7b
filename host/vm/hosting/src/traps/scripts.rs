//! The script reader, with which mods load their tables and Team Arena's cgame its HUD. A script takes a file handle.

use bstr::BString;
use bytemuck::Zeroable;
use fragbox_abi::cgame::ScriptToken;
use fragbox_abi::param::{Out, OutArray, Param, Text};
use fragbox_script::{Script, Token, is_definition};

use super::files::path_at;
use super::{Guest, Trap, clipped};
use crate::Host;
use crate::files::{OpenFile, OpenFiles};

const MAX_GLOBAL_DEFINES: usize = 1024;

impl OpenFiles {
    /// The macros that every script starts with, if any has been given.
    fn defines(&mut self) -> Option<&mut Vec<BString>> {
        self.iter_mut().find_map(|file| if let OpenFile::Defines(all) = file { Some(all) } else { None })
    }

    /// False if there is no room for it.
    fn define(&mut self, text: BString) -> bool {
        let has_free_handle = self.check_room().is_ok();
        match self.defines() {
            Some(all) if all.contains(&text) => {}
            Some(all) if all.len() < MAX_GLOBAL_DEFINES => all.push(text),
            None if has_free_handle => _ = self.insert(OpenFile::Defines(vec![text])),
            _ => return false,
        }
        true
    }

    fn script(&mut self, handle: i32) -> Option<&mut Script> {
        if let Ok(OpenFile::Script(script)) = self.get(handle) { Some(script) } else { None }
    }
}

pub trait ScriptTraps: Host {
    /// `text` is what would follow `#define`.
    #[doc(alias = "PC_AddGlobalDefine")]
    fn script_define(&mut self, guest: Guest, text: Text) -> Trap<i32> {
        let text = BString::from(clipped(guest.memory().text(text)?));
        Ok((is_definition(&text) && self.scope().files.define(text)).into())
    }

    #[doc(alias = "PC_LoadSourceHandle")]
    fn script_open(&mut self, guest: Guest, path: Text) -> Trap<i32> {
        let mut scope = self.scope();
        let path = path_at(&guest.memory(), path)?;
        if let Err(refusal) = scope.files.check_room() {
            scope.context.refuse(&refusal);
            return Ok(0);
        }
        let defines = scope.files.defines().cloned().unwrap_or_default();
        let mut read = |path: &[u8]| scope.read_whole(path.into());
        let Some((script, complaint)) = Script::load(&path, &defines, &mut read) else { return Ok(0) };
        if let Some(complaint) = complaint {
            scope.context.log(clipped(complaint.as_bytes()));
        }
        Ok(scope.files.insert(OpenFile::Script(script)))
    }

    fn script_close(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        let files = self.scope().files;
        let is_open = files.script(handle).is_some();
        if is_open {
            files.close(handle);
        }
        Ok(is_open.into())
    }

    fn script_token(&mut self, guest: Guest, handle: i32, out: Out<ScriptToken>) -> Trap<i32> {
        let Some(script) = self.scope().files.script(handle) else { return Ok(0) };
        // A QVM is let off a bad address, and the token must then not be lost.
        guest.memory().bytes_at(out.0, size_of::<ScriptToken>())?;
        let token = script.next_token();
        guest.memory().write(out, &token.map_or_else(ScriptToken::zeroed, Token::for_module))?;
        Ok(token.is_some().into())
    }

    /// The name is that of the file that was opened, even in one that it includes.
    fn script_place(&mut self, guest: Guest, handle: i32, name: Out<[u8; 128]>, line: Out<i32>) -> Trap<i32> {
        let Some(script) = self.scope().files.script(handle) else { return Ok(0) };
        let mut memory = guest.memory();
        memory.write_text(OutArray::from_word(name.0 as i32), 128, &script.name)?;
        memory.write(line, &script.line())?;
        Ok(1)
    }
}

impl<T: Host> ScriptTraps for T {}
