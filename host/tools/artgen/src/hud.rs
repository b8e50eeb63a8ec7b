//! Flat pictures: crosshairs, medals and signs.

use glam::{Vec2, Vec3};

use crate::Art;
use crate::font::to_word;
use crate::picture::{Colour, Picture, clouds, to_box, to_segment};

const WHITE: Colour = Colour(0xfff);

/// Each is a ring around a few letters.
const MEDALS: &[(&str, &str, u16)] = &[
    ("medal_impressive", "!!", 0x6cf),
    ("medal_excellent", "x2", 0xfd4),
    ("medal_gauntlet", "KO", 0xf84),
    ("medal_defend", "D", 0x6e8),
    ("medal_assist", "A", 0xc9f),
    ("medal_capture", "C", 0xfd4),
    ("gfx/2d/defer", "?", 0xfff),
    ("gfx/2d/net", "!", 0xf44),
    ("menu/art/skill1", "1", 0x8e8),
    ("menu/art/skill2", "2", 0xce6),
    ("menu/art/skill3", "3", 0xfd4),
    ("menu/art/skill4", "4", 0xf93),
    ("menu/art/skill5", "5", 0xf44),
];

pub fn add(art: &mut Art) {
    for (number, letter) in ('a'..='j').enumerate() {
        art.picture(&format!("gfx/2d/crosshair{letter}"), &Picture::badge(32, WHITE, |at| to_crosshair(number, at)));
    }
    for &(name, text, colour) in MEDALS {
        art.icon(name, &medal(text, Colour(colour)));
    }
    art.icon("disconnected", &medal("!", Colour(0xf44)));
    art.icon("sprites/balloon3", &medal("...", WHITE));
    art.icon("sprites/foe", &Picture::badge(32, Colour(0xfd4), |at| (at.x.abs() + at.y / 2.0 - 0.4).max(-0.6 - at.y)));
    art.picture("gfx/2d/select", &Picture::badge(64, Colour(0xfd4), |at| to_box(at, [0.9; 2]).abs() - 0.04));
    let slash = |at| to_segment(at, Vec2::splat(-0.55), Vec2::splat(0.55));
    art.picture(
        "icons/noammo",
        &Picture::badge(32, Colour(0xf33), |at| (at.length() - 0.78).abs().min(slash(at)) - 0.09),
    );
    art.picture("gfx/2d/colorbar", &Picture::square(4, |_| Vec3::ONE.extend(1.0)));
    art.picture("lagometer", &Picture::square(4, |_| Vec3::ZERO.extend(0.4)));
    let dusk = Picture::square(64, |at| {
        (Vec3::new(0.1, 0.13, 0.2) * (1.3 - 0.6 * at.length() + 0.3 * clouds(at, 3))).extend(1.0)
    });
    for name in ["gfx/2d/backtile", "menu/art/unknownmap", "levelshots/arena"] {
        art.picture(name, &dusk);
    }
    art.shader("levelShotDetail", "{ map $whiteimage; blendFunc filter }");
}

pub fn medal(text: &str, colour: Colour) -> Picture {
    Picture::badge(64, colour, |at| ((at.length() - 0.84).abs() - 0.07).min(to_word(text.as_bytes(), at / 0.6) * 0.6))
}

/// Each of the ten is some mixture of a dot, a ring and four ticks.
fn to_crosshair(number: usize, at: Vec2) -> f32 {
    let folded = Vec2::new(at.abs().max_element(), at.abs().min_element());
    let ticks = to_segment(folded, Vec2::X * 0.35, Vec2::X * if number < 7 { 0.7 } else { 0.5 }) - 0.065;
    let parts = [at.length() - 0.09, (at.length() - 0.55).abs() - 0.04, ticks];
    let chosen = number % 7 + 1;
    parts
        .into_iter()
        .enumerate()
        .filter(|(part, _)| chosen >> part & 1 == 1)
        .map(|(_, distance)| distance)
        .fold(1.0, f32::min)
}
