//! Models, skins and shader scripts.

use fragbox_assets::md3::{Frame, Md3, Md3Error, Name, Point, Surface, Tag};
use fragbox_assets::parse_skin;
use fragbox_assets::script::*;
use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{Install, path, pk3};

const SCRIPT: &str = "
    // A comment { with a brace
    Textures/Pool
    {
        qer_editorimage x.tga
        cull disable
        deformVertexes wave 64 triangle 0 2 .25 0.5f
        fogParms ( .1 0.2 0.3) 512
        { map $lightmap }
        {
            animMap 5 a.tga b.tga
            blendFunc GL_DST_COLOR gl_zero /* filter */
            someEnginesKeyword 1 2
            tcMod scroll 1 -2
        }
        { clampmap c
          rgbGen vertex
          blendfunc blend }
    }";

fn library(text: &[u8]) -> ScriptLibrary {
    let mut library = ScriptLibrary::default();
    library.add(text);
    library
}

fn model() -> Md3 {
    let tag = |x| Tag { name: Name::new("tag_head"), origin: Vec3::X * x, axis: Vec3::AXES };
    let surface = Surface {
        name: Name::new("body"),
        shaders: vec![Name::new("models/body")],
        triangles: vec![[0, 1, 2]],
        texture: vec![[0.5, 0.25]; 3],
        points: (0..6).map(|x| Point::new(Vec3::new(x as f32, -1.5, 0.0), Vec3::Y)).collect(),
    };
    Md3 { frames: vec![Frame::default(); 2], tags: vec![tag(1.0), tag(2.0)], surfaces: vec![surface; 2] }
}

#[test]
fn a_script_is_read_with_the_stock_defaults() {
    let script = library(SCRIPT.as_bytes()).find(&material_name(b"textures\\POOL.tga")).unwrap().unwrap();
    let wave = Wave { shape: Shape::Triangle, base: 0.0, amplitude: 2.0, phase: 0.25, frequency: 0.5 };
    assert_eq!((script.sides, script.deforms), (Sides::Both, vec![Deform::Wave { spread: 1.0 / 64.0, wave }]));
    assert_eq!(script.fog, Some(Fog { colour: Vec3::new(0.1, 0.2, 0.3), opaque_depth: 512.0 }));
    let [light, animated, clamped] = script.stages.as_slice() else { panic!("{:?}", script.stages) };
    assert_eq!((light.coordinates, light.colour), (Coordinates::Lightmap, ColourGen::IdentityLighting));
    assert_eq!((light.writes_depth, animated.writes_depth), (true, false));
    assert_eq!(animated.map, Map::Images { paths: vec!["a.tga".into(), "b.tga".into()], rate: 5.0, clamped: false });
    assert_eq!((animated.blend, animated.colour), (Blend::FILTER, ColourGen::Identity));
    assert_eq!(animated.mods, [TextureMod::Scroll([1.0, -2.0])]);
    assert_eq!((clamped.blend, clamped.alpha), (Blend::ALPHA, AlphaGen::Vertex));
}

#[test]
fn several_keywords_may_share_a_line() {
    let script =
        library(b"m { cull none polygonOffset { map $lightmap \r blendFunc filter } }").find("m").unwrap().unwrap();
    assert_eq!((script.sides, script.polygon_offset, script.stages[0].blend), (Sides::Both, true, Blend::FILTER));
}

#[test]
fn an_unusable_script_says_why() {
    let library = library(format!("empty {{ cull none }} busy {{ {} }}", "{ map x } ".repeat(9)).as_bytes());
    assert_eq!(library.find("empty"), Some(Err(ScriptError::Empty)));
    assert_eq!(library.find("busy"), Some(Err(ScriptError::TooManyStages)));
}

#[test]
fn each_limit_on_scripts_is_named_and_costs_only_what_is_past_it() {
    let install = Install::new();
    let filler: String = (0..1 << 17).map(|number| format!("filler{number} {{ }}\n")).collect();
    let text = format!("good {{ {{ map x }} }} long {{ {{ map x }} {} }} {filler}", "\n".repeat(32 << 10));
    install.put("base/baseq3/scripts/a.shader", text);
    let huge = std::fs::File::create(install.place("base/baseq3/scripts/z.shader")).unwrap();
    huge.set_len(33 << 20).unwrap();
    let (library, problems) = ScriptLibrary::load(&install.scan());
    assert_eq!(library.find("good").unwrap().unwrap().stages.len(), 1);
    assert_eq!(library.find("long"), Some(Err(ScriptError::TooLong)));
    let [size, count] = problems.as_slice() else { panic!("{problems:?}") };
    assert!(size.ends_with("z.shader: it has 34603008 bytes, and the limit is 33554432"), "{size}");
    assert_eq!(count, "only the scripts' first 131072 definitions are used");
}

