//! Weapons, as far as the client predicts them.

use crate::{Dialect, WeaponStats};

numbered! {
    /// A weapon. Its number is also its slot in `ammo` and its bit in [`Stat::Weapons`](crate::Stat::Weapons).
    #[doc(alias = "weapon_t")]
    Weapon {
        None, Gauntlet, Machinegun, Shotgun, GrenadeLauncher, RocketLauncher, Lightning, Railgun, Plasmagun, Bfg,
        GrapplingHook, Nailgun, ProxLauncher, Chaingun,
    }
}

numbered! {
    /// What the weapon in hand is doing.
    WeaponState { Ready, Raising, Dropping, Firing, }
}

impl Weapon {
    /// The weapons that a dialect's cgame knows, without [`Weapon::None`].
    pub fn all(dialect: Dialect) -> impl DoubleEndedIterator<Item = Self> + Clone {
        Self::ALL[1..].iter().copied().filter(move |weapon| weapon.exists_in(dialect))
    }

    /// Whether the dialect's cgame knows it. One that does not disconnects with an error on seeing it.
    pub const fn exists_in(self, dialect: Dialect) -> bool {
        dialect.has_team_arena() || self.raw() <= Self::GrapplingHook.raw()
    }

    /// Its bit in [`Stat::Weapons`](crate::Stat::Weapons).
    pub const fn bit(self) -> i32 {
        1 << self.raw()
    }

    /// Milliseconds from one shot to the next in Quake III, without haste. A mod may have [others](crate::Weapons).
    pub const fn refire_time(self) -> i32 {
        WeaponStats::stock(self).refire
    }
}
