//! What a module may ask for. wasm keeps it inside its memory; this keeps it inside its match.
//!
//! The server holds a game to these rules, and the client a cgame.

pub mod budgets;
pub mod clients;
mod clock;
pub mod commands;
pub mod cvars;
pub mod disk;
pub mod files;
pub mod legacy;
mod output;
mod reports;
pub mod rights;
pub mod script;
pub mod secrets;
pub mod setup;
pub mod traps;

pub use budgets::Limits;
pub use clock::{Clock, CountingClock};
pub use output::Output;

/// Why a module did not get what it asked for, and what would allow it. A refusal is no fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);
