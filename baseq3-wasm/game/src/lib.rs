//! The server side of baseq3, as a library with hooks.
//!
//! A mod implements [`Mod`] and names itself in [`export!`]. All that it can read or change is in [`Game`].
//!
//! ```ignore
//! use baseq3::prelude::*;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! pub struct Vampire {
//!     drained: i32,
//! }
//!
//! impl Mod for Vampire {
//!     fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
//!         if let Some(mut attacker) = game.player_mut(hit.attacker) {
//!             attacker.heal(hit.damage / 2);
//!             self.drained += hit.damage / 2;
//!         }
//!     }
//! }
//!
//! baseq3::export!(Vampire);
//! ```
//!
//! What these pages show is the API, which later versions keep. Some internals are `pub` as well, because 0.1.0 had
//! them so. They are hidden here, and using one of [`Game`]'s is a warning that names what to use in its place.
//!
//! To learn the game, start at `level.rs` (a level's start and its frames) and `client/think.rs` (a player's input).
//!
//! | Folder | Subject |
//! |---|---|
//! | `hooks` | [`Mod`], calling it, and its timers |
//! | `entity` | slots and handles, events, spawning from the map, falling, a mod's own entities and monsters |
//! | `client` | joining, spawning, moving and spectating |
//! | `weapons`, `combat` | shots; damage, death and awards |
//! | `items` | placing, taking and dropping them |
//! | `things` | a mod's own weapons, items and means of death |
//! | `modes` | scores, limits, pauses, rounds, teams, tournaments and flags |
//! | `commands` | what players and the operator can type |
//! | `options` | the operator's switches, lag compensation, sprees, and lists of maps and votes |
//! | `map` | doors, lifts, triggers and the rest of a map's machinery |
//! | `team_arena` | the weapons, items and modes that only baseoa has |
//! | `bots` | the seats of the players that the game plays itself |
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![allow(deprecated, reason = "that is how the internals are marked, and they are this crate's to use")]

#[macro_use]
mod sparse;

mod banner;
#[doc(hidden)]
pub mod bots;
pub mod client;
mod clock;
pub mod combat;
pub mod commands;
pub mod entity;
mod game;
mod hooks;
pub mod items;
mod level;
mod lists;
mod log;
#[doc(hidden)]
pub mod map;
mod messages;
pub mod modes;
mod module;
mod options;
mod resources;
mod saved;
pub mod settings;
#[doc(hidden)]
pub mod team_arena;
pub mod text;
pub mod things;
pub mod weapons;

pub use baseq3_rules as rules;
pub use fragbox_guest as guest;
pub use game::Game;
pub use hooks::{Mod, Previous, Verdict};
pub use module::{Lineup, Module};
pub use saved::OldState;

/// What a mod, and each file of the game, usually needs.
pub mod prelude {
    pub use baseq3_rules::prelude::*;
    pub use baseq3_rules::{
        Buttons, Dialect, EntityFlags, EntityKind, Event, GameType, Holdable, Item, ItemKind, MeansOfDeath, ModStat,
        MoveType, Persistent, Physics, Powerup, Stat, Team, TrajectoryKind, Weapon, WeaponStats, Weapons, cs, mask,
        math, movement,
    };
    pub use fragbox_guest::{
        AnySetting, ClientNum, Contents, CvarFlags, EntityNum, Info, Setting, SvFlags, Topic, Trace, UserCmd, Vec3,
        Words, files, log, world,
    };
    pub use serde::{Deserialize, Serialize};

    pub use crate::client::{ClientSet, PerClient, Placement};
    pub use crate::combat::{Award, Blast, DamageFlags, Hit};
    pub use crate::commands::{Audience, Ballot, Call, Chat, Commands, Outcome};
    pub use crate::entity::{Blueprint, Breed, Errand, Handle, Kind, SpawnArgs, struck};
    pub use crate::items::ItemPickup;
    pub use crate::modes::{FlagAction, FlagPlay, Limit, Overtime, Rounds, Rules, Winner};
    pub use crate::things::{NewItem, NewMeans, NewWeapon};
    pub use crate::weapons::{Ballistics, Bullet, Explosion, Shot, Stance};
    pub use crate::{Game, Mod, OldState, Previous, Verdict};
}
