//! Registering, flat pictures, and bad input.

use fragbox_abi::cgame::{PolyVert, RefDef, RefEntity, RenderFlags};
use fragbox_assets::md3::{Frame, Md3, Name, Surface};
use fragbox_render::{Light, Settings};
use glam::Vec3;

use crate::{EAST, SIZE, check, renderer, renderer_with, room, support};

const SCREEN: [f32; 4] = [0.0, 0.0, SIZE as f32, SIZE as f32];
const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn stages_folded_into_one_pass_blend_as_separate_passes_would() {
    let stage = |colour: &str, rest: &str| {
        format!("{{ map $whiteimage\nrgbGen const ( {colour} )\n{} }}", rest.replace(';', "\n"))
    };
    let stages = [
        stage(".8 .4 .2", ""),
        stage(".5 .5 1", "blendFunc filter"),
        stage("0 1 0", "blendFunc blend; alphaGen const .25"),
        stage(".2 0 1", "blendFunc add"),
        stage("1 1 1", "blendFunc add; alphaGen const .2; alphaFunc ge128"),
    ];
    let script = format!("opaque {{ {} }} translucent {{ {} }}", stages.join(" "), stages[2..4].join(" "));
    let mut renderer = renderer_with(Settings::default(), room().build(), &[("scripts/x.shader", script.as_bytes())]);
    let [opaque, translucent, white] =
        ["opaque", "translucent", "white"].map(|name| renderer.register_shader(name.as_bytes()));
    renderer.set_colour(Some([0.4, 0.0, 0.0, 1.0]));
    renderer.draw_picture(SCREEN, WHOLE, white);
    renderer.draw_picture([0.0, 0.0, 8.0, 8.0], WHOLE, opaque);
    renderer.draw_picture([8.0, 0.0, 8.0, 8.0], WHOLE, translucent);
    check(&mut renderer, &[((7, 7), [128, 102, 255]), ((8, 7), [128, 64, 255]), ((8, 8), [102, 0, 0])]);
}

#[test]
fn what_is_missing_or_corrupt_is_handle_0_and_one_warning() {
    let files: [(&str, &[u8]); 3] = [("bad.tga", b"junk"), ("bad.md3", b"IDP3junk"), ("bad.skin", b"junk")];
    let mut renderer = renderer_with(Settings::default(), room().build(), &files);
    for _ in 0..2 {
        for name in ["bad", "absent"] {
            assert_eq!(renderer.register_shader(name.as_bytes()), 0);
            assert_eq!(renderer.register_picture(name.as_bytes()), 0);
            assert_eq!(renderer.register_model(format!("{name}.md3").as_bytes()), 0);
            assert_eq!(renderer.register_skin(format!("{name}.skin").as_bytes()), 0);
        }
    }
    let warnings = renderer.take_warnings();
    assert_eq!(warnings.len(), 6, "{warnings:#?}");
    assert!(warnings[0].starts_with("shader bad: bad.tga is unreadable"), "{warnings:#?}");
    renderer.draw_picture(SCREEN, WHOLE, 0);
    check(&mut renderer, &[((1, 1), [255; 3]), ((32, 32), [32; 3])]);
    let error = renderer.load_world(b"bad.md3").unwrap_err().to_string();
    assert!(error.starts_with("cannot load bad.md3: it is not a Quake III map"), "{error}");
}

#[test]
fn the_missing_shader_of_a_model_or_skin_is_reported_only_when_it_shows() {
    let surface = Surface {
        name: Name::new("body"),
        shaders: vec![Name::new("absent")],
        triangles: vec![],
        texture: vec![],
        points: vec![],
    };
    let file = Md3 { frames: vec![Frame::default()], tags: vec![], surfaces: vec![surface] }.to_bytes();
    let files: [(&str, &[u8]); 2] = [("m.md3", &file), ("m.skin", b"body,solid\nhat,absent")];
    let mut renderer = renderer_with(Settings::default(), room().build(), &files);
    let bare = support::model(renderer.register_model(b"m.md3"), Vec3::ZERO);
    let skinned = RefEntity { skin: renderer.register_skin(b"m.skin"), ..bare };
    let warnings = [skinned, bare, bare].map(|entity| {
        renderer.add_entity(&entity);
        renderer.take_warnings().concat()
    });
    assert_eq!(warnings, ["", "shader absent: there is no image absent", ""]);
}

#[test]
fn a_shader_can_be_remapped_and_put_back() {
    let mut renderer = renderer(room().build());
    for (new, colour) in [("textures/fragbox/wall", [51; 3]), ("solid", [255; 3])] {
        let solid = renderer.register_shader(b"solid");
        renderer.remap_shader(b"solid", new.as_bytes(), 0.0);
        renderer.draw_picture(SCREEN, WHOLE, solid);
        check(&mut renderer, &[((9, 9), colour)]);
    }
}

