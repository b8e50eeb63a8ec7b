//! Console text from a module has a module's rights, by whatever route it comes to run.

use super::*;

/// Needs the operator's rights, and shows whether it has run.
const FORBIDDEN: &str = "set sv_timeout 77";

/// The module does `deed`, and then the operator types a line. `fraglimit` shows that the route works at all.
#[track_caller]
fn check_route(deed: impl Fn(&str) -> String, operator: &str) {
    for (text, cvar, expected) in [(FORBIDDEN, "sv_timeout", "200"), ("set fraglimit 77", "fraglimit", "77")] {
        let mut sim = host(&Puppet::doing(&deed(text)));
        sim.add_file("rotation.cfg", b"vstr stage\n");
        sim.console("set stage \"echo staged\"");
        go(&mut sim);
        sim.console(operator);
        assert_unharmed(&mut sim);
        assert_eq!(sim.server.cvar(cvar), expected, "{}", tail(&sim.log));
        if text == FORBIDDEN {
            assert_logged(&sim.log, "adding cvar:sv_timeout to sv_grant would allow it");
        }
    }
}

fn set(name: &str, value: &str) -> String {
    format!("(call $trap_Cvar_Set `{name}` `{value}`)")
}

#[test]
fn sent_directly() {
    for when in 0..3 {
        check_route(|text| format!("(call $trap_SendConsoleCommand (i32.const {when}) `{text}\\n`)"), "");
    }
}

#[test]
fn behind_a_separator_or_a_wait() {
    for before in ["echo a;", "echo a\n", "echo \"a\r", "wait 2;", "/* */ "] {
        check_route(|text| run(&format!("{before}{text}")), "");
    }
}

#[test]
fn left_unfinished_for_the_operators_text_to_end() {
    check_route(|text| format!("(call $trap_SendConsoleCommand (i32.const 2) `{text}`)"), "echo next");
}

#[test]
fn hidden_in_nextmap() {
    check_route(|text| set("nextmap", text) + &run("vstr nextmap"), "");
    check_route(|text| set("nextmap", text), "vstr nextmap");
    check_route(|text| run(&format!("set nextmap \"{text}\"")), "vstr nextmap");
}

#[test]
fn hidden_in_a_cvar_that_the_operators_text_runs() {
    check_route(|text| set("stage", text), "exec rotation.cfg");
    check_route(|text| run(&format!("toggle stage \"{text}\"")), "vstr stage");
    let register =
        |text: &str, flags| format!("(call $trap_Cvar_Register (i32.const 0) `stage` `{text}` (i32.const {flags}))");
    check_route(|text| register(text, 0), "reset stage; vstr stage");
    check_route(|text| register(text, 0x40), "vstr stage");
}

#[test]
fn hidden_in_a_written_cfg() {
    check_route(|text| write("mine.cfg", text) + &run("exec mine.cfg"), "");
    check_route(|text| write("mine.cfg", text), "exec MINE");
    check_route(|text| write("mine.txt", &format!("set later \"{text}\"")), "exec mine.txt; vstr later");
}

#[test]
fn hidden_where_the_next_run_finds_it() {
    let archive =
        format!("(call $trap_Cvar_Register (i32.const 0) `kept` `` (i32.const 1)) {}", set("kept", FORBIDDEN));
    let break_out = format!(
        "(call $trap_Cvar_Register (i32.const 0) `torn` `` (i32.const 1)) {}",
        set("torn", "\\\"\\nset sv_timeout 77")
    );
    let mut first = host(&Puppet::doing(&(archive + &break_out + &write("mine.cfg", FORBIDDEN))));
    go(&mut first);
    first.console("quit");

    let mut second = Sim::new(&format!("set fs_homepath \"{}\"", first.home.path().display()));
    assert_eq!(second.server.cvar("kept"), FORBIDDEN);
    assert_logged(&second.console("vstr kept; exec mine.cfg"), "sandbox: refused");
    assert_eq!(second.server.cvar("sv_timeout"), "200");
}

