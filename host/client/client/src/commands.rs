//! The console's commands, and who may run which.

use std::path::PathBuf;

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_abi::cgame::CgameCall;
use fragbox_console::{Author, Command, Provenance};
use fragbox_protocol::{Words, oob};
use fragbox_sandbox::commands::{self as cvars, CvarCommand};
use fragbox_sandbox::setup::Cfg;
use fragbox_sandbox::{Refusal, rights};

use crate::{Client, Event, Key, settings};

/// After this many commands in one tic, the rest of that starter's wait for the next.
const COMMANDS_A_TIC: [usize; 2] = [64, 200_000];
/// The server's commands that a local match's player can type without `server`.
const MATCH_COMMANDS: [&str; 9] =
    ["addbot", "kick", "kickall", "kickbots", "kicknum", "map_restart", "rollback", "serverinfo", "status"];
/// How the names of a match's cvars begin.
const MATCH_CVARS: [&str; 7] = ["g_", "bot_", "sv_", "fraglimit", "timelimit", "capturelimit", "dmflags"];

/// The outcome of what cannot fail.
macro_rules! done {
    ($action:expr $(,)?) => {{
        $action;
        Ok(())
    }};
}

type Outcome = Result<(), String>;
type Handler = fn(&mut Client, &Words, Provenance) -> Outcome;

/// Each command, the least rights that may run it, and its arguments. Those in brackets may be left out.
const COMMANDS: &[(&str, Author, &str, Handler)] = &[
    ("bind", Author::Operator, "KEY [COMMANDS]", Client::bind),
    ("bindlist", Author::Operator, "", Client::list_bindings),
    ("centerview", Author::Module, "", |it, _, _| done!(it.centre_view())),
    ("clear", Author::Operator, "", |it, _, _| done!(it.console.scrollback = Default::default())),
    ("cmd", Author::Module, "COMMAND", |it, words, _| it.forward(words.rest(1))),
    ("cmdlist", Author::Operator, "", Client::list_commands),
    ("connect", Author::Operator, "ADDRESS", |it, words, _| done!(it.dial(words.word(1).to_string()))),
    ("cvarlist", Author::Operator, "[PREFIX]", Client::list_cvars),
    ("demo", Author::Operator, "NAME", |it, words, _| done!(it.play_demo(words.word(1)))),
    ("devmap", Author::Operator, "NAME", |it, words, _| done!(it.start_match(words))),
    ("disconnect", Author::Module, "", |it, _, _| done!(it.leave())),
    ("echo", Author::Module, "[TEXT]", |it, words, _| done!(it.host.output.parts(&[&words.join(1)]))),
    ("exec", Author::Module, "FILE", Client::exec),
    ("execq", Author::Module, "FILE", Client::exec),
    ("map", Author::Operator, "NAME", |it, words, _| done!(it.start_match(words))),
    ("messagemode", Author::Module, "", |it, _, from| done!(it.start_chat("say".to_owned(), from.rights))),
    ("messagemode2", Author::Module, "", |it, _, from| done!(it.start_chat("say_team".to_owned(), from.rights))),
    ("messagemode3", Author::Module, "", |it, _, from| it.start_telling(CgameCall::CrosshairPlayer, from)),
    ("messagemode4", Author::Module, "", |it, _, from| it.start_telling(CgameCall::LastAttacker, from)),
    ("mod", Author::Operator, "", |it, _, _| done!(it.describe_cgame())),
    ("model", Author::Module, "[NAME]", Client::choose_model),
    ("quit", Author::Operator, "", |it, _, _| done!(it.quit())),
    ("rcon", Author::Operator, "COMMAND", Client::rcon),
    ("reconnect", Author::Operator, "", |it, _, _| it.reconnect()),
    ("record", Author::Operator, "[NAME]", |it, words, _| it.start_recording(words.word(1))),
    ("screenshot", Author::Operator, "[NAME]", Client::screenshot),
    ("server", Author::Operator, "COMMAND", |it, words, _| it.tell_match(words.rest(1))),
    ("stoprecord", Author::Operator, "", |it, _, _| it.stop_recording()),
    ("swap", Author::Operator, "FILE", |it, words, _| it.swap_to(words.word(1).to_path_lossy().into_owned())),
    ("toggleconsole", Author::Operator, "", |it, _, _| done!(it.toggle_console())),
    ("unbind", Author::Operator, "KEY", |it, words, _| done!(it.host.input.bindings.0.remove(&key(words)?))),
    ("unbindall", Author::Operator, "", |it, _, _| done!(it.host.input.bindings.0.clear())),
    ("vid_restart", Author::Operator, "", |it, _, _| done!(it.restart_running_cgame())),
    ("vstr", Author::Module, "VARIABLE", Client::vstr),
    ("wait", Author::Module, "[TICS]", Client::wait),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).chain(cvars::NAMES).chain(MATCH_COMMANDS)
}

