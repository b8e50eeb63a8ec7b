//! The files that a mod brings along from another engine.
//!
//! Nothing says who made a file that was there before its game folder first ran here. So at that first run, all that a
//! game could have made are listed as the mod's. Every file that appears later has a known maker: a module, or else not.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use fragbox_assets::GamePath;

use super::names::{is_loaded_by_host, is_rotated_log};

/// The newest are listed. Past that they are the statistics of old matches, which no mod writes again.
const MAX_LISTED: usize = 10_000;
const MAX_LOOKED_AT: usize = 200_000;

/// What engines write, and what content is made of.
const OTHERS_FOLDERS: [&str; 6] = ["demos", "models", "screenshots", "sound", "textures", "videos"];
/// Archives, copies, content and scripts.
const OTHERS_EXTENSIONS: &str = "7z aas avi bak backup bz2 cfg conf fault gz jpg journal md3 ogg old orig pl png py rar \
    service sh shader sql swp tar tga tgz toml wav xz yaml yml zip zst";
/// How archives, programs and databases begin.
const OTHERS_SIGNATURES: [&[u8]; 9] = [
    b"#!",
    b"\x7fELF",
    b"\x1f\x8b",
    b"7z\xbc\xaf",
    b"BZh",
    b"PK\x03\x04",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"SQLite f",
];

fn could_be_a_games(path: &GamePath) -> bool {
    let extension = path.extension().unwrap_or("");
    let is_others = OTHERS_EXTENSIONS.split(' ').any(|known| known == extension)
        || extension.starts_with("dm_")
        || path.key().ends_with('~')
        || path.parts().any(|part| part.starts_with('.'))
        || OTHERS_FOLDERS.contains(&path.key().split('/').next().unwrap_or(""));
    !is_others && !is_loaded_by_host(path.key()) && !is_rotated_log(path.key())
}

/// Whether a file's first bytes show that no game made it, whatever its name.
pub fn is_evidently_anothers(file: &Path) -> bool {
    const TAR_SIGNATURE_AT: usize = 257;
    let mut start = Vec::new();
    _ = File::open(file).and_then(|file| file.take(512).read_to_end(&mut start));
    OTHERS_SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || start.get(TAR_SIGNATURE_AT..).is_some_and(|rest| rest.starts_with(b"ustar"))
}

/// The paths, from the home folder, of what may be the mod's in one game folder. Links are the operator's doing, so
/// they are not followed.
pub fn list(home: &Path, game: &str) -> Vec<String> {
    let mut folders = VecDeque::from([String::new()]);
    let mut found = Vec::new();
    let mut looked_at = 0;
    while let Some(folder) = folders.pop_front() {
        let entries = home.join(game).join(&folder).read_dir().into_iter().flatten().flatten();
        for entry in entries.take(MAX_LOOKED_AT - looked_at) {
            looked_at += 1;
            let name = format!("{folder}{}", entry.file_name().display());
            let is_candidate = GamePath::new(&name).is_ok_and(|path| could_be_a_games(&path));
            match entry.metadata() {
                Ok(metadata) if is_candidate && metadata.is_dir() => folders.push_back(format!("{name}/")),
                Ok(metadata) if is_candidate && metadata.is_file() => {
                    found.push((Reverse(metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)), name));
                }
                _ => {}
            }
        }
    }
    found.sort();
    found.into_iter().take(MAX_LISTED).map(|(_, name)| format!("{game}/{name}")).collect()
}
