//! How much of each budget a module has used.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use fragbox_console::{Cvars, ModuleName, Output, Setting, Source};
use fragbox_module::Fault;
use serde::Serialize;

use crate::Refusal;
use crate::reports::Reports;

const LOG_LINES_A_SECOND: u64 = 2000;
/// What a module may add to its logs at one go, and how much of that it gets back each second. A full server writes
/// about a tenth of this.
const LOG_BURST_BYTES: u64 = 8 << 20;
const LOG_BYTES_A_SECOND: u64 = 64 << 10;
const SERVER_COMMANDS_A_SECOND: u64 = 5000;
/// A plugin's, with its requests and what it asks of the game.
const PLUGIN_COMMANDS_A_SECOND: u64 = 500;
pub const MAX_OPEN_FILES: usize = 63;
/// What a stock client can hold, less some room for the engine's two configstrings to grow into.
pub const MODULE_CONFIGSTRING_BYTES: usize = fragbox_protocol::configstring::MAX_TOTAL - 200;
/// Past this many, the refusals that have been logged are forgotten, and so may be logged again.
const MAX_REMEMBERED_REFUSALS: usize = 4096;

const CALL_BUDGET_MS: Setting<u64> = Setting::named("sv_callBudget");
const MEMORY_LIMIT_MIB: Setting<u64> = Setting::named("sv_memoryLimit");
const DISK_QUOTA_MIB: Setting<u64> = Setting::named("sv_diskQuota");
const LOG_QUOTA_MIB: Setting<u64> = Setting::named("sv_logQuota");

/// The budgets of one module that are not fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// `None` lifts the budgets for time and for logs.
    pub call_budget: Option<Duration>,
    pub memory_limit: usize,
    pub disk_quota: u64,
    /// `None` lets logs grow.
    pub log_quota: Option<u64>,
}

impl Limits {
    /// Those of a game or a cgame, which cvars set.
    pub fn read(cvars: &Cvars) -> Self {
        Self {
            call_budget: Some(Duration::from_millis(CALL_BUDGET_MS.get(cvars))).filter(|budget| !budget.is_zero()),
            memory_limit: (MEMORY_LIMIT_MIB.get(cvars).clamp(1, 4095) << 20) as usize,
            disk_quota: DISK_QUOTA_MIB.get(cvars) << 20,
            log_quota: Some(LOG_QUOTA_MIB.get(cvars) << 20).filter(|&quota| quota > 0),
        }
    }

    /// A plugin's, until the operator gives it others.
    pub const PLUGIN: Self = Self {
        call_budget: Some(Duration::from_millis(50)),
        memory_limit: 32 << 20,
        disk_quota: 16 << 20,
        log_quota: Some(16 << 20),
    };

    /// A store is on disk, and in memory too.
    pub fn store_quota(&self) -> u64 {
        self.disk_quota.min(self.memory_limit as u64)
    }

    pub fn log_lines_a_second(&self) -> Option<u64> {
        self.call_budget.and(Some(LOG_LINES_A_SECOND))
    }

    pub fn log_burst_bytes(&self) -> Option<u64> {
        self.call_budget.and(Some(LOG_BURST_BYTES))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Time,
    Memory,
    Stack,
    LogLines,
    ServerCommands,
    Configstrings,
    Cvars,
    FileHandles,
    Disk,
    LogFiles,
    Store,
}

impl Resource {
    const ALL: [Self; 11] = [
        Self::Time,
        Self::Memory,
        Self::Stack,
        Self::LogLines,
        Self::ServerCommands,
        Self::Configstrings,
        Self::Cvars,
        Self::FileHandles,
        Self::Disk,
        Self::LogFiles,
        Self::Store,
    ];

    /// Its name, its unit, how many counted units make one of those, and the cvar that raises its limit.
    fn describe(self) -> (&'static str, &'static str, u64, Option<&'static str>) {
        match self {
            Self::Time => ("time", "ms in one call", 1, Some("sv_callBudget")),
            Self::Memory => ("memory", "KiB", 1 << 10, Some("sv_memoryLimit")),
            Self::Stack => ("stack", "KiB", 1 << 10, None),
            Self::LogLines => ("log lines", "a second", 1, Some("sv_callBudget 0")),
            Self::ServerCommands => ("server commands", "a second", 1, None),
            Self::Configstrings => ("configstrings", "bytes", 1, None),
            Self::Cvars => ("cvars", "created", 1, None),
            Self::FileHandles => ("file handles", "open", 1, None),
            Self::Disk => ("disk", "KiB", 1 << 10, Some("sv_diskQuota")),
            Self::LogFiles => ("log files", "KiB at one go", 1 << 10, Some("sv_callBudget 0")),
            Self::Store => ("store", "KiB", 1 << 10, Some("sv_diskQuota")),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Gauge {
    peak: u64,
    limit: Option<u64>,
    this_second: u64,
    warned: bool,
}

/// The module's use of each resource since it started, and the refusals that have been logged.
#[derive(Default)]
pub struct Usage {
    subject: Subject,
    gauges: [Gauge; Resource::ALL.len()],
    logged: HashSet<String>,
    refusals: u64,
    reports: Reports,
}

/// What the log calls a module. A game or a cgame is just "the module".
#[derive(Clone, Copy, Default)]
struct Subject(Option<ModuleName>);

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(name) => write!(f, "the module {name}"),
            None => f.write_str("the module"),
        }
    }
}

impl Usage {
    /// For a module that the log names.
    pub fn of(module: ModuleName) -> Self {
        Self { subject: Subject(Some(module)), ..Self::default() }
    }

