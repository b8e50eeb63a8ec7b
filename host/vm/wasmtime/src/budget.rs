//! The time budget of a call: the CPU time of its thread, measured without reading a clock on the ordinary path.
//!
//! A thread counts ticks. The clock is read only when the count is seen to have changed, so the many calls that fall
//! between two ticks read none. Each call gets the time up to its first tick for nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use fragbox_module::{Fault, FaultKind};
use rustix::time::{ClockId, clock_gettime};
use wasmtime::{Engine, EngineWeak};

const TICK: Duration = Duration::from_millis(5);

/// The count of ticks, which the engine's epoch follows.
#[derive(Clone)]
pub(crate) struct Ticks {
    count: Arc<AtomicU64>,
    engine: EngineWeak,
}

impl Ticks {
    /// The thread ends at the first tick after the engine has gone.
    pub fn start(engine: &Engine) -> std::io::Result<Self> {
        let ticks = Self { count: Arc::default(), engine: engine.weak() };
        let ticking = ticks.clone();
        std::thread::Builder::new().name("budget".to_owned()).spawn(move || {
            while ticking.advance() {
                let since = std::time::Instant::now();
                sleep_for_a_tick();
                // Many busy cores use a tick of CPU time far sooner than any one call can.
                std::thread::sleep(TICK.saturating_sub(since.elapsed()));
            }
        })?;
        Ok(ticks)
    }

    /// False once the engine has gone.
    pub fn advance(&self) -> bool {
        self.count.fetch_add(1, Ordering::Relaxed);
        let Some(engine) = self.engine.upgrade() else { return false };
        engine.increment_epoch();
        true
    }

    #[inline]
    pub fn count(&self) -> u64 {
        self.count.load(Ordering::Relaxed)
    }
}

/// The CPU time that this thread has used.
pub(crate) fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// Where the system can, a tick is CPU time that the process has used. Then this thread sleeps while the server
/// is idle, and a call does not have to wake it.
fn sleep_for_a_tick() {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{NanosleepRelativeResult, Timespec, clock_nanosleep_relative};
        let tick = Timespec { tv_sec: 0, tv_nsec: TICK.subsec_nanos().into() };
        if !matches!(clock_nanosleep_relative(ClockId::ProcessCPUTime, &tick), NanosleepRelativeResult::Err(_)) {
            return;
        }
    }
    std::thread::sleep(TICK);
}

/// The budget of one instance's present call.
pub(crate) struct Budget {
    pub ticks: Ticks,
    seen: u64,
    /// The thread's clock when that count was first seen.
    seen_at: Duration,
    limit: Option<Duration>,
    /// The thread's clock at the call's first tick.
    started: Option<Duration>,
    /// From then to its latest tick.
    pub used: Duration,
}

impl Budget {
    pub fn new(ticks: Ticks) -> Self {
        Self { ticks, seen: 0, seen_at: thread_time(), limit: None, started: None, used: Duration::ZERO }
    }

    #[inline]
    pub fn begin(&mut self, limit: Option<Duration>) {
        if self.has_ticked() {
            self.note_tick();
        }
        self.limit = limit;
        self.started = None;
        self.used = Duration::ZERO;
    }

    #[inline]
    fn has_ticked(&self) -> bool {
        self.seen != self.ticks.count()
    }

    #[cold]
    fn note_tick(&mut self) {
        self.seen = self.ticks.count();
        self.seen_at = thread_time();
    }

    /// Leaves time that the host has spent for its own ends out of the call's.
    pub fn excuse(&mut self, time: Duration) {
        self.started = self.started.map(|started| started + time);
    }

    /// For traps, and for the end of a call. Compiled code checks at neither, and a straight run of traps or of returns
    /// can be slow.
    #[inline]
    pub fn check_if_ticked(&mut self) -> Result<(), Fault> {
        if self.has_ticked() { self.check() } else { Ok(()) }
    }

    #[cold]
    pub fn check(&mut self) -> Result<(), Fault> {
        let count_before = self.seen;
        let clock_before = self.seen_at;
        self.note_tick();
        let Some(limit) = self.limit else { return Ok(()) };
        // Ticks may have passed unseen. They could be other threads' work, and the clock's advance could be earlier
        // calls', so only what both show is charged.
        let unseen = u32::try_from((self.seen - count_before).saturating_sub(1)).unwrap_or(u32::MAX);
        let first_tick = self.seen_at.saturating_sub(TICK * unseen).max(clock_before);
        self.used = self.seen_at.saturating_sub(*self.started.get_or_insert(first_tick));
        if self.used <= limit {
            return Ok(());
        }
        Err(Fault::new(FaultKind::OutOfTime, format!("one call took more than {} ms of CPU time", limit.as_millis())))
    }
}
