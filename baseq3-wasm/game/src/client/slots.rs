//! The table of clients, and sets of them.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use fragbox_guest::MAX_CLIENTS;
use serde::{Deserializer, Serializer};

use super::{Client, Presence};
use crate::prelude::*;

/// Some clients. It borrows nothing, so the game can be changed while going through it, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientSet(u64);

impl ClientSet {
    /// Whether a client is in it.
    pub fn contains(&self, client: ClientNum) -> bool {
        self.0 >> client.index() & 1 != 0
    }

    /// Adds a client.
    pub fn insert(&mut self, client: ClientNum) {
        self.0 |= 1 << client.index();
    }

    /// Takes a client out.
    pub fn remove(&mut self, client: ClientNum) {
        self.0 &= !(1 << client.index());
    }
}

impl Iterator for ClientSet {
    type Item = ClientNum;

    fn next(&mut self) -> Option<ClientNum> {
        let client = ClientNum::new(self.0.trailing_zeros() as i32)?;
        self.remove(client);
        Some(client)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for ClientSet {}

impl FromIterator<ClientNum> for ClientSet {
    fn from_iter<I: IntoIterator<Item = ClientNum>>(clients: I) -> Self {
        Self(clients.into_iter().fold(0, |bits, client| bits | 1 << client.index()))
    }
}

/// Every client slot. Index it with a [`ClientNum`]; an empty slot is a default [`Client`].
pub struct Clients {
    slots: Box<[Client; MAX_CLIENTS]>,
    /// The slots that may differ from the default. A frame makes many searches, and they look at no other.
    used: ClientSet,
}

impl Clients {
    /// Those that are present and pass a test.
    pub fn matching(&self, test: impl Fn(&Client) -> bool) -> ClientSet {
        self.used.clone().filter(|&client| self[client].is_present() && test(&self[client])).collect()
    }

    /// All that have a slot, even if they are still loading.
    pub fn present(&self) -> ClientSet {
        self.matching(|_| true)
    }

    /// Those that play or watch.
    pub fn in_game(&self) -> ClientSet {
        self.matching(|client| client.presence == Presence::InGame)
    }

    /// Those that play, alive or dead.
    pub fn playing(&self) -> ClientSet {
        self.matching(Client::is_playing)
    }

    /// Those on a team, even if they are still loading.
    pub fn on_team(&self, team: Team) -> ClientSet {
        self.matching(|client| client.session.team == team)
    }

    pub(super) fn vacate(&mut self, client: ClientNum) {
        self[client] = Client::default();
        self.used.remove(client);
    }
}

impl Default for Clients {
    fn default() -> Self {
        Self { slots: Box::new(std::array::from_fn(|_| Client::default())), used: ClientSet::default() }
    }
}

impl Index<ClientNum> for Clients {
    type Output = Client;

    fn index(&self, client: ClientNum) -> &Client {
        &self.slots[client.index()]
    }
}

impl IndexMut<ClientNum> for Clients {
    fn index_mut(&mut self, client: ClientNum) -> &mut Client {
        self.used.insert(client);
        &mut self.slots[client.index()]
    }
}

impl Serialize for Clients {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.present().map(|client| (client, &self[client])))
    }
}

impl<'de> Deserialize<'de> for Clients {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut clients = Self::default();
        for (number, client) in BTreeMap::<ClientNum, Client>::deserialize(deserializer)? {
            clients[number] = client;
        }
        Ok(clients)
    }
}
