//! Setting a scene for the stock game.

use baseq3::Module;
pub use baseq3_testkit::prelude::*;
use mod_baseq3::Stock;

/// A match of the stock game.
pub type Play = Match<Module<Stock>>;

/// A match of the stock game that is yet to start, in the [`room`] unless it is given another map.
pub fn setup(dialect: Dialect, game_type: GameType) -> Setup<Module<Stock>> {
    let rules = Setup::new(mod_baseq3::module()).cvar("g_dialect", dialect.name()).cvar("g_gametype", game_type.raw());
    rules.file("maps/room.bsp", room().build()).map_named("room")
}

/// Free-for-all in the baseq3 dialect.
pub fn deathmatch() -> Setup<Module<Stock>> {
    setup(Dialect::Baseq3, GameType::FreeForAll)
}

/// Ann holds `weapon` at the origin, and Bob stands `distance` east of her.
pub fn duel(dialect: Dialect, weapon: Weapon, distance: i32) -> (Play, ClientNum, ClientNum) {
    let mut play = setup(dialect, GameType::FreeForAll).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [distance, 0]);
    play.arm(ann, weapon);
    (play, ann, bob)
}
