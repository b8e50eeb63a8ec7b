//! The weapons, items and means of death that the game's mods have added, as their configstrings describe them.

use std::collections::BTreeMap;

use baseq3_rules::things::{Holster, ThingNum, ThingSet, key};
use baseq3_rules::{WeaponStats, Weapons};
use fragbox_guest::Info;

use crate::level::integer;
use crate::media::{self, ItemMedia, Takes, WeaponMedia};
use crate::prelude::*;

/// A file that is not named, or that this client lacks, leaves its `NONE`.
pub(crate) struct Thing {
    pub name: String,
    pub deed: String,
    pub accident: String,
    pub model: Model,
    pub icon: Shader,
    pub sound: Sound,
    pub weapon: Option<NewWeapon>,
}

pub(crate) struct NewWeapon {
    pub slot: Weapon,
    pub stats: WeaponStats,
    /// The stand-in's, wherever it has none of its own.
    pub media: WeaponMedia,
    pub has_own_missile: bool,
}

impl Thing {
    fn read(info: &Info) -> Self {
        let icon = info.value(key::ICON);
        let slot = info.get(key::SLOT).and_then(|slot| Weapon::from_raw(integer(slot)));
        Self {
            name: info.value(key::NAME).to_owned(),
            deed: info.value(key::DEED).to_owned(),
            accident: info.value(key::ACCIDENT).to_owned(),
            model: media::model_file(info.value(key::MODEL)),
            icon: if media::has_image(icon) { Shader::load_picture(icon) } else { Shader::NONE },
            sound: media::sound_file(info.value(key::SOUND)),
            weapon: slot.map(|slot| NewWeapon::read(slot, info)),
        }
    }

    /// How it lies in the map, given how its stand-in does.
    pub fn as_item(&self, stand_in: ItemMedia) -> ItemMedia {
        let own_sound = if self.weapon.is_some() { None } else { self.sound.found() };
        ItemMedia {
            model: self.model.found().unwrap_or(stand_in.model),
            shell: if self.model == Model::NONE { stand_in.shell } else { Model::NONE },
            icon: self.icon.found().unwrap_or(stand_in.icon),
            sound: own_sound.unwrap_or(stand_in.sound),
        }
    }
}

impl NewWeapon {
    fn read(slot: Weapon, info: &Info) -> Self {
        let mut media = WeaponMedia::load(slot).with_model(info.value(key::MODEL));
        if let Some(shot) = media::sound_file(info.value(key::SOUND)).found() {
            media = WeaponMedia { shot: Takes::one(shot), idle: Sound::NONE, firing: Sound::NONE, ..media };
        }
        let missile = media::model_file(info.value(key::MISSILE)).found();
        media.missile = missile.unwrap_or(media.missile);
        let stats = Weapons::from_text(info.value(key::STATS), GameType::FreeForAll)[slot];
        Self { slot, stats, media, has_own_missile: missile.is_some() }
    }
}

#[derive(Default)]
pub(crate) struct Things(BTreeMap<ThingNum, Thing>);

impl Things {
    pub fn read(&mut self, thing: ThingNum) {
        let info = Info::parse(&server::configstring(thing.configstring()));
        // Another game may have a use of its own for the configstring.
        if info.get(key::NAME).is_some() {
            self.0.insert(thing, Thing::read(&info));
        } else {
            self.0.remove(&thing);
        }
    }

    pub fn get(&self, thing: ThingNum) -> Option<&Thing> {
        self.0.get(&thing)
    }

    /// The first of a set that the game has described: of an obituary's, the weapon.
    pub fn first(&self, among: ThingSet) -> Option<&Thing> {
        among.iter().find_map(|thing| self.get(thing))
    }

    /// The new weapons of a set that share a slot.
    pub fn for_slot(&self, among: ThingSet, slot: Weapon) -> impl Iterator<Item = (ThingNum, &NewWeapon)> {
        let weapons = among.iter().filter_map(|thing| Some((thing, self.get(thing)?.weapon.as_ref()?)));
        weapons.filter(move |(_, weapon)| weapon.slot == slot)
    }
}

impl Cgame {
    /// The new weapon that an entity's `slot` stands in for.
    pub(crate) fn new_weapon(&self, state: &EntityState, slot: Weapon) -> Option<&NewWeapon> {
        self.things.for_slot(state.things(), slot).next().map(|(_, weapon)| weapon)
    }

    /// What the weapon that an entity holds or came from looks and sounds like.
    pub(crate) fn weapon_media(&self, state: &EntityState) -> &WeaponMedia {
        self.new_weapon(state, state.weapon()).map_or_else(|| self.media.weapon(state.weapon()), |weapon| &weapon.media)
    }

    pub(crate) fn weapon_stats(&self, state: &EntityState, slot: Weapon) -> WeaponStats {
        self.new_weapon(state, slot).map_or(self.level.weapons[slot], |weapon| weapon.stats)
    }

    /// What an item looks and sounds like, or the new thing that it stands in for.
    pub(crate) fn item_media(&self, item: Item, things: ThingSet) -> ItemMedia {
        let stand_in = self.media.item(item);
        self.things.first(things).map_or(stand_in, |thing| thing.as_item(stand_in))
    }

    /// The icon and the name of an item, or of the new thing that it stands in for.
    pub(crate) fn label(&self, item: Item, new: Option<ThingNum>) -> (Shader, &str) {
        let name = new.and_then(|thing| self.things.get(thing)).map_or(item.name(), |thing| &thing.name);
        (self.item_media(item, new.into_iter().collect()).icon, name)
    }

    /// Predicts with the rates of fire of the new weapons that the viewer has in their slots.
    pub(crate) fn predict_with_own_weapons(&mut self, hooks: &mut dyn Mod) {
        let common = self.level.weapons;
        let in_slots = Holster::of(&self.snapshots.newest_continuous().player).in_slots;
        for weapon in in_slots.iter().filter_map(|thing| self.things.get(thing)?.weapon.as_ref()) {
            self.level.weapons[weapon.slot].refire = weapon.stats.refire;
        }
        self.predict(hooks);
        self.level.weapons = common;
    }
}
