//! From a command line to a running match, and back to nothing.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_assets::SearchPath;
use fragbox_console::{Author, BufferError, CommandBuffer, CvarError, Provenance, Source};
use fragbox_hosting::setup::{BadFolder, XdgFolders, default_paths, force_all, roots, split_sets};
use fragbox_hosting::{BuiltIn, Choice, Clock, CountingClock, Finder, ModuleKind};
use fragbox_machine::{Input, Machine};
use fragbox_module::Compiler;
use fragbox_protocol::Words;
use fragbox_storage::{FileSystem, Storage};

use crate::archive::Archive;
use crate::bans::Bans;
use crate::bot_library::BotLibrary;
use crate::commands::queue_start_up_files;
use crate::demos::Demos;
use crate::level::Load;
use crate::modules::Modules;
use crate::plugins::Plugins;
use crate::random::Random;
use crate::settings::{ADVERTISED_PROTOCOL, LEGACY_PROTOCOL, PROTOCOL, RUNNING, Settings, engine_cvars};
use crate::{Event, Level, LevelError, Server, Stores, StoresInMemory, confinement, inert};

/// All that a match starts from. The default has no module, no files and no folder to write in.
pub struct Config {
    /// Console commands, as [`plus_commands`] gives them. Each `set` also runs ahead of the start-up files.
    pub commands: Vec<BString>,
    /// Console text that runs after those, as cfgs would.
    pub scripts: Vec<BString>,
    pub game: Choice,
    /// Modules that `swap` knows by name. The first is the built-in game.
    pub built_ins: Vec<BuiltIn>,
    /// Without it, the mods that call id's bot library have no bots.
    pub bot_library: Option<BuiltIn>,
    /// The plugins that ship, which have the rights that they ask for.
    pub plugins: Vec<BuiltIn>,
    /// Where the modules' stores are kept. By default that is in memory.
    pub stores: Arc<dyn Stores>,
    /// Where it finds `NAME.wasm`, for a name that means nothing else.
    pub module_folder: Option<PathBuf>,
    /// Without one, only [`Choice::Program`] can run.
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
    /// Whether it sleeps for seconds at a time while it is [idle](Server::is_idle). By default it wakes for every tic.
    pub sleeps_when_idle: bool,
    /// For the files that the server keeps, and modules on disk.
    pub storage: Arc<dyn Storage>,
    pub clock: Box<dyn Clock>,
    /// The source of challenges, and of the game's randomness. It must be secret on a real network.
    pub seed: [u8; 32],
}

impl Default for Config {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            scripts: Vec::new(),
            game: Choice::Search,
            built_ins: Vec::new(),
            bot_library: None,
            plugins: Vec::new(),
            stores: Arc::new(StoresInMemory::default()),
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
            sleeps_when_idle: false,
            storage: Arc::new(FileSystem),
            clock: Box::new(CountingClock::default()),
            seed: [0; 32],
        }
    }
}

/// Turns arguments into console commands. Each starts at an argument that starts with `+`.
#[doc(alias = "Com_ParseCommandLine")]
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

/// What is wrong with a command line.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Cvar(#[from] CvarError),
    #[error(transparent)]
    Folder(#[from] BadFolder),
    #[error(transparent)]
    Commands(#[from] BufferError),
}

pub(crate) enum Phase {
    /// The start-up files are running. They are shared with clients, so a client's commands are no news.
    Files,
    /// The command line is running. `failure` is that of a map, and ends the server unless a later one starts.
    Commands {
        fallback_map: Option<String>,
        failure: Option<LevelError>,
    },
    Running,
    Ended,
}

impl Phase {
    pub fn is_in_files(&self) -> bool {
        matches!(self, Self::Files)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended)
    }

    pub fn take_failure(&mut self) -> Option<LevelError> {
        if let Self::Commands { failure, .. } = self { failure.take() } else { None }
    }
}

