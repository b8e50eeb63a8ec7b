//! Showing text that players and modules have had a hand in.

use std::io::Write;

use bstr::ByteSlice;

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