#[test]
fn gamma_and_overbright_change_the_finished_picture() {
    for (settings, grey) in [
        (Settings { gamma: 2.0, ..Settings::default() }, 114),
        (Settings { overbright: true, ..Settings::default() }, 102),
    ] {
        let mut renderer = renderer_with(settings, room().build(), &[]);
        renderer.render_scene(&support::view(&renderer, EAST));
        check(&mut renderer, &[((32, 32), [grey; 3])]);
    }
}

#[test]
fn the_generated_player_loads_and_stands_on_the_floor() {
    let mut renderer = renderer(fragbox_mapgen::arena());
    let [lower, ..] = ["lower", "upper", "head"].map(|part| {
        assert_ne!(renderer.register_skin(format!("models/players/sarge/{part}_blue.skin").as_bytes()), 0);
        renderer.register_model(format!("models/players/sarge/{part}.md3").as_bytes())
    });
    assert_eq!(renderer.take_warnings(), [""; 0]);
    assert!((renderer.model_bounds(lower)[0].z + 24.0).abs() < 0.5);
    let [standing, halfway, fallen] =
        [0.0, 0.5, 1.0].map(|share| renderer.lerp_tag(lower, 0, 8, share, b"tag_torso").unwrap().origin);
    assert!(standing.z > 0.0 && fallen.z < -16.0 && halfway.abs_diff_eq(standing.midpoint(fallen), 1e-4));
    assert_eq!(renderer.lerp_tag(lower, 0, 0, 0.0, b"tag_absent"), None);
}

#[test]
fn no_handle_or_number_breaks_a_frame() {
    const FLOATS: [f32; 10] = [0.0, 1.0, -1.0, 90.0, 100.0, 1e-30, 3e38, -3e38, f32::INFINITY, f32::NAN];
    const INTEGERS: [i32; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 64, -1, i32::MAX, i32::MIN];
    let mut renderer =
        renderer(crate::room_with(fragbox_mapgen::Material { name: "mirror", ..fragbox_mapgen::Material::WALL }));
    for path in ["models/players/sarge/lower.md3", "*0", "*7", "*-1", "../x", ""] {
        renderer.register_model(path.as_bytes());
    }
    let state = std::cell::Cell::new(1_u64);
    let pick = |count: usize| {
        state.set(state.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        (state.get() >> 33) as usize % count
    };
    let float = || FLOATS[pick(FLOATS.len())];
    let integer = || INTEGERS[pick(INTEGERS.len())];
    let vector = || Vec3::new(float(), float(), float());
    for round in 0..90 {
        renderer.begin_frame(integer());
        for _ in 0..20 {
            let entity = RefEntity {
                kind: integer(),
                flags: RenderFlags::from_bits_retain(integer() as u32),
                lighting_origin: vector(),
                axis: [vector(), vector(), vector()],
                frame: integer(),
                old_frame: integer(),
                old_origin: vector(),
                back_lerp: float(),
                skin_number: integer(),
                skin: integer(),
                shader: integer(),
                shader_time: float(),
                radius: float(),
                ..support::model(integer(), vector())
            };
            renderer.add_entity(&entity);
            renderer.add_static_entity(&entity);
            renderer
                .add_polygon(integer(), (0..pick(5)).map(|_| PolyVert { position: vector(), ..PolyVert::default() }));
            renderer.add_light(Light {
                origin: vector(),
                radius: float(),
                colour: vector(),
                is_additive: pick(2) == 0,
            });
            renderer.draw_picture([float(), float(), float(), float()], WHOLE, integer());
            renderer.lerp_tag(integer(), integer(), integer(), float(), b"tag_torso");
            renderer.light_for_point(vector());
            assert!(renderer.mark_fragments(&[vector(), vector(), vector()], vector(), 8, 2).1.len() <= 2);
        }
        let sane = RefDef { time: integer(), ..support::view(&renderer, EAST) };
        renderer.set_post_effects([float(), float(), float(), float()], float());
        renderer.render_scene(&match round % 3 {
            0 => RefDef { x: integer(), y: integer(), width: integer(), height: integer(), fov_x: float(), ..sane },
            1 => RefDef { origin: vector(), axis: [vector(), vector(), vector()], ..sane },
            _ => sane,
        });
        renderer.present().unwrap();
        renderer.clear_static_entities();
    }
    renderer.begin_frame(0);
    renderer.render_scene(&support::view(&renderer, EAST));
    check(&mut renderer, &[((2, 32), [51; 3])]);
}
