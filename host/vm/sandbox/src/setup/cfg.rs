//! Reading cfgs, and writing the files that a host keeps.

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_console::{Author, Authored, Cvar};

use super::{WideText, text_file};
use crate::disk::Disk;

pub const MAX_CFG_BYTES: usize = 8 << 20;
/// Version 0.1.0 could save a configuration of 9 MiB. This still fits the console's queue.
const MAX_SAVED_BYTES: usize = 15 << 20;

/// A file for `exec`.
pub struct Cfg<'a> {
    pub path: GamePath,
    pub file: GameFile<'a>,
    pub text: Vec<u8>,
    /// Whose rights it has at most. Anyone may have made a pk3, so what is in one has a module's.
    pub author: Author,
    /// What the user should hear of, although the file runs.
    pub warnings: Vec<String>,
}

/// Why a cfg does not run.
#[derive(Debug, thiserror::Error)]
pub enum CfgError {
    #[error("couldn't exec {0}")]
    Absent(String),
    #[error("{0} is not run: a file of that name counts only outside a pk3")]
    Packed(String),
    #[error("couldn't exec {0}")]
    Unreadable(#[from] fragbox_assets::ReadError),
    #[error("couldn't exec {0}: {1}")]
    Wide(GamePath, WideText),
}

impl<'a> Cfg<'a> {
    /// Finds a file for someone with these rights. The name may leave `.cfg` out.
    pub fn read(content: &'a SearchPath, disk: &Disk, name: &[u8], rights: Author) -> Result<Self, CfgError> {
        let has_extension = name.rsplit_str("/").next().is_some_and(|last| last.contains(&b'.'));
        let name = [name, if has_extension { b"" } else { b".cfg" }].concat();
        let absent = || CfgError::Absent(name.escape_bytes().to_string());
        let path = GamePath::new(&name).map_err(|_| absent())?;
        let is_saved = path.key().starts_with("q3config") && path.extension() == Some("cfg");
        let is_personal = is_saved || path.key() == "autoexec.cfg";

        let mut warnings = Vec::new();
        let mut file = content.find(&path).ok_or_else(absent)?;
        // No pk3 gets to stand in for a file of the operator's, wherever it comes in the search path.
        if is_packed(&file, &path) && (is_personal || rights == Author::Operator) {
            match content.find_all(&path).find(|other| !is_packed(other, &path)) {
                Some(own) => {
                    warnings.push(format!("{file} is passed over for {own}"));
                    file = own;
                }
                None if is_personal => return Err(CfgError::Packed(file.to_string())),
                None => {}
            }
        }
        let bytes = file.read(if is_saved { MAX_SAVED_BYTES } else { MAX_CFG_BYTES })?;
        let text = cfg_text(&bytes).map_err(|why| CfgError::Wide(path.clone(), why))?;
        warnings.extend(open_comment_warning(&path, &text));
        let author = if is_packed(&file, &path) { Author::Module } else { disk.author_of(&file) };
        Ok(Self { path, file, text, author, warnings })
    }

    /// Whether it is in a pk3 or a `.pk3dir`.
    pub fn is_packed(&self) -> bool {
        is_packed(&self.file, &self.path)
    }
}

fn is_packed(file: &GameFile, name: &GamePath) -> bool {
    match file.origin() {
        Origin::Pak(_) => true,
        Origin::Loose { path, .. } => {
            let folder = path.ancestors().nth(name.parts().count());
            folder.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("pk3dir"))
        }
        Origin::Memory => false,
    }
}

/// A [text file](text_file) of words, such as a cfg, without what word processors and web pages put between them.
pub fn cfg_text(file: &[u8]) -> Result<Vec<u8>, WideText> {
    text_file(file).map(|text| without_stray_marks(&text))
}

/// Outside quotes, `ioq3ded` takes every byte above 127 for a space, so the cfgs in use hold no-break spaces, curly
/// quotes, and ornaments ahead of a line's first word. Those become spaces here too, but all other text is kept.
fn without_stray_marks(text: &[u8]) -> Vec<u8> {
    let mut clean = text.to_vec();
    let (mut quoted, mut has_word) = (false, false);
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
    let (mut at, mut quoted) = (0, false);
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

/// Whether a value is what the cvar would have with no line in a saved configuration.
fn goes_without_saying(cvar: &Cvar, value: &Authored) -> bool {
    // A module chooses its defaults, and the next one may choose others. So they say nothing of the user's values.
    value.text == cvar.default.text
        && !cvar.flags.contains(CvarFlags::USER_CREATED)
        && cvar.default.author >= value.author
}

/// Whether the console could read a value back from between quotes.
pub fn is_quotable(value: &[u8]) -> bool {
    value.find_byteset(b"\"\r\n").is_none()
}

/// The command that gives a cvar this value at the next start, if there is one and it is needed.
pub fn archive_line(cvar: &Cvar, value: &Authored) -> Option<Vec<u8>> {
    if !cvar.flags.contains(CvarFlags::ARCHIVE) || goes_without_saying(cvar, value) || !is_quotable(&value.text) {
        return None;
    }
    // What a module wrote must come back with a module's rights.
    let verb: &[u8] = if value.author == Author::Module { b"asmodule seta " } else { b"seta " };
    let quote: &[u8] =
        if cvar.name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') { b"" } else { b"\"" };
    Some([verb, quote, &cvar.name, quote, b" \"", &value.text, b"\"\n"].concat())
}

/// The file is whole or unchanged, wherever the process is killed. It keeps its permissions, and a link stays one.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // The crate's own errors name the random file, so that one cause would be logged as many.
    let mut file =
        tempfile::Builder::new().make_in(folder, |aside| options.write(true).create_new(true).open(aside))?;
    match path.metadata() {
        Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
        Ok(_) => return Err(io::Error::other("it is not a plain file")),
        Err(_) => {}
    }
    file.as_file_mut().write_all(contents)?;
    Ok(file.persist(path).map(drop)?)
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
