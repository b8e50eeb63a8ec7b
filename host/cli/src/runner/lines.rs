//! Cutting a match's output into lines.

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
