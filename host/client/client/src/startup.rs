//! From a command line to a client.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::cgame::Catcher;
use fragbox_assets::SearchPath;
use fragbox_console::Cvars;
use fragbox_module::{Compiler, Program};
use fragbox_protocol::Words;
use fragbox_sandbox::disk::Disk;
use fragbox_sandbox::setup::{XdgFolders, default_paths, engine_cvars, force_all, roots, split_sets};
use fragbox_sandbox::{Clock, CountingClock, Limits};

use crate::cgame::Cgame;
use crate::content::Library;
use crate::host::Host;
use crate::identity::Identity;
use crate::mixer::Mixer;
use crate::settings::ENGINE_CVARS;
use crate::{Client, Screen, Speakers};

/// Which cgame runs.
#[derive(Clone)]
pub enum CgameChoice {
    /// The server's, or else the built-in one.
    Search,
    /// A path on disk or in the search path.
    Named(PathBuf),
    /// One that is ready to run.
    Program(Arc<dyn Program>),
}

/// All that a client starts from. The default has no cgame, no files and no folder to write in.
pub struct Config {
    /// Console commands. Each `set` also runs ahead of the start-up files.
    pub commands: Vec<BString>,
    pub cgame: CgameChoice,
    pub built_in: &'static [u8],
    /// It must take cgames. Without one, only [`CgameChoice::Program`] can run.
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
    pub clock: Box<dyn Clock>,
    /// It must be secret on a real network.
    pub seed: [u8; 32],
}

impl Default for Config {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            cgame: CgameChoice::Search,
            built_in: &[],
            compiler: None,
            content: SearchPath::default(),
            furnish: |content| content,
            base_path: PathBuf::new(),
            user_home: None,
            xdg: XdgFolders::default(),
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
    pub fn new(config: Config) -> Result<Self, String> {
        let (sets, commands) = split_sets(&config.commands);
        let mut cvars = engine_cvars(ENGINE_CVARS);
        force_all(&mut cvars, &sets)?;
        let home_note = default_paths(&mut cvars, &config.base_path, config.user_home.as_deref(), &config.xdg);
        let library = Library::new(config.content.rescan(roots(&cvars)?), config.furnish);
        let mut client = Client::new(cvars, library, config);
        for skipped in client.host.disk.content.skipped() {
            client.host.output.line(skipped);
        }
        if let Some(note) = home_note {
            client.say(format_args!("note: {note}"));
        }
        match client.archive.open(&client.host.disk.content.roots().home) {
            Ok(text) => client.handle_console(&text),
            Err(warning) => client.say(format_args!("warning: {warning}")),
        }
        if client.host.disk.content.find(&"autoexec.cfg".parse().expect("it is a path")).is_some() {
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
        self.commands.iter().for_each(|words| client.handle_console(words.line()));
        (client.host.screen, client.host.mixer) = (devices.screen, Mixer::new(devices.speakers));
        client.use_content(client.library.installed());
        self.client
    }
}

fn is_destination(command: &Words) -> bool {
    ["connect", "demo", "map", "devmap"].iter().any(|verb| command.word(0).eq_ignore_ascii_case(verb.as_bytes()))
}

impl Client {
    fn new(cvars: Cvars, library: Library, config: Config) -> Self {
        let content = library.installed().all;
        let host = Host {
            limits: Limits::read(&cvars),
            cvars,
            buffer: Default::default(),
            output: Default::default(),
            usage: Default::default(),
            secrets: Default::default(),
            disk: Disk::new(Arc::new(content.clone())),
            content,
            clock: config.clock,
            screen: Box::new(NoScreen),
            mixer: Mixer::new(None),
            input: Default::default(),
            catcher: Catcher::empty(),
            feed: Default::default(),
            for_server: Vec::new(),
            held: Default::default(),
            call: Default::default(),
        };
        Self {
            host,
            cgame: Cgame::new(config.cgame, config.built_in, config.compiler),
            identity: Identity::new(config.seed, library.home()),
            library,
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
