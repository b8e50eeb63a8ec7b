//! The client side of baseq3, as a library with hooks. It speaks whichever dialect the server does.
//!
//! A mod implements [`Mod`] and names itself in [`export!`]. All that it can read or change is in [`Cgame`].
//!
//! ```ignore
//! use baseq3_cgame::prelude::*;
//!
//! const Y: Setting<f32> = Setting::new("cg_speedY", 300.0).flagged(CvarFlags::ARCHIVE);
//!
//! #[derive(Default, Serialize, Deserialize)]
//! pub struct Speedometer;
//!
//! impl Mod for Speedometer {
//!     fn settings(&self) -> &[&dyn AnySetting] {
//!         &[&Y]
//!     }
//!
//!     fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {
//!         let speed = format!("{:.0}", cgame.speed());
//!         canvas.label(canvas.middle(), Y.get(), Pen::BIG.centred(), &speed);
//!     }
//! }
//!
//! baseq3_cgame::export!(Speedometer);
//! ```
//!
//! To learn it, start at `cgame.rs`, which draws a frame in this order:
//!
//! | File or folder | Subject |
//! |---|---|
//! | `snapshots`, `commands`, `level` | what the server has said |
//! | `modes` | what it has said of OpenArena's rounds, points and switches |
//! | `prediction`, `feedback` | where the player is by now, and what has happened to them |
//! | `events` | what has happened to everything else |
//! | `view`, `border` | the camera, and what surrounds a small view |
//! | `entities`, `items`, `players`, `weapons`, `team_arena`, `scenery` | what is in the scene |
//! | `things` | the weapons, items and means of death that the game's mods have added |
//! | `effects` | smoke, explosions, gibs and marks, of which the server knows nothing |
//! | `hud` | all that is flat |
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod announcer;
mod border;
mod cgame;
mod collision;
mod commands;
mod effects;
mod entities;
mod events;
mod feedback;
mod hooks;
mod hud;
mod items;
mod level;
mod loading;
mod media;
mod modes;
mod module;
mod moment;
mod obituary;
pub mod place;
mod players;
mod prediction;
mod registry;
mod saved;
mod scenery;
mod scores;
mod settings;
mod snapshots;
mod team_arena;
mod test_model;
mod things;
mod view;
mod weapons;

pub use baseq3_rules as rules;
pub use cgame::Cgame;
pub use events::Happening;
pub use fragbox_guest as guest;
pub use fragbox_guest::state::OldState;
pub use hooks::{Lineup, Mod, Verdict};
pub use hud::canvas::Canvas;
pub use hud::pen::{Pen, stopwatch};
pub use hud::{HudPart, colour};
pub use level::Level;
pub use module::Module;
pub use players::Profile;
pub use registry::{Commands, Outcome};
pub use scores::Score;
pub use view::Camera;

/// What a mod, and each file of the cgame, usually needs.
pub mod prelude {
    pub use baseq3_rules::prelude::*;
    pub use baseq3_rules::{
        Dialect, EntityFlags, EntityKind, Event, GameType, Item, ItemKind, MoveFlags, MoveType, Persistent, Powerup,
        Stat, Team, TrajectoryKind, Weapon, cs, mask, math,
    };
    pub use fragbox_guest::cgame::{
        Channel, Model, RefEntity, RenderFlags, Shader, Snapshot, Sound, input, scene, server,
    };
    pub use fragbox_guest::command::Arguments;
    pub use fragbox_guest::{
        AnySetting, ClientNum, Contents, CvarFlags, EntityNum, EntityState, PlayerState, Setting, Topic, Vec3, Words,
        cvars, log,
    };
    pub use glam::Vec4;
    pub use serde::{Deserialize, Serialize};

    pub use crate::moment::Moment;
    pub use crate::{
        Camera, Canvas, Cgame, Commands, Happening, HudPart, Mod, OldState, Outcome, Pen, Verdict, colour, place,
        stopwatch,
    };
}
