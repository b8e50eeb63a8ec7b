//! How players move and what their weapons do, as numbers that a mod can change. These are Quake III's.
//!
//! The game sends what differs from them to the cgame, which predicts with the same numbers.

#[macro_use]
mod fields;
mod physics;
mod weapons;

pub use fields::OutOfRange;
pub use weapons::Weapons;

use crate::Weapon;

table! {
    /// How players move. Running speed and gravity are not here: they are in each player's state.
    ///
    /// An acceleration is the share of the wished speed that is gained in a second, and a friction the share of the
    /// present speed that is lost in one.
    pub struct Physics {
        /// On foot.
        ground_acceleration: f32 = 10.0, up to 1000;
        /// On ice, and while sliding from a blow.
        slick_acceleration: f32 = 1.0, up to 1000;
        /// In a jump or a fall.
        air_acceleration: f32 = 1.0, up to 1000;
        /// Swimming.
        water_acceleration: f32 = 4.0, up to 1000;
        /// With the powerup, and as a spectator.
        flight_acceleration: f32 = 8.0, up to 1000;
        /// On foot.
        ground_friction: f32 = 6.0, up to 1000;
        /// For each of the three levels of depth.
        water_friction: f32 = 1.0, up to 1000;
        /// With the powerup.
        flight_friction: f32 = 3.0, up to 1000;
        /// As a spectator.
        spectator_friction: f32 = 5.0, up to 1000;
        /// Friction in proportion to speed would never bring a player to a stop. So below this speed the ground brakes
        /// as hard as at this speed.
        stop_speed: f32 = 100.0, up to 10_000;
        /// The share of the running speed that is left to a player who crouches.
        crouch_speed: f32 = 0.25, up to 1;
        /// The same for one who wades.
        wade_speed: f32 = 5.0 / 6.0, up to 1;
        /// The same for one who swims.
        swim_speed: f32 = 0.5, up to 1;
        /// The upward speed of a jump, in units a second.
        jump_speed: f32 = crate::movement::JUMP_SPEED, up to 10_000;
        /// How fast a grapple pulls.
        grapple_speed: f32 = 800.0, up to 10_000;
        /// The highest ledge that a player walks up.
        step_height: f32 = crate::movement::STEP_HEIGHT, up to 256;
    }
}

table! {
    /// What one weapon does. Times are in milliseconds.
    pub struct WeaponStats {
        /// From one shot to the next, without haste.
        refire: i32 = 400, up to 15_000;
        /// How long it takes to put away.
        lower_time: i32 = 200, up to 15_000;
        /// How long it takes to bring up.
        raise_time: i32 = 250, up to 15_000;
        /// How long it is stuck after clicking empty.
        empty_time: i32 = 500, up to 15_000;
        /// Of each bullet, pellet or direct hit.
        damage: i32 = 0, up to 100_000;
        /// How many bullets, pellets or missiles make one shot.
        pellets: i32 = 1, up to 64;
        /// How far they may stray to a side, over 8192 units.
        spread: f32 = 0.0, up to 100_000;
        /// How far a shot that hits at once reaches.
        range: f32 = FAR, up to FAR;
        /// Of its missile, in units a second. A nail is up to 1800 faster.
        speed: f32 = 0.0, up to 100_000;
        /// When its missile explodes by itself.
        fuse: i32 = 10_000, up to 1_000_000;
        /// At the centre of the missile's blast; 0 for no blast.
        splash_damage: i32 = 0, up to 100_000;
        /// How far the blast reaches.
        splash_radius: f32 = 0.0, up to 100_000;
    }
}

/// Further than any map is wide.
const FAR: f32 = 131_072.0;

impl WeaponStats {
    /// Quake III's numbers for a weapon. In team deathmatch the machinegun does 5 damage; see [`Weapons::stock`].
    #[rustfmt::skip]
    pub const fn stock(weapon: Weapon) -> Self {
        let gun = Self::STOCK;
        let bomb = Self { damage: 100, splash_damage: 100, splash_radius: 120.0, ..gun };
        let grenade = Self { refire: 800, speed: 700.0, splash_radius: 150.0, ..bomb };
        match weapon {
            Weapon::None            => gun,
            Weapon::Gauntlet        => Self { refire:  400, damage:  50, range: 32.0, ..gun },
            Weapon::Machinegun      => Self { refire:  100, damage:   7, spread: 200.0, ..gun },
            Weapon::Shotgun         => Self { refire: 1000, damage:  10, spread: 700.0, pellets: 11, ..gun },
            Weapon::Lightning       => Self { refire:   50, damage:   8, range: 768.0, ..gun },
            Weapon::Railgun         => Self { refire: 1500, damage: 100, range: 8192.0, ..gun },
            Weapon::Chaingun        => Self { refire:   30, damage:   7, spread: 600.0, ..gun },
            Weapon::Nailgun         => Self { refire: 1000, damage:  20, speed: 555.0, spread: 500.0, pellets: 15, ..gun },
            Weapon::Plasmagun       => Self { refire:  100, damage:  20, speed: 2000.0, splash_damage: 15, splash_radius: 20.0, ..gun },
            Weapon::RocketLauncher  => Self { refire:  800, speed:  900.0, fuse: 15_000, ..bomb },
            Weapon::Bfg             => Self { refire:  200, speed: 2000.0, ..bomb },
            Weapon::GrenadeLauncher => Self { fuse: 2500, ..grenade },
            Weapon::ProxLauncher    => Self { fuse: 3000, damage: 0, ..grenade },
            Weapon::GrapplingHook   => Self { refire:  400, speed: 800.0, ..gun },
        }
    }
}
