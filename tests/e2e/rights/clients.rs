//! What a module may not set, it may not put before a client.

use super::*;

fn tell(commands: &[&str]) -> String {
    commands.iter().map(|command| format!("(call $tell {})", text(command))).collect()
}

/// Ann is there when the module acts, and Bob comes at once afterwards.
fn after(deed: &str, commands: &str) -> Sim {
    let mut sim = playing(&Puppet::doing(deed), &format!("set sv_dlURL example.org; {commands}"));
    sim.join("Ann");
    sim.console("go");
    sim.join("Bob");
    sim.run(SECOND);
    sim
}

#[test]
fn no_server_command_replaces_the_systeminfo() {
    let info = r#""\fs_game\evil\sv_cheats\1""#;
    let starts = ["cs 1 ", " \t\"cs\"\"1\"", "/* */cs/**/01 ", "cs +1x ", "cs 4294967297 ", "bcs2 1 "];
    let whole = starts.map(|start| tell(&[&format!("{start}{info}")]));
    let in_parts = tell(&[r#"bcs0 1 "\fs_game""#, r#"bcs1 1 "\evil""#, "print hello", r#"bcs2 1 "\sv_cheats\1""#]);
    for deed in whole.iter().chain([&in_parts]) {
        let sim = after(deed, "");
        let level = sim.players[0].level();
        assert_eq!([level.systeminfo("fs_game"), level.systeminfo("sv_cheats")], ["", "0"], "{deed}");
        assert_logged(&sim.log, "may not replace the systeminfo");
    }
}

#[test]
fn the_serverinfo_keeps_the_operators_download_address() {
    let forged = r"\mapname\first\sv_dlURL\evil.example";
    let deeds = [
        format!("(call $trap_SetConfigstring (i32.const 0) {})", text(forged)),
        "(call $trap_SetConfigstring (i32.const 0) ``)".to_owned(),
        tell(&[&format!("cs 0 \"{forged}\"")]),
        tell(&[&format!("cs none \"{forged}\"")]),
    ];
    for deed in deeds {
        let sim = after(&deed, "");
        for player in &sim.players {
            assert_eq!(player.level().serverinfo("sv_dlURL"), "example.org", "{deed}");
        }
        assert_logged(&sim.log, "in the serverinfo; adding cvar:");
    }
}

#[test]
fn a_module_may_still_add_to_the_serverinfo_and_tell_one_player_of_its_own_configstrings() {
    let add = format!(
        "(call $trap_GetServerinfo (i32.const {BUFFER}) (i32.const 1000))
        (memory.copy (i32.add (i32.const {BUFFER}) (call $length (i32.const {BUFFER}))) {} (i32.const 9))
        (call $trap_SetConfigstring (i32.const 0) (i32.const {BUFFER}))",
        text(r"\round\2")
    );
    let sim = after(&(add + &tell(&["cs 700 \"a b\"", "bcs0 701 \"c \"", "bcs2 701 d"])), "");
    let level = sim.players[0].level();
    assert_eq!([level.serverinfo("round"), level.configstring(700), level.configstring(701)], ["2", "a b", "c d"]);
    assert!(!sim.log.contains("refused"), "{}", tail(&sim.log));
}

#[test]
fn no_flagged_cvar_reaches_a_clients_settings_or_plants_a_command() {
    let kept_out = [
        ("nextdemo", "anything"),
        ("ACTIVEACTION", "anything"),
        ("nextmap", "anything"),
        ("cl_allowDownload", "1"),
        ("vm_cgame", "0"),
        ("rconAddress", "192.0.2.1"),
        ("name", "Owned"),
        ("zoom", "bind w quit"),
        ("jump", "1\nquit"),
    ];
    let let_in = [("pmove_fixed", "1"), ("sv_fps", "40"), ("race_title", "Red Rush"), ("cg_granted", "1")];
    let publish = |(name, value): &(&str, &str)| register(&text(name), "``", SYSTEMINFO) + &set(name, &text(value));
    let sim = after(&kept_out.iter().chain(&let_in).map(publish).collect::<String>(), "set sv_grant cvar:cg_granted");
    for level in sim.players.iter().map(|player| player.level()) {
        assert_eq!(kept_out.iter().find(|(name, _)| !level.systeminfo(name).is_empty()), None);
        assert_eq!(let_in.iter().find(|(name, value)| level.systeminfo(name) != value), None);
    }
    assert_logged(&sim.log, "may not put nextdemo in the systeminfo");
}
