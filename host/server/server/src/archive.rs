//! Keeping the cvars that are marked for it from one run to the next.
//!
//! The operator's settings come first in the file, and no module can take one out. After them come the values that modules
//! have set, as far as there is room.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_assets::GamePath;
use fragbox_console::{Author, Authored, Cvar, Cvars, Guard};
use fragbox_sandbox::disk::HOST_FOLDER;
use fragbox_sandbox::rights::MAX_MODULE_CVARS;
use fragbox_sandbox::setup::{MAX_CFG_BYTES, archive_line, is_quotable, replace_file};

use crate::Server;
use crate::sandbox::Refusal;

pub(crate) const FILE_NAME: &str = "q3config_server.cfg";
const HEADING: &[u8] = b"// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";

#[derive(Default)]
pub(crate) struct Archive {
    generation: u64,
    written: Vec<u8>,
    /// It is then tried again each time, without another warning.
    has_failed: bool,
    /// The file is there but could not be read, so writing it would lose what it holds.
    pub is_unread: bool,
}

/// What the operator last put in each cvar, whatever a module has put there since.
#[derive(Default)]
pub(crate) struct Choices(HashMap<Vec<u8>, Choice>);

struct Choice {
    text: BString,
    /// A module's value came back with it from an earlier run, so the game had declared the cvar then.
    is_the_games: bool,
}

/// A configuration to write, and why a module's values are missing from it.
struct Lines {
    text: Vec<u8>,
    refusals: Vec<Refusal>,
}

impl Choices {
    /// For a cvar that the operator has just set, reset or unset.
    pub fn note(&mut self, cvar: &Cvar) {
        let (name, value) = (cvar.name.to_ascii_lowercase(), cvar.upcoming());
        match value.author {
            Author::Operator => self.0.insert(name, Choice { text: value.text.clone(), is_the_games: false }),
            Author::Module => self.0.remove(&name),
        };
    }

    /// For a module's value that has come back from the file.
    pub fn note_restored(&mut self, cvar: &Cvar) {
        if let Some(choice) = self.0.get_mut(&cvar.name.to_ascii_lowercase()) {
            choice.is_the_games = true;
        }
    }

    /// For a command of the operator's that the game has obeyed, such as `removeip`. What it names, and the game has
    /// taken out of a list, stays out even if the list is now empty.
    pub fn note_obeyed(&mut self, argument: &[u8], before: &Cvars, after: &Cvars) {
        for (old, new) in before.iter().zip(after.iter()) {
            let is_taken_out = old.text().contains_str(argument) && !new.text().contains_str(argument);
            if is_taken_out && self.may_yield(old) && is_quotable(new.text()) {
                self.note(new);
            }
        }
    }

    /// Whether a module's value may outlast the run in the place of the operator's. A game keeps its votes and its bans
    /// in its own cvars. It has no such need of the engine's, the operator's own, or a password.
    fn may_yield(&self, cvar: &Cvar) -> bool {
        let name = cvar.name.to_ascii_lowercase();
        let is_declared = !cvar.flags.contains(CvarFlags::USER_CREATED);
        cvar.guard == Guard::Game
            && !name.contains_str("password")
            && (is_declared || self.0.get(&name).is_some_and(|choice| choice.is_the_games))
    }

    fn lines(&self, cvars: &Cvars) -> Lines {
        let (mut text, mut modules, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for cvar in cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::ARCHIVE)) {
            let value = cvar.upcoming();
            if value.author == Author::Operator {
                text.extend(archive_line(cvar, value).unwrap_or_default());
                continue;
            }
            if let Some(choice) = self.0.get(&cvar.name.to_ascii_lowercase()) {
                text.extend(archive_line(cvar, &Authored::new(&choice.text, Author::Operator)).unwrap_or_default());
                if choice.text == value.text || !self.may_yield(cvar) {
                    continue;
                }
            }
            if !is_quotable(&value.text) {
                let name = cvar.name.escape_bytes();
                refusals.push(Refusal(format!("keep {name} for the next run, while it holds a quote or a line break")));
            }
            // The running game's own come before those that other modules have left.
            let is_left_over = cvar.flags.contains(CvarFlags::USER_CREATED);
            modules.extend(archive_line(cvar, value).map(|line| (is_left_over, line)));
        }
        modules.sort_by_key(|(is_left_over, line)| (*is_left_over, line.len()));
        for (index, (_, line)) in modules.into_iter().enumerate() {
            if index == MAX_MODULE_CVARS || HEADING.len() + text.len() + line.len() > MAX_CFG_BYTES {
                refusals.push(Refusal(format!(
                    "keep over {MAX_MODULE_CVARS} cvars or {} MiB for the next run, so the longest are left out; a file can hold more",
                    MAX_CFG_BYTES >> 20
                )));
                break;
            }
            text.extend(line);
        }
        Lines { text, refusals }
    }
}

impl Server {
    /// Where the match writes a file of its own: in the game's folder in its home.
    pub fn home_file(&self, name: &[u8]) -> Result<PathBuf, String> {
        let path = GamePath::new(name).map_err(|why| format!("{:?} cannot name a file: {why}", name.as_bstr()))?;
        let roots = self.game.outside.disk.content.roots();
        let game = roots.games.first().filter(|_| !roots.home.as_os_str().is_empty());
        Ok(roots.home_file(&Path::new(game.ok_or("there is no fs_homepath")?).join(path.as_str())))
    }

    /// Where the host keeps what is no game's, out of every module's reach.
    pub fn host_folder(&self) -> Option<PathBuf> {
        let home = &self.game.outside.disk.content.roots().home;
        (!home.as_os_str().is_empty()).then(|| home.join(HOST_FOLDER))
    }

    fn configuration(&mut self) -> Vec<u8> {
        let Lines { text, refusals } = self.choices.lines(&self.game.state.cvars);
        refusals.iter().for_each(|refusal| self.refuse(refusal));
        text
    }

    pub(crate) fn write_archive(&mut self) {
        self.game.settle_cvars();
        let generation = self.game.cvar_generation;
        if !self.archive.as_ref().is_some_and(|archive| archive.generation != generation || archive.has_failed) {
            return;
        }
        let Ok(file) = self.home_file(FILE_NAME.as_bytes()) else { return };
        let lines = self.configuration();
        let Some(archive) = &mut self.archive else { return };
        archive.generation = generation;
        if lines == archive.written || archive.is_unread {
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
        let lines = self.configuration();
        let write = |file: PathBuf| replace_file(&file, &lines).map_err(|error| error.to_string());
        if let Err(cause) = self.home_file(&name).and_then(write) {
            self.say(format_args!("warning: can't write {}: {cause}", name.as_bstr()));
        }
    }
}
