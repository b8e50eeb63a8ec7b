//! A long match on a bad network: 64 players, with joins, leaves, swaps, faults and map changes. It fails on a stray
//! drop, and prints the server's memory. The argument is the number of minutes, 30 unless given.

#[allow(dead_code, reason = "the conformance tests use the rest")]
#[path = "../conformance/debian.rs"]
mod debian;

use std::time::Duration;

use fragbox_tests::Crowd;

const PLAYERS: usize = 64;
const MAPS: [&str; 3] = ["oa_dm1", "aggressor", "q3dm6ish"];
const PAUSE: Duration = Duration::from_secs(10);

fn main() {
    let minutes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(30);
    let settings = "+set sv_maxclients 64 +set sv_pure 0 +set fraglimit 0 +set sv_timeout 20 +set sv_zombietime 1";
    let mut server = debian::Server::fragbox(&format!("{settings} +map {}", MAPS[0]));
    let mut crowd = Crowd::join(server.address, PLAYERS);
    crowd.loss = 0.1;
    // Its command faults until there has been a gauntlet hit.
    let buggy = server.home.path().join("buggy.wasm");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../target/mods/buggy.wasm"), &buggy).unwrap();
    let fault = format!("swap {buggy:?}; average");
    for minute in 1..=minutes {
        let map = format!("map {}", MAPS[minute % MAPS.len()]);
        let mut snapshots = 0;
        for command in ["swap instagib", &fault, "rollback", "swap baseq3", &map, "map_restart 0"] {
            server.process.type_line(command);
            crowd.dismiss_oldest();
            crowd.add();
            let tally = crowd.play(PAUSE);
            assert_eq!(tally.drops, [""; 0], "after {command} in minute {minute}");
            snapshots += tally.snapshots;
        }
        let (memory, files) = (server.process.resident_mib(), server.process.open_files());
        let faults = server.process.output().matches("the call is undone").count();
        println!(
            "minute {minute} on {}: {} playing, {snapshots} snapshots, {faults} faults, {memory:.1} MiB, {files} files",
            MAPS[minute % MAPS.len()],
            crowd.playing()
        );
        assert!(faults == minute && crowd.playing() > PLAYERS - 6);
    }
}
