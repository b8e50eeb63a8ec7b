use baseq3_testkit::prelude::*;
use mod_instagib::module;

#[test]
fn one_shot_kills_through_armor_and_costs_nothing() {
    let mut map = room();
    map.entity("weapon_shotgun").at([0, 300, 24]);
    let mut play = setup(module()).map(&map).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [300, 0]);
    play.game(|game| game.player_mut(bob).unwrap().set_armor(200));
    play.fire_at(ann, bob);
    assert_eq!((play.is_alive(bob), play.player(ann).ammo(Weapon::Railgun)), (false, 10));
    assert_eq!(play.visible_items(), [], "nothing is placed, and nothing dropped");
    play.assert_survives_swap();
}
