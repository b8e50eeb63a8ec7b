//! Reading a module's file.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_module::{MAX_MODULE_BYTES, NATIVE_STUB, attach_names, is_qvm};

const MAX_NAMES_BYTES: usize = 4 << 20;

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
