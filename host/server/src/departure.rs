//! Ending what a module has left behind to run later.

use bstr::ByteSlice;
use fragbox_console::{Author, Authored, Cvar, CvarHandle};

use crate::Server;
use crate::game::Module;
use crate::game::step::Effect;

/// Where games look for the start of a rotation, when `nextmap` holds none.
const FIRST_ENTRY: &str = "d1";

/// A module that has shut down, and whose successor is about to start.
pub(crate) struct Departure {
    /// How many of the waiting effects are its own.
    last_effects: usize,
}

/// A rotation's cvar that holds a module's commands, which the next game would run.
pub(crate) struct Planted {
    handle: CvarHandle,
    planted: Authored,
    operators: Authored,
}

impl Server {
    /// Call it between a shutdown and a load, so that a load that fails takes its changes back.
    /// `None` if the same module only starts again.
    pub(crate) fn begin_departure(&mut self, successor: &Module) -> Option<Departure> {
        let is_other = self.module()?.program.info().hash != successor.program.info().hash;
        if !is_other && !self.modules.is_swapping {
            return None;
        }
        self.restore_rotation(self.planted_in_rotation());
        Some(Departure { last_effects: self.game.effects.len() })
    }

    /// The successor has started, and none of the effects has been delivered yet.
    pub(crate) fn finish_departure(&mut self, Departure { last_effects }: Departure) {
        let is_command = |effect: &mut Effect| matches!(effect, Effect::Console { .. });
        self.game.effects.extract_if(..last_effects, is_command).for_each(drop);
        self.drop_module_commands();
    }

    /// For when the match has ended, and no module follows.
    pub(crate) fn clear_up_after_module(&mut self) {
        self.restore_rotation(self.planted_in_rotation());
        self.drop_module_commands();
    }

    fn drop_module_commands(&mut self) {
        self.buffer.drop_module_text();
        self.rotation.settle();
    }

    pub(crate) fn planted_in_rotation(&self) -> Vec<Planted> {
        let cvars = &self.game.state.cvars;
        let operators_text = |cvar: &Cvar| {
            let was_entry = cvar.default.author == Author::Operator
                && cvar.default.text.to_ascii_lowercase().contains_str("set nextmap");
            if cvar.name == "nextmap" {
                Some(Authored::new(self.rotation.operators_next(), Author::Operator))
            } else if was_entry {
                Some(cvar.default.clone())
            } else if cvar.name.eq_ignore_ascii_case(FIRST_ENTRY.as_bytes()) {
                Some(Authored::new("", Author::Operator))
            } else {
                None
            }
        };
        let written = cvars.handles().filter(|&handle| cvars[handle].value.author == Author::Module);
        let planted = |handle: CvarHandle| {
            Some(Planted { handle, planted: cvars[handle].value.clone(), operators: operators_text(&cvars[handle])? })
        };
        written.filter_map(planted).collect()
    }

    /// Puts the operator's text back, wherever the planted text still is.
    pub(crate) fn restore_rotation(&mut self, all: Vec<Planted>) {
        let cvars = &mut self.game.state.cvars;
        for Planted { handle, planted, operators } in all {
            if cvars[handle].value == planted {
                let (name, flags) = (cvars[handle].name.clone(), cvars[handle].flags);
                _ = cvars.force(&name, operators, flags);
            }
        }
    }
}
