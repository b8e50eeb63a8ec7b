//! Where entities are, and what moving boxes run into.
//!
//! Questions about the map alone are functions here. Those that take in entities are methods of [`Tables`]:
//!
//! | To | Call |
//! |---|---|
//! | put an entity in the world, or take it out | [`Tables::link`], [`link_and_touch`], [`Tables::unlink`] |
//! | find where one is, or what is near | [`Tables::bounds`], [`Tables::leaves`], [`Tables::near`] |
//! | move a point or a box | [`Tables::sweep`] and [`Tables::sweep_through`] with a [`Move`]; [`trace_world`] |
//! | learn what is at a point | [`contents_world`], [`Tables::contents_all`], [`Tables::medium`] |
//! | learn what a box is in | [`box_contents_world`], [`Tables::box_contents`], [`Tables::stuck`] |
//! | run triggers | [`touch_triggers`], [`Tables::triggers_touched`] |
//!
//! ```no_run
//! # use fragbox_guest::{EntityNum, Tables, Vec3, world::Move};
//! # fn fire(tables: &Tables, shooter: EntityNum, eye: Vec3, aim: Vec3) {
//! const HEAD: usize = 0;
//! let impact = tables.sweep(&Move::line(eye, eye + 8192.0 * aim).by(shooter).hitboxes());
//! let is_headshot = impact.hitbox() == Some(HEAD);
//! # }
//! ```
//!
//! A vector that is not finite is a fault in any of them.

mod queries;
mod touch;

use fragbox_abi::{Contents, Vec3};
pub use fragbox_abi::{EntityMarks, EntityTraits, Hitbox, Hull, Impact, MAX_HITBOXES, Move, MoveFlags};
use serde::{Deserialize, Serialize};
pub use touch::{link_and_touch, touch_triggers};

#[cfg(doc)]
use crate::Tables;
use crate::sys;

/// What a point is in, as one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Medium {
    /// Air.
    Empty,
    /// A wall.
    Solid,
    /// Water.
    Water,
    /// Slime.
    Slime,
    /// Lava.
    Lava,
    /// The sky of a Quake map.
    Sky,
}

impl From<Contents> for Medium {
    /// Of several, a wall counts before a liquid, and a more harmful liquid before a milder.
    fn from(contents: Contents) -> Self {
        let ranked = [
            (Contents::SKY, Self::Sky),
            (Contents::SOLID, Self::Solid),
            (Contents::LAVA, Self::Lava),
            (Contents::SLIME, Self::Slime),
            (Contents::WATER, Self::Water),
        ];
        ranked.into_iter().find(|&(bit, _)| contents.contains(bit)).map_or(Self::Empty, |(_, medium)| medium)
    }
}

/// The contents of the map at a point, with no entity.
pub fn contents_world(point: Vec3) -> Contents {
    // SAFETY: the pointer is to a live value.
    Contents::from_bits_retain(unsafe { sys::world_contents(&point) } as u32)
}

/// The contents of all of the map that a box from `mins` to `maxs` at `origin` overlaps, with no entity.
pub fn box_contents_world(origin: Vec3, mins: Vec3, maxs: Vec3) -> Contents {
    // SAFETY: the pointers are to live values.
    Contents::from_bits_retain(unsafe { sys::world_box_contents(&origin, &mins, &maxs) } as u32)
}

/// Traces a line through the map alone, until it meets a solid.
pub fn trace_world(start: Vec3, end: Vec3) -> Impact {
    queries::sweep(&Move::line(start, end).world_only())
}

/// The hull that a box of this size moves through. `None` on a Quake III map, where every box is taken as it is.
///
/// Under 3 wide it is [`Hull::Point`]; up to 32.1 wide [`Hull::Crouching`] if under 54.1 high and otherwise
/// [`Hull::Player`]; any wider, [`Hull::Large`]. Each gives way to the next smaller that the map has.
pub fn choose_hull(size: Vec3) -> Option<Hull> {
    // SAFETY: the pointer is to a live value.
    Hull::new(unsafe { sys::choose_hull(&size) })
}
