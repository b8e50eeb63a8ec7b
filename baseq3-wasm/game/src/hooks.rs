//! Where a mod changes the game.

use std::collections::VecDeque;

use fragbox_guest::state;
use serde::de::DeserializeOwned;

use crate::prelude::*;
use crate::saved::SavedMod;

/// Whether something that is about to happen does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It happens, with whatever changes the hook made.
    #[default]
    Allow,
    /// It does not.
    Deny,
}

/// What ran the match before a swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Previous {
    /// This mod, perhaps in another version.
    #[default]
    SameMod,
    /// A mod of another name.
    OtherMod,
}

/// A change to the game. Every hook does nothing by default, which leaves baseq3 as it is.
///
/// The value is the mod's own state. It starts from `Default` on each level and is saved with the match.
///
/// A hook may call anything on the game. The mod cannot be entered twice, so it hears of what it causes (`after_*`,
/// `spawned` and so on) when the hook has returned, and is not asked about it (`before_*`, `score`, `load_out`).
#[allow(unused_variables)]
pub trait Mod: 'static {
    /// The version of the mod's state. Raise it when [`migrate`](Self::migrate) must tell the old from the new.
    fn version() -> u32
    where
        Self: Sized,
    {
        0
    }

    /// Makes the mod from what this or another version of it saved. An error refuses the swap.
    ///
    /// By default, fields that have gone are skipped, and new ones take their value from `Default`.
    fn migrate(old: &OldState) -> Result<Self, state::Error>
    where
        Self: Sized + Default + Serialize + DeserializeOwned,
    {
        old.read()
    }

    /// The mod has taken over a match in progress.
    fn swapped_in(&mut self, game: &mut Game, previous: Previous) {}

    /// A level has started, and its map's entities have been spawned.
    fn level_started(&mut self, game: &mut Game) {}

    /// The level is about to end, and the mod's state with it.
    fn level_ending(&mut self, game: &mut Game) {}

    /// Once a frame, after the entities have moved and before the players' states are sent.
    fn frame(&mut self, game: &mut Game) {}

    /// What lies where the map or a dying player puts `item`; `None` for nothing.
    ///
    /// It is asked again for every item after a swap, and on [`Game::review_items`]. Flags and skulls are not asked
    /// about.
    fn item(&self, game: &Game, item: Item) -> Option<Item> {
        Some(item)
    }

    /// A player is about to take an item. The client has predicted that it will.
    fn before_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) -> Verdict {
        Verdict::Allow
    }

    /// A player has taken an item.
    fn after_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) {}

    /// A client has entered the game, to play or to watch. Changing teams is entering again.
    fn entered(&mut self, game: &mut Game, client: ClientNum) {}

    /// A client has left the server.
    fn left(&mut self, game: &mut Game, client: ClientNum) {}

    /// A spawning player has been given the usual weapons and health, and will raise the best weapon.
    fn load_out(&mut self, game: &mut Game, client: ClientNum) {}

    /// A player has spawned and stands in the world.
    fn spawned(&mut self, game: &mut Game, client: ClientNum) {}

    /// A weapon is about to fire; its ammunition is already spent. The gauntlet has hit before it fires.
    fn before_fire(&mut self, game: &mut Game, shot: &mut Shot) -> Verdict {
        Verdict::Allow
    }

    /// Something is about to be hit. Handicap, protection and armor are yet to be applied.
    fn before_damage(&mut self, game: &mut Game, hit: &mut Hit) -> Verdict {
        Verdict::Allow
    }

    /// A living player has been hit, and has lost `hit.damage` health.
    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {}

    /// A player's score is about to change by `points`. Gives what it changes by.
    fn score(&mut self, game: &mut Game, client: ClientNum, points: i32) -> i32 {
        points
    }

    /// A player has died of `hit`, and the frag has been counted.
    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {}

    /// A client has sent a command. Returns whether the mod took it, so that the game does not.
    fn client_command(&mut self, game: &mut Game, client: ClientNum, words: &Words) -> bool {
        false
    }

    /// The same for the server's console.
    fn console_command(&mut self, game: &mut Game, words: &Words) -> bool {
        false
    }
}

type Notice = Box<dyn FnOnce(&mut dyn Mod, &mut Game)>;

/// The running mod. It is lent out for the length of a hook, so that the hook can have the game.
#[derive(Default)]
pub(crate) struct Hooks {
    pub running: Option<Box<dyn SavedMod>>,
    waiting: VecDeque<Notice>,
    /// Whether the mod must be asked about the items once it is free.
    items_stale: bool,
}

impl Hooks {
    pub fn review_items_later(&mut self) {
        self.items_stale = true;
    }
}

impl Game {
    /// Calls a hook that gives an answer. `None` if the mod is in another hook.
    pub(crate) fn ask_mod<R>(&mut self, hook: impl FnOnce(&mut dyn Mod, &mut Game) -> R) -> Option<R> {
        let mut running = self.hooks.running.take()?;
        let answer = hook(running.as_mut(), self);
        while let Some(notice) = self.hooks.waiting.pop_front() {
            notice(running.as_mut(), self);
        }
        self.hooks.running = Some(running);
        if std::mem::take(&mut self.hooks.items_stale) {
            self.review_items();
        }
        Some(answer)
    }

    pub(crate) fn mod_allows(&mut self, hook: impl FnOnce(&mut dyn Mod, &mut Game) -> Verdict) -> bool {
        self.ask_mod(hook) != Some(Verdict::Deny)
    }

    /// Calls a hook that gives no answer, now or as soon as the mod is free.
    pub(crate) fn tell_mod(&mut self, hook: impl FnOnce(&mut dyn Mod, &mut Game) + 'static) {
        if self.hooks.running.is_some() {
            self.ask_mod(hook);
        } else {
            self.hooks.waiting.push_back(Box::new(hook));
        }
    }

    pub(crate) fn mod_item(&self, item: Item) -> Option<Item> {
        let wanted = self.hooks.running.as_ref().map_or(Some(item), |running| running.item(self, item));
        wanted.filter(|item| item.exists_in(self.dialect))
    }
}
