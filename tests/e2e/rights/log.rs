//! The host's own lines are never spent, and never a flood.

use fragbox_server::Event;

use super::*;

fn spend_the_log() -> String {
    repeat(3000, "(call $trap_Print `spam\\n`)")
}

#[test]
fn a_fault_a_refusal_and_a_map_are_logged_after_the_module_has_spent_its_budget() {
    let is_boom = "(i32.eq (i32.load8_u (call $word (i32.const 0))) (i32.load8_u `boom`))";
    let game = Puppet::default()
        .on_go(&(spend_the_log() + &run("quit; set sv_timeout 1; boom; map first")))
        .on(On::Console, &format!("(if {is_boom} (then unreachable))"));
    let said = go(&mut playing(&game.build(), ""));
    for line in
        ["may not run quit", "may not set sv_timeout", "fault: wasm trap", "the call is undone", "Server: first"]
    {
        assert_logged(&said, line);
    }
}

#[test]
fn a_flood_of_refusals_is_counted_and_hides_no_later_one() {
    let flood = repeat(4000, &format!("(call $trap_Cvar_Set {} `1`)", numbered("net_")));
    let mut sim = playing(&Puppet::doing(&(flood + &run("quit"))), "");
    let said = go(&mut sim);
    assert_logged(&said, "may not run quit");
    assert_logged(&said, "3950 more reports about the module are not shown");
    assert_eq!(said.matches("may not set").count(), 50);
    assert_logged(&sim.console("asmodule set sv_timeout 1"), "may not set sv_timeout");
}

#[test]
fn notes_never_run_out() {
    let mut sim = playing(&Puppet::default().build(), "");
    (0..300).for_each(|number| drop(sim.console(&format!("sets key{number} \"a;b\""))));
    sim.run(SECOND);
    assert_logged(&sim.console("com_hunkMegs 256"), "note: com_hunkMegs has no effect here");
}

#[test]
fn a_game_type_that_is_not_built_is_one_line_and_no_fault() {
    let mut sim = Sim::start("set g_dialect baseq3");
    let said = sim.console("g_gametype 8; map first");
    let about_it: Vec<_> = said.lines().filter(|line| line.contains("Elimination")).collect();
    assert_eq!(about_it.len(), 1, "{said}");
    assert!(about_it[0].ends_with("baseq3: g_gametype 8 (Elimination) is not built: the baseq3 dialect plays 0 to 4"));
    assert!(!said.contains("fault") && !sim.events.iter().any(|event| matches!(event, Event::Fault { .. })), "{said}");
    assert_eq!((sim.server.fault_count(), sim.server.cvar("g_gametype")), (0, "0".into()));
    sim.join("Ann");
}
