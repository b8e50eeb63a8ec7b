//! The meaning of a player state's `stats` and `persistent`.

use fragbox_abi::PlayerState;

use crate::Dialect;

/// Added to [`Persistent::Rank`] when the place is shared.
pub const RANK_TIED: i32 = 0x4000;

/// A number that a respawn resets.
#[doc(alias = "statIndex_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stat {
    /// Zero or less when dead.
    Health,
    /// The index of the item held.
    HoldableItem,
    /// The index of the rune held.
    Rune,
    /// A bit for each weapon owned.
    Weapons,
    /// Points of armor.
    Armor,
    /// Where a dead player looks.
    DeadYaw,
    /// A bit for each of the first 16 clients that wants to leave the intermission.
    ClientsReady,
    /// The handicap.
    MaxHealth,
}

impl Stat {
    /// Its slot in `stats`.
    #[inline]
    pub const fn index(self, dialect: Dialect) -> usize {
        match (dialect, self) {
            (Dialect::Baseoa, _) | (_, Self::Health | Self::HoldableItem) => self as usize,
            // Quake III's cgame has no runes, so its later stats each come one sooner. It never reads slot 7.
            (Dialect::Baseq3, Self::Rune) => 7,
            (Dialect::Baseq3, _) => self as usize - 1,
        }
    }
}

/// A number of a mod's own in the player state: the player's cgame is sent it and can predict it, and a respawn makes
/// it 0. There are eight, which the mods of a module must share out.
///
/// ```ignore
/// const SINCE_JUMP: ModStat = ModStat::new(0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModStat(usize);

impl ModStat {
    /// Neither dialect uses the `stats` from this one on.
    const FIRST: usize = 8;

    /// One of those numbered 0 to 7.
    pub const fn new(number: usize) -> Self {
        assert!(number < 8, "a ModStat is numbered from 0 to 7");
        Self(Self::FIRST + number)
    }

    /// Its value for a player. It is an `i16` because no more bits are sent.
    pub fn get(self, player: &PlayerState) -> i16 {
        player.stats[self.0] as i16
    }

    /// Sets it.
    pub fn set(self, player: &mut PlayerState, value: i16) {
        player.stats[self.0] = value.into();
    }
}

numbered! {
    /// A number that outlasts a respawn.
    Persistent {
        Score,
        /// Rising plays the hit sound, and falling that for hitting a team-mate.
        Hits,
        /// The place, from 0; in team games 0 if red leads, 1 if blue does and 2 for a tie.
        Rank,
        Team,
        /// A change tells the cgame of a respawn.
        SpawnCount,
        /// [`PlayerEvents`](crate::PlayerEvents).
        PlayerEvents,
        /// Who last did damage to the player.
        Attacker,
        /// The last victim's health, shifted by 8, and armor.
        VictimArmor,
        Deaths, Impressive, Excellent, Defends, Assists, GauntletFrags, Captures,
    }
}
