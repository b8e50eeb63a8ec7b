use fragbox_abi::Contents;
use fragbox_assets::Bsp;
use fragbox_mapgen::{Brush, Heading, MapBuilder};
use fragbox_world::{Map, Sweep};
use glam::{Vec3, vec3};

use crate::move_player;

fn load(map: &MapBuilder) -> Map {
    Map::parse(&map.build()).unwrap()
}

fn ground(map: &Map, place: Vec3) -> f32 {
    map.trace(&Sweep::ray(place.with_z(200.0), place.with_z(-50.0), Contents::SOLID)).end_pos.z.round()
}

#[test]
fn touching_rooms_are_one_area_and_others_are_apart() {
    let mut map = MapBuilder::new();
    map.room([0, 0, 0], [200, 200, 100]).room([400, 150, 80], [200, 50, 0]).room([420, 0, 0], [600, 200, 100]);
    let map = load(&map);
    let (start, beyond) = (vec3(50.0, 100.0, 30.0), vec3(500.0, 100.0, 30.0));
    assert_eq!(move_player(&map, start, beyond).end_pos.x, 384.875);
    assert_eq!(map.area_count(), 2);
    assert!(!map.in_pvs(start, beyond));
}

#[test]
fn with_no_room_there_are_no_walls() {
    let map = load(MapBuilder::new().block([-64, -64, -16], [64, 64, 0]));
    assert_eq!([0.0, 100.0].map(|x| ground(&map, Vec3::X * x)), [0.0, -50.0]);
    assert!(map.in_pvs(Vec3::Z * 50.0, Vec3::Z * -2000.0));
    assert_eq!(load(&MapBuilder::new()).area_count(), 1);
}

#[test]
fn stairs_and_ramps_rise_the_way_that_they_are_told() {
    let headings = [
        (Heading::East, Vec3::X),
        (Heading::North, Vec3::Y),
        (Heading::West, Vec3::NEG_X),
        (Heading::South, Vec3::NEG_Y),
    ];
    for (heading, uphill) in headings {
        let heights = |map: &MapBuilder| [-48.0, -16.0, 16.0, 48.0].map(|along| ground(&load(map), uphill * along));
        assert_eq!(heights(MapBuilder::new().stairs([-64, -64, 0], [64, 64, 60], heading)), [15.0, 30.0, 45.0, 60.0]);
        assert_eq!(heights(MapBuilder::new().ramp([-64, -64, 0], [64, 64, 64], heading)), [8.0, 24.0, 40.0, 56.0]);
    }
}

#[test]
fn a_cut_shrinks_the_bounds_too() {
    let mut map = MapBuilder::new();
    map.entity("func_static").add(Brush::block([0, 0, 0], [100, 100, 100]).cut([1, 1, 0], [40, 0, 0]));
    let map = load(&map);
    assert_eq!(map.bounds(map.model(1).unwrap()).maxs, vec3(41.0, 41.0, 101.0));
}

#[test]
fn entities_keep_their_order_and_get_their_models() {
    let mut map = MapBuilder::new();
    map.worldspawn().set("gravity", 400);
    map.entity("item_quad").at([1, 2, 3]).at([4, 5, 6]);
    map.entity("trigger_hurt").block([0, 0, 0], [8, 8, 8]);
    let text = String::from_utf8(load(&map).entity_text().into()).unwrap().replace('\n', " ").replace('"', "");
    let expected = "{ classname worldspawn gravity 400 } { classname item_quad origin 4 5 6 } \
                    { classname trigger_hurt model *1 } ";
    assert_eq!(text, expected);
}

#[test]
fn triangles_are_clockwise_from_the_front() {
    let bsp = Bsp::parse(&fragbox_mapgen::arena()).unwrap();
    for surface in &bsp.surfaces {
        for triangle in bsp.indexes[surface.indexes.range()].as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| bsp.vertices[surface.vertices.range()][index as usize].position);
            assert!((c - a).cross(b - a).dot(surface.lightmap_axes[2]) > 0.0, "{surface:?}");
        }
    }
}

#[test]
fn a_brush_casts_a_shadow() {
    let mut map = MapBuilder::new();
    map.room([-256, -64, 0], [256, 64, 256]).block([-100, -64, 0], [-90, 64, 256]).light([0, 0, 128], [255; 3], 1000);
    let bsp = Bsp::parse(&map.build()).unwrap();
    let red_at = |x: f32| {
        let on_end_wall = |vertex: &&fragbox_assets::bsp::Vertex| vertex.position.x == x && vertex.normal.x * x < 0.0;
        let [u, v] = bsp.vertices.iter().find(on_end_wall).unwrap().lightmap.map(|part| (part * 128.0) as usize);
        bsp.lightmaps[0][v][u][0]
    };
    assert!(red_at(256.0) > 2 * red_at(-256.0), "{} and {}", red_at(256.0), red_at(-256.0));
}
