//! What a match starts from.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::marker::PhantomData;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use fragbox_assets::{GamePath, SearchPath};
use fragbox_guest::plugin::PluginModule;
use fragbox_guest::{GameModule, native, text};
use fragbox_mapgen::{ARENA_NAME, MapBuilder, arena};
use fragbox_module::Program;
use fragbox_server::{Choice, Config, Server, StoresInMemory};

use crate::clock::TestClock;
use crate::{Host, Match};

const MAP_NAME: &str = "test";

/// The module, map, files and settings of a match. The map is [`room`] with a spawn point in each quarter,
/// until another is given.
pub struct Setup<G> {
    program: Arc<dyn Program>,
    files: BTreeMap<String, Vec<u8>>,
    /// `None` for the default.
    map: Option<String>,
    commands: Vec<String>,
    seed: u64,
    plugins: Vec<Arc<dyn Program>>,
    stores: Arc<StoresInMemory>,
    unix_time: i32,
    game: PhantomData<G>,
}

impl<G: GameModule> Setup<G> {
    /// Takes what the `module()` of an `export!` gives.
    pub fn new(module: native::Module<G>) -> Self {
        let program = Arc::new(module);
        let files = BTreeMap::new();
        let (plugins, stores, unix_time) = Default::default();
        Self { program, files, map: None, commands: Vec::new(), seed: 0, plugins, stores, unix_time, game: PhantomData }
    }

    /// Plays on this map, under the name `test`, in place of any that was given before.
    pub fn map(self, map: &MapBuilder) -> Self {
        self.file(&format!("maps/{MAP_NAME}.bsp"), map.build()).map_named(MAP_NAME)
    }

    /// Plays on the built-in arena.
    pub fn arena(self) -> Self {
        self.file(&format!("maps/{ARENA_NAME}.bsp"), arena()).map_named(ARENA_NAME)
    }

    /// Plays on a map from [`Setup::content`] or [`Setup::file`].
    pub fn map_named(self, name: &str) -> Self {
        Self { map: Some(name.to_owned()), ..self }
    }

    /// Reads real game data: the folder `game`, such as `baseoa`, under `base_path`.
    pub fn content(self, base_path: impl AsRef<Path>, game: &str) -> Self {
        self.cvar("fs_basepath", base_path.as_ref().display()).cvar("com_basegame", game)
    }

    /// Adds a file to the search path, in place of any that was given under that path.
    pub fn file(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.to_ascii_lowercase(), bytes.as_ref().to_vec());
        self
    }

    /// Sets a cvar before the map loads.
    pub fn cvar(mut self, name: &str, value: impl Display) -> Self {
        self.commands.push(format!("set {name} \"{value}\""));
        self
    }

    /// Loads a plugin with the map, as [`Match::load_plugin`] would.
    pub fn plugin<P: PluginModule>(mut self, plugin: native::Plugin<P>) -> Self {
        self.plugins.push(Arc::new(plugin));
        self
    }

    /// Starts with the stores and the time that another match has come to, as the same server would after a crash.
    pub fn after<H>(self, earlier: &Match<H>) -> Self {
        Self { stores: earlier.host.stores.clone(), unix_time: earlier.host.unix_time.get(), ..self }
    }

    /// Changes the game's randomness.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Loads the map. Panics if it cannot.
    #[track_caller]
    pub fn start(self) -> Match<G> {
        let Some(map) = &self.map else { return self.map(&default_map()).start() };
        let home = tempfile::tempdir().expect("a temporary folder can be made");
        // The budgets for time and log lines would make a test depend on the machine, or lose its output.
        let first = [format!("set fs_homepath \"{}\"", home.path().display()), "set sv_callBudget 0".to_owned()];
        let verb = if self.commands.iter().any(|command| command == "set g_gametype \"2\"") { "spmap" } else { "map" };
        let commands = first.into_iter().chain(self.commands).chain([format!("{verb} {map}")]);
        let content = self.files.into_iter().fold(SearchPath::default(), |content, (path, bytes)| {
            content.with_file(GamePath::new(&path).expect("a file's path is a plain relative one"), bytes)
        });
        let unix_time = Rc::new(Cell::new(self.unix_time));
        let mut config = Config {
            stores: self.stores.clone(),
            clock: Box::new(TestClock { counting: Default::default(), unix_time: unix_time.clone() }),
            commands: commands.map(|command| text::encode(&command).into()).collect(),
            game: Choice::Program(self.program.clone()),
            content: content.clone(),
            ..Config::default()
        };
        config.seed[..8].copy_from_slice(&self.seed.to_le_bytes());
        let server = Server::new(config).expect("the server starts");
        let (now, output, peers, seats, last_words) = Default::default();
        let mut host = Host {
            server,
            stores: self.stores,
            unix_time,
            requests: Vec::new(),
            program: self.program,
            now,
            home,
            files: content,
            peers,
            output,
            seats,
            last_words,
        };
        host.run_pass();
        for plugin in self.plugins {
            host.load_plugin(plugin, true).expect("the plugin loads");
        }
        Match { host, game: PhantomData }
    }
}

/// An empty room to put things in: 2048 square about the origin, with its floor at 0 and its ceiling at 512.
pub fn room() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [1024, 1024, 512]);
    map
}

fn default_map() -> MapBuilder {
    let mut map = room();
    for (x, y) in [(-512, -512), (512, -512), (512, 512), (-512, 512)] {
        map.entity("info_player_deathmatch").at([x, y, 24]);
    }
    map
}
