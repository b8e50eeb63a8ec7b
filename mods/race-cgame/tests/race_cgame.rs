#[path = "../../baseq3-cgame/tests/lan/mod.rs"]
mod lan;

use std::sync::Arc;

use fragbox_mapgen::MapBuilder;
use lan::Lan;

#[test]
fn the_hud_follows_a_run_and_the_game_sends_it_no_banner() {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [4096, 1024, 256]).entity("info_player_deathmatch").at([-400, 0, 25]);
    for (order, x) in [(1, -400), (2, 0), (3, 1000)] {
        map.entity("race_gate").at([x, 0, 24]).set("order", order);
    }
    let mut lan = Lan::new(Arc::new(mod_race::module()), Arc::new(mod_race_cgame::module()), &map, Default::default());
    lan.join("");
    assert!(lan.picture(0).reads("0 ups 0:00.000 gate 0 of 2"));

    lan.console(0, "+forward");
    lan.run(2000);
    assert!(lan.picture(0).reads("320 ups 0:02.") && lan.picture(0).reads("gate 1 of 2"));
    assert!(!lan.picture(0).reads("1/2"), "that is the banner for stock cgames");

    lan.run(2500);
    assert!(lan.picture(0).reads("last 0:04.") && lan.picture(0).reads("best 0:04."));
}
