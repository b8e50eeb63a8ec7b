//! Swaps that must not happen, and one that needs a restart.

use super::*;
use crate::modules::{WAYWARD, assemble};

#[test]
fn a_refused_swap_tells_the_asker_why_and_leaves_no_trace() {
    let meddle = format!("(call $trap_Cvar_Set `meddled` `1`) (call $tell `meddled`) {}", write("meddled.txt", "x"));
    let restoring = |code: &str| Puppet::default().on(On::Restore, &format!("{meddle} {code}")).build();
    let whole = Puppet::default().build();
    let mut sim = host_with("set sv_callBudget 10", &Puppet::doing("(call $mark)"));
    go(&mut sim);
    for (file, reason) in [
        (b"garbage".to_vec(), "not a wasm module"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (assemble(r#"(import "game_v1" "trap_Future" (func))"#, "unreachable"), "trap_Future"),
        (WAYWARD.to_vec(), "the state is in a format"),
        (restoring("(return `ammo: too much`)"), "ammo: too much"),
        (restoring("(return (i32.const -1))"), "outside the module's memory"),
        (restoring("unreachable"), "wasm trap"),
        (restoring("(loop (br 0))"), "out of time"),
        (Puppet::default().on(On::SwappedIn, &format!("{meddle} unreachable")).build(), "wasm trap"),
    ] {
        let before = sim.server.saved_state();
        sim.add_file("next.wasm", &file);
        let reply = rcon(&mut sim, "swap next.wasm");
        assert!(reply.contains("swap refused") && reply.contains(reason), "{reply:?} lacks {reason:?}");
        assert_eq!(sim.server.saved_state(), before);
        assert_unharmed(&mut sim);
    }
    assert_logged(&rcon(&mut sim, "swap absent.wasm"), "no such module");
    assert_logged(&rcon(&mut sim, "rollback"), "no previous module");
    assert!(sim.server.cvar("meddled").is_empty() && !sim.home.path().join("baseq3/meddled.txt").exists());
    assert!(!sim.players[0].heard("meddled") && sim.players[0].gamestates() == 1);
    go(&mut sim);
    assert_eq!(counter(&mut sim, Counter::Marks), 2);
}

#[test]
fn rollback_returns_to_the_previous_code_with_the_present_state() {
    let mut sim = host(&Puppet::doing("(call $mark)"));
    sim.add_file("next.wasm", &Puppet::doing(&repeat(10, "(call $mark)")));
    for command in ["swap next.wasm", "rollback"] {
        assert_logged(&rcon(&mut sim, command), ", live");
        go(&mut sim);
    }
    assert_eq!(counter(&mut sim, Counter::Marks), 11);
    assert_unharmed(&mut sim);
}

#[test]
fn a_module_that_cannot_save_is_swapped_by_a_restart_and_the_operator_is_told() {
    let mut sim = host(&Puppet::default().build());
    sim.add_file("plain.wasm", &Puppet::default().unable_to_save().build());
    assert_logged(&rcon(&mut sim, "swap plain.wasm"), "by a map restart, since");
    assert_unharmed(&mut sim);
    assert!(saw_restart(&sim));
}
