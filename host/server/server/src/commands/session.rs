//! The commands that change the map or the module.

use bstr::ByteSlice;
use fragbox_console::Author;

use super::Invocation;
use crate::Server;
use crate::game::configstrings::WARMUP;
use crate::game::step::Input;
use crate::level::Load;
use crate::maps::first_installed;

const DEFAULT_RESTART_DELAY_SECONDS: i32 = 5;

impl Server {
    /// False if a module has had its change of map for this pass. The command then waits for the next.
    fn take_map_turn(&mut self, it: &Invocation) -> bool {
        if it.from.starter == Author::Module && std::mem::replace(&mut self.pass.module_changed_map, true) {
            self.insert(it.words.line(), it.from);
            self.buffer.wait(it.from.starter, 1);
            return false;
        }
        true
    }

    pub(super) fn map(&mut self, it: &Invocation, how: Load) {
        match it.words.get(1) {
            Some(name) if self.take_map_turn(it) => {
                let nextmap = self.cvar("nextmap").to_owned();
                let content = &self.game.outside.disk.content;
                let installed = first_installed(content, &self.game.state.cvars, it.words.iter().skip(1).collect());
                let has_loaded = self.change_map(installed.unwrap_or(name), how);
                self.rotation.note_map(it.from, nextmap, has_loaded);
            }
            Some(_) => {}
            None => self.say("usage: map NAME [OTHER...]"),
        }
    }

    pub(super) fn map_restart(&mut self, it: &Invocation) {
        let delay = it.words.get(1).map_or(DEFAULT_RESTART_DELAY_SECONDS, |_| it.words.number(1)).clamp(0, 3600);
        let Some(round) = &mut self.round else { return self.say("Server is not running.") };
        self.rotation.settle();
        if round.restart_at.is_some() {
            return;
        }
        if delay > 0 && !round.stopped && self.game.state.cvars.integer("g_doWarmup") == 0 {
            let due = *round.restart_at.insert(round.time.wrapping_add(delay * 1000));
            self.step(Input::Configstring(WARMUP, due.to_string().into()));
        } else if self.take_map_turn(it) {
            self.restart_as_asked();
        }
    }

    pub(super) fn swap_command(&mut self, it: &Invocation) {
        match (it.words.len(), it.words.word(2).as_bytes()) {
            (2, _) | (3, b"restart") => {
                self.swap_to_named(&it.words.word(1).to_path_lossy(), it.asker, it.words.len() == 3)
            }
            _ => self.say("usage: swap FILE [restart]"),
        }
    }

    pub(super) fn rollback(&mut self, _: &Invocation) {
        let outcome = self.roll_back();
        self.say(self.swap_report(outcome));
    }
}
