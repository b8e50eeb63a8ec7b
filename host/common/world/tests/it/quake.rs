//! Quake maps. The SDK's tests have the worked answers.

use std::sync::LazyLock;

use fragbox_abi::{Contents, Hull};
use fragbox_mapgen::{Brush, Heading, MapBuilder, Material};
use fragbox_world::{Bounds, Map, Shape, Sweep};
use glam::Vec3;
use proptest::prelude::*;

use crate::{at, seeded};

fn description() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-512, -512, 0], [512, 512, 400]).room([512, -64, 0], [900, 64, 128]).block([-64, -64, 0], [64, 64, 200]);
    map.stairs([128, 128, 0], [384, 256, 96], Heading::East).ramp([-400, 0, 0], [-200, 300, 150], Heading::North);
    map.add(Brush::block([-512, -512, 0], [0, -200, 100]).of(Material::WATER));
    map
}

static MAPS: LazyLock<[Map; 2]> =
    LazyLock::new(|| [description().build_quake(), description().build()].map(|file| Map::parse(&file).unwrap()));

const HULL_BOXES: [Bounds; 3] = [
    Bounds::point(Vec3::ZERO),
    Bounds::new(Vec3::new(-16.0, -16.0, -24.0), Vec3::new(16.0, 16.0, 32.0)),
    Bounds::new(Vec3::new(-32.0, -32.0, -24.0), Vec3::new(32.0, 32.0, 64.0)),
];

fn point() -> impl Strategy<Value = Vec3> {
    [-540.0..540.0_f32, -540.0..540.0, -20.0..420.0].prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// The two leave different gaps, so a move goes a little further in the Quake map.
    #[test]
    fn a_hulls_own_box_moves_as_it_does_among_brushes(start in point(), end in point(), hull in 0..3_usize) {
        let [quake, brushes] = &*MAPS;
let Bounds { mins, maxs } = HULL_BOXES[hull];
        let sweep = Sweep { start, end, mins, maxs, shape: Shape::Box, mask: Contents::SOLID };
        prop_assert_eq!(quake.contents(start), brushes.contents(start));
        prop_assert_eq!(quake.box_contents(start, HULL_BOXES[hull]), brushes.box_contents(start, HULL_BOXES[hull]));
        let (found, early) = (quake.trace(&sweep), brushes.trace(&sweep));
        prop_assert_eq!(found.start_solid, early.start_solid);
        if found.start_solid == 0 {
            prop_assert!(found.fraction >= early.fraction, "{found:?} {early:?}");
            prop_assert_eq!(quake.trace(&Sweep { start: found.end_pos, end: found.end_pos, ..sweep }).start_solid, 0);
            let pressed = found.end_pos - found.plane.normal * 0.04;
            let is_at_a_wall = brushes.trace(&Sweep { start: pressed, end: pressed, ..sweep }).start_solid != 0;
            let is_at_an_edge = brushes.trace(&Sweep { start: pressed, end: pressed + (end - start).normalize() * 8.0, ..sweep }).fraction < 1.0;
            prop_assert!(found.fraction == 1.0 || is_at_a_wall || is_at_an_edge, "{found:?}");
        }
    }
}

#[test]
fn a_half_life_map_has_a_hull_for_crouching_and_a_map_with_no_clip_nodes_has_only_the_first() {
    const CLIP_NODES_LENGTH: usize = 4 + 9 * 8 + 4;

    let hulls = |file: &[u8]| {
        let map = Map::parse(file).unwrap();
        [at(32, 32, 54), at(32, 32, 54.1), at(64, 64, 10)].map(|size| map.choose_hull(size).unwrap())
    };
    let mut file = description().build_quake();
    assert_eq!(hulls(&file), [Hull::Player, Hull::Player, Hull::Large]);
    file[0] = 30;
    assert_eq!(hulls(&file), [Hull::Crouching, Hull::Player, Hull::Large]);
    file[CLIP_NODES_LENGTH..][..4].fill(0);
    assert_eq!(hulls(&file), [Hull::Point; 3]);
}
