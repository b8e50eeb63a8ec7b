//! What a host needs of a module, whatever runs it.
//!
//! The server knows a module only as a [`Program`] and its [`Instance`]s. One back end compiles wasm;
//! another runs a mod natively inside its own tests. Both show the host the same thing: a flat
//! [`Memory`] that is never trusted, and traps as a number with words.

mod fault;
mod info;
mod memory;
mod names;
mod profile;
mod source;

use std::sync::Arc;
use std::time::Duration;

pub use fault::{Fault, FaultDetails, FaultKind, StackFrame};
use fragbox_abi::CallWords;
pub use info::{Manifest, ModuleHash, ModuleInfo};
pub use memory::Memory;
pub use names::{attach_names, is_qvm, split_names};
pub use profile::{Profile, Summary as ProfileSummary, TrapCost};
pub use source::Source;

/// The size of a module's file, debugging information included.
pub const MAX_MODULE_BYTES: usize = 64 << 20;
/// How Debian's stand-ins for QVMs begin. The rest names a folder of native libraries.
pub const NATIVE_STUB: &[u8] = b"NTVE";
/// How much stack a call may use, with the calls that its traps make.
pub const STACK_LIMIT: usize = 512 << 10;

/// A module that is ready to run, and can be shared between matches.
pub trait Program: Send + Sync {
    /// What it is.
    fn info(&self) -> &ModuleInfo;

    /// For journals: the file that it was made from, less its DWARF, which is most of it. Empty for a
    /// native module.
    fn lean_source(&self) -> Vec<u8> {
        Vec::new()
    }

    /// A fresh instance whose memory may grow to `memory_limit` bytes. None of its code has run yet.
    fn instantiate(&self, memory_limit: usize) -> Result<Box<dyn Instance>, Fault>;
}

/// Turns a module's file into a [`Program`], which may take seconds.
pub trait Compiler: Send + Sync {
    fn compile(&self, source: Source) -> Result<Arc<dyn Program>, CompileError>;
}

/// Why a file gave no [`Program`]. It is shown as one line, which may follow the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// The file is at fault. The reason is text, since it may come from another process.
    #[error("{0}")]
    Refused(String),
    #[error("compiling it takes more than {} s of CPU time", .0.as_secs())]
    OutOfTime(Duration),
    #[error("compiling it takes more than {} MiB of memory", .limit_bytes >> 20)]
    OutOfMemory { limit_bytes: usize },
    /// The compiler is at fault, or the system. Another try may work.
    #[error("{0}")]
    Failed(String),
}

/// One running copy of a [`Program`]. After a fault it is fit only to be dropped.
pub trait Instance {
    /// Enters `vmMain`. `budget` bounds this thread's CPU time for the call, its traps and the calls
    /// that they make; `None` lifts the bound.
    fn call(&mut self, host: &mut dyn Traps, words: &CallWords, budget: Option<Duration>) -> Result<i32, Fault>;

    /// The CPU time of the last call that had a budget, to within a few milliseconds.
    fn time_used(&self) -> Duration {
        Duration::ZERO
    }

    /// Its memory.
    fn memory(&mut self) -> Memory<'_>;

    /// Copies all of its state into `image`, reusing that allocation. False if it cannot, as when it is
    /// native.
    fn capture(&mut self, image: &mut Image) -> bool;

    /// Makes a fresh instance into the one that `image` was captured from. An image from a file may be
    /// anything, so one that does not fit is an error.
    fn resume(&mut self, image: &Image) -> Result<(), Fault>;
}

/// The whole state of an [`Instance`] between calls.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    /// Its linear memory.
    pub memory: Vec<u8>,
    /// The bits of its mutable globals, in their order.
    pub globals: Vec<u128>,
}

/// The host's side of the traps.
pub trait Traps {
    /// Runs the trap of that number, as `fragbox_abi` declares it. A trap without a result gives 0.
    fn trap(&mut self, number: u32, words: &[i32], caller: &mut dyn Caller) -> Result<i32, Fault>;

    /// Where to sample the call that is about to begin, if anywhere.
    fn profile(&self) -> Option<&Arc<Profile>> {
        None
    }
}

/// The instance whose trap is in progress.
pub trait Caller {
    /// Its memory. The view borrows the caller, so it cannot be held across [`Caller::reenter`].
    fn memory(&mut self) -> Memory<'_>;

    /// Enters `vmMain` again, under the budget of the outer call.
    fn reenter(&mut self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault>;
}
