//! The commands that look into the search path.

use bstr::ByteSlice;
use fragbox_assets::Origin;
use fragbox_hosting::text::matches_pattern;

use super::Invocation;
use crate::Server;

/// Links can lead a search level in circles.
const MAX_FOLDERS: usize = 4096;

pub fn show_search_path(server: &mut Server, _: &Invocation) {
    let content = server.machine.content().clone();
    let roots = content.roots();
    let folders: Vec<_> = roots.folders().iter().map(|folder| folder.display().to_string()).collect();
    server.say(format_args!("Folders {} under {}", roots.games.join(", "), folders.join(" and ")));
    for pak in content.paks() {
        server.say(format_args!("{} ({} files)", pak.path().display(), pak.file_count()));
    }
}

pub fn which_file(server: &mut Server, it: &Invocation) {
    let Some(name) = it.words.get(1) else { return server.say("usage: which FILE") };
    let content = server.machine.content().clone();
    let found = content.find_named(name);
    server.say(match found.as_ref().map(|file| file.origin()) {
        Some(Origin::Pak(pak)) => format!("File \"{name}\" found in \"{}\"", pak.path().display()),
        Some(Origin::Loose { path, .. }) => format!("File \"{name}\" found at \"{}\"", path.display()),
        Some(Origin::Memory) => format!("File \"{name}\" is built in"),
        None => format!("File not found: \"{name}\""),
    });
}

pub fn list_folder(server: &mut Server, it: &Invocation) {
    let Some(folder) = it.words.get(1) else { return server.say("usage: dir FOLDER [EXTENSION]") };
    server.say(format_args!("Directory of {folder} {}\n---------------", it.words.word(2)));
    let names = server.machine.content().list(folder, it.words.word(2));
    for name in &names {
        server.say(name);
    }
}

pub fn find_files(server: &mut Server, it: &Invocation) {
    let Some(pattern) = it.words.get(1) else { return server.say("usage: fdir PATTERN") };
    let content = server.machine.content().clone();
    let mut folders = vec![String::new()];
    let mut found = Vec::new();
    for index in 0..MAX_FOLDERS {
        let Some(folder) = folders.get(index).cloned() else { break };
        let names = content.list(&folder, "").into_iter().filter(|name| !name.contains('/'));
        let paths = names.map(|name| format!("{folder}{name}"));
        found.extend(paths.filter(|path| matches_pattern(pattern.as_bytes(), path.as_bytes())));
        folders.extend(content.list(&folder, "/").iter().map(|name| format!("{folder}{name}/")));
    }
    server.say("---------------");
    for path in &found {
        server.say(path);
    }
    server.say(format_args!("{} files listed", found.len()));
}
