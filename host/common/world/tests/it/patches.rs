use fragbox_abi::SurfaceFlags;
use fragbox_mapgen::{MapBuilder, Material};
use fragbox_world::Map;
use glam::Vec3;

use crate::{assert_stops, at, player, ray, room};

/// A sheet from -128 to 128 whose edges along y are at a height of 100, and whose middle control points are at `peak`.
fn arch(peak: i32) -> Map {
    let row = |y| [[-128, y, 100], [0, y, peak], [128, y, 100]];
    room(|map| _ = map.patch(&[row(-128), row(0), row(128)], Material::METAL))
}

#[test]
fn a_patch_stops_rays_and_boxes_from_its_front() {
    let shot = arch(100).trace(&ray(at(10, 20, 200), at(10, 20, 50)));
    assert_stops(shot, at(10, 20, 100.125), Vec3::Z);
    assert_eq!((shot.plane.dist, shot.surface_flags), (100.0, SurfaceFlags::METAL_STEPS));
    let fall = arch(100).trace(&player(at(140, 20, 200), at(140, 20, 50)));
    assert_stops(fall, at(140, 20, 124.125), Vec3::Z);
    assert_eq!(fall.plane.dist, 128.0, "a patch reports the plane pushed out");
}

#[test]
fn a_patch_stops_nothing_from_behind_beside_or_within() {
    for sweep in [
        ray(at(10, 20, 50), at(10, 20, 200)),
        player(at(10, 20, 50), at(10, 20, 200)),
        ray(at(129, 20, 200), at(129, 20, 50)),
        player(at(144, 20, 200), at(144, 20, 50)),
        player(at(10, 20, 110), at(10, 20, 50)),
    ] {
        let trace = arch(100).trace(&sweep);
        assert_eq!((trace.fraction, trace.start_solid), (1.0, 0), "{sweep:?}");
    }
}

#[test]
fn the_part_of_a_patch_that_is_buried_in_a_wall_stops_nothing() {
    let row = |y| [[400, y, 100], [500, y, 100], [600, y, 100]];
    let map = room(|map| _ = map.patch(&[row(-128), row(0), row(128)], Material::METAL));
    let stops = |x| map.trace(&ray(at(x, 0, 200), at(x, 0, 50))).fraction < 1.0;
    assert_eq!([450, 590].map(stops), [true, false]);
}

#[test]
fn a_box_meets_the_edge_of_a_patch() {
    assert_stops(arch(100).trace(&player(at(300, 0, 100), at(0, 0, 100))), at(143.125, 0, 100), Vec3::X);
}

#[test]
fn a_position_test_finds_a_patch_and_contents_do_not() {
    let is_stuck = |z| arch(100).trace(&player(at(0, 0, z), at(0, 0, z))).all_solid;
    assert_eq!([67, 100, 124, 125].map(is_stuck), [0, 1, 1, 0]);
    assert!(arch(100).contents(at(0, 0, 100)).is_empty());
}

#[test]
fn a_curve_is_halved_only_while_it_is_16_units_off() {
    let shot = |peak| arch(peak).trace(&ray(at(-64, 20, 300), at(-64, 20, 50)));
    // The curve's top is half as high as its control point: 15 is left flat, and 32 becomes a roof of slope 1 in 4.
    assert_stops(shot(130), at(-64, 20, 100.125), Vec3::Z);
    assert_stops(shot(164), at(-64, 20, 116.129), at(-1, 0, 4).normalize());
}

#[test]
fn a_closed_column_stops_a_box_from_every_side() {
    let ring = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1], [1, 0]];
    let rows = [0, 128, 256].map(|z| ring.map(|[x, y]| [x * 100, y * 100, z]));
    let map = room(|map| _ = map.patch(&rows, Material::WALL));
    for degrees in 0..360 {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let distance = map.trace(&player(at(300.0 * cos, 300.0 * sin, 100), at(0, 0, 100))).end_pos.truncate().length();
        assert!((105.0..129.0).contains(&distance), "stopped {distance} from the axis, at {degrees} degrees");
    }
}

#[test]
fn a_patch_that_bends_without_measure_is_refused() {
    let row = |y| [[-128, y, 0], [0, y, 16_000_000], [128, y, 0]];
    let error = Map::parse(&MapBuilder::new().patch(&[row(0), row(1), row(2)], Material::WALL).build()).unwrap_err();
    assert_eq!(error.to_string(), "patch 0 bends too much to be divided into facets");
}
