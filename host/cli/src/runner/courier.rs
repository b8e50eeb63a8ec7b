//! Sending modules' requests to their endpoints, off the match's thread.
//!
//! Each endpoint has a queue, and a thread for as long as that holds anything. So its requests keep their order, and one that is
//! slow holds up no other. The server bounds the queues, by what each module may have waiting.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fragbox_server::{Level, Outgoing, Response, Source};

use super::Control;
use super::exchange::{Failure, exchange};
use crate::board::lock;

/// Between the tries of a request that has not been acted on.
const PAUSES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// No try starts later than this after the module has asked.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// What the last requests of a match get, such as its result.
const GRACE: Duration = Duration::from_secs(2);
/// The log hears of one endpoint's failures at most this often.
const WARNING_GAP: Duration = Duration::from_secs(60);
const TOO_MANY_REQUESTS: u16 = 429;

/// Dropping it waits a moment for what is on its way.
pub struct Courier {
    control: Control,
    lanes: HashMap<String, Arc<Lane>>,
}

/// The way to one endpoint.
#[derive(Default)]
struct Lane {
    state: Mutex<LaneState>,
    emptied: Condvar,
}

#[derive(Default)]
struct LaneState {
    /// Each with the last moment at which it may leave.
    queue: VecDeque<(Outgoing, Instant)>,
    has_thread: bool,
    /// The endpoint has asked to be left alone until then.
    not_before: Option<Instant>,
    warned_at: Option<Instant>,
}

impl Courier {
    pub fn new(control: Control) -> Self {
        Self { control, lanes: HashMap::new() }
    }

    /// The match gets the answer later, unless this fails.
    pub fn send(&mut self, request: Outgoing) -> Result<(), Failure> {
        let lane = self.lanes.entry(request.endpoint.clone()).or_default();
        let mut state = lock(&lane.state);
        if !state.has_thread {
            let lane = lane.clone();
            let control = self.control.clone();
            let thread = thread::Builder::new().name("endpoint".to_owned());
            thread.spawn(move || lane.work(&control)).map_err(|_| Failure::NoThread)?;
            state.has_thread = true;
        }
        state.queue.push_back((request, Instant::now() + LONGEST_WAIT));
        Ok(())
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        let end = Instant::now() + GRACE;
        for lane in self.lanes.values() {
            let patience = end.saturating_duration_since(Instant::now());
            let waited = lane.emptied.wait_timeout_while(lock(&lane.state), patience, |state| state.has_thread);
            waited.unwrap_or_else(PoisonError::into_inner).0.queue.clear();
        }
    }
}

impl Lane {
    fn work(&self, control: &Control) {
        while let Some((request, deadline)) = self.next() {
            let outcome = self.deliver(&request, deadline);
            let trouble = match &outcome {
                Ok(Response { status: 300.., .. }) | Err(_) if !self.may_warn() => None,
                Ok(Response { status: status @ 300.., .. }) => Some(format!("it has answered with status {status}")),
                Ok(_) => None,
                Err(failure) => Some(failure.to_string()),
            };
            if let Some(trouble) = trouble {
                control.report(Level::Warning, Source::Network, format!("endpoint {}: {trouble}", request.endpoint));
            }
            let ticket = request.ticket;
            control.run(move |running| running.server.handle_answer(running.now(), ticket, outcome));
        }
    }

    /// `None` ends the thread.
    fn next(&self) -> Option<(Outgoing, Instant)> {
        let mut state = lock(&self.state);
        let next = state.queue.pop_front();
        if next.is_none() {
            state.has_thread = false;
            self.emptied.notify_all();
        }
        next
    }

    fn may_warn(&self) -> bool {
        let mut state = lock(&self.state);
        let may = state.warned_at.is_none_or(|when| when.elapsed() >= WARNING_GAP);
        if may {
            state.warned_at = Some(Instant::now());
        }
        may
    }

    /// It is tried again only if it cannot have been acted on: it never arrived, or was turned away with 429.
    fn deliver(&self, request: &Outgoing, deadline: Instant) -> Result<Response, Failure> {
        let mut outcome = Err(Failure::Expired);
        for pause in [Duration::ZERO].into_iter().chain(PAUSES) {
            let soonest = Instant::now() + pause;
            let start = lock(&self.state).not_before.map_or(soonest, |asked| asked.max(soonest));
            if start > deadline {
                break;
            }
            thread::sleep(start.saturating_duration_since(Instant::now()));
            outcome = exchange(request).map(|(response, retry_after)| {
                if response.status == TOO_MANY_REQUESTS {
                    lock(&self.state).not_before = retry_after.map(|wait| Instant::now() + wait.min(LONGEST_WAIT));
                }
                response
            });
            if !matches!(outcome, Ok(Response { status: TOO_MANY_REQUESTS, .. }) | Err(Failure::Unreachable(_))) {
                break;
            }
        }
        outcome
    }
}
