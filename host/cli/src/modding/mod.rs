//! The commands for a mod's author.

mod builder;
mod dev;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Subcommand, ValueEnum};
use fragbox_kit::toolchain::Toolchain;
use fragbox_kit::{Built, Modules, Project, SDK_FOLDER, Side};
use fragbox_native::terminal::show;
use fragbox_wasmtime::Worker;

#[derive(Subcommand)]
pub enum Command {
    /// Make a folder with a working mod and its tests
    New {
        /// The folder, whose last part names the mod: a to z, digits, - and _
        name: PathBuf,
        /// Add a client side, for fragbox-client
        #[arg(long)]
        cgame: bool,
    },
    /// Serve the mod in this folder with bots, and swap it in at every save
    Dev(dev::Options),
    /// Build the mod in this folder, and write NAME.pk3 with its modules and assets
    Pack,
    /// Build the mod in this folder, and write each module as NAME.wasm, for `swap`
    Build {
        /// Where to write them [default: target/mods]
        #[arg(long, value_name = "FOLDER")]
        output: Option<PathBuf>,
        /// Further arguments for `cargo build`
        #[arg(last = true, value_name = "ARGUMENT")]
        cargo: Vec<String>,
    },
    /// Write the sources of the Rust SDK, as `new` puts them in a mod
    Sdk {
        /// A folder that does not exist yet
        #[arg(default_value = SDK_FOLDER)]
        folder: PathBuf,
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
        Command::Pack => pack()?,
        Command::Build { output, cargo } => build(output, &cargo)?,
        Command::Sdk { folder } => {
            fragbox_kit::write_folder(&folder, fragbox_bundle::SDK)?;
            format!("Wrote {}\n", folder.display())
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

fn pack() -> Result<String> {
    let project = Project::find()?;
    let name = project.name()?;
    let Modules { game, cgame } = Modules::of(project.build_all(&[])?)?;
    let sides = [("vm/qagame.wasm", game), ("vm/cgame.wasm", cgame)];
    let modules = sides.iter().filter_map(|(path, module)| Some(shippable(module.as_ref()?).map(|wasm| (*path, wasm))));
    let modules: Vec<_> = modules.collect::<Result<_>>()?;
    let paths = modules.iter().map(|(path, _)| *path).collect::<Vec<_>>().join(", ");
    let pack = fragbox_kit::pack(modules, &project.assets())?;
    replace(&project.folder().join(format!("{name}.pk3")), &pack.bytes)?;
    let size = pack.bytes.len().div_ceil(1024);
    let assets = pack.assets;
    Ok(format!(include_str!("packed.txt"), name = name, size = size, paths = paths, assets = assets))
}

fn build(output: Option<PathBuf>, cargo: &[String]) -> Result<String> {
    let project = Project::find()?;
    let folder = output.unwrap_or_else(|| project.target().join("mods"));
    let write = |module: &Built| {
        let file = folder.join(format!("{}.wasm", module.name));
        fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        replace(&file, &shippable(module)?)?;
        Ok(format!("Wrote {}\n", file.display()))
    };
    project.build_all(cargo)?.iter().map(write).collect()
}

/// A server may be reading the file, so it never sees half of one.
fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let draft = file.with_added_extension("part");
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, file)).with_context(|| file.display().to_string())
}
