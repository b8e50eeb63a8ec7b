//! What admins have done. Only they add to it, so no stranger can push an entry out.

use fragbox_plugin::prelude::*;

use crate::rows::{self, StoreIsFull, padded};

const MAX_ENTRIES: u32 = 5000;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub unix_time: i64,
    /// The account's name and id, whatever the player was called at the time. The operator has no id.
    pub admin: String,
    pub id: Option<String>,
    pub deed: String,
}

impl Entry {
    pub fn add(&self) -> Result<(), StoreIsFull> {
        let number = rows::next_number("audit")?;
        if number > MAX_ENTRIES {
            rows::remove(key(number - MAX_ENTRIES));
        }
        rows::set(key(number), self)
    }

    /// From the entry of that number back to the oldest, or with `None` from the latest.
    pub fn back_from(number: Option<u32>) -> impl Iterator<Item = (u32, Self)> {
        let last = rows::last_number("audit");
        let numbers = last.saturating_sub(MAX_ENTRIES) + 1..=number.unwrap_or(last).min(last);
        numbers.rev().filter_map(|number| Some((number, rows::get(key(number))?)))
    }
}

fn key(number: u32) -> String {
    format!("audit/{}", padded(number))
}
