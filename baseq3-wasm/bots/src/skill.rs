//! What a skill level means.

use serde::{Deserialize, Serialize};

/// How well a bot plays, from 1 to 5. Fractions lie between their neighbours.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Skill(f32);

impl From<f32> for Skill {
    /// A level out of range becomes the nearest in range.
    fn from(level: f32) -> Self {
        Self(if level.is_nan() { 1.0 } else { level.clamp(1.0, 5.0) })
    }
}

impl Default for Skill {
    fn default() -> Self {
        Self(3.0)
    }
}

impl Skill {
    /// From 1 to 5.
    pub fn level(self) -> f32 {
        self.0
    }

    /// The most health that the bot has, which also scales the damage that it does.
    pub fn handicap(self) -> i32 {
        [50, 70, 90, 100, 100][self.0 as usize - 1]
    }

    fn pick(self, by_level: [f32; 5]) -> f32 {
        let below = (self.0 as usize).min(4) - 1;
        by_level[below] + (by_level[below + 1] - by_level[below]) * (self.0 - 1.0 - below as f32)
    }

    /// From first seeing an enemy to acting on it.
    pub(crate) fn reaction_millis(self) -> i32 {
        self.pick([900.0, 600.0, 350.0, 250.0, 150.0]) as i32
    }

    /// The cosine of half the field of view, which goes from 100 to 160 degrees.
    pub(crate) fn sight_cosine(self) -> f32 {
        self.pick([0.64, 0.57, 0.42, 0.3, 0.17])
    }

    /// In degrees a second.
    pub(crate) fn turn_rate(self) -> f32 {
        self.pick([220.0, 320.0, 480.0, 700.0, 1000.0])
    }

    /// How far the aim wanders from its mark, as a part of the distance.
    pub(crate) fn wobble(self) -> f32 {
        self.pick([0.13, 0.085, 0.05, 0.03, 0.012])
    }

    /// The seconds that it takes to notice that an enemy has changed course.
    pub(crate) fn tracking_lag(self) -> f32 {
        self.pick([0.4, 0.28, 0.18, 0.12, 0.07])
    }

    /// How much of the right lead it gives a missile.
    pub(crate) fn lead(self) -> f32 {
        self.pick([0.3, 0.6, 0.85, 0.9, 0.9])
    }

    /// How much of the time it sidesteps in a fight.
    pub(crate) fn agility(self) -> f32 {
        self.pick([0.25, 0.55, 0.85, 1.0, 1.0])
    }
}
