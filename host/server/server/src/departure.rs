//! Ending what a module has left behind to run later.

use bstr::ByteSlice;
use fragbox_console::{Author, Authored, Cvar, CvarHandle, Cvars};
use fragbox_protocol::Words;

use crate::Server;
use crate::game::Module;
use crate::game::step::Effect;

/// Where games look for the start of a rotation, when `nextmap` holds none.
const FIRST_ENTRY: &[u8] = b"d1";

/// A change of module that is under way: any old one has shut down, and the new one is about to start.
pub(crate) struct Handover {
    /// How many of the waiting effects are the old one's. `None` if there was no old one.
    last_effects: Option<usize>,
    cvars: Cvars,
}

/// A rotation's cvar that holds a module's commands, which the next game would run.
pub(crate) struct Planted {
    handle: CvarHandle,
    planted: Authored,
    rightful: Authored,
}

/// Whether text is a rotation's entry, which names the next one.
fn is_entry(value: &Authored) -> bool {
    value.text.to_ascii_lowercase().contains_str("set nextmap")
}

impl Server {
    /// Call it between a shutdown and a load, so that a load that fails takes its changes back.
    /// `None` if the same module only starts again.
    pub(crate) fn begin_handover(&mut self, successor: &Module) -> Option<Handover> {
        let old = self.module().map(|old| old.program.info().hash);
        if old == Some(successor.program.info().hash) && !self.modules.is_swapping {
            return None;
        }
        if old.is_some() {
            self.restore_rotation(self.planted_in_rotation());
        }
        Some(Handover { last_effects: old.map(|_| self.game.effects.len()), cvars: self.game.state.cvars.clone() })
    }

    /// The successor has started, and none of the effects has been delivered yet.
    pub(crate) fn finish_handover(&mut self, Handover { last_effects, cvars }: Handover) {
        self.modules.cvars_at_arrival = cvars;
        if let Some(last_effects) = last_effects {
            let is_command = |effect: &mut Effect| matches!(effect, Effect::Console { .. });
            self.game.effects.extract_if(..last_effects, is_command).for_each(drop);
            self.drop_module_commands();
        }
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
        // A cfg in a pk3 has a module's rights too, but what it set before the module came is not the module's.
        let at_arrival = |cvar: &Cvar| self.modules.cvars_at_arrival.get(&cvar.name).map(|old| &old.value);
        let is_its_own = |cvar: &Cvar| cvar.value.author == Author::Module && at_arrival(cvar) != Some(&cvar.value);
        let calls_anothers_entry = |text: &[u8]| {
            let words = Words::new(text);
            let is_call = words.len() == 2 && words.word(0).eq_ignore_ascii_case(b"vstr");
            let called = cvars.get(words.word(1));
            is_call
                && text.find_byteset(b";\r\n").is_none()
                && called.is_some_and(|it| is_entry(&it.value) && !is_its_own(it))
        };
        let rightful_text = |cvar: &Cvar| {
            if cvar.name == "nextmap" {
                let operators = Authored::new(self.rotation.operators_next(), Author::Operator);
                return (!calls_anothers_entry(cvar.text())).then_some(operators);
            }
            let operators_first = (cvar.default.author == Author::Operator).then_some(&cvar.default);
            match at_arrival(cvar).into_iter().chain(operators_first).find(|earlier| is_entry(earlier)) {
                Some(entry) => Some(entry.clone()),
                None if cvar.name.eq_ignore_ascii_case(FIRST_ENTRY) => Some(Authored::new("", Author::Operator)),
                None => None,
            }
        };
        let planted = |handle: CvarHandle| {
            Some(Planted { handle, planted: cvars[handle].value.clone(), rightful: rightful_text(&cvars[handle])? })
        };
        cvars.handles().filter(|&handle| is_its_own(&cvars[handle])).filter_map(planted).collect()
    }

    /// Puts the earlier text back, wherever the planted text still is.
    pub(crate) fn restore_rotation(&mut self, all: Vec<Planted>) {
        let cvars = &mut self.game.state.cvars;
        for Planted { handle, planted, rightful } in all {
            if cvars[handle].value == planted {
                let (name, flags) = (cvars[handle].name.clone(), cvars[handle].flags);
                _ = cvars.force(&name, rightful, flags);
            }
        }
    }
}
