//! How a game tells its cgame of the weapons, items and means of death that its mods have added.
//!
//! A stock client drops out on a number that it does not know. So every field that it reads holds a *stand-in*, and
//! which new thing is meant goes in fields that it never reads. A new weapon shares its stand-in's *slot*: its number,
//! its bit and its count of ammunition. One weapon is in a slot at a time, and the player's others for it wait.

use fragbox_abi::PlayerState;
use serde::{Deserialize, Serialize};

use crate::{Weapon, cs};

/// How many new weapons a level can have. A [`Holster`] has three bits for each.
pub const MAX_WEAPONS: usize = 10;
/// How many new things it can have, with those.
pub const MAX_THINGS: usize = cs::FIRST_FREE - cs::THINGS;
/// The bits of a command's `weapon` that name a slot. The rest may say which [`Arm`] is wanted in it.
pub(crate) const SLOT_BITS: u8 = 15;

/// The keys of a thing's configstring, which is an info string. Any may be missing but the first.
pub mod key {
    /// Its name on the screen.
    pub const NAME: &str = "n";
    /// A weapon's stand-in, by its number.
    pub const SLOT: &str = "slot";
    /// A weapon's numbers, as [`Weapons::to_text`](crate::Weapons::to_text) writes them for that slot.
    pub const STATS: &str = "stats";
    /// A model file.
    pub const MODEL: &str = "model";
    /// That of a weapon's missile.
    pub const MISSILE: &str = "missile";
    /// A picture.
    pub const ICON: &str = "icon";
    /// The file for a weapon's shot, an item's pickup or a death.
    pub const SOUND: &str = "sound";
    /// What an obituary says between the victim and the killer.
    pub const DEED: &str = "deed";
    /// What it says after the victim if there is no killer.
    pub const ACCIDENT: &str = "accident";
}

/// A new thing's number on this level. Those of weapons come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ThingNum(u8);

impl ThingNum {
    /// Every number, in rising order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..MAX_THINGS as u8).map(Self)
    }

    /// Whether it is one of those that are kept for weapons.
    pub fn is_weapon(self) -> bool {
        self.index() < MAX_WEAPONS
    }

    /// The number as an index into a table.
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_THINGS
    }

    /// The configstring that describes it.
    pub fn configstring(self) -> usize {
        cs::THINGS + self.index()
    }
}

/// Some new things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ThingSet(i32);

impl ThingSet {
    pub(crate) fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    pub(crate) fn bits(self) -> i32 {
        self.0
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this one.
    pub fn contains(self, thing: ThingNum) -> bool {
        self.0 >> thing.index() & 1 != 0
    }

    /// Adds one, or takes it out.
    pub fn set(&mut self, thing: ThingNum, is_in: bool) {
        self.0 = self.0 & !(1 << thing.index()) | i32::from(is_in) << thing.index();
    }

    /// Its members, in rising order.
    pub fn iter(self) -> impl Iterator<Item = ThingNum> + Clone {
        ThingNum::all().take_while(move |thing| self.0 >> thing.index() != 0).filter(move |&thing| self.contains(thing))
    }
}

impl FromIterator<ThingNum> for ThingSet {
    fn from_iter<I: IntoIterator<Item = ThingNum>>(things: I) -> Self {
        Self(things.into_iter().fold(0, |bits, thing| bits | 1 << thing.index()))
    }
}

/// A player's new weapons. It is kept in the last two counts of ammunition, which no dialect has a weapon for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holster {
    /// All that the player has.
    pub owned: ThingSet,
    /// Those of them that are in their slots.
    pub in_slots: ThingSet,
    /// Those of these whose stand-in the player has too.
    pub covering: ThingSet,
}

impl Holster {
    const FIRST_WORD: usize = Weapon::ALL.len();

    /// Reads a player's. It is empty if the counts [are no holster](Self::read).
    pub fn of(player: &PlayerState) -> Self {
        Self::read(player).unwrap_or_default()
    }

    /// `None` if something else has been written there, as it is when all counts of ammunition are filled.
    pub fn read(player: &PlayerState) -> Option<Self> {
        let word =
            |index: usize| Some(player.ammo[Self::FIRST_WORD + index]).filter(|word| (0..1 << 15).contains(word));
        let bits = word(0)? | word(1)? << 15;
        let [owned, in_slots, covering] = [0, 1, 2].map(|part| bits >> (part * MAX_WEAPONS) & ((1 << MAX_WEAPONS) - 1));
        let holster = Self { owned: ThingSet(owned), in_slots: ThingSet(in_slots), covering: ThingSet(covering) };
        (in_slots & !owned == 0 && covering & !in_slots == 0).then_some(holster)
    }

    /// Makes it the player's. A count is sent as 16 bits with a sign, so each carries 15.
    pub fn store(self, player: &mut PlayerState) {
        let bits = self.owned.0 | self.in_slots.0 << MAX_WEAPONS | self.covering.0 << (2 * MAX_WEAPONS);
        player.ammo[Self::FIRST_WORD] = bits & 0x7fff;
        player.ammo[Self::FIRST_WORD + 1] = bits >> 15;
    }
}

/// One of the weapons that share a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Arm {
    /// The stock weapon whose slot it is.
    pub slot: Weapon,
    /// `None` for that weapon itself.
    pub new: Option<ThingNum>,
}

impl Arm {
    /// The `weapon` of a command that asks for it.
    pub fn to_command(self) -> u8 {
        self.slot as u8 | self.new.map_or(1, |new| new.0 + 2) << 4
    }

    /// `None` if the command asks only for a slot, as a stock client's do.
    pub fn from_command(weapon: u8) -> Option<Self> {
        let slot = Weapon::from_raw((weapon & SLOT_BITS).into())?;
        Some(Self { slot, new: (weapon >> 4).checked_sub(1)?.checked_sub(1).map(ThingNum) })
    }
}
