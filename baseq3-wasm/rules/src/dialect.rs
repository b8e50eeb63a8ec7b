//! The two stock cgames, which disagree on a few numbers.

use serde::{Deserialize, Serialize};

/// Which stock cgame the game speaks to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dialect {
    /// Quake III Arena, as in ioquake3 1.36.
    #[default]
    Baseq3,
    /// OpenArena 0.8.8, which has Team Arena's weapons, items and modes as well.
    Baseoa,
}

impl Dialect {
    /// Both dialects.
    pub const ALL: [Self; 2] = [Self::Baseq3, Self::Baseoa];

    /// The value of `g_dialect` and of `gamename`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Baseq3 => "baseq3",
            Self::Baseoa => "baseoa",
        }
    }

    /// The dialect with this [`name`](Self::name), in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// What the cgame demands in [`cs::GAME_VERSION`](crate::cs::GAME_VERSION).
    pub const fn game_version(self) -> &'static str {
        match self {
            Self::Baseq3 => "baseq3-1",
            Self::Baseoa => "baseoa-1",
        }
    }

    /// The default of `pmove_msec`.
    pub const fn default_move_msec(self) -> i32 {
        match self {
            Self::Baseq3 => 8,
            Self::Baseoa => 11,
        }
    }

    /// Whether the cgame knows Team Arena's weapons, items, events and modes.
    pub const fn has_team_arena(self) -> bool {
        matches!(self, Self::Baseoa)
    }
}
