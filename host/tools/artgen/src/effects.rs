//! Smoke, sparks, beams and marks.

use glam::{Vec2, Vec3, Vec4};

use crate::Art;
use crate::mesh::{Finish, Mesh};
use crate::picture::{Colour, Picture, clouds, saturate};

/// Shaders that have one stage: their name, what precedes the stage, its picture, and the rest of it.
const SHADERS: &[(&str, &str, &str, &str)] = &[
    ("smokePuff", "cull none", "puff", "blendFunc blend; rgbGen vertex"),
    ("smokePuffRagePro", "cull none", "puff", "blendFunc blend; rgbGen vertex"),
    ("shotgunSmokePuff", "cull none", "puff", "blendFunc blend; rgbGen vertex"),
    ("hasteSmokePuff", "cull none", "puff", "blendFunc blend; rgbGen vertex"),
    ("nailtrail", "cull none", "puff", "blendFunc blend; rgbGen vertex"),
    ("bloodTrail", "cull none", "blood", "blendFunc blend; alphaGen vertex"),
    ("bloodExplosion", "cull none", "blood", "blendFunc blend; alphaGen wave inverseSawtooth 0 1 0 2"),
    ("viewBloodBlend", "sort nearest", "blood", "blendFunc blend; alphaGen vertex"),
    ("waterBubble", "cull none", "ring", "blendFunc GL_SRC_ALPHA GL_ONE; rgbGen vertex"),
    ("sprites/plasma1", "cull none", "plasma", "blendFunc add; tcMod rotate 700"),
    ("rocketExplosion", "cull none", "fire", "blendFunc add; rgbGen wave sawtooth 1.6 -2 0 .95; tcMod rotate 40"),
    ("grenadeExplosion", "cull none", "fire", "blendFunc add; rgbGen wave sawtooth 1.6 -2 0 1.6; tcMod rotate 40"),
    ("bfgExplosion", "cull none", "plasma", "blendFunc add; rgbGen wave sawtooth 1.6 -2 0 1.6"),
    ("plasmaExplosion", "cull none", "plasma", "blendFunc add; rgbGen wave sawtooth 1 -2 0 1.6"),
    (
        "railExplosion",
        "cull none",
        "ring",
        "blendFunc add; rgbGen wave sawtooth 1 -1.5 0 1.6; tcMod stretch sawtooth .2 .8 0 1.6",
    ),
    ("bulletExplosion", "cull none", "fire", "blendFunc add; rgbGen wave sawtooth 1 -5 0 1.6"),
    ("railDisc", "cull none", "spark", "blendFunc add; rgbGen vertex"),
    ("gfx/misc/tracer", "cull none", "spark", "blendFunc add; rgbGen const ( 1 .8 .4 )"),
    ("teleportEffect", "cull none", "spark", "blendFunc add; rgbGen entity"),
    ("gfx/fragbox/flash", "cull none", "spark", "blendFunc add; rgbGen const ( 1 .85 .5 )"),
    ("gfx/damage/bullet_mrk", "polygonOffset", "puff", "blendFunc GL_ZERO GL_ONE_MINUS_SRC_ALPHA; alphaGen vertex"),
    (
        "gfx/damage/burn_med_mrk",
        "polygonOffset",
        "soot",
        "blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR; rgbGen exactVertex",
    ),
    ("gfx/damage/hole_lg_mrk", "polygonOffset", "soot", "blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR; rgbGen exactVertex"),
    ("gfx/damage/plasma_mrk", "polygonOffset", "puff", "blendFunc blend; rgbGen vertex"),
    ("markShadow", "polygonOffset", "soot", "blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR; rgbGen exactVertex"),
    ("bloodMark", "polygonOffset", "blood", "blendFunc blend; alphaGen vertex"),
    ("wake", "cull none", "ring", "blendFunc add; rgbGen wave sawtooth .4 -.4 0 1; tcMod stretch sawtooth .4 .6 0 1"),
];

/// What is drawn over a player or a weapon: its name, how far it stands off, and its colour.
const SHELLS: &[(&str, f32, &str)] = &[
    ("quad", 1.5, ".2 .4 1"),
    ("quadWeapon", 0.3, ".2 .4 1"),
    ("battleSuit", 1.0, "1 .7 .1"),
    ("battleWeapon", 0.3, "1 .7 .1"),
    ("regen", 1.5, "1 .15 .1"),
    ("blueflag", 1.5, "1 .2 .2"),
    ("invisibility", 0.0, ".12 .12 .15"),
];

