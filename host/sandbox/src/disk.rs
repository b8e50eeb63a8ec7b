//! The files that a module may read and write.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_console::Author;

use super::Refusal;
use super::budgets::{Resource, Usage};
use super::ledger::{Ledger, Mark};
use super::secrets::Secrets;

/// The folder in `fs_homepath` for what the host keeps. No game folder can have this name.
pub const HOST_FOLDER: &str = ".fragbox";
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// What a file costs against the quota before it holds anything, for itself and for each of its folders.
const BYTES_PER_PART: u64 = 4096;
const MAX_CACHED_WRITERS: usize = 64;
/// What a host or a client would load as code or content.
const LOADED_EXTENSIONS: [&str; 9] = ["wasm", "qvm", "pk3", "pk3dir", "bsp", "so", "dll", "dylib", "exe"];
/// What a host or a client that shares the folder would load at start-up, writes itself, or holds a player's key.
const RESERVED_NAMES: [&str; 11] = [
    "cgame.map",
    "qagame.map",
    "default.cfg",
    "autoexec.cfg",
    "q3config.cfg",
    "q3config_server.cfg",
    "serverbans.dat",
    "qconsole.log",
    "qconsole.log.1",
    "q3key",
    "qkey",
];

/// The search path as a module sees it, and its own folder.
pub struct Disk {
    pub content: Arc<SearchPath>,
    /// Why not, if modules can write nothing.
    ledger: Result<Ledger, String>,
    writers: HashMap<GamePath, File>,
    used: u64,
}

impl Disk {
    pub fn new(content: Arc<SearchPath>) -> Self {
        let home = &content.roots().home;
        let file = home.join(HOST_FOLDER).join("module-files.txt");
        let ledger = match home.as_os_str().is_empty() {
            true => Err("there is no fs_homepath".to_owned()),
            false => Ledger::open(file.clone()).map_err(|error| format!("{}: {error}", file.display())),
        };
        let cost = |path: &str| Some(fs::metadata(home.join(path)).ok()?.len() + overhead(path));
        let used = ledger.iter().flat_map(Ledger::paths).filter_map(cost).sum();
        Self { content, ledger, writers: HashMap::new(), used }
    }

    pub fn bytes_used(&self) -> u64 {
        self.used
    }

    /// `None` for a file that no module has touched.
    fn mark_of(&self, file: &GameFile) -> Option<Mark> {
        let Origin::Loose { path, .. } = file.origin() else { return None };
        let home = &self.content.roots().home;
        let inside = path.strip_prefix(home).ok().filter(|_| !home.as_os_str().is_empty())?;
        match &self.ledger {
            Ok(ledger) => ledger.mark_of(&inside.to_string_lossy()),
            Err(_) => Some(Mark::Sealed),
        }
    }

    pub fn author_of(&self, file: &GameFile) -> Author {
        self.mark_of(file).map_or(Author::Operator, |_| Author::Module)
    }

    /// Checks that a module may see what a file holds.
    pub fn vet(&self, path: &GamePath, file: &GameFile, data: &[u8], secrets: &Secrets) -> Result<(), Refusal> {
        // It shows the operator's commands, and a search of it would test the guesses that a module prints.
        if path.key().starts_with("qconsole.log") {
            return Err(Refusal(format!("read {path}, which is the console's log; nothing allows that")));
        }
        let is_cfg = path.extension() == Some("cfg");
        let secret = match (self.mark_of(file), file.origin()) {
            (Some(Mark::Sealed), _) => true,
            // A saved configuration holds a module's text beside the operator's, so a search would test its guesses.
            _ if is_cfg && path.key().starts_with("q3config") => true,
            // Looking for the passwords in a module's own file would let it test guesses.
            (Some(Mark::Written), _) => is_cfg && secrets.are_named_in(data),
            (None, Origin::Loose { .. }) => path.key().ends_with("key") || secrets.are_in(data),
            (None, _) => is_cfg && secrets.are_in(data),
        };
        match secret {
            true => {
                Err(Refusal(format!("read {path}, which holds a secret; moving that to another file would allow it")))
            }
            false => Ok(()),
        }
    }

    /// What a module may still run of a cfg that [`Disk::vet`] refuses. The cfgs that come with mods set `rconPassword`
    /// among all else, so of the operator's own it gets the lines that hold no secret.
    pub fn without_secrets(&self, path: &GamePath, file: &GameFile, text: &[u8], secrets: &Secrets) -> Option<Vec<u8>> {
        let is_operators = self.mark_of(file).is_none() && !path.key().starts_with("q3config");
        let lines = text.split_inclusive(|&byte| byte == b'\n').filter(|line| !secrets.are_in(line));
        (is_operators && path.extension() == Some("cfg")).then(|| lines.flatten().copied().collect())
    }

