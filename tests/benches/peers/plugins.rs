//! What plugins add to the server's CPU time. The servers all run at once, so that they suffer the same noise.

use std::thread;

use fragbox_tests::Crowd;

use crate::servers::Contender;
use crate::{MAP, SPAN, WARM_UP, cpu_use, median};

const PLAYERS: usize = 16;
const ROUNDS: usize = 7;
const CASES: [(&str, &[&str]); 4] = [
    ("no plugin", &[]),
    ("no plugin again, for the noise", &[]),
    ("welcome, which asks for no hook of play", &["welcome"]),
    ("six plugins", &["admin", "welcome", "mapvote", "stats", "balance", "webhook"]),
];

/// Milliseconds of CPU time a second, and resident MiB.
fn cost_with(plugins: &[&str]) -> [f64; 2] {
    let contender = Contender::ours();
    let mut server = contender.start(&format!("+set sv_maxclients {PLAYERS} +map {MAP}"));
    for plugin in plugins {
        server.process.type_line(&format!("plugin load {plugin}"));
        server.process.wait_for(&format!("loaded the plugin {plugin}"));
    }
    server.process.console("");
    let mut crowd = Crowd::join(server.address, PLAYERS);
    crowd.play(WARM_UP);
    let (cpu, tally) = cpu_use(&server.process, || crowd.play(2 * SPAN));
    assert_eq!(tally.drops, [""; 0]);
    [cpu, server.process.resident_mib()]
}

pub fn measure() {
    let round = || {
        thread::scope(|scope| {
            CASES.map(|(_, plugins)| scope.spawn(move || cost_with(plugins))).map(|case| case.join().unwrap())
        })
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    println!("{:<44}{:>16}{:>16}{:>16}", format!("{PLAYERS} players"), "CPU ms a second", "over none", "resident MiB");
    for (case, (name, _)) in CASES.iter().enumerate() {
        let cpu = median(rounds.iter().map(|round| round[case][0]).collect());
        let ratio = median(rounds.iter().map(|round| round[case][0] / round[0][0]).collect());
        let memory = median(rounds.iter().map(|round| round[case][1]).collect());
        println!("{name:<44}{cpu:>16.2}{ratio:>16.3}{memory:>16.1}");
    }
}
