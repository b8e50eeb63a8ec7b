use baseq3_testkit::prelude::*;

#[test]
fn only_an_enemys_blood_heals_and_the_count_outlasts_swaps() {
    let mut play = setup(stock()).cvar("g_gametype", 3).cvar("g_friendlyFire", 1).cvar("fraglimit", 1).start();
    let ann = play.enter_team("Ann", Team::Red, [0, 0]);
    let mate = play.enter_team("Mate", Team::Red, [0, 200]);
    let bob = play.enter_team("Bob", Team::Blue, [200, 0]);
    play.load_plugin(plugin_vampire::module());
    play.tic();
    let gain = |play: &mut Match<StockGame>, victim: ClientNum| {
        let before = play.health(ann);
        let hit = Hit { attacker: Some(ann), ..Hit::new(victim.entity(), 40, MeansOfDeath::Shotgun) };
        play.game(|game| game.damage(hit));
        play.health(ann) - before
    };
    assert_eq!([gain(&mut play, mate), gain(&mut play, bob)], [0, 20]);
    play.load_plugin(plugin_vampire::module());
    play.swap();
    play.console("set vampire_percent 25");
    play.tic();
    assert_eq!(gain(&mut play, bob), 10);
    play.game(|game| game.end_match("Over."));
    assert!(play.hears(bob, "The vampires have drunk 30 health."));
}
