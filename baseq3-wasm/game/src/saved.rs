//! What a swap carries over: the game, and an entry for each mod that has run it.

use std::collections::BTreeMap;

pub use fragbox_guest::state::OldState;
use fragbox_guest::{LevelStart, state};

use crate::commands::Commanded;
use crate::hooks::Plugins;
use crate::prelude::*;
use crate::{Lineup, options};

/// A mod that can be saved without knowing its type.
pub trait SavedMod: Mod + Commanded {
    fn saved_state(&self) -> OldState;
}

impl<M: Mod + Serialize> SavedMod for M {
    fn saved_state(&self) -> OldState {
        OldState::new(M::version(), self)
    }
}

type Boxed = Box<dyn SavedMod>;

/// How to make one of a module's mods.
pub struct Entry {
    pub name: String,
    pub fresh: fn() -> Boxed,
    pub restored: fn(&OldState) -> Result<Boxed, state::Error>,
}

/// Each mod's state under its name. That of a mod which has been swapped out is kept for its return.
pub(crate) type ModStates = BTreeMap<String, OldState>;

impl Game {
    /// Makes the module's mods, each from its state if that is there to be taken. The game's own go around them.
    pub(crate) fn add_mods(&mut self, entries: Vec<Entry>, states: &mut ModStates) -> Result<(), state::Error> {
        let options = options::entries();
        self.hooks.first_of_module = options.len();
        for Entry { name, fresh, restored } in options.into_iter().chain(entries).chain(Plugins::entries()) {
            let id = self.roster.enrol(&name);
            if self.hooks.free().any(|(other, _)| other == id) {
                return Err(state::Error::new(format!("two mods are called {name}: give one its own `Mod::name`")));
            }
            let running = states.remove(&name).map_or_else(|| Ok(fresh()), |old| restored(&old));
            self.hooks.seat(id, running.map_err(|error| error.within(&name).within("mods"))?);
        }
        Ok(())
    }
}

/// A game, and the states of mods. While it runs, those are only the states of the departed.
#[derive(Serialize, Deserialize)]
struct Level<G> {
    game: G,
    mods: ModStates,
}

/// Hides the game's type, since the code that drops it would be half of what a small mod's crate compiles.
pub(crate) trait AnyLevel {
    fn game(&mut self) -> &mut Game;
    fn save(&self) -> Vec<u8>;
}

impl AnyLevel for Level<Game> {
    fn game(&mut self) -> &mut Game {
        &mut self.game
    }

    fn save(&self) -> Vec<u8> {
        let game = &self.game;
        let mut mods = self.mods.clone();
        mods.extend(game.hooks.free().map(|(id, running)| (game.roster.name(id).to_owned(), running.saved_state())));
        state::save(&Level { game, mods })
    }
}

pub(crate) fn start(start: LevelStart, entries: Vec<Entry>) -> Box<dyn AnyLevel> {
    Box::new(Level { game: Game::start(start, entries), mods: ModStates::new() })
}

pub(crate) fn restore(bytes: &[u8], entries: Vec<Entry>) -> Result<Box<dyn AnyLevel>, state::Error> {
    let mut level: Box<Level<Game>> = state::restore(bytes)?;
    level.game.add_mods(entries, &mut level.mods)?;
    Ok(level)
}
