//! The map's entities that the game does not spawn. They are kept for the mods that a swap may bring.

use fragbox_guest::MAX_ENTITIES;

use crate::hooks::ModId;
use crate::prelude::*;

/// Each with the mod that has taken it.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Spares(Vec<(Info, Option<ModId>)>);

impl Spares {
    pub fn keep(&mut self, args: SpawnArgs, taker: Option<ModId>) {
        if self.0.len() < MAX_ENTITIES {
            self.0.push((args.0, taker));
        }
    }

    pub fn release_those_of(&mut self, departed: ModId) {
        for (_, taker) in &mut self.0 {
            if *taker == Some(departed) {
                *taker = None;
            }
        }
    }
}

impl Game {
    /// Offers an entity of the map to each mod, and gives the one that takes it.
    pub(super) fn offer_to_mods(&mut self, args: &SpawnArgs) -> Option<ModId> {
        self.ask_mods(|running, game| running.map_entity(game, args).then(|| game.hooks.acting()))
    }

    pub(crate) fn offer_spares(&mut self) {
        for (keys, taker) in std::mem::take(&mut self.spares.0) {
            let args = SpawnArgs(keys);
            let taker = taker.or_else(|| self.offer_to_mods(&args));
            self.spares.keep(args, taker);
        }
    }
}
