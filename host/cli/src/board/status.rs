//! One match as others see it, and the attachment that keeps that up to date.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use fragbox_assets::Pak;
use fragbox_events::LogReader;
use fragbox_native::log::{Lines, Printed};
use fragbox_server::{Budgets, Overview, Play, PlayerOverview, PluginOverview, Server};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use super::events::{self, Audience, Event, Subscriber, publish};
use super::frames::Frames;
use super::{lock, play};
use crate::runner::{Attachment, Control, Match, Turn};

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

    /// Only its kind, which the host has chosen. The rest may be the module's own text.
    pub fn for_strangers(&self) -> Self {
        let kind = self.summary.split_once(':').map_or("fault", |(kind, _)| kind);
        Self { time: self.time.clone(), summary: kind.to_owned(), report: None }
    }
}

/// One plugin. Only operators may see any of it.
#[derive(Serialize)]
pub struct PluginStatus {
    #[serde(flatten)]
    pub overview: PluginOverview,
    #[serde(flatten)]
    pub budgets: Budgets,
}

fn plugins_of(server: &mut Server) -> Vec<PluginStatus> {
    let overviews = server.plugin_overviews();
    let with_budgets = |overview: PluginOverview| {
        let budgets = overview.name.parse().ok().and_then(|name| server.budgets_of(name));
        PluginStatus { overview, budgets: budgets.unwrap_or_default() }
    };
    overviews.into_iter().map(with_budgets).collect()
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
    pub plugins: Arc<Vec<PluginStatus>>,
    pub frames: Frames,
    pub faults: VecDeque<Fault>,
    pub uptime: Duration,
    /// Of the match's thread.
    pub cpu_time: Duration,
}

pub struct Status {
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
    /// It is there while the game's events are followed, which is while anyone listens.
    log_reader: Option<LogReader>,
    /// Whether a task is on its way to start that.
    has_asked_to_follow: bool,
}

impl Status {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), inner: Mutex::default() }
    }

    pub(super) fn subscribe(self: &Arc<Self>, subscriber: &Subscriber) {
        let mut inner = lock(&self.inner);
        inner.subscribers.retain(Subscriber::is_open);
        if !subscriber.follows(&self.name) {
            return;
        }
        inner.subscribers.push(subscriber.clone());
        // Its next turn may be seconds away. Strangers must not be able to fill its queue, so it is asked once.
        if inner.log_reader.is_none()
            && !inner.has_asked_to_follow
            && let Some(control) = &inner.control
        {
            let status = self.clone();
            let task = move |running: &mut Match| {
                let mut inner = lock(&status.inner);
                inner.has_asked_to_follow = false;
                inner.follow_play_if_heard(&mut running.server);
            };
            inner.has_asked_to_follow = control.try_run(task).is_ok();
        }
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
        inner.control = None;
        inner.downloads = Vec::new();
        inner.seen.plugins = Arc::default();
        inner.seen.failure = outcome.as_ref().err().map(|error| format!("{error:#}"));
        let overview = Overview { faults: inner.seen.overview.faults, ..Overview::default() };
        inner.update(&self.name, overview, if outcome.is_ok() { State::Ended } else { State::Failed });
    }

    /// Brings all of it up to date. Call it on the match's thread.
    pub fn refresh(&self, running: &mut Match) {
        let overview = running.server.overview();
        let budgets = Arc::new(running.server.budgets());
        let plugins = Arc::new(plugins_of(&mut running.server));
        let downloads = running.server.offered_over_http();
        let cpu_time = clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default();
        let mut inner = lock(&self.inner);
        inner.downloads = downloads;
        inner.seen.budgets = budgets;
        inner.seen.plugins = plugins;
        inner.seen.cpu_time = cpu_time;
        inner.seen.uptime = running.now();
        inner.follow(&self.name, overview);
    }
}

