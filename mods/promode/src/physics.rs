//! Faster movement, and weapons that change at once.

use baseq3::prelude::*;
use mod_promode_shared::Moves;

#[derive(Default, Serialize, Deserialize)]
pub struct ProPhysics;

impl Mod for ProPhysics {
    fn rules(&self, rules: &mut Rules) {
        rules.physics.ground_acceleration = 15.0;
        rules.physics.ground_friction = 8.0;

        let weapons = &mut rules.weapons;
        for weapon in weapons.iter_mut() {
            weapon.lower_time = 0;
            weapon.raise_time = 0;
            weapon.empty_time = 100;
        }
        // With no time lost in changing, the weapons that hit at once would win every fight.
        weapons[Weapon::Machinegun].damage = 5;
        weapons[Weapon::Railgun].damage = 80;
        weapons[Weapon::Railgun].refire = 1250;
        weapons[Weapon::Shotgun].pellets = 16;
        weapons[Weapon::Shotgun].damage = 6;
        weapons[Weapon::GrenadeLauncher].refire = 600;
        weapons[Weapon::RocketLauncher].speed = 1000.0;
    }

    fn movement(&self, _: &Game, _: ClientNum, settings: &mut movement::Settings) {
        settings.hooks.add(&Moves);
    }
}
