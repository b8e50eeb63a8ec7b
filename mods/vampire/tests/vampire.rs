use baseq3_testkit::prelude::*;
use mod_vampire::{Vampire, module};

#[test]
fn a_share_of_the_damage_comes_back_as_health() {
    let mut play = start(module());
    let [ann, bob, cy] = [[0, 0], [200, 0], [0, 200]].map(|spot| play.enter("Player", spot));
    play.frag(ann, bob);
    assert_eq!(play.health(ann), 150);
    play.console("vampire_share 0.1");
    play.frag(ann, cy);
    assert_eq!((play.health(ann), play.state(|vampire: &mut Vampire| vampire.drained)), (160, 60));
    play.assert_survives_swap();
}

#[test]
fn neither_ones_own_blood_nor_a_friends_heals() {
    let mut play = setup(module()).cvar("g_gametype", 3).cvar("g_friendlyFire", 1).start();
    let [ann, bob] = [0, 200].map(|x| play.enter_team("Player", Team::Red, [x, 0]));
    play.frag(ann, bob);
    play.game(|game| game.damage(Hit { attacker: Some(ann), ..Hit::new(ann.entity(), 40, MeansOfDeath::Rocket) }));
    assert_eq!(play.health(ann), 80);
}
