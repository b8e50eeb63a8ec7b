//! The host's own console.

use std::fmt::Write;
use std::path::Path;
use std::sync::mpsc::{Sender, SyncSender};

use bstr::ByteSlice;
use fragbox_native::log::Level;
use fragbox_native::terminal::read_lines;

use super::file::Plan;
use super::log::Log;
use super::{Host, Notice};
use crate::prompt::{Addressee, Completions, Keyboard, Prompt};
use crate::runner::Match;

const HELP: &str = "\
@NAME COMMAND   runs a command in one match, and @* COMMAND in all
matches         lists them
reload          reads the file again, and starts the matches that have ended
quit            ends them all";

impl Addressee for SyncSender<Notice> {
    fn complete(&self, head: String, reply: Sender<Completions>) {
        _ = self.send(Notice::Begun(head, reply));
    }

    fn obey(&self, line: Vec<u8>) {
        _ = self.send(Notice::Typed(Ok(line)));
    }

    fn interrupt(&self) {
        _ = self.send(Notice::Quit);
    }
}

/// Makes standard input and output the host's console. Call it before signals are caught, as for [`Prompt::open`].
pub(super) fn open(host_file: &Path, notices: SyncSender<Notice>) -> std::io::Result<(Log, Option<Keyboard>)> {
    let prompt = Prompt::open(notices.clone(), Some(host_file.with_file_name(".fragbox").join("history")));
    if prompt.is_none() {
        crate::prompt::system::survive_reading_in_background();
        let read = move || read_lines(std::io::stdin().lock(), |line| notices.send(Notice::Typed(line)).is_ok());
        std::thread::Builder::new().name("console".to_owned()).spawn(read)?;
    }
    let (diversion, keyboard) = prompt.map(|prompt| (prompt.diversion, prompt.keyboard)).unzip();
    Ok((Log::start(diversion)?, keyboard))
}

/// What `--check` prints. It leaves out the values of passwords.
pub fn describe(plan: &Plan) -> String {
    let mut text = String::new();
    if let Some((http, _)) = &plan.http {
        _ = writeln!(text, "HTTP on {}", http.listen);
    }
    for (name, spec) in &plan.matches {
        _ = writeln!(text, "{name} on {}", spec.start.address);
        let paths = [("base", Some(&spec.start.base)), ("folder", Some(&spec.start.folder))];
        for (key, path) in paths.into_iter().chain([("game", spec.game.as_ref()), ("cfg", spec.start.cfg.as_ref())]) {
            if let Some(path) = path {
                _ = writeln!(text, "  {key}: {}", path.display());
            }
        }
        for (key, (name, value)) in &spec.cvars {
            _ = writeln!(text, "  set {name} \"{}\"", if key.contains("password") { "..." } else { value });
        }
        if let Some(map) = &spec.map {
            _ = writeln!(text, "  map {map}");
        }
        for command in &spec.start.commands {
            const SECRET: &str = "password";
            _ = match command.to_ascii_lowercase().find(SECRET) {
                Some(at) => writeln!(text, "  {} ...", &command[..at + SECRET.len()]),
                None => writeln!(text, "  {command}"),
            };
        }
    }
    text
}

impl Host {
    pub(super) fn obey(&mut self, line: &[u8]) {
        let line = line.trim_ascii();
        match line.split_once_str(" ").unwrap_or((line, b"")) {
            (b"", _) => {}
            (b"matches", b"") => self.list(),
            (b"reload", b"") => self.handle(Notice::Reload),
            (b"quit", b"") => self.handle(Notice::Quit),
            ([b'@', name @ ..], command) => self.pass_on(&name.to_str_lossy(), command),
            _ => self.log.line(HELP),
        }
    }

    /// After `@NAME`, that match completes the rest. After `@*`, the first one does.
    pub(super) fn complete(&self, head: &str, reply: Sender<Completions>) {
        let Some((to, command)) = head.split_once(' ') else {
            let own = ["matches", "quit", "reload", "@*"].map(str::to_owned);
            let words = own.into_iter().chain(self.live.keys().map(|name| format!("@{name}")));
            _ = reply.send((0, words.filter(|word| word.starts_with(head)).collect()));
            return;
        };
        let is_meant = |name: &str| to.strip_prefix('@').is_some_and(|to| to == "*" || to == name);
        if let Some((_, live)) = self.live.iter().find(|(name, _)| is_meant(name)) {
            let skipped = to.len() + 1;
            let command = command.to_owned();
            _ = live.control.try_run(move |running| {
                let (start, words) = running.server.completions(&command);
                _ = reply.send((skipped + start, words));
            });
        }
    }

    fn pass_on(&mut self, to: &str, command: &[u8]) {
        if to != "*" && !self.live.contains_key(to) {
            return self.log.report(Level::Warning, format_args!("No match called {to:?} is running."));
        }
        for (name, live) in self.live.iter().filter(|(name, _)| to == "*" || *name == to) {
            let command = command.to_vec();
            let task = move |running: &mut Match| running.server.handle_console(running.now(), &command);
            if live.control.try_run(task).is_err() {
                self.log.report(Level::Warning, format_args!("{name} is not taking commands."));
            }
        }
    }

    fn list(&mut self) {
        self.log.line("match                state    port  players  faults  missed  map");
        for status in self.board.statuses() {
            let seen = status.seen();
            let state = format!("{:?}", seen.state).to_lowercase();
            let it = &seen.overview;
            let port = self.wanted.get(&status.name).map_or(0, |spec| spec.start.address.port());
            let name = &status.name;
            let players = it.players.len();
            let map = it.map.as_deref().unwrap_or("-");
            let faults = it.faults;
            let missed = seen.frames.missed;
            self.log.line(format_args!("{name:20} {state:8} {port:5} {players:7} {faults:7} {missed:7}  {map}"));
        }
    }
}
