//! Bots carry on through a swap.

use baseq3::guest::state;

use fragbox_testkit::assert_swaps_change_nothing;

use crate::stage::*;

#[test]
fn swaps_change_nothing_in_any_mode_while_the_graph_grows_or_after() {
    for &game_type in GameType::ALL {
        assert_swaps_change_nothing(12_000, || {
            let setup =
                if game_type.has_bases() { deathmatch().map(&super::teams::bases()) } else { deathmatch().arena() };
            let mut play =
                setup.cvar("g_dialect", "baseoa").cvar("g_gametype", game_type.raw()).cvar("g_warmup", 2).start();
            play.console("addbot a 2; addbot b 3; addbot c 4; addbot d 5");
            play
        });
    }
}

fn is_surveyed(play: &mut Play) -> bool {
    play.game(|game| game.bots.minds.coverage().complete)
}

#[test]
fn a_graph_that_is_damaged_or_of_another_version_is_surveyed_again() {
    let mut play = deathmatch().arena().cvar("bot_minplayers", 4).start();
    play.run(2000);
    play.run_until(20_000, is_surveyed);
    let saved = play.game(|game| state::save(&game.bots.minds));
    let version = saved.windows(5).position(|key| key == b"graph").unwrap() + "graph".len() + 1;
    let version = version + if saved[version - 1] == 0xc5 { 2 } else { 4 };
    let first_node = version + 20;
    // The version, the counts of nodes, links and explored nodes, a height, and where a node's links end.
    for word in [version, version + 4, version + 8, version + 12, first_node + 8, first_node + 12] {
        let mut damaged = saved.clone();
        damaged[word..word + 4].fill(0xff);
        let nodes = play.game(|game| {
            game.bots.minds = state::restore(&damaged).unwrap();
            game.bots.minds.coverage().nodes
        });
        assert_eq!(nodes, 0);
        play.run_until(20_000, is_surveyed);
    }
}

#[test]
fn there_is_no_survey_without_bots() {
    let mut play = deathmatch().arena().start();
    play.run(3000);
    assert_eq!(play.game(|game| game.bots.minds.coverage().nodes), 0);
}
