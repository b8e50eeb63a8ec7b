//! Doors, lifts, buttons, trains and the movers that never stop. The host makes each model a unit larger all round.

use baseq3::guest::map::in_pvs;
use fragbox_testkit::assert_swaps_change_nothing;
use fragbox_testkit::mapgen::Entity;

use crate::machinery::*;
use crate::stage::*;

const DOOR: &str = "func_door";
/// In front of a [`gate`], and near enough to open it.
const DOORSTEP: [i32; 2] = [-100, 0];

/// A door across the x axis that rises by 122 in 305 ms.
fn gate(map: &mut MapBuilder) -> &mut Entity {
    map.entity(DOOR).set("angle", -1).block([-8, -64, 0], [8, 64, 128])
}

/// A slab of 128 by 128 by 16 about its origin, whose top is at 0.
fn slab<'a>(map: &'a mut MapBuilder, class: &str) -> &'a mut Entity {
    map.entity(class).block([-64, -64, -16], [64, 64, 0])
}

#[test]
fn a_door_opens_for_a_player_and_closes_two_seconds_after_they_leave() {
    let (mut play, ann) = scene(|map| _ = gate(map));
    play.place(ann, [-150, 0]);
    play.run(500);
    assert_eq!(offset(&mut play, DOOR).z, 0.0);
    play.place(ann, DOORSTEP);
    assert!(play.shows(Event::GeneralSound));
    play.run(5000);
    assert_eq!(offset(&mut play, DOOR).z, 122.0);
    play.place(ann, ASIDE);
    let closing = play.run_until(3000, |play| offset(play, DOOR).z == 0.0);
    assert!((2200..=2350).contains(&closing), "{closing}");
}

#[test]
fn a_closing_door_turns_back_without_a_jump() {
    let (mut play, ann) = scene(|map| _ = gate(map).set("speed", 100).set("wait", 0.1));
    play.place(ann, DOORSTEP);
    play.place(ann, ASIDE);
    play.run(2000);
    let height = offset(&mut play, DOOR).z;
    assert!((40.0..80.0).contains(&height), "{height}");
    play.place(ann, DOORSTEP);
    assert_near(offset(&mut play, DOOR) - Vec3::Z * height, [0, 0, 5], 0.01);
}

#[test]
fn teamed_doors_move_together_when_either_is_named() {
    let (mut play, ann) = scene(|map| {
        plate(map);
        map.entity(DOOR).set("team", "pair").set("angle", 90).block([-8, 0, 0], [8, 64, 128]);
        map.entity(DOOR)
            .set("team", "pair")
            .set("angle", 270)
            .set("targetname", "it")
            .block([-8, -100, 0], [8, 0, 128]);
    });
    let doors = play.entities_of(DOOR);
    play.place(ann, DOORSTEP);
    play.run(500);
    assert_eq!(offset(&mut play, DOOR), Vec3::ZERO, "a door with a name has no trigger");
    tread(&mut play, ann);
    play.run(500);
    assert_near(play.entity(doors[0]).shared.current_origin, [0, 58, 0], 0.01);
    assert_near(play.entity(doors[1]).shared.current_origin, [0, -94, 0], 0.01);
    play.run(2500);
    assert!(doors.iter().all(|&door| play.entity(door).shared.current_origin == Vec3::ZERO));
}

#[test]
fn a_door_or_button_with_health_is_shot_and_not_touched() {
    for class in [DOOR, "func_button"] {
        let (mut play, ann) =
            scene(|map| _ = map.entity(class).set("health", 1).set("angle", -1).block([-8, -64, 0], [8, 64, 128]));
        play.place(ann, [-30, 0]);
        play.look(ann, 0.0, 0.0);
        play.input(ann).forward = 127;
        play.run(500);
        assert_eq!(offset(&mut play, class).z, 0.0);
        play.press(ann, Buttons::ATTACK);
        play.run(200);
        assert!(offset(&mut play, class).z > 0.0, "{class}");
    }
}

#[test]
fn a_door_hurts_whoever_blocks_it_and_turns_back_unless_it_crushes() {
    for (spawnflags, survives) in [(1, true), (5, false)] {
        // It starts open, and so comes down when set off.
        let (mut play, ann) = scene(|map| {
            plate(map);
            gate(map).set("targetname", "it").set("spawnflags", spawnflags).set("dmg", 30);
        });
        let bob = play.enter("Bob", [0, 0]);
        tread(&mut play, ann);
        play.run(1000);
        if survives {
            assert_eq!((play.health(bob), offset(&mut play, DOOR).z), (70, 122.0));
        } else {
            assert!(play.logged("Kill: 1022 1 17: <world> killed Bob by MOD_CRUSH"));
            assert_eq!(offset(&mut play, DOOR).z, 0.0);
        }
    }
}

