//! The one way to host a module, for a game, a cgame and whatever runs beside them.
//!
//! - A [`Finder`] turns a [`Choice`] into a compiled [`Module`], if need be in a [`CompileJob`].
//! - [`Running`] is an instance of one. Each call into it goes through an [`Entrance`].
//! - Its [`Account`] holds its rights, its budgets and its files. A [`Context`] lends those to a trap or a command.
//! - A host that implements [`Host`] gets the [`traps`] for the console, cvars, files and scripts, and the
//!   [`handover`] of a swap.
//! - [`commands`] are the console's commands that every host has.

mod clock;
pub mod commands;
mod context;
pub mod disk;
pub mod files;
pub mod handover;
mod module;
mod running;
pub mod setup;
pub mod tape;
pub mod text;
pub mod traps;

pub use clock::{Clock, CountingClock};
pub use context::{Account, Context, Host, Purpose, Scope};
pub use module::{
    BuiltIn, Choice, CompileJob, Finder, Found, LoadError, Module, ModuleFile, ModuleKind, Workshop, module_in,
    native_game, read_module_file,
};
pub use running::{Entrance, Running};
