//! What players and the operator can type.

mod bans;
mod chat;
mod cheats;
mod console;
mod player;
mod proposal;
mod refusal;
mod registry;
mod vote;

pub use chat::{Audience, Chat};
pub use proposal::Ballot;
use refusal::Refusal;
pub(crate) use registry::Commanded;
pub use registry::{Call, Commands, Outcome};
pub(crate) use vote::Votes;

/// What one of the game's own commands gives.
type Handled = Result<(), Refusal>;
