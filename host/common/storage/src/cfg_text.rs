//! Text files of words, as word processors and web pages leave them.

use bstr::ByteSlice;

use crate::{WideText, text_file};

/// A [text file](text_file) of words, such as a cfg, without what word processors and web pages put between them.
pub fn cfg_text(file: &[u8]) -> Result<Vec<u8>, WideText> {
    text_file(file).map(|text| without_stray_marks(&text))
}

/// Outside quotes, `ioq3ded` takes every byte above 127 for a space, so the cfgs in use hold no-break spaces, curly
/// quotes, and ornaments ahead of a line's first word. Those become spaces here too, but all other text is kept.
fn without_stray_marks(text: &[u8]) -> Vec<u8> {
    let mut clean = text.to_vec();
    let mut quoted = false;
    let mut has_word = false;
    for (start, end, mut character) in text.char_indices() {
        if character == char::REPLACEMENT_CHARACTER && end - start < 3 {
            character = from_windows_1252(text[start]);
        }
        quoted = character != '\n' && quoted != (character == '"');
        let is_stray = is_blank_or_quote(character) || !(has_word || character.is_alphanumeric());
        if !quoted && !character.is_ascii() && is_stray {
            clean[start..end].fill(b' ');
        } else {
            has_word = character != '\n' && (has_word || character > ' ');
        }
    }
    clean
}

/// As far as it matters here: that code page is Latin-1, with curly quotes added.
fn from_windows_1252(byte: u8) -> char {
    if matches!(byte, 0x82 | 0x84 | 0x91..=0x94) { '\u{201c}' } else { byte.into() }
}

fn is_blank_or_quote(character: char) -> bool {
    let is_invisible = matches!(
        character,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}'
    );
    character.is_whitespace() || is_invisible || matches!(character, '\u{ab}' | '\u{bb}' | '\u{2018}'..='\u{201f}')
}

/// Says where a `/*` with no end, as in an unquoted `maps/*`, hides the rest of a cfg.
pub fn open_comment_warning(name: impl std::fmt::Display, text: &[u8]) -> Option<String> {
    let mut at = 0;
    let mut quoted = false;
    while at < text.len() {
        match &text[at..] {
            [b'\n', ..] => quoted = false,
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b'/', b'/', rest @ ..] => at += 1 + rest.find_byte(b'\n')?,
            [b'/', b'*', rest @ ..] => match rest.find("*/") {
                Some(end) => at += 3 + end,
                None => {
                    let line = 1 + text[..at].find_iter("\n").count();
                    return Some(format!("{name}: the /* in line {line} has no */, so nothing after it is run"));
                }
            },
            _ => {}
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_kept_and_ornaments_are_not() {
        let cleaned =
            cfg_text("\u{2022} say 23\u{a0}\u{2103} \u{201c}e\u{301}\u{201d}\n\u{2500}\u{2500}\n".as_bytes()).unwrap();
        let words: Vec<_> = cleaned.to_str().unwrap().split_ascii_whitespace().collect();
        assert_eq!(words, ["say", "23", "\u{2103}", "e\u{301}"]);
        assert_eq!(cfg_text(b"say \x93caf\xe9s\x94\xa05\xb0").unwrap(), b"say  caf\xe9s  5\xb0\n");
    }

    #[test]
    fn only_a_comment_with_no_end_is_warned_of() {
        for closed in ["a /* b\n*/ c\n", "set a \"maps/*\"\n", "// maps/*\nb\n", "//****\n", "a // b"] {
            assert_eq!(open_comment_warning("x.cfg", closed.as_bytes()), None, "{closed:?}");
        }
        let warning = open_comment_warning("x.cfg", b"/* a */\nsay \"b\n//\nset c maps/*\nd\n").unwrap();
        assert!(warning.starts_with("x.cfg: the /* in line 4 "), "{warning}");
    }
}
