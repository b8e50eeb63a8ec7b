//! What the process's matches show of themselves, for the HTTP listener, Agones and the host's console.
//!
//! Each match writes to a [`Card`] of its own, and takes no lock that another match takes. Readers copy and let go.

mod card;
mod events;
mod frames;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use card::{Card, Fault, Monitor, Seen, State};
use events::Subscriber;
pub use events::{Interest, Subscription};
pub use frames::Second;

/// One match's panic must not spread through a lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Board(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    cards: BTreeMap<String, Arc<Card>>,
    subscribers: Vec<Subscriber>,
}

impl Board {
    /// A card for a match that is about to start, in the place of any of that name.
    pub fn post(&self, name: &str) -> Arc<Card> {
        let (card, mut contents) = (Arc::new(Card::new(name)), lock(&self.0));
        contents.subscribers.iter().for_each(|subscriber| card.subscribe(subscriber));
        contents.cards.insert(name.to_owned(), card.clone());
        card
    }

    pub fn retain(&self, mut keep: impl FnMut(&str) -> bool) {
        lock(&self.0).cards.retain(|name, _| keep(name));
    }

    pub fn card(&self, name: &str) -> Option<Arc<Card>> {
        lock(&self.0).cards.get(name).cloned()
    }

    /// By name.
    pub fn cards(&self) -> Vec<Arc<Card>> {
        lock(&self.0).cards.values().cloned().collect()
    }

    /// The events from now on, also of matches that have yet to start.
    pub fn subscribe(&self, interest: Interest) -> Subscription {
        let ((subscriber, subscription), mut contents) = (events::channel(interest), lock(&self.0));
        contents.cards.values().for_each(|card| card.subscribe(&subscriber));
        contents.subscribers.retain(Subscriber::is_open);
        contents.subscribers.push(subscriber);
        subscription
    }
}