impl Inner {
    fn follow_play_if_heard(&mut self, server: &mut Server) {
        let is_heard = self.subscribers.iter().any(Subscriber::is_open);
        if is_heard != self.log_reader.is_some() {
            server.follow_play(is_heard);
            self.log_reader = is_heard.then(|| LogReader::new(&|index| server.configstring(index as u16).to_string()));
        }
    }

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
        let audience = if old.is_hidden || new.is_hidden { Audience::Operators } else { Audience::Everyone };
        let tell = |event: Event| tell_to(audience, event);
        if new.server_id != old.server_id
            && let Some(map) = &new.map
        {
            tell(Event::Map { map });
        }
        if new.module != old.module
            && let Some(module) = &new.module
        {
            tell_to(Audience::Everyone, Event::Module { module });
        }
        let same = |a: &PlayerOverview, b: &PlayerOverview| (a.slot, a.bot) == (b.slot, b.bot);
        let has_left = |player: &&PlayerOverview| !new.players.iter().any(|it| same(it, player));
        for player in old.players.iter().filter(has_left) {
            tell(Event::Leave(player));
        }
        for player in &new.players {
            match old.players.iter().find(|it| same(it, player)) {
                None => tell(Event::Join(player)),
                Some(before) => {
                    if before.name != player.name {
                        tell(Event::Rename(player));
                    }
                    if before.score != player.score {
                        tell(Event::Score(player));
                    }
                }
            }
        }
        if new.faults != old.faults
            && let Some(report) = new.last_fault.clone()
        {
            let fault = Fault::of(report);
            tell_to(Audience::Operators, Event::Fault { summary: &fault.summary, total: new.faults });
            tell_to(Audience::Strangers, Event::Fault { summary: &fault.for_strangers().summary, total: new.faults });
            self.seen.faults.truncate(FAULTS_KEPT - 1);
            self.seen.faults.push_front(fault);
        }
        if self.seen.state != state {
            self.seen.state = state;
            tell_to(Audience::Everyone, Event::State { state });
        }
        self.seen.overview = Arc::new(new);
    }
}

#[derive(Default)]
struct LastTurn {
    server_id: Option<i32>,
    level_time: i32,
    /// Whole seconds since the match started.
    second: u64,
}

/// Keeps a match's status up to date.
pub struct Monitor {
    status: Arc<Status>,
    lines: Lines,
    last_turn: LastTurn,
    /// When the present level had loaded. No frame was owed while it did, however long its module took to compile.
    loaded_at: Duration,
}

impl Monitor {
    pub fn attach(status: Arc<Status>, running: &mut Match) {
        let mut inner = lock(&status.inner);
        inner.control = Some(running.control());
        inner.seen.addresses = running.addresses().collect();
        publish(&inner.subscribers, &status.name, Audience::Everyone, Event::State { state: State::Starting });
        inner.follow_play_if_heard(&mut running.server);
        drop(inner);
        running.attach(Self {
            status,
            lines: Lines::default(),
            last_turn: LastTurn::default(),
            loaded_at: Duration::ZERO,
        });
    }
}

impl Attachment for Monitor {
    fn output(&mut self, _: &Server, printed: &Printed) {
        self.lines.split(&printed.text, |line| {
            let mut inner = lock(&self.status.inner);
            publish(&inner.subscribers, &self.status.name, Audience::Operators, Event::Log { line });
            if inner.log.len() == LOG_LINES_KEPT {
                inner.log.pop_front();
            }
            inner.log.push_back(line.into());
        });
    }

    fn play(&mut self, server: &mut Server, play: &Play) {
        let overview = server.overview();
        let name = &self.status.name;
        let mut inner = lock(&self.status.inner);
        let before = inner.seen.overview.clone();
        // So that a player has joined before anything is told of it.
        if inner.seen.state != State::Starting {
            inner.follow(name, overview.clone());
        }
        let Inner { log_reader: Some(reader), subscribers, .. } = &mut *inner else { return };
        // Whoever has only just left is still named.
        let players: Vec<_> = overview.players.iter().chain(&before.players).collect();
        play::describe(play, reader, &players, |audience, event| match audience {
            Audience::Strangers if overview.is_hidden => {}
            _ if overview.is_hidden => publish(subscribers, name, Audience::Operators, event),
            _ => publish(subscribers, name, audience, event),
        });
    }

    fn started(&mut self, running: &mut Match) -> Result<()> {
        if running.server.map_name().is_none() {
            lock(&self.status.inner).update(&self.status.name, running.server.overview(), State::Idle);
        }
        self.status.refresh(running);
        Ok(())
    }

    fn turned(&mut self, running: &mut Match, turn: Turn) {
        let overview = running.server.overview();
        let now = running.now();
        let this_turn =
            LastTurn { server_id: overview.server_id, level_time: overview.level_time, second: now.as_secs() };
        let last = std::mem::replace(&mut self.last_turn, this_turn);
        let played = overview.level_time.wrapping_sub(last.level_time);
        let is_new_level = overview.server_id != last.server_id;
        let mut inner = lock(&self.status.inner);
        inner.turned_at = Some(Instant::now());
        inner.follow_play_if_heard(&mut running.server);
        if is_new_level {
            self.loaded_at = now;
        } else if played > 0 {
            let turn =
                Turn { late: turn.late.min(now.saturating_sub(turn.took).saturating_sub(self.loaded_at)), ..turn };
            let count = (played as u32 / overview.frame_ms).max(1);
            inner.seen.frames.note(now, turn, count, Duration::from_millis(overview.frame_ms.into()));
        }
        inner.follow(&self.status.name, overview);
        drop(inner);
        if is_new_level || last.second != now.as_secs() {
            self.status.refresh(running);
        }
    }
}
