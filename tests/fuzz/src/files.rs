//! The files that a pk3 may hold.

use fragbox_abi::{Contents, Vec3};
use fragbox_assets::md3::{Frame, Md3, Name, Point, Surface, Tag};
use fragbox_assets::script::{ScriptLibrary, material_name};
use fragbox_assets::{next_entity_token, parse_skin};
use fragbox_mapgen::MapBuilder;
use fragbox_world::{Map, Shape, Sweep, World};

use crate::stage::MAP;

pub fn bsp_seeds() -> Vec<Vec<u8>> {
    let mut room = MapBuilder::new();
    room.room([-256, -256, 0], [256, 256, 256]).entity("func_door").block([-8, -64, 0], [8, 64, 128]);
    vec![MAP.clone(), room.build_quake()]
}

/// A map that loads must also answer questions.
pub fn bsp(input: &[u8]) -> bool {
    let Ok(map) = Map::parse(input) else { return false };
    let (mut world, start) = (World::new(&map), Vec3::new(100.0, 10.0, 240.0));
    for end in [Vec3::new(-300.0, 0.0, 50.0), Vec3::new(32.0, 32.0, -10.0), start] {
        for (size, shape) in [(0.0, Shape::Box), (15.0, Shape::Box), (15.0, Shape::Capsule)] {
            let (mins, maxs) = (Vec3::splat(-size), Vec3::splat(size));
            let trace = map.trace(&Sweep { start, end, mins, maxs, mask: Contents::all(), shape });
            assert!((0.0..=1.0).contains(&trace.fraction), "{trace:?}");
        }
        map.contents(end);
        map.in_pvs(start, end);
        world.viewpoint(&map, end);
    }
    let mut read = 0;
    while let Some((_, next)) = next_entity_token(map.entity_text(), read) {
        read = next;
    }
    true
}

pub fn md3_seeds() -> Vec<Vec<u8>> {
    let tag = Tag { name: Name::new("tag_head"), origin: Vec3::X, axis: Vec3::AXES };
    let surface = Surface {
        name: Name::new("body"),
        shaders: vec![Name::new("body,models/body")],
        triangles: vec![[0, 1, 2]],
        texture: vec![[0.5, 0.25]; 3],
        points: vec![Point::new(Vec3::ONE, Vec3::Y); 6],
    };
    vec![Md3 { frames: vec![Frame::default(); 2], tags: vec![tag; 2], surfaces: vec![surface; 2] }.to_bytes()]
}

pub fn md3(input: &[u8]) -> bool {
    parse_skin(input);
    let Ok(model) = Md3::parse(input) else { return false };
    for frame in [0, 1, usize::MAX] {
        model.tag(frame, b"tag_head");
    }
    for surface in &model.surfaces {
        let points = surface.frame(model.frames.len() - 1);
        assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < points.len()));
    }
    true
}

pub fn shader_seeds() -> Vec<Vec<u8>> {
    let scripts = [
        "m { cull none \n sort additive \n polygonOffset \n portal \n nopicmip \n surfaceparm sky \n { map $lightmap } }",
        "m { skyParms env/a 512 - \n fogParms ( .1 .2 .3 ) 512 /* c */ \n { clampmap a \n alphaFunc GE128 \n depthWrite } }",
        "m { deformVertexes wave 64 sin 0 2 0 1 \n deformVertexes bulge 1 2 3 \n deformVertexes move 1 2 3 square 0 1 0 1
            deformVertexes normal 1 2 \n deformVertexes autosprite2 \n { animMap 5 a b \n blendFunc GL_ONE GL_SRC_ALPHA } }",
        "m { { map a \n rgbGen const ( 1 1 1 ) \n alphaGen portal 256 \n tcGen vector ( 1 0 0 ) ( 0 1 0 ) \n depthFunc equal
            tcMod turb 0 1 0 1 \n tcMod transform 1 0 0 1 0 0 \n tcMod stretch noise 1 1 0 1 \n tcMod rotate 5 } } // end",
    ];
    scripts.map(Into::into).into()
}

pub fn shader(input: &[u8]) -> bool {
    let mut library = ScriptLibrary::default();
    library.add(input);
    let found = input.split(u8::is_ascii_whitespace).take(8).filter_map(|name| library.find(&material_name(name)));
    found.filter(Result::is_ok).count() > 0
}
