//! Keeping the match of `fragbox dev` as new as the mod's assets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fragbox_native::log::{Level, Source};

use crate::runner::{Control, Match};

/// The server needs only its map again. A client with `--watch-assets` sees to its own files.
pub fn follow(folder: &Path, control: Control) -> Result<()> {
    fragbox_native::watch_folder(folder, move |files| control.run(move |running| take_in(running, &files)))
}

fn take_in(running: &mut Match, files: &BTreeSet<PathBuf>) {
    let Some(first) = files.first() else { return };
    let others = if files.len() > 1 { format!(", and {} more", files.len() - 1) } else { String::new() };
    running.server.report(Level::Info, Source::Host, format_args!("dev: changed: assets/{}{others}", first.display()));

    let Some(map) = running.server.map_name() else { return };
    let map_file = format!("maps/{map}.bsp");
    if files.iter().any(|file| file.as_os_str().eq_ignore_ascii_case(&map_file)) {
        let verb = if running.server.cvar("sv_cheats") == "1" { "devmap" } else { "map" };
        let line = format!("{verb} \"{map}\"");
        running.server.handle_console(running.now(), line.as_bytes());
    }
}
