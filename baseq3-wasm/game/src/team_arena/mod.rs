//! Team Arena's weapons, items and modes, which only the baseoa dialect has.

use crate::entity::{SpawnArgs, Spawned};
use crate::prelude::*;

/// What these keep for the level.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TeamArena {}

/// One of their entities.
#[derive(Debug, Serialize, Deserialize)]
pub enum ArenaEntity {}

pub(crate) fn spawn(_game: &mut Game, _number: EntityNum, _args: &SpawnArgs) -> Spawned {
    Spawned::Unknown
}

pub(crate) fn level_started(_game: &mut Game) {}

pub(crate) fn run(_game: &mut Game, _number: EntityNum) {}

pub(crate) fn think(_game: &mut Game, _number: EntityNum) {}

pub(crate) fn touch(_game: &mut Game, _number: EntityNum, _client: ClientNum) {}

pub(crate) fn damaged(_game: &mut Game, _hit: &Hit) {}

pub(crate) fn fire(_game: &mut Game, _shot: &Shot) {}

pub(crate) fn use_holdable(_game: &mut Game, _client: ClientNum, _holdable: Holdable) {}

/// A player takes a rune or a cube.
pub(crate) fn take_item(_game: &mut Game, _client: ClientNum, _item: Item, _from: Option<EntityNum>) {}