fn key(words: &Words) -> Result<Key, String> {
    Key::named(words.word(1)).ok_or_else(|| format!("{:?} is not the name of a key", words.word(1)))
}

fn is_match_cvar(name: &[u8]) -> bool {
    !settings::is_engine_cvar(name) && MATCH_CVARS.iter().any(|start| name.to_ascii_lowercase().starts_with_str(start))
}

impl Client {
    pub(crate) fn run_commands(&mut self) {
        let mut counts = [0; 2];
        loop {
            let holds_module = self.is_cgame_resting() || self.has_cgame_had_its_turn();
            let is_held = |starter| {
                counts[starter as usize] >= COMMANDS_A_TIC[starter as usize]
                    || (holds_module && starter == Author::Module)
            };
            let Some(command) = self.host.buffer.pop(is_held) else { break };
            counts[command.from.starter as usize] += 1;
            if let Err(error) = self.execute(&command) {
                self.say(error);
            }
        }
        self.settle_cvars();
    }

    fn execute(&mut self, &Command { ref line, from }: &Command) -> Outcome {
        let words = Words::new(line);
        let name = words.word(0).to_ascii_lowercase();
        let known = COMMANDS.iter().find(|(known, ..)| name == known.as_bytes());
        // This comes first, so that a refusal is logged even when the module has spent its budget for the log.
        if known.is_some_and(|&(_, least, ..)| from.rights < least)
            && self.host.allowed(rights::may_run(&self.host.cvars, &name)).is_none()
        {
            return Ok(());
        }
        if words.is_empty() || (from.rights == Author::Module && !self.host.may_log(line.len())) {
            return Ok(());
        }
        if from.rights == Author::Module {
            // The player's latest secrets must be known before a module gets to look.
            self.settle_cvars();
        }
        if let Some(&(name, _, usage, handler)) = known {
            let needed = usage.split_whitespace().filter(|word| !word.starts_with('[')).count();
            return if words.len() > needed {
                handler(self, &words, from)
            } else {
                Err(format!("usage: {name} {usage}"))
            };
        }
        if self.host.input.press(&name, words.number(1)) {
            return Ok(());
        }
        let is_host = self.is_local && from.rights == Author::Operator;
        if is_host && (MATCH_COMMANDS.iter().any(|known| name == known.as_bytes()) || is_match_cvar(&name)) {
            return self.tell_match(line);
        }
        if self.run_cvar_command(&words, from.rights) {
            return if is_host && is_match_cvar(words.word(1)) { self.tell_match(line) } else { Ok(()) };
        }
        self.host.call.words = words;
        let is_handled = self.call_cgame(CgameCall::ConsoleCommand).is_some_and(|answer| answer != 0);
        // A key's release has no meaning for a server.
        if is_handled || name.starts_with(b"-") { Ok(()) } else { self.forward(line) }
    }