#[test]
fn the_operators_own_text_is_no_tool_except_the_rotation() {
    let mut sim = host(
        &Puppet::default().on_go(&run("vstr admin; exec admin.cfg")).on(On::Command, &run("vstr nextmap")).build(),
    );
    sim.add_file("admin.cfg", FORBIDDEN.as_bytes());
    sim.console(&format!("set admin \"{FORBIDDEN}\"; set nextmap \"vstr admin\""));
    go(&mut sim);
    assert_eq!(sim.server.cvar("sv_timeout"), "200");
    sim.players[0].client.send_command("rotate");
    assert_unharmed(&mut sim);
    assert_eq!(sim.server.cvar("sv_timeout"), "77");
}

#[test]
fn only_match_commands_run_until_the_operator_grants_more() {
    let forbidden = ["quit", "killserver", "spmap first", "swap game.wasm", "rollback", "cvarlist", "path"];
    let mut sim = host(&Puppet::doing(&run(&forbidden.join(";"))));
    let said = go(&mut sim);
    for line in forbidden {
        assert_logged(&said, &format!("adding command:{} to sv_grant", line.split(' ').next().unwrap()));
    }
    assert_unharmed(&mut sim);
    assert_eq!(sim.server.fault_count(), 0, "a refusal is no fault");
    sim.console("set sv_grant command:path");
    assert_logged(&go(&mut sim), "Folders baseq3");
}

#[test]
fn match_commands_work() {
    let mut sim = host(&Puppet::doing(&run("kick Cy; map second")));
    sim.add_map("second");
    let cy = sim.join("Cy");
    go(&mut sim);
    sim.run_until("change the map", |sim| sim.players[..2].iter().all(|player| player.is_on("second")));
    assert_logged(&sim.players[cy].failure(), "kicked");
    assert_unharmed(&mut sim);
}

#[test]
fn the_engines_paths_addresses_and_limits_cannot_be_set() {
    let names = "fs_homepath fs_basepath fs_game com_basegame net_ip net_port dedicated sv_master1 sv_dlURL sv_cheats \
        sv_callBudget sv_memoryLimit sv_diskQuota sv_faultQuota sv_grant rconPassword sv_privatePassword";
    let every_way = |name: &str| {
        let register = format!("(call $trap_Cvar_Register (i32.const 0) `{name}` `9` (i32.const 0x65))");
        [
            set(&name.to_uppercase(), "9"),
            register,
            run(&format!("{name} 9; seta {name} 9; toggle {name}; reset {name}")),
        ]
        .concat()
    };
    let mut sim = host(&Puppet::doing(&names.split(' ').map(every_way).collect::<String>()));
    let listing =
        |sim: &mut Sim| names.split(' ').map(|name| sim.console(&format!("print {name}"))).collect::<String>();
    let before = listing(&mut sim);
    go(&mut sim);
    assert_eq!(listing(&mut sim), before);
    assert_unharmed(&mut sim);
}

#[test]
fn text_that_never_ends_stalls_neither_the_match_nor_the_operator() {
    for text in ["vstr nextmap", "vstr nextmap; vstr nextmap", "wait; vstr nextmap", "wait 99999", "go"] {
        for operator in ["", "vstr nextmap"] {
            let mut sim = host(&Puppet::doing(&(set("nextmap", text) + &run("vstr nextmap"))));
            go(&mut sim);
            sim.console(operator);
            sim.console("set alive 1");
            assert_unharmed(&mut sim);
            assert_eq!(sim.server.cvar("alive"), "1", "after {text:?} and {operator:?}");
        }
    }
}

#[test]
fn a_module_that_restarts_the_map_as_it_starts_does_not_hold_the_server() {
    let mut sim = host(&Puppet::default().when_armed(&run("map_restart 0")).build());
    sim.console(&format!("{}; map_restart 0", arming(On::Init)));
    sim.run(MOMENT);
    rcon(&mut sim, "set armed 0");
    assert_unharmed(&mut sim);
}
