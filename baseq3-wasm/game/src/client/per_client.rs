//! What a mod remembers of each client.

use std::ops::{Index, IndexMut};

use serde::{Deserializer, Serializer};

use crate::prelude::*;

/// A `T` for every client slot, each starting from `Default`. Index it with a [`ClientNum`].
///
/// A slot passes from one client to the next, so [`reset`](Self::reset) it in [`Mod::left`]. A field that is added to
/// `T` takes its value from `Default` in a swap, as one of the mod's own does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PerClient<T>(Vec<T>);

impl<T: Default> PerClient<T> {
    /// Puts a client's value back to the default, and gives the old one.
    pub fn reset(&mut self, client: ClientNum) -> T {
        std::mem::take(&mut self[client])
    }
}

impl<T> PerClient<T> {
    /// Every slot, taken or not.
    pub fn iter(&self) -> impl Iterator<Item = (ClientNum, &T)> {
        ClientNum::all().zip(&self.0)
    }
}

impl<T: Default> Default for PerClient<T> {
    fn default() -> Self {
        Self(ClientNum::all().map(|_| T::default()).collect())
    }
}

impl<T> Index<ClientNum> for PerClient<T> {
    type Output = T;

    fn index(&self, client: ClientNum) -> &T {
        &self.0[client.index()]
    }
}

impl<T> IndexMut<ClientNum> for PerClient<T> {
    fn index_mut(&mut self, client: ClientNum) -> &mut T {
        &mut self.0[client.index()]
    }
}

/// It is saved as a map with every key, so that the default's entries can lend the fields that a saved one lacks.
impl<T: Serialize> Serialize for PerClient<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for PerClient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

/// Reading the entries in place spares each mod the code of a `BTreeMap`.
impl<'de, T: Deserialize<'de>> serde::de::Visitor<'de> for PerClient<T> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value for each client")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((client, value)) = entries.next_entry()? {
            self[client] = value;
        }
        Ok(self)
    }
}
