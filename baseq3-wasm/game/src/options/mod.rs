//! What an operator switches on by cvar or by file, as in OpenArena. Each subject is a mod that every module has, ahead
//! of its own, so it combines with any mode and the module's own mods have the last word.

mod custom_votes;
mod greeting;
mod lag;
mod manners;
mod maps;
mod settings;
mod sprees;
mod switches;

pub(crate) use custom_votes::CustomVote;
pub(crate) use manners::Conduct;
pub(crate) use maps::{is_votable, votable_maps};
pub(crate) use settings::{Options, Policies};

use crate::Lineup;
use crate::saved::Entry;

type All = (switches::Switches, lag::Compensation, sprees::Sprees, manners::Manners, greeting::Greeting);

pub(crate) fn entries() -> Vec<Entry> {
    All::entries()
}
