//! The start-up files, and what a server adds to the commands that call up more commands.

use fragbox_console::{Author, CommandBuffer, Provenance, Source};
use fragbox_hosting::commands::{self, Cfg, CfgError};
use fragbox_protocol::Words;

use super::Invocation;
use super::levels::follow_chosen_map;
use crate::settings::NEXT_MAP;
use crate::swap::Asker;
use crate::{Server, archive, inert};

const DEFAULTS: &str = "default.cfg";
/// How many cvars a `default.cfg` in a pk3 may set.
const MAX_PACKED_DEFAULTS: usize = 1024;
const FROM_GAME: Provenance = Provenance::of(Author::GAME);

fn is_setting(words: &Words) -> bool {
    words.len() > 2
        && ["set", "seta", "sets", "setu"].iter().any(|it| words.word(0).eq_ignore_ascii_case(it.as_bytes()))
}

/// Puts those of the start-up files that exist ahead of all other commands.
#[doc(alias = "Com_ExecuteCfg")]
pub fn queue_start_up_files(server: &mut Server, from: Provenance) {
    let content = server.machine.content().clone();
    let mut names = Vec::new();
    match Cfg::read(&content, server.machine.disk(), DEFAULTS.as_bytes(), Author::Operator) {
        Ok(cfg) if cfg.is_packed() => take_packed_defaults(server, &cfg),
        _ => names.push(DEFAULTS),
    }
    if server.archive.is_kept() {
        let saved = Cfg::read(&content, server.machine.disk(), archive::FILE_NAME.as_bytes(), Author::Operator);
        let is_unread = matches!(saved, Err(CfgError::Unreadable(_) | CfgError::Wide(..)));
        server.archive.start_afresh(is_unread);
        if is_unread {
            let warning = format_args!("{} cannot be read, so it is not rewritten", archive::FILE_NAME);
            server.machine.output().warn(Source::Files, warning);
        }
        names.push(archive::FILE_NAME);
    }
    names.push("autoexec.cfg");
    names.retain(|name| content.find_named(name).is_some());
    server.insert(names.iter().map(|name| format!("execq {name}\n")).collect::<String>().as_bytes(), from);
}

/// Any pk3 may hold a `default.cfg`, a map's too. It can only set cvars, with the game's rights, and at once: text
/// that could wait could undo the operator's settings.
fn take_packed_defaults(server: &mut Server, cfg: &Cfg) {
    let mut buffer = CommandBuffer::default();
    if let Err(error) = buffer.append(&cfg.text, FROM_GAME) {
        return server.machine.output().error(Source::Settings, format_args!("{}: {error}", cfg.file));
    }
    let commands = std::iter::from_fn(|| buffer.pop(|_| false)).map(|command| Words::new(command.line));
    let mut taken = 0;
    let mut left_out = 0;
    for words in commands.filter(|words| !words.is_empty() && inert::command(words.word(0)).is_none()) {
        if is_setting(&words) && taken < MAX_PACKED_DEFAULTS {
            set_for_absent_game(server, &words);
            taken += 1;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        let note = format!(
            "{} may only set up to {MAX_PACKED_DEFAULTS} cvars, so {left_out} of its commands are not run",
            cfg.file
        );
        server.machine.output().note_once(Source::Settings, note);
    }
}

/// Sets a cvar with the game's rights. It does not count against the budget of the game that is going to run.
fn set_for_absent_game(server: &mut Server, words: &Words) {
    let is_new = server.machine.cvars().find(words.word(1)).is_none();
    server.execute(words, FROM_GAME, Asker::Console);
    let cvars = server.machine.cvars_mut();
    if is_new && let Some(handle) = cvars.find(words.word(1)) {
        cvars.edit(handle, |cvar| cvar.creator = Author::Operator);
    }
}

pub fn exec(server: &mut Server, it: &Invocation) {
    commands::exec(&mut server.machine.context(it.from.rights), &mut server.buffer, it.words, it.from);
}

/// A rotation is made of these, so the server follows them.
pub fn vstr(server: &mut Server, it: &Invocation) {
    let name = it.words.word(1);
    let is_next = name.eq_ignore_ascii_case(NEXT_MAP.name().as_bytes());
    if is_next && server.machine.context(it.from.rights).rights.are_usual() && follow_chosen_map(server, it) {
        return;
    }
    let mut context = server.machine.context(it.from.rights);
    // Only the operator and the game move a rotation on.
    let (2, Some(cvar), true) = (it.words.len(), context.cvars.get(name), context.rights.are_usual()) else {
        return commands::vstr(&mut context, &mut server.buffer, it.words, it.from);
    };
    let author = server.rotation.note_vstr(name, &cvar.value, it.from);
    let mut from = it.from.calling(author);
    if is_next {
        // The operator's rotation keeps its rights when the game moves it on.
        from.rights = author;
    }
    commands::run_cvar(&mut context, &mut server.buffer, name, from);
}

pub fn as_module(server: &mut Server, it: &Invocation) {
    let words = Words::new(it.words.rest(1));
    if it.from.rights.is_module() || !is_setting(&words) {
        return server.insert(words.line(), it.from.calling(Author::GAME));
    }
    // This is how a saved configuration restores the game's cvars. In the game's queue, with its budgets, they
    // could be dropped, or run after the settings of the operator's that follow them.
    set_for_absent_game(server, &words);
    if let Some(cvar) = server.machine.cvars().get(words.word(1)) {
        server.archive.choices.note_restored(cvar);
    }
}
