//! What one step has done with its plugins, so that a fault is blamed on the right module.

use std::time::Duration;

use fragbox_console::ModuleName;
use fragbox_hosting::{Account, Purpose};
use fragbox_module::FaultKind;

use crate::modules::ModuleSet;
use crate::step::Failure;
use crate::{Input, Step};

#[derive(Default)]
pub(crate) struct Proceedings {
    /// The companions that are not to be called.
    pub left_out: ModuleSet,
    /// How many times its usual time budget a module gets.
    pub time_factor: u32,
    /// The innermost plugin's. The calls around it fail too, and are not to blame.
    pub failure: Option<Box<Failure>>,
    /// Why a plugin that is starting cannot stay.
    pub objection: Option<String>,
    parts: Vec<Part>,
}

/// One plugin's part in a step.
struct Part {
    plugin: ModuleName,
    /// By the clock.
    milliseconds: i32,
    has_changed_something: bool,
}

impl Proceedings {
    #[inline]
    pub fn begin(&mut self, left_out: ModuleSet, time_factor: u32) {
        self.left_out = left_out;
        self.time_factor = time_factor;
        self.parts.clear();
    }

    #[inline]
    pub fn budget(&self, purpose: Purpose, account: &Account) -> Option<Duration> {
        let is_timed = matches!(purpose, Purpose::Live | Purpose::Replay { timed: true });
        if is_timed { account.limits.call_budget.map(|budget| budget * self.time_factor) } else { None }
    }

    #[inline]
    pub fn has_called_plugins(&self) -> bool {
        !self.parts.is_empty()
    }

    fn part_of(&mut self, plugin: ModuleName) -> &mut Part {
        let at = self.parts.iter().position(|part| part.plugin == plugin).unwrap_or_else(|| {
            self.parts.push(Part { plugin, milliseconds: 0, has_changed_something: false });
            self.parts.len() - 1
        });
        &mut self.parts[at]
    }

    pub fn note_call(&mut self, plugin: ModuleName, milliseconds: i32) {
        let part = self.part_of(plugin);
        part.milliseconds = part.milliseconds.saturating_add(milliseconds);
    }

    /// For when a plugin has changed or stopped what it was asked about.
    pub fn note_change(&mut self, plugin: ModuleName) {
        self.part_of(plugin).has_changed_something = true;
    }

    /// The plugin without which a step that the game has faulted on is worth taking again. A plugin's time counts against
    /// the budget of the game's call that it is in, and what it changes may be what the game cannot take.
    #[cold]
    pub fn suspect(&self, step: &Step, failure: &Failure) -> Option<ModuleName> {
        // When these fail, the undo goes further back than the step.
        let is_level_change = matches!(step, Step::Load(..) | Step::Input(Input::Shutdown { .. }));
        if failure.culprit != ModuleName::GAME || is_level_change {
            return None;
        }
        let slowest = self.parts.iter().max_by_key(|part| part.milliseconds);
        let last_to_change = self.parts.iter().rfind(|part| part.has_changed_something);
        let part = if failure.fault.kind == FaultKind::OutOfTime { slowest } else { last_to_change };
        part.map(|part| part.plugin)
    }
}
