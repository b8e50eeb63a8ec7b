//! The safe Rust API for game modules, and in [`cgame`] for what their players see.
//!
//! Implement [`GameModule`] and name the type in [`export!`]. Built for `wasm32-unknown-unknown`, the crate is then
//! a module that fragbox runs; built for the host, it runs inside its own tests.
//!
//! - **State.** All that a module knows belongs in its one struct, [`Tables`], [`Cvar`]s and [`File`]s included. Then
//!   [`state::save`] and [`state::restore`] are all that a live swap needs.
//! - **Text.** Quake III's strings are bytes. Each becomes the `char` of the same number (Latin-1), so any player's
//!   name comes back as it was sent. A `char` above U+00FF goes out as `?`. Only the console is different: [`log!`]
//!   and panics write UTF-8.
//! - **Re-entry.** The host answers some requests by calling the module again. Those ([`client::drop`],
//!   [`bot::command`], [`console::run_now`]) are carried out, in order, when the present handler has returned.
//! - **Panics** are faults: the host is told the message and the place, and undoes the call.
#![warn(missing_docs)]
#![allow(unsafe_code, reason = "this crate is the guest's side of the wasm boundary")]

pub mod bot;
pub mod cgame;
pub mod client;
pub mod clock;
pub mod command;
pub mod configstring;
pub mod console;
pub mod cvar;
mod deferred;
pub mod endpoint;
pub mod files;
mod info;
pub mod map;
mod module;
pub mod payload;
pub mod plugin;
pub mod service;
mod setting;
pub mod state;
mod store;
mod sys;
mod tables;
pub mod text;
mod topic;
mod words;
pub mod world;

pub use cvar::Cvar;
pub use files::File;
pub use fragbox_abi::{
    CalendarTime, ClientNum, Contents, CvarFlags, EntityNum, EntityShared, EntityState, MAX_CLIENTS, MAX_CONFIGSTRINGS,
    MAX_ENTITIES, Plane, PlayerState, SharedEntity, StaticEntity, SurfaceFlags, SvFlags, Trace, Trajectory, UserCmd,
    Vec3,
};
pub use info::Info;
pub use module::{GameModule, LevelStart};
pub use setting::{AnySetting, Setting};
pub use store::Store;
#[cfg(not(target_arch = "wasm32"))]
pub use sys::native;
pub use tables::Tables;
pub use topic::Topic;
pub use words::Words;

/// What the macros expand to.
#[doc(hidden)]
pub mod private {
    pub use crate::cgame::module::Slot as CgameSlot;
    pub use crate::module::Slot;
    #[cfg(target_arch = "wasm32")]
    pub use crate::sys::wasm::ReportingAllocator;
}