#[test]
fn a_door_destroys_an_item_in_its_way() {
    let (mut play, ann) = scene(|map| {
        plate(map);
        gate(map).set("targetname", "it").set("spawnflags", 1);
        map.entity("item_armor_body").at([0, 0, 20]);
    });
    assert_eq!(play.visible_items(), [Item::HeavyArmor]);
    tread(&mut play, ann);
    play.run_until(500, |play| play.shows(Event::ItemPop));
    play.run(300);
    assert_eq!((play.visible_items(), offset(&mut play, DOOR).z), (vec![], 0.0));
}

#[test]
fn a_door_shoves_a_player_who_has_room() {
    let (mut play, ann) = scene(|map| _ = wired(map, DOOR).set("lip", 2).block([-200, -64, 0], [0, 64, 128]));
    let bob = play.enter("Bob", [50, 0]);
    tread(&mut play, ann);
    play.run(700);
    assert!(play.player(bob).origin.x > 215.0 && play.health(bob) == 100);
}

#[test]
fn a_spectator_passes_a_door_without_opening_it() {
    let (mut play, ann) = scene(|map| _ = gate(map));
    play.console("forceteam 0 spectator");
    play.game(|game| game.tables[ann].origin = Vec3::new(-100.0, 0.0, 50.0));
    play.look(ann, 0.0, 0.0);
    play.input(ann).forward = 127;
    play.run(700);
    assert!(play.player(ann).origin.x > 40.0);
    assert_eq!(offset(&mut play, DOOR).z, 0.0);
}

#[test]
fn a_shut_door_hides_the_area_behind_it() {
    let (mut play, ann) = scene(|map| {
        map.room([1024, -64, 0], [1100, 64, 128]).room([1100, -256, 0], [1600, 256, 256]);
        map.area_portal([1058, -64, 0], [1066, 64, 128]);
        map.entity(DOOR).set("angle", -1).block([1050, -64, 0], [1074, 64, 128]);
    });
    let is_open = |play: &mut Play| play.game(|_| in_pvs(Vec3::new(900.0, 0.0, 50.0), Vec3::new(1300.0, 0.0, 50.0)));
    for _ in 0..2 {
        assert!(!is_open(&mut play));
        play.place(ann, [960, 0]);
        assert!(is_open(&mut play));
        play.place(ann, ASIDE);
        play.swap();
        play.run(3000);
    }
}

#[test]
fn a_button_sets_its_target_off_when_it_is_all_the_way_in() {
    let (mut play, ann) = scene(|map| {
        map.entity("func_button").set("target", "prize").block([0, -16, 16], [22, 16, 48]);
        map.entity("target_score").set("targetname", "prize");
    });
    play.place(ann, [-16, 0]);
    play.look(ann, 0.0, 0.0);
    play.input(ann).forward = 127;
    play.run_until(200, |play| offset(play, "func_button").x > 0.0);
    play.input(ann).forward = 0;
    play.place(ann, ASIDE);
    // 20 units at 40 a second.
    assert_eq!(play.run_until(1000, |play| play.score(ann) == 1), 400);
    assert_eq!(play.run_until(2000, |play| offset(play, "func_button").x == 0.0), 1500);
}

fn lift_scene() -> (Play, ClientNum) {
    let (mut play, ann) = scene(|map| {
        slab(map, "func_plat").at([0, 0, 216]).set("height", 200);
        map.entity("item_armor_body").at([48, 48, 40]);
    });
    play.put(ann, [-20, -20, 41]);
    (play, ann)
}

#[test]
fn a_lift_carries_a_player_and_an_item_and_stays_up_while_it_is_stood_on() {
    let (mut play, ann) = lift_scene();
    play.run(4000);
    assert_near(play.player(ann).origin, [-20, -20, 240], 0.5);
    assert_near(offset(&mut play, "item_armor_body"), [48, 48, 231], 0.5);
    play.place(ann, ASIDE);
    play.run(2100);
    assert_near(offset(&mut play, "item_armor_body"), [48, 48, 31], 0.5);
}

#[test]
fn a_swap_does_not_disturb_a_ride() {
    assert_swaps_change_nothing(3000, || lift_scene().0);
}

