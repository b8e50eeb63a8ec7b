//! Drawing flat things on a screen of any shape.

use fragbox_guest::cgame::{RefDef, ViewFlags, screen};

use super::colour::{WHITE, shade};
use super::pen::letters;
use crate::prelude::*;

/// The pictures that spell a number: 0 to 9, and 10 for a minus.
pub(crate) fn digits(number: i32) -> Vec<usize> {
    number.to_string().chars().map(|char| char.to_digit(10).unwrap_or(10) as usize).collect()
}

/// The screen, in square units of which there are at least 640 by 480. A rectangle is x, y, width and height.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// In units.
    pub width: f32,
    /// In units.
    pub height: f32,
    scale: f32,
    /// The part of the width and height that the view of the world takes.
    view_share: f32,
    time: i32,
    font: Shader,
    white: Shader,
    digits: [Shader; 11],
}

impl Cgame {
    pub(crate) fn canvas(&self) -> Canvas {
        let [width, height] = screen::size().map(|pixels| pixels.max(1) as f32);
        let scale = (width / 640.0).min(height / 480.0);
        let media = &self.media;
        Canvas {
            width: width / scale,
            height: height / scale,
            scale,
            view_share: self.view_share(),
            time: self.time,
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

    /// Draws a line just inside a rectangle's edges.
    pub fn outline(&self, [x, y, width, height]: [f32; 4], thickness: f32, colour: Vec4) {
        for offset in [0.0, height - thickness] {
            self.fill([x, y + offset, width, thickness], colour);
        }
        for offset in [0.0, width - thickness] {
            self.fill([x + offset, y + thickness, thickness, height - 2.0 * thickness], colour);
        }
    }

    /// A dark trough, filled from the left by `share`, from 0 to 1.
    pub fn bar(&self, [x, y, width, height]: [f32; 4], share: f32, colour: Vec4) {
        self.fill([x, y, width, height], shade(0.5 * colour.w));
        self.fill([x, y, width * share.clamp(0.0, 1.0), height], colour);
    }

    /// As [`text`](Self::text), on a dark plate that keeps it readable over any scene.
    pub fn label(&self, x: f32, y: f32, pen: Pen, text: &str) {
        let width = pen.width_of(text);
        let height = pen.letter[1];
        let rim = pen.letter[1] / 4.0;
        let plate = [x - pen.anchor * width - rim, y - rim, width + 2.0 * rim, height + 2.0 * rim];
        self.fill(plate, shade(0.5 * pen.colour.w));
        self.text(x, y, pen, text);
    }

    /// A model, turned by `angles` about its middle and fitted into a square. With no turn it faces the viewer.
    pub fn model(&self, x: f32, y: f32, size: f32, model: Model, angles: Vec3) {
        const FOV: f32 = 30.0;
        let (mins, maxs) = model.bounds();
        let distance = mins.distance(maxs) / 2.0 / (FOV / 2.0).to_radians().tan();
        let place = place::at(Vec3::X * distance, angles + Vec3::Y * 180.0)
            * place::Place::from_translation(-mins.midpoint(maxs));
        place::show(&RefEntity { flags: RenderFlags::NO_SHADOW, ..place::model(model, place) });
        let [x, y, side] = [x, y, size].map(|units| (units * self.scale) as i32);
        scene::render(&RefDef {
            x,
            y,
            width: side,
            height: side,
            fov_x: FOV,
            fov_y: FOV,
            axis: Vec3::AXES,
            time: self.time,
            flags: ViewFlags::NO_WORLD,
            ..RefDef::default()
        });
    }

    /// Where a point of the world lies, which may be off the screen; `None` if it is behind the camera.
    pub fn project(&self, camera: &Camera, point: Vec3) -> Option<[f32; 2]> {
        let axes = math::Axes::from_angles(camera.angles);
        let offset = point - camera.origin;
        let depth = Some(offset.dot(axes.forward)).filter(|&depth| depth >= 1.0)?;
        let zoom = self.view_share * self.middle() / (camera.fov / 2.0).to_radians().tan() / depth;
        Some([self.middle() + offset.dot(axes.right) * zoom, self.height / 2.0 - offset.dot(axes.up) * zoom])
    }

    /// One line, with its colour codes and a shadow. `y` is its top.
    pub fn text(&self, x: f32, y: f32, pen: Pen, text: &str) {
        let [width, height] = pen.letter;
        let count = pen.fitting(text);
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
