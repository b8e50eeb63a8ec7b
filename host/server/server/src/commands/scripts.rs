//! The commands that call up more commands, from a file or a cvar, and the start-up files.

use bstr::ByteSlice;
use fragbox_console::{Author, CommandBuffer, Provenance};
use fragbox_protocol::Words;
use fragbox_sandbox::setup::{Cfg, CfgError};

use super::Invocation;
use crate::sandbox::{Refusal, rights};
use crate::swap::Asker;
use crate::{Server, archive, content, inert};

const DEFAULTS: &str = "default.cfg";
/// How many cvars a `default.cfg` in a pk3 may set.
const MAX_PACKED_DEFAULTS: usize = 1024;

fn is_setting(words: &Words) -> bool {
    words.len() > 2
        && ["set", "seta", "sets", "setu"].iter().any(|it| words.word(0).eq_ignore_ascii_case(it.as_bytes()))
}

impl Server {
    /// Puts those of the start-up files that exist ahead of all other commands.
    pub(crate) fn queue_start_up_files(&mut self, from: Provenance) {
        let content = self.game.outside.disk.content.clone();
        let mut names = Vec::new();
        match Cfg::read(&content, &self.game.outside.disk, DEFAULTS.as_bytes(), Author::Operator) {
            Ok(cfg) if cfg.is_packed() => self.take_packed_defaults(&cfg),
            _ => names.push(DEFAULTS),
        }
        if let Some(archive) = &mut self.archive {
            let saved = Cfg::read(&content, &self.game.outside.disk, archive::FILE_NAME.as_bytes(), Author::Operator);
            *archive = Default::default();
            archive.is_unread = matches!(saved, Err(CfgError::Unreadable(_) | CfgError::Wide(..)));
            if archive.is_unread {
                self.say(format_args!("warning: {} cannot be read, so it is not rewritten", archive::FILE_NAME));
            }
            names.push(archive::FILE_NAME);
        }
        names.push("autoexec.cfg");
        names.retain(|name| content::find(&content, name).is_some());
        self.insert(names.iter().map(|name| format!("execq {name}\n")).collect::<String>().as_bytes(), from);
    }

    /// Any pk3 may hold a `default.cfg`, a map's too. It can only set cvars, with a module's rights, and at once: text
    /// that could wait could undo the operator's settings.
    fn take_packed_defaults(&mut self, cfg: &Cfg) {
        let mut buffer = CommandBuffer::default();
        if let Err(error) = buffer.append(&cfg.text, Provenance::MODULE) {
            return self.say(format_args!("{}: {error}", cfg.file));
        }
        let commands = std::iter::from_fn(|| buffer.pop(|_| false)).map(|command| Words::new(command.line));
        let (mut taken, mut left_out) = (0, 0);
        for words in commands.filter(|words| !words.is_empty() && inert::command(words.word(0)).is_none()) {
            if is_setting(&words) && taken < MAX_PACKED_DEFAULTS {
                self.set_for_absent_module(&words);
                taken += 1;
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            self.note_once(format!(
                "{} may only set up to {MAX_PACKED_DEFAULTS} cvars, so {left_out} of its commands are not run",
                cfg.file
            ));
        }
    }

    /// Sets a cvar with a module's rights. It does not count against the budget of the module that is going to run.
    fn set_for_absent_module(&mut self, words: &Words) {
        let is_new = self.game.state.cvars.find(words.word(1)).is_none();
        self.execute(words, Provenance::MODULE, Asker::Console);
        let cvars = &mut self.game.state.cvars;
        if is_new && let Some(handle) = cvars.find(words.word(1)) {
            cvars.edit(handle, |cvar| cvar.creator = Author::Operator);
        }
    }

    /// Inserts the text of a file or a cvar.
    fn call(&mut self, name: &[u8], text: &[u8], from: Provenance) {
        if let Err(error) = self.buffer.call(name, text, from) {
            self.say(format_args!("{}: {error}", name.as_bstr()));
        }
    }

    pub(super) fn exec(&mut self, it: &Invocation) {
        if it.words.len() != 2 {
            return self.say("usage: exec FILE");
        }
        let content = self.game.outside.disk.content.clone();
        let cfg = match Cfg::read(&content, &self.game.outside.disk, it.words.word(1), it.from.rights) {
            Ok(cfg) => cfg,
            Err(error) => return self.say(error),
        };
        let why_lesser = if cfg.is_packed() { "it is in a pk3" } else { "a module wrote it" };
        let Cfg { path, file, mut text, author, warnings } = cfg;
        let outside = &self.game.outside;
        // What the engine does not know goes to the game, so running a file is a way to read it.
        if it.from.rights.min(author) == Author::Module
            && let Err(refusal) = outside.disk.vet(&path, &file, &text, &outside.secrets)
        {
            let Some(rest) = outside.disk.without_secrets(&path, &file, &text, &outside.secrets) else {
                return self.refuse(&refusal);
            };
            self.refuse(&Refusal(format!("run the lines of {path} that hold a secret, so they are left out")));
            text = rest;
        }
        warnings.iter().for_each(|warning| self.say(format_args!("warning: {warning}")));
        if author < it.from.rights {
            self.say(format_args!("execing {path}, with a module's rights, since {why_lesser}"));
        } else if it.words.word(0).eq_ignore_ascii_case(b"exec") {
            self.say(format_args!("execing {path}"));
        }
        self.call(path.as_str().as_bytes(), &text, it.from.calling(author));
    }

    pub(super) fn vstr(&mut self, it: &Invocation) {
        if it.words.len() != 2 {
            return self.say("usage: vstr VARIABLE");
        }
        let name = it.words.word(1);
        let Some(value) = self.game.state.cvars.get(name).map(|cvar| cvar.value.clone()) else { return };
        let author = self.rotation.note_vstr(name, &value, it.from);
        let mut from = it.from.calling(author);
        if name.eq_ignore_ascii_case(b"nextmap") {
            // The operator's rotation keeps its rights when the game moves it on.
            from.rights = author;
        }
        match rights::may_read_cvar(&self.game.state.cvars, name) {
            Err(refusal) if from.rights == Author::Module => self.refuse(&refusal),
            _ => self.call(name, &value.text, from),
        }
    }

    pub(super) fn as_module(&mut self, it: &Invocation) {
        let words = Words::new(it.words.rest(1));
        if it.from.rights == Author::Module || !is_setting(&words) {
            return self.insert(words.line(), it.from.calling(Author::Module));
        }
        // This is how a saved configuration restores a module's cvars. In the modules' queue, with its budgets, they
        // could be dropped, or run after the settings of the operator's that follow them.
        self.set_for_absent_module(&words);
        if let Some(cvar) = self.game.state.cvars.get(words.word(1)) {
            self.choices.note_restored(cvar);
        }
    }
}
