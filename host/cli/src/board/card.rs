//! One match as others see it, and the attachment that keeps that up to date.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use fragbox_assets::Pak;
use fragbox_server::{Budgets, Overview, PlayerOverview, Server};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use super::events::{self, Audience, Event, Subscriber, publish};
use super::frames::Frames;
use super::lock;
use crate::runner::{Attachment, Control, Lines, Match, Turn};

const LOG_LINES_KEPT: usize = 100;
const FAULTS_KEPT: usize = 8;
/// A match that has not had a turn for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Starting,
    Playing,
    /// It is up, with no map.
    Idle,
    /// Its module has faulted too often, and waits for a swap.
    Stopped,
    Ended,
    Failed,
}

#[derive(Clone, Serialize)]
pub struct Fault {
    pub time: String,
    pub summary: String,
    /// With the input and the backtrace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Arc<str>>,
}

impl Fault {
    fn of(report: Arc<str>) -> Self {
        let summary = report.lines().next().unwrap_or("").trim_start_matches("fault: ").to_owned();
        Self { time: events::time(), summary, report: Some(report) }
    }

    /// Only its kind, which is the host's word. The rest may be the module's own text.
    pub fn for_strangers(&self) -> Self {
        let kind = self.summary.split_once(':').map_or("fault", |(kind, _)| kind);
        Self { time: self.time.clone(), summary: kind.to_owned(), report: None }
    }
}

/// All that is known of a match.
#[derive(Clone, Default)]
pub struct Seen {
    pub state: State,
    /// Why it failed.
    pub failure: Option<String>,
    pub addresses: Vec<SocketAddr>,
    pub overview: Arc<Overview>,
    pub budgets: Arc<Budgets>,
    pub frames: Frames,
    pub faults: VecDeque<Fault>,
    pub uptime: Duration,
    /// Of the match's thread.
    pub cpu_time: Duration,
}

pub struct Card {
    pub name: String,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    seen: Seen,
    control: Option<Control>,
    turned_at: Option<Instant>,
    downloads: Vec<Pak>,
    log: VecDeque<Arc<str>>,
    subscribers: Vec<Subscriber>,
}

impl Card {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), inner: Mutex::default() }
    }

    pub(super) fn subscribe(&self, subscriber: &Subscriber) {
        let subscribers = &mut lock(&self.inner).subscribers;
        subscribers.retain(Subscriber::is_open);
        subscribers.extend(subscriber.follows(&self.name).then(|| subscriber.clone()));
    }

    pub fn seen(&self) -> Seen {
        lock(&self.inner).seen.clone()
    }

    pub fn state(&self) -> State {
        lock(&self.inner).seen.state
    }

    /// Whether it is up, its game has not been stopped, and its thread is not stuck.
    pub fn is_healthy(&self) -> bool {
        let inner = lock(&self.inner);
        matches!(inner.seen.state, State::Playing | State::Idle)
            && inner.turned_at.is_none_or(|when| when.elapsed() < PATIENCE)
    }

    pub fn has_people(&self) -> bool {
        lock(&self.inner).seen.overview.players.iter().any(|player| !player.bot)
    }

    /// `None` unless its thread is running.
    pub fn control(&self) -> Option<Control> {
        lock(&self.inner).control.clone()
    }

    /// The last lines of its console.
    pub fn log(&self) -> Vec<Arc<str>> {
        lock(&self.inner).log.iter().cloned().collect()
    }

    /// The pk3s that anyone may fetch.
    pub fn downloads(&self) -> Vec<Pak> {
        lock(&self.inner).downloads.clone()
    }

    /// Notes how the match's run went.
    pub fn finish<T>(&self, outcome: &Result<T>) {
        let mut inner = lock(&self.inner);
        (inner.control, inner.downloads) = (None, Vec::new());
        inner.seen.failure = outcome.as_ref().err().map(|error| format!("{error:#}"));
        let overview = Overview { faults: inner.seen.overview.faults, ..Overview::default() };
        inner.update(&self.name, overview, if outcome.is_ok() { State::Ended } else { State::Failed });
    }

    /// Brings all of it up to date. Call it on the match's thread.
    pub fn refresh(&self, running: &mut Match) {
        let (overview, budgets) = (running.server.overview(), Arc::new(running.server.budgets()));
        let downloads = running.server.offered_over_http();
        let cpu_time = clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default();
        let mut inner = lock(&self.inner);
        (inner.downloads, inner.seen.budgets) = (downloads, budgets);
        (inner.seen.cpu_time, inner.seen.uptime) = (cpu_time, running.now());
        inner.follow(&self.name, overview);
    }
}

