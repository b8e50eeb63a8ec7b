//! The host's own console.

use std::fmt::Write;
use std::path::Path;
use std::sync::mpsc::{Sender, SyncSender};

use bstr::ByteSlice;
use fragbox_native::log::Level;
use fragbox_native::terminal::read_lines;
use fragbox_server::{Limits, Terms};

use super::file::Plan;
use super::lineup::Plugin;
use super::log::Log;
use super::{Host, Notice};
use crate::prompt::{Addressee, Completions, Keyboard, Prompt, may_be_remembered};
use crate::runner::Match;

const HELP: &str = "\
@NAME COMMAND   runs a command in one match, and @* COMMAND in all
matches         lists them
reload          reads the file again, and starts the matches that have ended
quit            ends them all";

/// Whatever follows one of these in a cvar's name or a command is not shown.
const SECRET_WORDS: [&str; 3] = ["password", "secret", "token"];

/// Whether a line that starts with `word` is for the match of this name.
fn is_meant(word: &str, name: &str) -> bool {
    word.strip_prefix('@').is_some_and(|to| to == "*" || to == name)
}

impl Addressee for SyncSender<Notice> {
    fn complete(&self, head: String, reply: Sender<Completions>) {
        _ = self.send(Notice::Begun(head, reply));
    }

    fn vet(&self, line: String, reply: Sender<bool>) {
        _ = self.send(Notice::Vet(line, reply));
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

/// What `--check` prints. It leaves out passwords, and all of an endpoint but its name.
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
            let is_secret = SECRET_WORDS.iter().any(|word| key.contains(word));
            _ = writeln!(text, "  set {name} \"{}\"", if is_secret { "..." } else { value });
        }
        for name in spec.lineup.endpoints.keys() {
            _ = writeln!(text, "  endpoint {name}");
        }
        for Plugin { name, file, terms } in &spec.lineup.plugins {
            let file = file.as_ref().map(|(path, _)| format!(": {}", path.display()));
            _ = writeln!(text, "  plugin {name}{}", file.unwrap_or_default());
            for line in describe_terms(terms) {
                _ = writeln!(text, "    {line}");
            }
        }
        if !spec.lineup.plugins.is_empty() {
            _ = writeln!(text, "  store: {}", spec.start.store.display());
        }
        if let Some(map) = &spec.map {
            _ = writeln!(text, "  map {map}");
        }
        for command in &spec.start.commands {
            let folded = command.to_ascii_lowercase();
            let words = SECRET_WORDS.iter().chain(&["endpoint"]);
            _ = match words.filter_map(|word| Some(folded.find(word)? + word.len())).min() {
                Some(end) => writeln!(text, "  {} ...", &command[..end]),
                None => writeln!(text, "  {command}"),
            };
        }
    }
    text
}

/// What differs from a plugin's usual terms.
fn describe_terms(terms: &Terms) -> Vec<String> {
    let rights = [("grant", terms.granted()), ("revoke", terms.revoked())];
    let rights = rights.into_iter().filter(|(_, rights)| !rights.is_empty());
    let mut lines: Vec<_> = rights.map(|(verb, rights)| format!("{verb} {}", rights.join(" "))).collect();
    let limits = terms.limits;
    if limits != Limits::PLUGIN {
        let time = limits.call_budget.unwrap_or_default().as_millis();
        let memory = limits.memory_limit >> 20;
        lines.push(format!("{time} ms a call, {memory} MiB of memory, {} MiB of store", limits.store_quota() >> 20));
    }
    lines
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
        if let Some((_, live)) = self.live.iter().find(|(name, _)| is_meant(to, name)) {
            let skipped = to.len() + 1;
            let command = command.to_owned();
            _ = live.control.try_run(move |running| {
                let (start, words) = running.server.completions(&command);
                _ = reply.send((skipped + start, words));
            });
        }
    }

    /// Only a match can tell a secret. So a line that reaches none is not vouched for, unless it is a plain word.
    pub(super) fn vet(&self, line: &str, reply: &Sender<bool>) {
        let Some((to, command)) = line.trim_ascii().split_once(' ') else {
            _ = reply.send(true);
            return;
        };
        for (_, live) in self.live.iter().filter(|(name, _)| is_meant(to, name)) {
            let command = command.to_owned();
            let answer = reply.clone();
            let task = move |running: &mut Match| _ = answer.send(may_be_remembered(&mut running.server, &command));
            if live.control.try_run(task).is_err() {
                _ = reply.send(false);
            }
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
