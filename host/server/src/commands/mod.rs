//! The console: who may run what, and the commands that steer the queue itself.

mod bans;
mod completion;
mod files;
mod players;
mod reports;
mod session;
mod settings;

use bstr::{BString, ByteSlice};
use fragbox_console::{Author, Command, Provenance};
use fragbox_protocol::Words;
use fragbox_sandbox::commands::{self as cvars, CvarCommand};
use fragbox_sandbox::setup::Cfg;

use crate::game::step::{Input, Reply};
use crate::level::Load;
use crate::net::bans::Kind;
use crate::sandbox::{Refusal, rights};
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
            let held = |starter: Author| {
                let busy = self.pass.commands[starter as usize] >= COMMANDS_A_PASS[starter as usize];
                match starter {
                    Author::Operator => busy || self.modules.holds_console(),
                    Author::Module => budget.is_some_and(|budget| busy || spent > budget.as_millis()),
                }
            };
            let Some(Command { line, from }) = self.buffer.pop(held) else { return };
            self.pass.commands[from.starter as usize] += 1;
            let position = self.game.outside.output.position();
            self.execute(&Words::new(line), from, Asker::Console);
            if from.starter == Author::Module {
                self.charge_reply(position);
            }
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
            let verdict =
                if from.rights < least { rights::may_run(&self.game.state.cvars, name.as_bytes()) } else { Ok(()) };
            match verdict {
                Ok(()) => handler(self, &Invocation { words, from, asker }),
                Err(refusal) => self.refuse(&refusal),
            }
            return;
        }
        let words: Vec<BString> = words.iter().map(BString::from).collect();
        let (cvars, output) = (&mut self.game.state.cvars, &mut self.game.outside.output);
        match (CvarCommand { cvars, output, rights: from.rights }).run(&words) {
            Ok(true) if from.rights == Author::Operator => self.note_setting(&words),
            Ok(true) => {}
            Ok(false) => self.run_game_command(words),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// Follows up a cvar command of the operator's.
    fn note_setting(&mut self, words: &[BString]) {
        let has_verb = cvars::NAMES.iter().any(|verb| words[0].eq_ignore_ascii_case(verb.as_bytes()));
        let [name, _value, ..] = &words[usize::from(has_verb)..] else { return };
        self.note_if_inert(name);
        if let Some(cvar) = self.game.state.cvars.get(name).filter(|cvar| cvar.name == "nextmap") {
            self.rotation.note_operators_next(&cvar.value);
        }
    }

    /// What the host says to a module's command, if only an error, is logged within the module's budget.
    pub(crate) fn charge_reply(&mut self, position: usize) {
        use crate::sandbox::budgets::{LOG_LINES_A_SECOND, Resource};
        /// A longer reply is a map loading, whose game has paid for its own lines.
        const MOST_LINES: usize = 10;
        let limit = self.game.settings.call_budget.map(|_| LOG_LINES_A_SECOND);
        let outside = &mut self.game.outside;
        let reply = outside.output.take_since(position);
        let lines = (reply.lines().count() + reply.len() / 256).min(MOST_LINES) as u64;
        if lines > 0 && outside.usage.spend(Resource::LogLines, lines, limit, &mut outside.output) {
            outside.output.write(&reply);
        }
    }

    /// Most commands print, so each of a module's counts against its budget for the log.
    fn spend_module_log_line(&mut self, words: &Words) -> bool {
        use crate::sandbox::budgets::{LOG_LINES_A_SECOND, Resource};
        let prints = ["echo", "say", "sayto", "tell", "status", "serverinfo", "systeminfo", "dumpuser", "print"];
        let listed = prints.iter().any(|name| words.word(0).eq_ignore_ascii_case(name.as_bytes()));
        let limit = self.game.settings.call_budget.map(|_| LOG_LINES_A_SECOND);
        let outside = &mut self.game.outside;
        !listed
            || outside.usage.spend(Resource::LogLines, 10 + words.line().len() as u64 / 256, limit, &mut outside.output)
    }

    fn run_game_command(&mut self, words: Vec<BString>) {
        if self.phase == Phase::Files && self.round.is_none() {
            return;
        }
        let name = words[0].clone();
        if let Some((name, why)) = inert::command(&name) {
            return self.note_once(format!("{name} has no effect here: {why}"));
        }
        self.start_fallback_map();
        if !self.is_playing() {
            let hint = if name.contains(&b'_') && words.len() > 1 { ", so its cvars need set" } else { "" };
            self.say(format_args!("Unknown command {name:?}: no game is running{hint}"));
        } else if let Some(Reply::Refused(_)) = self.step(Input::Console(words)) {
            self.say(format_args!("Unknown command {name:?}"));
        }
    }

    pub(crate) fn insert(&mut self, text: &[u8], from: Provenance) {
        if let Err(error) = self.buffer.insert(text, from) {
            self.say(error);
        }
    }

    /// Inserts the text of a file or a cvar.
    fn call(&mut self, name: &[u8], text: &[u8], from: Provenance) {
        if let Err(error) = self.buffer.insert(text, from) {
            self.say(format_args!("{}: {error}", name.as_bstr()));
        }
    }

    fn exec(&mut self, it: &Invocation) {
        if it.words.len() != 2 {
            return self.say("usage: exec FILE");
        }
        let content = self.game.outside.disk.content.clone();
        let Cfg { path, file, mut text } = match Cfg::read(&content, it.words.word(1)) {
            Ok(cfg) => cfg,
            Err(error) => return self.say(error),
        };
        let outside = &self.game.outside;
        let author = outside.disk.author_of(&file);
        // What the engine does not know goes to the game, so running a file is a way to read it.
        if it.from.rights.min(author) == Author::Module
            && let Err(refusal) = outside.disk.vet(&path, &file, &text, &outside.secrets)
        {
            let Some(rest) = outside.disk.without_secrets(&path, &file, &text, &outside.secrets) else {
                return self.refuse(&refusal);
            };
            self.refuse(&Refusal(format!("run the lines of {path} that hold a secret, so they are left out")));
            text = rest;
        }
        if it.words.word(0).eq_ignore_ascii_case(b"exec") {
            let note = if author < it.from.rights { ", with a module's rights, since a module wrote it" } else { "" };
            self.say(format_args!("execing {path}{note}"));
        }
        self.call(path.as_str().as_bytes(), &text, it.from.calling(author));
    }

    fn vstr(&mut self, it: &Invocation) {
        if it.words.len() != 2 {
            return self.say("usage: vstr VARIABLE");
        }
        let name = it.words.word(1);
        let Some(value) = self.game.state.cvars.get(name).map(|cvar| cvar.value.clone()) else { return };
        let author = self.rotation.note_vstr(name, &value, it.from);
        let mut from = it.from.calling(author);
        if name.eq_ignore_ascii_case(b"nextmap") {
            // The operator's rotation keeps its rights when the game moves it on.
            from.rights = author;
        }
        match rights::may_read_cvar(&self.game.state.cvars, name) {
            Err(refusal) if from.rights == Author::Module => self.refuse(&refusal),
            _ => self.call(name, &value.text, from),
        }
    }

    fn wait(&mut self, it: &Invocation) {
        let passes = it.words.get(1).map_or(1, |_| u32::try_from(it.words.number(1)).unwrap_or(1));
        self.buffer.wait(it.from.starter, passes);
    }

    fn as_module(&mut self, it: &Invocation) {
        self.insert(it.words.rest(1), it.from.calling(Author::Module));
    }
}
