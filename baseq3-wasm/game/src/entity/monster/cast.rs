//! Telling clients what each breed is called and looks like.
//!
//! Every cgame draws an entity as the player whose number it carries, and names that player in an obituary. So each
//! breed borrows the configstring of a player's slot that is empty.

use fragbox_guest::{client, configstring};

use super::Breed;
use crate::hooks::ModId;
use crate::prelude::*;
use crate::text;

/// Each takes about 100 of the gamestate's 16,000 bytes, and a player model's worth of a client's memory.
const MAX_BREEDS: usize = 16;

#[derive(Serialize, Deserialize)]
struct Costume {
    maker: ModId,
    name: String,
    /// The text for its slot.
    profile: String,
    /// `None` while the players have every slot.
    slot: Option<ClientNum>,
}

/// The breeds that clients have been told of.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Cast(Vec<Costume>);

impl Cast {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn slot_of(&self, name: &str) -> Option<ClientNum> {
        self.0.iter().find(|costume| costume.name == name)?.slot
    }

    /// Returns whether there was room.
    pub fn add(&mut self, maker: ModId, breed: &Breed) -> bool {
        let name = text::player_name(breed.name);
        let model: String = text::plain(breed.model).chars().take(63).collect();
        let keys =
            [("n", &*name), ("t", "0"), ("model", &model), ("hmodel", &model), ("hc", "100"), (cs::MONSTER_KEY, "1")];
        let profile = keys.into_iter().collect::<Info>().to_string().split_off(1);
        let is_full = self.0.len() >= MAX_BREEDS;
        match self.0.iter_mut().find(|costume| costume.name == breed.name) {
            Some(costume) => costume.profile = profile,
            None if is_full => {
                log!("WARNING: no room for the breed {}, since a level has at most {MAX_BREEDS}", breed.name);
                return false;
            }
            None => self.0.push(Costume { maker, name: breed.name.to_owned(), profile, slot: None }),
        }
        true
    }

    /// Keeps each breed in a slot that is not among the `taken`. The server fills slots from the lowest.
    pub fn publish(&mut self, taken: &ClientSet) {
        for index in 0..self.0.len() {
            let is_spare = |&slot: &ClientNum| !taken.contains(slot) && self.0.iter().all(|it| it.slot != Some(slot));
            let slot =
                self.0[index].slot.filter(|&slot| !taken.contains(slot)).or_else(|| ClientNum::all().rfind(is_spare));
            let costume = &mut self.0[index];
            costume.slot = slot;
            if let Some(slot) = slot
                && configstring::get(cs::PLAYERS + slot.index()) != costume.profile
            {
                configstring::set(cs::PLAYERS + slot.index(), &costume.profile);
                // A stock client would put off loading the model until its scoreboard next showed.
                client::broadcast("loaddefered");
            }
        }
    }

    pub fn remove_those_of(&mut self, maker: ModId) {
        for slot in self.0.extract_if(.., |costume| costume.maker == maker).filter_map(|costume| costume.slot) {
            clear_if_borrowed(slot);
        }
    }
}

/// Empties a slot's configstring, unless it is a player's.
pub(super) fn clear_if_borrowed(slot: ClientNum) {
    if Info::parse(&configstring::get(cs::PLAYERS + slot.index())).get(cs::MONSTER_KEY).is_some() {
        configstring::set(cs::PLAYERS + slot.index(), "");
    }
}