#[test]
fn a_train_carries_a_rider_round_its_corners_and_sets_off_what_they_target() {
    let (mut play, ann) = scene(|map| {
        slab(map, "func_train").set("target", "a").set("speed", 200);
        map.entity("path_corner").at([0, 0, 100]).set("targetname", "a").set("target", "b").set("wait", 2);
        map.entity("path_corner").at([400, 0, 100]).set("targetname", "b").set("target", "c").set("speed", 400);
        map.entity("path_corner").at([400, 400, 100]).set("targetname", "c").set("target", "a").set("wait", 2);
        map.entity("target_print").set("targetname", "c").set("message", "Passing");
    });
    play.put(ann, [0, 0, 125]);
    play.run_until(2000, |play| offset(play, "func_train").x > 0.0);
    play.run(950);
    assert_near(play.player(ann).origin, [200, 0, 124], 0.5);
    assert!(!play.hears(ann, "Passing"));
    play.run(3000);
    assert_near(play.player(ann).origin, [400, 400, 124], 0.5);
    assert!(play.hears(ann, "Passing"));
    play.run(4300);
    assert_near(offset(&mut play, "func_train"), [0, 0, 100], 0.01);
}

#[test]
fn a_train_stops_at_the_end_of_its_line_and_for_a_player_who_cannot_give_way() {
    let (mut play, ann) = scene(|map| {
        slab(map, "func_train").set("target", "top");
        map.entity("path_corner").at([0, 0, 200]).set("targetname", "top").set("target", "bottom");
        map.entity("path_corner").at([0, 0, 16]).set("targetname", "bottom");
    });
    play.place(ann, [0, 0]);
    play.run(3000);
    assert_eq!(play.health(ann), 100);
    assert!((72.0..78.0).contains(&offset(&mut play, "func_train").z));
    play.place(ann, ASIDE);
    play.run(3000);
    assert_eq!(offset(&mut play, "func_train").z, 16.0);
}

#[test]
fn a_rotator_carries_and_turns_its_rider() {
    let (mut play, ann) = scene(|map| _ = slab(map, "func_rotating").at([0, 0, 50]).set("speed", 45));
    play.put(ann, [40, 0, 75]);
    play.run(200);
    let before = play.player(ann);
    play.run(2000);
    let after = play.player(ann);
    assert!(
        after.origin.abs_diff_eq(Vec3::new(-before.origin.y, before.origin.x, before.origin.z), 0.1),
        "{}",
        after.origin
    );
    assert!(((after.view_angles.y - before.view_angles.y).rem_euclid(360.0) - 90.0).abs() < 0.5);
}

#[test]
fn a_bobber_swings_along_its_axis_and_crushes_at_once() {
    let (mut play, ann) = scene(|map| {
        slab(map, "func_bobbing").at([0, 0, 80]).set("height", 60).set("speed", 2);
        slab(map, "func_bobbing").at([500, 0, 300]).set("spawnflags", 1).set("phase", 0.25);
    });
    let sideways = play.entities_of("func_bobbing")[1];
    play.run_until(4000, |play| play.time() % 4000 == 2000);
    assert_near(play.entity(sideways).shared.current_origin, [532, 0, 300], 0.01);
    play.place(ann, [0, 0]);
    play.run(1500);
    assert!(play.logged("Kill: 1022 0 17: <world> killed Ann by MOD_CRUSH"));
}

#[test]
fn a_pendulum_has_the_period_of_its_length() {
    let (mut play, _) = scene(|map| _ = map.entity("func_pendulum").at([0, 0, 400]).block([-8, -8, -199], [8, 8, 0]));
    // 2 pi sqrt(3 x 200 / 800) seconds.
    assert_eq!(first(&mut play, "func_pendulum").state.apos.duration, 5441);
    play.run_until(6000, |play| first(play, "func_pendulum").shared.current_angles.z > 29.9);
    play.run_until(3000, |play| first(play, "func_pendulum").shared.current_angles.z < -29.9);
}

#[test]
fn a_static_is_solid_and_has_its_light_model_and_sound() {
    let (mut play, ann) = scene(|map| {
        slab(map, "func_static")
            .at([0, 0, 100])
            .set("color", "1 0.5 0")
            .set("model2", "fan.md3")
            .set("noise", "hum.wav");
    });
    play.put(ann, [0, 0, 130]);
    play.run(500);
    assert_near(play.player(ann).origin, [0, 0, 124], 0.5);
    let state = first(&mut play, "func_static").state;
    assert_eq!((state.kind(), state.constant_light.to_le_bytes()), (EntityKind::Mover, [255, 127, 0, 25]));
    assert_eq!(play.configstring(cs::MODELS + state.model_index2 as usize), "fan.md3");
    assert_eq!(play.configstring(cs::SOUNDS + state.loop_sound as usize), "hum.wav");
}
