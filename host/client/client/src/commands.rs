//! The console's commands, and who may run which.

use std::path::PathBuf;

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_abi::cgame::CgameCall;
use fragbox_console::{Author, Command, Provenance};
use fragbox_hosting::commands::{self as shared, CVAR_COMMANDS, CvarCommand};
use fragbox_hosting::setup::HomeError;
use fragbox_protocol::{Words, oob};

use self::{
    Handler::{Fallible, Plain},
    OpenTo::{Anyone, Player},
};
use crate::error::CommandError;
use crate::{Client, Event, Key, settings};

/// After this many commands in one tic, the rest of that starter's wait for the next.
const CGAME_COMMANDS_A_TIC: usize = 64;
const PLAYER_COMMANDS_A_TIC: usize = 200_000;
/// The server's commands that a local match's player can type without `server`.
const MATCH_COMMANDS: [&str; 9] =
    ["addbot", "kick", "kickall", "kickbots", "kicknum", "map_restart", "rollback", "serverinfo", "status"];
/// How the names of a match's cvars begin.
const MATCH_CVARS: [&str; 7] = ["g_", "bot_", "sv_", "fraglimit", "timelimit", "capturelimit", "dmflags"];

type Outcome = Result<(), CommandError>;

/// Who may run a command without a grant.
#[derive(Clone, Copy, PartialEq)]
enum OpenTo {
    Player,
    Anyone,
}

#[derive(Clone, Copy)]
enum Handler {
    Plain(fn(&mut Client, &Words, Provenance)),
    Fallible(fn(&mut Client, &Words, Provenance) -> Outcome),
}

/// Each command, who may run it, and its arguments. Those in brackets may be left out.
#[rustfmt::skip]
const COMMANDS: &[(&str, OpenTo, &str, Handler)] = &[
    ("bind", Player, "KEY [COMMANDS]", Fallible(Client::bind)),
    ("bindlist", Player, "", Plain(Client::list_bindings)),
    ("centerview", Anyone, "", Plain(|client, _, _| client.centre_view())),
    ("clear", Player, "", Plain(|client, _, _| client.console.scrollback = Default::default())),
    ("cmd", Anyone, "COMMAND", Fallible(|client, words, _| client.forward(words.rest(1)))),
    ("cmdlist", Player, "", Plain(Client::list_commands)),
    ("connect", Player, "ADDRESS", Plain(|client, words, _| client.dial(words.word(1).to_string()))),
    ("cvarlist", Player, "[PREFIX]", Plain(Client::list_cvars)),
    ("demo", Player, "NAME", Plain(|client, words, _| client.play_demo(words.word(1)))),
    ("devmap", Player, "NAME", Plain(|client, words, _| client.start_match(words))),
    ("disconnect", Anyone, "", Plain(|client, _, _| client.leave())),
    ("echo", Anyone, "[TEXT]", Plain(|client, words, _| client.host.output.parts(&[&words.join(1)]))),
    ("exec", Anyone, "FILE", Plain(Client::exec)),
    ("execq", Anyone, "FILE", Plain(Client::exec)),
    ("map", Player, "NAME", Plain(|client, words, _| client.start_match(words))),
    ("messagemode", Anyone, "", Plain(|client, _, from| client.start_chat("say".to_owned(), from.rights))),
    ("messagemode2", Anyone, "", Plain(|client, _, from| client.start_chat("say_team".to_owned(), from.rights))),
    ("messagemode3", Anyone, "", Plain(|client, _, from| client.start_telling(CgameCall::CrosshairPlayer, from))),
    ("messagemode4", Anyone, "", Plain(|client, _, from| client.start_telling(CgameCall::LastAttacker, from))),
    ("mod", Player, "", Plain(|client, _, _| client.describe_cgame())),
    ("model", Anyone, "[NAME]", Plain(Client::choose_model)),
    ("quit", Player, "", Plain(|client, _, _| client.quit())),
    ("rcon", Player, "COMMAND", Fallible(Client::rcon)),
    ("reconnect", Player, "", Fallible(|client, _, _| client.reconnect())),
    ("record", Player, "[NAME]", Fallible(|client, words, _| client.start_recording(words.word(1)))),
    ("screenshot", Player, "[NAME]", Fallible(Client::screenshot)),
    ("server", Player, "COMMAND", Fallible(|client, words, _| client.tell_match(words.rest(1)))),
    ("stoprecord", Player, "", Fallible(|client, _, _| client.stop_recording())),
    ("swap", Player, "FILE", Fallible(|client, words, _| Ok(client.swap_to(words.word(1).to_path_lossy().into_owned())?))),
    ("toggleconsole", Player, "", Plain(|client, _, _| client.toggle_console())),
    ("unbind", Player, "KEY", Fallible(Client::unbind)),
    ("unbindall", Player, "", Plain(|client, _, _| client.host.input.bindings.0.clear())),
    ("vid_restart", Player, "", Plain(|client, _, _| client.reload_media())),
    ("vstr", Anyone, "VARIABLE", Plain(Client::vstr)),
    ("wait", Anyone, "[TICS]", Plain(|client, words, from| shared::wait(&mut client.host.buffer, words, from))),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).chain(CVAR_COMMANDS).chain(MATCH_COMMANDS)
}

