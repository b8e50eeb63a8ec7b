//! The weapons, items and means of death that mods add. `baseq3_rules::things` says how clients are told of them.

mod arms;
mod cause;
mod definitions;

use std::collections::BTreeMap;

use arms::Stash;
use baseq3_rules::things::{MAX_THINGS, MAX_WEAPONS, ThingNum, key};
pub(crate) use cause::Cause;
pub use definitions::{NewItem, NewMeans, NewThing, NewWeapon};
use fragbox_guest::configstring;

use crate::hooks::ModId;
use crate::prelude::*;
use crate::text;

/// The longest path that a client takes. Names and words are cut to it too, to spare the gamestate.
const MAX_VALUE: usize = 63;

/// What the game needs to know of a thing.
#[derive(Serialize, Deserialize)]
enum Role {
    Weapon {
        slot: Weapon,
        /// Its numbers are in its slot's row.
        table: Box<Weapons>,
        means: Option<ThingNum>,
    },
    Item(Item),
    Means(MeansOfDeath),
}

impl Role {
    fn slot(&self) -> Option<Weapon> {
        match self {
            Self::Weapon { slot, .. } => Some(*slot),
            Self::Item(_) | Self::Means(_) => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Thing {
    maker: ModId,
    class: String,
    role: Role,
}

/// The new things that this level has.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Things {
    known: BTreeMap<ThingNum, Thing>,
    stashes: BTreeMap<ClientNum, Stash>,
    /// What the hits and missiles that are made now come of.
    #[serde(skip)]
    cause: Cause,
}

impl Things {
    fn number_of(&self, class: &str) -> Option<ThingNum> {
        self.known.iter().find(|(_, thing)| thing.class == class).map(|(&number, _)| number)
    }

    fn role(&self, thing: ThingNum) -> Option<&Role> {
        Some(&self.known.get(&thing)?.role)
    }

    pub fn slot(&self, thing: ThingNum) -> Option<Weapon> {
        self.role(thing)?.slot()
    }

    pub fn class(&self, thing: ThingNum) -> &str {
        self.known.get(&thing).map_or("", |thing| &thing.class)
    }

    pub fn maker(&self, thing: ThingNum) -> Option<ModId> {
        Some(self.known.get(&thing)?.maker)
    }

    /// The item that stands in for a weapon or an item.
    pub fn stand_in(&self, thing: ThingNum) -> Option<Item> {
        match *self.role(thing)? {
            Role::Weapon { slot, .. } => Item::for_weapon(slot),
            Role::Item(item) => Some(item),
            Role::Means(_) => None,
        }
    }
}

impl Game {
    /// Has clients load a new thing now, and not at its first use. Call it in [`Mod::started`], and in
    /// [`Mod::swapped_in`] so that a changed description takes effect at once.
    ///
    /// Returns whether there was room: a level has at most 10 new weapons, and 20 items and means of death.
    pub fn preload(&mut self, thing: &impl NewThing) -> bool {
        thing.register(self).is_some()
    }

    /// Adds a thing, or brings the one of its class up to date.
    fn add_thing(&mut self, class: &str, role: Role, keys: &[(&str, &str)]) -> Option<ThingNum> {
        let things = &self.resources.things;
        let is_weapon = role.slot().is_some();
        let same = things.number_of(class).filter(|number| number.is_weapon() == is_weapon);
        let is_free = |number: &ThingNum| number.is_weapon() == is_weapon && !things.known.contains_key(number);
        let Some(number) = same.or_else(|| ThingNum::all().find(is_free)) else {
            let others = MAX_THINGS - MAX_WEAPONS;
            self.warn_once(format!(
                "no room for {class}: a level has {MAX_WEAPONS} new weapons and {others} other things"
            ));
            return None;
        };
        let maker = things.maker(number).unwrap_or_else(|| self.hooks.acting());
        // A new version of its mod has given it another stand-in.
        if things.slot(number) != role.slot() {
            self.take_from_everybody(number);
        }
        let mut info = Info::default();
        for &(key, value) in keys.iter().filter(|&&(key, value)| key == key::NAME || !value.is_empty()) {
            let limit = if key == key::STATS { usize::MAX } else { MAX_VALUE };
            info.set(key, text::plain(value).chars().take(limit).collect::<String>());
        }
        configstring::set(number.configstring(), &info.to_string());
        self.resources.things.known.insert(number, Thing { maker, class: class.to_owned(), role });
        Some(number)
    }

    fn warn_once(&mut self, warning: String) {
        if self.notices.is_new(&warning) {
            log!("WARNING: {warning}");
        }
    }

    pub(crate) fn remove_things_of(&mut self, maker: ModId) {
        for thing in ThingNum::all() {
            if self.resources.things.maker(thing) == Some(maker) {
                self.take_from_everybody(thing);
                self.resources.things.known.remove(&thing);
                configstring::set(thing.configstring(), "");
            }
        }
    }

    /// The host keeps configstrings over a restart, and with them the things of the last level.
    pub(crate) fn forget_old_things(&self) {
        for thing in ThingNum::all().filter(|thing| !configstring::get(thing.configstring()).is_empty()) {
            configstring::set(thing.configstring(), "");
        }
    }
}
