//! From a command line to a running match, and back to nothing.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_assets::SearchPath;
use fragbox_console::{Author, CommandBuffer, Provenance};
use fragbox_module::Compiler;
use fragbox_protocol::Words;
use fragbox_sandbox::setup::{XdgFolders, default_paths, force_all, split_sets};
use fragbox_sandbox::{Clock, CountingClock};

use crate::content::{BuiltIn, GameChoice, roots};
use crate::game::Game;
use crate::game::step::Input;
use crate::level::Load;
use crate::modules::Modules;
use crate::platform::Random;
use crate::settings::{engine_cvars, publish};
use crate::{Event, Server};

/// All that a match starts from. The default has no module, no files and no folder to write in.
pub struct Config {
    /// Console commands, as [`plus_commands`] gives them. Each `set` also runs ahead of the start-up files.
    pub commands: Vec<BString>,
    /// Console text that runs after those, as cfgs would.
    pub scripts: Vec<BString>,
    pub game: GameChoice,
    /// Modules that `swap` knows by name. The first is the built-in game.
    pub built_ins: Vec<BuiltIn>,
    /// Where it finds `NAME.wasm`, for a name that means nothing else.
    pub module_folder: Option<PathBuf>,
    /// Without one, only [`GameChoice::Program`] can run.
    pub compiler: Option<Arc<dyn Compiler>>,
    /// Its files in memory stand behind all that is found on disk.
    pub content: SearchPath,
    /// Matches that are given clones of this share the maps that they play.
    pub maps: crate::Maps,
    /// Whether even its operator's commands cannot change its port, mod, rights or budgets, or swap to any file on disk.
    pub confined: bool,
    /// The map to start if none is named and there is no game data.
    pub fallback_map: Option<String>,
    /// `fs_basepath`, unless it is set.
    pub base_path: PathBuf,
    /// The user's home, under which `fs_homepath` lies unless it is set.
    pub user_home: Option<PathBuf>,
    /// Where current ioquake3 may have put the home instead.
    pub xdg: XdgFolders,
    /// Whether to give [`Event::Journal`].
    pub record: bool,
    /// Whether to keep ready to undo a fault. It is off only in the benchmark of what that costs.
    pub undo: bool,
    /// Whether the cvars that are marked for it are kept from one run to the next. They are by default.
    pub keeps_settings: bool,
    /// Whether it [dozes](Server::is_dozing) while it is empty. By default it wakes for every tic.
    pub may_doze: bool,
    pub clock: Box<dyn Clock>,
    /// The source of challenges, and of the game's randomness. It must be secret on a real network.
    pub seed: [u8; 32],
}

impl Default for Config {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            scripts: Vec::new(),
            game: GameChoice::Search,
            built_ins: Vec::new(),
            module_folder: None,
            compiler: None,
            content: SearchPath::default(),
            maps: Default::default(),
            confined: false,
            fallback_map: None,
            base_path: PathBuf::new(),
            user_home: None,
            xdg: XdgFolders::default(),
            record: false,
            keeps_settings: true,
            undo: true,
            may_doze: false,
            clock: Box::new(CountingClock::default()),
            seed: [0; 32],
        }
    }
}

