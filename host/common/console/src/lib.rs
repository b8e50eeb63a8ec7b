//! Cvars, the command buffer and the console's output.
//!
//! Cvars and commands remember who wrote each piece of text, because text that a module wrote must never run with the
//! operator's rights.

mod author;
mod buffer;
mod cvar;
mod number;
mod output;
mod setting;
mod table;

pub use author::{Author, BadModuleName, ModuleName};
pub use buffer::{BufferError, Command, CommandBuffer, Provenance};
pub use cvar::{Authored, Cvar, Guard};
pub use fragbox_abi::CvarFlags;
pub use number::{leading_float, leading_integer};
pub use output::{Level, Output, Position, Printed, Source};
pub use setting::{Declaration, Setting, Text};
pub use table::{Change, CvarError, CvarHandle, Cvars, Edition, SetOutcome};
