//! Each test is a whole match of the stock game, with the plugin running natively. Time passes only when the test says so.

use baseq3_testkit::prelude::*;

#[test]
fn a_player_who_comes_back_is_remembered() {
    let mut play = setup(mod_baseq3::module()).plugin(crate::module()).start();
    let ann = play.join("Ann");
    assert!(play.hears(ann, "This is visit 1."));
    play.command(ann, "disconnect");
    play.run(3000);

    let ann = play.join("Ann");
    assert!(play.hears(ann, "This is visit 2."));
}
