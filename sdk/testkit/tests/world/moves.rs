use fragbox_guest::world::{EntityMarks, Hitbox, MAX_HITBOXES, Move, trace_world};

use super::*;

const SHOT: Move = Move::line(EYE, FAR);

fn along(x: i32) -> Vec3 {
    at(x, 0, 100)
}

#[test]
fn a_move_stops_at_the_first_thing_that_its_kind_is_tested_against() {
    in_both(|tables| {
        let body = cube(tables, 70, along(100), Contents::BODY);
        let door = door(tables, 71, along(200));
        let impact = tables.sweep(&SHOT);
        assert_eq!((impact.trace.end_pos, impact.trace.plane.normal), (at(89.875, 0, 100), Vec3::NEG_X));
        assert_eq!((impact.entity(), impact.hitbox(), impact.started_in()), (Some(body), None, None));
        assert_eq!(stop(tables.sweep(&SHOT.by(body))), (Some(door), 180.0));
        assert_eq!(stop(tables.sweep(&SHOT.no_monsters())), (Some(door), 180.0));
        assert_eq!(stop(tables.sweep(&SHOT.world_only())), (WORLD, 512.0));
        assert_eq!(stop(trace_world(EYE, FAR)), (WORLD, 512.0));
        assert_eq!(stop(tables.sweep(&Move::line(EYE, along(50)))), (None, 50.0));
    });
}

#[test]
fn a_missile_meets_monsters_alone_with_a_larger_box() {
    in_both(|tables| {
        let [_, wide, near] = [(70, 100, 24), (71, 200, 26), (72, 300, 24)]
            .map(|(slot, x, y)| cube(tables, slot, at(x, y, 100), Contents::BODY));
        for it in [wide, near] {
            tables[it].traits.marks = EntityMarks::MONSTER;
        }
        assert_eq!(stop(tables.sweep(&SHOT)), (WORLD, 512.0));
        assert_eq!(stop(tables.sweep(&SHOT.no_monsters().missile())), (Some(near), 275.0));
    });
}

#[test]
fn of_two_at_once_the_map_wins_and_then_the_older_link() {
    in_quake3(|tables| {
        cube(tables, 72, along(522), Contents::BODY);
        assert_eq!(tables.sweep(&SHOT).entity(), WORLD);
        let [first, second] = [71, 70].map(|slot| cube(tables, slot, along(100), Contents::BODY));
        assert_eq!(tables.sweep(&SHOT).entity(), Some(first));
        tables.link(first);
        assert_eq!(tables.sweep(&SHOT).entity(), Some(second));
    });
}

#[test]
fn starting_inside_is_reported_and_what_comes_later_still_stops_the_move() {
    in_both(|tables| {
        let around = cube(tables, 70, EYE, Contents::BODY);
        let ahead = cube(tables, 71, along(15), Contents::BODY);
        for (end, all_solid) in [(FAR, 0), (along(8), 1)] {
            let impact = tables.sweep(&Move::line(EYE, end));
            assert_eq!((stop(impact), impact.started_in()), ((Some(ahead), 5.0), Some(around)));
            assert_eq!((impact.trace.start_solid, impact.trace.all_solid), (1, all_solid));
        }
        let from_the_wall = tables.sweep(&Move::line(along(-520), FAR).world_only());
        assert_eq!((stop(from_the_wall), from_the_wall.started_in()), ((WORLD, 512.0), WORLD));

        let swimmer = cube(tables, 72, at(-400, -400, 30), Contents::BODY);
        let dive = Move::line(at(-500, -400, 30), at(-300, -400, 30)).stopped_by(Contents::WATER | Contents::BODY);
        let impact = tables.sweep(&dive);
        assert_eq!((stop(impact), impact.trace.all_solid), ((Some(swimmer), -410.0), 1));
    });
}

#[test]
fn the_mask_is_the_moves_or_the_movers_or_follows_from_the_mover() {
    in_quake3(|tables| {
        let mover = cube(tables, 70, EYE, Contents::BODY);
        let corpse = cube(tables, 71, along(-50), Contents::CORPSE);
        let fence = cube(tables, 72, along(-300), Contents::MONSTER_CLIP);
        let walk = Move::of_box(EYE, PLAYER.0, PLAYER.1, along(-1000)).by(mover);
        assert_eq!(stop(tables.sweep(&Move::line(EYE, along(-1000)).by(mover))), (WORLD, -512.0));
        assert_eq!(stop(tables.sweep(&walk)), (WORLD, -175.0));
        tables[mover].traits.marks = EntityMarks::MONSTER;
        assert_eq!(stop(tables.sweep(&walk)), (Some(fence), -275.0));
        tables[mover].shared.contents = Contents::CORPSE;
        assert_eq!(stop(tables.sweep(&walk)), (WORLD, -497.0));
        tables[mover].traits.hit_mask = Contents::CORPSE;
        assert_eq!(stop(tables.sweep(&walk)), (Some(corpse), -25.0));
        assert_eq!(tables.sweep(&walk).trace.contents, Contents::CORPSE);
        assert_eq!(stop(tables.sweep(&walk.stopped_by(Contents::SOLID))), (WORLD, -497.0));
    });
}