pub fn add(art: &mut Art) {
    add_pictures(art);
    for (name, general, picture, stage) in SHADERS {
        art.shader(name, &format!("{general}; {{ clampMap gfx/fragbox/{picture}; {stage} }}"));
    }
    art.shader("railCore", "cull none; { map gfx/fragbox/beam; blendFunc add; rgbGen vertex }");
    art.shader("lightningBoltNew", "cull none; { map gfx/fragbox/bolt; blendFunc add; tcMod scroll -4.3 0 }");
    for (name, gap, colour) in SHELLS {
        let stage = format!(
            "map gfx/fragbox/mist; tcGen environment; tcMod scroll .6 .3; blendFunc add; rgbGen const ( {colour} )"
        );
        art.shader(&format!("powerups/{name}"), &format!("deformVertexes wave 100 sin {gap} 0 0 0; {{ {stage} }}"));
    }
    for (name, radius) in [("bullet", 7.0), ("ring02", 18.0), ("boom01", 32.0), ("crackle", 12.0)] {
        art.model(
            &format!("models/weaphits/{name}"),
            Mesh::default().card(Vec3::X, [Vec3::Y, Vec3::Z].map(|side| side * radius)),
        );
    }
    let mut column = Mesh::default();
    for side in [Vec3::X, Vec3::Y] {
        column.card(Vec3::Z * 28.0, [side * 28.0, Vec3::Z * 56.0]);
    }
    art.model("models/misc/telep", &column);
    for (number, name) in "abdomen arm brain chest fist foot forearm intestine leg skull".split(' ').enumerate() {
        let size = [4.0 + (number % 3) as f32 * 2.0, 3.0 + (number % 2) as f32 * 2.0, 3.0];
        let colour = [0x556, 0xc62, 0x889][number % 3];
        art.model(&format!("models/gibs/{name}"), Mesh::default().paint(colour).block([0.0; 3], size));
    }
    art.model(
        "models/weapons2/shells/m_shell",
        Mesh::default().paint(0xdb4).tube([0.0; 3], &[(-0.8, 0.3), (0.8, 0.3)]),
    );
    art.model(
        "models/weapons2/shells/s_shell",
        Mesh::default().paint(0xc33).tube([0.0; 3], &[(-1.2, 0.5), (1.2, 0.5)]),
    );
    art.model("models/weaphits/bfg", Mesh::default().finish(Finish::Glow, 0x8fa).ball([0.0; 3], 7.0));
}

fn add_pictures(art: &mut Art) {
    let blot = |at: Vec2| saturate((1.0 - at.length()) * (0.4 + 2.2 * clouds(at, 4)) - 0.1);
    let glow = |at: Vec2| saturate(1.0 - at.length()).powi(2);
    let hot = |colour: u16, heat: f32| (Colour(colour).rgb() * heat * 1.6 + heat.powi(3) * 0.7).extend(1.0);
    let jag = |at: Vec2| at.y - 1.1 * (clouds(Vec2::new(at.x, 0.0), 5) - 0.5);
    let pictures: [(&str, &dyn Fn(Vec2) -> Vec4); 9] = [
        ("puff", &|at| Vec3::splat(0.6 + 0.4 * clouds(at, 3)).extend(blot(at))),
        ("blood", &|at| Colour(0x911).rgb().extend(saturate(2.0 * blot(at) - 0.5))),
        ("soot", &|at| Vec4::splat(0.75 * blot(at))),
        ("fire", &|at| hot(0xf61, blot(at))),
        ("plasma", &|at| hot(0x48f, glow(at) * (0.7 + 1.2 * clouds(at, 3)))),
        ("spark", &|at| Vec4::splat(1.8 * glow(at))),
        ("ring", &|at| Vec4::splat(saturate(1.0 - 6.0 * (at.length() - 0.75).abs()))),
        ("beam", &|at| Vec4::splat(1.5 * glow(Vec2::Y * at.y))),
        ("bolt", &|at| hot(0x58f, 0.8 * glow(Vec2::Y * jag(at) * 2.2))),
    ];
    for (name, colour) in pictures {
        art.picture(&format!("gfx/fragbox/{name}"), &Picture::square(64, colour));
    }
}
