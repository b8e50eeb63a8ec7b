use fragbox_abi::{Contents, SurfaceFlags};
use fragbox_mapgen::{Brush, Heading, MapBuilder, Material};
use fragbox_world::{Map, Shape, Sweep};
use glam::Vec3;
use proptest::prelude::*;

use crate::{assert_stops, at, player, ray, room};

fn with_block() -> Map {
    room(|map| _ = map.block([0, -64, 0], [128, 64, 128]))
}

#[test]
fn a_ray_stops_an_eighth_short_and_reports_the_side() {
    let trace = with_block().trace(&ray(at(-64, 0, 32), at(64, 0, 32)));
    assert_stops(trace, at(-0.125, 0, 32), Vec3::NEG_X);
    assert_eq!((trace.fraction, trace.entity, trace.contents), (63.875 / 128.0, 1022, Contents::SOLID));
    assert_eq!((trace.plane.dist, trace.plane.kind, trace.plane.sign_bits), (0.0, 3, 1));
}

#[test]
fn a_miss_ends_exactly_at_the_end() {
    let trace = with_block().trace(&player(at(-100.1, 200, 50), at(300.7, 200.3, 60)));
    assert_eq!((trace.fraction, trace.end_pos, trace.entity), (1.0, at(300.7, 200.3, 60), 1023));
}

#[test]
fn a_box_lands_on_its_own_bottom_and_reports_the_plane_as_stored() {
    let trace = with_block().trace(&player(at(140, 0, 300), at(140, 0, 0)));
    assert_stops(trace, at(140, 0, 152.125), Vec3::Z);
    assert_eq!((trace.plane.dist, trace.plane.kind), (128.0, 2));
}

#[test]
fn within_the_gap_a_move_is_free_unless_it_comes_closer() {
    let fraction = |z: f64| with_block().trace(&player(at(-200, 0, 24.0625), at(-300, 0, z))).fraction;
    assert_eq!([24.0625, 25.0, 24.03125].map(fraction), [1.0, 1.0, 0.0]);
}

#[test]
fn a_move_from_inside_gets_out_or_is_stuck() {
    let leaving = with_block().trace(&ray(at(64, 0, 64), at(300, 0, 64)));
    assert_eq!((leaving.start_solid, leaving.all_solid, leaving.fraction, leaving.entity), (1, 0, 1.0, 1023));
    let onward = with_block().trace(&ray(at(64, 0, 64), at(600, 0, 64)));
    assert_eq!((onward.start_solid, onward.end_pos.x), (1, 511.875));
    let stuck = with_block().trace(&ray(at(64, 0, 64), at(100, 0, 64)));
    assert_eq!((stuck.start_solid, stuck.all_solid, stuck.fraction, stuck.contents), (1, 1, 0.0, Contents::SOLID));
}

#[test]
fn a_position_test_counts_touching_and_allows_no_gap() {
    let is_stuck = |x: f64| with_block().trace(&player(at(x, 0, 64), at(x, 0, 64))).all_solid;
    assert_eq!([-15.0, -15.03125].map(is_stuck), [1, 0]);
}

#[test]
fn a_slope_meets_a_boxs_edge_and_a_capsules_cap() {
    let map = room(|map| _ = map.ramp([0, -64, 0], [400, 64, 300], Heading::East));
    let fall = player(at(200, 0, 400), at(200, 0, 0));
    // The slope is at 150 here. The box's centre is 4 above its origin, and its half-sizes are 15 and 28.
    let landing = |reach: f64| at(200, 0, 150.0 + (reach + 0.125) / 0.8 - 4.0);
    assert_stops(map.trace(&fall), landing(0.6 * 15.0 + 0.8 * 28.0), at(-0.6, 0, 0.8));
    assert_stops(map.trace(&Sweep { shape: Shape::Capsule, ..fall }), landing(15.0 + 0.8 * 13.0), at(-0.6, 0, 0.8));
}

