//! The commands that change the map or the game.

use bstr::ByteSlice;
use fragbox_machine::Input;
use fragbox_machine::configstrings::WARMUP;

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
        let cvars = server.machine.cvars();
        let nextmap = NEXT_MAP.get(cvars).to_owned();
        let installed = first_installed(server.machine.content(), cvars, it.words.iter().skip(1).collect());
        let has_loaded = server.change_map(installed.unwrap_or(name), how);
        server.rotation.note_map(it.from, nextmap, has_loaded);
    }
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
