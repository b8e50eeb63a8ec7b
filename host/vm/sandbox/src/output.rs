//! The console's output.

use std::fmt::Display;
use std::ops::Range;

use bstr::{BString, ByteVec};

/// Text that waits to be shown, with a copy for whoever asked over rcon.
#[derive(Default)]
pub struct Output {
    pending: BString,
    /// The parts of that which cannot be withdrawn, in order.
    notices: Vec<Range<usize>>,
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

    /// A line of the host's own, which is shown whatever a module has spent. The caller bounds their rate.
    pub fn notice(&mut self, text: impl Display) {
        let start = self.position();
        self.line(text);
        self.notices.push(start..self.position());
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

    /// What has been written since `position`.
    pub fn since(&self, position: usize) -> &[u8] {
        &self.pending[position..]
    }

    /// Takes back what has been written since `position`, but for the notices.
    pub fn withdraw_since(&mut self, position: usize) {
        let written = self.pending.split_off(position);
        let first = self.notices.partition_point(|notice| notice.start < position);
        for notice in &mut self.notices[first..] {
            let start = self.pending.len();
            self.pending.push_str(&written[notice.start - position..notice.end - position]);
            *notice = start..self.pending.len();
        }
    }

    pub fn take(&mut self) -> BString {
        self.notices.clear();
        std::mem::take(&mut self.pending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notices_outlast_a_withdrawal() {
        let mut output = Output::default();
        output.line("before");
        let position = output.position();
        output.line("reply");
        output.notice("one");
        output.line("more");
        output.notice("two");
        output.withdraw_since(position);
        output.withdraw_since(position);
        assert_eq!(output.take(), "before\none\ntwo\n");
    }
}
