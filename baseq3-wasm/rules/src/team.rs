//! Teams and game types.

use crate::{Dialect, Powerup};

numbered! {
    /// A side. Everybody who plays a game without teams is `Free`.
    #[doc(alias = "team_t")]
    Team { Free, Red, Blue, Spectator, }
}

numbered! {
    /// The value of `g_gametype`.
    #[doc(alias = "gametype_t")]
    GameType {
        FreeForAll, Tournament, SinglePlayer, TeamDeathmatch, CaptureTheFlag, OneFlag, Overload, Harvester,
        Elimination, CtfElimination, LastManStanding, DoubleDomination, Domination,
    }
}

impl Team {
    /// The two sides of a team game.
    pub const SIDES: [Self; 2] = [Self::Red, Self::Blue];

    /// Blue for red and red for blue; the others have no opponent.
    pub const fn opponent(self) -> Option<Self> {
        match self {
            Self::Red => Some(Self::Blue),
            Self::Blue => Some(Self::Red),
            Self::Free | Self::Spectator => None,
        }
    }

    /// The team's own flag; for `Free`, the neutral one.
    pub const fn flag(self) -> Option<Powerup> {
        match self {
            Self::Red => Some(Powerup::RedFlag),
            Self::Blue => Some(Powerup::BlueFlag),
            Self::Free => Some(Powerup::NeutralFlag),
            Self::Spectator => None,
        }
    }

    /// The name in messages and in the log.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Free => "FREE",
            Self::Red => "RED",
            Self::Blue => "BLUE",
            Self::Spectator => "SPECTATOR",
        }
    }
}

impl GameType {
    /// Whether red plays against blue.
    pub const fn has_teams(self) -> bool {
        self.raw() >= Self::TeamDeathmatch.raw() && !matches!(self, Self::LastManStanding)
    }

    /// Whether teams play for an objective and to the capture limit, not the frag limit.
    pub const fn has_bases(self) -> bool {
        self.has_teams() && !matches!(self, Self::TeamDeathmatch)
    }

    /// Whether it is one of OpenArena's modes that are played in rounds, with a load-out and no pickups.
    pub const fn has_rounds(self) -> bool {
        matches!(self, Self::Elimination | Self::CtfElimination | Self::LastManStanding)
    }

    /// Whether each team has a flag for the other to capture.
    pub const fn has_team_flags(self) -> bool {
        matches!(self, Self::CaptureTheFlag | Self::CtfElimination)
    }

    /// Whether the dialect's cgame can show it.
    pub const fn exists_in(self, dialect: Dialect) -> bool {
        dialect.has_team_arena() || self.raw() <= Self::CaptureTheFlag.raw()
    }
}
