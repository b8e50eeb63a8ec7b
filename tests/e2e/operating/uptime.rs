//! The 32-bit limit of level time, and of the clock that modules read.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use fragbox_abi::{CalendarTime, ClientNum};
use fragbox_server::{Clock, CountingClock};
use fragbox_tests::Pilot;

use super::*;
use crate::rogue::puppet::{COUNTERS, On, Puppet};

const LIMIT: i32 = 0x7000_0000;

/// A match with a player, some seconds short of the limit, in a process that is about to outlive it too.
fn near_the_limit(seconds: i32, files: &[(&str, &[u8])], commands: &str) -> Sim {
    let mut sim = starting_with(files, &format!("set sv_startTime {}; {commands}", LIMIT - seconds * 1000));
    sim.now = Duration::from_millis(i32::MAX as u64 - 8000);
    sim.join("Ann");
    sim
}

#[track_caller]
fn pass_the_limit(sim: &mut Sim) {
    assert!(sim.players[0].snapshot().header.server_time > LIMIT / 2);
    sim.run_until("start time again", |sim| sim.players[0].is_active() && sim.players[0].gamestates() == 2);
    sim.run(SECOND);
    assert!((1..10_000).contains(&sim.players[0].snapshot().header.server_time));
    assert!(sim.players[0].heard("starts again in 5 s") && sim.server.fault_count() == 0);
}

#[track_caller]
fn assert_plays(sim: &mut Sim) {
    let start = sim.players[0].state().origin;
    sim.players[0].pilot = Pilot::Runner;
    sim.run_until("let it move", |sim| (sim.players[0].state().origin - start).truncate().length() > 64.0);
}

#[test]
fn a_rotation_goes_on_to_its_next_map_with_everyone() {
    let mut sim = near_the_limit(20, &[("rotation.cfg", ROTATION.as_bytes())], "exec rotation; addbot sarge 3");
    assert_plays(&mut sim);
    pass_the_limit(&mut sim);
    assert_at(&sim, "first", "vstr d2");
    assert_plays(&mut sim);
    sim.console("fraglimit 1");
    sim.players[0].pilot = Pilot::Fighter;
    sim.run_until("end the match", |sim| sim.players[0].is_on("second"));
    assert_eq!(sim.server.clients().count(), 2);
}

#[test]
fn a_single_map_goes_on_even_if_its_file_has_gone() {
    let mut sim = near_the_limit(20, &[], "devmap first");
    std::fs::remove_dir_all(sim.home.path().join("baseq3/maps")).unwrap();
    pass_the_limit(&mut sim);
    assert_plays(&mut sim);
    assert_eq!(sim.server.cvar("sv_cheats"), "1");
}

#[test]
fn so_does_a_module_that_cannot_save() {
    let game = Puppet::default().unable_to_save().build();
    pass_the_limit(&mut near_the_limit(20, &[("game.wasm", &game)], "map first"));
}

#[test]
fn an_old_level_is_renewed_at_a_restart_or_once_it_is_empty() {
    for (command, seconds) in [("map_restart 0", 1), ("kickall", 65)] {
        let mut sim = near_the_limit(86_400, &[], "map first");
        sim.run(SECOND * 2);
        assert!(sim.server.level_time() > LIMIT / 2);
        sim.console(command);
        sim.run(SECOND * seconds);
        assert!(sim.server.level_time() < 10_000, "{command}");
    }
}

struct SetClock(Arc<AtomicI32>);

impl Clock for SetClock {
    fn milliseconds(&mut self) -> i32 {
        self.0.load(Ordering::Relaxed)
    }

    fn calendar(&mut self) -> (i32, CalendarTime) {
        CountingClock::default().calendar()
    }
}

#[test]
fn a_module_never_sees_real_time_wrap() {
    let game =
        Puppet::default().on(On::Frame, &format!("(i32.store (i32.const {COUNTERS}) (call $trap_Milliseconds))"));
    let reading = Arc::new(AtomicI32::new(i32::MAX - 1000));
    let clock = Box::new(SetClock(reading.clone()));
    let mut sim = starting_configured(&[("game.wasm", &game.build())], "map first", |config| config.clock = clock);
    reading.fetch_add(5000, Ordering::Relaxed);
    sim.run(SECOND * 2);
    assert_eq!(sim.server.player_state(ClientNum::new(0).unwrap()).persistent[0], 5000);
}
