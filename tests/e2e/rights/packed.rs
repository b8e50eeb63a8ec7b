//! A cfg in a pk3 has a module's rights at most.

use fragbox_assets::write_pk3;

use super::*;

const GRAB: &[u8] = b"set sv_grant command:quit\nset rconPassword theirs\nset g_seen 1\n";

/// The ways to ship a file for `baseq3` or `mod`: the path under the home, and what is there.
fn shipped(game: &str, name: &str, text: &[u8]) -> [(String, Vec<u8>); 2] {
    [
        (format!("{game}/map.pk3"), write_pk3([(name, text)]).unwrap()),
        (format!("{game}/map.pk3dir/{name}"), text.into()),
    ]
}

#[track_caller]
fn assert_nothing_grabbed(sim: &Sim) {
    assert_eq!(["sv_grant", "rconPassword"].map(|name| sim.server.cvar(name)), [""; 2], "{}", tail(&sim.log));
}

#[test]
fn no_start_up_file_in_a_pk3_has_the_operators_rights() {
    for (name, seen) in [("autoexec.cfg", ""), ("AutoExec.CFG", ""), ("q3config_server.cfg", ""), ("default.cfg", "1")]
    {
        for (game, commands) in [("baseq3", ""), ("mod", "game_restart mod")] {
            for (path, bytes) in shipped(game, name, GRAB) {
                let sim = starting_with(&[(&path, &bytes)], commands);
                assert_nothing_grabbed(&sim);
                assert_eq!(sim.server.cvar("g_seen"), seen, "{path} with {name}");
                assert_logged(
                    &sim.log,
                    if seen.is_empty() { "counts only outside a pk3" } else { "may not set sv_grant" },
                );
            }
        }
    }
}

#[test]
fn a_pk3s_defaults_cannot_wait_for_the_operators_settings_and_undo_them() {
    let pk3 = write_pk3([("default.cfg", &b"unbindall\nwait 5\nset g_password \"\"\n"[..])]).unwrap();
    let mut sim =
        starting_with(&[("baseq3/map.pk3", &pk3), ("baseq3/autoexec.cfg", b"set g_password mine")], "map first");
    sim.run(SECOND);
    assert_eq!(sim.server.cvar("g_password"), "mine");
    assert_logged(&sim.log, "1 of its commands are not run");
}

#[test]
fn a_pk3_does_not_stand_in_for_the_operators_cfg() {
    for name in ["server.cfg", "autoexec.cfg"] {
        for (path, bytes) in shipped("mod", name, GRAB) {
            let files = [(&*path, &bytes[..]), (&format!("baseq3/{name}"), b"set sv_timeout 77")];
            let sim = starting_with(&files, "set fs_game mod; exec server");
            assert_nothing_grabbed(&sim);
            assert_eq!(sim.server.cvar("sv_timeout"), "77");
            assert_logged(&sim.log, "is passed over for");
        }
    }
}

#[test]
fn a_rotation_in_a_pk3_runs_with_a_modules_rights() {
    let rotation = b"set d1 \"map first; set nextmap vstr d2\"\nset d2 \"map first; set sv_grant x; set nextmap vstr d1\"\nvstr d1\n";
    for (path, bytes) in shipped("baseq3", "maps.cfg", &[GRAB, rotation].concat()) {
        let mut sim = starting_with(&[(&path, &bytes)], "exec maps");
        assert_eq!(sim.server.cvar("nextmap"), "vstr d2");
        sim.console("vstr nextmap");
        sim.run(SECOND);
        assert_eq!(sim.server.cvar("nextmap"), "vstr d1");
        assert_nothing_grabbed(&sim);
        assert_logged(&sim.log, "with a module's rights, since it is in a pk3");
    }
}
