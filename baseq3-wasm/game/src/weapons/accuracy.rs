//! Counting shots and hits.

use crate::prelude::*;

/// Shots, and how many of them hit an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Tally {
    /// Pulls of the trigger.
    pub shots: i32,
    /// A shot hits once, however many enemies it reaches.
    pub hits: i32,
}

// There are many of these, so they are saved without the names of their fields.
impl From<[i32; 2]> for Tally {
    fn from([shots, hits]: [i32; 2]) -> Self {
        Self { shots, hits }
    }
}

impl From<Tally> for [i32; 2] {
    fn from(tally: Tally) -> Self {
        [tally.shots, tally.hits]
    }
}

/// A player's [`Tally`] with each weapon.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Accuracy([Tally; 16]);

impl Accuracy {
    /// The tally with one weapon.
    pub fn with(&self, weapon: Weapon) -> Tally {
        self.0[weapon.index()]
    }

    /// The percentage of all shots that hit.
    pub fn percent(&self) -> i32 {
        let sum = |part: fn(&Tally) -> i32| self.0.iter().map(|tally| i64::from(part(tally))).sum::<i64>();
        (sum(|tally| tally.hits) * 100 / sum(|tally| tally.shots).max(1)) as i32
    }

    /// Counts a shot. Those of the gauntlet and the grapple are not aimed, and do not count.
    pub fn count_shot(&mut self, weapon: Weapon) {
        self.0[weapon.index()].shots += i32::from(!matches!(weapon, Weapon::Gauntlet | Weapon::GrapplingHook));
    }

    /// Counts a hit.
    pub fn count_hit(&mut self, weapon: Weapon) {
        self.0[weapon.index()].hits += 1;
    }
}
