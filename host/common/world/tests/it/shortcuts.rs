//! The cells' lists and the wide registers change no answer.

use std::sync::LazyLock;

use fragbox_abi::Contents;
use fragbox_mapgen::{Brush, Heading, MapBuilder, Material};
use fragbox_world::{Map, Shape, Sweep};
use glam::Vec3;
use proptest::prelude::*;

use crate::{at, seeded};

/// With and without them. A heap of small blocks in one corner is too crowded for a list.
static MAPS: LazyLock<[Map; 2]> = LazyLock::new(|| {
    let row = |y| [[-128, y, 20], [0, y, 200], [128, y, 20]];
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 192]).patch(&[row(-200), row(-100), row(0)], Material::METAL);
    map.stairs([0, 64, 0], [128, 128, 96], Heading::East).ramp([-128, 64, 0], [0, 192, 64], Heading::North);
    map.add(Brush::block([-256, -256, 0], [0, 0, 48]).of(Material::WATER));
    map.add(Brush::block([128, -64, 0], [192, 0, 128]).cut([1, 1, 1], [160, -32, 64]).of(Material::SLICK));
    for place in 0..300 {
        let corner = [200 + place % 7 * 8, 200 + place / 7 % 7 * 8, place / 49 * 8];
        map.block(corner, corner.map(|low| low + 4));
    }
    let file = map.build();
    [Map::parse(&file).unwrap(), Map::parse(&file).unwrap().without_shortcuts()]
});

/// In eighths, so that shapes often just touch.
fn point(reach: i32) -> impl Strategy<Value = Vec3> {
    let length = move || prop_oneof![(-reach..reach).prop_map(|whole| 8 * whole), -8 * reach..8 * reach];
    [length(), length(), length()].prop_map(|[x, y, z]| at(x, y, z) / 8.0)
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn a_trace_and_a_point_get_the_same_answer_either_way(
        start in point(290).prop_map(|point| point.with_z(point.z.abs() * 0.5)),
        step in prop_oneof![1 => Just(Vec3::ZERO), 6 => point(24), 1 => point(400)],
        half in prop_oneof![Just(Vec3::ZERO), Just(at(15, 15, 28)), point(40).prop_map(Vec3::abs)],
        (is_capsule, mask) in (prop::bool::weighted(0.2), prop_oneof![Just(Contents::SOLID), Just(Contents::all())]),
    ) {
        let shape = if is_capsule { Shape::Capsule } else { Shape::Box };
let [quick, plain] = &*MAPS;
        let sweep = Sweep { start, end: start + step, mins: -half, maxs: half, shape, mask };
        prop_assert_eq!(quick.trace(&sweep), plain.trace(&sweep));
        prop_assert_eq!(quick.contents(start), plain.contents(start));
    }
}
