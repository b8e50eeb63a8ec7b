//! One mod's part of a saved state, which a later version of that mod reads.

use rmpv::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, restore, save};

/// The name under which a type's state is saved: its own, in lower case, without its path or parameters.
pub fn short_name(type_name: &str) -> String {
    let path = type_name.split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default().to_ascii_lowercase()
}

/// What a version of a mod saved of its own state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OldState {
    version: u32,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl OldState {
    /// Saves a state under its version.
    pub fn new<T: Serialize>(version: u32, state: &T) -> Self {
        Self { version, bytes: save(state) }
    }

    /// The version that saved it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as any type that fits. The fields that it lacks are taken from `T::default()`.
    pub fn read<T: Default + Serialize + DeserializeOwned>(&self) -> Result<T, Error> {
        restore(&self.bytes).or_else(|_| restore(&self.completed_from(&save(&T::default()))?))
    }

    fn completed_from(&self, default: &[u8]) -> Result<Vec<u8>, Error> {
        let mut saved = restore(&self.bytes)?;
        complete(&mut saved, restore(default)?);
        Ok(save(&saved))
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
