//! How a player died.

use serde::{Deserialize, Serialize};

use crate::Dialect;

macro_rules! means_of_death {
    ($($variant:ident $log_name:literal,)*) => {
        /// The cause of a hit, as obituaries and the log name it.
        #[doc(alias = "meansOfDeath_t")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum MeansOfDeath {
            $($variant,)*
        }

        impl MeansOfDeath {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a `Kill:` line.
            pub const fn log_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $log_name,)*
                }
            }
        }
    };
}

means_of_death! {
    Unknown "MOD_UNKNOWN",
    Shotgun "MOD_SHOTGUN",
    Gauntlet "MOD_GAUNTLET",
    Machinegun "MOD_MACHINEGUN",
    Grenade "MOD_GRENADE",
    GrenadeSplash "MOD_GRENADE_SPLASH",
    Rocket "MOD_ROCKET",
    RocketSplash "MOD_ROCKET_SPLASH",
    Plasma "MOD_PLASMA",
    PlasmaSplash "MOD_PLASMA_SPLASH",
    Railgun "MOD_RAILGUN",
    Lightning "MOD_LIGHTNING",
    Bfg "MOD_BFG",
    BfgSplash "MOD_BFG_SPLASH",
    Water "MOD_WATER",
    Slime "MOD_SLIME",
    Lava "MOD_LAVA",
    Crush "MOD_CRUSH",
    Telefrag "MOD_TELEFRAG",
    Falling "MOD_FALLING",
    Suicide "MOD_SUICIDE",
    TargetLaser "MOD_TARGET_LASER",
    TriggerHurt "MOD_TRIGGER_HURT",
    Nail "MOD_NAIL",
    Chaingun "MOD_CHAINGUN",
    ProximityMine "MOD_PROXIMITY_MINE",
    Kamikaze "MOD_KAMIKAZE",
    Juiced "MOD_JUICED",
    Grapple "MOD_GRAPPLE",
}

impl MeansOfDeath {
    /// Its number in an obituary and in the log. Those that the dialect lacks count as unknown.
    pub const fn raw(self, dialect: Dialect) -> i32 {
        match self {
            _ if dialect.has_team_arena() || (self as i32) < Self::Nail as i32 => self as i32,
            Self::Grapple => Self::Nail as i32,
            _ => Self::Unknown as i32,
        }
    }

    /// `None` if the dialect has no such number.
    pub fn from_raw(raw: i32, dialect: Dialect) -> Option<Self> {
        Self::ALL.iter().copied().find(|means| means.raw(dialect) == raw)
    }
}
