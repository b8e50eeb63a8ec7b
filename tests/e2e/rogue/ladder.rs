//! The steps that follow when undoing a call is not enough.

use super::*;

fn sound() -> Vec<u8> {
    Puppet::doing("(call $mark)")
}

fn brittle() -> Puppet {
    Puppet::default().when_armed("unreachable")
}

#[test]
fn a_client_whose_input_keeps_faulting_is_dropped_alone() {
    let mut sim = host(&Puppet::default().on(On::Command, "unreachable").build());
    let cy = sim.join("Cy");
    (0..5).for_each(|_| sim.players[cy].client.send_command("hello"));
    assert_unharmed(&mut sim);
    assert_logged(&sim.players[cy].failure(), "keeps faulting");
    assert_eq!(sim.server.fault_count(), 3);
}

#[test]
fn a_frame_that_faults_again_brings_the_previous_module_back_with_the_present_state() {
    let mut sim = host(&sound());
    go(&mut sim);
    sim.add_file("next.wasm", &brittle().on_go("(call $mark) (call $mark)").build());
    assert_logged(&rcon(&mut sim, "swap next.wasm"), ", live");
    go(&mut sim);
    sim.console(&arming(On::Frame));
    assert_unharmed(&mut sim);

    assert_logged(&sim.log, "going back to");
    go(&mut sim);
    assert_eq!((sim.server.fault_count(), counter(&mut sim, Counter::Marks)), (2, 4));
    assert!(sim.players[0].gamestates() == 1 && !saw_restart(&sim));
}

#[test]
fn a_new_module_that_faults_on_everyones_input_goes_and_the_players_stay() {
    let mut sim = host(&sound());
    sim.add_file("next.wasm", &Puppet::default().on(On::Think, "unreachable").build());
    rcon(&mut sim, "swap next.wasm");
    assert_unharmed(&mut sim);
    assert_logged(&sim.log, "going back to");
}

#[test]
fn with_no_previous_module_the_map_restarts_with_everyone_connected() {
    let is_marked = format!("(i32.load (i32.const {}))", PLAYERS + 252);
    let puppet = Puppet::default().on_go("(call $mark)").on(On::Frame, &format!("(if {is_marked} (then unreachable))"));
    let mut sim = host(&puppet.unable_to_save().build());
    assert_logged(&go(&mut sim), "restarting the map");
    assert_unharmed(&mut sim);
    assert_eq!((sim.server.fault_count(), counter(&mut sim, Counter::Marks)), (2, 0));
    assert!(sim.players[0].gamestates() == 1 && saw_restart(&sim));
}

#[test]
fn after_three_restarts_the_game_stops_until_a_swap_mends_it() {
    let mut sim = host(&brittle().build());
    sim.console(&arming(On::Frame));
    sim.run_until("stop the game", |sim| sim.log.contains("the game is stopped"));
    assert_eq!(sim.log.matches("restarting the map").count(), 3);
    let faults = sim.server.fault_count();
    assert_unharmed(&mut sim);
    assert_logged(&rcon(&mut sim, "mod"), "stopped");

    sim.add_file("mended.wasm", &sound());
    assert_logged(&rcon(&mut sim, "swap mended.wasm"), "swapped to");
    assert_unharmed(&mut sim);
    assert!(sim.server.fault_count() == faults && counter(&mut sim, Counter::Frames) >= 20);
}

#[test]
fn a_module_that_faults_on_everyones_input_loses_nobody() {
    let mut sim = host(&brittle().build());
    // It takes three to outvote the module.
    sim.join("Cy");
    sim.console(&arming(On::Think));
    sim.run(Duration::from_secs(5));
    assert_unharmed(&mut sim);
}
