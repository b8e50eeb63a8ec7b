use baseq3_cgame_testkit::prelude::*;

#[test]
fn every_move_is_predicted_and_every_shot_is_shown() {
    let mut map = room();
    map.block([-200, -200, 0], [200, 200, 16]);
    let mut play = setup(mod_promode::module()).map(&map).start();
    let ann = Seat::join(&mut play, mod_promode_cgame::module(), "Ann", 50);
    play.game(|game| game.player_mut(ann.client).unwrap().give_weapon(Weapon::Railgun, 50));
    ann.exercise(&mut play, 30_000);
    let accuracy = |game: &mut Game| {
        [Weapon::Machinegun, Weapon::Railgun].map(|it| game.clients[ann.client].accuracy.with(it).shots)
    };
    let [bullets, slugs] = play.game(accuracy);
    assert!(bullets > 10 && slugs > 3, "{bullets} {slugs}");
    assert_eq!((ann.misses(), ann.shots_shown()), (0, (bullets + slugs) as usize));
}

#[test]
fn the_stock_cgame_mispredicts_the_same_moves() {
    let mut play = start(mod_promode::module());
    let ann = Seat::join(&mut play, mod_baseq3_cgame::module(), "Ann", 50);
    ann.exercise(&mut play, 9000);
    assert!(ann.misses() > 20, "{}", ann.misses());
}

#[test]
fn the_tier_is_shown_and_worse_armor_is_not_taken() {
    let mut map = room();
    map.entity("item_armor_combat").at([0, 400, 24]);
    let mut play = setup(mod_promode::module()).map(&map).start();
    let ann = Seat::join(&mut play, mod_promode_cgame::module(), "Ann", 50);
    play.game(|game| game.give_item(ann.client, Item::HeavyArmor));
    play.run(4000);
    play.place(ann.client, [0, 400]);
    for _ in 0..20 {
        play.tic();
        assert!(ann.picture().reads("75%") && !ann.picture().reads("Armor"));
    }
}
