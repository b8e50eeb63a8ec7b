//! Damage, death, and what is awarded for them.

mod awards;
mod challenges;
mod corpse;
mod damage;
mod death;
mod splash;

pub use awards::Award;
#[doc(hidden)]
pub use corpse::Corpse;
pub(crate) use corpse::Corpses;
pub(crate) use damage::knock_back;
pub(crate) use death::DEATHS;

use crate::prelude::*;

bitflags::bitflags! {
    /// What is special about a hit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DamageFlags: u8 {
        /// It is the blast of an explosion, which a battle suit stops.
        const SPLASH = 1;
        /// Armor does not help.
        const IGNORES_ARMOR = 2;
        /// Nor does being a team-mate.
        const IGNORES_TEAM = 4;
        /// Nor does being a team-mate, a god or newly spawned.
        const IGNORES_PROTECTION = 8;
        /// It pushes a player, and does no harm.
        const ONLY_PUSHES = 16;
    }
}

/// One blow. [`Game::damage`] deals it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// What is hit.
    pub target: EntityNum,
    /// The player who is to blame; `None` for the world.
    pub attacker: Option<ClientNum>,
    /// The missile, door or trigger that does it, if it is not the attacker.
    pub inflictor: Option<EntityNum>,
    /// Where it pushes, at any length; `None` does not push.
    pub direction: Option<Vec3>,
    /// In points of health.
    pub damage: i32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
    /// What is special about it.
    pub flags: DamageFlags,
}

impl Hit {
    /// A plain hit by the world, which does not push.
    pub fn new(target: EntityNum, damage: i32, means: MeansOfDeath) -> Self {
        Self { target, attacker: None, inflictor: None, direction: None, damage, means, flags: DamageFlags::empty() }
    }

    /// A hit that nobody survives.
    pub fn fatal(target: EntityNum, means: MeansOfDeath) -> Self {
        Self { flags: DamageFlags::IGNORES_PROTECTION, ..Self::new(target, 100_000, means) }
    }
}

/// An explosion. [`Game::blast`] sets it off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blast {
    /// Its centre.
    pub origin: Vec3,
    /// The player who is to blame; `None` for the world.
    pub attacker: Option<ClientNum>,
    /// At the centre.
    pub damage: i32,
    /// Where the damage has fallen to nothing.
    pub radius: f32,
    /// What has been hit directly, and is not hit again.
    pub spared: Option<EntityNum>,
    /// What the obituary blames.
    pub means: MeansOfDeath,
}
