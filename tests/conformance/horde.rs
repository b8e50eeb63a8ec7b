//! The horde mod on Debian's maps, in virtual time. `./x bots` plays every map, and prints the figures.

use std::collections::BTreeMap;
use std::time::Duration;

use fragbox_abi::EntityNum;
use fragbox_tests::Sim;

use crate::debian;

const MAPS: [&str; 3] = ["oa_dm1", "aggressor", "q3dm6ish"];
const WAVE: usize = 8;
const PLAYER_KIND: i32 = 1;
const FIRST_AFTER_CLIENTS: usize = 64;
/// Only two or three fit beside a player who stands in a corner. This takes in those who queue behind them.
const REACH: f32 = 128.0;
const TIME_TO_ARRIVE: Duration = Duration::from_secs(30);
const TIME_TO_CLEAR: Duration = Duration::from_secs(120);
const STEP: Duration = Duration::from_millis(50);

/// A deathmatch, which `prepare` fills with players and horde then takes over, as its first wave starts.
fn first_wave(map: &str, prepare: impl FnOnce(&mut Sim)) -> Sim {
    let mut sim = debian::sim(&format!("set g_dialect baseq3; set timelimit 0; devmap {map}"));
    prepare(&mut sim);
    let module = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../target/mods/horde.wasm"));
    sim.add_file("horde.wasm", &module.expect("`./x build` has made the mods"));
    let said = sim.console("swap horde.wasm");
    assert!(said.contains(", live"), "{said}");
    sim.run_until("start a wave", |sim| sim.log.contains(&format!("HordeWave: 1 {WAVE}")));
    sim
}

/// How long after the wave's start each monster first stood beside a player who does nothing, in rising order.
fn arrivals(map: &str) -> Vec<Duration> {
    let mut sim = first_wave(map, |sim| {
        let player = sim.join("Bait");
        // Sooner, the server would take the command for a flood.
        sim.run(Duration::from_secs(2));
        sim.players[player].client.send_command("god");
        sim.run_until("make the player a god", |sim| sim.players[player].heard("godmode ON"));
    });
    let (start, mut arrivals) = (sim.now, BTreeMap::new());
    while sim.now < start + TIME_TO_ARRIVE && arrivals.len() < WAVE {
        sim.run(STEP);
        let player = sim.players[0].state().origin;
        for number in EntityNum::all().skip(FIRST_AFTER_CLIENTS) {
            let Some(entity) = sim.server.entity(number) else { continue };
            if entity.state.kind == PLAYER_KIND && entity.shared.current_origin.distance(player) < REACH {
                arrivals.entry(number).or_insert(sim.now - start);
            }
        }
    }
    assert_eq!(sim.server.fault_count(), 0, "{map}:\n{}", sim.log);
    let mut times: Vec<_> = arrivals.into_values().collect();
    times.sort();
    times
}

/// How long two bots take over the first wave.
fn time_to_clear(map: &str) -> Option<Duration> {
    let mut sim = first_wave(map, |sim| drop(sim.console("addbot sarge 3; addbot major 3")));
    let start = sim.now;
    while sim.now < start + TIME_TO_CLEAR && !sim.log.contains("HordeCleared: 1") {
        sim.run(STEP * 10);
    }
    assert_eq!(sim.server.fault_count(), 0, "{map}:\n{}", sim.log);
    sim.log.contains("HordeCleared: 1").then(|| sim.now - start)
}

/// Whether seven monsters arrive, and whether the bots win.
fn play(map: &str) -> (bool, bool) {
    let (arrivals, cleared) = (arrivals(map), time_to_clear(map));
    let (count, last) = (arrivals.len(), arrivals.last());
    println!("{map:16} {count} of {WAVE} arrived, the last in {last:.1?}; bots cleared the wave in {cleared:.1?}");
    (count >= WAVE - 1, cleared.is_some())
}

#[test]
fn monsters_reach_a_standing_player_and_bots_clear_the_first_wave() {
    for map in MAPS {
        assert_eq!(play(map), (true, true), "{map}");
    }
    if std::env::var_os("FRAGBOX_BOTS_IN_FULL").is_some() {
        let maps = debian::content().list("maps", ".bsp");
        let results: Vec<_> = maps.iter().map(|file| play(file.trim_end_matches(".bsp"))).collect();
        let reached = results.iter().filter(|(reached, _)| *reached).count();
        let cleared = results.iter().filter(|(_, cleared)| *cleared).count();
        println!("of {} maps, seven monsters arrived on {reached}, and bots cleared the wave on {cleared}", maps.len());
    }
}
