//! Telling Agones's sidecar that this server is ready, is healthy, and has finished.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::board::{Board, State};
use crate::terminal::show;

/// Agones sets it in a game server's container.
const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
/// Well within the five seconds that Agones allows by default.
const HEALTH_PERIOD: Duration = Duration::from_secs(1);
const RETRY_PERIOD: Duration = Duration::from_millis(250);
const REQUEST_TIME: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 8;

/// The sidecar's port, if this process runs under Agones.
pub fn sidecar_port() -> Result<Option<NonZero<u16>>> {
    let parse = |text: std::ffi::OsString| {
        text.to_str().and_then(|it| it.parse().ok()).with_context(|| format!("{PORT_VARIABLE} {text:?} is no port"))
    };
    std::env::var_os(PORT_VARIABLE).filter(|text| !text.is_empty()).map(parse).transpose()
}

/// Reports on the board's matches until it is dropped, and then asks to be shut down.
pub struct Agones(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Agones {
    pub fn start(port: NonZero<u16>, board: Arc<Board>) -> Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("agones".to_owned()).spawn(move || report(port, &board, &stopped))?;
        Ok(Self(Some((stop, thread))))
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
    /// Whether it was accepted. Of a run of failures only the first is logged.
    fn post(&mut self, path: &str) -> bool {
        let request = self.agent.post(format!("http://127.0.0.1:{}/{path}", self.port));
        let outcome = request.content_type("application/json").send("{}");
        if let (Err(error), false) = (&outcome, std::mem::replace(&mut self.is_failing, outcome.is_err())) {
            show(format!("Agones: the sidecar did not take /{path} ({error}); trying again\n").as_bytes());
        }
        outcome.is_ok()
    }
}

fn report(port: NonZero<u16>, board: &Board, stopped: &mpsc::Receiver<()>) {
    let agent = ureq::Agent::config_builder().timeout_global(Some(REQUEST_TIME)).proxy(None).max_redirects(0);
    let mut sidecar = Sidecar { agent: agent.build().into(), port, is_failing: false };
    let mut is_ready = false;
    while stopped.recv_timeout(if is_ready { HEALTH_PERIOD } else { RETRY_PERIOD }) == Err(RecvTimeoutError::Timeout) {
        let cards = board.cards();
        let is_starting = cards.iter().any(|card| card.state() == State::Starting);
        let is_healthy = cards.iter().any(|card| card.is_healthy());
        // It is said only once, since saying it again would take an allocated server from its players.
        if !is_ready && is_healthy && !is_starting && sidecar.post("ready") {
            is_ready = true;
            show(b"Agones: ready\n");
        }
        if is_healthy || (is_starting && !is_ready) {
            sidecar.post("health");
        }
    }
    for _ in 0..SHUTDOWN_TRIES {
        if sidecar.post("shutdown") {
            return show(b"Agones: shut down\n");
        }
        thread::sleep(RETRY_PERIOD);
    }
    show(b"Agones: the sidecar was not told of the shutdown\n");
}