#[test]
fn waves_have_their_shapes() {
    for (shape, expected) in [
        (Shape::Triangle, [0.5, 0.5, -0.5, -0.5]),
        (Shape::Square, [1.0, 1.0, -1.0, -1.0]),
        (Shape::Sawtooth, [0.125, 0.375, 0.625, 0.875]),
        (Shape::InverseSawtooth, [0.875, 0.625, 0.375, 0.125]),
    ] {
        let wave = Wave { shape, amplitude: 1.0, frequency: 1.0, ..Wave::default() };
        assert_eq!([0.125, 1.375, -0.375, 0.875].map(|seconds| wave.at(seconds)), expected, "{shape:?}");
    }
}

#[test]
fn a_name_defined_twice_goes_to_the_file_searched_last_but_never_to_our_own() {
    let install = Install::new();
    install.put("base/baseq3/pak0.pk3", pk3(&[("scripts/a.shader", "m { sort 4\n { map x } }")]));
    install.put("base/baseq3/pak1.pk3", pk3(&[("scripts/b.shader", "m { sort 5\n { map x } } broken }")]));
    let files = install.scan().with_file(path("scripts/z.shader"), *b"m { sort 6\n { map x } }");
    let (library, problems) = ScriptLibrary::load(&files);
    assert_eq!(library.find("m").unwrap().unwrap().sort, Some(4.0));
    assert!(matches!(problems.as_slice(), [problem] if problem.contains("scripts/b.shader")), "{problems:?}");
}

#[test]
fn a_skin_keeps_only_surfaces() {
    let skin = parse_skin(b"tag_head,\r\nU_Torso, \"models/a.tga\" // red\r\n\r\nnonsense\r\nl_legs,b");
    assert_eq!(skin, [("u_torso".into(), "models/a.tga".into()), ("l_legs".into(), "b".into())]);
}

#[test]
fn a_model_survives_a_round_trip() {
    let read = Md3::parse(&model().to_bytes()).unwrap();
    assert_eq!(read, model());
    assert_eq!(read.surfaces[1].frame(1)[0].position(), Vec3::new(3.0, -1.5, 0.0));
    assert_eq!(read.surfaces[0].points[0].normal, [64, 64]);
    assert_eq!([0, 1, 99].map(|frame| read.tag(frame, b"tag_head").unwrap().origin.x), [1.0, 2.0, 2.0]);
}

#[test]
fn a_broken_model_says_why() {
    let (file, mut stray) = (model().to_bytes(), model());
    stray.surfaces[1].triangles[0][2] = 3;
    assert_eq!(Md3::parse(&stray.to_bytes()), Err(Md3Error::BadCorner));
    assert_eq!(Md3::parse(&file[..file.len() - 1]), Err(Md3Error::Truncated("surfaces")));
    assert_eq!(Md3::parse(&Md3::default().to_bytes()), Err(Md3Error::NoFrame));
    assert_eq!(Md3::parse(b"IDP3"), Err(Md3Error::NotMd3));
}

fn damaged(mut file: Vec<u8>, damage: Vec<(Index, u8)>) -> Vec<u8> {
    damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut file) = byte);
    file
}

proptest! {
    #[test]
    fn a_damaged_model_is_refused_or_whole(damage: Vec<(Index, u8)>) {
        let Ok(model) = Md3::parse(&damaged(model().to_bytes(), damage.into_iter().take(6).collect())) else { return Ok(()) };
        for surface in &model.surfaces {
            let points = surface.frame(model.frames.len() - 1).len();
            prop_assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < points));
        }
    }

    #[test]
    fn damaged_text_stays_within_the_limits(damage: Vec<(Index, u8)>) {
        let text = damaged(SCRIPT.into(), damage.into_iter().take(6).collect());
        prop_assert!(parse_skin(&text).len() <= fragbox_assets::MAX_SKIN_SURFACES);
        if let Some(Ok(script)) = library(&text).find("textures/pool") {
            prop_assert!(script.stages.len() <= MAX_STAGES && script.deforms.len() <= MAX_DEFORMS);
        }
    }
}
