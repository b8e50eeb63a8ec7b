//! What a module's traps and commands can reach, whichever host it is in.

use std::sync::Arc;

use bstr::BString;
use fragbox_assets::SearchPath;
use fragbox_console::{Cvars, ModuleName, Output, Position, Source};
use fragbox_sandbox::budgets::{Resource, Usage};
use fragbox_sandbox::secrets::Secrets;
use fragbox_sandbox::{Limits, Refusal, Rights};

use crate::Clock;
use crate::disk::Disk;
use crate::files::{OpenFiles, Reach};
use crate::handover::Handover;
use crate::tape::TapeCursor;

/// A long line counts against the log's budget as one for each this many bytes.
const LOG_LINE_BYTES: usize = 256;

/// What belongs to one module, whatever code it is running.
pub struct Account {
    pub rights: Rights,
    pub limits: Limits,
    pub usage: Usage,
    pub disk: Disk,
}

impl Account {
    pub fn new(rights: Rights, limits: Limits, content: Arc<SearchPath>) -> Self {
        if rights.are_usual() {
            Self { disk: Disk::new(content, rights.module()), usage: Usage::default(), rights, limits }
        } else {
            Self { disk: Disk::new(content, ModuleName::GAME), usage: Usage::of(rights.module()), rights, limits }
        }
    }

    /// Lends it out, together with what the modules of a host share.
    #[inline]
    pub fn context<'a>(
        &'a mut self,
        cvars: &'a mut Cvars,
        output: &'a mut Output,
        secrets: &'a Secrets,
        reach: Reach<'a>,
    ) -> Context<'a> {
        let Self { rights, limits, usage, disk } = self;
        Context { rights, limits, usage, disk, cvars, output, secrets, reach, purpose: Purpose::Live }
    }
}

/// Why a module is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Live,
    /// From a journal: it prints, but writes no file. With `timed`, it may be another module than was recorded.
    Replay {
        timed: bool,
    },
    /// To rebuild what a fault spoiled: it leaves no trace outside.
    Rerun,
}

/// One module's [`Account`], with the console that it shares.
pub struct Context<'a> {
    pub rights: &'a Rights,
    pub limits: &'a Limits,
    pub usage: &'a mut Usage,
    pub disk: &'a mut Disk,
    pub cvars: &'a mut Cvars,
    pub output: &'a mut Output,
    pub secrets: &'a Secrets,
    pub reach: Reach<'a>,
    pub purpose: Purpose,
}

impl Context<'_> {
    /// Notes how much of something the module is using.
    #[inline]
    pub fn measure(&mut self, resource: Resource, used: u64, limit: Option<u64>) {
        if self.purpose != Purpose::Rerun {
            self.usage.note(resource, used, limit, self.output);
        }
    }

    /// Takes from a budget for something that the module cannot observe. False if it is not to happen.
    pub fn spend(&mut self, resource: Resource, amount: u64, limit: Option<u64>) -> bool {
        self.purpose != Purpose::Rerun && self.usage.spend(resource, amount, limit, self.output)
    }

    /// Pays for some lines in the log, which hold `bytes` together. False if they are not to be shown.
    pub fn may_log(&mut self, lines: usize, bytes: usize) -> bool {
        self.spend(Resource::LogLines, (lines + bytes / LOG_LINE_BYTES) as u64, self.limits.log_lines_a_second())
    }

    /// Prints for the module, within its budget.
    pub fn log(&mut self, text: &[u8]) {
        let inner_breaks = text.trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count();
        if self.may_log(1 + inner_breaks, text.len()) {
            self.output.write(Source::Module(self.rights.module()), text);
        }
    }

    /// Makes the module pay for what the host has answered to its command, if only an error.
    pub fn charge_reply(&mut self, since: Position) {
        /// A longer reply is a module's, which has paid for its own lines.
        const MOST_LINES: usize = 10;
        let reply = self.output.since(since);
        let lines = bstr::ByteSlice::lines(reply.as_slice()).count() + reply.len() / LOG_LINE_BYTES;
        if lines > 0 && !self.may_log(lines.min(MOST_LINES), 0) {
            self.output.withdraw_since(since);
        }
    }

    /// Keeps what the host has reported about the module within the host's allowance for that kind of report.
    pub fn charge_report(&mut self, kind: &str, since: Position) {
        if !self.usage.may_report(kind) {
            self.output.withdraw_since(since);
        }
    }

    /// Logs a refusal.
    pub fn refuse(&mut self, refusal: &Refusal) {
        if self.purpose != Purpose::Rerun {
            self.usage.refuse(refusal, self.output);
        }
    }

    /// Gives what was allowed, or else logs the refusal.
    pub fn allowed<T>(&mut self, verdict: Result<T, Refusal>) -> Option<T> {
        if let Err(refusal) = &verdict {
            self.refuse(refusal);
        }
        verdict.ok()
    }
}

/// All that the shared traps can reach during a call.
pub struct Scope<'a> {
    pub context: Context<'a>,
    pub files: &'a mut OpenFiles,
    /// How much more memory the host can spare for files that are read. The module's own limit applies too.
    pub room_for_files: usize,
    pub clock: &'a mut dyn Clock,
    /// The reading of the clock that the module sees as 0.
    pub clock_origin: i32,
    pub tape: &'a mut TapeCursor,
    /// The present command.
    pub words: &'a [BString],
    pub handover: &'a mut Handover,
}

/// A host, as one module sees it during a call.
pub trait Host {
    fn scope(&mut self) -> Scope<'_>;
}
