//! The console commands that a module sends.

use bstr::BString;
use fragbox_abi::game::types::*;
use fragbox_abi::game::{ExecWhen, GameCall};
use fragbox_console::Output;
use fragbox_hosting::commands::CvarCommand;
use fragbox_module::Fault;
use fragbox_protocol::Words;
use fragbox_sandbox::Refusal;

use super::{Call, Guest, Trap};
use crate::Effect;

const MAX_CONSOLE_BYTES_A_CALL: usize = 128 << 10;
/// What a command counts for beyond its text, so that empty ones are bounded too.
const BYTES_A_COMMAND: usize = 32;

/// The server's commands, but for those of cvars. They could pull the level from under a call, so even a module that wants
/// one run at once has it wait for the call's end. A replay must decide alike, and so the list is here.
#[rustfmt::skip]
pub const ENGINE_COMMANDS: &[&str] = &[
    "asmodule", "banaddr", "bandel", "clientkick", "cmdlist", "cvar_modified", "cvar_restart", "cvarlist", "devmap",
    "dir", "dumpuser", "echo", "endpoint", "exceptaddr", "exceptdel", "exec", "execq", "fdir", "flushbans",
    "game_restart", "heartbeat", "kick", "kickall", "kickbots", "kicknum", "killserver", "listbans", "map", "map_next",
    "map_now", "map_restart", "map_skip", "mod", "net_restart", "path", "plugin", "plugins", "profile", "quit",
    "rehashbans", "rollback", "say", "sayto", "serverinfo", "spdevmap", "spmap", "startserverdemo", "status",
    "stopserverdemo", "swap", "systeminfo", "tell", "unset", "vminfo", "vstr", "wait", "which", "writeconfig",
];

impl Call<'_> {
    pub(super) fn send_console_command(&mut self, guest: Guest, when: i32, text: Text) -> Trap {
        let when =
            ExecWhen::new(when).ok_or_else(|| Fault::bad_argument(format!("{when} is no time to run a command")))?;
        let memory = guest.memory();
        let text = memory.text_or_empty(text)?;
        self.console_bytes += text.len() + BYTES_A_COMMAND;
        if self.console_bytes > MAX_CONSOLE_BYTES_A_CALL {
            self.context().refuse(&Refusal("send over 128 KiB of commands in one call, which is fixed".to_owned()));
            return Ok(());
        }
        let text = BString::from(text);
        let words = Words::new(&text);
        let is_engines = ENGINE_COMMANDS.iter().any(|name| words.word(0).eq_ignore_ascii_case(name.as_bytes()));
        if when != ExecWhen::Now || is_engines || !self.is_game() {
            let from = self.account.rights.module();
            self.effects.push(Effect::Console { text, first: when != ExecWhen::Append, from });
            return Ok(());
        }
        self.run_now(guest, words.iter().map(BString::from).collect())
    }

    /// A cvar command, or else one of the module's own.
    fn run_now(&mut self, guest: Guest, words: Vec<BString>) -> Trap {
        let mut context = self.context();
        let mut output = Output::default();
        let verdict =
            CvarCommand { cvars: context.cvars, output: &mut output, rights: Some(context.rights) }.run(&words);
        let said = output.take_text();
        if !said.is_empty() {
            context.log(&said);
        }
        if context.allowed(verdict) == Some(false) && !words.is_empty() {
            self.words = words;
            self.enter(guest, GameCall::ConsoleCommand)?;
        }
        Ok(())
    }
}
