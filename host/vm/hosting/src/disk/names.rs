//! What a file's name says of it. Each takes a path in lower case.

use super::HOST_FOLDER;
use super::draft::DRAFT_PREFIX;

/// What a host or a client would load as code or content.
const LOADED_EXTENSIONS: [&str; 9] = ["wasm", "qvm", "pk3", "pk3dir", "bsp", "so", "dll", "dylib", "exe"];
/// What a host or a client that shares the folder would load at start-up, writes itself, or holds a player's key.
const RESERVED_NAMES: [&str; 11] = [
    HOST_FOLDER,
    "cgame.map",
    "qagame.map",
    "default.cfg",
    "autoexec.cfg",
    "q3config.cfg",
    "q3config_server.cfg",
    "serverbans.dat",
    "qconsole.log",
    "q3key",
    "qkey",
];

/// Whether a module that wrote this file would get round the sandbox, even if there is none yet.
pub fn is_loaded_by_host(path: &str) -> bool {
    let is_loaded = |part: &str| part.rsplit_once('.').is_some_and(|(_, end)| LOADED_EXTENSIONS.contains(&end));
    path.split('/').any(|part| is_loaded(part) || RESERVED_NAMES.contains(&part) || part.starts_with(DRAFT_PREFIX))
}

pub fn is_log(path: &str) -> bool {
    path.ends_with(".log")
}

/// Such as `games.log.1`, `games.log.2.gz` and `games.log-20260301`. A module that made one of these ahead of logrotate
/// would own what logrotate then put there.
pub fn is_rotated_log(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_numbered = |(_, after): (&str, &str)| matches!(after.as_bytes(), [b'.' | b'-', b'0'..=b'9', ..]);
    name.rsplit_once(".log").is_some_and(is_numbered)
}
