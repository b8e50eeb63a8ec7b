//! The commands that look into the search path.

use bstr::ByteSlice;
use fragbox_assets::{GamePath, Origin};

use super::Invocation;
use crate::Server;
use crate::text::matches_pattern;

/// Links can lead a search round in circles.
const MAX_FOLDERS: usize = 4096;

impl Server {
    pub(super) fn show_search_path(&mut self, _: &Invocation) {
        let content = self.game.outside.disk.content.clone();
        let roots = content.roots();
        let folders: Vec<_> = roots.folders().iter().map(|folder| folder.display().to_string()).collect();
        self.say(format_args!("Folders {} under {}", roots.games.join(", "), folders.join(" and ")));
        content.paks().for_each(|pak| self.say(format_args!("{} ({} files)", pak.path().display(), pak.file_count())));
    }

    pub(super) fn which_file(&mut self, it: &Invocation) {
        let Some(name) = it.words.get(1) else { return self.say("usage: which FILE") };
        let content = self.game.outside.disk.content.clone();
        let found = GamePath::new(name).ok().and_then(|path| content.find(&path));
        self.say(match found.as_ref().map(|file| file.origin()) {
            Some(Origin::Pak(pak)) => format!("File \"{name}\" found in \"{}\"", pak.path().display()),
            Some(Origin::Loose { path, .. }) => format!("File \"{name}\" found at \"{}\"", path.display()),
            Some(Origin::Memory) => format!("File \"{name}\" is built in"),
            None => format!("File not found: \"{name}\""),
        });
    }

    pub(super) fn list_folder(&mut self, it: &Invocation) {
        let Some(folder) = it.words.get(1) else { return self.say("usage: dir FOLDER [EXTENSION]") };
        self.say(format_args!("Directory of {folder} {}\n---------------", it.words.word(2)));
        let names = self.game.outside.disk.content.list(folder, it.words.word(2));
        names.iter().for_each(|name| self.say(name));
    }

    pub(super) fn find_files(&mut self, it: &Invocation) {
        let Some(pattern) = it.words.get(1) else { return self.say("usage: fdir PATTERN") };
        let content = self.game.outside.disk.content.clone();
        let (mut folders, mut found) = (vec![String::new()], Vec::new());
        for index in 0..MAX_FOLDERS {
            let Some(folder) = folders.get(index).cloned() else { break };
            let names = content.list(&folder, "").into_iter().filter(|name| !name.contains('/'));
            let paths = names.map(|name| format!("{folder}{name}"));
            found.extend(paths.filter(|path| matches_pattern(pattern.as_bytes(), path.as_bytes())));
            folders.extend(content.list(&folder, "/").iter().map(|name| format!("{folder}{name}/")));
        }
        self.say("---------------");
        found.iter().for_each(|path| self.say(path));
        self.say(format_args!("{} files listed", found.len()));
    }
}
