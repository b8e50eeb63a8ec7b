//! The one boundary between fragbox and its modules: structures, numbers and trap names.
//!
//! Every structure has Quake III's 32-bit layout, so a C mod ports by recompiling. Fields whose
//! meaning is a game rule (weapons, events, animations) stay plain integers here.
#![no_std]
#![warn(missing_docs)]

#[macro_use]
mod declare;

pub mod bots;
pub mod cgame;
pub mod command;
mod entity;
mod flags;
pub mod game;
mod ids;
pub mod param;
mod player;
pub mod plugin;
mod query;
mod world;

pub use entity::{EntityShared, EntityState, SharedEntity, StaticEntity, Trajectory};
pub use flags::{Contents, CvarFlags, SurfaceFlags, SvFlags};
pub use glam::Vec3;
pub use ids::{ClientNum, EntityNum, MAX_CLIENTS, MAX_CONFIGSTRINGS, MAX_ENTITIES};
pub use player::{PlayerState, UserCmd};
pub use query::{CalendarTime, Plane, Trace, VmCvar};
pub use world::{EntityMarks, EntityTraits, Hitbox, Hull, Impact, MAX_HITBOXES, Move, MoveFlags};

/// The arguments of `vmMain`: a command, then twelve words.
pub type CallWords = [i32; 13];

/// The custom section that holds a module's manifest, as UTF-8 lines of `key = value`.
///
/// The keys are `name`, `version`, `about`, `rights` (words separated by spaces) and `kind`, which is `plugin` for a plugin.
/// Others are ignored.
pub const MANIFEST_SECTION: &str = "fragbox.manifest";

/// The module from which either side may import `sin`, `cos`, `acos` and `atan2`, each from `f32` to `f32`. They are
/// worked out in double precision, and give the same bits on every machine.
pub const MATH_MODULE: &str = "math_v1";

const _: () = {
    assert!(size_of::<Trajectory>() == 36);
    assert!(size_of::<EntityState>() == 208);
    assert!(size_of::<SharedEntity>() == 516);
    assert!(size_of::<StaticEntity>() == 40);
    assert!(size_of::<PlayerState>() == 468);
    assert!(size_of::<UserCmd>() == 24);
    assert!(size_of::<Trace>() == 56);
    assert!(size_of::<VmCvar>() == 272);
    assert!(size_of::<CalendarTime>() == 36);
};
