//! Whether a client has had its gamestate.
//!
//! No gamestate is ever pushed or acknowledged. A client that lacks one gives itself away by an old server id, and
//! is sent one in reply. Whether one was lost or is still under way shows by which message the client acknowledges.

use std::time::Duration;

/// Longer than any round trip that can be played on.
const SURELY_ARRIVED: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gamestate {
    /// The client's next message prompts it.
    #[default]
    Owed,
    /// The same after `donedl`, when the client may have this map's id already.
    OwedAgain,
    /// It went in this message.
    Sent(i32),
    /// It went in this message, to a client whose id may not show a loss. So no later message follows until the client
    /// has acknowledged this very one. (`ioq3ded` leaves such a client waiting for ever.)
    Unconfirmed { message: i32, under_way_at: Duration },
}

impl Gamestate {
    pub fn note_sent(&mut self, message: i32, now: Duration) {
        *self = match self {
            Self::Owed | Self::Sent(_) => Self::Sent(message),
            Self::OwedAgain | Self::Unconfirmed { .. } => Self::Unconfirmed { message, under_way_at: now },
        };
    }

    /// Takes the number that a client acknowledges. `is_leaving` is whether fragments still wait for its rate.
    pub fn note_acknowledged(&mut self, acknowledged: i32, is_leaving: bool, now: Duration) {
        let Self::Unconfirmed { message, under_way_at } = self else { return };
        if acknowledged >= *message {
            *self = Self::Sent(*message);
        } else if is_leaving {
            *under_way_at = now;
        } else if now > *under_way_at + SURELY_ARRIVED {
            *self = Self::OwedAgain;
        }
    }

    /// Whether to send one in reply to a message.
    pub fn is_due(self, acknowledged: i32, has_this_map: bool) -> bool {
        match self {
            Self::Owed | Self::OwedAgain => true,
            Self::Sent(message) => !has_this_map && acknowledged > message,
            Self::Unconfirmed { .. } => false,
        }
    }

    pub fn is_unconfirmed(self) -> bool {
        matches!(self, Self::Unconfirmed { .. })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_gamestate_is_repeated_until_its_own_message_is_acknowledged() {
        let (mut state, at) = (Gamestate::OwedAgain, Duration::from_secs);
        state.note_sent(10, at(0));
        state.note_acknowledged(9, true, at(5));
        state.note_acknowledged(9, false, at(6));
        assert!(!state.is_due(9, true));
        state.note_acknowledged(9, false, at(8));
        assert!(state.is_due(9, true));
        state.note_sent(11, at(8));
        state.note_acknowledged(11, false, at(60));
        assert!(!state.is_due(12, true) && !state.is_unconfirmed());
    }
}