#[test]
fn triggers_and_unlinked_entities_are_hit_only_if_findable_and_asked_for() {
    in_both(|tables| {
        cube(tables, 70, along(50), Contents::TRIGGER);
        place(tables, 71, along(50), Contents::BODY);
        let unlinked = place(tables, 900, along(100), Contents::empty());
        let ghost = cube(tables, 72, along(200), Contents::empty());
        let trigger = cube(tables, 73, along(300), Contents::TRIGGER);
        for it in [unlinked, ghost, trigger] {
            tables[it].traits.marks = EntityMarks::FINDABLE;
        }
        assert_eq!(stop(tables.sweep(&SHOT)), (WORLD, 512.0));
        assert_eq!(stop(tables.sweep(&SHOT.triggers())), (Some(trigger), 290.0));
        assert_eq!(stop(tables.sweep(&SHOT.everything())), (Some(unlinked), 90.0));
        assert_eq!(stop(tables.sweep(&SHOT.everything().by(unlinked))), (Some(ghost), 190.0));
    });
}

#[test]
fn a_move_against_one_entity_sees_nothing_else() {
    in_both(|tables| {
        cube(tables, 70, along(100), Contents::BODY);
        let behind_the_wall = place(tables, 500, along(700), Contents::empty());
        assert_eq!(stop(tables.sweep(&SHOT.only(behind_the_wall))), (Some(behind_the_wall), 690.0));
        tables[behind_the_wall].shared.current_origin.y = 50.0;
        assert_eq!(stop(tables.sweep(&SHOT.only(behind_the_wall))), (None, 1000.0));
    });
}

#[test]
fn a_chain_lists_every_entity_before_the_wall_nearest_first() {
    in_both(|tables| {
        for place in (0..25).rev() {
            _ = cube(tables, 100 + place, along(25 * place), Contents::BODY);
        }
        let (end, chain) = tables.sweep_through(&SHOT);
        let expected = (0..=20).map(|place| (Some(number(100 + place)), (25 * place - 10).max(0) as f32));
        assert_eq!(chain.iter().copied().map(stop).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        assert_eq!((stop(end), chain[0].started_in()), ((WORLD, 512.0), Some(number(100))));
    });
}

#[test]
fn forced_contents_decide_what_an_inline_model_stops() {
    in_both(|tables| {
        let tank = door(tables, 70, along(100));
        tables[tank].traits.forced_contents = Contents::WATER;
        assert_eq!(tables.sweep(&SHOT).entity(), WORLD);
        let splash = tables.sweep(&SHOT.stopped_by(Contents::WATER));
        assert_eq!((stop(splash), splash.trace.contents), ((Some(tank), 80.0), Contents::WATER));
    });
}

#[test]
fn hitboxes_turn_with_their_entity_survive_a_swap_and_go_with_its_record() {
    let head = Hitbox::new(at(-4, -4, 2), at(4, 4, 10));
    // It points along +y from a shoulder at y = 10, and so sticks out of the entity's box.
    let arm = Hitbox { origin: at(0, 10, 0), angles: at(0, 90, 0), ..Hitbox::new(at(0, -2, -2), at(30, 2, 2)) };
    let shoot = |tables: &Tables, y: i32, z: i32| {
        let impact = tables.sweep(&Move::line(at(0, y, z), at(1000, y, z)).hitboxes());
        (stop(impact).1, impact.hitbox())
    };
    let mut play = start_on(map().build());
    play.with(|Toy { tables, .. }| {
        let body = cube(tables, 70, along(100), Contents::BODY);
        tables.set_hitboxes(body, &[head, arm]);
    });
    play.assert_survives_swap();
    play.with(|Toy { tables, .. }| {
        assert_eq!(stop(tables.sweep(&SHOT)).1, 90.0);
        assert_eq!(
            [(0, 105), (35, 100), (0, 100)].map(|(y, z)| shoot(tables, y, z)),
            [(96.0, Some(0)), (98.0, Some(1)), (512.0, None)]
        );
        tables[number(70)].shared.current_angles.y = 90.0;
        assert_eq!(shoot(tables, 0, 100), (60.0, Some(1)));
        cube(tables, 70, along(100), Contents::BODY);
        assert_eq!(shoot(tables, 0, 100), (90.0, None));
    });
}

#[test]
#[should_panic = "trap_SetHitboxes: an entity can have at most 64 hitboxes"]
fn too_many_hitboxes_are_a_fault() {
    in_quake3(|tables| tables.set_hitboxes(number(70), &[Hitbox::default(); MAX_HITBOXES + 1]));
}

#[test]
#[should_panic = "trap_Move: a vector of the move is not finite"]
fn a_move_to_nowhere_is_a_fault() {
    in_quake3(|tables| _ = tables.sweep(&Move::line(EYE, Vec3::NAN)));
}
