//! Each test is a whole match, with the mod running natively. Time passes only when the test says so.

use baseq3_testkit::prelude::*;

use super::*;

#[test]
fn players_spawn_with_rockets() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!(play.player(ann).ammo(Weapon::RocketLauncher), ROCKETS);
}

#[test]
fn deaths_are_counted_across_a_swap() {
    let mut play = start(module());
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
    play.frag(ann, bob);
    play.assert_survives_swap();
    play.command(ann, "kill");
    assert!(play.hears(ann, "Deaths so far: 2"));
}
