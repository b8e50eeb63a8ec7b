//! A map's machinery: movers, triggers and targets.

use crate::entity::{SpawnArgs, Spawned};
use crate::prelude::*;

/// What a piece of the machinery is, and what it remembers.
#[derive(Debug, Serialize, Deserialize)]
pub enum MapEntity {}

pub(crate) fn spawn(_game: &mut Game, _number: EntityNum, _args: &SpawnArgs) -> Spawned {
    Spawned::Unknown
}

/// Every entity of the map has been spawned.
pub(crate) fn level_started(_game: &mut Game) {}

pub(crate) fn run(_game: &mut Game, _number: EntityNum) {}

pub(crate) fn think(_game: &mut Game, _number: EntityNum) {}

pub(crate) fn touch(_game: &mut Game, _number: EntityNum, _client: ClientNum) {}

pub(crate) fn activate(_game: &mut Game, _number: EntityNum, _activator: EntityNum) {}

pub(crate) fn damaged(_game: &mut Game, _hit: &Hit) {}
