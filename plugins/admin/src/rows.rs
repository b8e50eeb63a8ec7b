//! Where things are in the store. This is a stored format: a change that an older reader would misread needs a new prefix.
//!
//! | Key, after `v1/` | Value |
//! |---|---|
//! | `config` | the levels and commands that were last read from the file |
//! | `admin/ID` | an account |
//! | `ban/NUMBER`, `mute/NUMBER`, `warning/NUMBER` | a sanction |
//! | `ban-of/GUID/NUMBER`, `ban-of/ADDRESS/NUMBER` and so on | null: an index |
//! | `ban-from-file/MARK` and so on | the number that a record of the file was given |
//! | `audit/NUMBER` | an entry of the trail |
//! | `last/ban`, `last/audit` and so on | the last number given |

use std::fmt::{self, Display};

use fragbox_plugin::prelude::*;
use serde::de::DeserializeOwned;

const PREFIX: &str = "v1/";

/// The store has refused a write.
pub struct StoreIsFull;

impl Display for StoreIsFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the store is full, so this is not kept; plugin limit admin store MIB makes room")
    }
}

impl From<StoreIsFull> for Mistake {
    fn from(full: StoreIsFull) -> Self {
        full.to_string().into()
    }
}

/// A number as part of a key, so that keys are in the order of their numbers.
pub fn padded(number: u32) -> String {
    format!("{number:010}")
}

pub fn get<T: DeserializeOwned>(key: impl Display) -> Option<T> {
    Store.get(format!("{PREFIX}{key}"))
}

pub fn set(key: impl Display, value: &impl Serialize) -> Result<(), StoreIsFull> {
    if Store.set(format!("{PREFIX}{key}"), value) { Ok(()) } else { Err(StoreIsFull) }
}

pub fn remove(key: impl Display) {
    Store.remove(format!("{PREFIX}{key}"));
}

/// The rows in a folder such as `admin`, by the rest of their keys.
pub fn list<T: DeserializeOwned>(folder: &str) -> impl Iterator<Item = (String, T)> + use<T> {
    Store.list(&format!("{PREFIX}{folder}/"))
}

pub fn last_number(series: impl Display) -> u32 {
    get(format_args!("last/{series}")).unwrap_or(0)
}

pub fn next_number(series: impl Display) -> Result<u32, StoreIsFull> {
    let number = last_number(&series) + 1;
    set(format_args!("last/{series}"), &number)?;
    Ok(number)
}
