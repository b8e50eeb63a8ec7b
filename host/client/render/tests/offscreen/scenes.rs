//! Views of a grey room.

use fragbox_abi::cgame::{EntityKind, RefDef, RefEntity, RenderFlags, ViewFlags};
use fragbox_assets::Bsp;
use fragbox_assets::bsp::Fog;
use fragbox_assets::md3::Name;
use fragbox_mapgen::Material;
use fragbox_render::{Light, Renderer};
use glam::Vec3;

use crate::{EAST, check, renderer, room, room_with, support};

const GREY: [u8; 3] = [51; 3];
const MIDDLE: (u32, u32) = (32, 32);

fn sprite(renderer: &mut Renderer, shader: &str, origin: [f32; 3], colour: [u8; 4]) -> RefEntity {
    let shader = renderer.register_shader(shader.as_bytes());
    RefEntity {
        kind: EntityKind::Sprite as i32,
        shader,
        colour,
        radius: 24.0,
        origin: origin.into(),
        ..RefEntity::default()
    }
}

fn look_east(renderer: &mut Renderer, entities: &[RefEntity]) {
    for entity in entities.iter() {
        renderer.add_entity(entity);
    }
    renderer.render_scene(&support::view(renderer, EAST));
}

#[test]
fn translucent_things_go_from_back_to_front_and_walls_hide_them() {
    let mut renderer = renderer(room().build());
    let near = sprite(&mut renderer, "veil", [100.0, 0.0, 128.0], [255, 0, 0, 128]);
    let far = sprite(&mut renderer, "other_veil", [200.0, 0.0, 128.0], [0, 0, 255, 128]);
    let outside = sprite(&mut renderer, "veil", [300.0, 0.0, 128.0], [0, 255, 0, 255]);
    look_east(&mut renderer, &[near, outside, far]);
    check(&mut renderer, &[(MIDDLE, [141, 13, 77])]);
}

#[test]
fn the_view_weapon_and_a_later_view_are_not_hidden_by_walls() {
    let mut renderer = renderer(room().build());
    let outside = sprite(&mut renderer, "solid", [300.0, 0.0, 128.0], [0, 255, 0, 255]);
    look_east(&mut renderer, &[RefEntity { flags: RenderFlags::DEPTH_HACK, ..outside }]);
    renderer.add_entity(&RefEntity { radius: 200.0, ..outside });
    renderer.render_scene(&RefDef {
        x: 48,
        width: 16,
        height: 16,
        flags: ViewFlags::NO_WORLD,
        ..support::view(&renderer, EAST)
    });
    check(&mut renderer, &[(MIDDLE, [0, 255, 0]), ((56, 8), [0, 255, 0]), ((48, 0), GREY)]);
}

#[test]
fn a_mirror_shows_the_viewers_body_on_its_own_side_and_nothing_from_behind_the_glass() {
    let mut renderer = renderer(room_with(Material { name: "mirror", ..Material::WALL }));
    let at = Vec3::new(230.0, 0.0, 128.0);
    let mirror =
        RefEntity { kind: EntityKind::PortalSurface as i32, origin: at, old_origin: at, ..RefEntity::default() };
    let body = RefEntity {
        flags: RenderFlags::THIRD_PERSON,
        ..sprite(&mut renderer, "solid", [160.0, 80.0, 128.0], [255, 0, 0, 255])
    };
    let behind = sprite(&mut renderer, "solid", [250.0, -60.0, 128.0], [0, 255, 0, 255]);
    look_east(&mut renderer, &[mirror, body, behind]);
    check(&mut renderer, &[((24, 32), [255, 0, 0]), ((16, 32), GREY), ((40, 32), GREY)]);
}

#[test]
fn the_sky_comes_first_and_shows_only_on_its_own_faces() {
    let mut map = room();
    map.add(fragbox_mapgen::Brush::block([240, -96, 32], [256, 96, 224]).of(Material::SKY));
    let script = b"textures/fragbox/sky { skyParms - 512 -\n { map $whiteimage\n rgbGen const ( 0 0 1 ) } }
        early { sort opaque\n { map $whiteimage\n blendFunc add\n rgbGen vertex } }";
    let mut lumps = (*Bsp::parse(&map.build()).unwrap()).clone();
    // A sky hides nothing, so the wall behind it must go, as it does in a real map.
    let is_behind = |vertices: &[fragbox_assets::bsp::Vertex]| vertices.iter().all(|vertex| vertex.position.x == 256.0);
    for face in lumps.surfaces.iter_mut().filter(|face| is_behind(&lumps.vertices[face.vertices.range()])) {
        face.indexes.count = 0;
    }
    let mut renderer = crate::renderer_with(Default::default(), lumps.to_bytes(), &[("scripts/sky.shader", script)]);
    let before = sprite(&mut renderer, "veil", [200.0, 50.0, 128.0], [255, 0, 0, 128]);
    let early = sprite(&mut renderer, "early", [200.0, -50.0, 128.0], [0, 255, 0, 255]);
    look_east(&mut renderer, &[before, early]);
    check(
        &mut renderer,
        &[((40, 32), [0, 255, 255]), (MIDDLE, [0, 0, 255]), ((24, 32), [128, 0, 127]), ((32, 60), GREY)],
    );
}

