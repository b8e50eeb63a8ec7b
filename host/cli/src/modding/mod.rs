//! The commands for a mod's author.

mod assets;
mod builder;
mod dev;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Subcommand, ValueEnum};
use fragbox_kit::toolchain::Toolchain;
use fragbox_kit::{Built, Edits, Modules, Project, SDK_FOLDER, Side, replace_file};
use fragbox_native::terminal::show;
use fragbox_wasmtime::Worker;

#[derive(Subcommand)]
pub enum Command {
    /// Make a folder with a working mod and its tests
    New {
        /// The folder, whose last part names the mod: a to z, digits, - and _
        name: PathBuf,
        /// Add a client side for fragbox-client, and a crate that both sides share
        #[arg(long)]
        cgame: bool,
    },
    /// Serve the mod in this folder with bots, and swap it in at every save
    Dev(dev::Options),
    /// Build the mod in this folder, and write NAME.pk3 with its modules and assets
    Pack {
        /// Write the server's module beside the pk3, so that clients do not download it
        #[arg(long)]
        split: bool,
    },
    /// Build the mod in this folder, and write each module as NAME.wasm, for `swap`
    Build {
        /// Where to write them [default: target/mods]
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
    /// Print the C header for one side of the module ABI
    Header { side: HeaderSide },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum HeaderSide {
    Game,
    Cgame,
}

pub fn run(command: Command, worker: Worker) -> Result<ExitCode> {
    let news = match command {
        Command::Dev(options) => return dev::run(options, worker),
        Command::New { name, cgame } => new(&name, cgame)?,
        Command::Pack { split } => pack(split)?,
        Command::Build { output, cargo } => build(output, &cargo)?,
        Command::Sdk { folder, set_edits_aside } => {
            let edits = if set_edits_aside { Edits::SetAside } else { Edits::Refuse };
            fragbox_kit::write_sdk(&folder, fragbox_bundle::SDK, edits)?.to_string()
        }
        Command::Header { side: HeaderSide::Game } => fragbox_kit::c_header(Side::Game),
        Command::Header { side: HeaderSide::Cgame } => fragbox_kit::c_header(Side::Cgame),
    };
    show(news.as_bytes());
    Ok(ExitCode::SUCCESS)
}

fn new(folder: &Path, with_cgame: bool) -> Result<String> {
    fragbox_kit::create_mod(folder, with_cgame, fragbox_bundle::SDK)?;
    let lack = Toolchain::find(folder).err().map(|advice| format!("\n`fragbox dev` cannot work yet: {advice}.\n"));
    Ok(format!(include_str!("made.txt"), folder = shlex::try_quote(&folder.to_string_lossy())?)
        + &lack.unwrap_or_default())
}

/// Checks that a module would load, so that its author hears of a refusal before an operator does.
fn shippable(module: &Built) -> Result<Vec<u8>> {
    let wasm = module.slim()?;
    match fragbox_wasmtime::inspect(&wasm).refusal {
        Some(refusal) => bail!("{} would not load: {refusal}", module.name),
        None => Ok(wasm),
    }
}

fn pack(split: bool) -> Result<String> {
    let project = Project::find()?;
    let name = project.name()?;
    let Modules { game, cgame } = Modules::of(project.build_all(&[])?)?;
    let mut news = String::new();
    let mut packed = Vec::new();
    let mut files = vec![format!("{name}.pk3")];
    for (path, module, is_apart) in [("vm/qagame.wasm", game, split), ("vm/cgame.wasm", cgame, false)] {
        let Some(module) = module else { continue };
        if is_apart {
            replace_file(&project.folder().join(path), &shippable(&module)?)?;
            news += &format!("Wrote {path}, which clients cannot download\n");
            files.push(path.to_owned());
        } else {
            packed.push((path, shippable(&module)?));
        }
    }
    let paths: String = packed.iter().map(|(path, _)| format!("{path}, ")).collect();
    let pack = fragbox_kit::pack(packed, &project.assets())?;
    replace_file(&project.folder().join(&files[0]), &pack.bytes)?;
    news += &format!("Wrote {} ({} KiB): {paths}assets: {}\n", files[0], pack.bytes.len().div_ceil(1024), pack.assets);
    Ok(news + &format!(include_str!("packed.txt"), name = name, files = files.join(" and ")))
}

fn build(output: Option<PathBuf>, cargo: &[String]) -> Result<String> {
    let project = Project::find()?;
    let folder = output.unwrap_or_else(|| project.target().join("mods"));
    let write = |module: &Built| {
        let file = folder.join(format!("{}.wasm", module.name));
        replace_file(&file, &shippable(module)?)?;
        Ok(format!("Wrote {}\n", file.display()))
    };
    project.build_all(cargo)?.iter().map(write).collect()
}
