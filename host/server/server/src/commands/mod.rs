//! The console: running each command with the rights and the budgets of whoever wrote it.
//!
//! [`table`] lists the commands. Their handlers are in the other files here.

mod bans;
mod completion;
mod files;
mod levels;
mod players;
mod plugins;
mod reports;
mod scripts;
mod settings;
mod table;

use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_console::{Author, Command, Provenance, Source};
use fragbox_hosting::commands::{CVAR_COMMANDS, CvarCommand};
use fragbox_machine::{Input, Reply, Step};
use fragbox_protocol::Words;
use fragbox_sandbox::Refusal;
pub(crate) use scripts::queue_start_up_files;

use crate::bans::{BanFile, game_filter};
use crate::settings::NEXT_MAP;
use crate::swap::Asker;
use crate::{Level, Server, confinement, inert};

/// After this many of the operator's commands in one pass, the rest wait for the next.
const OPERATOR_COMMANDS_A_PASS: usize = 200_000;
/// The same for each module.
const MODULE_COMMANDS_A_PASS: usize = 4096;

/// These print, so a module pays for them beforehand with some lines of its budget for the log.
const PRINTING_COMMANDS: [&str; 9] =
    ["echo", "say", "sayto", "tell", "status", "serverinfo", "systeminfo", "dumpuser", "print"];
const LINES_A_PRINTING_COMMAND: usize = 10;

/// One command being run.
pub(crate) struct Invocation<'a> {
    words: &'a Words,
    from: Provenance,
    asker: Asker,
}

/// What has happened in this pass of the main loop.
#[derive(Default)]
pub(crate) struct Pass {
    /// How many commands each starter has had.
    commands: Vec<(Author, usize)>,
    /// A module that asks for a map as it starts must not keep the server loading for ever.
    module_changed_map: bool,
    /// The rcon command being run has started something whose outcome will be its reply.
    pub reply_later: bool,
}

impl Pass {
    fn commands_of(&self, starter: Author) -> usize {
        self.commands.iter().find(|(author, _)| *author == starter).map_or(0, |(_, count)| *count)
    }

    fn count_command(&mut self, starter: Author) {
        match self.commands.iter_mut().find(|(author, _)| *author == starter) {
            Some((_, count)) => *count += 1,
            None => self.commands.push((starter, 1)),
        }
    }
}

