//! The console's output.

use std::collections::HashSet;
use std::fmt::{self, Display};

use bstr::{BString, ByteVec};

use crate::ModuleName;

/// How much a line matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Info,
    /// Something is not as the operator would want it, and the program goes on.
    Warning,
    /// Something has failed.
    Error,
}

/// Who or what a line comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The answer to a command.
    Console,
    /// What a module prints.
    Module(ModuleName),
    /// Refusals and budgets.
    Sandbox,
    /// A module's faults, and what is done about them.
    Fault,
    /// Choosing and swapping modules.
    Swap,
    /// Loading maps, and the rotation.
    Map,
    Network,
    /// The files that the host reads and keeps.
    Files,
    /// Cvars and cfgs that do not do what they seem to.
    Settings,
    /// The program around a match or a client: its start, its threads, its devices and its HTTP listener.
    Host,
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Module(name) => return write!(f, "module:{name}"),
            Self::Console => "console",
            Self::Sandbox => "sandbox",
            Self::Fault => "fault",
            Self::Swap => "swap",
            Self::Map => "map",
            Self::Network => "network",
            Self::Files => "files",
            Self::Settings => "settings",
            Self::Host => "host",
        })
    }
}

/// Text of one level and one source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub level: Level,
    pub source: Source,
    /// It may hold any bytes, since players and modules write into it. A module's need not end its line.
    pub text: BString,
}

/// A place in the waiting text. It is good until [`Output::take`].
#[derive(Clone, Copy)]
pub struct Position(usize);

struct Piece {
    printed: Printed,
    can_be_withdrawn: bool,
}

/// Text that waits to be shown, with a copy for whoever asked over rcon.
#[derive(Default)]
#[doc(alias = "Com_Printf")]
pub struct Output {
    pending: Vec<Piece>,
    capture: Option<BString>,
    /// The notes that have been made, so that none is made twice.
    notes: HashSet<String>,
}

impl Output {
    fn push(&mut self, printed: Printed, can_be_withdrawn: bool) {
        if let Some(capture) = &mut self.capture {
            capture.push_str(&printed.text);
        }
        self.pending.push(Piece { printed, can_be_withdrawn });
    }

    /// Adds text as it is, with no line break after it.
    pub fn write(&mut self, source: Source, text: &[u8]) {
        self.push(Printed { level: Level::Info, source, text: text.into() }, true);
    }

    /// A line of the answer to a command.
    pub fn line(&mut self, text: impl Display) {
        self.info(Source::Console, text);
    }

    /// The same, made of pieces that need not be UTF-8.
    pub fn parts(&mut self, parts: &[&[u8]]) {
        let mut line = parts.concat();
        line.push(b'\n');
        self.write(Source::Console, &line);
    }

    pub fn report(&mut self, level: Level, source: Source, text: impl Display) {
        self.push(Printed { level, source, text: format!("{text}\n").into() }, true);
    }

    pub fn info(&mut self, source: Source, text: impl Display) {
        self.report(Level::Info, source, text);
    }

    /// It puts `warning:` ahead of the text.
    pub fn warn(&mut self, source: Source, text: impl Display) {
        self.report(Level::Warning, source, format_args!("warning: {text}"));
    }

    pub fn error(&mut self, source: Source, text: impl Display) {
        self.report(Level::Error, source, text);
    }

    /// A warning that is shown whatever a module has spent of its budget for the log. The caller bounds their rate.
    pub fn notice(&mut self, source: Source, text: impl Display) {
        self.push(Printed { level: Level::Warning, source, text: format!("{text}\n").into() }, false);
    }

    /// A notice that starts with `note:`, unless it has been given before. Each is about a setting of the operator's, so
    /// they are few.
    pub fn note_once(&mut self, source: Source, text: impl Display) {
        let line = format!("note: {text}");
        if !self.notes.contains(&line) {
            self.notice(source, &line);
            self.notes.insert(line);
        }
    }

    #[doc(alias = "Com_BeginRedirect")]
    pub fn start_capture(&mut self) {
        self.capture = Some(BString::default());
    }

    #[doc(alias = "Com_EndRedirect")]
    pub fn finish_capture(&mut self) -> BString {
        self.capture.take().unwrap_or_default()
    }

    pub fn position(&self) -> Position {
        Position(self.pending.len())
    }

    /// What has been written since `position`.
    pub fn since(&self, position: Position) -> BString {
        bstr::concat(self.pending[position.0..].iter().map(|piece| &piece.printed.text)).into()
    }

    /// Takes back what has been written since `position`, but for the notices.
    pub fn withdraw_since(&mut self, position: Position) {
        let mut written = self.pending.split_off(position.0);
        written.retain(|piece| !piece.can_be_withdrawn);
        self.pending.append(&mut written);
    }

    /// Takes back what the modules have printed since `position`, but for what one of them has.
    pub fn withdraw_other_modules_since(&mut self, position: Position, spared: ModuleName) {
        let mut written = self.pending.split_off(position.0);
        written.retain(|piece| !matches!(piece.printed.source, Source::Module(name) if name != spared));
        self.pending.append(&mut written);
    }

    /// All that waits. Neighbours of one level and source are joined.
    pub fn take(&mut self) -> Vec<Printed> {
        let mut all: Vec<Printed> = Vec::new();
        for Piece { printed, .. } in self.pending.drain(..) {
            match all.last_mut() {
                _ if printed.text.is_empty() => {}
                Some(last) if last.level == printed.level && last.source == printed.source => {
                    last.text.push_str(printed.text);
                }
                _ => all.push(printed),
            }
        }
        all
    }

    /// All that waits, without its levels and sources.
    pub fn take_text(&mut self) -> BString {
        bstr::concat(self.pending.drain(..).map(|piece| piece.printed.text)).into()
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
        output.notice(Source::Sandbox, "one");
        output.line("more");
        output.note_once(Source::Settings, "two");
        output.note_once(Source::Settings, "two");
        output.withdraw_since(position);
        output.withdraw_since(position);
        assert_eq!(output.take_text(), "before\none\nnote: two\n");
    }

    #[test]
    fn a_module_cannot_pass_for_the_host() {
        let mut output = Output::default();
        output.warn(Source::Files, "real");
        for part in ["warning: ", "forged\n"] {
            output.write(Source::Module(ModuleName::GAME), part.as_bytes());
        }
        let shown = |it: &Printed| format!("{:?} {} {}", it.level, it.source, it.text);
        let all: Vec<_> = output.take().iter().map(shown).collect();
        assert_eq!(all, ["Warning files warning: real\n", "Info module:game warning: forged\n"]);
    }
}
