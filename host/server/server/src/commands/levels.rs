//! The commands that change the map or the game.

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Provenance};
use fragbox_machine::configstrings::WARMUP;
use fragbox_machine::{Input, LevelMap};

use super::Invocation;
use crate::Server;
use crate::level::Load;
use crate::maps::first_installed;
use crate::settings::{DO_WARMUP, NEXT_MAP};

const DEFAULT_RESTART_DELAY_SECONDS: i32 = 5;

/// False if a module has had its change of map for this pass. The command then waits for the next.
fn take_map_turn(server: &mut Server, it: &Invocation) -> bool {
    if it.from.starter.is_module() && std::mem::replace(&mut server.pass.module_changed_map, true) {
        server.insert(it.words.line(), it.from);
        server.buffer.wait(it.from.starter, 1);
        return false;
    }
    true
}

#[doc(alias = "SV_Map_f")]
pub fn map(server: &mut Server, it: &Invocation, how: Load) {
    let Some(name) = it.words.get(1) else { return server.say("usage: map NAME [OTHER...]") };
    if take_map_turn(server, it) {
        // Some games keep a rotation of their own.
        let chosen = server.rotation.chosen_next.take().filter(|_| it.from.starter == Author::GAME);
        let cvars = server.machine.cvars();
        let nextmap = NEXT_MAP.get(cvars).to_owned();
        let installed = first_installed(server.machine.content(), cvars, it.words.iter().skip(1).collect());
        let has_loaded = server.change_map(chosen.as_ref().map_or(installed.unwrap_or(name), |it| it.as_bstr()), how);
        server.rotation.note_map(it.from, nextmap, has_loaded);
    }
}

/// Loads a map and leaves the rotation where it is. False if the map fails.
fn interpose(server: &mut Server, name: &[u8]) -> bool {
    let nextmap = NEXT_MAP.cvar(server.machine.cvars()).map(|cvar| cvar.value.clone());
    let has_loaded = server.change_map(name, Load::Plain);
    if let (Some(nextmap), true) = (nextmap, has_loaded) {
        _ = server.machine.cvars_mut().force(NEXT_MAP.name().as_bytes(), nextmap, CvarFlags::empty());
        server.rotation.settle();
    }
    has_loaded
}

pub fn map_now(server: &mut Server, it: &Invocation) {
    let Some(name) = it.words.get(1) else { return server.say("usage: map_now NAME") };
    if take_map_turn(server, it) {
        interpose(server, name);
    }
}

pub fn map_next(server: &mut Server, it: &Invocation) {
    let Some(name) = it.words.get(1) else { return server.say("usage: map_next NAME") };
    if LevelMap::path(name).is_ok_and(|path| server.machine.content().find(&path).is_some()) {
        server.rotation.chosen_next = Some(name.to_owned());
    } else {
        server.say(format_args!("Can't find map {}", name.escape_bytes()));
    }
}

/// Moves the rotation on as the game would. A plugin's own `vstr nextmap` would run the entry with that plugin's rights.
pub fn map_skip(server: &mut Server, _: &Invocation) {
    server.insert(b"vstr nextmap", Provenance::of(Author::GAME));
}

/// For `vstr nextmap`. True if the map that `map_next` chose takes its place.
pub fn follow_chosen_map(server: &mut Server, it: &Invocation) -> bool {
    if server.rotation.chosen_next.is_none() {
        return false;
    }
    !take_map_turn(server, it) || server.rotation.chosen_next.take().is_some_and(|name| interpose(server, &name))
}

pub fn map_restart(server: &mut Server, it: &Invocation) {
    let delay = it.words.get(1).map_or(DEFAULT_RESTART_DELAY_SECONDS, |_| it.words.number(1)).clamp(0, 3600);
    let Some(level) = &mut server.level else { return server.say("Server is not running.") };
    server.rotation.settle();
    if level.restart_at.is_some() {
        return;
    }
    // A game with a warm-up counts down by itself.
    if delay > 0 && !level.is_stopped && !DO_WARMUP.get(server.machine.cvars()) {
        let due = level.time.wrapping_add(delay * 1000);
        level.restart_at = Some(due);
        server.step(Input::Configstring(WARMUP, due.to_string().into()));
    } else if take_map_turn(server, it) {
        server.restart_as_asked();
    }
}

pub fn swap(server: &mut Server, it: &Invocation) {
    match (it.words.len(), it.words.word(2).as_bytes()) {
        (2, _) | (3, b"restart") => {
            server.swap_to_named(&it.words.word(1).to_path_lossy(), it.asker, it.words.len() == 3)
        }
        _ => server.say("usage: swap FILE [restart]"),
    }
}

pub fn heartbeat(server: &mut Server, _: &Invocation) {
    if !server.is_listed() {
        return server.say("Heartbeats need a map, and +set dedicated 2 on the command line.");
    }
    server.masters.hurry();
    server.send_due_heartbeats();
}
