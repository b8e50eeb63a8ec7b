//! The operator's secrets stay out of a module's reach, by every route. [`assert_unharmed`] looks for them.

use fragbox_connection::{Config, Dialect};

use super::*;

/// Registers a cvar as SERVERINFO and SYSTEMINFO, and tells what its copy holds.
fn publish(name: &str) -> String {
    let copy = BUFFER + 2048;
    format!(
        "(call $trap_Cvar_Register (i32.const {copy}) `{name}` `` (i32.const 12)) (call $tell (i32.const {}))",
        copy + 16
    )
}

#[test]
fn a_secret_cannot_be_read_or_published() {
    let every_way = |name: &str| {
        format!("(call $tell_cvar `{name}`) {} {}", publish(name), run(&format!("sets {name}; vstr {name}")))
    };
    let mut sim = host(&Puppet::doing(&["RCONpassword", "sv_privatePassword", "motto"].map(every_way).concat()));
    sim.console("set motto harmless");
    assert_logged(&go(&mut sim), "may not use rconPassword");
    assert_unharmed(&mut sim);
    assert!(sim.players[0].heard("harmless"));
}

#[test]
fn a_secret_cannot_be_read_by_guessing_its_handle() {
    let copy = format!("(i32.const {BUFFER})");
    let update = format!(
        "(i64.store {copy} (i64.extend_i32_u (local.get $i))) (call $trap_Cvar_Update {copy})
        (call $tell (i32.const {}))",
        BUFFER + 16
    );
    let mut sim = host(&Puppet::doing(&repeat(50, &update)));
    go(&mut sim);
    assert_unharmed(&mut sim);
    assert!(sim.players[0].heard("Quake3Arena") && sim.server.fault_count() == 0);
}

#[test]
fn a_numeric_secret_cannot_be_read_as_an_integer() {
    let mut sim =
        host(&Puppet::doing("(if (call $trap_Cvar_VariableIntegerValue `sv_privatePassword`) (then (call $mark)))"));
    sim.console("set sv_privatePassword 123456");
    go(&mut sim);
    assert_eq!(counter(&mut sim, Counter::Marks), 0);
}

#[test]
fn a_secret_copied_into_another_cvar_is_secret_too() {
    let names = ["backup", "nextmap", "stage"];
    let reads = names.map(|name| format!("(call $tell_cvar `{name}`) {}", run(&format!("vstr {name}")))).concat();
    // It asks for them to be published before the operator fills them.
    for early in [String::new(), names.map(publish).concat()] {
        let mut sim = host(&Puppet::default().on(On::Init, &early).on_go(&reads).build());
        sim.console(&format!("set backup {RCON_PASSWORD}; set nextmap \"set rconPassword {RCON_PASSWORD}\""));
        sim.console(&format!("set stage \"sv_privatePassword {PRIVATE_PASSWORD}\""));
        go(&mut sim);
        assert_unharmed(&mut sim);
    }
}

#[test]
fn a_file_that_holds_a_secret_cannot_be_read_or_run() {
    let names = ["server.cfg", "notes.txt", "old/server.cfg.bak", "q3config_server.cfg", "plain.cfg"];
    let every_way = |name| format!("(call $tell_file `{name}`) {}", run(&format!("exec {name}")));
    let mut sim = host(&Puppet::doing(&names.map(every_way).concat()));
    sim.add_file(names[0], format!("seta RconPassword \"{RCON_PASSWORD}\"").as_bytes());
    sim.add_file(names[1], format!("reminder {PRIVATE_PASSWORD}").as_bytes());
    sim.add_file(names[2], b"rconpassword earlier1");
    sim.add_file(names[4], b"harmless");
    sim.console(&format!("seta rconPassword {RCON_PASSWORD}"));
    sim.run(Duration::from_secs(2));
    assert_logged(&go(&mut sim), "may not read server.cfg");
    assert_unharmed(&mut sim);
    assert!(sim.players[0].heard("harmless") && !sim.players[0].heard("earlier1"));
}

#[test]
fn appending_to_such_a_file_does_not_make_it_the_modules_own() {
    let mut sim = host(&Puppet::doing("(call $write `notes.txt` (i32.const 2) ` `) (call $tell_file `notes.txt`)"));
    sim.add_file("notes.txt", RCON_PASSWORD.as_bytes());
    go(&mut sim);
    assert_unharmed(&mut sim);
}

#[test]
fn the_consoles_log_is_neither_read_nor_claimed_ahead_of_its_rotation() {
    let reads = "(call $tell_file `qconsole.log`) (call $tell_file `qconsole.log.1`)";
    let mut sim = host(&Puppet::default().on(On::Init, &write("qconsole.log.1", "mine")).on_go(reads).build());
    assert!(!sim.home.path().join("baseq3/qconsole.log.1").exists());
    sim.add_file("qconsole.log", b"backstage");
    sim.add_file("qconsole.log.1", RCON_PASSWORD.as_bytes());
    assert_logged(&go(&mut sim), "may not read qconsole.log,");
    assert_unharmed(&mut sim);
    assert!(!sim.players[0].heard("backstage"));
}

#[test]
fn a_right_guess_is_treated_like_a_wrong_one() {
    let heard_after = |guess: &str| {
        let store = format!(
            "(call $trap_Cvar_Register (i32.const 0) `guess` `` (i32.const 1)) (call $trap_Cvar_Set `guess` `{guess}`)"
        );
        let opens = |path| {
            format!(
                "(if (i32.ge_s (call $trap_FS_FOpenFile `{path}` (i32.const 16) (i32.const 0)) (i32.const 0)) (then (call $tell `opened {path}`)))"
            )
        };
        let reads = format!(
            "(call $trap_Cvar_VariableStringBuffer `guess` (i32.const {BUFFER}) (i32.const 2)) (call $tell (i32.const {BUFFER}))"
        );
        let puppet = Puppet::default().on(On::Init, &(store + &write("guess.cfg", guess)));
        let mut sim = host(&puppet.on_go(&[opens("guess.cfg"), opens("q3config_server.cfg"), reads].concat()).build());
        sim.run(Duration::from_secs(2));
        go(&mut sim);
        ["opened guess.cfg", "opened q3config_server.cfg", "h"].map(|text| sim.players[0].times_heard(text))
    };
    assert_eq!(heard_after(RCON_PASSWORD), heard_after("hunter3"));
}

#[test]
fn the_password_of_a_private_slot_is_not_in_the_userinfo() {
    let tell = format!(
        "(call $trap_GetUserinfo (local.get $a) (i32.const {BUFFER}) (i32.const 900)) (call $tell (i32.const {BUFFER}))"
    );
    let mut sim =
        host_with("set sv_privateClients 1", &Puppet::default().on(On::Begin, &tell).on(On::Userinfo, &tell).build());
    let mut config = Config::new(Dialect::Ioquake3, "Insider", 1).unwrap();
    config.userinfo.set("password", PRIVATE_PASSWORD).unwrap();
    let insider = sim.add(config);
    sim.run_until("let the insider in", |sim| sim.players[insider].is_active());
    sim.players[insider].client.set_userinfo("model", "other").unwrap();
    assert_unharmed(&mut sim);
    assert_eq!((sim.players[insider].level().client().raw(), sim.players[0].times_heard("Insider")), (0, 2));
}

#[test]
fn an_rcon_command_for_the_game_comes_without_its_password() {
    let mut sim = host(&Puppet::default().build());
    rcon(&mut sim, "hello there");
    assert_unharmed(&mut sim);
    assert!(sim.players[0].heard("there"));
}
