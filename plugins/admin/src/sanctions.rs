//! Bans, mutes and warnings. They go by Unix time, so they run out while the server is down too.

use std::collections::BTreeSet;
use std::fmt;

use fragbox_plugin::prelude::*;

use crate::identity::Identity;
use crate::rows::{self, StoreIsFull, padded};
use crate::span::Span;

/// How many of each kind a start looks at.
const MOST_SWEPT: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ban,
    Mute,
    Warning,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
            Self::Warning => "warning",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sanction {
    pub number: u32,
    pub name: String,
    pub identity: Identity,
    pub reason: String,
    pub admin: String,
    /// In Unix time. `None` is never.
    pub expires: Option<i64>,
}

impl Sanction {
    pub fn is_over(&self, now: i64) -> bool {
        self.expires.is_some_and(|expires| expires <= now)
    }

    /// Such as `for 5m: spam`.
    pub fn terms(&self, now: i64) -> String {
        let length = self.expires.map_or("good".to_owned(), |expires| Span(expires - now).to_string());
        format!("for {length}{}", because(&self.reason))
    }
}

/// A reason as the end of a sentence.
pub fn because(reason: &str) -> String {
    if reason.is_empty() { String::new() } else { format!(": {reason}^7") }
}

/// Those of one kind that are in force. One that has run out is removed as it is come across.
#[derive(Clone, Copy)]
pub struct Sanctions {
    kind: Kind,
    now: i64,
}

impl Sanctions {
    pub fn new(server: &Server, kind: Kind) -> Self {
        Self { kind, now: server.unix_time() }
    }

    /// Gives it a number.
    pub fn add(self, sanction: &mut Sanction) -> Result<(), StoreIsFull> {
        sanction.number = rows::next_number(self.kind)?;
        let outcome =
            self.index_keys(sanction).try_for_each(|key| rows::set(key, &())).and_then(|()| self.save(sanction));
        if outcome.is_err() {
            self.lift(sanction);
        }
        outcome
    }

    /// For one whose time or reason has changed.
    pub fn save(self, sanction: &Sanction) -> Result<(), StoreIsFull> {
        rows::set(self.key(sanction.number), sanction)
    }

    pub fn lift(self, sanction: &Sanction) {
        self.index_keys(sanction).for_each(rows::remove);
        rows::remove(self.key(sanction.number));
    }

    pub fn numbered(self, number: u32) -> Option<Sanction> {
        rows::get(self.key(number)).and_then(|sanction| self.unless_over(sanction))
    }

    /// Those that match by GUID or by address.
    pub fn on(self, identity: &Identity) -> Vec<Sanction> {
        let index = identity.marks().flat_map(|mark| rows::list::<()>(&format!("{}-of/{mark}", self.kind)));
        let numbers: BTreeSet<u32> = index.filter_map(|(number, ())| number.parse().ok()).collect();
        numbers.into_iter().filter_map(|number| self.numbered(number)).collect()
    }

    /// Oldest first.
    pub fn all(self) -> impl Iterator<Item = Sanction> {
        rows::list(&self.kind.to_string()).filter_map(move |(_, sanction)| self.unless_over(sanction))
    }

    /// Removes those that have run out.
    pub fn sweep(self) {
        for (_, sanction) in rows::list(&self.kind.to_string()).take(MOST_SWEPT) {
            self.unless_over(sanction);
        }
    }

    fn unless_over(self, sanction: Sanction) -> Option<Sanction> {
        if sanction.is_over(self.now) {
            self.lift(&sanction);
            return None;
        }
        Some(sanction)
    }

    fn key(self, number: u32) -> String {
        format!("{}/{}", self.kind, padded(number))
    }

    fn index_keys(self, sanction: &Sanction) -> impl Iterator<Item = String> {
        sanction.identity.marks().map(move |mark| format!("{}-of/{mark}/{}", self.kind, padded(sanction.number)))
    }
}
