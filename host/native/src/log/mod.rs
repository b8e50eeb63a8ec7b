//! The log. Each piece of it is a `tracing` event with a level, a source and perhaps a match's name.
//!
//! [`start`] installs the subscriber that writes them to standard output, as the console's own text or as JSON.

mod lines;
mod subscriber;

use std::fmt::Display;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Args, ValueEnum};
pub use fragbox_console::{Level, Printed, Source};
pub use lines::{LabelledLines, Lines};
pub use subscriber::{Diversion, Screen, divert};

use crate::terminal::printable;

/// Libraries have events too, which are not shown.
const TARGET: &str = "fragbox";

static FORMAT: OnceLock<Format> = OnceLock::new();

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
#[group(id = "log")]
pub struct Options {
    /// How the log is written: as the console's text, or as one JSON object a line
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

/// Call it once. Whatever is logged before is lost.
pub fn start(options: &Options) {
    let format = *FORMAT.get_or_init(|| options.log_format);
    _ = tracing::subscriber::set_global_default(subscriber::Writer(format));
}

pub fn format() -> Format {
    FORMAT.get().copied().unwrap_or_default()
}

/// Logs text of any number of lines. With a match's name or as JSON, they must be whole lines.
pub fn write(level: Level, source: Source, match_name: Option<&str>, text: &[u8]) {
    // `tracing` needs each event's level as a constant.
    macro_rules! event {
        ($level:ident) => {
            tracing::event!(target: TARGET, tracing::Level::$level, %source, match_name, text)
        };
    }
    match level {
        Level::Info => event!(INFO),
        Level::Warning => event!(WARN),
        Level::Error => event!(ERROR),
    }
}

/// Logs a line that belongs to no match's console.
pub fn line(level: Level, source: Source, line: impl Display) {
    write(level, source, None, format!("{line}\n").as_bytes());
}

/// Says why the program ends.
pub fn fail(program: &str, error: &anyhow::Error) -> ExitCode {
    let message = format!("{error:#}");
    match format() {
        Format::Text => eprintln!("{program}: {}", String::from_utf8_lossy(&printable(message.as_bytes()))),
        // The cause may quote a module, whose text must not become an entry of its own.
        Format::Json => line(Level::Error, Source::Host, message.replace('\n', " ")),
    }
    ExitCode::FAILURE
}

/// Logs the console of a process's only match, or of its client.
#[derive(Default)]
pub struct ConsoleLog(LabelledLines);

impl ConsoleLog {
    pub fn write(&mut self, printed: &Printed) {
        match format() {
            Format::Text => write(printed.level, printed.source, None, &printed.text),
            Format::Json => self.0.split(printed, |level, source, text| line(level, source, text)),
        }
    }
}

impl Drop for ConsoleLog {
    fn drop(&mut self) {
        self.0.finish(|level, source, text| line(level, source, text));
    }
}
