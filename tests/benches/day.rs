//! A day in virtual time: a rotation with bots, a visitor every ten minutes, demos, heartbeats and logs. It starts
//! an hour short of the 32-bit limits, prints this process's memory and open files, and fails if they grow.
//!
//! An argument names a module to run in the place of the built-in game.

#[allow(dead_code, reason = "the conformance tests use the rest")]
#[path = "../conformance/debian.rs"]
mod debian;

use std::time::Duration;

use fragbox_server::Choice;
use fragbox_tests::{Pilot, Sim, open_files, resident_mib};

const HOUR: Duration = Duration::from_secs(3600);
const VISITS_AN_HOUR: u32 = 6;
const SETTINGS: &str = "set com_basegame baseoa; set dedicated 2; set sv_master1 203.0.113.1; set sv_autoDemo 1; \
    set sv_pure 0; set sv_fps 5; set fraglimit 0; set timelimit 0; set sv_startTime 1875448192";
const ROTATION: &str = r#"set d1 "map aggressor; set nextmap vstr d2"; set d2 "map q3dm6ish; set nextmap vstr d1""#;
const MOST_GROWTH_MIB: f64 = 4.0;

fn visit(sim: &mut Sim) {
    let player = sim.join("Visitor");
    sim.players[player].pilot = Pilot::Fighter;
    sim.run(Duration::from_secs(5));
    sim.players[player].client.disconnect();
    sim.run(Duration::from_secs(3));
    (sim.players, sim.routes) = Default::default();
}

fn main() {
    let module = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut sim = Sim::configured(SETTINGS, |config| {
        config.base_path = debian::base_path("openarena-server");
        config.game = module.map_or(Choice::Search, |path| Choice::Named(path.into()));
    });
    sim.now = Duration::from_millis(i32::MAX as u64) - HOUR;
    sim.console(&format!("{ROTATION}; vstr d1; addbot sarge 3; addbot grunt 3"));
    let (bots, mut samples) = (sim.server.clients().count(), Vec::new());
    for hour in 1..=24 {
        for _ in 0..VISITS_AN_HOUR {
            let end = sim.now + HOUR / VISITS_AN_HOUR;
            visit(&mut sim);
            if hour > 2 {
                sim.console("vstr nextmap");
            }
            sim.pass_empty(end - sim.now);
        }
        assert_eq!(
            (sim.server.fault_count(), sim.server.clients().count()),
            (0, bots),
            "{}",
            fragbox_tests::tail(&sim.log)
        );
        let loads = sim.log.matches("Server Initialization").count();
        (sim.log, sim.strays, sim.events) = Default::default();
        let (memory, files) = (resident_mib(std::process::id()), open_files(std::process::id()));
        println!("hour {hour}: {loads} maps loaded, {memory:.1} MiB, {files} files");
        samples.push((memory, files));
    }
    let ((early_memory, early_files), (memory, files)) = (samples[5], samples[23]);
    assert!(memory < early_memory + MOST_GROWTH_MIB && files == early_files);
}
