//! Matches' events as lines of JSON, for readers who may be slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use axum::body::Bytes;
use fragbox_abi::command::Channel;
use fragbox_events::{FlagDeed, Team};
use fragbox_server::{ModuleOverview, PlayerOverview};
use serde::Serialize;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::State;

/// How many events wait for one reader. Further ones are only counted.
const BACKLOG: usize = 2048;
const BACKLOG_BYTES: usize = 1 << 20;

/// `None` if the game has named a slot that is empty.
type Player<'a> = Option<&'a PlayerOverview>;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event<'a> {
    State { state: State },
    Map { map: &'a str },
    Module { module: &'a ModuleOverview },
    Join(&'a PlayerOverview),
    Leave(&'a PlayerOverview),
    Rename(&'a PlayerOverview),
    Score(&'a PlayerOverview),
    Chat { player: Player<'a>, channel: Channel, text: &'a str },
    Kill { killer: Player<'a>, victim: Player<'a>, means: Option<&'a str> },
    Pickup { player: Player<'a>, item: &'a str },
    Flag { player: Player<'a>, flag: Team, deed: FlagDeed },
    TeamChange { player: Player<'a>, from: Option<Team>, to: Team },
    MatchEnd { reason: Option<&'a str> },
    Fault { summary: &'a str, total: u64 },
    Log { line: &'a str },
    Lost { count: u64 },
    Alive,
}

impl Event<'_> {
    fn line(&self, name: Option<&str>) -> Bytes {
        #[derive(Serialize)]
        struct Line<'a> {
            time: String,
            #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
            name: Option<&'a str>,
            #[serde(flatten)]
            event: &'a Event<'a>,
        }
        let mut line = serde_json::to_vec(&Line { time: time(), name, event: self }).unwrap_or_default();
        line.push(b'\n');
        line.into()
    }
}

/// Now, in RFC 3339.
pub fn time() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

/// Which events a reader gets.
pub struct Interest {
    /// `None` for every match's.
    pub only: Option<String>,
    pub has_token: bool,
}

/// Which readers may have an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Operators,
    /// For the version of an event that leaves out what only operators may see.
    Strangers,
}

impl Audience {
    fn includes(self, reader: &Interest) -> bool {
        match self {
            Self::Everyone => true,
            Self::Operators => reader.has_token,
            Self::Strangers => !reader.has_token,
        }
    }
}

#[derive(Clone)]
pub struct Subscriber {
    queue: Sender<Bytes>,
    shared: Arc<Shared>,
}

struct Shared {
    interest: Interest,
    lost: AtomicU64,
    waiting_bytes: AtomicUsize,
}

pub struct Subscription {
    queue: Receiver<Bytes>,
    shared: Arc<Shared>,
}

pub fn channel(interest: Interest) -> (Subscriber, Subscription) {
    let (sender, queue) = mpsc::channel(BACKLOG);
    let shared = Arc::new(Shared { interest, lost: AtomicU64::new(0), waiting_bytes: AtomicUsize::new(0) });
    (Subscriber { queue: sender, shared: shared.clone() }, Subscription { queue, shared })
}

impl Subscriber {
    pub fn is_open(&self) -> bool {
        !self.queue.is_closed()
    }

    pub fn follows(&self, name: &str) -> bool {
        self.shared.interest.only.as_ref().is_none_or(|only| only == name)
    }
}

/// It never waits, and costs nothing while nobody listens.
pub fn publish(subscribers: &[Subscriber], name: &str, audience: Audience, event: Event) {
    let mut line = None;
    let wants = |it: &&Subscriber| it.is_open() && audience.includes(&it.shared.interest);
    for Subscriber { queue, shared } in subscribers.iter().filter(wants) {
        match queue.try_reserve() {
            Ok(place) if shared.waiting_bytes.load(Ordering::Relaxed) < BACKLOG_BYTES => {
                let line: &Bytes = line.get_or_insert_with(|| event.line(Some(name)));
                shared.waiting_bytes.fetch_add(line.len(), Ordering::Relaxed);
                place.send(line.clone());
            }
            _ => _ = shared.lost.fetch_add(1, Ordering::Relaxed),
        }
    }
}

impl Subscription {
    /// The next lines, or a sign of life if there are none for a while.
    pub async fn next(&mut self) -> Bytes {
        const QUIET: std::time::Duration = std::time::Duration::from_secs(15);
        let mut lines = Vec::new();
        let is_quiet = tokio::time::timeout(QUIET, self.queue.recv_many(&mut lines, BACKLOG)).await.is_err();
        self.shared.waiting_bytes.fetch_sub(lines.iter().map(Bytes::len).sum(), Ordering::Relaxed);
        if is_quiet {
            lines.push(Event::Alive.line(None));
        }
        let count = self.shared.lost.swap(0, Ordering::Relaxed);
        if count > 0 {
            lines.push(Event::Lost { count }.line(None));
        }
        lines.concat().into()
    }
}
