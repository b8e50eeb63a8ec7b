//! Each weapon, fired at a player or a wall.

use std::ops::RangeInclusive;

use baseq3::rules::MoveFlags;

use crate::stage::*;

#[track_caller]
fn check_shot(dialect: Dialect, weapon: Weapon, distance: i32, damage: RangeInclusive<i32>, means: MeansOfDeath) {
    let (mut play, ann, bob) = duel(dialect, weapon, distance);
    play.game(|game| (*game.tables[bob].stat_mut(dialect, Stat::MaxHealth) = 500, game.tables[bob].set_health(500)));
    play.fire_at(ann, bob);
    play.run(400);
    let lost = 500 - play.health(bob);
    assert!(damage.contains(&lost), "{weapon:?} did {lost}");
    assert!(play.player(ann).ammo(weapon) < 100, "{weapon:?} used ammunition");

    play.run(1500);
    play.game(|game| game.tables[bob].set_health(1));
    play.place(ann, [0, 0]);
    play.place(bob, [distance, 0]);
    play.fire_at(ann, bob);
    play.run(400);
    assert!(
        play.logged(&format!("Kill: 0 1 {}: Ann killed Bob by {}", means.raw(dialect), means.log_name())),
        "{weapon:?}"
    );
}

#[test]
fn each_weapon_does_its_damage_and_is_named_in_the_kill() {
    for dialect in Dialect::ALL {
        check_shot(dialect, Weapon::Gauntlet, 45, 50..=50, MeansOfDeath::Gauntlet);
        check_shot(dialect, Weapon::Machinegun, 200, 7..=7, MeansOfDeath::Machinegun);
        check_shot(dialect, Weapon::Shotgun, 80, 110..=110, MeansOfDeath::Shotgun);
        check_shot(dialect, Weapon::GrenadeLauncher, 190, 100..=100, MeansOfDeath::Grenade);
        check_shot(dialect, Weapon::RocketLauncher, 250, 100..=100, MeansOfDeath::Rocket);
        check_shot(dialect, Weapon::Lightning, 700, 8..=8, MeansOfDeath::Lightning);
        check_shot(dialect, Weapon::Railgun, 1000, 100..=100, MeansOfDeath::Railgun);
        check_shot(dialect, Weapon::Plasmagun, 300, 20..=20, MeansOfDeath::Plasma);
        check_shot(dialect, Weapon::Bfg, 300, 100..=100, MeansOfDeath::Bfg);
    }
    check_shot(Dialect::Baseoa, Weapon::Chaingun, 100, 7..=14, MeansOfDeath::Chaingun);
}

#[test]
fn short_weapons_do_not_reach_beyond_their_range() {
    for (weapon, distance) in [(Weapon::Gauntlet, 70), (Weapon::Lightning, 820)] {
        let (mut play, ann, bob) = duel(Dialect::Baseq3, weapon, distance);
        play.fire_at(ann, bob);
        assert_eq!(play.health(bob), 100, "{weapon:?}");
    }
}

#[test]
fn a_slug_pierces_four_and_is_impressive() {
    let (mut play, ann, first) = duel(Dialect::Baseq3, Weapon::Railgun, 100);
    let rest = [200, 300, 400, 500].map(|x| play.enter(&format!("P{x}"), [x, 0]));
    play.fire_at(ann, rest[3]);
    assert_eq!([first, rest[0], rest[1], rest[2], rest[3]].map(|client| play.health(client)), [0, 0, 0, 0, 100]);
    assert_eq!(play.player(ann).persistent(Persistent::Impressive), 1);
    assert!(play.shows(Event::RailTrail));
}

#[test]
fn a_rocket_at_the_feet_lifts_its_owner_at_half_the_damage() {
    let (mut play, ann, _) = duel(Dialect::Baseq3, Weapon::RocketLauncher, 900);
    play.look(ann, 89.0, 0.0);
    play.tic();
    play.press(ann, Buttons::ATTACK);
    play.tic();
    assert_eq!(play.health(ann), 50);
    assert!(play.player(ann).velocity.z > 400.0 && play.shows(Event::MissileMiss));
}

