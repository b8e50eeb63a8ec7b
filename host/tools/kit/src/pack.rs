//! A mod as one pk3.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fragbox_assets::{GamePath, write_pk3};
use walkdir::{DirEntry, WalkDir};

/// A stock client cuts a longer name short.
const MAX_PATH: usize = 63;
/// It reads no more entries than this.
const MAX_FILES: usize = 65_535;
const MAX_BYTES: u64 = 1 << 30;

/// A pk3, not yet written.
pub struct Pack {
    /// The file.
    pub bytes: Vec<u8>,
    /// How many assets it holds, besides the modules.
    pub assets: usize,
}

/// Packs modules, each under its path, and the files under `assets`. The same contents always give the same bytes.
pub fn pack(modules: Vec<(String, Vec<u8>)>, assets: &Path) -> Result<Pack> {
    let module_count = modules.len();
    // By the name in lower case, which is how the game looks for a file.
    let mut files: BTreeMap<String, (String, Vec<u8>)> =
        modules.into_iter().map(|(path, bytes)| (path.clone(), (path, bytes))).collect();
    let mut size = 0;
    let entries = WalkDir::new(assets).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(is_wanted).take_while(|_| assets.exists()) {
        let entry = entry?;
        if entry.file_type().is_dir() {
            continue;
        }
        let describe = || entry.path().display().to_string();
        let path = path_in_pk3(&entry, assets).with_context(describe)?;
        size += entry.metadata()?.len();
        ensure!(size <= MAX_BYTES, "the assets come to over {} MiB", MAX_BYTES >> 20);
        let bytes = fs::read(entry.path()).with_context(describe)?;
        if let Some((other, _)) = files.insert(path.key().to_owned(), (path.to_string(), bytes)) {
            bail!("{}: the pk3 has {other} already, and the game ignores case", describe());
        }
        ensure!(files.len() <= MAX_FILES, "there are over {MAX_FILES} assets");
    }
    let bytes = write_pk3(files.values().map(|(path, bytes)| (path.as_str(), bytes.as_slice())))?;
    Ok(Pack { bytes, assets: files.len() - module_count })
}

/// Hidden files and editors' backups are left out.
fn is_wanted(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    !name.starts_with(b".") && !name.ends_with(b"~")
}

fn path_in_pk3(entry: &DirEntry, assets: &Path) -> Result<GamePath> {
    ensure!(entry.file_type().is_file(), "it is not a plain file");
    let name = entry.path().strip_prefix(assets)?.as_os_str().as_encoded_bytes();
    ensure!(name.is_ascii(), "a stock client needs a name in ASCII");
    ensure!(name.len() <= MAX_PATH, "a stock client needs a path of at most {MAX_PATH} bytes");
    Ok(GamePath::new(name)?)
}
