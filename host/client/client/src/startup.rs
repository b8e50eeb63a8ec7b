//! From a command line to a client.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::cgame::Catcher;
use fragbox_assets::SearchPath;
use fragbox_console::{Cvars, ModuleName, Source};
use fragbox_hosting::setup::{XdgFolders, default_paths, force_all, roots, split_sets};
use fragbox_hosting::{Account, BuiltIn, Choice, Clock, CountingClock, Finder, ModuleKind};
use fragbox_module::{Compiler, ModuleHash};
use fragbox_protocol::Words;
use fragbox_sandbox::{Limits, Rights};
use fragbox_storage::{FileSystem, Storage};

use crate::cgame::Cgame;
use crate::content::ContentScanner;
use crate::host::Host;
use crate::identity::Identity;
use crate::mixer::Mixer;
use crate::{Client, Screen, Speakers, StartError, settings};

/// The name by which `swap` knows the cgame inside the program.
const BUILT_IN_NAME: &str = "baseq3";

/// All that a client starts from. The default has no cgame, no files and no folder to write in.
pub struct Config {
    /// Console commands. Each `set` also runs ahead of the start-up files.
    pub commands: Vec<BString>,
    pub cgame: Choice,
    /// The cgame that runs when a server has none to offer.
    pub built_in: &'static [u8],
    /// It must take cgames. Without one, only [`Choice::Program`] can run.
    pub compiler: Option<Arc<dyn Compiler>>,
    /// Its files in memory stand behind all that is found on disk.
    pub content: SearchPath,
    /// Adds stand-ins for what a search path lacks.
    pub furnish: fn(SearchPath) -> SearchPath,
    /// `fs_basepath`, unless it is set.
    pub base_path: PathBuf,
    /// The user's home, under which `fs_homepath` lies unless it is set.
    pub user_home: Option<PathBuf>,
    /// Where current ioquake3 may have put the home instead.
    pub xdg: XdgFolders,
    /// For the configuration, the player's key, demos, downloads and cgames on disk.
    pub storage: Arc<dyn Storage>,
    pub clock: Box<dyn Clock>,
    /// It must be secret on a real network.
    pub seed: [u8; 32],
}

impl Default for Config {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            cgame: Choice::Search,
            built_in: &[],
            compiler: None,
            content: SearchPath::default(),
            furnish: |content| content,
            base_path: PathBuf::new(),
            user_home: None,
            xdg: XdgFolders::default(),
            storage: Arc::new(FileSystem),
            clock: Box::new(CountingClock::default()),
            seed: [0; 32],
        }
    }
}

/// What a client draws and plays on.
pub struct Devices {
    pub screen: Box<dyn Screen>,
    /// `None` for silence.
    pub speakers: Option<Box<dyn Speakers>>,
}

/// A client whose settings have been read, so that its devices can be opened.
pub struct Setup {
    client: Client,
    commands: Vec<Words>,
}

/// Stands in until there is a window.
struct NoScreen;

impl Screen for NoScreen {
    fn size(&self) -> [u32; 2] {
        [0; 2]
    }
}

impl Setup {
    /// Runs the saved configuration and `autoexec.cfg`.
    pub fn new(config: Config) -> Result<Self, StartError> {
        let (sets, commands) = split_sets(&config.commands);
        let mut cvars = settings::engine_cvars();
        force_all(&mut cvars, &sets)?;
        let home_note =
            default_paths(&mut cvars, &*config.storage, &config.base_path, config.user_home.as_deref(), &config.xdg);
        let scanner = ContentScanner::new(config.content.rescan(roots(&cvars)?), config.furnish);
        let mut client = Client::new(cvars, scanner, config);
        for skipped in client.host.account.disk.content.skipped() {
            client.host.output.report(crate::Level::Warning, Source::Files, skipped);
        }
        if let Some(note) = home_note {
            client.host.output.note_once(Source::Files, note);
        }
        match client.archive.open(&*client.storage, &client.host.account.disk.content.roots().home) {
            Ok(text) => client.handle_console(&text),
            Err(warning) => client.host.output.warn(Source::Files, warning),
        }
        if client.host.account.disk.content.find(&"autoexec.cfg".parse().expect("it is a path")).is_some() {
            client.handle_console(b"execq autoexec.cfg");
        }
        client.run_commands();
        force_all(&mut client.host.cvars, &sets)?;
        Ok(Self { client, commands })
    }

    /// A cvar's value; 0 if there is no such cvar.
    pub fn number(&self, name: &str) -> f32 {
        self.client.number(name)
    }

    /// Whether the command line asks for a server, a demo or a map.
    pub fn has_destination(&self) -> bool {
        self.commands.iter().any(is_destination)
    }

    /// The command line runs at the first tic. What follows its `connect`, `demo` or `map` waits for the game.
    pub fn start(mut self, devices: Devices) -> Client {
        let at_once = self.commands.iter().position(is_destination).map_or(self.commands.len(), |at| at + 1);
        let client = &mut self.client;
        client.after_entering = self.commands.drain(at_once..).map(|words| words.line().into()).collect();
        for words in &self.commands {
            client.handle_console(words.line());
        }
        client.host.screen = devices.screen;
        client.host.mixer = Mixer::new(devices.speakers);
        client.use_content(client.scanner.installed());
        self.client
    }
}

fn is_destination(command: &Words) -> bool {
    ["connect", "demo", "map", "devmap"].iter().any(|verb| command.word(0).eq_ignore_ascii_case(verb.as_bytes()))
}

impl Client {
    fn new(cvars: Cvars, scanner: ContentScanner, config: Config) -> Self {
        let content = scanner.installed().all;
        let host = Host {
            account: Account::new(Rights::usual(ModuleName::CGAME), Limits::read(&cvars), Arc::new(content.clone())),
            cvars,
            buffer: Default::default(),
            output: Default::default(),
            tape: Default::default(),
            secrets: Default::default(),
            content,
            clock: config.clock,
            screen: Box::new(NoScreen),
            mixer: Mixer::new(None),
            input: Default::default(),
            catcher: Catcher::empty(),
            feed: Default::default(),
            for_server: Vec::new(),
            resources: Default::default(),
            call: Default::default(),
        };
        let built_in = BuiltIn { name: BUILT_IN_NAME, source: config.built_in, hash: ModuleHash::of(config.built_in) };
        let finder = Finder {
            kind: ModuleKind::Cgame,
            built_ins: vec![built_in],
            folder: None,
            compiler: config.compiler,
            storage: config.storage.clone(),
        };
        Self {
            host,
            cgame: Cgame::new(config.cgame, finder),
            identity: Identity::new(config.seed, &*config.storage, scanner.home()),
            storage: config.storage,
            scanner,
            link: None,
            is_local: false,
            console: Default::default(),
            archive: Default::default(),
            after_entering: Vec::new(),
            screenshot: None,
            events: VecDeque::new(),
            outbox: VecDeque::new(),
            now: Duration::ZERO,
            last_tic: Duration::ZERO,
        }
    }
}
