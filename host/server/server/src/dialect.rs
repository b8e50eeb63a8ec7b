//! Telling Quake III's data from OpenArena's, whose clients number some things differently.

use bstr::ByteSlice;
use fragbox_assets::{GamePath, Origin, SearchPath};
use fragbox_hosting::native_game;
use fragbox_module::{MAX_MODULE_BYTES, NATIVE_STUB};
use fragbox_storage::Storage;

/// Which game the clients' own cgame expects, going by the version text that it holds.
pub fn of(content: &SearchPath, storage: &dyn Storage, base_folder: &[u8]) -> &'static str {
    let code = stock_code(content, storage).unwrap_or_default();
    let named = ["baseoa", "baseq3"].into_iter().find(|name| code.contains_str(format!("{name}-1")));
    named.unwrap_or(if base_folder.eq_ignore_ascii_case(b"baseoa") { "baseoa" } else { "baseq3" })
}

/// Debian's QVMs are stubs that name a folder of native libraries. The game among those has the same text.
fn stock_code(content: &SearchPath, storage: &dyn Storage) -> Option<Vec<u8>> {
    let file = content.find_named("vm/cgame.qvm")?;
    let qvm = file.read(MAX_MODULE_BYTES).ok()?;
    let (Some(folder), Origin::Pak(pak)) = (qvm.strip_prefix(NATIVE_STUB), file.origin()) else { return Some(qvm) };
    let folder = GamePath::new(folder.split(|&byte| byte <= b' ').next()?).ok()?;
    let library = native_game(storage, &pak.path().parent()?.join(folder.as_str()))?;
    storage.read_start(&library, MAX_MODULE_BYTES).ok()
}
