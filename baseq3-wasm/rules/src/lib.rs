//! What baseq3's game and cgame must agree on, in both [`Dialect`]s: the numbers, the items, the
//! trajectories and the player's movement.
//!
//! A stock client predicts with its own copy of these rules, so floats are combined in a fixed order
//! and sines come from `libm`, which gives the same bits natively and in wasm.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[macro_use]
mod extension;
#[macro_use]
mod numbered;

mod animation;
pub mod cs;
mod death;
mod dialect;
pub mod direction;
mod entity;
mod event;
mod flags;
mod item;
pub mod jump_pad;
mod marker;
pub mod mask;
pub mod math;
pub mod movement;
mod pickup;
mod player;
mod powerup;
mod rng;
pub mod shotgun;
mod slots;
mod stopwatch;
mod tables;
mod team;
pub mod things;
mod trajectory;
mod voice;
mod weapon;

pub use animation::Animation;
pub use death::MeansOfDeath;
pub use dialect::Dialect;
pub use entity::{EntityKind, EntityStateExt, GIB_HEALTH};
pub use event::{EVENT_LIFETIME, Event, TeamSound};
pub use flags::{Buttons, DmFlags, ElimFlags, EntityFlags, MoveFlags, PlayerEvents};
pub use item::{Item, ItemKind};
pub use marker::PointMarker;
pub use pickup::{MAX_AMMO, Pickup, touches_item};
pub use player::{MoveType, PlayerStateExt, UserCmdExt};
pub use powerup::{Holdable, Powerup};
pub use rng::Rng;
pub use slots::{ModStat, Persistent, RANK_TIED, Stat};
pub use stopwatch::stopwatch;
pub use tables::{OutOfRange, Physics, WeaponStats, Weapons};
pub use team::{GameType, Team};
pub use trajectory::{TRAJECTORY_GRAVITY, TrajectoryExt, TrajectoryKind};
pub use voice::VOICE;
pub use weapon::{Weapon, WeaponState};

/// The extension traits, for `use baseq3_rules::prelude::*`.
pub mod prelude {
    pub use crate::{EntityStateExt, PlayerStateExt, TrajectoryExt, UserCmdExt};
}
