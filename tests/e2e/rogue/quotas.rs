//! Each budget holds, warns at 80 %, and shows in `mod`. Those for time, memory and stack are faults; see there.

use super::*;

/// Puts three letters that differ for each `$i` below 4096 into the buffer, and gives its address.
fn numbered_text() -> String {
    let letters = "(i32.or (i32.and (local.get $i) (i32.const 15))
        (i32.or (i32.and (i32.shl (local.get $i) (i32.const 4)) (i32.const 0xf00))
            (i32.and (i32.shl (local.get $i) (i32.const 8)) (i32.const 0xf0000))))";
    format!("(i32.store (i32.const {BUFFER}) (i32.add (i32.const 0x616161) {letters})) (i32.const {BUFFER})")
}

#[track_caller]
fn overspend(budget: &str, deed: &str) -> Sim {
    let mut sim = host_with("set sv_callBudget 5000", &Puppet::doing(deed));
    let said = go(&mut sim);
    assert_logged(&said, &format!("used 80 % of a budget: {budget}"));
    assert_logged(&said, "sandbox: refused");
    assert_unharmed(&mut sim);
    assert!(!rcon(&mut sim, "mod").contains(&format!("{budget}: 0 ")) && sim.server.fault_count() == 0);
    sim
}

#[test]
fn log_lines() {
    for flood in ["(call $trap_Print `spam\\n`)", "(call $trap_SendConsoleCommand (i32.const 0) `print spam`)"] {
        let sim = overspend("log lines", &repeat(100_000, flood));
        assert!((1000..=2000).contains(&sim.log.matches("spam").count()));
    }
}

#[test]
fn log_lines_by_way_of_the_hosts_own_replies() {
    for line in ["fraglimit", "exec absent", "kick nobody", "map absent", "set"] {
        let mut sim = host(&Puppet::default().when_armed(&repeat(1000, &run(line))).build());
        sim.console(&arming(On::Frame));
        let before = sim.log.lines().count();
        sim.run(Duration::from_secs(1));
        assert!(sim.log.lines().count() - before < 4100, "{line:?} floods the log");
        sim.console("set armed 0");
        assert_unharmed(&mut sim);
    }
}

#[test]
fn server_commands() {
    overspend("server commands", &repeat(100_000, "(call $tell `spam`)"));
}

#[test]
fn a_steady_flood_of_commands_or_configstrings_drops_nobody() {
    let churn = format!(
        "(i32.store (i32.const {BUFFER}) (i32.add (i32.const 97) (i32.and (local.get $a) (i32.const 15))))
        (call $trap_SetConfigstring (i32.add (local.get $i) (i32.const 100)) (i32.const {BUFFER}))"
    );
    for flood in ["(call $tell `spam`)", &churn] {
        let mut sim = host(&Puppet::default().when_armed(&repeat(500, flood)).build());
        sim.console(&arming(On::Frame));
        sim.run(Duration::from_secs(30));
        assert_unharmed(&mut sim);
        assert_eq!(sim.server.fault_count(), 0);
    }
}

#[test]
fn configstrings_leave_a_gamestate_that_a_client_can_take() {
    let store = format!("(call $trap_SetConfigstring (i32.add (local.get $i) (i32.const 100)) (i32.const {BUFFER}))");
    // The first takes few bits on the wire, and the others many.
    for (byte, length) in [(b' ', 500), (0xe9, 500), (b'q', 15)] {
        let text = format!("(memory.fill (i32.const {BUFFER}) (i32.const {byte}) (i32.const {length}))");
        let mut sim = host(&Puppet::doing(&(text + &repeat(900, &store))));
        assert_logged(&go(&mut sim), "sandbox: refused");
        sim.join("Cy");
        assert_unharmed(&mut sim);
    }
}

#[test]
fn cvars() {
    let mut sim = overspend("cvars", &repeat(4096, &format!("(call $trap_Cvar_Set {} `1`)", numbered_text())));
    sim.console("set operators_own 1");
    assert!(
        sim.server.cvar("aaa") == "1" && sim.server.cvar("ppp").is_empty() && sim.server.cvar("operators_own") == "1"
    );
}

#[test]
fn published_cvars_do_not_crowd_out_the_engines() {
    let register =
        format!("(call $trap_Cvar_Register (i32.const 0) {} `{}` (i32.const 12))", numbered_text(), "x".repeat(200));
    let mut sim = host(&Puppet::doing(&repeat(500, &register)));
    go(&mut sim);
    assert_unharmed(&mut sim);
    let cy = sim.join("Cy");
    assert!(sim.players[cy].is_on("first"));
}

#[test]
fn file_handles() {
    let open = "(if (i32.eqz (call $trap_FS_FOpenFile `log.txt` (i32.const 16) (i32.const 2))) (then (call $mark)))";
    assert_eq!(counter(&mut overspend("file handles", &repeat(1000, open)), Counter::Marks), 63);
}

#[test]
fn memory_warns_before_it_runs_out() {
    let mut sim = host_with("set sv_memoryLimit 10", &Puppet::doing("(drop (memory.grow (i32.const 120)))"));
    assert_logged(&go(&mut sim), "used 80 % of a budget: memory");
    assert_logged(&go(&mut sim), "fault: out of memory");
    assert_unharmed(&mut sim);
}
