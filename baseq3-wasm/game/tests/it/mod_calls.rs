//! Calls that are there for mods, and that neither the game nor an example makes.

use baseq3::guest::map::{in_pvs, in_pvs_ignoring_portals};
use baseq3::guest::{console, cvar};

use crate::machinery::scene;
use crate::stage::*;

#[test]
fn taking_the_weapon_in_hand_takes_its_ammunition_and_raises_another() {
    let (mut play, ann, _) = duel(Dialect::Baseq3, Weapon::Railgun, 200);
    play.game(|game| game.player_mut(ann).unwrap().take_weapon(Weapon::Railgun));
    play.run(1000);
    let player = play.player(ann);
    assert!(!player.has_weapon(Dialect::Baseq3, Weapon::Railgun));
    assert_eq!(player.ammo(Weapon::Railgun), 0);
    assert_eq!(player.weapon(), Weapon::Machinegun);
}

#[test]
fn health_wears_down_to_a_lowered_maximum_which_lasts_one_life() {
    let (mut play, ann, bob) = duel(Dialect::Baseq3, Weapon::Railgun, 200);
    play.game(|game| game.player_mut(ann).unwrap().set_max_health(97));
    play.run(6000);
    assert_eq!(play.health(ann), 97);
    play.frag(bob, ann);
    play.revive(ann);
    assert_eq!(play.player(ann).max_health(Dialect::Baseq3), 100);
}

#[test]
fn a_moved_entity_is_found_in_its_new_place_and_clients_are_told_not_to_slide_it_there() {
    let (mut play, _) = scene(|_| {});
    play.game(|game| {
        let from = Vec3::new(0.0, 0.0, 100.0);
        let to = Vec3::new(300.0, 0.0, 100.0);
        let cube = game.spawn(Blueprint::new("cube", from).size(10.0).solid()).unwrap();
        let flags = game.tables[cube].state.flags;
        game.move_entity(cube, to);
        assert_eq!(game.origin(cube), to);
        assert_eq!(game.tables.entities_in_box(to, to), [cube]);
        assert_eq!(game.tables.entities_in_box(from, from), []);
        assert_eq!(game.tables[cube].state.flags ^ flags, EntityFlags::TELEPORT_BIT.bits());
    });
}

#[test]
fn a_command_that_is_run_next_goes_before_those_already_queued() {
    let (mut play, _) = scene(|_| {});
    play.game(|_| {
        console::run("set last queued");
        console::run_next("set last inserted; set inserted 1");
    });
    play.tic();
    assert_eq!(play.game(|_| (cvar::text("last"), cvar::integer("inserted"))), ("queued".to_owned(), 1));
}

#[test]
fn sight_that_ignores_portals_passes_a_shut_door() {
    let (mut play, _) = scene(|map| {
        map.room([1024, -64, 0], [1100, 64, 128]).room([1100, -256, 0], [1600, 256, 256]);
        map.area_portal([1058, -64, 0], [1066, 64, 128]);
        map.entity("func_door").set("angle", -1).block([1050, -64, 0], [1074, 64, 128]);
    });
    let before = Vec3::new(900.0, 0.0, 50.0);
    let behind = Vec3::new(1300.0, 0.0, 50.0);
    assert!(!play.game(|_| in_pvs(before, behind)));
    assert!(play.game(|_| in_pvs_ignoring_portals(before, behind)));
}
