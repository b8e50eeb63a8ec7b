//! Whatever a file or a module holds, there is an answer or an error, and no panic.

use std::sync::LazyLock;

use fragbox_abi::{Contents, EntityNum, EntityTraits, Hitbox, Move, MoveFlags, SharedEntity};
use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Lumps, Surface, SurfaceKind};
use fragbox_mapgen::{Heading, MapBuilder, Material};
use fragbox_world::{Bounds, Map, Shape, Sweep, World};
use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{Scene, at, player, ray, seeded};

/// One map in each format.
static FILES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let row = |y| [[-128, y, 100], [0, y, 300], [128, y, 100]];
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]).area_portal([-4, -256, 0], [4, 256, 256]);
    map.ramp([0, 0, 0], [64, 64, 64], Heading::North).patch(&[row(-128), row(0), row(128)], Material::WALL);
    map.entity("func_door").block([-8, -64, 0], [8, 64, 128]).patch(&[row(0), row(8), row(16)], Material::WALL);
    [map.build(), map.build_quake()]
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

    let Scene { map, world, .. } = &*scene;
    let table = scene.table();
    let first = EntityNum::new(0).unwrap();
    for flags in [0, 0x2, 0x4, 0x34, 0x100].map(MoveFlags::from_bits_retain) {
        let query =
            Move { mover: pass, other: 0, flags, ..Move::of_box(sweep.start, sweep.mins, sweep.maxs, sweep.end) };
        if let Ok(impact) = world.sweep(map, table, 4, &query) {
            assert!((0.0..=1.0).contains(&impact.trace.fraction), "{impact:?}");
        }
        _ = world.sweep_through(map, table, 4, &query);
    }
    let bounds = Bounds::new(sweep.mins, sweep.maxs);
    _ = (world.all_contents(map, table, sweep.start), world.box_contents(map, table, sweep.start, bounds, pass));
    _ = (world.stuck(map, table, first), world.triggers_touched(table, first), world.leaves(map, first));
    _ = (map.box_contents(sweep.start, bounds), map.choose_hull(bounds.size()));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_map(format in 0..2_usize, damage in prop::collection::vec((any::<Index>(), awkward_word()), 1..8)) {
        let mut file = FILES[format].clone();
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
        (format, words) in (0..2_usize, prop::array::uniform6(awkward_word())),
    ) {
        let mut scene = Scene::new(Map::parse(&FILES[format]).unwrap());
        _ = scene.world.set_hitboxes((&mut scene.records[1]).into(), &[Hitbox { mins, maxs, origin, angles }]);
        let SharedEntity { state, shared, traits, .. } = &mut scene.records[1];
        *traits = bytemuck::cast::<_, EntityTraits>(words);
        state.model_index = model_index;
shared.brush_model = brush_model;
shared.link_count = i32::MAX;
        shared.mins = low;
shared.maxs = high;
shared.current_origin = origin;
shared.current_angles = angles;
        shared.contents = Contents::all();
shared.owner = 1;
        scene.link(0);
        question(&mut scene, Sweep { mins, maxs, mask: Contents::all(), ..ray(start, end) }, pass);
        question(&mut scene, ray(start, end), pass);
    }

    #[test]
    fn a_damaged_saved_world(damage: [(Index, u8); 3]) {
        let mut scene = Scene::new(Map::parse(&FILES[0]).unwrap());
        scene.link_model(0, "*1");
        scene.link_cube(700, at(50, 50, 50), 10.0);
        scene.world.set_hitboxes((&mut scene.records[701]).into(), &[Hitbox::default()]).unwrap();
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

#[test]
fn a_map_that_could_make_one_trace_take_seconds_is_refused() {
    let refusal = |damage: fn(&mut Lumps)| {
        let mut map = Lumps::clone(&Bsp::parse(&FILES[0]).unwrap());
        damage(&mut map);
        Map::parse(&map.to_bytes()).unwrap_err().to_string()
    };
    let huge_door = |map: &mut Lumps| {
        map.brushes.resize(50_000, map.brushes[0]);
        map.models[1].brushes = (0..50_000).into();
    };
    assert_eq!(refusal(huge_door), "its model 1 has over 262144 sides");
    let shared_points = |map: &mut Lumps| {
        let patch = *map.surfaces.iter().find(|surface| surface.kind == SurfaceKind::PATCH).unwrap();
        map.vertices.resize(1 << 12, map.vertices[0]);
        map.surfaces.resize(1000, Surface { vertices: (0..1 << 12).into(), ..patch });
    };
    assert_eq!(refusal(shared_points), "its patches have over 1048576 control points");
}
