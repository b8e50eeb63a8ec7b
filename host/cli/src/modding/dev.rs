//! `fragbox dev`: a match that follows the source.

use std::ffi::OsString;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, thread};

use anyhow::{Context, Result, bail};
use bstr::{BString, ByteSlice};
use clap::Args;
use fragbox_kit::{Built, Project, Role, Speed};
use fragbox_native::PlusCommands;
use fragbox_native::log::{self, Level, Source};
use fragbox_server::{Choice, Config};
use fragbox_wasmtime::{Runtime, Worker};

use super::assets;
use super::builder::{Builder, plugin_order, shortened};
use super::window::Window;
use crate::runner::{Attachment, Inbox, Match};

/// The user's own `+set`s come after these. The game's log would scroll a compile error away.
const SETTINGS: [&str; 6] = [
    "set net_ip 127.0.0.1",
    "set sv_pure 0",
    "set sv_floodProtect 0",
    "set bot_minplayers 4",
    "set fraglimit 0",
    "set g_logEcho 0",
];
/// What a client must share with the match, to find the same files.
const CLIENT_CVARS: [&str; 3] = ["fs_homepath", "fs_basepath", "com_basegame"];

#[derive(Args)]
pub struct Options {
    /// Join the match with fragbox-client, which takes in the mod's cgame and assets at every save too
    #[arg(long)]
    play: bool,
    /// Compile as for shipping, so that `profile` gives true figures. A save then takes seconds
    #[arg(long)]
    release: bool,
    /// The game to run a plugin or a cgame on, as for `serve` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
    #[command(flatten)]
    pub log: log::Options,
    #[command(flatten)]
    plus: PlusCommands,
}

pub fn run(options: Options, worker: Worker) -> Result<ExitCode> {
    let commands = options.plus.lines()?;
    let project = Project::find()?;
    let name = project.name()?.to_owned();
    let (speed, runtime) = match options.release {
        true => (Speed::Module, fragbox_native::runtime(Some(worker))?),
        false => (Speed::Build, Runtime::baseline()?),
    };
    let home = home_for(&project, &name).context("can't make the match's folder")?;
    let assets = project.assets();
    let mut builder = Builder::new(project, speed)?;
    let modules = builder.first_build();
    let file_of = |role| modules.iter().find(|module| module.role == role).map(|module| module.file.clone());
    let game = match (file_of(Role::Game), options.game) {
        (Some(_), Some(_)) => bail!("{name} has a game of its own, so it cannot run on the one that --game names"),
        (Some(own), None) => Choice::Named(shortened(&own)),
        (None, other) => other.map_or(Choice::Search, Choice::Named),
    };
    let cgame = file_of(Role::Cgame);

    let folders = [b"+set".as_slice(), b"fs_homepath", home.as_os_str().as_encoded_bytes()];
    let settings = SETTINGS.map(BString::from).into_iter().chain([format!("set fs_game {name}").into()]);
    let config = Config {
        commands: settings.chain(fragbox_server::plus_commands(folders)).chain(commands).collect(),
        game,
        keeps_settings: false,
        ..fragbox_native::config(runtime)?
    };
    let mut running = Match::new(config, Inbox::new()?, None)?;
    let control = running.control();
    thread::spawn(move || builder.follow(&control));
    assets::follow(&assets, running.control())?;
    running.attach(LoadPlugins(modules));
    running.attach(Welcome { name, cgame, assets, play: options.play, window: None });
    crate::serve::run_in_foreground(running)
}

/// A home path whose game folder shows the mod's assets as they are.
fn home_for(project: &Project, name: &str) -> std::io::Result<PathBuf> {
    let home = project.target().join("fragbox");
    let link = home.join(name).join("assets.pk3dir");
    fs::create_dir_all(home.join(name))?;
    // The mod's folder may have moved.
    _ = fs::remove_file(&link);
    std::os::unix::fs::symlink(project.assets(), link)?;
    Ok(home)
}

/// Loads a project's plugins after those of the command line, whose services they may need.
struct LoadPlugins(Vec<Built>);

impl Attachment for LoadPlugins {
    fn started(&mut self, running: &mut Match) -> Result<()> {
        for module in &self.0 {
            if let Role::Plugin(name) = &module.role {
                let prepared = running.server.plugin_job(plugin_order(name, &module.file)).run();
                // A refusal is logged, and a save may mend it.
                _ = running.server.load_plugin(running.now(), prepared);
            }
        }
        Ok(())
    }
}

/// Says how to join, or starts a client that lasts as long as the match.
struct Welcome {
    name: String,
    cgame: Option<PathBuf>,
    assets: PathBuf,
    play: bool,
    window: Option<Window>,
}

impl Welcome {
    fn client_arguments(&self, running: &Match) -> Result<Vec<OsString>> {
        let mut address = running.addresses().next().context("the match has no socket")?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let mut arguments: Vec<OsString> = vec!["--watch-assets".into(), self.assets.clone().into()];
        if let Some(cgame) = &self.cgame {
            arguments.extend(["--watch".into(), "--cgame".into(), cgame.into()]);
        }
        for name in CLIENT_CVARS {
            arguments.extend(["+set".into(), name.into(), running.server.cvar(name).to_os_str_lossy().into()]);
        }
        Ok(arguments.into_iter().chain(["+connect".into(), address.to_string().into()]).collect())
    }
}

impl Attachment for Welcome {
    fn started(&mut self, running: &mut Match) -> Result<()> {
        let arguments = self.client_arguments(running)?;
        let words = arguments.iter().map(|word| word.to_string_lossy());
        let line = shlex::try_join(words.collect::<Vec<_>>().iter().map(AsRef::as_ref))?;
        running.server.say(format_args!(include_str!("welcome.txt"), name = self.name, client = line));
        if self.play {
            match Window::open(&arguments, running.control()) {
                Ok(window) => self.window = Some(window),
                Err(error) => running.server.report(Level::Error, Source::Host, format_args!("dev: {error:#}")),
            }
        }
        Ok(())
    }
}
