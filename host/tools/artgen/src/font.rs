//! Lettering. The dots of an 8 by 8 font are joined into round strokes, which stay smooth at any size.

use font8x8::legacy::BASIC_LEGACY;
use glam::{IVec2, Vec2, Vec3};

use crate::picture::{Colour, Picture, cover, to_segment};
use crate::{Art, FONT};

/// Of a stroke, in dots.
const HALF_WIDTH: f32 = 0.5;
const CELL: f32 = 32.0;
const DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

pub fn add(art: &mut Art) {
    let sheet = Picture::by_pixel([16 * CELL as u32; 2], |pixel| {
        let cell = (pixel / CELL).as_u8vec2();
        Vec3::ONE.extend(cover(to_letter(cell.y * 16 + cell.x, pixel % CELL / CELL * 8.0) * CELL / 8.0))
    });
    art.picture(FONT, &sheet);
    for (name, letter) in DIGITS.into_iter().zip(b'0'..).chain([("minus", b'-')]) {
        art.picture(
            &format!("gfx/2d/numbers/{name}_32b"),
            &Picture::badge(64, Colour(0xfff), |at| to_word(&[letter], at)),
        );
    }
    for title in ["name", "ping", "score", "time"] {
        let text = format!("{:8}", title.to_uppercase());
        let lettered = |pixel: Vec2| {
            Vec3::ONE.extend(cover(2.0 * to_text(text.as_bytes(), (pixel - Vec2::Y * 8.0) / Vec2::new(1.5, 2.0))))
        };
        art.picture(&format!("menu/tab/{title}"), &Picture::by_pixel([64, 32], lettered));
    }
}

/// The distance to a word that fills the width of the square from -1 to 1.
pub fn to_word(word: &[u8], at: Vec2) -> f32 {
    let scale = 4.0 * word.len() as f32;
    to_text(word, at * scale + Vec2::new(scale - 0.5, 3.5)) / scale
}

/// In dots, from a place that is counted in dots from the text's top left.
fn to_text(text: &[u8], at: Vec2) -> f32 {
    let number = ((at.x + 0.5) / 8.0) as usize;
    to_letter(text.get(number).copied().unwrap_or(b' '), at - Vec2::X * 8.0 * number as f32)
}

fn to_letter(letter: u8, at: Vec2) -> f32 {
    const FAR: f32 = 2.0;
    let Some(rows) = BASIC_LEGACY.get(usize::from(letter)).filter(|rows| **rows != [0; 8]) else { return FAR };
    let is_set =
        |dot: IVec2| dot.cmpge(IVec2::ZERO).all() && dot.max_element() < 8 && rows[dot.y as usize] >> dot.x & 1 == 1;
    // Every stroke that passes nearby joins two of the four dots around this place.
    let corner = (at - 0.5).floor().as_ivec2();
    let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| corner + step);
    let dots = around.map(|dot| is_set(dot).then(|| dot.as_vec2() + 0.5));
    let strokes =
        dots.iter().flatten().flat_map(|&from| dots.iter().flatten().map(move |&to| to_segment(at, from, to)));
    strokes.fold(FAR, f32::min) - HALF_WIDTH
}
