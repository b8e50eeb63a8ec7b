//! Tests for mods of baseq3: a real match inside `cargo test`, with players to place, arm and frag.
//!
//! ```
//! use baseq3_testkit::prelude::*;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! pub struct Double;
//!
//! impl Mod for Double {
//!     fn score(&mut self, _: &mut Game, _: ClientNum, points: i32) -> i32 {
//!         points * 2
//!     }
//! }
//!
//! baseq3::export!(Double);
//!
//! let mut play = start(module());
//! let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
//! play.arm(ann, Weapon::Railgun);
//! play.fire_at(ann, bob);
//! assert_eq!(play.score(ann), 2);
//! play.assert_survives_swap();
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod stage;

use baseq3::guest::native;
use baseq3::{Lineup, Mod, Module};
pub use fragbox_testkit::mapgen::MapBuilder;
pub use fragbox_testkit::{Match, Setup, assert_swaps_change_nothing, mapgen};
use serde::{Deserialize, Serialize};
pub use stage::Stage;

/// All that a test usually needs, with baseq3's own prelude.
pub mod prelude {
    pub use baseq3::prelude::*;

    pub use crate::mapgen::{Brush, MapBuilder, Material};
    pub use crate::{
        Match, Setup, Stage, StockGame, assert_swaps_change_nothing, flag_room, room, setup, start, stock,
    };
}

/// Starts a free-for-all in the [`room`], in the baseq3 dialect. It takes the `module()` that `export!` defines.
#[track_caller]
pub fn start<M: Lineup>(module: native::Module<Module<M>>) -> Match<Module<M>> {
    setup(module).start()
}

/// The same match before it starts, to be given another map, cvars or files.
pub fn setup<M: Lineup>(module: native::Module<Module<M>>) -> Setup<Module<M>> {
    Setup::new(module).cvar("g_dialect", "baseq3").map(&room())
}

/// A mod that changes nothing.
#[derive(Default, Serialize, Deserialize)]
pub struct Stock;

impl Mod for Stock {}

/// The game as it ships.
pub type StockGame = Module<Stock>;

/// That game, for a plugin's tests: `setup(stock()).plugin(module()).start()`.
pub fn stock() -> native::Module<StockGame> {
    native::Module::new("baseq3", env!("CARGO_PKG_VERSION"), &[])
}

/// An empty room, 2048 square with its floor at 0, that has eight spawn points along its southern wall.
pub fn room() -> MapBuilder {
    let mut map = fragbox_testkit::room();
    for x in (-700..=700).step_by(200) {
        map.entity("info_player_deathmatch").at([x, -950, 24]);
    }
    map
}

/// A [`room`] with red's flag at x = -800, blue's at 800 and the neutral one between them, all at y = 500.
pub fn flag_room() -> MapBuilder {
    let mut map = room();
    for (class, x) in [("team_CTF_redflag", -800), ("team_CTF_neutralflag", 0), ("team_CTF_blueflag", 800)] {
        map.entity(class).at([x, 500, 24]);
    }
    map
}

/// The examples in the guide are compiled, and its tests run.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/modding.md")]
struct Guide;

/// So are the recipes.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/recipes.md")]
struct Recipes;
