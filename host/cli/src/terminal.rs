//! Standard input and output as a match's console, and showing text that players and modules have had a hand in.

use std::io::{BufRead, Read, Write};
use std::thread;

use bstr::ByteSlice;
use fragbox_server::{Server, cfg_text};

use crate::prompt::Prompt;
use crate::runner::{Attachment, Control, Match};

const MAX_LINE_BYTES: u64 = 64 << 10;

/// The text as UTF-8, without anything that a terminal would obey.
pub fn printable(text: &[u8]) -> Vec<u8> {
    text.chars()
        .filter(|&character| !character.is_control() || matches!(character, '\n' | '\t'))
        .collect::<String>()
        .into()
}

/// A closed standard output is no reason to end a match.
pub fn show(text: &[u8]) {
    write_out(&printable(text));
}

pub(crate) fn write_out(bytes: &[u8]) {
    let mut out = std::io::stdout().lock();
    _ = out.write_all(bytes).and_then(|()| out.flush());
}

/// Gives each line of a stream, or the reason why it is left out, until the stream ends or `take` returns false.
pub fn read_lines(mut input: impl BufRead, mut take: impl FnMut(Result<Vec<u8>, String>) -> bool) {
    loop {
        let mut line = Vec::new();
        let text = match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(length) if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                _ = input.skip_until(b'\n');
                Err(format!("a line of over {} KiB is not run", MAX_LINE_BYTES >> 10))
            }
            Ok(1..) => cfg_text(&line).map_err(|why| format!("a line is not run: {why}")),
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

/// Gives a match each line of a stream, until either ends or `goes_on` says otherwise.
pub(crate) fn type_lines(input: impl BufRead, control: &Control, goes_on: impl Fn() -> bool) {
    read_lines(input, |line| match line {
        Ok(line) => goes_on() && control.type_line(line),
        Err(refusal) => {
            control.say(refusal);
            true
        }
    });
}

/// Makes standard input and output a match's console. The input's end is not the match's: a service has none.
///
/// Call it before signals are caught, as for [`Prompt::open`].
pub fn attach(running: &mut Match) {
    let history = running.server.host_folder().map(|folder| folder.join("history"));
    if running.server.cvar("ttycon") != "0"
        && let Some(prompt) = Prompt::open(running.control(), history)
    {
        return running.attach(prompt);
    }
    crate::prompt::system::survive_reading_in_background();
    let control = running.control();
    let reader = thread::Builder::new().name("console".to_owned());
    _ = reader.spawn(move || type_lines(std::io::stdin().lock(), &control, || true));
    running.attach(Screen);
}

struct Screen;

impl Attachment for Screen {
    fn output(&mut self, _: &Server, text: &[u8]) {
        show(text);
    }
}
