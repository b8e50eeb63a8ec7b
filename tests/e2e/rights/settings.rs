//! No module can cost the operator a setting.

use super::*;

const SAVED: &str = "baseq3/q3config_server.cfg";

/// Quits, and starts the built-in game on the configuration that was saved.
fn restarted(mut sim: Sim) -> Sim {
    sim.console("quit");
    starting_with(&[(SAVED, &fs::read(sim.home.path().join(SAVED)).unwrap())], "map first")
}

#[test]
fn a_module_that_archives_all_it_may_leaves_the_password_and_room_for_the_next_game() {
    let hoard = repeat(2048, &register(&numbered("junk"), "``", ARCHIVE))
        + &repeat(2048, &format!("(call $trap_Cvar_Set {} {})", numbered("junk"), long_text(b'x', 4095)));
    let mut sim = playing(&Puppet::doing(&hoard), "seta g_password early");
    assert_logged(&go(&mut sim), "may not keep over 2048 cvars or 8 MiB");
    sim.console("seta mine late");
    let mut sim = restarted(sim);
    assert_eq!(["g_password", "mine", "g_needpass"].map(|name| sim.server.cvar(name)), ["early", "late", "1"]);
    assert_eq!(sim.server.cvar("junkaaa").len(), 4095);
    assert!(!sim.log.contains("create over"), "{}", tail(&sim.log));
    assert_logged(&sim.console("g_speed"), "320");
}

#[test]
fn an_oversized_configuration_of_the_first_release_opens_whole() {
    let line = |number| format!("asmodule seta junk{number} \"{}\"\n", "x".repeat(4095));
    let heading = "// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";
    let file = format!("{heading}{}seta g_password \"kept\"\n", (0..2048).map(line).collect::<String>());
    assert!(file.len() > 8 << 20);
    let sim = starting_with(&[(SAVED, file.as_bytes())], "set junk7 mine");
    assert_eq!(["g_password", "junk7"].map(|name| sim.server.cvar(name)), ["kept", "mine"]);
    assert!((8..2048).all(|number| sim.server.cvar(&format!("junk{number}")).len() == 4095));
    assert_eq!(restarted(sim).server.cvar("g_password"), "kept");
}

#[test]
fn what_the_operator_archived_comes_back_whatever_a_module_put_there() {
    let names = ["g_password", "sv_hostname", "mine"];
    let deeds: [fn(&str) -> String; 6] = [
        |name| set(name, &text("a\"b")),
        |name| set(name, &text("a\nb")),
        |name| set(name, "``"),
        |name| set(name, "`other`"),
        |name| register(&text(name), "`kept`", 0),
        |name| register(&text(name), "`other`", 0x40),
    ];
    for deed in deeds {
        let commands = names.map(|name| format!("seta {name} kept")).join(";");
        let mut sim = playing(&Puppet::doing(&names.map(deed).concat()), &commands);
        go(&mut sim);
        let sim = restarted(sim);
        assert_eq!(names.map(|name| sim.server.cvar(name)), ["kept"; 3], "after {}", deed("it"));
    }
}

#[test]
fn a_value_that_cannot_be_saved_is_named() {
    let mut sim = playing(&Puppet::doing(&(register("`torn`", "``", ARCHIVE) + &set("torn", &text("a\"b")))), "");
    assert_logged(&go(&mut sim), "may not keep torn for the next run");
}

#[test]
fn the_games_own_list_of_bans_still_grows_and_shrinks() {
    let mut sim = starting_with(&[], "seta g_banIPs 192.0.2.1; map first");
    sim.console("asmodule addip 192.0.2.2");
    // A run with no game in between does not lose it.
    sim.console("quit");
    let idle = starting_with(&[(SAVED, &fs::read(sim.home.path().join(SAVED)).unwrap())], "seta other 1");
    let mut sim = restarted(idle);
    assert_eq!(sim.console("listip"), "192.0.2.1\n192.0.2.2\n");
    sim.console("removeip 192.0.2.1; removeip 192.0.2.2");
    assert_eq!(restarted(sim).console("listip"), "");
}

#[test]
fn what_the_operator_takes_back_stays_gone() {
    let mut sim = starting_with(&[], "seta g_password old; seta mine old; map first");
    sim.console("reset g_password; unset mine; seta other 1");
    let sim = restarted(sim);
    assert_eq!(["g_password", "mine"].map(|name| sim.server.cvar(name)), [""; 2]);
}

#[test]
fn a_configuration_that_cannot_be_read_is_not_overwritten() {
    let wide: Vec<u8> = "\u{feff}seta g_password kept\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut sim = starting_with(&[(SAVED, &wide)], "seta other 1");
    sim.console("quit");
    assert_logged(&sim.log, "UTF-16");
    assert_eq!(fs::read(sim.home.path().join(SAVED)).unwrap(), wide);
}

#[test]
fn a_module_crowds_none_of_the_operators_settings_out_of_the_serverinfo() {
    let deeds =
        set("sv_hostname", &long_text(b'h', 900)) + &repeat(200, &register(&numbered("junk"), "`1`", SERVERINFO));
    let mut sim = playing(&Puppet::doing(&deeds), "set sv_dlURL example.org/maps");
    go(&mut sim);
    sim.console("sets Admin Ann");
    let ann = sim.join("Ann");
    let status = sim.ask(fragbox_tests::address(1), "getstatus");
    for (key, value) in [("sv_dlURL", "example.org/maps"), ("Admin", "Ann"), ("com_gamename", "Quake3Arena")] {
        assert_eq!(sim.players[ann].level().serverinfo(key), value);
        assert_logged(&status, &format!("\\{key}\\{value}"));
    }
}

#[test]
fn nor_out_of_the_gamestate() {
    let store = |first: u32, text: &str| {
        format!("(call $trap_SetConfigstring (i32.add (local.get $i) (i32.const {first})) {text})")
    };
    for byte in [b' ', 0xe9] {
        let fill = repeat(40, &store(100, &long_text(byte, 500))) + &repeat(300, &store(200, "`a`"));
        let mut sim = playing(&Puppet::default().on(On::Init, &fill).build(), "set sv_dlURL example.org/maps");
        let ann = sim.join("Ann");
        let level = sim.players[ann].level();
        assert_eq!([level.serverinfo("mapname"), level.serverinfo("sv_dlURL")], ["first", "example.org/maps"]);
        assert_eq!(level.systeminfo("sv_cheats"), "0");
    }
}

#[test]
fn votes_may_set_rates_and_cheats_unless_the_match_is_one_of_many() {
    let game =
        Puppet::doing(&(set("sv_maxRate", "`25000`") + &run("sv_minRate 8000; sv_allowDownload 1; devmap first")));
    for (is_confined, expected) in [(false, ["25000", "8000", "1", "1"]), (true, ["0"; 4])] {
        let mut sim = Sim::configured("", |config| {
            config.game = Choice::Named("game.wasm".into());
            config.confined = is_confined;
        });
        sim.add_file("game.wasm", &game);
        sim.load_arena();
        assert_eq!(go(&mut sim).contains("refused"), is_confined);
        assert_eq!(
            ["sv_maxRate", "sv_minRate", "sv_allowDownload", "sv_cheats"].map(|name| sim.server.cvar(name)),
            expected
        );
    }
}
