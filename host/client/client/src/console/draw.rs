//! Drawing the console, the chat line and the latest messages.

use std::time::Duration;

use fragbox_abi::cgame::Catcher;

use super::field::Field;
use super::scrollback::{Glyph, WHITE, glyphs};
use crate::{Client, Screen, settings};

const PALETTE: [[f32; 3]; 8] = [
    [0.35, 0.35, 0.35],
    [1.0, 0.2, 0.2],
    [0.2, 1.0, 0.2],
    [1.0, 1.0, 0.2],
    [0.35, 0.45, 1.0],
    [0.2, 1.0, 1.0],
    [1.0, 0.3, 1.0],
    [1.0, 1.0, 1.0],
];
const YELLOW: u8 = 3;
const BACKGROUND: [f32; 3] = [0.04, 0.05, 0.08];
const EDGE: [f32; 4] = [0.95, 0.45, 0.1, 1.0];
const MESSAGE_ROWS: usize = 4;
const SECONDS_TO_OPEN: f32 = 0.15;

struct Pen<'a> {
    screen: &'a mut dyn Screen,
    art: [i32; 2],
    /// A character's width. It is twice as high.
    cell: f32,
    columns: usize,
}

impl Pen<'_> {
    fn row_height(&self) -> f32 {
        self.cell * 2.0
    }

    fn fill(&mut self, top: f32, height: f32, colour: [f32; 4]) {
        self.screen.set_colour(Some(colour));
        self.screen.draw_picture([0.0, top, self.screen.size()[0] as f32, height], [0.0, 0.0, 1.0, 1.0], self.art[1]);
    }

    fn glyph(&mut self, column: usize, top: f32, (char, colour): Glyph) {
        let [red, green, blue] = PALETTE[usize::from(colour)];
        // The font is one picture of 16 by 16 characters.
        let [s, t] = [char % 16, char / 16].map(f32::from);
        let rect = [(column + 1) as f32 * self.cell, top, self.cell, self.row_height()];
        self.screen.set_colour(Some([red, green, blue, 1.0]));
        self.screen.draw_picture(rect, [s, t, s + 1.0, t + 1.0].map(|edge| edge / 16.0), self.art[0]);
    }

    fn row(&mut self, top: f32, glyphs: &[Glyph]) {
        let visible = glyphs.iter().enumerate().take(self.columns).filter(|(_, (char, _))| *char != b' ');
        for (column, &glyph) in visible {
            self.glyph(column, top, glyph);
        }
    }

    /// It scrolls sideways to keep the cursor in view.
    fn field(&mut self, top: f32, prompt: &str, field: &Field) {
        let mut line = glyphs(prompt.as_bytes(), YELLOW);
        let cursor = line.len() + field.cursor;
        line.extend(field.text.iter().map(|&char| (char, WHITE)));
        let hidden = (cursor + 1).saturating_sub(self.columns).min(cursor);
        self.row(top, &line[hidden..]);
        self.glyph(cursor - hidden, top, (b'_', YELLOW));
    }
}

impl Client {
    /// With no picture of the cgame's behind it, it fills the screen.
    #[doc(alias = "Con_DrawConsole")]
    pub(crate) fn draw_console(&mut self, is_alone: bool) {
        let resting = "The cgame is slow, so it rests while you type. To leave, type  disconnect.";
        let status = self.status().or_else(|| self.is_cgame_resting().then(|| resting.to_owned()));
        let host = &mut self.host;
        let console = &mut self.console;
        let (opened, then) = console.opened;
        let step = self.now.saturating_sub(then).as_secs_f32() / SECONDS_TO_OPEN;
        let opened = (opened + if host.catcher.contains(Catcher::CONSOLE) { step } else { -step }).clamp(0.0, 1.0);
        console.opened = (opened, self.now);

        let [width, height] = host.screen.size();
        let cell = 8 * (height / 720).max(1);
        let columns = (width / cell).saturating_sub(2) as usize;
        let mut pen = Pen { screen: &mut *host.screen, art: console.art, cell: cell as f32, columns };
        let line = pen.row_height();
        let bottom = (height as f32 * if is_alone { 1.0 } else { opened / 2.0 }).round();
        if bottom > 0.0 {
            let [red, green, blue] = BACKGROUND;
            pen.fill(0.0, bottom, [red, green, blue, if is_alone { 1.0 } else { 0.92 }]);
            pen.fill(bottom - 2.0, 2.0, EDGE);
            pen.field(bottom - 1.5 * line, "]", &console.line);
            let status = if is_alone { status.map(|status| glyphs(status.as_bytes(), YELLOW)) } else { None };
            let scrollback = &mut console.scrollback;
            scrollback.scrolled = scrollback.rows(columns, None).skip(1).take(scrollback.scrolled).count();
            let rows = status.as_deref().into_iter().chain(scrollback.rows(columns, None).skip(scrollback.scrolled));
            let tops = (0..).map(|row| bottom - (row as f32 + 2.5) * line).take_while(|&top| top > -line);
            for (row, top) in rows.zip(tops) {
                pen.row(top, row);
            }
        } else {
            let shown = Duration::from_secs(settings::NOTIFY_SECONDS.get(&host.cvars).min(60));
            let rows: Vec<_> =
                console.scrollback.rows(columns, Some(self.now.saturating_sub(shown))).take(MESSAGE_ROWS).collect();
            for (index, row) in rows.iter().rev().enumerate() {
                pen.row(index as f32 * line, row);
            }
            if host.catcher.contains(Catcher::CHAT) {
                pen.field(MESSAGE_ROWS as f32 * line, &format!("{}: ", console.chat_command), &console.chat);
            }
        }
        host.screen.set_colour(None);
    }
}
