//! The bot library that Quake III's game modules call, through traps 200 to 577.
//!
//! The library does not play. The game decides what a bot wants, aims for it and builds its usercmd. The library
//! answers questions about the map, scores items and weapons, steers towards a goal and composes chat.
//!
//! [`Library::serve`] is the one entry point. It reaches the outside only through a [`Host`], and the game's memory only
//! through [`Arguments`]. Built for wasm, the crate is a module that the server runs beside the game.
//!
//! | Word | Means |
//! |---|---|
//! | area | a convex piece of the space that a player's origin can be in, from the map's `.aas` file |
//! | link | a one-way connection between two areas, with a way of travelling it; id's "reachability" |
//! | presence | whether a body stands or crouches |
//! | travel time | a cost in hundredths of a second. All other times are in seconds |
//! | goal | a box in an area, for a bot to go and touch |

#[macro_use]
mod flag_word;

mod actions;
mod areas;
mod body;
mod cache;
mod characters;
mod chat;
mod entities;
mod fields;
mod geometry;
mod goals;
mod handles;
mod host;
mod level;
mod library;
mod map_entities;
#[cfg(target_arch = "wasm32")]
mod module;
mod movement;
mod prediction;
mod random;
mod routes;
mod script;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
mod traps;
mod travel;
mod variables;
mod weapons;
mod weights;

pub use geometry::Bounds;
pub use host::{Arguments, Host};
pub use library::Library;
