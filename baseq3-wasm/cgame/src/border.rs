//! A view that is smaller than the screen, and the tiles around it.

use fragbox_guest::cgame::screen;

use crate::prelude::*;

/// In per cent of the screen.
const SMALLEST: i32 = 30;
/// In pixels.
const TILE: f32 = 64.0;

impl Cgame {
    pub(crate) fn resize_view(&mut self, change: i32) {
        let size = self.settings.view_size.get().saturating_add(change);
        self.settings.view_size.set(size.clamp(SMALLEST, 100));
    }

    pub(crate) fn view_share(&self) -> f32 {
        if self.is_intermission() { 1.0 } else { self.settings.view_size.get().clamp(SMALLEST, 100) as f32 / 100.0 }
    }

    /// In pixels.
    pub(crate) fn view_rectangle(&self) -> [i32; 4] {
        let [width, height] = screen::size();
        let [x, y] = [width, height].map(|side| (side as f32 * (1.0 - self.view_share()) / 2.0) as i32);
        [x, y, width - 2 * x, height - 2 * y]
    }

    pub(crate) fn draw_border(&self) {
        if self.view_share() == 1.0 {
            return;
        }
        let [left, top, width, height] = self.view_rectangle().map(|pixels| pixels as f32);
        let across = width + 2.0 * left;
        let (picture, tint) = match self.media.pictures.border.found() {
            Some(tile) => (tile, colour::WHITE),
            None => (self.media.white, colour::shade(1.0)),
        };
        screen::set_colour(tint.into());
        let bands = [[0.0, 0.0, across, top], [0.0, top + height, across, top]];
        let sides = [[0.0, top, left, height], [left + width, top, left, height]];
        for [x, y, width, height] in bands.into_iter().chain(sides) {
            screen::draw([x, y, width, height], [x, y, x + width, y + height].map(|edge| edge / TILE), picture);
        }
    }
}
