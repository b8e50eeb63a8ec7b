use fragbox_abi::{Contents, EntityNum, SharedEntity};
use fragbox_world::{Bounds, EntityMut, EntityRef, EntityTable, Shape, Sweep, WorldError};
use glam::Vec3;

use crate::{NOBODY, Scene, assert_stops, at, player, ray, room};

/// Model `*1` is a bar from the origin along +x, and `*2` is a trigger.
fn scene() -> Scene {
    Scene::new(room(|map| {
        map.entity("func_rotating").block([0, -10, -10], [200, 10, 10]);
        map.entity("trigger_multiple").block([100, 100, 0], [200, 200, 100]);
    }))
}

fn along_x() -> Sweep {
    ray(at(0, 0, 100), at(500, 0, 100))
}

#[test]
fn linking_writes_bounds_shape_and_counts() {
    let mut scene = scene();
    scene.link_cube(5, at(10, 20, 30), 300.0);
    scene.shared(5).mins = at(-15, -15, -24);
    scene.shared(5).maxs = at(15, 15, 32);
    let SharedEntity { state, shared, .. } = scene.link(5);
    assert_eq!((shared.abs_min, shared.abs_max), (at(-6, 4, 5), at(26, 36, 63)));
    assert_eq!((state.solid, shared.linked, shared.link_count), (0x40_18_0f, 1, 2));
    assert_eq!([300.0, 0.0].map(|half| scene.link_cube(6, Vec3::ZERO, half).state.solid), [0xff_ff_ff, 0x20_01_01]);

    scene.shared(5).contents = Contents::CORPSE;
    assert_eq!(scene.link(5).state.solid, 0);
    scene.unlink(5);
    assert_eq!(scene.shared(5).linked, 0);
    assert!(scene.world.linked().iter().eq(EntityNum::new(6)));
}

#[test]
fn an_inline_model_gets_grown_bounds_and_a_sphere_when_turned() {
    let mut scene = scene();
    scene.link_model(3, "*1");
    let shared = *scene.shared(3);
    assert_eq!((shared.mins, shared.abs_max, shared.contents), (at(-1, -11, -11), at(202, 12, 12), Contents::all()));
    scene.shared(3).current_angles.y = 45.0;
    assert_eq!(scene.link(3).shared.abs_max, Vec3::splat(at(201, 11, 11).length() + 1.0));
}

#[test]
fn a_turned_model_collides_where_it_has_turned_to() {
    let mut scene = scene();
    scene.link_model(3, "*1");
    scene.shared(3).current_origin = at(100, -50, 100);
    scene.shared(3).current_angles = at(0, 90, 0);
    scene.link(3);
    let trace = scene.trace(along_x(), NOBODY);
    assert_stops(trace, at(89.875, 0, 100), Vec3::NEG_X);
    assert_eq!((trace.entity, trace.plane.dist), (3, 10.0));
    let contents = |point| scene.world.point_contents(&scene.map, scene.table(), point, NOBODY).unwrap();
    assert_eq!([at(100, 100, 100), at(200, -50, 100)].map(contents), [Contents::SOLID, Contents::empty()]);

    scene.shared(3).current_angles = at(-90, 0, 0);
    assert_stops(scene.trace(ray(at(100, -50, 500), at(100, -50, 0)), NOBODY), at(100, -50, 300.125), Vec3::Z);
}

#[test]
fn a_box_is_a_body_whatever_its_contents_say() {
    let mut scene = scene();
    scene.link_cube(1, at(200, 0, 100), 20.0);
    scene.shared(1).contents = Contents::CORPSE;
    let hit = |mask| scene.trace(Sweep { mask, ..along_x() }, NOBODY);
    assert_eq!([Contents::CORPSE, Contents::BODY].map(|mask| hit(mask).entity), [NOBODY; 2]);
    let trace = hit(Contents::CORPSE | Contents::BODY);
    assert_stops(trace, at(179.875, 0, 100), Vec3::NEG_X);
    assert_eq!((trace.entity, trace.contents, trace.plane.dist, trace.plane.kind), (1, Contents::BODY, 20.0, 3));
    let contents = |pass| scene.world.point_contents(&scene.map, scene.table(), at(220, 0, 100), pass).unwrap();
    assert_eq!([NOBODY, 1].map(contents), [Contents::BODY, Contents::empty()]);
}

