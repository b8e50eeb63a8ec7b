use fragbox_guest::SurfaceFlags;
use fragbox_guest::map::in_pvs;
use fragbox_guest::world::{Hull, Move, choose_hull, trace_world};

use super::*;

#[test]
fn a_hull_is_chosen_by_size_and_only_in_a_quake_map() {
    let sizes = [at(2.9, 2.9, 100), at(3, 3, 3), at(32.1, 32, 56), at(32.2, 32, 56)];
    in_quake(|_| assert_eq!(sizes.map(choose_hull), [Hull::Point, Hull::Player, Hull::Player, Hull::Large].map(Some)));
    in_quake3(|_| assert_eq!(sizes.map(choose_hull), [None; 4]));
}

#[test]
fn a_box_moves_as_its_hulls_box_would_from_the_same_low_corner() {
    in_quake(|tables| {
        let end =
            |half: f32, to| tables.sweep(&Move::of_box(EYE, Vec3::splat(-half), Vec3::splat(half), to)).trace.end_pos;
        let ends = Vec3::from([0.0, 10.0, 20.0].map(|half| end(half, FAR).x));
        assert!(ends.abs_diff_eq(at(512, 490, 468) - 1.0 / 32.0, 0.001), "{ends}");
        assert!(end(10.0, at(0, 0, -100)).abs_diff_eq(at(0, 0, 10.031_25), 0.001));
        // A clip is only in the hulls for boxes.
        assert_eq!([0.0, 10.0].map(|half| end(half, at(-1000, 0, 100)).x.round()), [-512.0, -180.0]);
    });
}

#[test]
fn a_mover_may_force_its_hull_and_a_move_may_ignore_that() {
    let ends = |tables: &mut Tables| {
        let mover = cube(tables, 70, EYE, Contents::BODY);
        tables[mover].traits.force_hull(Some(Hull::Large));
        let walk = Move::of_box(EYE, PLAYER.0, PLAYER.1, FAR).by(mover);
        [walk, walk.ignoring_hull()].map(|walk| stop(tables.sweep(&walk)).1)
    };
    in_quake(|tables| assert_eq!(ends(tables), [463.0, 495.0]));
    in_quake3(|tables| assert_eq!(ends(tables), [497.0, 497.0]));
}

#[test]
fn a_quake_map_has_slopes_a_sky_and_visibility_for_the_old_queries_too() {
    in_quake(|tables| {
        let slope = tables.trace_line(at(64, 300, 300), at(64, 300, 0), EntityNum::NONE, Contents::SOLID);
        assert!(slope.plane.normal.abs_diff_eq(at(-1, 0, 1).normalize(), 0.001) && slope.end_pos.z.round() == 64.0);
        let sky = trace_world(EYE, at(0, 0, 1000)).trace;
        assert_eq!((sky.end_pos.z.round(), sky.surface_flags), (480.0, SurfaceFlags::SKY | SurfaceFlags::NO_IMPACT));
        let buried = tables.trace_line(at(0, 0, -5), at(9, 0, -5), EntityNum::NONE, Contents::SOLID);
        assert_eq!((buried.all_solid, buried.fraction), (1, 0.0));
        assert_eq!([at(300, 300, 300), at(0, 2300, 100)].map(|point| in_pvs(EYE, point)), [true, false]);
    });
}
