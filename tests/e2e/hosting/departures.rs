//! The module that the operator chose last is the one that runs, and one that has left is gone.

use std::time::Duration;

use fragbox_server::Choice;
use fragbox_tests::{Sim, assert_logged, tail};

use crate::rogue::puppet::{On, Puppet, arming, run};

const A_WHILE: Duration = Duration::from_secs(5);
const KICKING: &str = "set loop \"kickall; wait 10; vstr loop\"; vstr loop";

/// A match on `game.wasm`, with the maps `first` and `second`, and a harmless `next.wasm`.
fn playing(module: &[u8]) -> Sim {
    let mut sim = Sim::configured("", |config| config.game = Choice::Named("game.wasm".into()));
    sim.add_file("game.wasm", module);
    sim.add_file("next.wasm", &named("next").build());
    sim.add_map("second");
    sim.load_arena();
    sim
}

/// It says its name at the command `go`.
fn named(name: &str) -> Puppet {
    Puppet::default().on_go(&format!("(call $trap_Print `I am {name}.\\n`)"))
}

fn unfit(name: &str) -> Vec<u8> {
    named(name).on(On::Restore, "(return `the state does not fit`)").build()
}

#[track_caller]
fn assert_runs(sim: &mut Sim, name: &str) {
    let said = sim.console("go");
    assert!(said.contains(&format!("I am {name}.")), "{}", tail(&sim.log));
}

#[track_caller]
fn assert_nobody_is_kicked(sim: &mut Sim) {
    let player = sim.add(fragbox_connection::Config::new(fragbox_connection::Dialect::Ioquake3, "Ann", 1).unwrap());
    sim.run(A_WHILE);
    assert!(sim.players[player].is_active(), "{}\n{}", sim.players[player].failure(), tail(&sim.log));
}

#[test]
fn a_modules_loop_ends_with_it() {
    for leaving in ["swap next.wasm restart; map second", "swap game.wasm restart", "swap next.wasm", "killserver"] {
        let mut sim = playing(&Puppet::doing(&run(KICKING)));
        sim.console("go");
        sim.run(A_WHILE);
        sim.console(leaving);
        if sim.server.map_name().is_none() {
            sim.console("map first");
        }
        assert_nobody_is_kicked(&mut sim);
    }
}

#[test]
fn so_does_what_it_queues_as_it_shuts_down_and_its_pending_restart() {
    let module = Puppet::default().on_go(&run("map_restart 2")).on(On::Shutdown, &run(KICKING));
    let mut sim = playing(&module.build());
    sim.console("go");
    sim.console("swap next.wasm restart");
    assert_nobody_is_kicked(&mut sim);
    assert!(!sim.players[0].events.contains(&fragbox_connection::Event::MapRestart));
}

#[test]
fn a_swap_that_fails_leaves_the_running_modules_commands_and_rotation() {
    let mut sim = playing(&Puppet::doing(&run("set nextmap map second; wait 20; vstr nextmap")));
    sim.add_file("broken.wasm", &Puppet::default().on(On::Init, "unreachable").build());
    sim.console("go");
    assert_logged(&sim.console("swap broken.wasm restart"), "swap refused");
    sim.run(A_WHILE);
    assert_eq!(sim.server.map_name(), Some("second"));
}

#[test]
fn its_wait_does_not_hold_up_its_successor() {
    for swap in ["swap next.wasm", "swap next.wasm restart"] {
        let mut sim = playing(&Puppet::doing(&run("wait 99999; echo late")));
        sim.add_file("next.wasm", &Puppet::doing(&run("map second")));
        sim.console("go");
        sim.console(swap);
        sim.console("go");
        sim.run(A_WHILE);
        assert_eq!(sim.server.map_name(), Some("second"), "{swap}");
    }
}

#[test]
fn the_operators_rotation_comes_back_in_the_place_of_what_it_planted() {
    for planted in ["nextmap", "d2"] {
        let mut sim = playing(&Puppet::doing(&run(&format!("set {planted} \"echo planted\""))));
        sim.add_file("next.wasm", &Puppet::doing(&run("vstr nextmap")));
        sim.console("set d2 \"map second; set nextmap vstr d2\"; set nextmap vstr d2; go");
        sim.run(A_WHILE);
        sim.console("swap next.wasm restart; go");
        sim.run(A_WHILE);
        assert!(sim.server.map_name() == Some("second") && !sim.log.contains("planted"), "{}", tail(&sim.log));
    }
}

