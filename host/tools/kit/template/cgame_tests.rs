//! Each test seats a whole client at a match, with the game and the cgame both running natively.

use baseq3_cgame_testkit::prelude::*;
use shared::{TOLL, Toll};

/// In milliseconds.
const PING: u64 = 50;

#[test]
fn the_hud_shows_what_the_game_sends() {
    let mut play = start(game::module());
    let ann = Seat::join(&mut play, crate::module(), "Ann", PING);
    play.game(|_| TOLL.broadcast(&Toll { deaths: 7 }));
    play.run(500);
    assert!(ann.picture().reads("deaths 7"));
}

/// A player feels each miss as a jerk. They come of a change to movement that only one side makes.
#[test]
fn movement_is_predicted_under_lag() {
    let mut play = start(game::module());
    let ann = Seat::join(&mut play, crate::module(), "Ann", PING);
    ann.exercise(&mut play, 5000);
    assert_eq!(ann.misses(), 0);
}
