//! What a server and a client do alike to get going: their own cvars, their folders, and the files that they keep.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_assets::{GameFile, GamePath, Origin, Roots, SearchPath};
use fragbox_console::{Author, Authored, Cvar, Cvars, Guard};
use fragbox_module::{attach_names, is_qvm};
use fragbox_protocol::Words;

pub const MAX_MODULE_BYTES: usize = 64 << 20;
/// How Debian's stand-ins for QVMs begin. The rest names a folder of native libraries.
pub const NATIVE_STUB: &[u8] = b"NTVE";
const MAX_NAMES_BYTES: usize = 4 << 20;
pub const MAX_CFG_BYTES: usize = 8 << 20;

/// Name, default, flags, and what a module may do with it.
pub type EngineCvar = (&'static str, &'static str, &'static [CvarFlags], Guard);

pub fn engine_cvars(table: &[EngineCvar]) -> Cvars {
    let mut cvars = Cvars::default();
    for &(name, default, flags, guard) in table {
        let default = Authored::new(default, Author::Operator);
        let handle = cvars.register(name.as_bytes(), default, flags.iter().copied().collect());
        cvars.edit(handle.expect("the engine's names are valid"), |cvar| cvar.guard = guard);
    }
    cvars
}

/// Sets one of the engine's cvars, whatever its flags.
pub fn publish(cvars: &mut Cvars, name: &str, value: impl AsRef<[u8]>) {
    cvars
        .force(name.as_bytes(), Authored::new(value, Author::Operator), CvarFlags::empty())
        .expect("the engine's names are valid");
}

/// A command line's `set` commands, and its others.
pub fn split_sets(commands: &[BString]) -> (Vec<Words>, Vec<Words>) {
    commands.iter().map(Words::new).partition(|words| words.word(0).eq_ignore_ascii_case(b"set") && words.len() > 1)
}

/// Runs those, whatever the cvars' flags.
pub fn force_all(cvars: &mut Cvars, sets: &[Words]) -> Result<(), String> {
    for set in sets {
        let value = Authored::new(set.join(2), Author::Operator);
        // What the engine works out for itself is not the command line's to set.
        if !cvars.get(set.word(1)).is_some_and(|cvar| cvar.flags.contains(CvarFlags::ROM)) {
            cvars.force(set.word(1), value, CvarFlags::USER_CREATED).map_err(|error| error.to_string())?;
        }
    }
    Ok(())
}

/// Fills `fs_basepath` and `fs_homepath`, unless they are set.
pub fn default_paths(cvars: &mut Cvars, base: &Path, user_home: Option<&Path>) {
    if cvars.text("fs_basepath").is_empty() {
        publish(cvars, "fs_basepath", base.as_os_str().as_encoded_bytes());
    }
    if let (true, Some(home)) = (cvars.text("fs_homepath").is_empty(), user_home) {
        let folder = Some(cvars.text("com_homepath").to_path_lossy()).filter(|it| !it.as_os_str().is_empty());
        let path = home.join(folder.as_deref().unwrap_or(".q3a".as_ref()));
        publish(cvars, "fs_homepath", path.as_os_str().as_encoded_bytes());
    }
}

/// The value that a cvar will have on the next map.
fn upcoming<'a>(cvars: &'a Cvars, name: &str) -> &'a BStr {
    cvars.get(name).and_then(|cvar| cvar.latched.as_ref()).map_or(cvars.text(name), |latched| latched.text.as_bstr())
}

pub fn roots(cvars: &Cvars) -> Result<Roots, String> {
    let mut games = Vec::new();
    for name in ["fs_game", "fs_basegame", "com_basegame"] {
        let folder = upcoming(cvars, name);
        if folder.starts_with(b".") || folder.find_byteset(b"/\\:").is_some() {
            return Err(format!("{name} must be the plain name of a folder, and {folder:?} is not"));
        }
        games.extend((!folder.is_empty()).then(|| folder.to_string()));
    }
    let path = |name| cvars.text(name).to_path_lossy().into_owned();
    Ok(Roots { home: path("fs_homepath"), base: path("fs_basepath"), games })
}

pub fn game_folder<'a>(file: &'a GameFile) -> Option<&'a str> {
    match file.origin() {
        Origin::Pak(pak) => Some(pak.game()),
        Origin::Loose { game, .. } => Some(game),
        Origin::Memory => None,
    }
}

/// `None` for one of Debian's stubs.
pub fn read_module(file: &GameFile) -> Result<Option<Arc<[u8]>>, String> {
    let source = file.read(MAX_MODULE_BYTES).map_err(|error| error.to_string())?;
    Ok((!source.starts_with(NATIVE_STUB)).then(|| source.into()))
}

/// Gives a QVM the names from the `.map` file beside it, if there is one. `path` is the module's in the search path.
pub fn with_names(module: Arc<[u8]>, content: &SearchPath, path: &str) -> Arc<[u8]> {
    named(module, || {
        let map = GamePath::new(Path::new(path).with_extension("map").as_os_str().as_encoded_bytes()).ok()?;
        content.find(&map)?.read(MAX_NAMES_BYTES).ok()
    })
}

fn named(module: Arc<[u8]>, map: impl FnOnce() -> Option<Vec<u8>>) -> Arc<[u8]> {
    is_qvm(&module).then(map).flatten().map_or_else(|| module.clone(), |map| attach_names(&module, &map).into())
}

/// It stops just past the limit, which the compiler then names.
pub fn read_module_on_disk(path: &Path) -> Result<Arc<[u8]>, String> {
    let read = |path: &Path, limit: usize| {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let source = read(path, MAX_MODULE_BYTES + 1).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(named(source.into(), || read(&path.with_extension("map"), MAX_NAMES_BYTES).ok()))
}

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
