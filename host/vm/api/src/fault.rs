//! How a module fails.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// The ways in which a call into a module can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It called `trap_Error`, as a Rust panic does.
    Error,
    /// An instruction trapped: a division by zero, an access outside its memory, `unreachable`.
    Trap,
    /// It gave a trap a bad pointer, length, index or number.
    BadArgument,
    /// It spent its time budget. This is the only kind that depends on the machine.
    OutOfTime,
    /// It asked for more memory than it may have.
    OutOfMemory,
    /// It nested too many calls.
    StackOverflow,
}

/// A failed call. It is boxed so that a trap's `Result` stays small.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}", .0.kind, .0.message)]
pub struct Fault(Box<FaultDetails>);

/// What a [`Fault`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultDetails {
    pub kind: FaultKind,
    pub message: String,
    /// The guest's stack, innermost frame first.
    pub backtrace: Vec<StackFrame>,
}

/// One frame of a guest's stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub function: String,
    /// File and line, if the module has line tables.
    pub place: Option<(String, u32)>,
}

impl Fault {
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(FaultDetails { kind, message: message.into(), backtrace: Vec::new() }))
    }

    #[cold]
    pub fn bad_argument(message: impl Into<String>) -> Self {
        Self::new(FaultKind::BadArgument, message)
    }

    /// What a game said, if it has [declined](fragbox_abi::game::DECLINING) to start a level and is not broken.
    pub fn reason_for_declining(&self) -> Option<&str> {
        if self.kind == FaultKind::Error { self.message.strip_prefix(fragbox_abi::game::DECLINING) } else { None }
    }
}

impl Deref for Fault {
    type Target = FaultDetails;

    fn deref(&self) -> &FaultDetails {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut FaultDetails {
        &mut self.0
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Trap => "wasm trap",
            Self::BadArgument => "bad trap argument",
            Self::OutOfTime => "out of time",
            Self::OutOfMemory => "out of memory",
            Self::StackOverflow => "stack overflow",
        })
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.function)?;
        match &self.place {
            Some((file, line)) => write!(f, " at {file}:{line}"),
            None => Ok(()),
        }
    }
}
