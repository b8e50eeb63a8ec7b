//! The commands of a cgame's `vmMain`.

use crate::{CallWords, ClientNum};

/// One call into a cgame module.
#[doc(alias = "cgameExport_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CgameCall {
    /// The first call on a level.
    Init {
        /// The number of the server's message that held the gamestate. Snapshots have higher ones.
        message: i32,
        /// The last server command that the gamestate already reflects.
        command: i32,
        /// The player's own slot.
        client: ClientNum,
    },
    /// The last call on a level.
    Shutdown,
    /// A console line that the host does not know. Returns non-zero if the cgame did; otherwise the server gets it.
    ConsoleCommand,
    /// Draws one picture. It also comes from inside `trap_UpdateScreen`.
    DrawFrame {
        /// The level time to show, in milliseconds.
        time: i32,
        /// Whether a demo is playing.
        demo: bool,
    },
    /// Returns the client under the crosshair, or -1.
    CrosshairPlayer,
    /// Returns the client who last hurt the player, or -1.
    LastAttacker,
    /// A key has gone down or up while the cgame catches keys.
    Key {
        /// Quake III's number for it.
        key: i32,
        /// Whether it has gone down.
        down: bool,
    },
    /// The mouse has moved while the cgame catches keys.
    Mouse {
        /// To the right.
        dx: i32,
        /// Downwards.
        dy: i32,
    },
    /// With 0: Escape has taken the keys away from the cgame.
    EventHandling(i32),
    /// As the game's: asks for the whole state, through `trap_SaveState`.
    SaveState,
    /// As the game's: the first call on a module that takes a level over. The host's handles stay valid.
    RestoreState,
    /// As the game's: the swap has succeeded.
    SwappedIn,
}

impl CgameCall {
    /// The arguments of `vmMain`.
    #[inline]
    pub fn to_words(self) -> CallWords {
        let [command, a, b, c] = match self {
            Self::Init { message, command, client } => [0, message, command, client.raw()],
            Self::Shutdown => [1, 0, 0, 0],
            Self::ConsoleCommand => [2, 0, 0, 0],
            Self::DrawFrame { time, demo } => [3, time, 0, demo.into()],
            Self::CrosshairPlayer => [4, 0, 0, 0],
            Self::LastAttacker => [5, 0, 0, 0],
            Self::Key { key, down } => [6, key, down.into(), 0],
            Self::Mouse { dx, dy } => [7, dx, dy, 0],
            Self::EventHandling(kind) => [8, kind, 0, 0],
            Self::SaveState => [1000, 0, 0, 0],
            Self::RestoreState => [1001, 0, 0, 0],
            Self::SwappedIn => [1002, 0, 0, 0],
        };
        [command, a, b, c, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    }

    /// `None` for a command that this version does not know, to which a module answers 0.
    #[inline]
    pub fn from_words(&[command, a, b, c, ..]: &CallWords) -> Option<Self> {
        Some(match command {
            0 => Self::Init { message: a, command: b, client: ClientNum::new(c)? },
            1 => Self::Shutdown,
            2 => Self::ConsoleCommand,
            3 => Self::DrawFrame { time: a, demo: c != 0 },
            4 => Self::CrosshairPlayer,
            5 => Self::LastAttacker,
            6 => Self::Key { key: a, down: b != 0 },
            7 => Self::Mouse { dx: a, dy: b },
            8 => Self::EventHandling(a),
            1000 => Self::SaveState,
            1001 => Self::RestoreState,
            1002 => Self::SwappedIn,
            _ => return None,
        })
    }
}
