//! The files that a module may read and write.
//!
//! What it writes from empty is *data*: it counts against a quota, and is replaced whole or not at all. What it only adds
//! to is a *log*: that is bounded by a rate, so that it never stops and never takes the data's room.

mod claim;
mod draft;
mod inherited;
mod ledger;
mod logs;
mod names;
mod writes;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use claim::{Access, Rules};
use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_console::{Author, ModuleName, Output, Source};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::secrets::Secrets;
use ledger::{Ledger, LedgerError, Mark};
pub use writes::Budgets;

/// The folder in `fs_homepath` for what the host keeps. No game folder can have this name.
pub const HOST_FOLDER: &str = ".fragbox";
/// In the game folder. Each plugin writes only in the folder of its name there.
pub const PLUGINS_FOLDER: &str = "plugins";
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// What a file costs before it holds anything, for itself and for each of its folders.
const BYTES_PER_PART: u64 = 4096;

/// The search path as a module sees it, and its own folder.
pub struct Disk {
    pub content: Arc<SearchPath>,
    main_module: ModuleName,
    /// Without one, modules can write nothing.
    ledger: Result<Ledger, LedgerError>,
    /// What the data takes of the quota.
    used: u64,
    writings: Vec<writes::Writing>,
    /// Whether the present call has touched any of those.
    has_changes: bool,
    /// Whether the present call has had the data measured again.
    has_measured: bool,
    rotation: logs::Rotation,
    /// Those that have been cleared of abandoned drafts.
    swept_folders: HashSet<PathBuf>,
}

impl Disk {
    pub fn new(content: Arc<SearchPath>, main_module: ModuleName) -> Self {
        Self {
            ledger: Ledger::open(&content.roots().home),
            content,
            main_module,
            used: 0,
            writings: Vec::new(),
            has_changes: false,
            has_measured: false,
            rotation: logs::Rotation::default(),
            swept_folders: HashSet::new(),
        }
    }

    /// For when a module starts: closes the last one's files, and takes in what the operator has changed.
    pub fn start_afresh(&mut self, output: &mut Output) {
        self.abandon_open_files(output);
        self.refresh_ledger();
        self.measure();
        self.rotation = logs::Rotation::default();
        match &self.ledger {
            Ok(ledger) => {
                if let Some(first) = ledger.stray_lines.first() {
                    output.warn(
                        Source::Files,
                        format_args!(
                            "{}: {} no effect; each should be like \"data baseq3/a.txt\"",
                            ledger.file().display(),
                            crate::text::lines_have(*first, ledger.stray_lines.len())
                        ),
                    );
                }
            }
            Err(LedgerError::NoHome) => {}
            Err(error) => output.warn(Source::Files, format_args!("{error}; until then, modules have no files")),
        }
    }

    /// The first time that a game runs in a folder that holds anything, lists [what may be its own](inherited).
    pub fn list_inherited_files(&mut self) {
        let home = self.home().to_owned();
        let folder = self.own_folder().to_owned();
        let is_used = || home.join(&folder).read_dir().is_ok_and(|mut entries| entries.next().is_some());
        if let Ok(ledger) = &mut self.ledger
            && !ledger.has_moved(&folder)
            && is_used()
        {
            // If the ledger cannot be written, the module's first write says so.
            _ = ledger.note_move(&folder, &inherited::list(&home, &folder));
        }
    }

    pub fn bytes_used(&self) -> u64 {
        self.used
    }

    fn home(&self) -> &Path {
        &self.content.roots().home
    }

    /// The game folder that modules write in.
    fn own_folder(&self) -> &str {
        self.content.roots().games.iter().find(|game| !game.is_empty()).map_or("baseq3", String::as_str)
    }

    fn refresh_ledger(&mut self) {
        if self.ledger.as_ref().is_ok_and(|ledger| !ledger.is_stale()) {
            return;
        }
        self.ledger = Ledger::open(self.home());
    }

    fn measure(&mut self) {
        self.used = self.ledger.iter().flat_map(Ledger::entries).map(|(name, _)| self.data_cost(name)).sum();
    }

