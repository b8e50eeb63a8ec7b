//! The models, sounds and items that clients are told to load.

use std::collections::{BTreeMap, BTreeSet};

use fragbox_guest::configstring;

use crate::prelude::*;
use crate::things::Things;

const MAX_SHADER_REMAPS: usize = 128;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Resources {
    /// What a player in lava or slime sounds like.
    pub frying_sound: i32,
    pub things: Things,
    items: BTreeSet<Item>,
    /// For each replaced shader, its replacement and when that began.
    remaps: BTreeMap<String, (String, i32)>,
}

/// The number of `name` among the configstrings from `first`. The host keeps those over a restart, so they are the
/// record of what is taken. 0 stands for nothing, which is all that is left when they are full.
fn number_of(name: &str, first: usize, slots: usize) -> i32 {
    if name.is_empty() {
        return 0;
    }
    for number in 1..slots {
        match configstring::get(first + number) {
            taken if taken == name => {}
            taken if taken.is_empty() => configstring::set(first + number, name),
            _ => continue,
        }
        return number as i32;
    }
    log!("WARNING: no room to register {name}");
    0
}

impl Game {
    /// The number by which clients know a model file.
    #[doc(alias = "G_ModelIndex")]
    pub fn model_index(&mut self, path: &str) -> i32 {
        number_of(path, cs::MODELS, cs::MAX_MODELS)
    }

    /// The number by which clients know a sound file.
    #[doc(alias = "G_SoundIndex")]
    pub fn sound_index(&mut self, path: &str) -> i32 {
        number_of(path, cs::SOUNDS, cs::MAX_SOUNDS)
    }

    /// Has clients load an item with the map. They cannot draw a pickup that they have not loaded.
    #[doc(alias = "RegisterItem")]
    pub fn preload_item(&mut self, item: Item) {
        if self.resources.items.insert(item) {
            let wanted = |index| {
                self.shows_marker(index)
                    || Item::from_raw(index).is_some_and(|item| self.resources.items.contains(&item))
            };
            let digits = (0..Item::table_len(self.dialect)).map(|index| if wanted(index as i32) { '1' } else { '0' });
            configstring::set(cs::ITEMS, &digits.collect::<String>());
        }
    }

    /// The same for a weapon, with its missile and its explosion.
    pub fn preload_weapon(&mut self, weapon: Weapon) {
        if let Some(item) = Item::for_weapon(weapon) {
            self.preload_item(item);
        }
    }

    /// Has clients draw the shader `new` in place of `old`.
    pub fn remap_shader(&mut self, old: &str, new: &str) {
        let remaps = &mut self.resources.remaps;
        if remaps.len() < MAX_SHADER_REMAPS || remaps.contains_key(old) {
            remaps.insert(old.to_owned(), (new.to_owned(), self.time));
        }
        let entries =
            remaps.iter().map(|(old, (new, time))| format!("{old:.63}={new:.63}:{:5.2}@", *time as f32 / 1000.0));
        configstring::set(cs::SHADER_STATE, &entries.collect::<String>());
    }
}
