//! Overload and harvester.

use crate::machinery::first;
use crate::stage::*;

const RED: &str = "team_redobelisk";
const BLUE: &str = "team_blueobelisk";

/// Red's obelisk is at x = -600, blue's at 600 and the neutral one between them. Ann is red, and Bob blue.
fn bases(game_type: GameType) -> (Play, ClientNum, ClientNum) {
    let mut map = room();
    for (class, x) in [(RED, -600), ("team_neutralobelisk", 0), (BLUE, 600)] {
        map.entity(class).at([x, 0, 20]);
    }
    let settings = setup(Dialect::Baseoa, game_type).map(&map).cvar("g_obeliskHealth", 250).cvar("capturelimit", 2);
    let mut play = settings.start();
    let ann = play.enter_team("Ann", Team::Red, [300, 400]);
    let bob = play.enter_team("Bob", Team::Blue, [-300, 400]);
    (play, ann, bob)
}

fn rail(play: &mut Play, client: ClientNum, class: &str) {
    let middle = first(play, class).shared.current_origin + Vec3::Z * 40.0;
    play.arm(client, Weapon::Railgun);
    play.look_at(client, middle);
    play.press(client, Buttons::ATTACK);
}

fn health_of(play: &mut Play, team: Team) -> i32 {
    play.game(|game| game.obelisk(team).expect("the map has it").1.health)
}

#[test]
fn an_obelisk_is_hurt_only_by_the_enemy_and_mends() {
    let (mut play, ann, bob) = bases(GameType::Overload);
    assert!(play.hears(bob, "oh 100 100"));
    rail(&mut play, bob, BLUE);
    assert_eq!(health_of(&mut play, Team::Blue), 250);
    rail(&mut play, ann, BLUE);
    assert!(play.hears(bob, "oh 100 60") && play.shows(Event::ObeliskPain) && play.shows(Event::GlobalTeamSound));
    assert!(play.logged("OBELISK: 0 1 1 10: Ann dealt 10 damage to the enemy obelisk."));
    let state = first(&mut play, BLUE).state;
    assert_eq!((state.kind(), state.model_index, state.frame, state.model_index2), (EntityKind::Team, 2, 1, 153));
    play.run(2000);
    assert_eq!((health_of(&mut play, Team::Blue), play.score(ann)), (180, 10));
}

#[test]
fn destroying_an_obelisk_scores_and_it_is_back_after_ten_seconds() {
    let (mut play, ann, _) = bases(GameType::Overload);
    for _ in 0..4 {
        rail(&mut play, ann, BLUE);
    }
    assert!(play.shows(Event::ObeliskExplode) && play.logged("OBELISK: 0 1 3 0: Ann destroyed the enemy obelisk."));
    assert_eq!(
        (play.configstring(cs::SCORES1).as_str(), play.score(ann), first(&mut play, BLUE).state.frame),
        ("1", 25, 2)
    );
    play.assert_survives_swap();
    assert_eq!(play.run_until(11_000, |play| health_of(play, Team::Blue) == 250), 9900);
    for _ in 0..3 {
        rail(&mut play, ann, BLUE);
    }
    play.tic();
    assert!(play.logged("Exit: Capturelimit hit."));
}

/// Has Bob die and return, and a player fetch the skull.
fn harvest(play: &mut Play, [ann, bob]: [ClientNum; 2], collector: ClientNum) {
    play.frag(ann, bob);
    play.revive(bob);
    assert_eq!(play.visible_items(), [Item::BlueCube]);
    let skull = play.linked_entities().into_iter().find(|entity| entity.state.kind() == EntityKind::Item);
    let spot = skull.expect("it has landed").shared.current_origin;
    assert!(spot.length() < 200.0, "it comes from the middle obelisk");
    play.place(collector, [spot.x as i32, spot.y as i32]);
    play.place(collector, [0, 500 + collector.raw() * 100]);
    assert_eq!(play.visible_items(), []);
}

#[test]
fn skulls_of_the_enemy_score_at_the_enemys_obelisk() {
    let (mut play, ann, bob) = bases(GameType::Harvester);
    for collector in [ann, bob, ann] {
        harvest(&mut play, [ann, bob], collector);
    }
    assert!(
        play.logged("HARVESTER: 0 1 3 -1 1: Ann picked up a skull.")
            && play.logged("HARVESTER: 1 2 2 -1 1: Bob destroyed a skull.")
    );
    play.place(ann, [-600, 0]);
    assert_eq!([ann, bob].map(|client| play.entity(client.entity()).state.generic1), [2, 0]);
    play.place(ann, [600, 0]);
    assert!(
        play.logged("HARVESTER: 0 1 0 -1 2: Ann brought in 2 skulls for RED") && play.logged("Exit: Capturelimit hit.")
    );
    assert_eq!((play.player(ann).generic1, play.player(ann).persistent(Persistent::Captures)), (0, 2));
}

#[test]
fn fragging_a_carrier_pays_and_a_skull_left_lying_goes() {
    let (mut play, ann, bob) = bases(GameType::Harvester);
    for _ in 0..2 {
        harvest(&mut play, [ann, bob], ann);
    }
    play.frag(bob, ann);
    assert!(play.logged("HARVESTER: 1 1 1 0 2: Bob fragged Ann (RED) who had 2 skulls."));
    assert_eq!((play.score(bob), play.player(ann).generic1, play.visible_items()), (1 + 8, 0, vec![Item::RedCube]));
    assert_eq!(play.run_until(31_000, |play| play.visible_items().is_empty()), 30_000);
}

#[test]
fn a_map_without_obelisks_is_reported_and_can_be_played() {
    let mut play = setup(Dialect::Baseoa, GameType::Harvester).start();
    let ann = play.enter_team("Ann", Team::Red, [0, 0]);
    let bob = play.enter_team("Bob", Team::Blue, [100, 0]);
    play.frag(ann, bob);
    assert!(play.output().contains("the map has no neutral obelisk") && play.visible_items().is_empty());
}