    /// `None` for a file that no module has changed.
    fn mark_of(&self, file: &GameFile) -> Option<Mark> {
        let Origin::Loose { path, .. } = file.origin() else { return None };
        let name = path.strip_prefix(self.home()).ok().map(Path::to_string_lossy);
        let look_up = |ledger: Result<&Ledger, &LedgerError>| match ledger {
            Ok(ledger) => {
                let listed = name.as_ref().and_then(|name| ledger.mark_of(name));
                let changed = listed.filter(|&mark| mark != Mark::Inherited);
                changed.or_else(|| ledger.is_linked_to(path).then_some(Mark::Linked))
            }
            Err(LedgerError::NoHome) => None,
            Err(_) => name.is_some().then_some(Mark::Sealed),
        };
        match &self.ledger {
            // Another server's module may have written it since.
            Ok(ledger) if ledger.is_stale() => look_up(Ledger::open(self.home()).as_ref()),
            ledger => look_up(ledger.as_ref()),
        }
    }

    /// The game or the cgame. What is in a pk3, or a module has written in the game folder, counts as its text.
    pub fn main_module(&self) -> Author {
        Author::Module(self.main_module)
    }

    /// The ledger does not say which module wrote a file. Where a plugin can write, the game can too, so what is there
    /// has the rights of neither.
    pub fn author_of(&self, file: &GameFile) -> Author {
        let (Some(_), Origin::Loose { path, .. }) = (self.mark_of(file), file.origin()) else {
            return Author::Operator;
        };
        let below_game_folder = path.strip_prefix(self.home()).ok().and_then(|name| name.iter().nth(1));
        if below_game_folder.is_some_and(|folder| folder.eq_ignore_ascii_case(PLUGINS_FOLDER)) {
            Author::Module(ModuleName::SEVERAL)
        } else {
            self.main_module()
        }
    }

    /// Checks that a module may see what a file holds.
    pub fn vet(&self, path: &GamePath, file: &GameFile, data: &[u8], secrets: &Secrets) -> Result<(), Refusal> {
        // It shows the operator's commands, and a search of it would test the guesses that a module prints.
        if path.key().starts_with("qconsole.log") {
            return Err(Refusal(format!("read {path}, which is the console's log; nothing allows that")));
        }
        if self.ledger.is_err() && self.mark_of(file).is_some() {
            return Err(Refusal(format!("read {path} while the ledger cannot be read; mending that would allow it")));
        }
        let is_cfg = path.extension() == Some("cfg");
        let secret = match (self.mark_of(file), file.origin()) {
            (Some(Mark::Sealed | Mark::Rotated | Mark::Linked), _) => true,
            // A saved configuration holds a module's text beside the operator's, so a search would test its guesses.
            _ if is_cfg && path.key().starts_with("q3config") => true,
            // Looking for the passwords in a module's own file would let it test guesses.
            (Some(_), _) => is_cfg && secrets.are_named_in(data),
            (None, Origin::Loose { .. }) => path.key().ends_with("key") || secrets.are_in(data),
            (None, _) => is_cfg && secrets.are_in(data),
        };
        if secret { Err(holds_secret(path)) } else { Ok(()) }
    }

    /// What a module may still run of a cfg that [`Disk::vet`] refuses. The cfgs that come with mods set `rconPassword`
    /// among all else, so of the operator's own it gets the lines that hold no secret.
    pub fn without_secrets(&self, path: &GamePath, file: &GameFile, text: &[u8], secrets: &Secrets) -> Option<Vec<u8>> {
        let is_operators = self.mark_of(file).is_none() && !path.key().starts_with("q3config");
        let lines = text.split_inclusive(|&byte| byte == b'\n').filter(|line| !secrets.are_in(line));
        (is_operators && path.extension() == Some("cfg")).then(|| lines.flatten().copied().collect())
    }
}

fn holds_secret(path: &GamePath) -> Refusal {
    Refusal(format!("read {path}, which holds a secret; moving that to another file would allow it"))
}

/// Of what version 1 listed, a file that is named as a log is taken for one until it is next opened.
fn counts_as_data(name: &str, mark: Mark) -> bool {
    mark == Mark::Data || (mark == Mark::Written && !names::is_log(&name.to_ascii_lowercase()))
}

fn overhead(name: &str) -> u64 {
    BYTES_PER_PART * name.matches('/').count() as u64
}

#[cfg(test)]
mod tests;