    /// Opens a file in the module's own folder, creating it if need be.
    pub fn create(&mut self, path: &GamePath, append: bool, secrets: &Secrets, quota: u64) -> Result<(), Refusal> {
        let refuse = |why: &str| Refusal(format!("write {path}: {why}"));
        let loaded = |part: &str| part.rsplit_once('.').is_some_and(|(_, end)| LOADED_EXTENSIONS.contains(&end));
        if path.key().split('/').any(|part| loaded(part) || RESERVED_NAMES.contains(&part)) {
            return Err(refuse("the host loads such files itself; another name would allow it"));
        }
        let in_home = self.path_from_home(path);
        let mut mark = self.recorded_mark(&in_home).unwrap_or(Mark::Written);
        for file in self.content.find_all(path).filter(|file| matches!(file.origin(), Origin::Loose { .. })) {
            let holds_secret = || file.read(MAX_FILE_BYTES).map_or(true, |data| secrets.are_in(&data));
            if self.mark_of(&file).is_some() {
                continue;
            } else if path.extension() == Some("cfg") {
                return Err(refuse("it is the operator's; another name would allow it"));
            } else if holds_secret() {
                mark = Mark::Sealed;
            }
        }
        if mark == Mark::Sealed && !append {
            return Err(refuse("it holds a secret; another name would allow it"));
        }
        let target = self.content.roots().home.join(&in_home);
        if target.ancestors().take(path.parts().count()).any(|part| part.is_symlink()) {
            return Err(refuse("a link could lead out of its folder; a real file or folder there would allow it"));
        }
        let ledger = self.ledger.as_mut().map_err(|why| refuse(why))?;
        let length = fs::metadata(&target).map(|known| known.len()).ok();
        if ledger.mark_of(&in_home).is_none() || length.is_none() {
            if self.used + overhead(&in_home) > quota {
                return Err(Usage::exhausted(Resource::Disk));
            }
            ledger.add(&in_home, mark).map_err(|error| refuse(&format!("it cannot be recorded: {error}")))?;
            self.used += overhead(&in_home) + length.unwrap_or(0);
        }
        self.writers.remove(path);
        let file = self.writer(path).map_err(|error| refuse(&error.to_string()))?;
        if !append {
            file.set_len(0).map_err(|error| refuse(&error.to_string()))?;
            self.used = self.used.saturating_sub(length.unwrap_or(0));
        }
        Ok(())
    }

    /// Writes to a file that [`Disk::create`] has allowed, at a position or else at its end.
    pub fn write(&mut self, path: &GamePath, at: Option<u64>, data: &[u8], quota: u64) -> Result<(), Refusal> {
        let failed = |error: io::Error| Refusal(format!("write {path}: {error}"));
        let mark = self.recorded_mark(&self.path_from_home(path));
        if !matches!((mark, at), (Some(Mark::Written), _) | (Some(Mark::Sealed), None)) {
            return Err(Refusal(format!("write {path}, which it was not allowed to open")));
        }
        let room = quota.saturating_sub(self.used);
        let file = self.writer(path).map_err(failed)?;
        let length = file.seek(SeekFrom::End(0)).map_err(failed)?;
        let growth = (at.unwrap_or(length) + data.len() as u64).saturating_sub(length);
        if growth > room {
            return Err(Usage::exhausted(Resource::Disk));
        }
        if let Some(position) = at {
            file.seek(SeekFrom::Start(position)).map_err(failed)?;
        }
        let outcome = file.write_all(data).map_err(failed);
        self.used += growth;
        outcome
    }

    fn recorded_mark(&self, from_home: &str) -> Option<Mark> {
        self.ledger.as_ref().ok()?.mark_of(from_home)
    }

    fn path_from_home(&self, path: &GamePath) -> String {
        let own_folder = self.content.roots().games.iter().find(|game| !game.is_empty());
        let wanted = format!("{}/{path}", own_folder.map_or("baseq3", String::as_str));
        self.ledger.as_ref().map_or(&*wanted, |ledger| ledger.spelling(&wanted)).to_owned()
    }

    fn writer(&mut self, path: &GamePath) -> io::Result<&mut File> {
        if !self.writers.contains_key(path) {
            if self.writers.len() >= MAX_CACHED_WRITERS {
                self.writers.clear();
            }
            let target: PathBuf = self.content.roots().home.join(self.path_from_home(path));
            // What goes into `com_pipefile` runs with the operator's rights.
            if target.metadata().is_ok_and(|known| !known.is_file()) {
                return Err(io::Error::other("it is not a plain file"));
            }
            target.parent().map(fs::create_dir_all).transpose()?;
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(target)?;
            self.writers.insert(path.clone(), file);
        }
        self.writers.get_mut(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn overhead(path: &str) -> u64 {
    BYTES_PER_PART * path.matches('/').count() as u64
}

#[cfg(test)]
mod tests {
    use fragbox_assets::Roots;
    use fragbox_console::Guard;

    use super::*;
    use crate::setup::engine_cvars;

    #[test]
    fn a_file_that_holds_a_secret_can_only_be_added_to() {
        const QUOTA: u64 = 1 << 20;
        let home = tempfile::tempdir().unwrap();
        let (file, path) = (home.path().join("baseq3/notes.txt"), GamePath::new("notes.txt").unwrap());
        fs::create_dir(home.path().join("baseq3")).unwrap();
        fs::write(&file, "hunter2").unwrap();
        let mut secrets = Secrets::default();
        secrets.mark(&mut engine_cvars(&[("rconPassword", "hunter2", &[], Guard::Secret)]));
        let roots = Roots { home: home.path().into(), base: home.path().into(), games: vec!["baseq3".to_owned()] };
        let mut disk = Disk::new(Arc::new(SearchPath::default().rescan(roots)));

        assert!(disk.create(&path, false, &secrets, QUOTA).is_err());
        disk.create(&path, true, &secrets, QUOTA).unwrap();
        disk.write(&path, None, b" more", QUOTA).unwrap();
        assert!(disk.create(&path, false, &secrets, QUOTA).is_err());
        assert!(disk.write(&path, Some(0), b"over", QUOTA).is_err());
        assert_eq!(fs::read_to_string(file).unwrap(), "hunter2 more");
    }
}