/// Turns arguments into console commands. Each starts at an argument that starts with `+`.
pub fn plus_commands(arguments: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<BString> {
    let mut commands: Vec<BString> = Vec::new();
    for argument in arguments {
        let argument = argument.as_ref();
        let needs_quotes = !argument.contains(&b'"') && Words::new(argument).iter().ne([argument.as_bstr()]);
        match (argument.strip_prefix(b"+"), commands.last_mut()) {
            (Some(name), _) => commands.push(name.into()),
            (None, Some(last)) if needs_quotes => last.extend([b" \"", argument, b"\""].concat()),
            (None, Some(last)) => last.extend([b" ", argument].concat()),
            (None, None) => commands.push(argument.into()),
        }
    }
    commands
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The start-up files are running. They are shared with clients, so a client's commands are no news.
    Files,
    /// The command line is running.
    Commands {
        fallback_map: Option<String>,
        failure: Option<String>,
    },
    Running,
    Ended,
}

impl Server {
    /// Reads the settings and the start-up files. The other commands run at the first timeout, which is due
    /// at once.
    pub fn new(config: Config) -> Result<Self, String> {
        let (sets, others) = split_sets(&config.commands);
        let mut cvars = engine_cvars();
        force_all(&mut cvars, &sets)?;
        if config.confined {
            crate::confinement::fix_limits(&mut cvars);
        }
        let home_note = default_paths(&mut cvars, &config.base_path, config.user_home.as_deref(), &config.xdg);
        let protocols = ["com_legacyprotocol", "com_protocol"].map(|name| cvars.integer(name));
        publish(&mut cvars, "protocol", protocols[usize::from(protocols[0] <= 0)].to_string());
        let content = Arc::new(config.content.rescan(roots(&cvars)?));
        let mut server = Self {
            game: Game::new(cvars, content.clone(), config.clock),
            round: None,
            modules: Modules::new(config.game, config.built_ins, config.module_folder, config.compiler),
            maps: config.maps,
            is_confined: config.confined,
            ladder: Default::default(),
            buffer: CommandBuffer::default(),
            pass: Default::default(),
            phase: Phase::Files,
            net: Default::default(),
            archive: config.keeps_settings.then(Default::default),
            choices: Default::default(),
            relay: Default::default(),
            rotation: Default::default(),
            bans: Default::default(),
            masters: Default::default(),
            challenge_times: Default::default(),
            demos: Default::default(),
            notes: Default::default(),
            random: Random::new(config.seed),
            events: VecDeque::new(),
            now: Duration::ZERO,
            next_tic: Duration::ZERO,
            may_doze: config.may_doze,
            stirred_at: Duration::ZERO,
        };
        content.skipped().iter().for_each(|skipped| server.say(skipped));
        if let Some(note) = home_note {
            server.note_once(note);
        }
        server.game.is_undoable = config.undo;
        if config.record {
            server.game.start_journal();
        }
        server.queue_start_up_files(Provenance::OPERATOR);
        server.run_commands();
        let cvars = &mut server.game.state.cvars;
        cvars.handles().for_each(|handle| cvars.apply_latched(handle));
        force_all(cvars, &sets)?;
        sets.iter().filter_map(|set| cvars.get(set.word(1))).for_each(|cvar| server.choices.note(cvar));
        for text in others.iter().map(Words::line).chain(config.scripts.iter().map(|script| script.as_bstr())) {
            let line = [text, b"\n".as_bstr()].map(|part| part.to_vec()).concat();
            server.buffer.append(&line, Provenance::OPERATOR).map_err(|error| error.to_string())?;
        }
        if server.phase == Phase::Files {
            // A mod's own pk3 is no reason to go without a map.
            let has_data = content.paks().any(|pak| pak.has_folder("maps"))
                || content
                    .roots()
                    .games
                    .iter()
                    .any(|game| content.roots().folders().iter().any(|root| root.join(game).join("maps").is_dir()));
            server.phase = Phase::Commands { fallback_map: config.fallback_map.filter(|_| !has_data), failure: None };
        }
        sets.iter().for_each(|set| server.note_if_inert(set.word(1)));
        server.follow_ban_file();
        Ok(server)
    }

    /// Starts the fallback map, if the command line needs a game and has named no map.
    pub(crate) fn start_fallback_map(&mut self) {
        if let (None, Phase::Commands { fallback_map, failure: None }) = (&self.round, &mut self.phase)
            && let Some(map) = fallback_map.take()
        {
            self.change_map(map.as_bytes(), Load::Plain);
        }
    }

    /// Reports that a map could not start. While starting up, that is held back: it ends the server
    /// unless a later command gets a map going.
    pub(crate) fn report_failed_map(&mut self, cause: String) {
        match (&self.round, &mut self.phase) {
            (None, Phase::Commands { failure: failure @ None, .. }) => *failure = Some(cause),
            _ => self.say(cause),
        }
    }

    /// Says now what [`Server::report_failed_map`] has held back, since another map is about to be tried.
    pub(crate) fn release_held_failure(&mut self) {
        if let Phase::Commands { failure, .. } = &mut self.phase
            && let Some(cause) = failure.take()
        {
            self.say(cause);
        }
    }

    /// Leaves the start-up phase once the command line has run, or is waiting.
    pub(crate) fn finish_start_up(&mut self) {
        if self.round.is_none() && self.buffer.has_text_from(Author::Operator) {
            return;
        }
        self.start_fallback_map();
        let Phase::Commands { failure, .. } = &self.phase else { return };
        match (failure.clone(), self.round.is_some()) {
            (Some(_), false) => return self.quit("Server quit"),
            (Some(cause), true) => self.say(cause),
            (None, false) => self.say("No map is running. Start one with: map NAME"),
            (None, true) => {}
        }
        self.note_undeclared();
        self.phase = Phase::Running;
        self.events.push_back(Event::Started);
    }

    /// Tells the players, shuts the game down and gives [`Event::Exit`].
    pub fn quit(&mut self, reason: &str) {
        let outcome = match (&self.phase, &self.round) {
            (Phase::Ended, _) => return,
            (Phase::Commands { failure: Some(cause), .. }, None) => Err(cause.clone()),
            _ => Ok(()),
        };
        self.finish_profile();
        self.end_match(reason);
        self.write_archive();
        self.write_bans();
        self.hand_over_journal();
        self.phase = Phase::Ended;
        self.events.push_back(Event::Exit(outcome));
    }

    /// Leaves the server with no map and no clients.
    pub(crate) fn end_match(&mut self, reason: &str) {
        if self.round.is_none() {
            return;
        }
        self.say(format_args!("----- Server Shutdown ({reason}) -----"));
        self.rotation.settle();
        self.end_demos_of_level(true);
        self.send_last_heartbeats();
        self.dismiss_everyone(reason);
        self.step(Input::Shutdown { restart: false });
        self.step(Input::Unload);
        self.clear_up_after_module();
        self.round = None;
        publish(&mut self.game.state.cvars, "sv_running", "0");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_keep_their_text() {
        let arguments =
            ["+set", "a", "two words", "+set", "b", "", "+set", "c", "http://x/a+b", "+map x", "+say", "\"q\""];
        let expected = ["set a \"two words\"", "set b \"\"", "set c \"http://x/a+b\"", "map x", "say \"q\""];
        assert_eq!(plus_commands(arguments), expected);
    }
}
