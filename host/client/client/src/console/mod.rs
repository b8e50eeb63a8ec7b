//! The drop-down console and the chat line.

mod draw;
mod field;
mod scrollback;

use bstr::{BString, ByteSlice};
use field::Field;
use fragbox_abi::cgame::Catcher;
use fragbox_console::Author;
use scrollback::Scrollback;

use crate::{Client, Key, commands};

const ROWS_A_SCROLL: usize = 4;

#[derive(Default)]
pub(crate) struct Console {
    pub scrollback: Scrollback,
    line: Field,
    chat: Field,
    /// What the chat line is the text of: `say`, `say_team` or `tell N`.
    chat_command: String,
    /// How far it has come down, from 0 to 1, and when that was.
    opened: (f32, std::time::Duration),
    /// The shaders of the font and of a plain fill.
    pub art: [i32; 2],
    /// For `reconnect`.
    pub last_address: Option<String>,
}

impl Client {
    /// A cgame must not be able to shut the console, and have what is typed there sent as chat.
    pub(crate) fn start_chat(&mut self, command: String, rights: Author) {
        if rights.is_module() && self.host.catcher.contains(Catcher::CONSOLE) {
            return;
        }
        self.console.chat.replace(Vec::new());
        self.console.chat_command = command;
        self.host.catcher.remove(Catcher::CONSOLE);
        self.host.catcher.insert(Catcher::CHAT);
    }

    pub(crate) fn edit_line(&mut self, key: Option<Key>, text: &str) {
        let key = key.map_or("", Key::name);
        let console = &mut self.console;
        if self.host.catcher.contains(Catcher::CHAT) {
            let Some(line) = console.chat.edit(key, text) else { return };
            self.host.catcher.remove(Catcher::CHAT);
            if !line.is_empty() {
                self.host
                    .for_server
                    .push([console.chat_command.as_bytes(), b" \"", &line.replace("\"", "'"), b"\""].concat().into());
            }
            return;
        }
        let scrolled = &mut console.scrollback.scrolled;
        match key {
            "PGUP" | "MWHEELUP" => *scrolled += ROWS_A_SCROLL,
            "PGDN" | "MWHEELDOWN" => *scrolled = scrolled.saturating_sub(ROWS_A_SCROLL),
            "TAB" => self.complete(),
            _ => {
                let Some(line) = console.line.edit(key, text) else { return };
                *scrolled = 0;
                self.host.output.parts(&[b"[skipnotify]]", &line]);
                self.host.queue_line(line.trim_start_with(|char| char == '/' || char == '\\'));
            }
        }
    }

    /// Lengthens the first word as far as all the commands and cvars that start with it agree.
    fn complete(&mut self) {
        let typed = self.console.line.text.trim_start_with(|char| char == '/' || char == '\\').to_ascii_lowercase();
        let cvars = self.host.cvars.iter().map(|cvar| cvar.name.clone());
        let all =
            commands::names().map(BString::from).chain(cvars).chain(self.host.resources.command_names.iter().cloned());
        let mut matches: Vec<_> = all.filter(|name| name.to_ascii_lowercase().starts_with(&typed)).collect();
        matches.sort_by_key(|name| name.to_ascii_lowercase());
        matches.dedup();
        match &*matches {
            [only] => self.console.line.replace([only.as_bytes(), b" "].concat()),
            [first, .., last] if !typed.is_empty() => {
                let shared = first.iter().zip(last.iter()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
                self.console.line.replace(shared.map(|(byte, _)| *byte).collect());
                self.host.output.parts(&[b"[skipnotify]  ", &bstr::join("  ", &matches)]);
            }
            _ => {}
        }
    }
}
