//! Standard input and output, and showing text that players and modules have had a hand in.

use std::io::{BufRead, Read, Write};

use bstr::ByteSlice;
use fragbox_storage::{WideText, cfg_text};

const MAX_LINE_BYTES: u64 = 64 << 10;

/// The text as UTF-8, without anything that a terminal would obey.
pub fn printable(text: &[u8]) -> Vec<u8> {
    text.chars()
        .filter(|&character| !character.is_control() || matches!(character, '\n' | '\t'))
        .collect::<String>()
        .into()
}

/// Writes text that is a command's result and no log. A closed standard output is no error.
pub fn show(text: &[u8]) {
    write_out(&printable(text));
}

/// Writes bytes as they are, so they must be the host's own or [`printable`].
pub fn write_out(bytes: &[u8]) {
    let mut out = std::io::stdout().lock();
    _ = out.write_all(bytes).and_then(|()| out.flush());
}

/// Why a line of input is left out.
#[derive(Debug, thiserror::Error)]
pub enum BadLine {
    #[error("a line of over {} KiB is not run", MAX_LINE_BYTES >> 10)]
    TooLong,
    #[error("a line is not run: {0}")]
    Wide(WideText),
}

/// Gives each line of a stream, or the reason why it is left out, until the stream ends or `take` returns false.
pub fn read_lines(mut input: impl BufRead, mut take: impl FnMut(Result<Vec<u8>, BadLine>) -> bool) {
    loop {
        let mut line = Vec::new();
        let text = match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(length) if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                _ = input.skip_until(b'\n');
                Err(BadLine::TooLong)
            }
            Ok(1..) => cfg_text(&line).map_err(BadLine::Wide),
            _ => return,
        };
        let goes_on = match text {
            Ok(text) => ByteSlice::lines(text.as_slice()).all(|line| take(Ok(line.to_vec()))),
            Err(refusal) => take(Err(refusal)),
        };
        if !goes_on {
            return;
        }
    }
}
