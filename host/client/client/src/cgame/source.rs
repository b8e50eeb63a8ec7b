//! Finding a cgame's file, and compiling it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fragbox_assets::{GameFile, SearchPath};
use fragbox_module::Compiler;
use fragbox_sandbox::setup::{game_folder, read_module, read_module_on_disk, with_names};

use super::Module;
use crate::content::find;

/// The name by which `swap` knows the cgame inside the program.
const BUILT_IN: &str = "baseq3";
const WASM: &str = "vm/cgame.wasm";
const QVM: &str = "vm/cgame.qvm";

pub(super) struct File {
    pub bytes: Arc<[u8]>,
    origin: String,
}

fn built_in(bytes: &[u8]) -> File {
    File { bytes: bytes.into(), origin: format!("built-in {BUILT_IN}") }
}

/// The one in the search path, if `wanted` says so of its file.
fn packed(content: &SearchPath, path: &str, wanted: impl Fn(&GameFile) -> bool) -> Result<Option<File>, String> {
    let Some(file) = find(content, path).filter(wanted) else { return Ok(None) };
    Ok(read_module(&file)?.map(|bytes| File { bytes: with_names(bytes, content, path), origin: file.to_string() }))
}

/// By its path on disk, its path in the search path, or its built-in name.
pub(super) fn named(path: &Path, content: &SearchPath, built_in_bytes: &[u8]) -> Result<File, String> {
    let name = path.display().to_string();
    if path.is_file() {
        return Ok(File { bytes: read_module_on_disk(path)?, origin: name });
    }
    let found = packed(content, &name, |_| true)?.or_else(|| (name == BUILT_IN).then(|| built_in(built_in_bytes)));
    found.ok_or_else(|| match find(content, &name) {
        Some(file) => format!("{file} is no QVM, but Debian's stub for a native library, which cannot run here"),
        None => format!("{name}: there is no such cgame on disk or in the search path"),
    })
}

/// The files to try, best first. Another stands in for a QVM that cannot run, but not for wasm that cannot.
pub(super) fn searched(content: &SearchPath, built_in_bytes: &[u8]) -> Result<Vec<File>, String> {
    let base = content.roots().games.last().map_or("", String::as_str);
    let is_a_mods = |file: &GameFile| game_folder(file).is_some_and(|folder| !folder.eq_ignore_ascii_case(base));
    let has_own_wasm = find(content, WASM).is_some_and(|wasm| is_a_mods(&wasm));
    let qvm = packed(content, QVM, |qvm| is_a_mods(qvm) && !has_own_wasm)?;
    let last = packed(content, WASM, |_| true)?.unwrap_or_else(|| built_in(built_in_bytes));
    Ok(qvm.into_iter().chain([last]).collect())
}

/// Work that may take seconds.
pub struct CompileJob {
    pub(super) compiler: Arc<dyn Compiler>,
    pub(super) files: Vec<File>,
    /// What the player asked for, if it is a swap.
    pub(super) chosen: Option<PathBuf>,
    pub(super) number: u64,
}

/// The result of a [`CompileJob`].
pub struct Compiled {
    pub(super) number: u64,
    pub(super) chosen: Option<PathBuf>,
    pub(super) refusals: Vec<String>,
    pub(super) module: Option<Module>,
}

impl CompileJob {
    pub fn run(self) -> Compiled {
        let mut refusals = Vec::new();
        let module = self.files.into_iter().find_map(|File { bytes, origin }| {
            let program = self
                .compiler
                .compile(bytes.into())
                .map_err(|why| refusals.push(format!("the cgame {origin} is refused: {why}")));
            program.ok().map(|program| Module { program, origin })
        });
        Compiled { number: self.number, chosen: self.chosen, refusals, module }
    }
}
