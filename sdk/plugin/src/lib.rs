//! Write a plugin: a small module that runs beside any game, an old QVM too, in a sandbox of its own.
//!
//! ```ignore
//! use fragbox_plugin::prelude::*;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! pub struct Greeter;
//!
//! impl Plugin for Greeter {
//!     fn entered(&mut self, server: &mut Server, player: Player) {
//!         let visits = server.store().update(player.id(), |visits: u32| visits + 1);
//!         server.tell(player, format!("Welcome. This is visit {visits}."));
//!     }
//! }
//!
//! fragbox_plugin::export!(Greeter);
//! ```
//!
//! | To | See |
//! |---|---|
//! | hear of what happens, and change it | the hooks of [`Plugin`] |
//! | have commands and cvars, or use a service | [`Registry`] |
//! | look at the match, and act on it | [`Server`] and [`Player`] |
//! | keep things | its own fields, for as long as it is loaded; [`Store`], for good |
//! | reach the web | [`Request`] |
//!
//! With no rights a plugin watches and prints. What needs a right says so, and is refused without it, with a line in the log.
//! A panic is a fault: the host undoes the step and takes it again without the plugin.
#![warn(missing_docs)]

pub mod admin;
mod events;
mod hooks;
mod interest;
mod module;
mod player;
mod registry;
mod server;
pub mod stats;
pub mod text;
mod timers;

pub use events::{Chat, Kill};
pub use fragbox_events::{FlagDeed, Team};
pub use fragbox_guest as guest;
pub use fragbox_guest::command::{Channel, Command, Mistake};
pub use fragbox_guest::endpoint::{Answer, Request};
pub use fragbox_guest::service::{Hook, Method, Service};
pub use fragbox_guest::{Info, Setting, Store, Words, log};
pub use hooks::{Plugin, Verdict};
#[doc(hidden)]
pub use module::Module;
pub use player::{Player, network_of, parse_guid};
pub use registry::{Call, Outcome, Registry};
pub use server::{Server, To};

/// All that most plugins need.
pub mod prelude {
    pub use std::time::Duration;

    pub use fragbox_guest::{UserCmd, Vec3};
    pub use serde::{Deserialize, Serialize};

    pub use crate::{
        Answer, Call, Channel, Chat, FlagDeed, Info, Kill, Mistake, Outcome, Player, Plugin, Registry, Request, Server,
        Setting, Store, Team, To, Verdict, Words, log,
    };
}

/// Makes a [`Plugin`] the crate's module.
///
/// Its name is the Cargo package's unless one is given, and `fragbox inspect` shows the package's description. `rights` are
/// what it asks the operator for. Built for the host, the crate gets `pub fn module()` instead, which the testkit takes.
///
/// ```ignore
/// fragbox_plugin::export!(Greeter);
/// fragbox_plugin::export!(Bouncer, name = "bouncer", rights = ["kick", "endpoint:discord"]);
/// ```
#[macro_export]
macro_rules! export {
    ($plugin:ty $(, $($manifest:tt)*)?) => {
        $crate::guest::export_as!(
            $crate::guest::plugin::Slot<$crate::Module<$plugin>>,
            $crate::guest::native::Plugin<$crate::Module<$plugin>>,
            kind = "plugin",
            $($($manifest)*)?
        );
    };
}

/// The examples in the guide are compiled, and its tests run.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-plugins.md")]
struct Guide;
