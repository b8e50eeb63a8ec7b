//! The looks of the materials that `fragbox-mapgen` builds with.

use glam::{Vec2, Vec3, Vec4};

use crate::Art;
use crate::picture::{Colour, Picture, clouds, saturate, scatter, to_box};

/// A shade of grey for each place. Maps repeat a texture every 64 units, and these are stretched over 128.
type Pattern = fn(Vec2) -> f32;

const SOLIDS: &[(&str, u16, Pattern)] = &[
    ("wall", 0xba9, masonry),
    ("floor", 0x899, tiles),
    ("metal", 0xc95, tread_plate),
    ("ice", 0xbef, tiles),
    ("red", 0xd43, panel),
    ("blue", 0x47e, panel),
];

pub fn add(art: &mut Art) {
    let lit = |name| {
        format!(
            "{{ map $lightmap; rgbGen identity }} {{ map gfx/fragbox/{name}; tcMod scale .5 .5; blendFunc filter }}"
        )
    };
    for &(name, colour, pattern) in SOLIDS {
        art.picture(
            &format!("gfx/fragbox/{name}"),
            &Picture::square(256, |at| (Colour(colour).rgb() * pattern(at)).extend(1.0)),
        );
        art.shader(&format!("textures/fragbox/{name}"), &lit(name));
    }
    art.picture("gfx/fragbox/mist", &Picture::square(64, |at| Vec4::splat(saturate(1.6 * clouds(at, 4) - 0.2))));
    let mist = |colour: u16, rest: &str| {
        let Vec3 { x, y, z } = Colour(colour).rgb();
        format!("{{ map gfx/fragbox/mist; rgbGen const ( {x} {y} {z} ); {rest} }}")
    };
    let flow = "tcMod scale .25 .25; tcMod turb 0 .05 0 .2; tcMod scroll .03 .02";
    for (name, body) in [
        ("signal", mist(0x2b6, "tcMod scroll .2 .5") + " " + &mist(0x5fb, "tcMod scroll -.3 .2; blendFunc add")),
        ("water", format!("cull none; {}", mist(0x49d, &format!("{flow}; blendFunc blend")))),
        ("slime", format!("cull none; {}", mist(0x7c2, flow))),
        (
            "lava",
            format!(
                "cull none; {} {}",
                mist(0xf40, flow),
                mist(0xa60, "tcMod scale .1 .1; tcMod scroll -.02 .01; blendFunc add")
            ),
        ),
        (
            "sky",
            format!(
                "skyParms - 512 -; {{ map $whiteimage; rgbGen const ( .3 .5 .8 ) }} {}",
                mist(0x776, "tcMod scale 2 2; tcMod scroll .01 .01; blendFunc add")
            ),
        ),
    ] {
        art.shader(&format!("textures/fragbox/{name}"), &body);
    }
}

/// Slabs of a size, with sunken joints and a shade each.
fn slabs(at: Vec2, size: Vec2) -> f32 {
    let place = (at + 1.0).rem_euclid(Vec2::splat(2.0)) / size;
    let inset = -to_box((place.fract() - 0.5) * size, (size / 2.0).into());
    (0.88 + 0.12 * scatter(place.as_uvec2())) * (0.5 + 0.5 * saturate(inset * 55.0))
}

fn weathering(at: Vec2) -> f32 {
    0.8 + 0.2 * clouds(at, 6) + 0.06 * scatter(((at + 1.0) * 128.0).as_uvec2())
}

fn masonry(at: Vec2) -> f32 {
    let stagger = ((at.y + 1.0) * 2.0).floor() * 0.5;
    slabs(at + Vec2::X * stagger, Vec2::new(1.0, 0.5)) * weathering(at)
}

fn tiles(at: Vec2) -> f32 {
    let is_dark = (at.x < 0.0) == (at.y < 0.0);
    slabs(at, Vec2::ONE) * weathering(at) * if is_dark { 0.86 } else { 1.0 }
}

fn tread_plate(at: Vec2) -> f32 {
    let cell = (at + 1.0) * 8.0;
    let within = cell.fract() - 0.5;
    let slant = if cell.as_uvec2().element_sum().is_multiple_of(2) { Vec2::ONE } else { Vec2::new(1.0, -1.0) };
    let ridge = saturate(1.6 - 4.0 * (within.rotate(slant) * Vec2::new(0.6, 2.0)).length());
    slabs(at, Vec2::ONE) * weathering(at) * (0.8 + 0.25 * ridge)
}

fn panel(at: Vec2) -> f32 {
    let within = (at + 1.0).fract() - 0.5;
    let groove = saturate(to_box(within, [0.36; 2]).abs() * 70.0);
    let rivet = saturate(2.0 - 90.0 * within.abs().distance(Vec2::splat(0.43)));
    slabs(at, Vec2::ONE) * weathering(at) * (0.7 + 0.3 * groove + 0.3 * rivet)
}
