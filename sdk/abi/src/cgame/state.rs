//! What the host tells a cgame of the match and of the keyboard.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{EntityState, MAX_CONFIGSTRINGS, PlayerState};

/// The entities that a [`Snapshot`] has room for.
pub const MAX_SNAPSHOT_ENTITIES: usize = 256;
/// How many snapshots the host keeps.
pub const SNAPSHOT_BACKUP: i32 = 32;
/// How many usercmds it keeps.
pub const COMMAND_BACKUP: i32 = 64;

flag_word! {
    /// The circumstances of a snapshot.
    SnapFlags {
        /// The client's rate held it up.
        RATE_DELAYED = 0x1;
        /// The client has yet to enter the world.
        NOT_ACTIVE = 0x2;
        /// Toggles at each map load and restart.
        SERVER_COUNT = 0x4;
    }
}

flag_word! {
    /// Who is given the keys, in place of the bindings.
    Catcher {
        /// The console.
        CONSOLE = 0x1;
        /// A menu.
        MENU = 0x2;
        /// The chat line.
        CHAT = 0x4;
        /// The cgame. This is the only bit that it can change.
        CGAME = 0x8;
    }
}

/// What the player could see at one tic.
#[doc(alias = "snapshot_t")]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Snapshot {
    /// Its circumstances.
    pub flags: SnapFlags,
    /// In milliseconds.
    pub ping: i32,
    /// The level time of the tic.
    pub server_time: i32,
    /// A set bit hides that area.
    pub area_mask: [u8; 32],
    /// The viewer.
    pub player: PlayerState,
    /// How many of `entities` are written.
    pub entity_count: i32,
    /// In rising order of number.
    pub entities: [EntityState; MAX_SNAPSHOT_ENTITIES],
    /// Never written.
    pub unused: i32,
    /// The last server command that is to run before this snapshot is shown.
    pub command_sequence: i32,
}

/// Every configstring.
#[doc(alias = "gameState_t")]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct GameState {
    /// Where each starts in `data`; 0 if it is empty.
    pub offsets: [i32; MAX_CONFIGSTRINGS],
    /// The strings, each ending in a NUL.
    pub data: [u8; 16000],
    /// How much of `data` is in use.
    pub used: i32,
}

/// A token of a script.
#[doc(alias = "pc_token_t")]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ScriptToken {
    /// A string, a literal, a number, a name or punctuation, from 1.
    pub kind: i32,
    /// Which kind of number or punctuation.
    pub subtype: i32,
    /// Its value as an integer.
    pub integer: i32,
    /// Its value as a number.
    pub value: f32,
    /// Its text, up to a NUL.
    pub text: [u8; 1024],
}
