//! Keeping the cvars that are marked for it from one run to the next.
//!
//! The operator's settings come first in the file, and no module can take one out. After them come the values that modules
//! have set, as far as there is room.

use std::collections::HashMap;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, Change, Cvar, Cvars, Guard, Source};
use fragbox_hosting::Context;
use fragbox_hosting::commands::{MAX_CFG_BYTES, archive_line, is_quotable};
use fragbox_hosting::setup::home_file;
use fragbox_sandbox::Refusal;
use fragbox_sandbox::rights::MAX_MODULE_CVARS;
use fragbox_storage::Storage;

pub const FILE_NAME: &str = "q3config_server.cfg";
const HEADING: &[u8] = b"// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";

/// The saved configuration.
pub struct Archive {
    storage: Arc<dyn Storage>,
    pub choices: Choices,
    /// `None` if the settings are not kept.
    file: Option<SavedFile>,
}

#[derive(Default)]
struct SavedFile {
    /// Of the cvars, when it was last brought up to date.
    generation: u64,
    written: Vec<u8>,
    /// It is then tried again each time, without another warning.
    has_failed: bool,
    /// The file is there but could not be read, so writing it would lose what it holds.
    is_unread: bool,
}

/// What the operator last put in each cvar, whatever a module has put there since.
#[derive(Default)]
pub struct Choices(HashMap<Vec<u8>, Choice>);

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
        let name = cvar.name.to_ascii_lowercase();
        let value = cvar.upcoming();
        match value.author {
            Author::Operator => self.0.insert(name, Choice { text: value.text.clone(), is_the_games: false }),
            Author::Module(_) => self.0.remove(&name),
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
    pub fn note_obeyed(&mut self, argument: &[u8], changes: &[Change]) {
        for Change { before, after: new } in changes {
            let Some(old) = before else { continue };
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

    fn configuration(&self, context: &mut Context) -> Vec<u8> {
        let Lines { text, refusals } = self.lines(context.cvars);
        for refusal in &refusals {
            context.refuse(refusal);
        }
        text
    }

    fn lines(&self, cvars: &Cvars) -> Lines {
        let mut text = Vec::new();
        let mut modules = Vec::new();
        let mut refusals = Vec::new();
        for cvar in cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::ARCHIVE)) {
            let value = cvar.upcoming();
            if value.author.is_operator() {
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

impl Archive {
    pub fn new(storage: Arc<dyn Storage>, is_kept: bool) -> Self {
        Self { storage, choices: Choices::default(), file: is_kept.then(SavedFile::default) }
    }

    pub fn is_kept(&self) -> bool {
        self.file.is_some()
    }

    /// For when the start-up files are about to run. One that could not be read is never written.
    pub fn start_afresh(&mut self, is_unread: bool) {
        if let Some(file) = &mut self.file {
            *file = SavedFile { is_unread, ..SavedFile::default() };
        }
    }

    /// `context` is the game's, whose values may be refused.
    #[doc(alias = "Com_WriteConfiguration")]
    pub fn write_if_changed(&mut self, generation: u64, context: &mut Context) {
        let Some(file) = &mut self.file else { return };
        if file.generation == generation && !file.has_failed {
            return;
        }
        let Ok(path) = home_file(context.disk.content.roots(), FILE_NAME.as_bytes()) else { return };
        let lines = self.choices.configuration(context);
        let had_failed = std::mem::take(&mut file.has_failed);
        file.generation = generation;
        if lines == file.written || file.is_unread {
            return;
        }
        match self.storage.replace(&path, &[HEADING, &lines].concat()) {
            Ok(()) => file.written = lines,
            Err(error) => {
                file.has_failed = true;
                if !had_failed {
                    context.output.warn(Source::Files, format_args!("can't write {}: {error}", path.display()));
                }
            }
        }
    }

    /// The `writeconfig` command. The name may leave `.cfg` out.
    #[doc(alias = "Com_WriteConfig_f")]
    pub fn write_as(&self, name: &[u8], context: &mut Context) {
        let name = BString::from([name, if name.contains(&b'.') { b"" } else { b".cfg" }].concat());
        if name == ".cfg" || !name.to_ascii_lowercase().ends_with(b".cfg") {
            return context.output.line("usage: writeconfig NAME[.cfg]");
        }
        let disk = &*context.disk;
        if disk.content.find_named(&name).is_some_and(|file| disk.author_of(&file).is_module()) {
            return context
                .output
                .line(format_args!("{name} is a module's file, which it could read; choose another name"));
        }
        context.output.line(format_args!("Writing {name}."));
        let lines = self.choices.configuration(context);
        let path = home_file(context.disk.content.roots(), &name).map_err(std::io::Error::other);
        if let Err(cause) = path.and_then(|path| self.storage.replace(&path, &lines)) {
            context.output.warn(Source::Files, format_args!("can't write {name}: {cause}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use fragbox_storage::InMemory;

    use super::*;
    use crate::testing::{machine, set};

    fn saved(storage: &InMemory) -> Option<String> {
        let file = storage.read("/nowhere/home/baseq3/q3config_server.cfg".as_ref(), 1 << 20).ok()?;
        Some(file[HEADING.len()..].as_bstr().to_string())
    }

    #[test]
    fn the_operators_setting_outlasts_the_games() {
        let (storage, mut machine) = (InMemory::default(), machine());
        let mut archive = Archive::new(Arc::new(storage.clone()), true);
        set(machine.cvars_mut(), "sv_hostname", "mine", Author::Operator);
        archive.choices.note(machine.cvars().get("sv_hostname").unwrap());
        set(machine.cvars_mut(), "sv_hostname", "the game's", Author::GAME);
        set(machine.cvars_mut(), "sv_maxRate", "9000", Author::GAME);
        archive.write_if_changed(1, &mut machine.context(Author::GAME));
        assert_eq!(saved(&storage).unwrap(), "seta sv_hostname \"mine\"\nasmodule seta sv_maxRate \"9000\"\n");
    }

    #[test]
    fn a_file_that_could_not_be_read_is_left_alone() {
        let (storage, mut machine) = (InMemory::default(), machine());
        let mut archive = Archive::new(Arc::new(storage.clone()), true);
        archive.start_afresh(true);
        set(machine.cvars_mut(), "sv_hostname", "mine", Author::Operator);
        archive.write_if_changed(1, &mut machine.context(Author::GAME));
        assert_eq!(saved(&storage), None);
    }
}
