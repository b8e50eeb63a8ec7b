//! Handing a module's state to the code that replaces it.
//!
//! The old code is called to [`save`], and gives its state to `trap_SaveState`. A fresh instance of the new code is then
//! called to [`take_over`], and asks `trap_LoadState` for it. The host only carries the bytes.

use bstr::BString;
use fragbox_abi::CallWords;
use fragbox_abi::param::{InArray, OutArray, Text};
use fragbox_module::{Caller, Fault, FaultKind, Traps};
use fragbox_sandbox::budgets::Resource;

use crate::Host;
use crate::text::quotable;
use crate::traps::{Guest, Trap};

const MAX_REASON_BYTES: usize = 900;

/// A state on its way from one instance to the next.
#[derive(Default)]
pub struct Handover {
    state: Vec<u8>,
    stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Idle,
    Saving,
    Restoring,
}

impl Handover {
    /// What was last saved, until it has been taken over.
    pub fn state(&self) -> &[u8] {
        &self.state
    }
}

/// A module's answer to a call that it may turn down.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// It turned down a client, a console command or a saved state.
    Refused(BString),
}

impl Reply {
    /// For the calls that answer with 0, or with the address of a reason.
    pub fn from_answer(guest: Guest, answer: i32) -> Result<Self, Fault> {
        if answer == 0 {
            return Ok(Self::Done);
        }
        Ok(Self::Refused(quotable(guest.memory().text(Text(answer as u32))?, MAX_REASON_BYTES).into()))
    }
}

/// Has the running code save its state.
pub fn save(host: &mut (impl Host + Traps), old: Guest, call: &CallWords) -> Result<(), Fault> {
    *host.scope().handover = Handover { state: Vec::new(), stage: Stage::Saving };
    let answer = old.reenter(host, call);
    host.scope().handover.stage = Stage::Idle;
    answer.map(drop)
}

/// Gives the saved state to a fresh instance with the call `restore`. If it accepts, the host gets to `adopt` it, and
/// then tells it with `swapped_in`.
pub fn take_over<H: Host + Traps>(
    host: &mut H,
    new: &mut dyn Caller,
    [restore, swapped_in]: [&CallWords; 2],
    adopt: impl FnOnce(&mut H, &mut dyn Caller) -> Result<(), Fault>,
) -> Result<Reply, Fault> {
    host.scope().handover.stage = Stage::Restoring;
    let outcome = new.reenter(host, restore).and_then(|answer| {
        let reply = Reply::from_answer(new, answer)?;
        if reply == Reply::Done {
            adopt(host, new)?;
            new.reenter(host, swapped_in)?;
        }
        Ok(reply)
    });
    *host.scope().handover = Handover::default();
    outcome
}

/// `trap_SaveState` and `trap_LoadState`.
pub trait HandoverTraps: Host {
    fn save_state(&mut self, guest: Guest, data: InArray<u8>, length: i32) -> Trap {
        let mut scope = self.scope();
        let memory = guest.memory();
        let data = memory.array(data, length)?;
        let total = scope.handover.state.len() + data.len();
        let limit = scope.context.limits.memory_limit;
        if scope.handover.stage != Stage::Saving {
            return Err(Fault::bad_argument("the host has not asked for the state"));
        } else if total > limit {
            return Err(Fault::new(FaultKind::OutOfMemory, "its saved state is larger than sv_memoryLimit"));
        }
        scope.context.measure(Resource::Memory, total as u64, Some(limit as u64));
        scope.handover.state.extend_from_slice(data);
        Ok(())
    }

    fn load_state(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let handover = self.scope().handover;
        let saved = if handover.stage == Stage::Restoring { handover.state() } else { &[] };
        guest.memory().write_array(out, size, saved)?;
        Ok(saved.len().try_into().unwrap_or(i32::MAX))
    }
}

impl<T: Host> HandoverTraps for T {}
