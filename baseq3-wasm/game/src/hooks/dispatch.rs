//! Calling the running mods. A mod is taken out of the game for the length of its hook, so that the hook can borrow
//! both.

use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;

use super::ModId;
use crate::prelude::*;
use crate::saved::SavedMod;

type Job = Box<dyn FnOnce(&mut Game)>;

struct ModSlot {
    id: ModId,
    /// `None` while it is in a hook.
    running: Option<Box<dyn SavedMod>>,
}

/// The running mods, in their order.
#[derive(Default)]
pub(crate) struct Hooks {
    slots: Vec<ModSlot>,
    /// The place of the first that is not one of the game's own.
    pub first_of_module: usize,
    /// The mod of the innermost hook in progress.
    current: Cell<Option<ModId>>,
    /// What waits until no hook is in progress.
    waiting: VecDeque<Job>,
    is_catching_up: bool,
}

impl Hooks {
    pub fn seat(&mut self, id: ModId, running: Box<dyn SavedMod>) {
        self.slots.push(ModSlot { id, running: Some(running) });
    }

    pub fn is_in_hook(&self) -> bool {
        self.current.get().is_some()
    }

    /// The mod that owns the entities and timers that are made now. Outside any hook, as in a test, it is the first
    /// mod.
    pub fn acting(&self) -> ModId {
        self.current.get().or(self.slots.get(self.first_of_module).map(|seat| seat.id)).unwrap_or_default()
    }

    /// The mods that are not in a hook.
    pub fn free(&self) -> impl Iterator<Item = (ModId, &dyn SavedMod)> {
        self.slots.iter().filter_map(|seat| Some((seat.id, seat.running.as_deref()?)))
    }
}

impl Game {
    fn call_one<R>(&mut self, seat: usize, hook: impl FnOnce(&mut dyn SavedMod, &mut Game) -> Option<R>) -> Option<R> {
        let mut running = self.hooks.slots[seat].running.take()?;
        let outer = self.hooks.current.replace(Some(self.hooks.slots[seat].id));
        let answer = hook(running.as_mut(), self);
        self.hooks.current.set(outer);
        self.hooks.slots[seat].running = Some(running);
        answer
    }

    /// Calls each mod that is free, until one answers.
    pub(crate) fn ask_mods<R>(&mut self, mut hook: impl FnMut(&mut dyn Mod, &mut Game) -> Option<R>) -> Option<R> {
        self.ask_whole_mods(|running, game| hook(running, game))
    }

    /// The same, for what a mod has besides its hooks.
    pub(crate) fn ask_whole_mods<R>(
        &mut self,
        mut hook: impl FnMut(&mut dyn SavedMod, &mut Game) -> Option<R>,
    ) -> Option<R> {
        let answer = (0..self.hooks.slots.len()).find_map(|seat| self.call_one(seat, &mut hook));
        if !self.hooks.waiting.is_empty() {
            self.catch_up();
        }
        answer
    }

    /// The same, for the hooks that only look.
    pub(crate) fn poll_mods<R>(&self, mut hook: impl FnMut(&dyn Mod) -> Option<R>) -> Option<R> {
        let outer = self.hooks.current.get();
        let answer = self.hooks.free().find_map(|(id, running)| {
            self.hooks.current.set(Some(id));
            hook(running)
        });
        self.hooks.current.set(outer);
        answer
    }

    /// Calls such a hook of each mod that is free.
    pub(crate) fn show_mods(&self, mut hook: impl FnMut(&dyn Mod)) {
        self.poll_mods(|running| {
            hook(running);
            None::<()>
        });
    }

    /// Whether no mod denies such a hook.
    pub(crate) fn mods_agree(&self, hook: impl Fn(&dyn Mod) -> Verdict) -> bool {
        self.poll_mods(|running| (hook(running) == Verdict::Deny).then_some(())).is_none()
    }

    /// Runs the jobs that were put off until no hook is in progress.
    fn catch_up(&mut self) {
        if self.hooks.is_in_hook() || std::mem::replace(&mut self.hooks.is_catching_up, true) {
            return;
        }
        while let Some(job) = self.hooks.waiting.pop_front() {
            job(self);
        }
        self.hooks.is_catching_up = false;
    }

    /// Calls each mod that is free.
    pub(crate) fn consult_mods(&mut self, mut hook: impl FnMut(&mut dyn Mod, &mut Game)) {
        self.ask_mods(|running, game| {
            hook(running, game);
            None::<()>
        });
    }

    pub(crate) fn mods_allow(&mut self, mut hook: impl FnMut(&mut dyn Mod, &mut Game) -> Verdict) -> bool {
        !self.mods_take(|running, game| hook(running, game) == Verdict::Deny)
    }

    pub(crate) fn mods_take(&mut self, mut hook: impl FnMut(&mut dyn Mod, &mut Game) -> bool) -> bool {
        self.ask_mods(|running, game| hook(running, game).then_some(())).is_some()
    }

    /// Does something for which every mod must be free: now, or as soon as they are.
    pub(crate) fn outside_hooks(&mut self, job: impl FnOnce(&mut Game) + 'static) {
        if self.hooks.is_in_hook() { self.hooks.waiting.push_back(Box::new(job)) } else { job(self) }
    }

    /// Calls every mod, now or as soon as they are free.
    pub(crate) fn tell_mods(&mut self, hook: impl FnMut(&mut dyn Mod, &mut Game) + 'static) {
        self.outside_hooks(|game| game.consult_mods(hook));
    }

    /// The same for one mod, if it runs.
    pub(crate) fn tell_mod(&mut self, id: ModId, mut hook: impl FnMut(&mut dyn Mod, &mut Game) + 'static) {
        self.tell_mods(move |running, game| {
            if game.hooks.acting() == id {
                hook(running, game);
            }
        });
    }

    /// Lends another mod of this module, as to one of its hooks. `None` if there is no `M`, or it is in a hook.
    pub fn with_mod<M: Mod, R>(&mut self, visitor: impl FnOnce(&mut M, &mut Game) -> R) -> Option<R> {
        let mut visitor = Some(visitor);
        self.ask_mods(|running, game| {
            let found = (running as &mut dyn Any).downcast_mut()?;
            Some(visitor.take()?(found, game))
        })
    }
}
