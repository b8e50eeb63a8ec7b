//! How text is written.

use super::colour::WHITE;
use crate::prelude::*;
pub use baseq3_rules::stopwatch;

/// The letters of a text, each with the colour that the last `^` code before it gave.
pub(super) fn letters(text: &str) -> impl Iterator<Item = (char, Option<Vec3>)> {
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
    let mut chars = text.chars().peekable();
    let mut colour = None;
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

    /// With letters of this height, in the same shape.
    pub const fn sized(self, height: f32) -> Self {
        Self { letter: [self.letter[0] * height / self.letter[1], height], ..self }
    }

    /// How wide the text would be drawn.
    pub fn width_of(self, text: &str) -> f32 {
        self.fitting(text) as f32 * self.letter[0]
    }

    pub(super) fn fitting(self, text: &str) -> usize {
        letters(text).take((self.room / self.letter[0]) as usize).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_codes_take_no_room_and_a_lone_caret_stays() {
        let expected = [('a', None), ('b', Some(Vec3::X)), ('^', Some(Vec3::X)), ('^', Some(Vec3::Z))];
        assert_eq!(letters("a^1b^^4^").collect::<Vec<_>>(), expected);
        assert_eq!(Pen::SMALL.sized(24.0).width_of("a^1b"), 32.0);
    }

    #[test]
    fn a_stopwatch_keeps_its_sign_under_a_second() {
        assert_eq!([67_250, -400, 0].map(stopwatch), ["1:07.250", "-0:00.400", "0:00.000"]);
    }
}
