//! The plugins in the binary, on the built-in game.

use fragbox_native::PLUGINS;

use super::plugins::{load_file, loaded};
use super::replay::{journal_of, replay};
use super::*;

fn vampire() -> &'static [u8] {
    PLUGINS.iter().find(|plugin| plugin.name == "vampire").unwrap().source
}

#[test]
fn a_plugin_is_small() {
    assert!(vampire().len() < 200_000, "{} bytes", vampire().len());
}

#[test]
fn rights_go_with_the_very_file_that_ships() {
    let mut sim = Sim::new("set sv_floodProtect 0");
    sim.load_arena();
    assert_logged(&load_file(&mut sim, "copy", vampire(), ""), "loaded the plugin vampire");
    sim.console("plugin unload vampire");
    let altered = [vampire(), b"\0\x02\x01x"].concat();
    assert_logged(&load_file(&mut sim, "vampire2", &altered, ""), "plugin grant vampire service:baseq3 would allow it");
    let report = fragbox_wasmtime::inspect(&altered).to_string();
    assert_logged(&report, "asks to: use, and change the course of, the service baseq3");
}

#[test]
fn a_match_of_bots_with_rules_from_plugins_replays_through_swaps_of_both() {
    let mut sim =
        Sim::configured("plugin load vampire; set bot_minplayers 4; set fraglimit 0", |config| config.record = true);
    sim.load_arena();
    sim.join("Ann");
    sim.run(Duration::from_secs(20));
    sim.console("plugin load instagib");
    for line in ["plugin load vampire", "swap baseq3", "plugin rollback vampire", "map_restart 0"] {
        sim.run(Duration::from_secs(5));
        sim.console(line);
    }
    let start = sim.log.len();
    sim.run(Duration::from_secs(20));
    let kills: Vec<_> =
        sim.log[start..].lines().filter(|line| line.starts_with("Kill: ") && !line.contains("<world>")).collect();
    assert!(!kills.is_empty() && kills.iter().all(|line| line.ends_with("MOD_RAILGUN")), "{kills:?}");
    assert_eq!((loaded(&mut sim).join(" "), sim.server.fault_count()), ("vampire instagib".to_owned(), 0));
    let (summary, _) = replay(&journal_of(&mut sim), None).unwrap();
    assert!(summary.divergence.is_none() && summary.checkpoints > 40, "{summary:?}");
}
