//! Which of the host's calls a plugin needs, from which of its hooks it has written.

use fragbox_guest::plugin::Hooks;

macro_rules! interests {
    ($($($interest:ident),+ => $($hook:ident)|+;)*) => {
        /// One hook of [`Plugin`](crate::Plugin).
        #[derive(Clone, Copy)]
        pub(crate) enum Interest {
            $($($interest,)+)*
        }

        impl Interests {
            /// The host's calls that they come from.
            pub fn hooks(self) -> Hooks {
                let mut hooks = Hooks::empty();
                $(if $(self.has(Interest::$interest))||+ {
                    hooks |= $(Hooks::$hook)|+;
                })*
                hooks
            }
        }
    };
}

interests! {
    Frame, Spawned => FRAME;
    LevelStarted, LevelEnding => LEVEL;
    CountdownStarted, MatchStarted => LEVEL | CONFIGSTRING;
    Arrived, Connecting => CONNECT;
    Entered => BEGIN | DISCONNECT;
    Loaded => BEGIN;
    Left => DISCONNECT;
    Userinfo => USERINFO;
    Chat, ClientCommand, BeforeTeamChange, VoteCalled, Voted => CLIENT_COMMAND;
    Killed, PickedUp, Flag, TeamChanged, MatchEnded, Logged => LOGGED;
    Input => INPUT;
    ServerCommand => SERVER_COMMAND;
    Configstring, VoteStarted, VoteEnded => CONFIGSTRING;
}

/// The hooks that have not been found to be left out. At first that is all of them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Interests {
    left_out: u64,
}

impl Interests {
    pub fn has(self, interest: Interest) -> bool {
        self.left_out & (1 << interest as u32) == 0
    }

    pub fn remove(&mut self, interest: Interest) {
        self.left_out |= 1 << interest as u32;
    }
}
