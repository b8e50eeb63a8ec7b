//! The console's output.

use std::fmt::Display;

use bstr::{BString, ByteVec};

/// Text that waits to be shown, with a copy for whoever asked over rcon.
#[derive(Default)]
pub struct Output {
    pending: BString,
    capture: Option<BString>,
}

impl Output {
    pub fn write(&mut self, text: &[u8]) {
        self.pending.push_str(text);
        if let Some(capture) = &mut self.capture {
            capture.push_str(text);
        }
    }

    pub fn line(&mut self, text: impl Display) {
        self.write(format!("{text}\n").as_bytes());
    }

    /// One line made of pieces that need not be UTF-8.
    pub fn parts(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.write(part));
        self.write(b"\n");
    }

    pub fn start_capture(&mut self) {
        self.capture = Some(BString::default());
    }

    pub fn finish_capture(&mut self) -> BString {
        self.capture.take().unwrap_or_default()
    }

    /// How much is waiting to be shown.
    pub fn position(&self) -> usize {
        self.pending.len()
    }

    /// Takes back what has been written since `position`.
    pub fn take_since(&mut self, position: usize) -> Vec<u8> {
        self.pending.split_off(position)
    }

    pub fn take(&mut self) -> BString {
        std::mem::take(&mut self.pending)
    }
}
