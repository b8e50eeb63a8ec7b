//! Drawing flat things on a screen of any shape.

use fragbox_guest::cgame::screen;

use crate::prelude::*;

pub(crate) const WHITE: Vec4 = Vec4::ONE;
pub(crate) const GREY: Vec4 = Vec4::new(0.7, 0.7, 0.7, 1.0);
pub(crate) const GOLD: Vec4 = Vec4::new(1.0, 0.75, 0.15, 1.0);
pub(crate) const RED: Vec4 = Vec4::new(1.0, 0.2, 0.2, 1.0);
pub(crate) const BLUE: Vec4 = Vec4::new(0.25, 0.4, 1.0, 1.0);

pub(crate) const fn shade(opacity: f32) -> Vec4 {
    Vec4::new(0.0, 0.0, 0.0, opacity)
}

pub(crate) fn team_colour(team: Team) -> Vec4 {
    match team {
        Team::Red => RED,
        Team::Blue => BLUE,
        Team::Free | Team::Spectator => shade(1.0),
    }
}

/// The pictures that spell a number: 0 to 9, and 10 for a minus.
pub(crate) fn digits(number: i32) -> Vec<usize> {
    number.to_string().chars().map(|char| char.to_digit(10).unwrap_or(10) as usize).collect()
}

/// The letters of a text, each with the colour that the last `^` code before it gave.
fn letters(text: &str) -> impl Iterator<Item = (char, Option<Vec3>)> {
    const PALETTE: [Vec3; 8] = [
        Vec3::ZERO,
        Vec3::X,
        Vec3::Y,
        Vec3::new(1.0, 1.0, 0.0),
        Vec3::Z,
        Vec3::new(0.0, 1.0, 1.0),
        Vec3::new(1.0, 0.0, 1.0),
        Vec3::ONE,
    ];
    let (mut chars, mut colour) = (text.chars().peekable(), None);
    std::iter::from_fn(move || {
        loop {
            let char = chars.next()?;
            match chars.next_if(|code| char == '^' && code.is_ascii_alphanumeric()) {
                Some(code) => colour = Some(PALETTE[code as usize % 8]),
                None => return Some((char, colour)),
            }
        }
    })
}

/// How text is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// The width and height of a letter.
    pub letter: [f32; 2],
    /// Until the text's first colour code. The alpha holds throughout.
    pub colour: Vec4,
    /// How much of the text lies to the left of its position, from 0 to 1.
    pub anchor: f32,
    /// Text is cut off at this width.
    pub room: f32,
}

impl Pen {
    /// For lists.
    pub const SMALL: Self = Self { letter: [8.0, 12.0], colour: WHITE, anchor: 0.0, room: 640.0 };
    /// For headings and announcements.
    pub const BIG: Self = Self { letter: [13.0, 18.0], ..Self::SMALL };

    /// With the text's middle at its position.
    pub const fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    /// With the text's end at its position.
    pub const fn right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    /// In another colour.
    pub const fn tinted(self, colour: Vec4) -> Self {
        Self { colour, ..self }
    }

    /// With another opacity.
    pub fn faded(self, opacity: f32) -> Self {
        self.tinted(self.colour.with_w(opacity))
    }

    /// Cut off at this width.
    pub const fn within(self, room: f32) -> Self {
        Self { room, ..self }
    }
}

/// The screen, in square units of which there are at least 640 by 480. A rectangle is x, y, width and height.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// In units.
    pub width: f32,
    /// In units.
    pub height: f32,
    scale: f32,
    font: Shader,
    white: Shader,
    digits: [Shader; 11],
}

impl Cgame {
    pub(crate) fn canvas(&self) -> Canvas {
        let [width, height] = screen::size().map(|pixels| pixels.max(1) as f32);
        let (scale, media) = ((width / 640.0).min(height / 480.0), &self.media);
        Canvas {
            width: width / scale,
            height: height / scale,
            scale,
            font: media.font,
            white: media.white,
            digits: media.pictures.digits,
        }
    }
}

impl Canvas {
    /// Half the width.
    pub fn middle(&self) -> f32 {
        self.width / 2.0
    }

    /// Stretches a picture over a rectangle, unless it is missing.
    pub fn picture(&self, rectangle: [f32; 4], shader: Shader, colour: Vec4) {
        if shader != Shader::NONE {
            screen::set_colour(colour.into());
            screen::draw(rectangle.map(|units| units * self.scale), screen::WHOLE, shader);
        }
    }

    /// A square picture in its own colours.
    pub fn icon(&self, x: f32, y: f32, size: f32, shader: Shader) {
        self.picture([x, y, size, size], shader, WHITE);
    }

    /// Fills a rectangle.
    pub fn fill(&self, rectangle: [f32; 4], colour: Vec4) {
        self.picture(rectangle, self.white, colour);
    }

    /// One line, with its colour codes and a shadow. `y` is its top.
    pub fn text(&self, x: f32, y: f32, pen: Pen, text: &str) {
        let [width, height] = pen.letter;
        let count = letters(text).take((pen.room / width) as usize).count();
        let left = x - pen.anchor * width * count as f32;
        for (offset, brightness) in [(1.0, 0.0), (0.0, 1.0)] {
            let mut ink = None;
            for (index, (letter, code)) in
                letters(text).take(count).enumerate().filter(|(_, (letter, _))| *letter != ' ')
            {
                let colour = (code.unwrap_or(pen.colour.truncate()) * brightness).extend(pen.colour.w);
                if ink.replace(colour) != Some(colour) {
                    screen::set_colour(colour.into());
                }
                let [column, row] = [letter as u8 % 16, letter as u8 / 16].map(f32::from);
                let cell = [column, row, column + 1.0, row + 1.0].map(|edge| edge / 16.0);
                let rectangle = [left + offset + width * index as f32, y + offset, width, height];
                screen::draw(rectangle.map(|units| units * self.scale), cell, self.font);
            }
        }
    }

    /// A number in the status bar's figures, `height` high, from `x` on.
    pub fn number(&self, x: f32, y: f32, height: f32, colour: Vec4, number: i32) {
        let width = height * 0.75;
        for (index, digit) in digits(number.clamp(-99, 999)).into_iter().enumerate() {
            self.picture([x + width * index as f32, y, width, height], self.digits[digit], colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_codes_take_no_room_and_a_lone_caret_stays() {
        let expected = [('a', None), ('b', Some(Vec3::X)), ('^', Some(Vec3::X)), ('^', Some(Vec3::Z))];
        assert_eq!(letters("a^1b^^4^").collect::<Vec<_>>(), expected);
    }
}
