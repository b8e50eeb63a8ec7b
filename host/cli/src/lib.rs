//! The `fragbox` binary: the sockets, signals, threads and files around a match.

mod agones;
mod arguments;
mod board;
mod bounded;
mod console;
mod host;
mod http;
mod manual;
mod modding;
mod paths;
mod prompt;
mod recorder;
mod replay;
mod runner;
mod serve;
mod signals;
mod sockets;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use arguments::Command;
use fragbox_hosting::{module_in, read_module_file};
use fragbox_native::terminal::show;
use fragbox_native::{BUILT_INS, PLUGINS, log, runtime, shipped_mods};
use fragbox_storage::FileSystem;
use fragbox_wasmtime::{Side, Worker};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The whole program.
pub fn run() -> ExitCode {
    fragbox_kit::stand_in_for_rustc();
    let worker = Worker::enlist();
    return_large_blocks_when_freed();
    let command = Command::from_environment();
    if let Some(options) = command.log_options() {
        log::start(options);
    }
    let outcome = match command {
        Command::Serve(options) => runtime(Some(worker)).and_then(|runtime| serve::serve(options, runtime)),
        Command::Host(options) => host::host(options, || runtime(Some(worker))),
        Command::Replay(options) => runtime(Some(worker)).and_then(|runtime| replay::replay(options, &runtime)),
        Command::Modding(command) => modding::run(command, worker),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual => manual::page(),
        Command::Inspect { file } => inspect(&file),
        Command::Translate { input, output, cgame } => translate(&input, &output, cgame),
        Command::Plugins { folder } => shipped_plugins(folder.as_deref()),
        Command::Arena { file } => write_arena(&file),
    };
    outcome.unwrap_or_else(|error| log::fail("fragbox", &error))
}

/// Once glibc has seen a map's file freed, it would keep blocks up to that size for itself.
#[allow(unsafe_code)]
fn return_large_blocks_when_freed() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes two numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
}

/// The usual limit is 1,024. A match holds about eight, and each of the listener's downloads two.
fn allow_many_descriptors() {
    let most = getrlimit(Resource::Nofile).maximum;
    _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
}

/// A file, or the name of a module that comes with fragbox.
fn read_named_module(name: &Path) -> Result<fragbox_module::Source> {
    if !name.is_file() {
        if let Some(built_in) = BUILT_INS.iter().find(|it| name == Path::new(it.name)) {
            return Ok(built_in.source.into());
        }
        if let Some(file) = shipped_mods().and_then(|folder| module_in(&FileSystem, &folder, name)) {
            return Ok(read_module_file(&FileSystem, &file)?.source);
        }
        if let Some(plugin) = PLUGINS.iter().find(|it| name == Path::new(it.name)) {
            return Ok(plugin.source.into());
        }
    }
    Ok(read_module_file(&FileSystem, name)?.source)
}

fn inspect(file: &Path) -> Result<ExitCode> {
    let inspection = fragbox_wasmtime::inspect(&read_named_module(file)?);
    show(format!("{}\n", inspection.to_string().trim_end()).as_bytes());
    Ok(if inspection.refusal.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn translate(input: &Path, output: &Path, cgame: bool) -> Result<ExitCode> {
    let source = read_module_file(&FileSystem, input)?.source;
    let wasm = fragbox_wasmtime::translate(&source, cgame.then_some(Side::Cgame));
    let wasm = wasm.with_context(|| input.display().to_string())?;
    std::fs::write(output, wasm).with_context(|| output.display().to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn shipped_plugins(folder: Option<&Path>) -> Result<ExitCode> {
    for plugin in PLUGINS {
        if let Some(folder) = folder {
            let file = folder.join(plugin.name).with_extension("wasm");
            fragbox_kit::replace_file(&file, plugin.source)?;
        } else {
            let about = fragbox_wasmtime::inspect(plugin.source).info.manifest.unwrap_or_default().about;
            show(format!("{:10}{about}\n", plugin.name).as_bytes());
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_arena(file: &Path) -> Result<ExitCode> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    std::fs::write(file, fragbox_mapgen::arena_pk3()).with_context(|| file.display().to_string())?;
    show(format!("Wrote {}. It belongs in a client's baseq3 or baseoa folder.\n", file.display()).as_bytes());
    Ok(ExitCode::SUCCESS)
}
