use baseq3_testkit::prelude::*;

#[test]
fn it_comes_and_goes_in_mid_match_and_lasts_through_a_restart_and_a_swap() {
    let mut map = room();
    map.entity("item_armor_body").at([500, 500, 24]);
    let mut play = setup(stock()).map(&map).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
    let scene = |play: &mut Match<StockGame>| {
        play.run(1000);
        (play.player(ann).weapon(), play.visible_items().len())
    };
    assert_eq!(scene(&mut play), (Weapon::Machinegun, 1));

    play.load_plugin(plugin_instagib::module());
    assert_eq!(scene(&mut play), (Weapon::Railgun, 0));
    play.game(|game| game.player_mut(bob).unwrap().set_health(5000));
    play.fire_at(ann, bob);
    assert!(!play.is_alive(bob) && play.score(ann) == 1);
    play.swap();
    assert_eq!(scene(&mut play), (Weapon::Railgun, 0));
    play.console("map_restart 0");
    assert_eq!(scene(&mut play), (Weapon::Railgun, 0));

    play.console("plugin unload instagib");
    assert_eq!(scene(&mut play), (Weapon::Machinegun, 1));
}
