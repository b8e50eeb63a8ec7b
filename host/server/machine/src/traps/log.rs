//! The lines of the game's log, from which plugins and watchers learn what happens in any game.
//!
//! No player may pass for an event. So each write to the log counts as one line, whatever line breaks it holds. Games also
//! echo bare chat to the console, so that counts only when there is no log, and without such echoes.

use bstr::ByteSlice;
use fragbox_abi::game::types::*;
use fragbox_abi::plugin::Hooks;
use fragbox_hosting::files::OpenFile;
use fragbox_hosting::text::without_colours;
use fragbox_hosting::traps::prelude::{FileTraps, SystemTraps};

use super::{Call, Guest, Trap};
use crate::{Effect, Play};

const MAX_LINE_BYTES: usize = 2048;
/// Watchers miss the lines of a step that has more effects than this.
const MAX_EFFECTS: usize = 4096;
/// Games put this after the name in a line of chat.
const CHAT_MARK: u8 = 0x19;
/// Games shorten and clean names, so only their starts are compared.
const NAME_START_BYTES: usize = 3;

impl Call<'_> {
    #[inline]
    fn are_lines_wanted(&self) -> bool {
        self.is_game() && (self.outside.follows_play || self.state.registry.wants(Hooks::LOGGED))
    }

    fn is_log(&self, path: &[u8]) -> bool {
        self.state.cvars.text("g_log").eq_ignore_ascii_case(path)
    }

    fn has_log(&self) -> bool {
        self.files.0.iter().flatten().any(|file| matches!(file, OpenFile::Appending { path } if self.is_log(path)))
    }

    fn may_be_chat(&self, line: &[u8]) -> bool {
        let plain = without_colours(line);
        // A command with no arguments can make a line only of a name. `kill` is one, and its line is an event.
        let compared = if self.words.len() > 1 { NAME_START_BYTES } else { usize::MAX };
        let starts_it = |name: &[u8]| {
            let name = without_colours(name);
            let name = name.trim_ascii();
            plain.trim_ascii().starts_with(&name[..name.len().min(compared)])
        };
        let is_command = !self.words.is_empty();
        line.contains(&CHAT_MARK) || (is_command && self.state.slots.taken().any(|(_, slot)| starts_it(slot.name())))
    }

    fn pass_line_on(&mut self, guest: Guest, line: Vec<u8>) -> Trap {
        if self.outside.follows_play && self.effects.len() < MAX_EFFECTS {
            self.effects.push(Effect::Play(Play::Logged(line.as_slice().into(), self.state.configstrings.clone())));
        }
        self.tell_plugins_of_line(guest, &line)
    }

    pub(super) fn print(&mut self, guest: Guest, text: Text) -> Trap {
        SystemTraps::print(self, guest, text)?;
        if !self.are_lines_wanted() || self.has_log() {
            return Ok(());
        }
        let line = one_line(guest.memory().text(text)?);
        if self.may_be_chat(&line) { Ok(()) } else { self.pass_line_on(guest, line) }
    }

    pub(super) fn file_write(&mut self, guest: Guest, data: InArray<u8>, length: i32, handle: i32) -> Trap {
        FileTraps::file_write(self, guest, data, length, handle)?;
        if !self.are_lines_wanted() || !self.files.appended_path(handle).is_some_and(|path| self.is_log(path)) {
            return Ok(());
        }
        let line = one_line(guest.memory().array(data, length)?);
        self.pass_line_on(guest, line)
    }
}

fn one_line(text: &[u8]) -> Vec<u8> {
    text[..text.len().min(MAX_LINE_BYTES)].trim_ascii_end().replace("\n", " ")
}
