//! Armor in three tiers. A better tier takes more of each hit.

use baseq3_rules::prelude::*;
use baseq3_rules::{Dialect, Item};
use fragbox_abi::PlayerState;

use crate::ARMOR_TIER;

const MOST_POINTS: i32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// From shards alone.
    Green,
    Yellow,
    Red,
}

impl Tier {
    const ALL: [Self; 3] = [Self::Green, Self::Yellow, Self::Red];

    /// The percentage of a hit that it takes.
    pub fn protection(self) -> i32 {
        match self {
            Self::Green => 50,
            Self::Yellow => 66,
            Self::Red => 75,
        }
    }

    pub fn put_on(self, player: &mut PlayerState) {
        ARMOR_TIER.set(player, self as i16);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Armor {
    pub tier: Tier,
    pub points: i32,
}

impl Armor {
    pub fn of(player: &PlayerState, dialect: Dialect) -> Self {
        let points = player.armor(dialect);
        let worn = Tier::ALL.get(ARMOR_TIER.get(player) as usize).copied().unwrap_or(Tier::Green);
        Self { tier: if points > 0 { worn } else { Tier::Green }, points }
    }

    fn worth(self) -> i32 {
        self.points * self.tier.protection()
    }

    /// What it becomes with an item of armor; `None` if that would be no better, so that the item stays where it is.
    /// The old points count for what they are worth in the new tier.
    pub fn with(self, item: Item) -> Option<Self> {
        let (tier, points, most) = match item {
            Item::HeavyArmor => (Tier::Red, 150, MOST_POINTS),
            Item::Armor => (Tier::Yellow, 100, 150),
            _ => (self.tier, item.quantity(), MOST_POINTS),
        };
        let new = Self { tier, points: (self.worth() / tier.protection() + points).min(most) };
        (new.worth() > self.worth()).then_some(new)
    }
}
