//! What the game and `race-cgame` tell each other.

use baseq3::prelude::*;

/// To a racer's cgame, whenever it changes.
pub const PROGRESS: Topic<Progress> = Topic::new("race");
/// From a cgame that draws its own timer, and so wants no banner.
pub const HAS_HUD: Topic<()> = Topic::new("racehud");

/// How a player's race stands. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The player's `command_time` on leaving the start; `None` until then.
    pub started_at: Option<i32>,
    /// How many gates the player has passed, and how many there are. The start is not counted.
    pub gates: (usize, usize),
    /// Of the player's last run.
    pub last: Option<i32>,
    /// Of the player's best.
    pub best: Option<i32>,
    /// Of anybody's best.
    pub record: Option<i32>,
    /// Whether the game has been told [`HAS_HUD`].
    pub has_hud: bool,
}
