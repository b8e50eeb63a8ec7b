//! What a module may ask for. wasm keeps it inside its memory; this keeps it inside its match.

pub mod budgets;
pub mod disk;
mod ledger;
pub mod rights;
pub mod secrets;

/// Why a module did not get what it asked for, and what would allow it. A refusal is no fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);
