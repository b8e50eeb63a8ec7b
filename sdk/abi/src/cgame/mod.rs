//! `cgame_v1`: the commands that enter a cgame module, and the traps that it calls.

mod command;
mod scene;
mod state;
mod traps;

pub use command::CgameCall;
pub use scene::{
    EntityKind, FontInfo, GlConfig, MarkFragment, Orientation, PolyVert, RefDef, RefEntity, RenderFlags, ViewFlags,
};
pub use state::{
    COMMAND_BACKUP, Catcher, GameState, MAX_SNAPSHOT_ENTITIES, SNAPSHOT_BACKUP, ScriptToken, SnapFlags, Snapshot,
};

/// The module name under which a cgame imports its traps.
pub const IMPORT_MODULE: &str = "cgame_v1";

/// The collision model that `trap_CM_TempBoxModel` makes.
pub const BOX_MODEL: i32 = 255;
/// The one that `trap_CM_TempCapsuleModel` makes.
pub const CAPSULE_MODEL: i32 = 254;

/// The types that [`cgame_traps!`](crate::cgame_traps) names, for its users to import.
pub mod types {
    pub use super::{
        FontInfo, GameState, GlConfig, MarkFragment, Orientation, PolyVert, RefDef, RefEntity, ScriptToken, Snapshot,
    };
    pub use crate::param::{In, InArray, InCounted, Out, OutArray, OutCounted, Text};
    pub use crate::{CalendarTime, Contents, CvarFlags, StaticEntity, Trace, UserCmd, Vec3, VmCvar};
}

use types::*;

crate::cgame_traps!(trap_table);

numbered! {
    /// A sound that starts on an entity's channel ends the one that was playing there, except on `Auto`.
    Channel {
        /// Never replaces another.
        Auto = 0,
        /// Menus and the like.
        Local = 1,
        /// Shots.
        Weapon = 2,
        /// Pain, jumps and taunts.
        Voice = 3,
        /// Pickups.
        Item = 4,
        /// Footsteps.
        Body = 5,
        /// Chat beeps and hit tones.
        LocalSound = 6,
        /// The announcer.
        Announcer = 7,
    }
}

const _: () = {
    assert!(size_of::<Snapshot>() == 53772);
    assert!(size_of::<GameState>() == 20100);
    assert!(size_of::<RefEntity>() == 140);
    assert!(size_of::<RefDef>() == 368);
    assert!(size_of::<PolyVert>() == 24);
    assert!(size_of::<GlConfig>() == 11332);
    assert!(size_of::<Orientation>() == 48);
    assert!(size_of::<ScriptToken>() == 1040);
    assert!(size_of::<FontInfo>() == 20548);
};
