//! What the game and the cgame must agree on: their messages, and any `MoveHooks`, which both must run.

use fragbox_guest::Topic;
use serde::{Deserialize, Serialize};

/// From the game to every cgame, at each death. Stock clients ignore it.
pub const TOLL: Topic<Toll> = Topic::new("toll");

#[derive(Default, Serialize, Deserialize)]
pub struct Toll {
    pub deaths: u32,
}