fn key(words: &Words) -> Result<Key, CommandError> {
    Key::named(words.word(1)).ok_or_else(|| CommandError::NoSuchKey(words.word(1).into()))
}

fn is_match_cvar(name: &[u8]) -> bool {
    !settings::is_engine_cvar(name) && MATCH_CVARS.iter().any(|start| name.to_ascii_lowercase().starts_with_str(start))
}

impl Client {
    #[doc(alias = "Cbuf_Execute")]
    pub(crate) fn run_commands(&mut self) {
        let mut by_player = 0;
        let mut by_cgame = 0;
        loop {
            let cgame_waits =
                by_cgame >= CGAME_COMMANDS_A_TIC || self.is_cgame_resting() || self.has_cgame_had_its_turn();
            let is_held =
                |starter: Author| if starter.is_module() { cgame_waits } else { by_player >= PLAYER_COMMANDS_A_TIC };
            let Some(command) = self.host.buffer.pop(is_held) else { break };
            if command.from.starter.is_module() {
                by_cgame += 1;
            } else {
                by_player += 1;
            }
            if let Err(error) = self.execute(&command) {
                self.say(error);
            }
        }
        self.settle_cvars();
    }

    #[doc(alias = "Cmd_ExecuteString")]
    fn execute(&mut self, &Command { ref line, from }: &Command) -> Outcome {
        let words = Words::new(line);
        let name = words.word(0).to_ascii_lowercase();
        let known = COMMANDS.iter().find(|(known, ..)| name == known.as_bytes());
        // This comes first, so that a refusal is logged even when the module has spent its budget for the log.
        if from.rights.is_module()
            && known.is_some_and(|&(_, open_to, ..)| open_to == Player)
            && let Err(refusal) = self.host.account.rights.may_run(&self.host.cvars, &name)
        {
            self.host.context().refuse(&refusal);
            return Ok(());
        }
        if words.is_empty() {
            return Ok(());
        }
        if from.rights.is_module() {
            if !self.host.context().may_log(1, line.len()) {
                return Ok(());
            }
            // The player's latest secrets must be known before a module gets to look.
            self.settle_cvars();
        }
        if let Some(&(name, _, arguments, handler)) = known {
            let needed = arguments.split_whitespace().filter(|word| !word.starts_with('[')).count();
            if words.len() <= needed {
                return Err(CommandError::Usage { name, arguments });
            }
            match handler {
                Plain(run) => run(self, &words, from),
                Fallible(run) => run(self, &words, from)?,
            }
            return Ok(());
        }
        if self.host.input.press(&name, words.number(1)) {
            return Ok(());
        }
        let runs_the_match = self.is_local && from.rights == Author::Operator;
        if runs_the_match && (MATCH_COMMANDS.iter().any(|known| name == known.as_bytes()) || is_match_cvar(&name)) {
            return self.tell_match(line);
        }
        if self.run_cvar_command(&words, from.rights) {
            return if runs_the_match && is_match_cvar(words.word(1)) { self.tell_match(line) } else { Ok(()) };
        }
        self.host.call.set_words(&words);
        let is_handled = self.call_cgame(CgameCall::ConsoleCommand).is_some_and(|answer| answer != 0);
        // A key's release has no meaning for a server.
        if is_handled || name.starts_with(b"-") { Ok(()) } else { self.forward(line) }
    }

    /// False if the words are no cvar command.
    fn run_cvar_command(&mut self, words: &Words, rights: Author) -> bool {
        if rights == Author::Operator && words.word(0).eq_ignore_ascii_case(b"reset") {
            self.archive.forget(words.word(1));
        }
        let words: Vec<_> = words.iter().map(BString::from).collect();
        let rights = rights.is_module().then_some(&self.host.account.rights);
        let verdict = CvarCommand { cvars: &mut self.host.cvars, output: &mut self.host.output, rights }.run(&words);
        self.host.context().allowed(verdict).unwrap_or(true)
    }

    #[doc(alias = "CL_ForwardCommandToServer")]
    fn forward(&mut self, line: &[u8]) -> Outcome {
        if !self.has_server() || line.starts_with(b"+") {
            return Err(CommandError::Unknown(Words::new(line).word(0).into()));
        }
        self.host.for_server.push(line.into());
        Ok(())
    }

