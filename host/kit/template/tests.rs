//! Each test is a whole match, with the mod running natively. Time passes only when the test says so.

use fragbox_testkit::Setup;

use super::*;

#[test]
fn players_spawn_with_rockets() {
    let mut play = Setup::new(module()).start();
    let ann = play.join("Ann");
    assert_eq!(play.player(ann).ammo(Weapon::RocketLauncher), ROCKETS);
}

#[test]
fn deaths_are_counted_across_a_swap() {
    let mut play = Setup::new(module()).start();
    let (ann, bob) = (play.join("Ann"), play.join("Bob"));
    play.command(ann, "kill");
    play.assert_survives_swap();
    play.command(bob, "kill");
    assert!(play.heard(ann).concat().contains("Deaths so far: 2"));
}