    /// Whether it is one.
    fn run_cvar_command(&mut self, words: &Words, rights: Author) -> bool {
        if rights == Author::Operator && words.word(0).eq_ignore_ascii_case(b"reset") {
            self.archive.forget(words.word(1));
        }
        let words: Vec<_> = words.iter().map(BString::from).collect();
        let verdict = CvarCommand { cvars: &mut self.host.cvars, output: &mut self.host.output, rights }.run(&words);
        self.host.allowed(verdict).unwrap_or(true)
    }

    fn forward(&mut self, line: &[u8]) -> Outcome {
        if !self.has_server() || line.starts_with(b"+") {
            return Err(format!("Unknown command {:?}", Words::new(line).word(0)));
        }
        done!(self.host.for_server.push(line.into()))
    }

    fn tell_match(&mut self, line: &[u8]) -> Outcome {
        if !self.is_local {
            return Err("No local match is running. Start one with: map NAME".to_owned());
        }
        done!(self.announce(Event::MatchCommand(line.into())))
    }

    /// The match starts with the cvars that the player has set, other than the client's own.
    fn start_match(&mut self, command: &Words) {
        if self.tell_match(command.line()).is_ok() {
            return;
        }
        self.leave();
        let is_shared =
            |name: &[u8]| !settings::is_engine_cvar(name) || name.starts_with(b"fs_") || name == b"com_basegame";
        let chosen =
            self.host.cvars.iter().filter(|cvar| cvar.value.author == Author::Operator && is_shared(&cvar.name));
        let sets = chosen.map(|cvar| [b"set ", cvar.name.as_bytes(), b" \"", cvar.text(), b"\""].concat().into());
        let commands = sets.chain([command.line().into()]).collect();
        self.expect_server(None);
        self.announce(Event::StartMatch(commands));
    }

    /// Leaves the game, saves the configuration and gives [`Event::Quit`].
    pub fn quit(&mut self) {
        self.leave();
        self.write_archive();
        self.announce(Event::Quit);
    }

    fn bind(&mut self, words: &Words, _: Provenance) -> Outcome {
        let (key, bindings) = (key(words)?, &mut self.host.input.bindings);
        match words.len() {
            2 => self.host.output.line(format_args!("{key} = \"{}\"", bindings.get(key))),
            _ => _ = bindings.0.insert(key, words.join(2)),
        }
        Ok(())
    }

    fn list_bindings(&mut self, _: &Words, _: Provenance) -> Outcome {
        let bound = self.host.input.bindings.0.iter().filter(|(_, text)| !text.is_empty());
        done!(bound.for_each(|(key, text)| self.host.output.line(format_args!("{key} = \"{text}\""))))
    }

    fn list_commands(&mut self, _: &Words, _: Provenance) -> Outcome {
        COMMANDS.iter().for_each(|(name, _, usage, _)| self.say(format_args!("{name} {usage}")));
        self.say(format_args!("{}\n{}", cvars::NAMES.join(" "), MATCH_COMMANDS.join(" ")));
        done!(self.host.output.parts(&[&bstr::join(" ", &self.host.held.command_names)]))
    }

    fn list_cvars(&mut self, words: &Words, _: Provenance) -> Outcome {
        let prefix = words.word(1).to_ascii_lowercase();
        let listed = self.host.cvars.iter().filter(|cvar| cvar.name.to_ascii_lowercase().starts_with(&prefix));
        done!(listed.for_each(|cvar| self.host.output.parts(&[&cvar.name, b" \"", cvar.text(), b"^7\""])))
    }

    /// The head comes with the body, as in the stock client. `set model` leaves it.
    fn choose_model(&mut self, words: &Words, from: Provenance) -> Outcome {
        self.run_cvar_command(words, from.rights);
        if words.len() > 1 {
            self.run_cvar_command(&Words::new([b"headmodel ".as_slice(), words.rest(1)].concat()), from.rights);
        }
        Ok(())
    }

    fn centre_view(&mut self) {
        if let Ok(Some(held)) = self.host.feed.snapshot(self.host.feed.newest_snapshot().0) {
            self.host.input.angles[0] = held.snapshot.player.delta_angles[0] as f32 * -360.0 / 65536.0;
        }
    }

