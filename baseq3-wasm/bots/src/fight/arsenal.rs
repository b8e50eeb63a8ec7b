//! What bots know about weapons.

use baseq3_rules::prelude::*;
use baseq3_rules::{Weapon, WeaponStats};

use crate::Instinct;
use crate::body::Body;

/// The distances at which [`Traits::merit`] is given.
const RANGES: [f32; 6] = [0.0, 150.0, 300.0, 700.0, 1000.0, 2500.0];

pub(crate) struct Traits {
    /// How good it is at each of the [`RANGES`].
    merit: [f32; 6],
    /// The speed of its missile, if it has one.
    pub speed: Option<f32>,
    /// Whether that missile falls.
    pub lobbed: bool,
    /// The radius of its blast.
    pub splash: f32,
    /// Beyond this, a shot is wasted.
    pub reach: f32,
    /// The distance to fight at.
    pub comfort: f32,
    /// The ammunition that is enough.
    pub plenty: i32,
}

pub(crate) fn traits(weapon: Weapon) -> Traits {
    let gun = |merit, reach, comfort, plenty| Traits {
        merit,
        speed: None,
        lobbed: false,
        splash: 0.0,
        reach,
        comfort,
        plenty,
    };
    let missile = |speed, splash, gun| Traits { speed: Some(speed), splash, ..gun };
    match weapon {
        Weapon::Gauntlet => gun([15.0, 2.0, 1.0, 1.0, 1.0, 1.0], 90.0, 0.0, 0),
        Weapon::Machinegun => gun([35.0, 35.0, 33.0, 28.0, 25.0, 15.0], 2500.0, 300.0, 100),
        Weapon::Shotgun => gun([95.0, 85.0, 55.0, 18.0, 8.0, 2.0], 1100.0, 120.0, 15),
        Weapon::Lightning => gun([95.0, 95.0, 90.0, 70.0, 0.0, 0.0], 770.0, 300.0, 120),
        Weapon::Railgun => gun([40.0, 45.0, 55.0, 72.0, 80.0, 80.0], 8000.0, 700.0, 15),
        Weapon::Chaingun => gun([100.0, 100.0, 85.0, 50.0, 35.0, 12.0], 2000.0, 250.0, 150),
        Weapon::RocketLauncher => missile(900.0, 120.0, gun([0.0, 30.0, 100.0, 55.0, 28.0, 6.0], 2500.0, 320.0, 15)),
        Weapon::Plasmagun => missile(2000.0, 20.0, gun([85.0, 95.0, 85.0, 48.0, 28.0, 8.0], 2000.0, 250.0, 100)),
        Weapon::Bfg => missile(2000.0, 120.0, gun([0.0, 30.0, 150.0, 140.0, 120.0, 60.0], 4000.0, 450.0, 30)),
        Weapon::Nailgun => missile(1400.0, 0.0, gun([100.0, 95.0, 65.0, 25.0, 10.0, 2.0], 1200.0, 150.0, 15)),
        Weapon::GrenadeLauncher => {
            Traits { lobbed: true, ..missile(700.0, 150.0, gun([0.0, 3.0, 42.0, 10.0, 0.0, 0.0], 650.0, 340.0, 10)) }
        }
        Weapon::None | Weapon::GrapplingHook | Weapon::ProxLauncher => gun([0.0; 6], 0.0, 300.0, 0),
    }
}

/// The traits of the weapon in a bot's hand, with what a mod has made of its speed, its blast and its range.
pub(crate) fn in_hand(body: &Body) -> Traits {
    let weapon = body.state.weapon();
    let usual = traits(weapon);
    let Some(bot) = body.entity.client() else { return usual };
    let (stock, actual) = (WeaponStats::stock(weapon), body.scene.arena.weapon_stats(bot, weapon));
    let speed = usual.speed.map(|speed| (speed + actual.speed - stock.speed).max(1.0));
    let flight = speed.map_or(f32::INFINITY, |speed| speed * actual.fuse as f32 / 1000.0);
    Traits {
        speed,
        splash: (usual.splash + actual.splash_radius - stock.splash_radius).max(0.0),
        reach: usual.reach.min(actual.range + usual.reach - stock.range.min(usual.reach)).min(flight),
        ..usual
    }
}

impl Traits {
    /// Those of a monster's attack.
    pub fn of_attack(instinct: &Instinct) -> Self {
        let Instinct { missile_speed: speed, lobbed, splash, reach, .. } = *instinct;
        Self { speed, lobbed, splash, reach, ..traits(Weapon::None) }
    }

    fn merit_at(&self, distance: f32) -> f32 {
        let beyond = RANGES.iter().position(|&range| range > distance).unwrap_or(RANGES.len() - 1).max(1);
        let part = ((distance - RANGES[beyond - 1]) / (RANGES[beyond] - RANGES[beyond - 1])).min(1.0);
        let merit = self.merit[beyond - 1] + (self.merit[beyond] - self.merit[beyond - 1]) * part;
        if distance > self.reach { merit.min(1.0) } else { merit }
    }

    /// How good it is at the distances at which most fights happen.
    pub fn worth(&self) -> f32 {
        self.merit[2].max(self.merit[3])
    }
}

fn loaded<'a>(body: &'a Body) -> impl Iterator<Item = Weapon> + 'a {
    let dialect = body.scene.dialect;
    Weapon::all(dialect).filter(move |&weapon| body.state.has_weapon(dialect, weapon) && body.state.ammo(weapon) != 0)
}

/// The [`Traits::worth`] of the best weapon that a bot can fire.
pub(crate) fn firepower(body: &Body) -> f32 {
    loaded(body).map(|weapon| traits(weapon).worth()).fold(0.0, f32::max)
}

/// The weapon for a fight at a distance. Changing takes time, so the one in hand is favoured.
pub(crate) fn choose(body: &Body, distance: f32, held: Weapon) -> Weapon {
    let merit = |weapon| traits(weapon).merit_at(distance) * if weapon == held { 1.4 } else { 1.0 };
    loaded(body).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(held)
}
