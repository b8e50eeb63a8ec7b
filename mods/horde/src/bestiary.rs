//! The monsters, and which of them come in each wave.

use baseq3::prelude::*;

const CLAWS: NewMeans = NewMeans::new("MOD_CLAWS", MeansOfDeath::Gauntlet)
    .obituary("was torn apart by", "was torn apart")
    .icon("icons/horde/claws");

const ACID: NewMeans = NewMeans::new("MOD_ACID", MeansOfDeath::Plasma)
    .obituary("was dissolved by", "dissolved")
    .icon("icons/horde/acid")
    .sound("sound/horde/sizzle.wav");

const SPIT: Ballistics = Ballistics { speed: 650.0, damage: 12, splash_damage: 0, ..Ballistics::PLASMA };

/// A breed, and what killing one is worth.
pub struct Species {
    /// The class of its entities.
    pub class: &'static str,
    pub breed: Breed,
    pub points: i32,
}

/// Quick and frail. It comes in numbers.
pub const GHOUL: Species = Species {
    class: "horde_ghoul",
    breed: Breed::new("Ghoul", "horde_ghoul").health(50).speed(270).melee(10, 700).kills_by(&CLAWS),
    points: 1,
};

/// It keeps its distance.
pub const SPITTER: Species = Species {
    class: "horde_spitter",
    breed: Breed::new("Spitter", "horde_spitter")
        .health(70)
        .speed(200)
        .missiles(SPIT, 1200)
        .holding(Weapon::None)
        .kills_by(&ACID),
    points: 2,
};

/// Slow, and hard to stop.
pub const BRUTE: Species = Species {
    class: "horde_brute",
    breed: Breed::new("Brute", "horde_brute").health(350).speed(170).melee(40, 1300).kills_by(&CLAWS),
    points: 5,
};

pub const ALL: [&Species; 3] = [&GHOUL, &SPITTER, &BRUTE];

/// The monster that comes at a place in a wave's order. The first wave is all ghouls.
pub fn in_wave(wave: i32, place: i32) -> &'static Species {
    match (wave, place % 8) {
        (3.., 7) | (6.., 3) => &BRUTE,
        (2.., 2 | 5) => &SPITTER,
        _ => &GHOUL,
    }
}
