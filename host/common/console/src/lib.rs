//! Cvars and the command buffer.
//!
//! Both remember who wrote each piece of text, because text that a module wrote must never run with the
//! operator's rights.

mod buffer;
mod cvar;
mod number;
mod table;

pub use buffer::{BufferError, Command, CommandBuffer, Provenance};
pub use cvar::{Authored, Cvar, Guard};
pub use number::{leading_float, leading_integer};
use serde::{Deserialize, Serialize};
pub use table::{CvarError, CvarHandle, Cvars, SetOutcome};

/// Who wrote or started some text. The order is that of their rights, so `min` gives the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Author {
    Module,
    Operator,
}
