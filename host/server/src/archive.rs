//! Keeping the cvars that are marked for it from one run to the next.

use std::path::PathBuf;

use bstr::ByteSlice;
use fragbox_assets::GamePath;
use fragbox_console::{Author, Cvars};
use fragbox_sandbox::disk::HOST_FOLDER;
use fragbox_sandbox::setup::{archive_line, replace_file};

use crate::Server;

pub(crate) const FILE_NAME: &str = "q3config_server.cfg";
const HEADING: &[u8] = b"// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";

#[derive(Default)]
pub(crate) struct Archive {
    generation: u64,
    written: Vec<u8>,
    /// It is then tried again each time, without another warning.
    has_failed: bool,
}

fn lines(cvars: &Cvars) -> Vec<u8> {
    cvars.iter().filter_map(archive_line).flatten().collect()
}

impl Server {
    /// Where the match writes a file of its own: in the game's folder under `fs_homepath`.
    pub fn home_file(&self, name: &[u8]) -> Result<PathBuf, String> {
        let path = GamePath::new(name).map_err(|why| format!("{:?} cannot name a file: {why}", name.as_bstr()))?;
        let roots = self.game.outside.disk.content.roots();
        let game = roots.games.first().filter(|_| !roots.home.as_os_str().is_empty());
        Ok(roots.home.join(game.ok_or("there is no fs_homepath")?).join(path.as_str()))
    }

    /// Where the host keeps what is no game's, out of every module's reach.
    pub fn host_folder(&self) -> Option<PathBuf> {
        let home = &self.game.outside.disk.content.roots().home;
        (!home.as_os_str().is_empty()).then(|| home.join(HOST_FOLDER))
    }

    pub(crate) fn write_archive(&mut self) {
        self.game.settle_cvars();
        let generation = self.game.cvar_generation;
        if !self.archive.as_ref().is_some_and(|archive| archive.generation != generation || archive.has_failed) {
            return;
        }
        let (Ok(file), Some(archive)) = (self.home_file(FILE_NAME.as_bytes()), &mut self.archive) else { return };
        let lines = lines(&self.game.state.cvars);
        archive.generation = generation;
        if lines == archive.written {
            archive.has_failed = false;
            return;
        }
        match replace_file(&file, &[HEADING, &lines].concat()) {
            Ok(()) => (archive.written, archive.has_failed) = (lines, false),
            Err(_) if std::mem::replace(&mut archive.has_failed, true) => {}
            Err(error) => self.say(format_args!("warning: can't write {}: {error}", file.display())),
        }
    }

    /// The `writeconfig` command. The name may leave `.cfg` out.
    pub(crate) fn write_configuration(&mut self, name: &[u8]) {
        let name = [name, if name.contains(&b'.') { b"" } else { b".cfg" }].concat();
        if name == b".cfg" || !name.to_ascii_lowercase().ends_with(b".cfg") {
            return self.say("usage: writeconfig NAME[.cfg]");
        }
        let disk = &self.game.outside.disk;
        let existing = GamePath::new(&name).ok().and_then(|path| disk.content.find(&path));
        if existing.is_some_and(|file| disk.author_of(&file) == Author::Module) {
            return self
                .say(format_args!("{} is a module's file, which it could read; choose another name", name.as_bstr()));
        }
        self.say(format_args!("Writing {}.", name.as_bstr()));
        let lines = lines(&self.game.state.cvars);
        let write = |file: PathBuf| replace_file(&file, &lines).map_err(|error| error.to_string());
        if let Err(cause) = self.home_file(&name).and_then(write) {
            self.say(format_args!("warning: can't write {}: {cause}", name.as_bstr()));
        }
    }
}
