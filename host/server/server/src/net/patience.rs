//! How long a client that is not playing may hold its slot.

use std::time::Duration;

/// A client answers its `connectResponse` at once, and again each second.
const FIRST_WORD: Duration = Duration::from_secs(10);
/// The least time that a client gets for loading a map, whatever `sv_timeout` is.
const LOADING: Duration = Duration::from_secs(120);
/// The server sees nothing of a download over HTTP, which clients can be told to make while they stay connected.
const UNSEEN_DOWNLOAD: Duration = Duration::from_secs(3600);

/// How long a client that never answered must have been silent before a newcomer to a full server gets its slot.
/// One that missed the `connectResponse` asks again after three seconds.
const YIELDS_IF_MUTE: Duration = Duration::from_secs(4);
/// The same for one that has answered and never played. A stock client is silent while it loads.
const YIELDS_IF_LOADING: Duration = Duration::from_secs(30);

/// The furthest that a client has ever come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reached {
    Handshake,
    Message,
    World,
}

/// Why a client has to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overdue {
    Silent,
    /// It speaks, and gets no nearer to playing.
    Loitering,
}

pub struct Patience {
    reached: Reached,
    last_heard: Duration,
    /// When it was last in the game, or got nearer to being in it.
    last_progress: Duration,
}

impl Patience {
    pub fn new(now: Duration) -> Self {
        Self { reached: Reached::Handshake, last_heard: now, last_progress: now }
    }

    pub fn note_repeated_handshake(&mut self, now: Duration) {
        self.last_heard = now;
    }

    pub fn note_message(&mut self, now: Duration) {
        self.reached = self.reached.max(Reached::Message);
        self.last_heard = now;
    }

    pub fn note_progress(&mut self, now: Duration) {
        self.last_progress = now;
    }

    pub fn note_playing(&mut self, now: Duration) {
        self.reached = Reached::World;
        self.last_progress = now;
    }

    /// `timeout` is `sv_timeout`.
    pub fn overdue(&self, now: Duration, timeout: Duration, may_download_unseen: bool) -> Option<Overdue> {
        let silence = if self.reached == Reached::Handshake { timeout.min(FIRST_WORD) } else { timeout };
        let loitering = timeout.max(if may_download_unseen { UNSEEN_DOWNLOAD } else { LOADING });
        if now > self.last_heard + silence {
            Some(Overdue::Silent)
        } else if now > self.last_progress + loitering {
            Some(Overdue::Loitering)
        } else {
            None
        }
    }

    /// Since when it has been silent, if that is long enough to give its slot to somebody who is waiting.
    pub fn yields_since(&self, now: Duration) -> Option<Duration> {
        let silence = match self.reached {
            Reached::Handshake => YIELDS_IF_MUTE,
            Reached::Message => YIELDS_IF_LOADING,
            Reached::World => return None,
        };
        (now > self.last_heard + silence).then_some(self.last_heard)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_gets_more_time_the_further_it_has_come() {
        let at = Duration::from_secs;
        let verdict = |it: &Patience, now| (it.overdue(at(now), at(200), false), it.yields_since(at(now)).is_some());
        let mut patience = Patience::new(at(0));
        assert_eq!(
            [3, 5, 11].map(|now| verdict(&patience, now)),
            [(None, false), (None, true), (Some(Overdue::Silent), true)]
        );
        patience.note_message(at(1));
        assert_eq!([11, 32].map(|now| verdict(&patience, now)), [(None, false), (None, true)]);
        patience.note_message(at(200));
        assert_eq!(verdict(&patience, 201), (Some(Overdue::Loitering), false));
        assert_eq!(patience.overdue(at(201), at(200), true), None);
        patience.note_playing(at(201));
        assert_eq!([399, 401].map(|now| verdict(&patience, now)), [(None, false), (Some(Overdue::Silent), false)]);
    }
}
