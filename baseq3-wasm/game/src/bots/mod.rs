//! The players that the game plays itself.

use crate::prelude::*;

/// What the bots know and intend.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bots {}

pub(crate) fn level_started(_game: &mut Game) {}

/// A bot has connected, for the first time or again after a change of level.
pub(crate) fn connected(_game: &mut Game, _bot: ClientNum) {}

pub(crate) fn disconnected(_game: &mut Game, _bot: ClientNum) {}

pub(crate) fn frame(_game: &mut Game, _time: i32) {}

/// Returns whether the command was one of the bots'.
pub(crate) fn console_command(_game: &mut Game, _words: &Words) -> bool {
    false
}