#[test]
fn a_models_lighting_on_the_maps_own_face_is_black() {
    let mut renderer = renderer(room_with(Material { name: "torch", ..Material::WALL }));
    look_east(&mut renderer, &[]);
    check(&mut renderer, &[(MIDDLE, [0; 3]), ((2, 32), GREY)]);
}

#[test]
fn fog_thickens_with_the_root_of_the_distance() {
    let mut lumps = (*Bsp::parse(&room().build()).unwrap()).clone();
    lumps.fogs.push(Fog { shader: Name::new("textures/fragbox/mist").0, brush: -1, visible_side: -1 });
    for surface in &mut lumps.surfaces {
        surface.fog = 0;
    }
    let mut renderer = renderer(lumps.to_bytes());
    let near = sprite(&mut renderer, "solid", [64.0, 48.0, 128.0], [0, 0, 255, 255]);
    look_east(&mut renderer, &[near]);
    check(&mut renderer, &[(MIDDLE, [153, 25, 25]), ((8, 32), [64, 0, 191])]);
}

#[test]
fn a_light_doubles_what_is_right_under_it() {
    let mut renderer = renderer(room().build());
    renderer.add_light(Light {
        origin: Vec3::new(250.0, 0.0, 128.0),
        radius: 200.0,
        colour: Vec3::X,
        is_additive: false,
    });
    look_east(&mut renderer, &[]);
    check(&mut renderer, &[(MIDDLE, [102, 51, 51]), ((12, 32), GREY)]);
}

#[test]
fn a_flash_and_a_wave_change_the_view_and_not_what_is_drawn_over_it() {
    let mut renderer = renderer(room().build());
    let white = renderer.register_shader(b"white");
    let patch = sprite(&mut renderer, "solid", [64.0, 0.0, 128.0], [0, 255, 0, 255]);
    let [still, waved] = [0.0, 1.0].map(|wave| {
        renderer.set_post_effects([1.0, 0.0, 0.0, 0.5], wave);
        look_east(&mut renderer, &[patch]);
        renderer.draw_picture([0.0, 0.0, 8.0, 8.0], [0.0; 4], white);
        let picture = renderer.capture().unwrap();
        check(&mut renderer, &[(MIDDLE, [128, 127, 0]), ((7, 7), [255; 3]), ((8, 8), [153, 25, 25])]);
        picture
    });
    assert!(still != waved);
}

#[test]
fn a_mark_is_cut_off_at_the_walls() {
    let mut renderer = renderer(room().build());
    let outline =
        [[-16.0, -16.0], [-16.0, 16.0], [16.0, 16.0], [16.0, -16.0]].map(|[x, y]| Vec3::new(248.0 + x, 256.0 + y, 0.0));
    let area = |(points, fragments): (&[Vec3], &[fragbox_abi::cgame::MarkFragment])| -> f32 {
        let polygons =
            fragments.iter().map(|piece| &points[piece.first_point as usize..][..piece.point_count as usize]);
        polygons
            .flat_map(|polygon| {
                polygon.windows(2).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]).length() / 2.0)
            })
            .sum()
    };
    let covered = area(renderer.mark_fragments(&outline, Vec3::Z * -20.0, 384, 128));
    assert!((covered - 24.0 * 16.0).abs() < 0.01, "{covered}");
}

#[test]
fn static_entities_look_as_others_do_and_only_those_in_view_cost_anything() {
    let mut renderer = renderer(room().build());
    let cube = renderer.register_model(b"models/gibs/arm.md3");
    let row: Vec<_> = (-4..=4).map(|y| support::model(cube, Vec3::new(60.0, y as f32 * 10.0, 128.0))).collect();
    look_east(&mut renderer, &row);
    let passing = renderer.workload();
    let picture = renderer.capture().unwrap();
    assert_ne!(picture[MIDDLE].0, GREY);
    let behind = (0..100_000).map(|at| Vec3::new(-10.0 - (at % 200) as f32, (at / 200 - 250) as f32, 128.0));
    for entity in behind.map(|origin| support::model(cube, origin)).chain(row) {
        renderer.add_static_entity(&entity);
    }
    renderer.begin_frame(0);
    look_east(&mut renderer, &[]);
    assert_eq!((renderer.workload().triangles, renderer.workload().draws), (passing.triangles, passing.draws - 8));
    assert!(renderer.capture().unwrap() == picture);
}
