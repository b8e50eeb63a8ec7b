//! What the process's matches show of themselves, for the HTTP listener, Agones and the host's console.
//!
//! Each match writes to a [`Status`] of its own, and takes no lock that another match takes. Readers take a copy.

mod events;
mod frames;
mod play;
mod status;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use events::Subscriber;
pub use events::{Interest, Subscription};
pub use frames::Second;
pub use status::{Fault, Monitor, PluginStatus, Seen, State, Status};

/// One match's panic must not spread through a lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Board(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    statuses: BTreeMap<String, Arc<Status>>,
    subscribers: Vec<Subscriber>,
}

impl Board {
    /// A status for a match that is about to start, in the place of any of that name.
    pub fn post(&self, name: &str) -> Arc<Status> {
        let status = Arc::new(Status::new(name));
        let mut contents = lock(&self.0);
        for subscriber in &contents.subscribers {
            status.subscribe(subscriber);
        }
        contents.statuses.insert(name.to_owned(), status.clone());
        status
    }

    pub fn retain(&self, mut keep: impl FnMut(&str) -> bool) {
        lock(&self.0).statuses.retain(|name, _| keep(name));
    }

    pub fn status(&self, name: &str) -> Option<Arc<Status>> {
        lock(&self.0).statuses.get(name).cloned()
    }

    /// By name.
    pub fn statuses(&self) -> Vec<Arc<Status>> {
        lock(&self.0).statuses.values().cloned().collect()
    }

    /// The events from now on, also of matches that have yet to start.
    pub fn subscribe(&self, interest: Interest) -> Subscription {
        let (subscriber, subscription) = events::channel(interest);
        let mut contents = lock(&self.0);
        for status in contents.statuses.values() {
            status.subscribe(&subscriber);
        }
        contents.subscribers.retain(Subscriber::is_open);
        contents.subscribers.push(subscriber);
        subscription
    }
}
