//! Finding a match's map, module and pk3s.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{BStr, ByteSlice};
use fragbox_assets::{Bsp, GameFile, GamePath, Origin, SearchPath};
use fragbox_module::{ModuleHash, Program, Source};
pub(crate) use fragbox_sandbox::setup::roots;
use fragbox_sandbox::setup::{self, MAX_MODULE_BYTES, NATIVE_STUB, game_folder, read_module_on_disk};

use crate::game::LevelMap;

/// Which game module a match starts with.
#[derive(Clone)]
pub enum GameChoice {
    /// The mod's, the base folder's, or else the built-in game.
    Search,
    /// A path on disk, a path in the search path, or the name of a built-in module.
    Named(PathBuf),
    /// One that is ready to run.
    Program(Arc<dyn Program>),
}

/// A module that ships inside the binary.
#[derive(Clone)]
pub struct BuiltIn {
    pub name: &'static str,
    pub source: &'static [u8],
    pub hash: ModuleHash,
}

/// A module's file.
pub(crate) struct ModuleFile {
    pub source: Source,
    pub origin: Arc<str>,
}

impl BuiltIn {
    fn file(&self) -> ModuleFile {
        ModuleFile {
            source: Source::embedded(self.source, self.hash),
            origin: format!("built-in {}", self.name).into(),
        }
    }
}

pub(crate) fn find<'a>(content: &'a SearchPath, path: &str) -> Option<GameFile<'a>> {
    content.find(&GamePath::new(path).ok()?)
}

pub(crate) fn map_path(name: &[u8]) -> Result<GamePath, String> {
    GamePath::new([b"maps/", name, b".bsp"].concat())
        .map_err(|why| format!("{:?} cannot name a map: {why}", name.as_bstr()))
}

pub(crate) fn read_map(content: &SearchPath, name: &[u8]) -> Result<LevelMap, String> {
    let path = map_path(name)?;
    let file = content.find(&path).ok_or_else(|| format!("Can't find map {path}"))?;
    let bytes = file.read(Bsp::MAX_FILE_SIZE).map_err(|error| format!("Can't read {error}"))?;
    let packed = matches!(file.origin(), Origin::Pak(_));
    LevelMap::parse(&name.to_str_lossy(), bytes, packed).map_err(|cause| format!("Can't load {file}: {cause}"))
}

/// `None` for one of Debian's stubs.
fn read_module(content: &SearchPath, path: &str, file: &GameFile) -> Result<Option<ModuleFile>, String> {
    let source = setup::read_module(file)?.map(|source| setup::with_names(source, content, path));
    Ok(source.map(|source| ModuleFile { source: source.into(), origin: file.to_string().into() }))
}

/// A module by its path on disk, its path in the search path, or its built-in name.
pub(crate) fn named_module(content: &SearchPath, built_ins: &[BuiltIn], name: &Path) -> Result<ModuleFile, String> {
    if name.is_file() {
        return Ok(ModuleFile { source: read_module_on_disk(name)?.into(), origin: name.display().to_string().into() });
    }
    let text = name.to_string_lossy();
    if let Some(file) = find(content, &text) {
        let advice = "name no module, or baseq3, to play the built-in game";
        let stub =
            || format!("{file} is no QVM, but Debian's stub for a native library, which cannot run here; {advice}");
        return read_module(content, &text, &file)?.ok_or_else(stub);
    }
    let found = built_ins.iter().find(|it| it.name == text).map(BuiltIn::file);
    found.ok_or_else(|| format!("{text}: there is no such module on disk or in the search path"))
}

/// The mod's own module, or else the base folder's wasm, or else the built-in game.
pub(crate) fn searched_module(content: &SearchPath, built_ins: &[BuiltIn]) -> Result<ModuleFile, String> {
    let (games, folders) = (&content.roots().games, content.roots().folders());
    let first_in = |folder: &str, name: &str| -> Result<Option<ModuleFile>, String> {
        let Ok(path) = GamePath::new(name) else { return Ok(None) };
        let file =
            content.find_all(&path).find(|file| game_folder(file).is_some_and(|it| it.eq_ignore_ascii_case(folder)));
        Ok(file.map(|file| read_module(content, name, &file)).transpose()?.flatten())
    };
    for folder in games {
        let is_base = games.last().is_some_and(|last| last.eq_ignore_ascii_case(folder));
        let names: &[&str] = if is_base { &["vm/qagame.wasm"] } else { &["vm/qagame.wasm", "vm/qagame.qvm"] };
        for name in names {
            if let Some(found) = first_in(folder, name)? {
                return Ok(found);
            }
        }
        if let Some(library) = folders.iter().filter(|_| !is_base).find_map(|root| native_game(&root.join(folder))) {
            return Err(format!("{} is a native library, and only sandboxed modules run here", library.display()));
        }
    }
    built_ins.first().map(BuiltIn::file).ok_or_else(|| "there is no vm/qagame.wasm, and no built-in game".to_owned())
}

fn native_game(folder: &Path) -> Option<PathBuf> {
    let is_game = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"qagame"))
            && path.extension().is_some_and(|end| ["so", "dll", "dylib"].iter().any(|native| end == *native))
    };
    folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_game).min()
}

/// Which game the clients' own cgame expects, going by the version text that it holds.
pub(crate) fn dialect(content: &SearchPath, base_folder: &BStr) -> &'static str {
    let code = || {
        let file = find(content, "vm/cgame.qvm")?;
        let qvm = file.read(MAX_MODULE_BYTES).ok()?;
        let (Some(folder), Origin::Pak(pak)) = (qvm.strip_prefix(NATIVE_STUB), file.origin()) else { return Some(qvm) };
        let folder = GamePath::new(folder.split(|&byte| byte <= b' ').next()?).ok()?;
        read_module_on_disk(&native_game(&pak.path().parent()?.join(folder.as_str()))?).ok().map(|code| code.to_vec())
    };
    let named =
        code().and_then(|code| ["baseoa", "baseq3"].into_iter().find(|name| code.contains_str(format!("{name}-1"))));
    named.unwrap_or(if base_folder.eq_ignore_ascii_case(b"baseoa") { "baseoa" } else { "baseq3" })
}
