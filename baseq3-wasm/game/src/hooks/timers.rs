//! Timers that mods set. A timer is a name and not a closure, so it outlives a swap.

use super::ModId;
use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
struct Timer {
    setter: ModId,
    name: String,
    client: Option<ClientNum>,
    due: i32,
    period: Option<i32>,
}

impl Timer {
    fn is(&self, setter: ModId, name: &str, client: Option<ClientNum>) -> bool {
        (self.setter, self.client) == (setter, client) && self.name == name
    }
}

/// The soonest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Timers(Vec<Timer>);

impl Timers {
    fn insert(&mut self, timer: Timer) {
        self.0.retain(|other| !other.is(timer.setter, &timer.name, timer.client));
        self.0.insert(self.0.partition_point(|other| other.due <= timer.due), timer);
    }

    pub fn remove_those_of(&mut self, setter: ModId) {
        self.0.retain(|timer| timer.setter != setter);
    }

    pub fn remove_those_for(&mut self, client: ClientNum) {
        self.0.retain(|timer| timer.client != Some(client));
    }
}

impl Game {
    /// Has [`Mod::timer`] called in `millis`, and at the soonest in the next frame.
    ///
    /// A mod has one timer for each name and client, so this replaces any that is running. `client` is a [`ClientNum`]
    /// or `None`; a client's timers end when it leaves the server.
    pub fn set_timer(&mut self, name: &str, client: impl Into<Option<ClientNum>>, millis: i32) {
        self.start_timer(name, client.into(), millis, None);
    }

    /// As [`Game::set_timer`], again and again, and at most once a frame.
    pub fn repeat_timer(&mut self, name: &str, client: impl Into<Option<ClientNum>>, millis: i32) {
        self.start_timer(name, client.into(), millis, Some(millis));
    }

    fn start_timer(&mut self, name: &str, client: Option<ClientNum>, millis: i32, period: Option<i32>) {
        let setter = self.hooks.acting();
        let due = self.time.saturating_add(millis.max(1));
        self.timers.insert(Timer { setter, name: name.to_owned(), client, due, period });
    }

    /// Stops a timer, if it is running.
    pub fn cancel_timer(&mut self, name: &str, client: impl Into<Option<ClientNum>>) {
        let setter = self.hooks.acting();
        let client = client.into();
        self.timers.0.retain(|timer| !timer.is(setter, name, client));
    }

    /// The milliseconds until a timer is due; `None` if it is not running.
    pub fn timer_left(&self, name: &str, client: impl Into<Option<ClientNum>>) -> Option<i32> {
        let setter = self.hooks.acting();
        let client = client.into();
        self.timers.0.iter().find(|timer| timer.is(setter, name, client)).map(|timer| timer.due - self.time)
    }

    pub(crate) fn run_timers(&mut self) {
        while self.timers.0.first().is_some_and(|timer| timer.due <= self.time) {
            let timer = self.timers.0.remove(0);
            if let Some(period) = timer.period {
                let due = timer.due.saturating_add(period).max(self.time + 1);
                self.timers.insert(Timer { due, ..timer.clone() });
            }
            self.tell_mod(timer.setter, move |running, game| running.timer(game, &timer.name, timer.client));
        }
    }
}
