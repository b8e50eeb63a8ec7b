use baseq3_testkit::prelude::*;

fn server() -> Setup<StockGame> {
    setup(stock()).cvar("g_gametype", 3).cvar("fraglimit", 0).plugin(plugin_balance::module())
}

fn on_red(play: &mut Match<StockGame>) -> Vec<ClientNum> {
    play.clients().into_iter().filter(|&client| play.team(client) == Team::Red).collect()
}

#[test]
fn the_two_best_are_parted_with_ratings_and_without() {
    for has_stats in [true, false] {
        let mut play = server().cvar("balance_auto", 0).start();
        let [ann, bob, cy, di] =
            [("Ann", Team::Red, 0), ("Bob", Team::Red, 200), ("Cy", Team::Blue, 400), ("Di", Team::Blue, 600)]
                .map(|(name, team, x)| play.enter_team(name, team, [x, 0]));
        if has_stats {
            play.load_plugin(plugin_stats::module());
        }
        assert!(play.console("!balance").starts_with("No move would help."));
        for _ in 0..6 {
            for (killer, victim) in [(ann, cy), (bob, di)] {
                play.frag(killer, victim);
                play.revive(victim);
            }
        }
        if has_stats {
            // The scores go, and the ratings stay.
            play.console("map_restart 0");
            play.run(500);
        }
        play.command(cy, "say !balance");
        assert!(play.hears(cy, "permission denied"));
        assert!(play.console("!balance").contains("Done."));
        play.tic();
        assert!(play.team(ann) != play.team(bob) && play.team(cy) != play.team(di), "with stats: {has_stats}");
    }
}

#[test]
fn sizes_are_evened_after_a_while_and_bots_go_first() {
    let mut play = server().arena().start();
    play.run(11_000);
    let people = ["Ann", "Bob"].map(|name| play.join(name));
    play.console("forceteam 0 red; forceteam 1 red; addbot sarge 3 red; addbot major 3 red");
    play.run(5000);
    assert_eq!(on_red(&mut play).len(), 4);
    play.run(6000);
    assert_eq!(on_red(&mut play), people);
    assert!(play.console("!teams").starts_with("Red has 2, rated"));
}

#[test]
fn a_flag_carrier_stays() {
    let mut play = server().map(&flag_room()).cvar("g_gametype", 4).start();
    let ann = play.enter_team("Ann", Team::Red, [800, 500]);
    play.enter_team("Bob", Team::Red, [0, 0]);
    play.run(11_000);
    assert_eq!(on_red(&mut play), [ann]);
}

#[test]
fn a_game_with_no_teams_is_left_alone() {
    let mut play = server().cvar("g_gametype", 0).start();
    assert_eq!(play.console("!balance"), "!balance: this game type has no teams\n");
}
