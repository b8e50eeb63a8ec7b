//! Sharing the compiler's processes, so that modules that are slow to compile hold up no other.

use std::collections::BTreeMap;
use std::process::Child;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Each process may take gigabytes, and all idle cores.
const MOST_AT_ONCE: usize = 3;
/// A compile that has run this long gives way to one that has not been tried, if there is no room for both.
const FAIR_TIME: Duration = Duration::from_secs(5);

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a module has been seen to be slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    First,
    /// It has given way once, and now takes only a place that no first attempt wants.
    Again,
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    tickets_given: u64,
    running: BTreeMap<u64, Running>,
    /// The first attempts that wait. The newest goes first, so that it waits no longer behind many slow ones than behind one.
    untried: Vec<u64>,
}

#[derive(Debug)]
struct Running {
    since: Instant,
    process: Option<Arc<Mutex<Child>>>,
    has_given_way: bool,
}

/// The right to run one process.
pub(crate) struct Place<'a> {
    queue: &'a Queue,
    ticket: u64,
}

impl State {
    /// Ends the compile that has run longest, if it has had its time. Gives how long to wait before asking again.
    fn make_room(&mut self) -> Duration {
        if self.running.values().any(|running| running.has_given_way) {
            return FAIR_TIME;
        }
        let Some(oldest) = self.running.values_mut().min_by_key(|running| running.since) else { return FAIR_TIME };
        let time_left = FAIR_TIME.saturating_sub(oldest.since.elapsed());
        if !time_left.is_zero() {
            return time_left;
        }
        if let Some(process) = &oldest.process {
            oldest.has_given_way = true;
            _ = lock(process).kill();
        }
        FAIR_TIME
    }
}

impl Queue {
    pub fn wait_for_place(&self, attempt: Attempt) -> Place<'_> {
        let mut state = lock(&self.state);
        state.tickets_given += 1;
        let ticket = state.tickets_given;
        if attempt == Attempt::First {
            state.untried.push(ticket);
        }
        loop {
            let is_next = state.untried.last().is_none_or(|&newest| newest == ticket);
            if is_next && state.running.len() < MOST_AT_ONCE {
                break;
            }
            let patience = if is_next && attempt == Attempt::First { state.make_room() } else { FAIR_TIME };
            state = self.changed.wait_timeout(state, patience).unwrap_or_else(PoisonError::into_inner).0;
        }
        state.untried.retain(|&waiting| waiting != ticket);
        state.running.insert(ticket, Running { since: Instant::now(), process: None, has_given_way: false });
        self.changed.notify_all();
        Place { queue: self, ticket }
    }
}

impl Place<'_> {
    /// Names the process to end, should this have to give way.
    pub fn fill(&self, process: Arc<Mutex<Child>>) {
        if let Some(running) = lock(&self.queue.state).running.get_mut(&self.ticket) {
            running.process = Some(process);
        }
    }

    pub fn has_given_way(&self) -> bool {
        lock(&self.queue.state).running.get(&self.ticket).is_some_and(|running| running.has_given_way)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.queue.state).running.remove(&self.ticket);
        self.queue.changed.notify_all();
    }
}
