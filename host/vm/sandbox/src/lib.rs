//! What a module may ask for. wasm keeps it inside its memory; these rules keep it inside its match.
//!
//! This crate only decides. `fragbox_hosting` asks it on behalf of every module, on a server and in a client.

pub mod budgets;
pub mod clients;
pub mod legacy;
mod reports;
pub mod rights;
pub mod secrets;

pub use budgets::Limits;
pub use rights::Rights;

/// Why a module did not get what it asked for, and what would allow it. A refusal is no fault.
///
/// The text follows "the module may not".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);