    /// How many commands the module may send to clients.
    pub fn commands_a_second(&self) -> u64 {
        if self.subject.0.is_some() { PLUGIN_COMMANDS_A_SECOND } else { SERVER_COMMANDS_A_SECOND }
    }

    /// Notes how much is in use, and warns the first time that it is 80 % of the limit.
    #[inline]
    pub fn note(&mut self, resource: Resource, used: u64, limit: Option<u64>, output: &mut Output) {
        let gauge = &mut self.gauges[resource as usize];
        gauge.peak = gauge.peak.max(used);
        gauge.limit = limit;
        if !gauge.warned
            && limit.is_some_and(|limit| used > 0 && used.saturating_mul(5) >= limit * 4)
            && self.reports.admit("warning")
        {
            gauge.warned = true;
            output.notice(
                Source::Sandbox,
                format_args!(
                    "sandbox: warning: {} has used 80 % of a budget: {}",
                    self.subject,
                    gauge.budget(resource)
                ),
            );
        }
    }

    /// Takes from a budget that is renewed each second. False if there is too little left.
    pub fn spend(&mut self, resource: Resource, amount: u64, limit: Option<u64>, output: &mut Output) -> bool {
        let used = self.gauges[resource as usize].this_second + amount;
        if limit.is_some_and(|limit| used > limit) {
            self.refuse(&Self::exhausted(resource), output);
            return false;
        }
        self.gauges[resource as usize].this_second = used;
        self.note(resource, used, limit, output);
        true
    }

    pub fn exhausted(resource: Resource) -> Refusal {
        let (name, _, _, cvar) = resource.describe();
        Refusal(match cvar {
            Some(cvar) => format!("go over its budget for {name}; {cvar} would allow more"),
            None => format!("go over its budget for {name}, which is fixed"),
        })
    }

    pub fn budgets(&self) -> impl Iterator<Item = Budget> {
        Resource::ALL.into_iter().zip(self.gauges).map(|(resource, gauge)| gauge.budget(resource))
    }

    pub fn refusals(&self) -> u64 {
        self.refusals
    }

    pub fn start_second(&mut self, output: &mut Output) {
        for (resource, gauge) in Resource::ALL.into_iter().zip(&mut self.gauges) {
            let renewal = if resource == Resource::LogFiles { LOG_BYTES_A_SECOND } else { u64::MAX };
            gauge.this_second = gauge.this_second.saturating_sub(renewal);
        }
        self.reports.start_second(output);
    }

    /// Whether the host may log one more of a kind of its own reports about the module.
    pub fn may_report(&mut self, kind: &str) -> bool {
        self.reports.admit(kind)
    }

    /// Logs a refusal, once.
    pub fn refuse(&mut self, refusal: &Refusal, output: &mut Output) {
        self.refusals += 1;
        let verb = refusal.0.split(' ').next().unwrap_or_default();
        if self.logged.contains(&refusal.0) || !self.reports.admit(verb) {
            return;
        }
        if self.logged.len() >= MAX_REMEMBERED_REFUSALS {
            self.logged.clear();
        }
        self.logged.insert(refusal.0.clone());
        output.notice(Source::Sandbox, format_args!("sandbox: refused: {} may not {refusal}", self.subject));
    }

    /// Logs a bad argument that [a QVM is forgiven](crate::legacy), once for each trap.
    pub fn forgive(&mut self, trap: &str, fault: &Fault, output: &mut Output) {
        if !self.logged.contains(trap) && self.reports.admit("warning") {
            self.logged.insert(trap.to_owned());
            output.notice(
                Source::Sandbox,
                format_args!("warning: {}; a QVM is let off, as in the original engine", fault.message),
            );
        }
    }

    /// Starts afresh for another map or module. What was spent this second stays spent.
    pub fn reset(&mut self) {
        let gauges = self.gauges.map(|gauge| Gauge { this_second: gauge.this_second, ..Gauge::default() });
        *self = Self { subject: self.subject, gauges, reports: std::mem::take(&mut self.reports), ..Self::default() };
    }
}

/// The most that has been used of a resource.
#[derive(Serialize)]
pub struct Budget {
    pub resource: &'static str,
    pub peak: u64,
    pub limit: Option<u64>,
    pub unit: &'static str,
}

impl Gauge {
    fn budget(self, resource: Resource) -> Budget {
        let (resource, unit, scale, _) = resource.describe();
        Budget { resource, peak: self.peak.div_ceil(scale), limit: self.limit.map(|limit| limit / scale), unit }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { resource, peak, unit, .. } = self;
        match self.limit {
            Some(limit) => write!(f, "{resource}: {peak} of {limit} {unit}"),
            None => write!(f, "{resource}: {peak} {unit}, with no limit"),
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.budgets().try_for_each(|budget| writeln!(f, "  {budget}"))?;
        write!(f, "  refusals: {}", self.refusals)
    }
}
