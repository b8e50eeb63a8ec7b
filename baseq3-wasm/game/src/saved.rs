//! What a swap carries over: the game, and an entry for each mod that has run it.

use std::collections::BTreeMap;

use fragbox_guest::state;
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
pub(crate) trait SavedMod: Mod {
    fn save(&self) -> OldState;
}

impl<M: Mod + Serialize> SavedMod for M {
    fn save(&self) -> OldState {
        OldState::of(self)
    }
}

/// Each mod's state under its name. That of a mod which has been swapped out is kept for its return.
pub(crate) type ModStates = BTreeMap<String, OldState>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved<G> {
    pub game: G,
    /// The name of the mod that saved it.
    pub saved_by: String,
    pub mods: ModStates,
}

pub(crate) fn save(game: &Game, name: &str, departed: &ModStates) -> Vec<u8> {
    let mut mods = departed.clone();
    mods.extend(game.hooks.running.as_ref().map(|running| (name.to_owned(), running.save())));
    state::save(&Saved { game, saved_by: name.to_owned(), mods })
}

pub(crate) fn restore(bytes: &[u8]) -> Result<Saved<Game>, state::Error> {
    state::restore(bytes)
}
