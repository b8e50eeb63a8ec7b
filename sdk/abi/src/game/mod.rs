//! `game_v1`: the commands that enter a game module, and the traps that it calls.

mod command;
mod traps;

pub use command::GameCall;

use crate::bots::BotTrap;

/// The module name under which a game imports its traps.
pub const IMPORT_MODULE: &str = "game_v1";

/// The traps from this number on are for plugins alone.
pub const FIRST_PLUGIN_TRAP: u32 = 1300;

/// What a game puts ahead of the text for `trap_Error` when its settings let it start no level. The host then gives the
/// reason in one line, with no backtrace or fault file.
pub const DECLINING: &str = "declined: ";

/// The cvar in which a mod finds the number of `trap_GetValue`. Its name is Quake3e's.
pub const EXTENSIONS_CVAR: &str = "//trap_GetValue";

/// The types that [`game_traps!`](crate::game_traps) names, for its users to import.
pub mod types {
    pub use crate::cgame::ScriptToken;
    pub use crate::param::{In, InArray, InCounted, InPlace, Out, OutArray, Text};
    pub use crate::{
        CalendarTime, Contents, CvarFlags, Hitbox, Impact, Move, PlayerState, SharedEntity, StaticEntity, Trace,
        UserCmd, Vec3, VmCvar,
    };
}

use types::*;

crate::game_traps!(trap_table);

/// Whether an import is named like a part of [id's bot library](crate::bots). One that is no such part answers 0.
pub fn is_bot_library(import: &str) -> bool {
    const FAMILIES: [&str; 5] = ["trap_AAS_", "trap_Bot", "trap_Characteristic_", "trap_EA_", "trap_GeneticParents"];
    let is_named_so = FAMILIES.iter().any(|family| import.starts_with(family)) || BotTrap::named(import).is_some();
    is_named_so && TRAPS.iter().all(|trap| trap.name != import)
}

numbered! {
    /// How a file is opened.
    FileMode {
        /// Through the search path.
        Read = 0,
        /// In the home folder, from empty.
        Write = 1,
        /// In the home folder, at its end.
        Append = 2,
        /// The same as `Append`: fragbox never holds a write back.
        AppendSync = 3,
    }
}

numbered! {
    /// What an offset in a file counts from.
    SeekOrigin {
        /// The present position.
        Current = 0,
        /// The end.
        End = 1,
        /// The start.
        Start = 2,
    }
}

numbered! {
    /// When console text from a module runs.
    ExecWhen {
        /// At once, as one command.
        Now = 0,
        /// Before all that is queued.
        Insert = 1,
        /// After all that is queued.
        Append = 2,
    }
}