#[test]
fn a_capsule_takes_no_notice_of_its_length_along_y() {
    let thin = Sweep { mins: at(-15, -1, -24), maxs: at(15, 1, 32), ..player(at(64, 200, 64), at(64, 0, 64)) };
    assert_stops(with_block().trace(&Sweep { shape: Shape::Capsule, ..thin }), at(64, 79.125, 64), Vec3::Y);
}

#[test]
fn the_mask_picks_among_liquids_clips_and_floors() {
    let map = room(|map| {
        map.add(Brush::block([-64, -64, 0], [64, 64, 8]).of(Material::SLICK));
        map.add(Brush::block([-64, -64, 0], [64, 64, 100]).of(Material::WATER));
        map.add(Brush::block([-64, -64, 200], [64, 64, 208]).of(Material::PLAYER_CLIP));
    });
    let fall = |mask| map.trace(&Sweep::ray(at(0, 0, 256), at(0, 0, 0), mask));
    assert_eq!(fall(Contents::SOLID).surface_flags, SurfaceFlags::SLICK);
    assert_eq!(
        [Contents::SOLID, Contents::WATER, Contents::all()].map(|mask| fall(mask).end_pos.z),
        [8.125, 100.125, 208.125]
    );
    assert_eq!(fall(Contents::LAVA).fraction, 1.0);
    let contents = [4, 100, 101].map(|z| map.contents(at(0, 0, z)));
    assert_eq!(contents, [Contents::SOLID | Contents::WATER, Contents::WATER, Contents::empty()]);
}

#[test]
fn of_two_flush_floors_the_one_listed_first_wins() {
    for [first, second] in [[Material::SLICK, Material::METAL], [Material::METAL, Material::SLICK]] {
        let map = room(|map| {
            map.add(Brush::block([-64, -64, 0], [0, 64, 8]).of(first));
            map.add(Brush::block([0, -64, 0], [64, 64, 8]).of(second));
        });
        assert_eq!(map.trace(&player(at(0, 0, 100), at(0, 0, 0))).surface_flags, first.surface);
    }
}

#[test]
fn a_hit_at_the_start_hides_a_solid_that_is_listed_later() {
    let wall = Brush::block([0, -64, 0], [64, 64, 128]);
    let around = Brush::block([-32, -64, 0], [0, 64, 128]);
    let starts_solid = |[first, second]: [&Brush; 2]| {
        let map = room(|map| _ = map.add(first.clone()).add(second.clone()));
        let trace = map.trace(&ray(at(-0.0625, 0, 64), at(100, 0, 64)));
        (trace.fraction, trace.start_solid)
    };
    assert_eq!([[&wall, &around], [&around, &wall]].map(starts_solid), [(0.0, 0), (0.0, 1)]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn a_trace_stops_at_the_nearest_of_many_blocks(
        corners in prop::collection::vec([-500..500, -500..500, -500..500], 1..300),
        moves in prop::collection::vec([[-600..600, -600..600, -600..600], [-600..600, -600..600, -600..600]], 100),
    ) {
        let blocks: Vec<_> = corners.iter().map(|&low| (low, low.map(|length| length + 60))).collect();
        let mut map = MapBuilder::new();
        for &(low, high) in blocks.iter() {
_ = map.block(low, high);
}
        let map = Map::parse(&map.build()).unwrap();
        let point = |[x, y, z]: [i32; 3]| at(x, y, z);
        for [start, end] in moves {
            let sweep = player(point(start), point(end));
            let alone = |&(low, high)| fragbox_world::Bounds::new(point(low), point(high)).trace(Vec3::ZERO, &sweep);
            let nearest = blocks.iter().map(alone).fold(1.0, |nearest: f32, trace| nearest.min(trace.fraction));
            prop_assert_eq!(map.trace(&sweep).fraction, nearest);
        }
    }
}
