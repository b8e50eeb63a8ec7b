//! The console: who may run what.

mod bans;
mod completion;
mod files;
mod players;
mod reports;
mod scripts;
mod session;
mod settings;

use bstr::{BString, ByteSlice};
use fragbox_console::{Author, Command, Provenance};
use fragbox_protocol::Words;
use fragbox_sandbox::commands::{self as cvars, CvarCommand};

use crate::game::step::{Input, Reply};
use crate::level::Load;
use crate::net::bans::Kind;
use crate::sandbox::budgets::{LOG_LINES_A_SECOND, Resource};
use crate::sandbox::rights;
use crate::startup::Phase;
use crate::swap::Asker;
use crate::{Server, inert};

/// After this many commands in one pass, the rest of that starter's wait for the next.
const COMMANDS_A_PASS: [usize; 2] = [4096, 200_000];

/// One command being run.
struct Invocation<'a> {
    words: &'a Words,
    from: Provenance,
    asker: Asker,
}

type Handler = fn(&mut Server, &Invocation);

/// Each command, and the least rights that may run it.
const COMMANDS: &[(&str, Author, Handler)] = &[
    ("asmodule", Author::Module, Server::as_module),
    ("banaddr", Author::Operator, |server, it| server.add_ban(it, Kind::Ban)),
    ("bandel", Author::Operator, |server, it| server.delete_ban(it, Kind::Ban)),
    ("clientkick", Author::Module, Server::kick_by_number),
    ("cmdlist", Author::Operator, Server::list_commands),
    ("cvar_modified", Author::Operator, |server, it| server.list_cvars(it, true)),
    ("cvar_restart", Author::Operator, |server, _| server.reset_cvars()),
    ("cvarlist", Author::Operator, |server, it| server.list_cvars(it, false)),
    ("devmap", Author::Operator, |server, it| server.map(it, Load::WithCheats)),
    ("dir", Author::Operator, Server::list_folder),
    ("dumpuser", Author::Module, Server::dump_user),
    ("echo", Author::Module, |server, it| server.game.outside.output.parts(&[&it.words.join(1)])),
    ("exceptaddr", Author::Operator, |server, it| server.add_ban(it, Kind::Exception)),
    ("exceptdel", Author::Operator, |server, it| server.delete_ban(it, Kind::Exception)),
    ("exec", Author::Module, Server::exec),
    ("execq", Author::Module, Server::exec),
    ("fdir", Author::Operator, Server::find_files),
    ("flushbans", Author::Operator, Server::flush_bans),
    ("game_restart", Author::Operator, Server::restart_game),
    ("heartbeat", Author::Operator, |server, _| server.send_heartbeats_now()),
    ("kick", Author::Module, Server::kick_by_name),
    ("kickall", Author::Module, |server, _| server.kick_all(false)),
    ("kickbots", Author::Module, |server, _| server.kick_all(true)),
    ("kicknum", Author::Module, Server::kick_by_number),
    ("killserver", Author::Operator, |server, _| server.end_match("killserver")),
    ("listbans", Author::Operator, Server::list_bans),
    ("map", Author::Module, |server, it| server.map(it, Load::Plain)),
    ("map_restart", Author::Module, Server::map_restart),
    ("mod", Author::Operator, Server::describe_module),
    ("net_restart", Author::Operator, Server::restart_network),
    ("path", Author::Operator, Server::show_search_path),
    ("profile", Author::Operator, |server, it| server.profile_command(it.words)),
    ("quit", Author::Operator, |server, _| server.quit("Server quit")),
    ("rehashbans", Author::Operator, |server, _| server.read_bans(true)),
    ("rollback", Author::Operator, Server::rollback),
    ("say", Author::Module, Server::say_to_all),
    ("sayto", Author::Module, Server::say_to),
    ("serverinfo", Author::Module, Server::show_info),
    ("spdevmap", Author::Operator, |server, it| server.map(it, Load::SinglePlayer { cheats: true })),
    ("spmap", Author::Operator, |server, it| server.map(it, Load::SinglePlayer { cheats: false })),
    ("startserverdemo", Author::Operator, Server::start_demos),
    ("status", Author::Module, Server::status),
    ("stopserverdemo", Author::Operator, Server::stop_demos),
    ("swap", Author::Operator, Server::swap_command),
    ("systeminfo", Author::Module, Server::show_info),
    ("tell", Author::Module, Server::tell),
    ("unset", Author::Operator, Server::unset_cvar),
    ("vminfo", Author::Operator, Server::describe_module),
    ("vstr", Author::Module, Server::vstr),
    ("wait", Author::Module, Server::wait),
    ("which", Author::Operator, Server::which_file),
    ("writeconfig", Author::Operator, |server, it| server.write_configuration(it.words.word(1))),
];