/// A mod's own pk3 is no reason to go without a map.
fn has_maps(content: &SearchPath, storage: &dyn Storage) -> bool {
    let roots = content.roots();
    let has_loose_maps =
        |game: &String| roots.folders().iter().any(|root| storage.is_folder(&root.join(game).join("maps")));
    content.paks().any(|pak| pak.has_folder("maps")) || roots.games.iter().any(has_loose_maps)
}

impl Server {
    /// Reads the settings and the start-up files. The other commands run at the first timeout, which is due
    /// at once.
    #[doc(alias = "Com_Init", alias = "SV_Init")]
    pub fn new(config: Config) -> Result<Self, StartError> {
        let (sets, others) = split_sets(&config.commands);
        let storage = config.storage;
        let mut cvars = engine_cvars();
        // They say where the start-up files are.
        force_all(&mut cvars, &sets)?;
        if config.confined {
            confinement::fix_limits(&mut cvars);
        }
        let home_note =
            default_paths(&mut cvars, &*storage, &config.base_path, config.user_home.as_deref(), &config.xdg);
        // Old browsers hide a server of any protocol but their own, while new ones know both.
        let protocol = if LEGACY_PROTOCOL.get(&cvars) > 0 { LEGACY_PROTOCOL } else { PROTOCOL }.get(&cvars);
        ADVERTISED_PROTOCOL.publish(&mut cvars, protocol);
        let content = Arc::new(config.content.rescan(roots(&cvars)?));
        let bot_library = BotLibrary::new(config.bot_library, config.compiler.clone());
        let finder = Finder {
            kind: ModuleKind::Game,
            built_ins: config.built_ins,
            folder: config.module_folder,
            compiler: config.compiler,
            storage: storage.clone(),
        };
        let mut server = Self {
            settings: Settings::read(&cvars),
            settings_generation: 0,
            machine: Machine::new(cvars, content.clone(), config.clock),
            level: None,
            phase: Phase::Files,
            is_confined: config.confined,
            plugins: Plugins::new(Finder { built_ins: config.plugins, folder: None, ..finder.clone() }),
            deeds: Default::default(),
            endpoints: Default::default(),
            stores: config.stores,
            modules: Modules::new(config.game, finder),
            bot_library,
            ladder: Default::default(),
            maps: config.maps,
            rotation: Default::default(),
            buffer: CommandBuffer::default(),
            pass: Default::default(),
            net: Default::default(),
            relay: Default::default(),
            masters: Default::default(),
            archive: Archive::new(storage.clone(), config.keeps_settings),
            bans: Bans::new(storage.clone()),
            demos: Demos::new(storage.clone()),
            storage,
            profiling: None,
            random: Random::new(config.seed),
            printed: VecDeque::new(),
            events: VecDeque::new(),
            now: Duration::ZERO,
            next_tic: Duration::ZERO,
            sleeps_when_idle: config.sleeps_when_idle,
            last_active: Duration::ZERO,
        };
        for skipped in content.skipped() {
            server.report(Level::Warning, Source::Files, skipped);
        }
        if let Some(note) = home_note {
            server.machine.output().note_once(Source::Files, note);
        }
        if !config.undo {
            server.machine.forgo_undo();
        }
        if config.record {
            server.machine.start_journal();
        }
        server.run_start_up_files(&sets)?;
        for text in others.iter().map(Words::line).chain(config.scripts.iter().map(|script| script.as_bstr())) {
            server.buffer.append(&[text.as_bytes(), b"\n"].concat(), Provenance::OPERATOR)?;
        }
        if server.phase.is_in_files() {
            let fallback_map = if has_maps(&content, &*server.storage) { None } else { config.fallback_map };
            server.phase = Phase::Commands { fallback_map, failure: None };
        }
        server.follow_ban_file();
        Ok(server)
    }