#[test]
fn a_blast_weakens_with_distance_and_stops_at_walls() {
    let mut map = room();
    map.block([-200, -24, 0], [200, -16, 200]);
    let mut play = deathmatch().map(&map).start();
    let players = [[76, 0], [0, 106], [0, -60], [-200, 0]].map(|spot| play.enter("P", spot));
    let origin = Vec3::Z * 20.0;
    let means = MeansOfDeath::RocketSplash;
    play.game(|game| {
        game.blast(baseq3::combat::Blast { origin, attacker: None, damage: 100, radius: 120.0, spared: None, means })
    });
    assert_eq!(players.map(|client| play.health(client)), [50, 75, 100, 100]);
}

#[test]
fn a_grenade_bounces_to_rest_and_goes_off_by_its_fuse() {
    let (mut play, ann, _) = duel(Dialect::Baseq3, Weapon::GrenadeLauncher, 900);
    play.look(ann, 10.0, 90.0);
    play.press(ann, Buttons::ATTACK);
    play.run_until(1500, |play| play.shows(Event::GrenadeBounce));
    let fired_at = play.game(|game| game.entities.iter().find_map(|(_, entity)| entity.think_at)).unwrap() - 2500;
    play.run_until(2500, |play| play.shows(Event::MissileMiss));
    assert_eq!(play.time() - fired_at, 2500);
}

#[test]
fn a_fuse_may_be_endless() {
    let (mut play, ann, _) = duel(Dialect::Baseq3, Weapon::GrenadeLauncher, 900);
    let dud = Ballistics { fuse: i32::MAX, ..Ballistics::GRENADE };
    let dud = play.game(|game| game.launch(&dud, ann.entity(), Vec3::new(0.0, 300.0, 50.0), Vec3::NEG_Z, 1.0)).unwrap();
    play.run(4000);
    assert_eq!(play.entity(dud).state.kind(), EntityKind::Missile);
}

#[test]
fn the_sky_swallows_a_rocket() {
    let mut map = room();
    map.add(Brush::block([-100, -100, 300], [100, 100, 310]).of(Material::SKY));
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", [0, 0]);
    play.arm(ann, Weapon::RocketLauncher);
    play.look(ann, -89.0, 0.0);
    play.press(ann, Buttons::ATTACK);
    let flies =
        |play: &mut Play| play.linked_entities().iter().any(|entity| entity.state.kind() == EntityKind::Missile);
    assert!(flies(&mut play));
    play.run_until(500, |play| !flies(play));
    assert!(!play.shows(Event::MissileMiss));
}

#[test]
fn the_grapple_pulls_for_as_long_as_it_is_held() {
    let (mut play, ann, _) = duel(Dialect::Baseq3, Weapon::GrapplingHook, 900);
    play.look(ann, -45.0, 90.0);
    play.input(ann).set_buttons(Buttons::ATTACK);
    play.run(2500);
    assert!(play.player(ann).origin.z > 400.0);
    play.input(ann).set_buttons(Buttons::empty());
    play.run(1500);
    assert!(play.player(ann).origin.z < 25.0 && !play.player(ann).move_flags().contains(MoveFlags::GRAPPLE_PULL));
    assert!(play.linked_entities().iter().all(|entity| entity.state.kind() != EntityKind::Grapple));
}

#[test]
fn accuracy_counts_shots_and_hits_by_weapon() {
    let (mut play, ann, bob) = duel(Dialect::Baseoa, Weapon::Machinegun, 100);
    play.fire_at(ann, bob);
    play.look(ann, 0.0, 180.0);
    play.run(200);
    play.press(ann, Buttons::ATTACK);
    play.command(ann, "acc");
    assert!(play.hears(ann, &format!("accs 2 1{}", " 0".repeat(22))));
    play.command(ann, "stats");
    assert!(play.hears(ann, "Accuracy: 50%"));
}