impl Inner {
    fn follow(&mut self, name: &str, overview: Overview) {
        let state = match overview.map {
            None if self.seen.state == State::Starting => State::Starting,
            None => State::Idle,
            Some(_) if overview.is_stopped => State::Stopped,
            Some(_) => State::Playing,
        };
        self.update(name, overview, state);
    }

    /// The events are the differences between two overviews.
    fn update(&mut self, name: &str, new: Overview, state: State) {
        let old = &self.seen.overview;
        let tell_to = |audience, event: Event| publish(&self.subscribers, name, audience, event);
        let browsers = if old.is_hidden || new.is_hidden { Audience::Operators } else { Audience::Everyone };
        let tell = |event: Event| tell_to(browsers, event);
        if let Some(map) = new.map.as_ref().filter(|_| new.round != old.round) {
            tell(Event::Map { map });
        }
        if let Some(module) = new.module.as_ref().filter(|_| new.module != old.module) {
            tell_to(Audience::Everyone, Event::Module { module });
        }
        let same = |a: &PlayerOverview, b: &PlayerOverview| (a.slot, a.bot) == (b.slot, b.bot);
        let has_left = |player: &&PlayerOverview| !new.players.iter().any(|it| same(it, player));
        old.players.iter().filter(has_left).for_each(|player| tell(Event::Leave(player)));
        for player in &new.players {
            match old.players.iter().find(|it| same(it, player)) {
                None => tell(Event::Join(player)),
                Some(before) => {
                    (before.name != player.name).then(|| tell(Event::Rename(player)));
                    (before.score != player.score).then(|| tell(Event::Score(player)));
                }
            }
        }
        if let Some(report) = new.last_fault.clone().filter(|_| new.faults != old.faults) {
            let fault = Fault::of(report);
            tell_to(Audience::Operators, Event::Fault { summary: &fault.summary, total: new.faults });
            tell_to(Audience::Strangers, Event::Fault { summary: &fault.for_strangers().summary, total: new.faults });
            self.seen.faults.truncate(FAULTS_KEPT - 1);
            self.seen.faults.push_front(fault);
        }
        if std::mem::replace(&mut self.seen.state, state) != state {
            tell_to(Audience::Everyone, Event::State { state });
        }
        self.seen.overview = Arc::new(new);
    }
}

/// Keeps a match's card.
pub struct Monitor {
    card: Arc<Card>,
    lines: Lines,
    /// The round and the level time at the last turn, and the second of the last refresh.
    last: (Option<i32>, i32, u64),
    /// When the present round had loaded. No frame was owed while it did, however long its module took to compile.
    loaded_at: Duration,
}

impl Monitor {
    pub fn attach(card: Arc<Card>, running: &mut Match) {
        let mut inner = lock(&card.inner);
        (inner.control, inner.seen.addresses) = (Some(running.control()), running.addresses().collect());
        publish(&inner.subscribers, &card.name, Audience::Everyone, Event::State { state: State::Starting });
        drop(inner);
        running.attach(Self { card, lines: Lines::default(), last: (None, 0, 0), loaded_at: Duration::ZERO });
    }
}

impl Attachment for Monitor {
    fn output(&mut self, _: &Server, text: &[u8]) {
        self.lines.split(text, |line| {
            let mut inner = lock(&self.card.inner);
            publish(&inner.subscribers, &self.card.name, Audience::Operators, Event::Log { line });
            if inner.log.len() == LOG_LINES_KEPT {
                inner.log.pop_front();
            }
            inner.log.push_back(line.into());
        });
    }

    fn started(&mut self, running: &mut Match) -> Result<()> {
        if running.server.map_name().is_none() {
            lock(&self.card.inner).update(&self.card.name, running.server.overview(), State::Idle);
        }
        self.card.refresh(running);
        Ok(())
    }

    fn turned(&mut self, running: &mut Match, turn: Turn) {
        let (overview, now) = (running.server.overview(), running.now());
        let (round, level_time, second) =
            std::mem::replace(&mut self.last, (overview.round, overview.level_time, now.as_secs()));
        let (played, is_new_round) = (overview.level_time.wrapping_sub(level_time), round != overview.round);
        let mut inner = lock(&self.card.inner);
        inner.turned_at = Some(Instant::now());
        if is_new_round {
            self.loaded_at = now;
        } else if played > 0 {
            let turn =
                Turn { late: turn.late.min(now.saturating_sub(turn.took).saturating_sub(self.loaded_at)), ..turn };
            let count = (played as u32 / overview.frame_ms).max(1);
            inner.seen.frames.note(now, turn, count, Duration::from_millis(overview.frame_ms.into()));
        }
        inner.follow(&self.card.name, overview);
        drop(inner);
        if is_new_round || second != now.as_secs() {
            self.card.refresh(running);
        }
    }
}
