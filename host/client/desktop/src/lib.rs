//! The `fragbox-client` binary: the window, sound card, socket and threads around a client.

mod app;
mod audio;
mod keymap;
mod local;
mod offscreen;
mod remote;
mod screen;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use fragbox_client::{Choice, Config, Setup};
use fragbox_native::{PlusCommands, log, options_first};
use fragbox_wasmtime::{Runtime, Worker};

use crate::app::Machine;

const BUILT_IN_CGAME: &[u8] = include_bytes!(env!("FRAGBOX_CGAME_WASM"));

/// A Quake III client whose cgame is WebAssembly.
///
/// Give it +connect ADDRESS, +demo NAME or +map NAME. The key under Escape opens its console.
#[derive(Parser)]
#[command(name = "fragbox-client", version)]
struct Options {
    /// Open no window: save one picture of the game as a PNG, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// When to take that picture, counting from the first frame in the game
    #[arg(long, value_name = "SECONDS", requires = "screenshot", value_parser = seconds, default_value = "0")]
    after: Duration,
    /// The cgame, in place of the server's: a path on disk or in the search path, or baseq3 for the built-in one
    #[arg(long, value_name = "FILE")]
    cgame: Option<PathBuf>,
    /// Swap the cgame in whenever its file changes, by way of the quick compiler
    #[arg(long, requires = "cgame")]
    watch: bool,
    /// Reload the images, models and sounds whenever a file under this folder changes
    #[arg(long, value_name = "FOLDER")]
    watch_assets: Option<PathBuf>,
    #[command(flatten)]
    log: log::Options,
    #[command(flatten)]
    plus: PlusCommands,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// The whole program.
pub fn run() -> ExitCode {
    let worker = Worker::enlist();
    let with_values = ["--screenshot", "--after", "--cgame", "--watch-assets", "--log-format"];
    let options = Options::parse_from(options_first(std::env::args_os().collect(), &with_values));
    log::start(&options.log);
    match play(options, worker) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => log::fail("fragbox-client", &error),
    }
}

fn play(options: Options, worker: Worker) -> Result<()> {
    let runtime = fragbox_native::runtime(Some(worker))?;
    let machine = fragbox_native::config(runtime.clone())?;
    let compiler = if options.watch { Runtime::baseline()? } else { runtime.clone() };
    let config = Config {
        commands: options.plus.lines()?,
        cgame: options.cgame.clone().map_or(Choice::Search, Choice::Named),
        built_in: BUILT_IN_CGAME,
        compiler: Some(Arc::new(compiler.for_cgames())),
        content: machine.content,
        furnish: fragbox_artgen::add_to,
        base_path: machine.base_path,
        user_home: machine.user_home,
        xdg: machine.xdg,
        clock: machine.clock,
        seed: machine.seed,
        storage: machine.storage,
    };
    let setup = Setup::new(config)?;
    let watched = if options.watch { options.cgame } else { None };
    let machine = Machine { runtime, watched, assets: options.watch_assets };
    match options.screenshot {
        Some(file) => offscreen::run(setup, machine, &file, options.after),
        None => window::run(setup, machine),
    }
}
