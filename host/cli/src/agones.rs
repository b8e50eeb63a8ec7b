//! Telling Agones's sidecar that this server is ready, is healthy, and has finished.

use std::num::NonZero;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fragbox_native::log::{self, Level, Source};

use crate::board::{Board, State};

/// Agones sets it in a game server's container.
const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const EMPTY_VARIABLE: &str = "FRAGBOX_AGONES_EMPTY_SECONDS";
/// Time enough for a player whose client has crashed to come back.
const EMPTY_SECONDS: u32 = 30;
/// The first player has that many times as long, since a game may have to start first.
const FIRST_PLAYER_FACTOR: u32 = 4;
/// Well within the five seconds that Agones allows by default.
const HEALTH_PERIOD: Duration = Duration::from_secs(1);
const RETRY_PERIOD: Duration = Duration::from_millis(250);
const REQUEST_TIME: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 8;

#[derive(Clone, Copy)]
pub struct Settings {
    port: NonZero<u16>,
    /// How long an allocated server may be empty. `None` is for ever.
    empty_time: Option<Duration>,
}

fn variable<T: FromStr>(name: &str, kind: &str) -> Result<Option<T>> {
    let parse = |text: std::ffi::OsString| {
        text.to_str().and_then(|it| it.parse().ok()).with_context(|| format!("{name} {text:?} is no {kind}"))
    };
    std::env::var_os(name).filter(|text| !text.is_empty()).map(parse).transpose()
}

impl Settings {
    /// `None` unless this process runs under Agones.
    pub fn from_environment() -> Result<Option<Self>> {
        let Some(port) = variable(PORT_VARIABLE, "port")? else { return Ok(None) };
        let seconds = variable(EMPTY_VARIABLE, "number of seconds")?.unwrap_or(EMPTY_SECONDS);
        Ok(Some(Self { port, empty_time: (seconds > 0).then(|| Duration::from_secs(seconds.into())) }))
    }
}

/// Reports on the board's matches until it is dropped, and then asks to be shut down.
pub struct Agones(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Agones {
    /// `quit` ends the process's matches, once they have been allocated and nobody is left in them.
    pub fn start(settings: Settings, board: Arc<Board>, quit: impl FnOnce() + Send + 'static) -> Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let work = move || report(settings, &board, &stopped, quit);
        Ok(Self(Some((stop, thread::Builder::new().name("agones".to_owned()).spawn(work)?))))
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

struct Sidecar {
    agent: ureq::Agent,
    port: NonZero<u16>,
    is_failing: bool,
}

impl Sidecar {
    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// Whether it was accepted. Of a run of failures only the first is logged.
    fn post(&mut self, path: &str) -> bool {
        let outcome = self.agent.post(self.url(path)).content_type("application/json").send("{}");
        if let Err(error) = &outcome
            && !self.is_failing
        {
            log::line(
                Level::Warning,
                Source::Host,
                format_args!("Agones: the sidecar did not take /{path} ({error}); trying again"),
            );
        }
        self.is_failing = outcome.is_err();
        outcome.is_ok()
    }

    /// `None` if it does not say.
    fn is_allocated(&self) -> Option<bool> {
        let body = self.agent.get(self.url("gameserver")).call().ok()?.body_mut().read_to_vec().ok()?;
        let server: serde_json::Value = serde_json::from_slice(&body).ok()?;
        Some(server["status"]["state"].as_str()? == "Allocated")
    }
}

/// Agones never takes an allocated server back, so the server has to tell when it is no longer needed.
#[derive(Default)]
struct Vacancy {
    has_had_people: bool,
    empty_since: Option<Instant>,
}

impl Vacancy {
    fn is_over(&mut self, has_people: bool, sidecar: &Sidecar, empty_time: Duration) -> bool {
        if has_people {
            *self = Self { has_had_people: true, empty_since: None };
            return false;
        }
        match sidecar.is_allocated() {
            Some(true) => {
                let limit = if self.has_had_people { empty_time } else { empty_time * FIRST_PLAYER_FACTOR };
                self.empty_since.get_or_insert_with(Instant::now).elapsed() >= limit
            }
            Some(false) => {
                *self = Self::default();
                false
            }
            None => false,
        }
    }
}

fn report(settings: Settings, board: &Board, stopped: &mpsc::Receiver<()>, quit: impl FnOnce()) {
    let agent = ureq::Agent::config_builder().timeout_global(Some(REQUEST_TIME)).proxy(None).max_redirects(0);
    let mut sidecar = Sidecar { agent: agent.build().into(), port: settings.port, is_failing: false };
    let mut is_ready = false;
    let mut vacancy = Vacancy::default();
    let mut quit = Some(quit);
    while stopped.recv_timeout(if is_ready { HEALTH_PERIOD } else { RETRY_PERIOD }) == Err(RecvTimeoutError::Timeout) {
        let statuses = board.statuses();
        let is_starting = statuses.iter().any(|status| status.state() == State::Starting);
        let is_healthy = statuses.iter().any(|status| status.is_healthy());
        // It is said only once, since saying it again would take an allocated server from its players.
        if !is_ready && is_healthy && !is_starting && sidecar.post("ready") {
            is_ready = true;
            log::line(Level::Info, Source::Host, "Agones: ready");
        }
        if is_healthy || (is_starting && !is_ready) {
            sidecar.post("health");
        }
        if is_ready
            && let Some(empty_time) = settings.empty_time
            && vacancy.is_over(statuses.iter().any(|status| status.has_people()), &sidecar, empty_time)
            && let Some(quit) = quit.take()
        {
            log::line(Level::Info, Source::Host, "Agones: this server is allocated and nobody is on it, so it ends");
            quit();
        }
    }
    // A shutdown deletes the pod, and with it the log that says what went wrong.
    if !is_ready && board.statuses().iter().any(|status| status.state() == State::Failed) {
        return;
    }
    for _ in 0..SHUTDOWN_TRIES {
        if sidecar.post("shutdown") {
            return log::line(Level::Info, Source::Host, "Agones: shut down");
        }
        thread::sleep(RETRY_PERIOD);
    }
    log::line(Level::Warning, Source::Host, "Agones: the sidecar was not told of the shutdown");
}