fn is_among(names: &[&str], word: &[u8]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

impl Server {
    pub(crate) fn start_pass(&mut self) {
        self.pass = Pass::default();
        self.buffer.pass();
    }

    /// Runs the queued commands that are ready.
    #[doc(alias = "Cbuf_Execute")]
    pub(crate) fn run_commands(&mut self) {
        let started = self.machine.clock().milliseconds();
        while !self.phase.has_ended() {
            self.run_deeds();
            self.follow_rotation();
            let spent = self.machine.clock().milliseconds().wrapping_sub(started).max(0) as u128;
            let budget = self.machine.limits().call_budget;
            let is_held = |starter: Author| {
                let count = self.pass.commands_of(starter);
                if starter.is_operator() {
                    return count >= OPERATOR_COMMANDS_A_PASS
                        || self.modules.waiting.hold_console()
                        || self.plugins.hold_console();
                }
                self.ladder.is_failing()
                    || budget.is_some_and(|budget| count >= MODULE_COMMANDS_A_PASS || spent > budget.as_millis())
            };
            let Some(Command { line, from }) = self.buffer.pop(is_held) else { break };
            self.pass.count_command(from.starter);
            match from.starter {
                Author::Operator => self.execute(&Words::new(line), from, Asker::Console),
                Author::Module(_) => self.execute_within_budget(&Words::new(line), from),
            }
        }
        self.bans.write(self.machine.output());
    }

    /// Steps in if the last command has left the rotation without a map.
    fn follow_rotation(&mut self) {
        let context = self.machine.context(Author::Operator);
        let Some(way_on) = self.rotation.follow(context.cvars, context.output, &self.buffer, self.level.is_some())
        else {
            return;
        };
        let position = self.machine.output().position();
        if way_on.tries_another {
            self.release_held_failure();
        }
        self.report(Level::Warning, Source::Map, way_on.line);
        if way_on.starter.is_module() {
            self.machine.context(way_on.starter).charge_report("rotation", position);
        }
        self.insert(way_on.command.as_bytes(), Provenance::of(way_on.starter));
    }

    /// Runs a command that a module has set going, and pays for what is logged.
    fn execute_within_budget(&mut self, words: &Words, from: Provenance) {
        self.settle_cvars();
        let position = self.machine.output().position();
        let faults = self.fault_count();
        let had_changed_map = self.pass.module_changed_map;
        self.execute(words, from, Asker::Console);
        let has_faulted = self.fault_count() != faults;
        if has_faulted && from.starter == Author::GAME {
            self.ladder.note_own_fault(self.now);
        }
        let mut context = self.machine.context(from.starter);
        if has_faulted {
            context.charge_report("fault", position);
        } else if self.pass.module_changed_map != had_changed_map {
            context.charge_report("map", position);
        } else {
            context.charge_reply(position);
        }
    }

    /// Runs one command: the engine's, a cvar's, or else a module's.
    #[doc(alias = "Cmd_ExecuteString")]
    pub(crate) fn execute(&mut self, words: &Words, from: Provenance, asker: Asker) {
        let Some(verb) = words.get(0) else { return };
        if from.starter.is_module()
            && is_among(&PRINTING_COMMANDS, verb)
            && !self.machine.context(from.starter).may_log(LINES_A_PRINTING_COMMAND, words.line().len())
        {
            return;
        }
        self.last_active = self.now;
        if from.rights.is_module() {
            // The operator's latest secrets must be known before a module gets to look.
            self.settle_cvars();
        }
        let is_qvm = self.module().is_some_and(|module| module.program.info().is_qvm);
        if is_qvm && let Some(command) = game_filter::engine_command_for(verb, words.word(1)) {
            return self.execute(&Words::new(command), from, asker);
        }
        if let Some((name, access, handler)) = table::find(verb) {
            if self.may_run(name.as_bytes(), access, from) {
                handler(self, &Invocation { words, from, asker });
            }
            return;
        }
        let words: Vec<BString> = words.iter().map(BString::from).collect();
        let mut context = self.machine.context(from.rights);
        let rights = from.rights.is_module().then_some(context.rights);
        let verdict = CvarCommand { cvars: context.cvars, output: context.output, rights }.run(&words);
        match context.allowed(verdict) {
            Some(true) if from.rights.is_operator() => self.note_setting(&words),
            Some(false) if self.may_reach_module(&words, from) => self.run_game_command(words, from),
            _ => {}
        }
    }

    /// A refusal is logged.
    fn may_run(&mut self, name: &[u8], access: table::Access, from: Provenance) -> bool {
        let mut context = self.machine.context(from.rights);
        if from.rights.is_module() && matches!(access, table::Access::OperatorAlone) {
            context.refuse(&Refusal(format!("run {}; nothing allows that", name.escape_bytes())));
            return false;
        }
        from.rights.is_operator()
            || access.admits(context.rights, self.is_confined)
            || context.allowed(context.rights.may_run(context.cvars, name)).is_some()
    }

    /// A plugin acts on a command with its own rights, so another module needs a grant to give it one.
    fn may_reach_module(&mut self, words: &[BString], from: Provenance) -> bool {
        let verb = &words[0];
        match self.machine.state().registry.operators_order(words).map(|order| order.owner) {
            Some(owner) => from.rights == Author::Module(owner) || self.may_run(verb, table::Access::Operator, from),
            None => self.may_run(verb, table::Access::Game, from),
        }
    }

    /// Follows up a cvar command of the operator's.
    fn note_setting(&mut self, words: &[BString]) {
        let has_verb = is_among(&CVAR_COMMANDS, &words[0]);
        let name = match &words[usize::from(has_verb)..] {
            [name, _, ..] => name,
            [name] if is_among(&["toggle", "reset"], &words[0]) => name,
            _ => return,
        };
        let (state, output) = self.machine.state_and_output();
        let Some(cvar) = state.cvars.get(name) else { return };
        inert::note_if_inert(cvar, self.phase.is_in_files(), output);
        if is_among(&["reset"], &words[0]) || cvar.upcoming().author.is_operator() {
            self.archive.choices.note(cvar);
        }
        if cvar.name == NEXT_MAP.name() {
            self.rotation.note_operators_next(&cvar.value);
        }
    }

    #[doc(alias = "SV_GameCommand")]
    fn run_game_command(&mut self, words: Vec<BString>, from: Provenance) {
        let name = words[0].clone();
        if self.phase.is_in_files() && self.level.is_none() {
            if inert::command(&name).is_none() && from.rights.is_operator() {
                let hint = if words.len() > 1 { "; a cvar needs set" } else { "" };
                let note = format_args!("{name:?} in a start-up file is not run, since no game is running yet{hint}");
                self.machine.output().note_once(Source::Settings, note);
            }
            return;
        }
        if let Some((name, why)) = inert::command(&name) {
            return self.machine.output().note_once(Source::Settings, format_args!("{name} has no effect here: {why}"));
        }
        self.start_fallback_map();
        if !self.is_playing() {
            let hint = if name.contains(&b'_') && words.len() > 1 { ", so its cvars need set" } else { "" };
            return self.say(format_args!("Unknown command {name:?}: no game is running{hint}"));
        }
        let concealed = self.machine.state().registry.operators_order(&words).and_then(|it| self.plugins.conceal(it));
        let words = match concealed {
            Some((words, secret)) => {
                // It may be in a cfg, which the game could read.
                self.machine.add_secret(&secret);
                words
            }
            None => words,
        };
        let argument = words.get(1).cloned().unwrap_or_default();
        let outcome = self.apply(Step::Input(Input::Console(words)));
        if matches!(outcome, Ok(Reply::Done)) && from.rights.is_operator() {
            self.archive.choices.note_obeyed(&argument, self.machine.changed_by_last_step());
        }
        if let Some(Reply::Refused(_)) = self.follow_up(outcome) {
            self.say(format_args!("Unknown command {name:?}"));
        }
    }

    pub(crate) fn insert(&mut self, text: &[u8], from: Provenance) {
        if let Err(error) = self.buffer.insert(text, from) {
            self.machine.output().error(Source::Console, error);
        }
    }

    /// Reads the ban list if `sv_banFile` or `fs_game` has changed.
    pub(crate) fn follow_ban_file(&mut self) {
        let file = BanFile::of(self.machine.content().roots(), self.machine.cvars());
        self.bans.follow(file, self.machine.output());
    }

    /// Runs one command at once, ahead of any that wait, and gives what it printed. The log names the `sender`.
    pub fn run_for(&mut self, now: Duration, sender: &str, line: &[u8]) -> BString {
        self.advance_to(now);
        self.start_order(sender, line, Asker::Console);
        self.run_commands();
        self.machine.output().finish_capture()
    }

    /// Logs a command, less any secret, and runs it with its output being captured.
    pub(crate) fn start_order(&mut self, sender: &str, line: &[u8], asker: Asker) {
        let command = Words::new(line);
        let shown = if self.holds_secret(command.line()) { command.word(0) } else { command.line() };
        self.machine.output().parts(&[sender.as_bytes(), b": ", shown]);
        self.machine.output().start_capture();
        self.execute(&command, Provenance::OPERATOR, asker);
    }

    /// Whether a line of the operator's is not to be logged or remembered.
    pub fn holds_secret(&mut self, line: &[u8]) -> bool {
        // The line before may have set one.
        self.settle_cvars();
        let words: Vec<BString> = Words::new(line).iter().map(BString::from).collect();
        let order = self.machine.state().registry.operators_order(&words);
        self.machine.secrets().are_in(line)
            || order.is_some_and(|order| order.secret_at.is_some())
            || words.first().is_some_and(|verb| verb.eq_ignore_ascii_case(b"endpoint"))
    }

    /// Sets a cvar for whoever runs the match, even one that [`crate::Config::confined`] keeps from its console.
    pub fn set_from_above(&mut self, name: &str, value: &str) {
        if confinement::FIXED.contains(&name) {
            self.publish(name, value);
        } else {
            self.execute(&Words::new(format!("set {name} \"{value}\"")), Provenance::OPERATOR, Asker::Console);
        }
    }

    /// Where the last word of `line` starts, and what it could become. Each is printable ASCII.
    pub fn completions(&self, line: &str) -> (usize, Vec<String>) {
        completion::completions(self, line)
    }
}
