//! What a match or a client on this machine starts from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use fragbox_assets::{GamePath, SearchPath};
use fragbox_hosting::BuiltIn;
use fragbox_hosting::setup::XdgFolders;
use fragbox_mapgen::{ARENA_NAME, ARENA_PAK_NAME};
use fragbox_module::ModuleHash;
use fragbox_server::Config;
use fragbox_wasmtime::{Runtime, Worker};

use crate::clock::SystemClock;

macro_rules! built_in {
    ($name:literal, $path:expr) => {{
        // A constant's megabytes would be in the binary once for each place that uses it.
        static SOURCE: [u8; include_bytes!($path).len()] = *include_bytes!($path);
        BuiltIn { name: $name, source: &SOURCE, hash: ModuleHash(*include_bytes!(concat!($path, ".hash"))) }
    }};
}

/// The modules that ship in the binary. The first is the game.
pub const BUILT_INS: [BuiltIn; 2] =
    [built_in!("baseq3", env!("FRAGBOX_BASEQ3_WASM")), built_in!("instagib", env!("FRAGBOX_INSTAGIB_WASM"))];

/// What the bots of old mods call.
pub const BOT_LIBRARY: BuiltIn = built_in!("botlib", env!("FRAGBOX_BOTLIB_WASM"));

/// The plugins that ship in the binary.
pub const PLUGINS: &[BuiltIn] = &[
    built_in!("admin", env!("FRAGBOX_PLUGIN_ADMIN_WASM")),
    built_in!("balance", env!("FRAGBOX_PLUGIN_BALANCE_WASM")),
    built_in!("instagib", env!("FRAGBOX_PLUGIN_INSTAGIB_WASM")),
    built_in!("mapvote", env!("FRAGBOX_PLUGIN_MAPVOTE_WASM")),
    built_in!("stats", env!("FRAGBOX_PLUGIN_STATS_WASM")),
    built_in!("vampire", env!("FRAGBOX_PLUGIN_VAMPIRE_WASM")),
    built_in!("webhook", env!("FRAGBOX_PLUGIN_WEBHOOK_WASM")),
    built_in!("welcome", env!("FRAGBOX_PLUGIN_WELCOME_WASM")),
];

/// A compiler whose cache is in the user's cache folder, where no module can write.
pub fn runtime(worker: Option<Worker>) -> Result<Runtime> {
    let cache_folder = dirs::cache_dir().map(|cache| cache.join("fragbox").join("modules"));
    Ok(Runtime::new(cache_folder, worker)?)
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
        bot_library: Some(BOT_LIBRARY),
        plugins: PLUGINS.to_vec(),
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
        clock: Box::new(SystemClock::default()),
        seed,
        sleeps_when_idle: true,
        ..Config::default()
    })
}

/// `mods` beside the binary's own folder, as it is in the archive and under `target`.
pub fn shipped_mods() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.ancestors().nth(2)?.join("mods"))
}