    /// The command line's `sets` then run again, so that they win over the files.
    fn run_start_up_files(&mut self, sets: &[Words]) -> Result<(), CvarError> {
        queue_start_up_files(self, Provenance::OPERATOR);
        self.run_commands();
        let context = self.machine.context(Author::Operator);
        for handle in context.cvars.handles() {
            context.cvars.apply_latched(handle);
        }
        force_all(context.cvars, sets)?;
        for cvar in sets.iter().filter_map(|set| context.cvars.get(set.word(1))) {
            self.archive.choices.note(cvar);
            inert::note_if_inert(cvar, false, context.output);
        }
        Ok(())
    }

    /// Starts the fallback map, if the command line needs a game and has named no map.
    pub(crate) fn start_fallback_map(&mut self) {
        if let (None, Phase::Commands { fallback_map, failure: None }) = (&self.level, &mut self.phase)
            && let Some(map) = fallback_map.take()
        {
            self.change_map(map.as_bytes(), Load::Plain);
        }
    }

    /// Reports that a map could not start. While starting up, that is held back.
    pub(crate) fn report_failed_map(&mut self, cause: LevelError) {
        match (&self.level, &mut self.phase) {
            (None, Phase::Commands { failure: failure @ None, .. }) => *failure = Some(cause),
            _ => self.machine.output().error(Source::Map, cause),
        }
    }

    /// Says now what [`Server::report_failed_map`] has held back, since it does not end the server after all.
    pub(crate) fn release_held_failure(&mut self) {
        if let Some(cause) = self.phase.take_failure() {
            self.machine.output().error(Source::Map, cause);
        }
    }

    /// Leaves the start-up phase once the command line has run, or is waiting.
    pub(crate) fn finish_start_up(&mut self) {
        if self.level.is_none() && self.buffer.has_text_from(Author::Operator) {
            return;
        }
        self.start_fallback_map();
        match (&self.phase, &self.level) {
            (Phase::Commands { failure: Some(_), .. }, None) => return self.quit("Server quit"),
            (Phase::Commands { .. }, None) => self.say("No map is running. Start one with: map NAME"),
            (Phase::Commands { .. }, Some(_)) => {
                self.release_held_failure();
                self.start_kept_plugins();
                let (state, output) = self.machine.state_and_output();
                inert::note_undeclared(&state.cvars, output);
            }
            _ => return,
        }
        self.phase = Phase::Running;
        self.events.push_back(Event::Started);
    }

    /// Tells the players, shuts the game down and gives [`Event::Exit`].
    #[doc(alias = "Com_Quit_f")]
    pub fn quit(&mut self, reason: &str) {
        if self.phase.has_ended() {
            return;
        }
        let outcome = match self.phase.take_failure() {
            Some(cause) if self.level.is_none() => Err(cause),
            _ => Ok(()),
        };
        self.finish_profile();
        self.end_match(reason);
        self.write_archive();
        self.bans.write(self.machine.output());
        self.hand_over_journal();
        self.phase = Phase::Ended;
        self.events.push_back(Event::Exit(outcome));
    }

    /// Leaves the server with no map and no clients.
    #[doc(alias = "SV_Shutdown")]
    pub(crate) fn end_match(&mut self, reason: &str) {
        if self.level.is_none() {
            return;
        }
        self.machine.output().info(Source::Map, format_args!("----- Server Shutdown ({reason}) -----"));
        self.rotation.settle();
        self.demos.end_match(&mut self.machine);
        if self.is_listed() {
            let (state, output) = self.machine.state_and_output();
            self.masters.send_last(&state.cvars, &mut self.net.outbox, output);
        }
        self.dismiss_everyone(reason);
        self.step(Input::Shutdown { restart: false });
        self.step(Input::Unload);
        self.planted_in_rotation().take_back(self.machine.cvars_mut());
        self.drop_games_commands();
        self.level = None;
        RUNNING.publish(self.machine.cvars_mut(), false);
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
