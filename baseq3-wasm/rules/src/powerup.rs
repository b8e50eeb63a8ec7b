//! What a player can carry besides weapons.

use crate::Team;

numbered! {
    /// A slot of `powerups`: a timed powerup, a flag or a rune.
    #[doc(alias = "powerup_t")]
    Powerup {
        Quad = 1, BattleSuit, Haste, Invisibility, Regeneration, Flight, RedFlag, BlueFlag, NeutralFlag,
        Scout, Guard, Doubler, AmmoRegen, Invulnerability,
    }
}

numbered! {
    /// An item that is kept until the player uses it.
    Holdable { Teleporter = 1, Medkit, Kamikaze, Portal, Invulnerability, }
}

impl Powerup {
    /// The three flags.
    pub const FLAGS: [Self; 3] = [Self::RedFlag, Self::BlueFlag, Self::NeutralFlag];

    /// Its bit in an entity's `powerups`.
    pub const fn bit(self) -> i32 {
        1 << self.raw()
    }

    /// Whose flag it is, if it is one. The neutral flag is [`Team::Free`]'s.
    pub const fn flag_team(self) -> Option<Team> {
        match self {
            Self::RedFlag => Some(Team::Red),
            Self::BlueFlag => Some(Team::Blue),
            Self::NeutralFlag => Some(Team::Free),
            _ => None,
        }
    }
}
