//! What players and the operator can type.

mod bans;
mod chat;
mod cheats;
mod console;
mod player;
mod proposal;
mod vote;

pub use chat::Audience;
pub use proposal::Ballot;
pub(crate) use vote::Votes;

/// The error is a line for whoever typed the command.
type Outcome = Result<(), String>;
