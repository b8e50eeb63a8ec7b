//! Cutting a console's output into lines.

use fragbox_console::{Level, Printed, Source};

use super::{Format, format};
use crate::terminal::printable;

/// A longer line is given in pieces.
const LONGEST: usize = 2048;

/// The start of a line whose end has yet to come.
#[derive(Default)]
pub struct Lines(Vec<u8>);

impl Lines {
    /// Gives each line that `text` completes, without its end and without control characters.
    pub fn split(&mut self, text: &[u8], mut each: impl FnMut(&str)) {
        for piece in text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(LONGEST)) {
            self.0.extend(piece);
            let end = match self.0.pop_if(|last| *last == b'\n') {
                Some(_) => self.0.len(),
                // The last character may have more bytes to come, so it goes with the next piece.
                None if self.0.len() >= LONGEST => self.0.len() - bstr::decode_last_utf8(&self.0).1,
                None => continue,
            };
            each(&String::from_utf8_lossy(&printable(self.0.drain(..end).as_slice())));
        }
    }
}

/// [`Lines`] that keep their level and source.
pub struct LabelledLines {
    lines: Lines,
    /// Of the last text.
    level: Level,
    source: Source,
}

impl Default for LabelledLines {
    fn default() -> Self {
        Self { lines: Lines::default(), level: Level::Info, source: Source::Console }
    }
}

impl LabelledLines {
    /// Gives each line that `printed` completes.
    pub fn split(&mut self, printed: &Printed, mut each: impl FnMut(Level, Source, &str)) {
        // Or a module could put its own words at the start of a line that is labelled as the host's.
        if format() == Format::Json && (printed.level != self.level || printed.source != self.source) {
            self.finish(&mut each);
        }
        self.level = printed.level;
        self.source = printed.source;
        self.lines.split(&printed.text, |line| each(printed.level, printed.source, line));
    }

    /// Gives the line that has not ended, if there is one.
    pub fn finish(&mut self, mut each: impl FnMut(Level, Source, &str)) {
        if !self.lines.0.is_empty() {
            self.lines.split(b"\n", |line| each(self.level, self.source, line));
        }
    }
}