    fn tell_match(&mut self, line: &[u8]) -> Outcome {
        if !self.is_local {
            return Err(CommandError::NoLocalMatch);
        }
        self.announce(Event::MatchCommand(line.into()));
        Ok(())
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

    #[doc(alias = "Key_Bind_f")]
    fn bind(&mut self, words: &Words, _: Provenance) -> Outcome {
        let key = key(words)?;
        let bindings = &mut self.host.input.bindings;
        if words.len() == 2 {
            self.host.output.line(format_args!("{key} = \"{}\"", bindings.get(key)));
        } else {
            bindings.0.insert(key, words.join(2));
        }
        Ok(())
    }

    #[doc(alias = "Key_Unbind_f")]
    fn unbind(&mut self, words: &Words, _: Provenance) -> Outcome {
        self.host.input.bindings.0.remove(&key(words)?);
        Ok(())
    }

    #[doc(alias = "Key_Bindlist_f")]
    fn list_bindings(&mut self, _: &Words, _: Provenance) {
        for (key, text) in self.host.input.bindings.0.iter().filter(|(_, text)| !text.is_empty()) {
            self.host.output.line(format_args!("{key} = \"{text}\""));
        }
    }

    fn list_commands(&mut self, _: &Words, _: Provenance) {
        for (name, _, arguments, _) in COMMANDS {
            self.say(format_args!("{name} {arguments}"));
        }
        self.say(CVAR_COMMANDS.join(" "));
        self.say(MATCH_COMMANDS.join(" "));
        self.host.output.parts(&[&bstr::join(" ", &self.host.resources.command_names)]);
    }

    fn list_cvars(&mut self, words: &Words, _: Provenance) {
        let prefix = words.word(1).to_ascii_lowercase();
        for cvar in self.host.cvars.iter().filter(|cvar| cvar.name.to_ascii_lowercase().starts_with(&prefix)) {
            self.host.output.parts(&[&cvar.name, b" \"", cvar.text(), b"^7\""]);
        }
    }

    /// The head comes with the body, as in the stock client. `set model` leaves it.
    fn choose_model(&mut self, words: &Words, from: Provenance) {
        self.run_cvar_command(words, from.rights);
        if words.len() > 1 {
            self.run_cvar_command(&Words::new([b"headmodel ".as_slice(), words.rest(1)].concat()), from.rights);
        }
    }

    #[doc(alias = "IN_CenterView")]
    fn centre_view(&mut self) {
        if let Ok(Some(held)) = self.host.feed.snapshot(self.host.feed.newest_snapshot().0) {
            self.host.input.angles[0] = held.snapshot.player.delta_angles[0] as f32 * -360.0 / 65536.0;
        }
    }

    fn start_telling(&mut self, whom: CgameCall, from: Provenance) {
        if let Some(client) = self.call_cgame(whom).and_then(ClientNum::new) {
            self.start_chat(format!("tell {client}"), from.rights);
        }
    }

    #[doc(alias = "CL_Rcon_f")]
    fn rcon(&mut self, words: &Words, _: Provenance) -> Outcome {
        let password = settings::RCON_PASSWORD.get(&self.host.cvars).to_owned();
        if !self.has_server() || password.is_empty() {
            return Err(CommandError::NoRcon);
        }
        self.outbox.push_back(oob::datagram([b"rcon \"", password.as_bytes(), b"\" ", words.rest(1)].concat()));
        Ok(())
    }

    /// A file in the game folder. Without a name it gets the first free number.
    pub(crate) fn own_file(&self, folder: &str, name: &[u8], extension: &str) -> Result<PathBuf, CommandError> {
        let roots = self.host.account.disk.content.roots();
        if roots.home.as_os_str().is_empty() {
            return Err(HomeError::NoHome.into());
        }
        let folder = roots.home.join(roots.games.first().ok_or(HomeError::NoHome)?).join(folder);
        self.storage.create_folder(&folder).map_err(|error| CommandError::Folder(folder.clone(), error))?;
        if name.find_byteset(b"/\\:").is_some() {
            return Err(CommandError::BadFileName(name.into()));
        }
        if !name.is_empty() {
            return Ok(folder.join(format!("{}.{extension}", name.as_bstr())));
        }
        let mut numbered = (0..10_000).map(|number| folder.join(format!("{number:04}.{extension}")));
        numbered.find(|path| !self.storage.exists(path)).ok_or(CommandError::FolderFull(folder))
    }

    fn screenshot(&mut self, words: &Words, _: Provenance) -> Outcome {
        self.screenshot = Some(self.own_file("screenshots", words.word(1), "png")?);
        Ok(())
    }

    fn exec(&mut self, words: &Words, from: Provenance) {
        let (mut context, buffer) = self.host.context_and_buffer();
        shared::exec(&mut context, buffer, words, from);
    }

    fn vstr(&mut self, words: &Words, from: Provenance) {
        let (mut context, buffer) = self.host.context_and_buffer();
        shared::vstr(&mut context, buffer, words, from);
    }
}
