//! The scripts that `trap_PC_*` reads: menus and mods' own tables, as C's tokens after C's preprocessor.
//!
//! A script is read to its end when it is opened, so that no later trap touches a file. It takes a file handle.

mod expression;
mod lexer;
mod preprocessor;

use std::sync::Arc;

use bstr::BString;
use bytemuck::Zeroable;
use fragbox_abi::cgame::ScriptToken;
use fragbox_abi::param::{Out, OutArray, Param};
use fragbox_module::{Fault, Memory};
use lexer::Token;
use preprocessor::Preprocessor;
use serde::{Deserialize, Serialize};

use crate::files::{OpenFile, OpenFiles};
use crate::traps::clipped;

const MAX_GLOBAL_DEFINES: usize = 1024;

/// Gives a file of the search path, if the module may read it.
pub type Reader<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Arc<[u8]>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Script {
    name: BString,
    tokens: Arc<[Token]>,
    read: usize,
    bytes: usize,
}

impl Script {
    /// `None` if there is no such file. A mistake in it ends its tokens early, and comes with them as a line for the log.
    pub fn load(name: &[u8], defines: &[BString], read: Reader) -> Option<(Self, Option<String>)> {
        let mut preprocessor = Preprocessor::open(name, read)?;
        let mut tokens = Vec::new();
        let outcome = preprocessor.run(defines, &mut tokens);
        let complaint = outcome.err().map(|mistake| format!("{}: {mistake}\n", preprocessor.place()));
        let bytes = tokens.iter().map(Token::cost).sum();
        Some((Self { name: name.into(), tokens: tokens.into(), read: 0, bytes }, complaint))
    }

    pub(crate) fn bytes_held(&self) -> usize {
        self.bytes
    }
}

impl OpenFiles {
    /// What `trap_PC_AddGlobalDefine` has given, for [`Script::load`].
    pub fn script_defines(&self) -> Vec<BString> {
        let defines = self.iter().find_map(|file| if let OpenFile::Defines(all) = file { Some(all) } else { None });
        defines.cloned().unwrap_or_default()
    }

    /// `trap_PC_AddGlobalDefine`. `text` is what would follow `#define`.
    pub fn define_for_scripts(&mut self, text: &[u8]) -> bool {
        let text = BString::from(clipped(text));
        if !preprocessor::is_definition(&text) {
            return false;
        }
        if let Some(OpenFile::Defines(all)) = self.iter_mut().find(|file| matches!(file, OpenFile::Defines(_))) {
            return all.contains(&text) || (all.len() < MAX_GLOBAL_DEFINES).then(|| all.push(text)).is_some();
        }
        self.check_room().map(|()| self.insert(OpenFile::Defines(vec![text]))).is_ok()
    }

    fn script(&mut self, handle: i32) -> Option<&mut Script> {
        if let Ok(OpenFile::Script(script)) = self.get(handle) { Some(script) } else { None }
    }

    /// `trap_PC_FreeSource`.
    pub fn close_script(&mut self, handle: i32) -> i32 {
        let is_open = self.script(handle).is_some();
        if is_open {
            self.close(handle);
        }
        is_open.into()
    }

    /// `trap_PC_ReadToken`.
    pub fn script_token(&mut self, mut memory: Memory, handle: i32, out: Out<ScriptToken>) -> Result<i32, Fault> {
        let Some(script) = self.script(handle) else { return Ok(0) };
        let token = script.tokens.get(script.read);
        memory.write(out, &token.map_or_else(ScriptToken::zeroed, Token::for_module))?;
        script.read += usize::from(token.is_some());
        Ok(token.is_some().into())
    }

    /// `trap_PC_SourceFileAndLine`. The name is that of the file that was opened, even in one that it includes.
    pub fn script_place(
        &mut self,
        mut memory: Memory,
        handle: i32,
        name: Out<[u8; 128]>,
        line: Out<i32>,
    ) -> Result<i32, Fault> {
        let Some(script) = self.script(handle) else { return Ok(0) };
        let last = script.read.checked_sub(1).and_then(|last| script.tokens.get(last));
        memory.write_text(OutArray::from_word(name.0 as i32), 128, &script.name)?;
        memory.write(line, &last.map_or(1, |token| token.line)).map(|()| 1)
    }
}

#[cfg(test)]
mod tests;
