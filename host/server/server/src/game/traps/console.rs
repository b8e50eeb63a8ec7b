//! The log, the present command's words, and console commands.

use bstr::BString;
use fragbox_abi::game::types::*;
use fragbox_abi::game::{ExecWhen, GameCall};
use fragbox_console::Author;
use fragbox_module::Fault;
use fragbox_protocol::Words;

use super::{Call, Guest, Trap};
use crate::commands::is_engine_command;
use crate::game::step::Effect;
use crate::sandbox::Output;
use crate::sandbox::Refusal;
use crate::sandbox::commands::CvarCommand;
use crate::sandbox::traps::{self, clipped};

const MAX_CONSOLE_BYTES_A_CALL: usize = 128 << 10;

impl Call<'_> {
    pub(super) fn print(&mut self, guest: Guest, text: Text) -> Trap {
        self.log(clipped(guest.memory().text(text)?));
        Ok(())
    }

    pub(super) fn error(&mut self, guest: Guest, text: Text) -> Trap {
        traps::error(guest.memory(), text)
    }

    pub(super) fn argc(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.words.len() as i32)
    }

    pub(super) fn argv(&mut self, guest: Guest, index: i32, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, self.words.get(index as usize).map_or(&[], |word| word))
    }

    pub(super) fn send_console_command(&mut self, guest: Guest, when: i32, text: Text) -> Trap {
        let when =
            ExecWhen::new(when).ok_or_else(|| Fault::bad_argument(format!("{when} is no time to run a command")))?;
        let memory = guest.memory();
        let text = memory.text_or_empty(text)?;
        self.console_bytes += text.len() + size_of::<Effect>();
        if self.console_bytes > MAX_CONSOLE_BYTES_A_CALL {
            self.allowed::<()>(Err(Refusal("send over 128 KiB of commands in one call, which is fixed".to_owned())));
            return Ok(());
        }
        let text = BString::from(text);
        let words = Words::new(&text);
        // The engine's commands could pull the level from under the call, so they wait for its end.
        if when != ExecWhen::Now || is_engine_command(words.word(0)) {
            self.effects.push(Effect::Console { text, first: when != ExecWhen::Append });
            return Ok(());
        }
        self.run_now(guest, words.iter().map(BString::from).collect())
    }

    fn run_now(&mut self, guest: Guest, words: Vec<BString>) -> Trap {
        let mut output = Output::default();
        let verdict =
            CvarCommand { cvars: &mut self.state.cvars, output: &mut output, rights: Author::Module }.run(&words);
        if let said @ [_, ..] = output.take().as_slice() {
            self.log(said);
        }
        if self.allowed(verdict) == Some(false) && !words.is_empty() {
            self.words = words;
            self.enter(guest, GameCall::ConsoleCommand)?;
        }
        Ok(())
    }
}
