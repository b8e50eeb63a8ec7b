//! Tests for a game mod and its cgame together. A [`Seat`] is a whole client at a match of `baseq3-testkit`, with the
//! cgame running natively, on a connection with any ping. It counts what the cgame mispredicts, and shows what it draws.
//!
//! ```
//! use baseq3_cgame_testkit::prelude::*;
//! # use mod_baseq3_cgame as my_cgame;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! pub struct Moon;
//!
//! impl Mod for Moon {
//!     fn rules(&self, rules: &mut Rules) {
//!         rules.physics.jump_speed = 500.0;
//!     }
//! }
//!
//! baseq3::export!(Moon);
//!
//! let mut play = start(module());
//! let ann = Seat::join(&mut play, my_cgame::module(), "Ann", 50);
//! ann.exercise(&mut play, 5000);
//! assert_eq!(ann.misses(), 0);
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod devices;
mod seat;
mod station;

pub use devices::Picture;
pub use seat::Seat;

/// All that a test usually needs, with the prelude of `baseq3-testkit`.
pub mod prelude {
    pub use baseq3_testkit::prelude::*;

    pub use crate::Seat;
}

/// The examples on the page of new things are compiled, and its tests run.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/new-things.md")]
struct NewThings;
