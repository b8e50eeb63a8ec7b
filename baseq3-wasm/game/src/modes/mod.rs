//! What is played for, and how a match goes from its warm-up to the next map.

mod domination;
mod elimination;
mod flag_bonuses;
mod flags;
mod intermission;
mod limits;
mod overlay;
mod pause;
mod podium;
mod rounds;
mod rules;
mod scoreboard;
mod scores;
mod stock_clients;
mod teams;
mod tournament;
mod warmup;

pub(crate) use domination::Domination;
pub(crate) use elimination::Elimination;
#[doc(hidden)]
pub use flag_bonuses::FlagDeeds;
pub use flags::{FlagAction, FlagPlay, FlagStatus, Flags};
pub use limits::{Limit, Overtime};
#[doc(hidden)]
pub use overlay::Location;
pub(crate) use pause::Pause;
#[doc(hidden)]
pub use podium::Figure;
pub use rounds::{Round, RoundStage, Rounds, Winner};
pub use rules::Rules;
pub(crate) use scoreboard::spaced;
pub use scores::Standings;
pub(crate) use stock_clients::Notices;

use crate::prelude::*;

/// A side as a sentence starts with it.
fn title_case(team: Team) -> &'static str {
    if team == Team::Red { "Red" } else { "Blue" }
}

/// How far a match has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// A warm-up that lasts until there are enough players.
    Waiting,
    /// A warm-up that ends with a restart.
    Countdown {
        /// When.
        until: i32,
    },
    /// The warm-up is over, and the host has been asked to restart the level.
    Restarting,
    /// It counts.
    #[default]
    Playing,
    /// A limit has been hit. The players have a moment to see how.
    Decided {
        /// When.
        at: i32,
    },
    /// Everybody looks at the scores.
    Intermission {
        /// From when.
        since: i32,
        /// From when somebody has wanted to go on.
        ready_since: Option<i32>,
    },
    /// The host has been asked for the next level.
    Leaving {
        /// When.
        at: i32,
    },
}

impl Phase {
    /// Whether scores do not count yet.
    pub fn is_warmup(self) -> bool {
        matches!(self, Self::Waiting | Self::Countdown { .. } | Self::Restarting)
    }

    /// Whether the players have left the field.
    pub fn is_intermission(self) -> bool {
        matches!(self, Self::Intermission { .. } | Self::Leaving { .. })
    }

    /// Whether the result stands.
    pub fn is_over(self) -> bool {
        self.is_intermission() || matches!(self, Self::Decided { .. })
    }
}

impl Game {
    pub(crate) fn run_phase(&mut self) {
        match self.phase {
            Phase::Waiting | Phase::Countdown { .. } | Phase::Playing => {
                self.fill_duel();
                self.run_warmup();
                self.check_limits();
            }
            Phase::Restarting => {}
            Phase::Decided { at } => self.begin_intermission_when_due(at),
            Phase::Intermission { since, ready_since } => self.run_intermission(since, ready_since),
            Phase::Leaving { at } => self.restart_if_stranded(at),
        }
    }
}
