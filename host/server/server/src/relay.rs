//! The server commands of a module's that a client's engine would act on itself.
//!
//! `cs`, and `bcs0` to `bcs2` for a long text, change a configstring at the client. Mods send them to show one player
//! something else than the rest. They are never passed on as they came: a stock client pastes the parts together and reads
//! the result as a new command, so what it made of them would depend on what it had been sent before.

use std::collections::HashMap;

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_console::Cvars;
use fragbox_protocol::configstring::{self, Assembler, Update, update_commands};
use fragbox_protocol::{Words, text};
use fragbox_sandbox::Refusal;

use crate::published::vet_serverinfo;

/// What to send for one of a module's commands.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Relayed {
    AsItIs,
    /// These in its place: none, until a long text is complete.
    Instead(Vec<BString>),
}

#[derive(Default)]
pub(crate) struct Relay {
    /// The long texts that have been begun, for one client or for all.
    unfinished: HashMap<Option<i32>, Assembler>,
}

impl Relay {
    pub fn pass(&mut self, cvars: &Cvars, to: Option<ClientNum>, command: &[u8]) -> Result<Relayed, Refusal> {
        // Most commands plainly start with another word.
        if command.first().is_some_and(|first| first.is_ascii_alphabetic() && !b"bc".contains(first)) {
            return Ok(Relayed::AsItIs);
        }
        let words = Words::new(text::cleaned(command).collect::<Vec<_>>());
        let to = to.map(ClientNum::raw);
        let is_part = words.word(0).starts_with_str("bcs");
        let mut assembler =
            if is_part { self.unfinished.remove(&to).unwrap_or_default() } else { Assembler::default() };
        match assembler.feed(&words).map_err(|why| Refusal(format!("send a configstring in a command: {why}")))? {
            Update::Unrelated => Ok(Relayed::AsItIs),
            Update::Partial => {
                self.unfinished.insert(to, assembler);
                Ok(Relayed::Instead(Vec::new()))
            }
            Update::Complete(configstring::SYSTEMINFO, _) => {
                Err(Refusal("replace the systeminfo; a cvar with the SYSTEMINFO flag adds to it".to_owned()))
            }
            Update::Complete(index, text) => {
                if index == configstring::SERVERINFO {
                    vet_serverinfo(cvars, &text)?;
                }
                Ok(Relayed::Instead(update_commands(index, &text).collect()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::engine_cvars;

    /// What is sent, with `!` for a refusal.
    fn relayed(commands: &[&str]) -> String {
        let (mut relay, cvars) = (Relay::default(), engine_cvars());
        let pass = |command: &&str| match relay.pass(&cvars, None, command.as_bytes()) {
            Ok(Relayed::AsItIs) => (*command).to_owned(),
            Ok(Relayed::Instead(commands)) => commands.iter().map(ToString::to_string).collect(),
            Err(_) => "!".to_owned(),
        };
        commands.iter().map(pass).collect()
    }

    #[test]
    fn the_engines_strings_are_refused_in_any_spelling() {
        for start in ["cs 1", " \"cs\"\"1\"", "/**/cs/**/+01x", "cs 4294967297", "cs", "cs x", "cs -1", "bcs2 1"] {
            assert_eq!(relayed(&[&format!("{start} \"\\sv_dlURL\\x\"")]), "!", "{start}");
        }
    }

    #[test]
    fn the_parts_of_a_text_go_out_as_the_engine_would_write_them() {
        assert_eq!(
            relayed(&["bcs0 1 a", "chat hi", "cs 9 x y", "bcs1 1 b", "bcs2 8 c"]),
            "chat hics 9 \"x y\"\ncs 8 \"abc\"\n"
        );
        assert_eq!(relayed(&["bcs2 8 \"cs 1 x\""]), "cs 8 \"cs 1 x\"\n");
    }
}