#[test]
fn a_trace_passes_itself_what_it_owns_and_its_siblings_but_not_its_owner() {
    let mut scene = scene();
    for (number, owner) in [(1, 4), (2, 1), (3, 4), (4, NOBODY)] {
        scene.shared(number).owner = owner;
        scene.link_cube(number, at(100 * number as i32, 0, 100), 10.0);
    }
    assert_eq!([NOBODY, -1, 1, 2, 4].map(|pass| scene.trace(along_x(), pass).entity), [1, 1, 4, 1, 2]);
}

#[test]
fn starting_in_an_entity_is_reported_without_stopping_the_move() {
    let mut scene = scene();
    scene.link_cube(1, at(300, 0, 100), 10.0);
    scene.link_cube(2, at(0, 0, 100), 10.0);
    let through = scene.trace(along_x(), NOBODY);
    assert_eq!((through.start_solid, through.all_solid, through.entity), (1, 0, 1));
    let stuck = scene.trace(player(at(0, 0, 100), at(1, 0, 100)), NOBODY);
    assert_eq!((stuck.start_solid, stuck.all_solid, stuck.fraction, stuck.entity), (1, 1, 0.0, 2));
}

#[test]
fn a_tie_goes_to_the_entity_across_the_maps_middle_and_then_to_the_newest() {
    let mut scene = scene();
    let fall = ray(at(30, 30, 400), at(30, 30, 0));
    scene.link_cube(1, at(30, 30, 190), 10.0);
    scene.link_cube(2, at(30, 30, 190), 10.0);
    assert_eq!(scene.trace(fall, NOBODY).entity, 2);
    scene.link_cube(3, at(30, 30, 150), 50.0);
    scene.link(1);
    assert_eq!([NOBODY, 3].map(|pass| scene.trace(fall, pass).entity), [3, 1]);
}

#[test]
fn contact_is_with_the_exact_shape_linked_or_not() {
    let mut scene = scene();
    scene.link_model(3, "*2");
    scene.unlink(3);
    let touches = |right: f64, shape| {
        let bounds = Bounds::new(at(right - 30.0, 135, 0), at(right, 165, 56));
        scene.map.entity_contact((&scene.records[4]).into(), bounds, shape).unwrap()
    };
    for shape in [Shape::Box, Shape::Capsule] {
        assert_eq!([touches(100.0, shape), touches(99.5, shape)], [true, false]);
    }
}

#[test]
fn a_box_query_lists_the_newest_link_first() {
    let mut scene = scene();
    for number in [7, 900, 3, 7] {
        scene.link_cube(number, at(0, 0, 100), 10.0);
    }
    let touching = Bounds::point(at(11, 11, 111));
    assert_eq!(scene.in_box(touching), [7, 3, 900]);
    assert!(scene.in_box(Bounds::point(at(11.01, 11, 111))).is_empty());
}

#[test]
fn a_modules_mistakes_are_errors() {
    let mut scene = scene();
    let mut record = SharedEntity::default();
    for name in ["*3", "*-1", "*", "1", "models/box.md3"] {
        let result = scene.world.set_brush_model(&scene.map, (&mut record).into(), name.as_bytes());
        assert_eq!(result, Err(WorldError::NoSuchModel(name.into())));
    }
    record.state.number = 1024;
    assert_eq!(scene.world.link((&mut record).into()), Err(WorldError::BadNumber(1024)));

    scene.link_cube(9, at(200, 0, 100), 10.0);
    scene.shared(9).brush_model = 1;
    scene.records[10].state.model_index = 77;
    let trace = |table| scene.world.trace(&scene.map, table, &along_x(), NOBODY);
    assert_eq!(trace(scene.table()), Err(WorldError::NoSuchModel("*77".into())));
    assert_eq!(trace(EntityTable::new(&[0; 600], 1, 1000)), Err(WorldError::OutsideMemory(9001)));
}

#[test]
fn a_record_may_be_unaligned_but_not_null_or_cut_short() {
    let mut memory = [0; 519];
    assert_eq!([0, 3, 4, u32::MAX].map(|address| EntityRef::at(&memory, address).is_ok()), [false, true, false, false]);
    scene().world.link(EntityMut::at(&mut memory, 3).unwrap()).unwrap();
    assert_eq!(bytemuck::pod_read_unaligned::<SharedEntity>(&memory[3..]).shared.abs_max, Vec3::ONE);
}
