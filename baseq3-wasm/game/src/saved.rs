//! What a swap carries over: the game, and an entry for each mod that has run it.

use std::collections::BTreeMap;

use fragbox_guest::{LevelStart, state};
use rmpv::Value;
use serde::de::DeserializeOwned;

use crate::prelude::*;

/// What a version of a mod saved of its own state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OldState {
    version: u32,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl OldState {
    pub(crate) fn of<M: Mod + Serialize>(running: &M) -> Self {
        Self { version: M::version(), bytes: state::save(running) }
    }

    /// The [`Mod::version`] that saved it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as any type that fits. The fields that it lacks are taken from `T::default()`.
    pub fn read<T: Default + Serialize + DeserializeOwned>(&self) -> Result<T, state::Error> {
        state::restore(&self.bytes).or_else(|_| state::restore(&self.completed_from(&state::save(&T::default()))?))
    }

    fn completed_from(&self, default: &[u8]) -> Result<Vec<u8>, state::Error> {
        let mut saved = state::restore(&self.bytes)?;
        complete(&mut saved, state::restore(default)?);
        Ok(state::save(&saved))
    }
}

/// Adds the fields of `default` that `saved` lacks, at any depth.
fn complete(saved: &mut Value, default: Value) {
    let Value::Map(defaults) = default else { return };
    match saved {
        // A struct that had no fields.
        Value::Array(fields) if fields.is_empty() => *saved = Value::Map(defaults),
        // An enum's variant, whose name is not a missing field.
        Value::Map(fields) if is_variant(fields) && defaults.iter().all(|(name, _)| *name != fields[0].0) => {}
        Value::Map(fields) => {
            for (name, default) in defaults {
                match fields.iter_mut().find(|(field, _)| *field == name) {
                    Some((_, value)) => complete(value, default),
                    None => fields.push((name, default)),
                }
            }
        }
        _ => {}
    }
}

fn is_variant(fields: &[(Value, Value)]) -> bool {
    matches!(fields, [(name, _)] if name.as_str().is_some_and(|name| name.starts_with(char::is_uppercase)))
}

/// A mod that can be saved without knowing its type.
pub trait SavedMod: Mod {
    fn saved_state(&self) -> OldState;
}

impl<M: Mod + Serialize> SavedMod for M {
    fn saved_state(&self) -> OldState {
        OldState::of(self)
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
    /// Makes the module's mods, each from its state if that is there to be taken.
    pub(crate) fn add_mods(&mut self, entries: Vec<Entry>, states: &mut ModStates) -> Result<(), state::Error> {
        for Entry { name, fresh, restored } in entries {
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