    fn start_telling(&mut self, whom: CgameCall, from: Provenance) -> Outcome {
        let client = self.call_cgame(whom).and_then(ClientNum::new);
        done!(client.map(|client| self.start_chat(format!("tell {client}"), from.rights)))
    }

    fn rcon(&mut self, words: &Words, _: Provenance) -> Outcome {
        let (has_server, password) = (self.has_server(), self.host.cvars.text("rconPassword"));
        if !has_server || password.is_empty() {
            return Err("rcon needs a server, and rconPassword".to_owned());
        }
        done!(self.outbox.push_back(oob::datagram([b"rcon \"", password.as_bytes(), b"\" ", words.rest(1)].concat())))
    }

    /// A file in the game folder. Without a name it gets the first free number.
    pub(crate) fn own_file(&self, folder: &str, name: &[u8], extension: &str) -> Result<PathBuf, String> {
        let roots = self.host.disk.content.roots();
        let game =
            roots.games.first().filter(|_| !roots.home.as_os_str().is_empty()).ok_or("there is no fs_homepath")?;
        let folder = roots.home.join(game).join(folder);
        std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        if name.find_byteset(b"/\\:").is_some() {
            return Err(format!("{:?} is not a plain name", name.as_bstr()));
        }
        let named = (!name.is_empty()).then(|| folder.join(format!("{}.{extension}", name.as_bstr())));
        let mut numbered = (0..10_000).map(|number| folder.join(format!("{number:04}.{extension}")));
        named.or_else(|| numbered.find(|path| !path.exists())).ok_or_else(|| format!("{} is full", folder.display()))
    }

    fn screenshot(&mut self, words: &Words, _: Provenance) -> Outcome {
        done!(self.screenshot = Some(self.own_file("screenshots", words.word(1), "png")?))
    }

    fn insert(&mut self, text: &[u8], from: Provenance) -> Outcome {
        self.host.buffer.insert(text, from).map_err(|error| error.to_string())
    }

    fn exec(&mut self, words: &Words, from: Provenance) -> Outcome {
        let content = self.host.disk.content.clone();
        let cfg = Cfg::read(&content, &self.host.disk, words.word(1), from.rights);
        let cfg = cfg.map_err(|error| error.to_string())?;
        let is_chosen_content = from.rights == Author::Operator && cfg.is_packed();
        let Cfg { path, file, text, author, warnings } = cfg;
        // What the engine does not know goes to the cgame, so running a file is a way to read it.
        if from.rights.min(author) == Author::Module
            && !is_chosen_content
            && self.host.allowed(self.host.vet(&path, &file, &text)).is_none()
        {
            return Ok(());
        }
        warnings.iter().for_each(|warning| self.say(format_args!("warning: {warning}")));
        if words.word(0).eq_ignore_ascii_case(b"exec") {
            self.say(format_args!(
                "execing {path}{}",
                if author < from.rights { ", with a module's rights" } else { "" }
            ));
        }
        self.insert(&text, from.calling(author))
    }

    fn vstr(&mut self, words: &Words, from: Provenance) -> Outcome {
        let Some(value) = self.host.cvars.get(words.word(1)).map(|cvar| cvar.value.clone()) else { return Ok(()) };
        let from = from.calling(value.author);
        match rights::may_read_cvar(&self.host.cvars, words.word(1)) {
            Err(refusal) if from.rights == Author::Module => done!(self.host.allowed::<()>(Err(refusal))),
            _ => self.insert(&value.text, from),
        }
    }

    fn wait(&mut self, words: &Words, from: Provenance) -> Outcome {
        let tics = words.get(1).map_or(1, |_| u32::try_from(words.number(1)).unwrap_or(1));
        if from.rights < from.starter {
            return done!(
                self.host
                    .allowed::<()>(Err(Refusal("make the player's commands wait; nothing allows that".to_owned()))),
            );
        }
        done!(self.host.buffer.wait(from.starter, tics))
    }
}
