//! The `fragbox` binary: the sockets, clocks, signals, threads and files around a match.

mod agones;
mod arguments;
mod board;
mod bounded;
mod clock;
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
mod terminal;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use arguments::Command;
pub use arguments::{PlusCommands, options_first};
use fragbox_assets::{GamePath, SearchPath};
use fragbox_mapgen::{ARENA_NAME, ARENA_PAK_NAME};
use fragbox_module::ModuleHash;
use fragbox_sandbox::setup::{XdgFolders, read_module_on_disk};
use fragbox_server::{BuiltIn, Config};
use fragbox_wasmtime::{Runtime, Side, Worker};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
pub use terminal::{printable, read_lines, show};
pub use watch::watch_file;

macro_rules! built_in {
    ($name:literal, $path:expr) => {
        BuiltIn {
            name: $name,
            source: include_bytes!($path),
            hash: ModuleHash(*include_bytes!(concat!($path, ".hash"))),
        }
    };
}

/// The modules that ship in the binary. The first is the game.
pub const BUILT_INS: [BuiltIn; 2] =
    [built_in!("baseq3", env!("FRAGBOX_BASEQ3_WASM")), built_in!("instagib", env!("FRAGBOX_INSTAGIB_WASM"))];

/// The whole program.
pub fn run() -> ExitCode {
    fragbox_kit::stand_in_for_rustc();
    let worker = Worker::enlist();
    return_large_blocks_when_freed();
    let outcome = match Command::from_environment() {
        Command::Serve(options) => runtime(Some(worker)).and_then(|runtime| serve::serve(options, runtime)),
        Command::Host(options) => host::host(options, || runtime(Some(worker))),
        Command::Replay(options) => runtime(Some(worker)).and_then(|runtime| replay::replay(options, &runtime)),
        Command::Modding(command) => modding::run(command, worker),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual => manual::page(),
        Command::Inspect { file } => inspect(&file),
        Command::Translate { input, output, cgame } => translate(&input, &output, cgame),
        Command::Arena { file } => write_arena(&file),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("fragbox: {}", String::from_utf8_lossy(&printable(format!("{error:#}").as_bytes())));
        ExitCode::FAILURE
    })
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

/// A compiler whose cache is in the user's cache folder, where no module can write.
pub fn runtime(worker: Option<Worker>) -> Result<Runtime> {
    Runtime::new(dirs::cache_dir().map(|cache| cache.join("fragbox").join("modules")), worker)
        .map_err(|cause| anyhow!(cause))
}

/// What a match on this machine starts from: the built-in modules and arena, real clocks and a secret seed.
pub fn config(runtime: Runtime) -> Result<Config> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    let beside_binary = std::env::current_exe().ok().and_then(|binary| Some(binary.parent()?.to_owned()));
    let has_game = |folder: &PathBuf| ["baseq3", "baseoa"].iter().any(|game| folder.join(game).is_dir());
    let arena = GamePath::new(format!("maps/{ARENA_NAME}.bsp"))?;
    Ok(Config {
        built_ins: BUILT_INS.to_vec(),
        module_folder: shipped_mods(),
        compiler: Some(Arc::new(runtime)),
        content: SearchPath::default().with_lazy_file(arena.clone(), fragbox_mapgen::arena).with_built_in_pak(
            ARENA_PAK_NAME,
            arena,
            fragbox_mapgen::arena_pk3,
        ),
        fallback_map: Some(ARENA_NAME.to_owned()),
        base_path: beside_binary.filter(has_game).or_else(|| std::env::current_dir().ok()).unwrap_or_default(),
        user_home: dirs::home_dir(),
        xdg: XdgFolders::from_environment(),
        clock: Box::new(clock::SystemClock::default()),
        seed,
        may_doze: true,
        ..Config::default()
    })
}

/// `mods` beside the binary's own folder, as it is in the archive and under `target`.
fn shipped_mods() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.ancestors().nth(2)?.join("mods"))
}

fn inspect(file: &Path) -> Result<ExitCode> {
    let built_in = BUILT_INS.iter().find(|it| file == Path::new(it.name) && !file.is_file());
    let shipped = shipped_mods().and_then(|folder| fragbox_server::module_in(&folder, file));
    let file = shipped.as_deref().filter(|_| !file.is_file()).unwrap_or(file);
    let bytes = built_in.map_or_else(|| read_module_on_disk(file), |it| Ok(it.source.into())).map_err(Error::msg)?;
    let inspection = fragbox_wasmtime::inspect(&bytes);
    terminal::show(format!("{}\n", inspection.to_string().trim_end()).as_bytes());
    Ok(if inspection.refusal.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn translate(input: &Path, output: &Path, cgame: bool) -> Result<ExitCode> {
    let source = read_module_on_disk(input).map_err(Error::msg)?;
    let wasm = fragbox_wasmtime::translate(&source, cgame.then_some(Side::Cgame));
    let wasm = wasm.map_err(Error::msg).with_context(|| input.display().to_string())?;
    std::fs::write(output, wasm).with_context(|| output.display().to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn write_arena(file: &Path) -> Result<ExitCode> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    std::fs::write(file, fragbox_mapgen::arena_pk3()).with_context(|| file.display().to_string())?;
    terminal::show(format!("Wrote {}. It belongs in a client's baseq3 or baseoa folder.\n", file.display()).as_bytes());
    Ok(ExitCode::SUCCESS)
}
