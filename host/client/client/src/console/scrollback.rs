//! The lines that the console has shown.

use std::collections::VecDeque;
use std::time::Duration;

use bstr::ByteSlice;

const MAX_LINES: usize = 2048;
const MAX_LINE_BYTES: usize = 1024;
/// Starts a line that is not to appear over the game.
const QUIET: &[u8] = b"[skipnotify]";

/// A character, and the digit of its colour.
pub(crate) type Glyph = (u8, u8);
pub(crate) const WHITE: u8 = 7;

/// Takes the colour codes out of a text.
pub(crate) fn glyphs(mut text: &[u8], mut colour: u8) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    while let [first, rest @ ..] = text {
        text = match rest {
            [code, after @ ..] if *first == b'^' && code.is_ascii_alphanumeric() => {
                colour = code.wrapping_sub(b'0') % 8;
                after
            }
            _ => {
                glyphs.push(((*first).max(b' '), colour));
                rest
            }
        };
    }
    glyphs
}

/// The console's text is UTF-8, and its font has a glyph for each byte.
fn byte_a_character(text: &[u8]) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

struct Line {
    glyphs: Vec<Glyph>,
    /// `None` if it is quiet.
    written: Option<Duration>,
}

#[derive(Default)]
pub(crate) struct Scrollback {
    lines: VecDeque<Line>,
    unfinished: Vec<u8>,
    /// How many rows the view is up from the end.
    pub scrolled: usize,
}

impl Scrollback {
    #[doc(alias = "CL_ConsolePrint")]
    pub fn write(&mut self, text: &[u8], now: Duration) {
        for piece in text.lines_with_terminator() {
            self.unfinished.extend(piece.iter().take(MAX_LINE_BYTES.saturating_sub(self.unfinished.len())));
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.unfinished);
                let (text, written) = line.strip_prefix(QUIET).map_or((&*line, Some(now)), |rest| (rest, None));
                if self.lines.len() == MAX_LINES {
                    self.lines.pop_front();
                }
                self.lines.push_back(Line { glyphs: glyphs(&byte_a_character(text.trim_ascii_end()), WHITE), written });
            }
        }
    }

    /// Keeps what has been written so far from appearing over the game.
    #[doc(alias = "Con_ClearNotify")]
    pub fn hide_from_game(&mut self) {
        for line in &mut self.lines {
            line.written = None;
        }
    }

    /// The rows, last first, of all lines or of those written after some time.
    pub fn rows(&self, columns: usize, since: Option<Duration>) -> impl Iterator<Item = &[Glyph]> {
        let lines = self.lines.iter().rev().filter(move |line| since.is_none() || line.written > since);
        lines.flat_map(move |line| line.glyphs.chunks(columns.max(1)).rev())
    }
}
