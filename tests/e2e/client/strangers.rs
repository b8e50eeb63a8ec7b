//! Strangers' pk3s and servers get none of the player's rights.

use fragbox_assets::write_pk3;

use super::*;
use crate::rogue::puppet::{On, Puppet};

/// A session with these files under its base path and its home. It gives a cvar's value after a line.
fn cvar_after(base_files: &[(&str, &[u8])], home_files: &[(&str, &[u8])], line: &str, name: &str) -> String {
    let [base, home] = [base_files, home_files].map(|files| {
        let root = TempDir::new().unwrap();
        for (name, bytes) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), bytes).unwrap();
        }
        root
    });
    let commands = vec![format!("set fs_homepath \"{}\"", home.path().display()).into()];
    let config = Config { commands, base_path: base.path().into(), ..Config::default() };
    let mut session =
        Setup::new(config).unwrap().start(Devices { screen: Box::new(Recorder::default()), speakers: None });
    session.handle_console(line.as_bytes());
    session.tick(SECOND);
    session.cvar(name).to_string()
}

#[test]
fn no_cfg_in_a_pk3_has_the_players_rights() {
    let grab = &b"set sv_grant command:bind\nset seen 1\n"[..];
    for (name, seen) in [("autoexec.cfg", ""), ("q3config.cfg", ""), ("default.cfg", "1")] {
        let (pk3, in_folder) = (write_pk3([(name, grab)]).unwrap(), format!("baseq3/map.pk3dir/{name}"));
        for files in [[("baseq3/map.pk3", &pk3[..])], [(&in_folder, grab)]] {
            let line = "exec q3config; exec default";
            for (base, home) in [(&files[..], &[][..]), (&[], &files)] {
                assert_eq!(["sv_grant", "seen"].map(|cvar| cvar_after(base, home, line, cvar)), ["", seen], "{name}");
            }
        }
    }
}

#[test]
fn a_pk3_does_not_hide_the_players_autoexec() {
    let pk3 = write_pk3([("autoexec.cfg", &b"name Theirs"[..])]).unwrap();
    assert_eq!(cvar_after(&[("baseq3/autoexec.cfg", b"name Mine")], &[("baseq3/map.pk3", &pk3)], "", "name"), "Mine");
}

#[test]
fn the_saved_configuration_survives_an_editor() {
    let saved = "\u{feff}// fragbox client configuration 1.\r\nseta name \"Mine\"\r\n";
    assert_eq!(cvar_after(&[], &[(".fragbox/client.cfg", saved.as_bytes())], "", "name"), "Mine");
}

#[test]
fn a_cgame_cannot_make_a_setting_look_like_its_default() {
    let wat = "(call $trap_Cvar_Register (i32.const 0) 'cg_fov' '110' (i32.const 1))";
    let mut seat = Seat::playing(&cgame(&[(CONSOLE_COMMAND, wat)]), &[]);
    seat.console("seta cg_fov 110");
    seat.console("strike");
    assert_eq!(seat.restarted().session.cvar("cg_fov"), "110");
}

#[test]
fn a_refusal_is_logged_after_the_cgame_has_spent_its_budget() {
    let wat = r"(loop (call $trap_Print 'spam\n')
        (i32.store (i32.const 32768) (i32.add (i32.load (i32.const 32768)) (i32.const 1)))
        (br_if 0 (i32.lt_u (i32.load (i32.const 32768)) (i32.const 2100))))
        (call $trap_SendConsoleCommand 'unbindall\n')";
    let mut seat = Seat::playing(&cgame(&[(CONSOLE_COMMAND, wat)]), &[]);
    assert!(seat.console("set sv_callBudget 60000; strike").contains("may not run unbindall"), "{}", tail(&seat.log));
}

#[test]
fn no_server_plants_a_command() {
    let planted = [("nextmap", "anything"), ("activeAction", "anything"), ("zoom", "disconnect"), ("g_fine", "1")];
    let register = |(name, value)| format!("(call $trap_Cvar_Register (i32.const 0) `{name}` `{value}` (i32.const 8))");
    let game = Puppet::default().on(On::Init, &planted.map(register).concat()).build();
    // With these rights it sends what any other server could.
    let mut sim = Sim::configured(
        "set sv_grant \"cvar:nextmap cvar:activeAction cvar:zoom\"; set sv_allowDownload 1",
        |config| {
            config.game = Choice::Named("game.wasm".into());
        },
    );
    sim.add_file("game.wasm", &game);
    sim.add_file(
        "first.pk3",
        &write_pk3([("maps/first.bsp", &room().build()[..]), ("vm/cgame.wasm", &cgame(&[]))]).unwrap(),
    );
    sim.console("map first");
    assert!(sim.server.configstring(1).to_string().contains("\\zoom\\disconnect"));
    let mut seat = Seat::new(sim, Rc::new(TempDir::new().unwrap()));
    seat.join();
    assert_eq!(planted.map(|(name, _)| seat.session.cvar(name).to_string()), ["", "", "", "1"]);
}
