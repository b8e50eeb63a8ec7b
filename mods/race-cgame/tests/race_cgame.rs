use baseq3_cgame_testkit::prelude::*;

#[test]
fn the_hud_follows_a_run_and_the_game_sends_it_no_banner() {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [4096, 1024, 256]).entity("info_player_deathmatch").at([-400, 0, 25]);
    for (order, x) in [(1, -400), (2, 0), (3, 1000)] {
        map.entity("race_gate").at([x, 0, 24]).set("order", order);
    }
    let mut play = setup(mod_race::module()).map(&map).start();
    let ann = Seat::join(&mut play, mod_race_cgame::module(), "Ann", 0);
    play.run(2000);
    assert!(ann.picture().reads("0 ups 0:00.000 gate 0 of 2"));

    ann.console("+forward");
    play.run(2300);
    assert!(ann.picture().reads("320 ups 0:02.") && ann.picture().reads("gate 1 of 2"));
    assert!(!ann.picture().reads("1/2"), "that is the banner for stock cgames");

    play.run(2500);
    assert!(ann.picture().reads("last 0:04.") && ann.picture().reads("best 0:04."));
}
