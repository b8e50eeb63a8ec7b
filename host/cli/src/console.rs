//! Standard input and output as a match's console.

use std::io::BufRead;
use std::thread;

use fragbox_native::log::{ConsoleLog, Level, Printed, Source};
use fragbox_native::terminal::read_lines;
use fragbox_server::Server;

use crate::prompt::Prompt;
use crate::runner::{Attachment, Control, Match};

/// Gives a match each line of a stream, until either ends or `goes_on` says otherwise.
pub fn type_lines(input: impl BufRead, control: &Control, goes_on: impl Fn() -> bool) {
    read_lines(input, |line| match line {
        Ok(line) => goes_on() && control.type_line(line),
        Err(refusal) => {
            control.report(Level::Warning, Source::Console, refusal.to_string());
            true
        }
    });
}

/// Makes standard input and output a match's console. The input's end is not the match's: a service has none.
///
/// Call it before signals are caught, as for [`Prompt::open`], and keep the prompt until the match has ended.
pub fn attach(running: &mut Match) -> Option<Prompt> {
    running.attach(ConsoleLog::default());
    let history = running.server.host_folder().map(|folder| folder.join("history"));
    if running.server.cvar("ttycon") != "0"
        && let Some(prompt) = Prompt::open(running.control(), history)
    {
        return Some(prompt);
    }
    crate::prompt::system::survive_reading_in_background();
    let control = running.control();
    let reader = thread::Builder::new().name("console".to_owned());
    _ = reader.spawn(move || type_lines(std::io::stdin().lock(), &control, || true));
    None
}

impl Attachment for ConsoleLog {
    fn output(&mut self, _: &Server, printed: &Printed) {
        self.write(printed);
    }
}
