//! The safe API for cgame modules: what a player sees and hears.
//!
//! Implement [`CgameModule`] and name the type in [`export_cgame!`](crate::export_cgame). From the rest of the crate a
//! cgame may use [`Cvar`](crate::Cvar), [`cvars!`](crate::cvars), [`cvar::text`](crate::cvar::text),
//! [`cvar::set`](crate::cvar::set), [`log!`](crate::log), [`console::run`](crate::console::run),
//! [`clock`](crate::clock), [`state`](crate::state), and [`files`](crate::files) apart from `list`. What is left is the
//! game's, and a cgame that uses it is refused at load.
//!
//! Handles of models, skins, shaders and sounds belong to the level, so they can be saved with the state.

/// Declares the handle of something that the host loads by name.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub i32);

        impl $name {
            /// What loading gives if the file is missing, and the default.
            pub const NONE: Self = Self(0);

            /// `None` in place of [`Self::NONE`].
            pub fn found(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }
    };
}

pub mod collision;
pub mod input;
pub(crate) mod module;
pub mod scene;
pub mod screen;
pub mod server;
pub mod sound;

pub use fragbox_abi::cgame::{
    COMMAND_BACKUP, Channel, EntityKind, Orientation, PolyVert, RefDef, RefEntity, RenderFlags, SNAPSHOT_BACKUP,
    SnapFlags, ViewFlags,
};
pub use module::{CgameModule, Frame, Start};
pub use scene::{Model, Shader, Skin};
pub use server::Snapshot;
pub use sound::Sound;
