//! What promode's game does and its cgame predicts, written once.

mod armor;
mod moves;

pub use armor::{Armor, Tier};
use baseq3_rules::ModStat;
pub use moves::Moves;

/// Milliseconds left in which another jump is a double one.
const DOUBLE_JUMP_TIME: ModStat = ModStat::new(0);
/// The [`Tier`] of the player's armor.
const ARMOR_TIER: ModStat = ModStat::new(1);
