//! Whatever a file or a module holds, there is an answer or an error, and no panic.

use std::sync::LazyLock;

use fragbox_abi::{Contents, SharedEntity};
use fragbox_mapgen::{Heading, MapBuilder, Material};
use fragbox_world::{Bounds, Map, Shape, Sweep, World};
use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{Scene, at, player, ray};

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let row = |y| [[-128, y, 100], [0, y, 300], [128, y, 100]];
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]).area_portal([-4, -256, 0], [4, 256, 256]);
    map.ramp([0, 0, 0], [64, 64, 64], Heading::North).patch(&[row(-128), row(0), row(128)], Material::WALL);
    map.entity("func_door").block([-8, -64, 0], [8, 64, 128]).patch(&[row(0), row(8), row(16)], Material::WALL);
    map.build()
});

fn awkward_float() -> impl Strategy<Value = f32> {
    let special = select(&[0.0, -0.0, 1e-40, 1e30, f32::MAX, f32::MIN, f32::INFINITY, f32::NEG_INFINITY, f32::NAN][..]);
    prop_oneof![1 => special, 3 => -300.0..300.0_f32]
}

fn awkward_vector() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(awkward_float()).prop_map(Vec3::from)
}

fn awkward_word() -> impl Strategy<Value = u32> {
    prop_oneof![any::<u32>(), (-3..40).prop_map(i32::cast_unsigned), awkward_float().prop_map(f32::to_bits)]
}

/// Asks every kind of question about one place.
fn question(scene: &mut Scene, sweep: Sweep, pass: i32) {
    for shape in [Shape::Box, Shape::Capsule] {
        if let Ok(trace) = scene.world.trace(&scene.map, scene.table(), &Sweep { shape, ..sweep }, pass) {
            assert!((0.0..=1.0).contains(&trace.fraction), "{trace:?}");
        }
        _ = scene.map.entity_contact((&scene.records[1]).into(), Bounds::new(sweep.mins, sweep.maxs), shape);
    }
    _ = scene.world.point_contents(&scene.map, scene.table(), sweep.start, pass);
    _ = scene.world.adjust_area_portal(&scene.map, (&scene.records[1]).into(), true);
    scene.in_box(Bounds::new(sweep.start, sweep.end));
    scene.world.in_pvs(&scene.map, sweep.start, sweep.end);
    scene.world.viewpoint(&scene.map, sweep.start);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn a_damaged_map(damage in prop::collection::vec((any::<Index>(), awkward_word()), 1..8)) {
        let mut file = FILE.clone();
        for (place, word) in damage {
            *place.get_mut(file.as_chunks_mut().0) = word.to_le_bytes();
        }
        let Ok(map) = Map::parse(&file) else { return Ok(()) };
        let mut scene = Scene::new(map);
        _ = scene.world.set_brush_model(&scene.map, (&mut scene.records[1]).into(), b"*1");
        for end in [at(-300, 0, 50), at(32, 32, -10), at(100, 10, 240)] {
            question(&mut scene, player(at(100, 10, 240), end), 5);
            question(&mut scene, ray(at(100, 10, 240), end), 5);
        }
    }

    #[test]
    fn awkward_entities_and_questions(
        [start, end, mins, maxs, low, high, origin, angles] in prop::array::uniform8(awkward_vector()),
        (brush_model, model_index, pass) in (0..2, -1..3, prop_oneof![-2..3, any::<i32>()]),
    ) {
        let mut scene = Scene::new(Map::parse(&FILE).unwrap());
        let SharedEntity { state, shared, .. } = &mut scene.records[1];
        (state.model_index, shared.brush_model, shared.link_count) = (model_index, brush_model, i32::MAX);
        (shared.mins, shared.maxs, shared.current_origin, shared.current_angles) = (low, high, origin, angles);
        (shared.contents, shared.owner) = (Contents::all(), 1);
        scene.link(0);
        question(&mut scene, Sweep { mins, maxs, mask: Contents::all(), ..ray(start, end) }, pass);
        question(&mut scene, ray(start, end), pass);
    }

    #[test]
    fn a_damaged_saved_world(damage: [(Index, u8); 3]) {
        let mut scene = Scene::new(Map::parse(&FILE).unwrap());
        scene.link_model(0, "*1");
        scene.link_cube(700, at(50, 50, 50), 10.0);
        question(&mut scene, ray(at(100, 0, 50), at(-100, 0, 50)), 5);
        let mut saved = bincode::serde::encode_to_vec(&scene.world, bincode::config::standard()).unwrap();
        for (place, byte) in damage {
            *place.get_mut(&mut saved) = byte;
        }
        if let Ok((world, _)) = bincode::serde::decode_from_slice::<World, _>(&saved, bincode::config::standard()) {
            scene.world = world;
            scene.link(700);
            question(&mut scene, ray(at(100, 0, 50), at(-100, 0, 50)), 5);
        }
    }
}
