//! The table of all weapons.

use std::ops::{Index, IndexMut};

use super::fields::Table;
use super::{OutOfRange, WeaponStats};
use crate::{GameType, Weapon};

/// The numbers of every weapon. Index it with a [`Weapon`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weapons([WeaponStats; Weapon::ALL.len()]);

impl Weapons {
    const STOCK: Self = {
        let mut all = [WeaponStats::STOCK; Weapon::ALL.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = WeaponStats::stock(Weapon::ALL[index]);
            index += 1;
        }
        Self(all)
    };

    /// Quake III's numbers for a mode.
    pub fn stock(game_type: GameType) -> Self {
        let mut weapons = Self::STOCK;
        if game_type == GameType::TeamDeathmatch {
            weapons[Weapon::Machinegun].damage = 5;
        }
        weapons
    }

    /// Every weapon's numbers, to change them all alike.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut WeaponStats> {
        self.0.iter_mut()
    }

    /// What differs from the mode's [stock](Self::stock) numbers, each after its weapon's number, as in
    /// `7.refire=1250 7.damage=80`. This is [`cs::WEAPONS`](crate::cs).
    pub fn to_text(&self, game_type: GameType) -> String {
        let stock = Self::stock(game_type);
        let mut settings = Vec::new();
        for (number, (stats, stock)) in self.0.iter().zip(&stock.0).enumerate() {
            settings.extend(stats.settings_over(stock).map(|setting| format!("{number}.{setting}")));
        }
        settings.join(" ")
    }

    /// Reads what [`to_text`](Self::to_text) wrote. Whatever the text is, the numbers are within their limits.
    pub fn from_text(text: &str, game_type: GameType) -> Self {
        let mut weapons = Self::stock(game_type);
        for (number, setting) in text.split(' ').filter_map(|word| word.split_once('.')) {
            if let Some(stats) = number.parse().ok().and_then(|number: usize| weapons.0.get_mut(number)) {
                stats.apply(setting);
            }
        }
        weapons
    }

    /// Brings every number within its limits, and tells of those that were not.
    pub fn limit(&mut self) -> Vec<OutOfRange> {
        let mut faults = Vec::new();
        self.iter_mut().for_each(|stats| stats.limit_fields(&mut faults));
        faults
    }

    /// The names of the numbers that a stock client would get wrong, each once. It predicts a weapon's timing, and
    /// draws the shotgun's pattern and the lightning's beam by itself. Of the rest it knows nothing.
    pub fn unknown_to_stock_clients(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for &weapon in Weapon::ALL {
            for field in self[weapon].differing_from(&Self::STOCK[weapon]) {
                let is_known_to_clients = matches!(
                    (weapon, field.name),
                    (_, "refire" | "lower_time" | "raise_time" | "empty_time")
                        | (Weapon::Shotgun, "pellets" | "spread" | "range")
                        | (Weapon::Lightning, "range")
                );
                if is_known_to_clients && !names.contains(&field.name) {
                    names.push(field.name);
                }
            }
        }
        names
    }
}

impl Default for Weapons {
    fn default() -> Self {
        Self::STOCK
    }
}

impl Index<Weapon> for Weapons {
    type Output = WeaponStats;

    fn index(&self, weapon: Weapon) -> &WeaponStats {
        &self.0[weapon.index()]
    }
}

impl IndexMut<Weapon> for Weapons {
    fn index_mut(&mut self, weapon: Weapon) -> &mut WeaponStats {
        &mut self.0[weapon.index()]
    }
}

impl serde::Serialize for Weapons {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_text(GameType::FreeForAll).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Weapons {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::from_text(&text, GameType::FreeForAll))
    }
}