#[test]
fn a_rotation_that_has_a_modules_rights_but_is_not_its_own_goes_on() {
    let rotation = "set d1 \"map first; set nextmap vstr d2\"\nset d2 \"map second; set nextmap vstr d1\"\nvstr d1";
    let mut sim = playing(&named("old").build());
    sim.add_file("rotation.cfg", rotation.as_bytes());
    sim.console("killserver; asmodule exec rotation");
    sim.run(A_WHILE);
    sim.console("swap next.wasm restart");
    for map in ["second", "first"] {
        sim.console("vstr nextmap");
        sim.run(A_WHILE);
        assert_eq!(sim.server.map_name(), Some(map));
    }
}

#[test]
fn a_modules_pending_commands_outlast_a_map_and_a_live_swap() {
    let script = "set later \"set done 1\"; map second; set nextmap map first; wait 20; vstr later; vstr nextmap";
    let mut sim = playing(&Puppet::doing(&run(script)));
    sim.console("go");
    sim.run_until("change the map", |sim| sim.server.map_name() == Some("second"));
    assert_logged(&sim.console("swap next.wasm"), ", live");
    sim.run(A_WHILE);
    assert_eq!((sim.server.map_name(), sim.server.cvar("done").to_string()), (Some("first"), "1".to_owned()));
}

#[test]
fn a_module_that_left_on_an_earlier_map_comes_back_only_if_the_operator_asks() {
    let mut sim = playing(&named("old").build());
    sim.add_file("next.wasm", &named("next").when_armed("unreachable").build());
    sim.console("swap next.wasm");
    std::fs::remove_file(sim.home.path().join("baseq3/game.wasm")).unwrap();
    sim.console("map second");
    sim.console("map first");
    sim.console(&arming(On::Frame));
    sim.run_until("deal with it", |sim| sim.log.contains("it keeps faulting"));
    sim.console("set armed 0");
    assert_runs(&mut sim, "next");
    sim.console("rollback");
    assert_runs(&mut sim, "old");
}

#[test]
fn a_replaced_file_whose_state_does_not_fit_starts_with_the_next_map() {
    for is_watched in [false, true] {
        let mut sim = playing(&named("old").build());
        sim.add_file("game.wasm", &unfit("new"));
        if is_watched {
            sim.server.handle_module_change();
            sim.run(A_WHILE);
            assert_logged(&sim.log, "swap refused");
            assert_runs(&mut sim, "old");
        }
        sim.console("map second");
        assert_runs(&mut sim, "new");
    }
}

#[test]
fn so_does_a_new_game_from_the_host_file() {
    let mut sim = playing(&named("old").build());
    sim.add_file("next.wasm", &unfit("next"));
    sim.server.choose_module(Choice::Named("next.wasm".into()));
    sim.run(A_WHILE);
    sim.console("map second");
    assert_runs(&mut sim, "next");
}

#[test]
fn a_swapped_file_is_followed_too_and_outlasts_the_match() {
    let mut sim = playing(&named("old").build());
    sim.add_file("game.wasm", &named("passed over").build());
    sim.console("swap next.wasm");
    sim.console("map second");
    assert_runs(&mut sim, "next");
    sim.add_file("next.wasm", &named("newer").build());
    sim.console("map first");
    assert_runs(&mut sim, "newer");
    sim.console("rollback");
    sim.console("killserver; map second");
    assert_runs(&mut sim, "next");
}

#[test]
fn a_file_that_was_given_up_for_its_faults_waits_until_it_is_mended() {
    let mut sim = playing(&named("old").build());
    sim.add_file("game.wasm", &named("brittle").on(On::BotFrame, "unreachable").build());
    sim.console("map second");
    sim.run_until("go back", |sim| sim.log.contains("going back to"));
    sim.console("map first");
    assert_runs(&mut sim, "old");
    sim.add_file("game.wasm", &named("mended").build());
    sim.console("map second");
    assert_runs(&mut sim, "mended");
}

#[test]
fn a_swap_that_is_still_compiling_does_not_undo_a_later_rollback() {
    let mut sim = playing(&named("old").build());
    sim.add_file("slow.wasm", &named("slow").build());
    sim.console("swap next.wasm");
    // The simulation compiles only once it runs again.
    sim.server.run_for(sim.now, "The test", b"swap slow.wasm");
    sim.server.run_for(sim.now, "The test", b"rollback");
    sim.run(A_WHILE);
    assert_runs(&mut sim, "old");
}
