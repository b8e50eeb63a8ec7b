//! The host's own console.

use std::fmt::Write;

use bstr::ByteSlice;

use super::file::Plan;
use super::{Host, Notice};
use crate::runner::Match;

const HELP: &str = "\
@NAME COMMAND   runs a command in one match, and @* COMMAND in all
matches         lists them
reload          reads the file again, and starts the matches that have ended
quit            ends them all";

/// What `--check` prints. It leaves out the values of passwords.
pub fn describe(plan: &Plan) -> String {
    let mut text = String::new();
    plan.http.iter().for_each(|(http, _)| _ = writeln!(text, "HTTP on {}", http.listen));
    for (name, spec) in &plan.matches {
        _ = writeln!(text, "{name} on {}", spec.start.address);
        let paths = [("base", Some(&spec.start.base)), ("folder", Some(&spec.start.folder))];
        for (key, path) in paths.into_iter().chain([("game", spec.game.as_ref()), ("cfg", spec.start.cfg.as_ref())]) {
            path.inspect(|path| _ = writeln!(text, "  {key}: {}", path.display()));
        }
        for (key, (name, value)) in &spec.cvars {
            _ = writeln!(text, "  set {name} \"{}\"", if key.contains("password") { "..." } else { value });
        }
        spec.map.iter().for_each(|map| _ = writeln!(text, "  map {map}"));
        spec.start.commands.iter().for_each(|command| _ = writeln!(text, "  {command}"));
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

    fn pass_on(&mut self, to: &str, command: &[u8]) {
        if to != "*" && !self.live.contains_key(to) {
            return self.log.line(format_args!("No match called {to:?} is running."));
        }
        for (name, live) in self.live.iter().filter(|(name, _)| to == "*" || *name == to) {
            let command = command.to_vec();
            let task = move |running: &mut Match| running.server.handle_console(running.now(), &command);
            if live.control.try_run(task).is_err() {
                self.log.line(format_args!("{name} is not taking commands."));
            }
        }
    }

    fn list(&mut self) {
        self.log.line("match                state    port  players  faults  missed  map");
        for card in self.board.cards() {
            let seen = card.seen();
            let (state, it) = (format!("{:?}", seen.state).to_lowercase(), &seen.overview);
            let port = self.wanted.get(&card.name).map_or(0, |spec| spec.start.address.port());
            let (name, players, map) = (&card.name, it.players.len(), it.map.as_deref().unwrap_or("-"));
            let (faults, missed) = (it.faults, seen.frames.missed);
            self.log.line(format_args!("{name:20} {state:8} {port:5} {players:7} {faults:7} {missed:7}  {map}"));
        }
    }
}
