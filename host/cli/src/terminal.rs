//! Showing text that players and modules have had a hand in.

use std::io::{BufRead, Write};

use bstr::ByteSlice;
use fragbox_server::Server;

use crate::runner::{Attachment, Match};

/// The text as UTF-8, without anything that a terminal would obey.
pub fn printable(text: &[u8]) -> Vec<u8> {
    text.chars()
        .filter(|&character| !character.is_control() || matches!(character, '\n' | '\t'))
        .collect::<String>()
        .into()
}

/// A closed standard output is no reason to end a match.
pub fn show(text: &[u8]) {
    let mut out = std::io::stdout().lock();
    _ = out.write_all(&printable(text)).and_then(|()| out.flush());
}

/// Makes standard input and output a match's console. The input's end is not the match's: a service has none.
pub fn attach(running: &mut Match) {
    let control = running.control();
    std::thread::spawn(move || {
        std::io::stdin().lock().split(b'\n').map_while(Result::ok).all(|line| control.type_line(line))
    });
    running.attach(Screen);
}

struct Screen;

impl Attachment for Screen {
    fn output(&mut self, _: &Server, text: &[u8]) {
        show(text);
    }
}
