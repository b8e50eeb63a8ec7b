//! The commands of a game's `vmMain`.

use crate::{CallWords, ClientNum};

/// One call into a game module. Times are level milliseconds.
#[doc(alias = "gameExport_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameCall {
    /// The first call on a level. It must locate the game's data.
    Init {
        /// When the level starts.
        time: i32,
        /// For the game's randomness.
        seed: i32,
        /// Whether this is a `map_restart`.
        restart: bool,
    },
    /// The last call on a level.
    Shutdown {
        /// Whether a `map_restart` follows.
        restart: bool,
    },
    /// Returns 0 to accept the client, or the address of the reason for refusing it.
    ClientConnect {
        /// Its slot.
        client: ClientNum,
        /// False if it was kept from the last level.
        first_time: bool,
        /// Whether it is a bot.
        is_bot: bool,
    },
    /// The client enters the world.
    ClientBegin(ClientNum),
    /// The client has sent a new userinfo.
    ClientUserinfoChanged(ClientNum),
    /// The client is leaving. Its userinfo can still be read.
    ClientDisconnect(ClientNum),
    /// The client has sent a command, whose words are in `trap_Argv`.
    ClientCommand(ClientNum),
    /// The client has sent one usercmd.
    ClientThink(ClientNum),
    /// One tic, ending at this time.
    RunFrame(i32),
    /// A console line that the host does not know. Returns non-zero if the game did.
    ConsoleCommand,
    /// The bots' turn, ahead of a tic.
    BotFrame(i32),
    /// Asks for the whole state, through `trap_SaveState`. It must change nothing.
    ///
    /// This and the next two go only to a module that imports `trap_SaveState` and `trap_LoadState`.
    SaveState,
    /// The first call on a module that takes a match over, in place of `Init`. It fetches the state with
    /// `trap_LoadState` and locates its data. Returns 0, or the address of the reason why the state does
    /// not fit.
    RestoreState,
    /// Follows a restore once the host has checked the links: the moment to act on the swap.
    SwappedIn,
    /// An endpoint has answered a `trap_Request`, or failed to. The payload is the body, or else the cause.
    Answer {
        /// What the request was given.
        id: i32,
        /// HTTP's, or 0 if there was no answer.
        status: i32,
    },
    /// A plugin has called this method of the game's service. Word 0 is the service's name, and the payload is the message.
    Asked(i32),
}

impl GameCall {
    /// The arguments of `vmMain`.
    #[inline]
    pub fn to_words(self) -> CallWords {
        let head = match self {
            Self::Init { time, seed, restart } => [0, time, seed, restart.into()],
            Self::Shutdown { restart } => [1, restart.into(), 0, 0],
            Self::ClientConnect { client, first_time, is_bot } => [2, client.raw(), first_time.into(), is_bot.into()],
            Self::ClientBegin(client) => [3, client.raw(), 0, 0],
            Self::ClientUserinfoChanged(client) => [4, client.raw(), 0, 0],
            Self::ClientDisconnect(client) => [5, client.raw(), 0, 0],
            Self::ClientCommand(client) => [6, client.raw(), 0, 0],
            Self::ClientThink(client) => [7, client.raw(), 0, 0],
            Self::RunFrame(time) => [8, time, 0, 0],
            Self::ConsoleCommand => [9, 0, 0, 0],
            Self::BotFrame(time) => [10, time, 0, 0],
            Self::SaveState => [1000, 0, 0, 0],
            Self::RestoreState => [1001, 0, 0, 0],
            Self::SwappedIn => [1002, 0, 0, 0],
            Self::Answer { id, status } => [1003, id, status, 0],
            Self::Asked(method) => [1004, method, 0, 0],
        };
        let mut words = CallWords::default();
        words[..head.len()].copy_from_slice(&head);
        words
    }

    /// `None` for a command that this version does not know, to which a module answers 0.
    #[inline]
    pub fn from_words(&[command, a, b, c, ..]: &CallWords) -> Option<Self> {
        Some(match command {
            0 => Self::Init { time: a, seed: b, restart: c != 0 },
            1 => Self::Shutdown { restart: a != 0 },
            2 => Self::ClientConnect { client: ClientNum::new(a)?, first_time: b != 0, is_bot: c != 0 },
            3 => Self::ClientBegin(ClientNum::new(a)?),
            4 => Self::ClientUserinfoChanged(ClientNum::new(a)?),
            5 => Self::ClientDisconnect(ClientNum::new(a)?),
            6 => Self::ClientCommand(ClientNum::new(a)?),
            7 => Self::ClientThink(ClientNum::new(a)?),
            8 => Self::RunFrame(a),
            9 => Self::ConsoleCommand,
            10 => Self::BotFrame(a),
            1000 => Self::SaveState,
            1001 => Self::RestoreState,
            1002 => Self::SwappedIn,
            1003 => Self::Answer { id: a, status: b },
            1004 => Self::Asked(a),
            _ => return None,
        })
    }
}
