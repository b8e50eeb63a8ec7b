//! The commands for the author of a mod or a plugin.

mod assets;
mod builder;
mod dev;
mod shipping;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use fragbox_kit::toolchain::Toolchain;
use fragbox_kit::{Edits, SDK_FOLDER, Side, Template};
use fragbox_native::terminal::show;
use fragbox_wasmtime::Worker;

#[derive(Subcommand)]
pub enum Command {
    /// Make a folder with a working mod or plugin, and its tests
    New {
        /// The folder, whose last part names it: a to z, digits, - and _
        name: PathBuf,
        /// Add a client side for fragbox-client, and a crate that both sides share
        #[arg(long)]
        cgame: bool,
        /// Make a plugin, which runs beside any game
        #[arg(long, conflicts_with = "cgame")]
        plugin: bool,
    },
    /// Serve the mod or plugin in this folder with bots, and swap it in at every save
    Dev(dev::Options),
    /// Build the mod or plugin in this folder, and write NAME.pk3 with its modules and assets
    Pack {
        /// Write the server's modules beside the pk3, so that clients do not download them
        #[arg(long)]
        split: bool,
    },
    /// Build it, and write each module as NAME.wasm, for `swap` or `plugin load`
    Build {
        /// Where to write them [default: target/mods, or target/plugins]
        #[arg(long, value_name = "FOLDER")]
        output: Option<PathBuf>,
        /// Further arguments for `cargo build`
        #[arg(last = true, value_name = "ARGUMENT")]
        cargo: Vec<String>,
    },
    /// Write the sources of the Rust SDK, or upgrade a mod's copy of them
    Sdk {
        /// A new folder, or one that holds an SDK
        #[arg(default_value = SDK_FOLDER)]
        folder: PathBuf,
        /// Upgrade even if you have edited its files, after copying those to FOLDER-edits
        #[arg(long)]
        set_edits_aside: bool,
    },
    /// Print the C header for one kind of module
    Header { side: HeaderSide },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum HeaderSide {
    Game,
    Cgame,
    Plugin,
}

pub fn run(command: Command, worker: Worker) -> Result<ExitCode> {
    let news = match command {
        Command::Dev(options) => return dev::run(options, worker),
        Command::New { name, plugin: true, .. } => new(&name, Template::Plugin)?,
        Command::New { name, cgame: true, .. } => new(&name, Template::GameAndCgame)?,
        Command::New { name, .. } => new(&name, Template::Game)?,
        Command::Pack { split } => shipping::pack(split)?,
        Command::Build { output, cargo } => shipping::build(output, &cargo)?,
        Command::Sdk { folder, set_edits_aside } => {
            let edits = if set_edits_aside { Edits::SetAside } else { Edits::Refuse };
            fragbox_kit::write_sdk(&folder, fragbox_bundle::SDK, edits)?.to_string()
        }
        Command::Header { side: HeaderSide::Game } => fragbox_kit::c_header(Side::Game),
        Command::Header { side: HeaderSide::Cgame } => fragbox_kit::c_header(Side::Cgame),
        Command::Header { side: HeaderSide::Plugin } => fragbox_kit::c_header(Side::Plugin),
    };
    show(news.as_bytes());
    Ok(ExitCode::SUCCESS)
}

fn new(folder: &Path, template: Template) -> Result<String> {
    fragbox_kit::create_project(folder, template, fragbox_bundle::SDK)?;
    let lack = Toolchain::find(folder).err().map(|advice| format!("\n`fragbox dev` cannot work yet: {advice}.\n"));
    Ok(format!(include_str!("made.txt"), folder = shlex::try_quote(&folder.to_string_lossy())?)
        + &lack.unwrap_or_default())
}
