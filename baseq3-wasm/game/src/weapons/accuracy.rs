//! Counting shots and hits.

use std::collections::BTreeMap;

use crate::prelude::*;

/// Shots, and how many of them hit an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Pulls of the trigger.
    pub shots: i32,
    /// A shot hits once, however many enemies it reaches.
    pub hits: i32,
}

/// A player's [`Tally`] with each weapon.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Accuracy(BTreeMap<Weapon, Tally>);

impl Accuracy {
    /// The tally with one weapon.
    pub fn with(&self, weapon: Weapon) -> Tally {
        self.0.get(&weapon).copied().unwrap_or_default()
    }

    /// The percentage of all shots that hit.
    pub fn percent(&self) -> i32 {
        let sum = |part: fn(&Tally) -> i32| self.0.values().map(|tally| i64::from(part(tally))).sum::<i64>();
        (sum(|tally| tally.hits) * 100 / sum(|tally| tally.shots).max(1)) as i32
    }

    /// Counts a shot. Those of the gauntlet and the grapple are not aimed, and do not count.
    pub fn count_shot(&mut self, weapon: Weapon) {
        if !matches!(weapon, Weapon::Gauntlet | Weapon::GrapplingHook) {
            self.0.entry(weapon).or_default().shots += 1;
        }
    }

    /// Counts a hit.
    pub fn count_hit(&mut self, weapon: Weapon) {
        self.0.entry(weapon).or_default().hits += 1;
    }
}
