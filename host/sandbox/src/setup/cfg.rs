//! Reading cfgs, and writing the files that a host keeps.

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_assets::{GameFile, GamePath, SearchPath};
use fragbox_console::{Author, Cvar};

pub const MAX_CFG_BYTES: usize = 8 << 20;

/// A file for `exec`.
pub struct Cfg<'a> {
    pub path: GamePath,
    pub file: GameFile<'a>,
    pub text: Vec<u8>,
}

impl<'a> Cfg<'a> {
    /// The name may leave `.cfg` out.
    pub fn read(content: &'a SearchPath, name: &[u8]) -> Result<Self, String> {
        let has_extension = name.rsplit_str("/").next().is_some_and(|last| last.contains(&b'.'));
        let name = [name, if has_extension { b"" } else { b".cfg" }].concat();
        let found = GamePath::new(&name).ok().and_then(|path| Some((content.find(&path)?, path)));
        let (file, path) = found.ok_or_else(|| format!("couldn't exec {}", name.escape_bytes()))?;
        let text = file.read(MAX_CFG_BYTES).map_err(|error| format!("couldn't exec {error}"))?;
        let text = cfg_text(text).map_err(|why| format!("couldn't exec {path}: {why}"))?;
        Ok(Self { path, file, text })
    }
}

/// The commands in a cfg, however it was saved.
pub fn cfg_text(file: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    match [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| file.starts_with(*mark)) {
        true => Err("it is in UTF-16; save it as UTF-8"),
        false => Ok(without_stray_marks(&file)),
    }
}

/// Outside quotes, `ioq3ded` takes every byte above 127 for a space, so the cfgs in use hold byte-order marks,
/// no-break spaces and curly quotes. Those become spaces here too, but letters are kept.
fn without_stray_marks(text: &[u8]) -> Vec<u8> {
    let (mut quoted, mut clean) = (false, text.to_vec());
    for (start, end, character) in text.char_indices() {
        quoted = !matches!(character, '\n' | '\r') && quoted != (character == '"');
        // Of the bytes that are no UTF-8, those from 0xC0 are Latin-1's letters.
        let is_letter =
            if character == char::REPLACEMENT_CHARACTER { text[start] >= 0xC0 } else { character.is_alphanumeric() };
        if !quoted && !character.is_ascii() && !is_letter {
            clean[start..end].fill(b' ');
        }
    }
    clean
}

/// The command that restores a cvar, if it is to be kept.
pub fn archive_line(cvar: &Cvar) -> Option<Vec<u8>> {
    let value = cvar.latched.as_ref().unwrap_or(&cvar.value);
    let is_default = value.text == cvar.default.text && !cvar.flags.contains(CvarFlags::USER_CREATED);
    if !cvar.flags.contains(CvarFlags::ARCHIVE) || is_default || value.text.find_byteset(b"\"\r\n").is_some() {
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
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    match path.metadata() {
        Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
        Ok(_) => return Err(io::Error::other("it is not a plain file")),
        Err(_) => {}
    }
    file.write_all(contents)?;
    Ok(file.persist(path).map(drop)?)
}
