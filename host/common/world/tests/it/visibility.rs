use fragbox_abi::EntityNum;
use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Lumps, Visibility};
use fragbox_mapgen::MapBuilder;
use fragbox_world::{Map, WorldError};
use glam::Vec3;

use crate::{Scene, at};

const HALL: Vec3 = Vec3::new(100.0, 100.0, 50.0);
const BEYOND_DOOR: Vec3 = Vec3::new(-200.0, 100.0, 50.0);
const ROUND_THE_BEND: Vec3 = Vec3::new(100.0, 500.0, 50.0);
const IN_WALL: Vec3 = Vec3::new(100.0, 300.0, 50.0);
const DOOR: usize = 10;

/// A hall with a door at its west end and a hairpin bend at its east end.
fn describe() -> Vec<u8> {
    let mut map = MapBuilder::new();
    map.room([-400, 0, 0], [1000, 200, 200]).room([800, 200, 0], [1000, 400, 200]).room([0, 400, 0], [1000, 600, 200]);
    map.room([0, 400, 0], [200, 700, 200]).area_portal([-4, 0, 0], [4, 200, 200]);
    map.entity("func_door").block([-8, 0, 0], [8, 200, 200]);
    map.build()
}

fn scene() -> Scene {
    let mut scene = Scene::new(Map::parse(&describe()).unwrap());
    for (number, origin) in [HALL, BEYOND_DOOR, ROUND_THE_BEND, IN_WALL].into_iter().enumerate() {
        scene.link_cube(number, origin, 10.0);
    }
    scene.link_model(DOOR, "*1");
    scene
}

fn seen(scene: &mut Scene, eye: Vec3) -> Vec<usize> {
    scene.world.viewpoint(&scene.map, eye).visible.iter().map(EntityNum::index).collect()
}

fn work_door(scene: &mut Scene, open: bool) -> Result<(), WorldError> {
    scene.world.adjust_area_portal(&scene.map, (&scene.records[DOOR + 1]).into(), open)
}

#[test]
fn walls_and_closed_doors_hide_points() {
    let Scene { map, world, .. } = scene();
    let points = [HALL, BEYOND_DOOR, ROUND_THE_BEND, IN_WALL];
    assert_eq!(points.map(|point| map.in_pvs(HALL, point)), [true, true, false, false]);
    assert_eq!(points.map(|point| world.in_pvs(&map, HALL, point)), [true, false, false, false]);
}

#[test]
fn a_door_is_seen_from_both_sides_and_counts_its_openings() {
    let mut scene = scene();
    assert_eq!([seen(&mut scene, HALL), seen(&mut scene, BEYOND_DOOR)], [[0, DOOR], [1, DOOR]]);
    for open in [true, true, false] {
        work_door(&mut scene, open).unwrap();
        scene.save_and_restore();
        assert_eq!(seen(&mut scene, HALL), [0, 1, DOOR]);
        assert_eq!(scene.world.areas_connected(&scene.map, 0, 1), Ok(true));
    }
    scene.unlink(DOOR);
    work_door(&mut scene, false).unwrap();
    assert_eq!(seen(&mut scene, HALL), [0]);
    assert!(matches!(work_door(&mut scene, false), Err(WorldError::PortalClosedTwice(..))));
}

#[test]
fn an_entity_is_seen_where_it_was_last_linked() {
    let mut scene = scene();
    assert_eq!(seen(&mut scene, ROUND_THE_BEND), [2]);
    scene.shared(0).current_origin = at(150, 500, 50);
    assert_eq!(seen(&mut scene, ROUND_THE_BEND), [2]);
    scene.link(0);
    assert_eq!(seen(&mut scene, ROUND_THE_BEND), [0, 2]);
}

#[test]
fn the_area_mask_hides_what_is_not_connected() {
    let Scene { map, mut world, .. } = scene();
    let mut mask = world.viewpoint(&map, HALL).area_mask;
    assert_eq!(mask.as_bytes(), [!(1 << map.area_at(HALL).unwrap())]);
    mask &= world.viewpoint(&map, BEYOND_DOOR).area_mask;
    assert_eq!(mask.as_bytes(), [!0b11]);

    let buried = world.viewpoint(&map, IN_WALL);
    assert!(buried.visible.is_empty());
    assert_eq!(buried.area_mask.as_bytes(), [0]);
}

#[test]
fn area_numbers_are_checked() {
    let Scene { map, world, .. } = scene();
    let connected = [(0, 0), (0, 1), (-1, -1), (-1, 999), (0, 2)].map(|(a, b)| world.areas_connected(&map, a, b));
    assert_eq!(connected, [Ok(true), Ok(false), Ok(false), Ok(false), Err(WorldError::NoSuchArea(2))]);
}

#[test]
fn without_visibility_data_all_open_space_is_visible() {
    let blind = Lumps { visibility: Visibility::default(), ..(*Bsp::parse(&describe()).unwrap()).clone() };
    let map = Map::parse(&blind.to_bytes()).unwrap();
    assert_eq!([ROUND_THE_BEND, IN_WALL].map(|point| map.in_pvs(HALL, point)), [true, false]);
}

#[test]
fn an_entity_in_very_many_clusters_is_seen_from_each() {
    let mut map = MapBuilder::new();
    let corridor = |step: i32| at(step * 32 + 16, 16, 16);
    for step in 0..40 {
        _ = map.room([step * 32, 0, 0], [step * 32 + 32, 32 + step % 2 * 200, 32]);
    }
    let mut scene = Scene::new(Map::parse(&map.build()).unwrap());
    scene.link_cube(1, corridor(20), 1000.0);
    assert!((0..40).all(|step| seen(&mut scene, corridor(step)) == [1]));
}
