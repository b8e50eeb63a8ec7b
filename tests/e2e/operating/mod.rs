//! What an operator of `ioq3ded` relies on, and what is known to have gone wrong for them.

mod bans;
mod cfgs;
mod commands;
mod demos;
mod masters;
mod mods;
mod rotation;
mod service;
mod uptime;

use std::time::Duration;

use fragbox_server::{Choice, Config};
use fragbox_tests::{Sim, tail};

const SECOND: Duration = Duration::from_secs(1);
const ROTATION: &str = r#"
    set d1 "map first; set nextmap vstr d2"
    set d2 "map second; set nextmap vstr d3"
    set d3 "map third; set nextmap vstr d1"
    vstr d1
"#;

/// A server that finds these files, and the maps of [`ROTATION`], as it starts. `game.wasm` is its module.
fn starting_with(files: &[(&str, &[u8])], commands: &str) -> Sim {
    starting_configured(files, commands, |_| {})
}

fn starting_configured(files: &[(&str, &[u8])], commands: &str, adjust: impl FnOnce(&mut Config)) -> Sim {
    Sim::prepared(commands, |home, config| {
        let folder = home.join("baseq3");
        std::fs::create_dir_all(folder.join("maps")).unwrap();
        let maps =
            ["maps/first.bsp", "maps/second.bsp", "maps/third.bsp"].map(|name| (name, &fragbox_tests::ARENA[..]));
        for (name, bytes) in maps.iter().chain(files) {
            std::fs::write(folder.join(name), bytes).unwrap();
        }
        if folder.join("game.wasm").exists() {
            config.game = Choice::Named("game.wasm".into());
        }
        adjust(config);
    })
}

#[track_caller]
fn assert_once(log: &str, text: &str) {
    assert_eq!(log.matches(text).count(), 1, "{text:?} in:\n{}", tail(log));
}

#[track_caller]
fn assert_at(sim: &Sim, map: &str, nextmap: &str) {
    let found = (sim.server.map_name().unwrap_or(""), sim.server.cvar("nextmap").to_string());
    assert_eq!(found, (map, nextmap.to_owned()), "\n{}", tail(&sim.log));
}