/// What a module may run too, in a match that has the machine to itself. Some mods' votes need it.
const MATCH_ALONE: [&str; 1] = ["devmap"];

fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).chain(cvars::NAMES)
}

fn engine_command(name: &[u8]) -> Option<&'static (&'static str, Author, Handler)> {
    COMMANDS.iter().find(|(known, ..)| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// Whether a word names a command of the engine's, other than those for cvars.
pub(crate) fn is_engine_command(name: &[u8]) -> bool {
    engine_command(name).is_some()
}

/// What has happened in this pass of the main loop.
#[derive(Default)]
pub(crate) struct Pass {
    commands: [usize; 2],
    /// A module that asks for a map as it starts must not keep the server loading for ever.
    module_changed_map: bool,
    /// The rcon command being run has started something whose outcome will be its reply.
    pub reply_later: bool,
}

impl Server {
    pub(crate) fn start_pass(&mut self) {
        self.pass = Pass::default();
        self.buffer.pass();
    }

    /// Runs the queued commands that are ready.
    pub(crate) fn run_commands(&mut self) {
        let started = self.game.outside.clock.milliseconds();
        while self.phase != Phase::Ended {
            self.follow_rotation();
            let spent = self.game.outside.clock.milliseconds().wrapping_sub(started).max(0) as u128;
            let budget = self.game.settings.call_budget;
            let is_failing = self.is_failing();
            let held = |starter: Author| {
                let busy = self.pass.commands[starter as usize] >= COMMANDS_A_PASS[starter as usize];
                match starter {
                    Author::Operator => busy || self.modules.holds_console(),
                    Author::Module => is_failing || budget.is_some_and(|budget| busy || spent > budget.as_millis()),
                }
            };
            let Some(Command { line, from }) = self.buffer.pop(held) else { break };
            self.pass.commands[from.starter as usize] += 1;
            let faults = self.fault_count();
            match from.starter {
                Author::Operator => self.execute(&Words::new(line), from, Asker::Console),
                Author::Module => self.execute_within_budget(&Words::new(line), from),
            }
            if from.starter == Author::Module && self.fault_count() > faults {
                self.ladder.note_own_fault(self.now);
            }
        }
        self.write_bans();
    }

    /// Runs a command that a module has set going, and pays for what is logged.
    fn execute_within_budget(&mut self, words: &Words, from: Provenance) {
        self.game.settle_cvars();
        let position = self.game.outside.output.position();
        let (faults, had_changed_map) = (self.fault_count(), self.pass.module_changed_map);
        self.execute(words, from, Asker::Console);
        if self.fault_count() != faults {
            self.charge_report("fault", position);
        } else if self.pass.module_changed_map != had_changed_map {
            self.charge_report("map", position);
        } else {
            self.charge_reply(position);
        }
    }

    /// Runs one command: the engine's, a cvar's, or else the game's.
    pub(crate) fn execute(&mut self, words: &Words, from: Provenance, asker: Asker) {
        if words.is_empty() || (from.starter == Author::Module && !self.spend_module_log_line(words)) {
            return;
        }
        self.stirred_at = self.now;
        if from.rights == Author::Module {
            // The operator's latest secrets must be known before a module gets to look.
            self.game.settle_cvars();
        }
        if let Some(&(name, least, handler)) = engine_command(words.word(0)) {
            let is_allowed = from.rights >= least || (!self.is_confined && MATCH_ALONE.contains(&name));
            let verdict = if is_allowed { Ok(()) } else { rights::may_run(&self.game.state.cvars, name.as_bytes()) };
            match verdict {
                Ok(()) => handler(self, &Invocation { words, from, asker }),
                Err(refusal) => self.refuse(&refusal),
            }
            return;
        }
        if self.module().is_some_and(|module| module.program.info().is_qvm)
            && let Some(command) = crate::net::game_filter::engine_command_for(words.word(0), words.word(1))
        {
            return self.execute(&Words::new(command), from, asker);
        }
        let words: Vec<BString> = words.iter().map(BString::from).collect();
        let (cvars, output) = (&mut self.game.state.cvars, &mut self.game.outside.output);
        match (CvarCommand { cvars, output, rights: from.rights }).run(&words) {
            Ok(true) if from.rights == Author::Operator => self.note_setting(&words),
            Ok(true) => {}
            Ok(false) => self.run_game_command(words, from),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// Follows up a cvar command of the operator's.
    fn note_setting(&mut self, words: &[BString]) {
        let has_verb = cvars::NAMES.iter().any(|verb| words[0].eq_ignore_ascii_case(verb.as_bytes()));
        let needs_no_value = ["toggle", "reset"].iter().any(|verb| words[0].eq_ignore_ascii_case(verb.as_bytes()));
        let name = match &words[usize::from(has_verb)..] {
            [name, _, ..] => name,
            [name] if needs_no_value => name,
            _ => return,
        };
        self.note_if_inert(name);
        let Some(cvar) = self.game.state.cvars.get(name) else { return };
        if words[0].eq_ignore_ascii_case(b"reset") || cvar.upcoming().author == Author::Operator {
            self.choices.note(cvar);
        }
        if cvar.name == "nextmap" {
            self.rotation.note_operators_next(&cvar.value);
        }
    }

    /// What the host answers to a module's command, if only an error, is logged within the module's budget.
    fn charge_reply(&mut self, position: usize) {
        /// A longer reply is the game's, which has paid for its own lines.
        const MOST_LINES: usize = 10;
        let limit = self.game.settings.call_budget.map(|_| LOG_LINES_A_SECOND);
        let outside = &mut self.game.outside;
        let reply = outside.output.since(position);
        let lines = (reply.lines().count() + reply.len() / 256).min(MOST_LINES) as u64;
        if lines > 0 && !outside.usage.spend(Resource::LogLines, lines, limit, &mut outside.output) {
            outside.output.withdraw_since(position);
        }
    }

    /// What the host reports of its own accord is logged within the host's allowance for that kind of report.
    pub(crate) fn charge_report(&mut self, kind: &str, position: usize) {
        if !self.game.outside.usage.may_report(kind) {
            self.game.outside.output.withdraw_since(position);
        }
    }

    /// Most commands print, so each of a module's counts against its budget for the log.
    fn spend_module_log_line(&mut self, words: &Words) -> bool {
        let prints = ["echo", "say", "sayto", "tell", "status", "serverinfo", "systeminfo", "dumpuser", "print"];
        let listed = prints.iter().any(|name| words.word(0).eq_ignore_ascii_case(name.as_bytes()));
        let limit = self.game.settings.call_budget.map(|_| LOG_LINES_A_SECOND);
        let outside = &mut self.game.outside;
        !listed
            || outside.usage.spend(Resource::LogLines, 10 + words.line().len() as u64 / 256, limit, &mut outside.output)
    }

    fn run_game_command(&mut self, words: Vec<BString>, from: Provenance) {
        let name = words[0].clone();
        if self.phase == Phase::Files && self.round.is_none() {
            if inert::command(&name).is_none() && from.rights == Author::Operator {
                let hint = if words.len() > 1 { "; a cvar needs set" } else { "" };
                self.note_once(format!("{name:?} in a start-up file is not run, since no game is running yet{hint}"));
            }
            return;
        }
        if let Some((name, why)) = inert::command(&name) {
            return self.note_once(format!("{name} has no effect here: {why}"));
        }
        self.start_fallback_map();
        if !self.is_playing() {
            let hint = if name.contains(&b'_') && words.len() > 1 { ", so its cvars need set" } else { "" };
            return self.say(format_args!("Unknown command {name:?}: no game is running{hint}"));
        }
        let argument = words.get(1).cloned().unwrap_or_default();
        let before = (from.rights == Author::Operator).then(|| self.game.state.cvars.clone());
        match (self.step(Input::Console(words)), before) {
            (Some(Reply::Refused(_)), _) => self.say(format_args!("Unknown command {name:?}")),
            (Some(Reply::Done), Some(before)) => self.choices.note_obeyed(&argument, &before, &self.game.state.cvars),
            _ => {}
        }
    }

    pub(crate) fn insert(&mut self, text: &[u8], from: Provenance) {
        if let Err(error) = self.buffer.insert(text, from) {
            self.say(error);
        }
    }

    fn wait(&mut self, it: &Invocation) {
        let passes = it.words.get(1).map_or(1, |_| u32::try_from(it.words.number(1)).unwrap_or(1));
        self.buffer.wait(it.from.starter, passes);
    }
}
