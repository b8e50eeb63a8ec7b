//! What players and the operator can type.

mod bans;
mod chat;
mod cheats;
mod console;
mod player;
mod proposal;
mod refusal;
mod vote;

pub use chat::{Audience, Chat};
pub use proposal::Ballot;
use refusal::Refusal;
pub(crate) use vote::Votes;

type Outcome = Result<(), Refusal>;
