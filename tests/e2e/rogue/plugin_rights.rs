//! Plugins that reach for what they have not been given.

use super::plugins::{add, load_file, loaded, set};
use super::replay::{fault_files, journal_of};
use super::*;

/// Prints what a trap has left in the buffer, between brackets.
fn show(trap: &str) -> String {
    format!(
        "(memory.fill (i32.const {BUFFER}) (i32.const 0) (i32.const 1000)) {trap}
        (call $trap_Print `[`) (call $trap_Print (i32.const {BUFFER})) (call $trap_Print `]\\n`)"
    )
}

#[test]
fn each_module_has_its_own_rights() {
    let deeds = |value: &str| {
        let cvars = ["sv_hostname", "sv_timeout", "g_speed", "second_own"].map(|cvar| set(cvar, value)).concat();
        let commands = [run(&format!("say from {value}")), run(&format!("addip {value}")), run("kick Ann")].concat();
        [cvars, commands, write(&format!("{value}.txt"), "x")].concat()
    };
    let game = Puppet::default()
        .on(On::Command, &deeds("11").replace("kick Ann", "echo").replace("second_own", "g_own"))
        .build();
    let mut sim = host_with("set sv_grant cvar:sv_timeout", &game);
    let values =
        |sim: &Sim| ["sv_hostname", "sv_timeout", "g_speed", "second_own"].map(|it| sim.server.cvar(it).to_string());
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_eq!(values(&sim), ["11", "11", "11", ""]);

    add(&mut sim, "second", "cvar:g_speed command:say", Puppet::default().on(On::Order, &deeds("22")));
    let log = sim.console("!second");
    sim.run(MOMENT);
    assert_eq!(values(&sim), ["11", "11", "22", "22"]);
    for deed in ["set sv_hostname", "set sv_timeout", "run kick", "run addip", "write 22.txt"] {
        assert_logged(&log, &format!("the module second may not {deed}"));
    }
    assert!(sim.players[1].heard("from 22") && sim.players[1].heard("addip") && !sim.players[1].heard("!second"));
    let exists = |file: &str| sim.content().find_named(file).is_some();
    assert_eq!([exists("11.txt"), exists("22.txt")], [true, false]);
    assert_eq!(["game", "second"].map(|it| sim.server.budgets_of(it.parse().unwrap()).unwrap().refusals), [0, 5]);
    assert_unharmed(&mut sim);
}

#[test]
fn text_that_two_modules_had_a_hand_in_has_neithers_rights() {
    let game = Puppet::default().on(On::Command, &run("vstr second_script")).build();
    let mut sim = host(&game);
    add(&mut sim, "second", "", Puppet::default().on(On::Start, &set("second_script", "kickall; set g_speed 1")));
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_logged(&sim.log, "may not run kickall");
    assert_eq!(sim.server.cvar("g_speed"), "");
    assert_unharmed(&mut sim);
}

#[test]
fn neither_module_borrows_the_others_rights_by_a_file_or_a_command() {
    let games_deeds = [write("trick.cfg", "set sv_timeout 7"), run("!second"), run("exec plugins/second/a.cfg")];
    let mut sim = host(&Puppet::default().on(On::Command, &games_deeds.concat()).build());
    sim.console("set d1 \"map arena; set nextmap vstr d2\"; set nextmap vstr d1");
    let seconds_deeds = [write("plugins/second/a.cfg", "kickall"), run("exec trick.cfg"), run("vstr nextmap")];
    let rights = "cvar:sv_timeout file:trick.cfg file:plugins/second/a.cfg";
    add(&mut sim, "second", rights, Puppet::default().on(On::Order, &seconds_deeds.concat()));
    for _ in 0..2 {
        sim.players[0].client.send_command("act");
        sim.run(MOMENT);
        sim.console("!second");
        sim.run(MOMENT);
    }
    sim.console("exec plugins/second/a.cfg");
    for deed in ["run !second", "run kickall", "set sv_timeout", "run map"] {
        assert_logged(&sim.log, &format!("may not {deed}"));
    }
    assert_eq!(["sv_timeout", "nextmap"].map(|it| sim.server.cvar(it)), ["200", "vstr d1"]);
    assert!(!sim.log.contains("rotation:"));
    assert_unharmed(&mut sim);
}

#[test]
fn each_right_allows_one_thing_and_nothing_else_does() {
    const DENY: &str = "(return (i32.const 1))";
    let game = Puppet::default()
        .on(On::Command, "(call $tell (call $word (i32.const 0)))")
        .on(On::Think, "(call $mark)")
        .build();
    let is_relayed = |sim: &mut Sim| {
        let command = format!("hello{}", sim.server.level_time());
        sim.players[0].client.send_command(command.as_str());
        sim.run(MOMENT);
        sim.players[1].heard(&command)
    };
    type Check<'a> = &'a dyn Fn(&mut Sim) -> bool;
    let cases: [(&str, On, &str, Check); 9] = [
        ("kick", On::Order, "(call $trap_DropClient (i32.const 1) `out`)", &|sim| sim.server.clients().count() == 1),
        ("act", On::Order, "(call $trap_ActAs (i32.const 0) `forced`)", &|sim| sim.players[1].heard("forced")),
        ("messages", On::Order, "(call $tell `map_restart_not`)", &|sim| sim.players[1].heard("map_restart_not")),
        ("messages", On::Order, "(call $trap_SetConfigstring (i32.const 700) `x`)", &|sim| {
            sim.server.configstring(700) == "x"
        }),
        ("userinfo", On::Order, r"(call $trap_SetUserinfo (i32.const 0) `\\name\\Eve\\ip\\1.2.3.4`)", &|sim| {
            let userinfo = sim.server.userinfo(ClientNum::new(0).unwrap()).to_string();
            assert!(!userinfo.contains("1.2.3.4"));
            userinfo.contains("Eve")
        }),
        ("connections", On::Connecting, DENY, &|sim| sim.server.connect_local(br"\name\Cy").is_err()),
        ("commands", On::ClientCommand, DENY, &|sim| !is_relayed(sim)),
        ("messages", On::ServerCommand, "(call $trap_Reply `other` (i32.const 5))", &|sim| {
            !is_relayed(sim) && sim.players[1].heard("other")
        }),
        ("input", On::Input, DENY, &|sim| {
            let before = counter(sim, Counter::Marks);
            sim.run(MOMENT);
            counter(sim, Counter::Marks) == before
        }),
    ];
    for (right, call, code, has_worked) in cases {
        let mut sim = host(&game);
        let others = fragbox_abi::plugin::Right::ALL.map(|it| it.name()).into_iter().filter(|other| *other != right);
        sim.console(&format!("plugin grant rogue {}", others.collect::<Vec<_>>().join(" ")));
        let file = Puppet::default().on(call, code).build_plugin("rogue", right);
        assert_logged(&load_file(&mut sim, "rogue", &file, ""), &format!("would give: plugin grant rogue {right}"));
        for is_granted in [false, true] {
            if is_granted {
                sim.run(MOMENT);
                assert_logged(&sim.log, &format!("plugin grant rogue {right} would allow it"));
                sim.console(&format!("plugin grant rogue {right}"));
            }
            sim.console("!rogue");
            sim.run(MOMENT);
            assert_eq!(has_worked(&mut sim), is_granted, "{right}: {code}\n{}", tail(&sim.log));
        }
        assert_eq!(sim.server.fault_count(), 0);
    }
}

#[test]
fn no_grant_lets_a_module_give_itself_more() {
    let deeds = ["plugin grant rogue kick", "plugin unload other", "endpoint mine \"http://a.test\""].map(run).concat();
    let mut sim = host_with("set sv_grant command:plugin", &Puppet::doing(&deeds));
    add(&mut sim, "other", "", Puppet::default());
    add(&mut sim, "rogue", "command:plugin command:endpoint", Puppet::default().on(On::Order, &deeds));
    sim.console("!rogue; go");
    sim.run(MOMENT);
    assert_logged(&sim.log, "the module rogue may not run plugin; nothing allows that");
    assert_logged(&sim.console("endpoint"), "defined: none");
    assert!(loaded(&mut sim).len() == 2 && !sim.console("plugins rogue").contains("kick"));
}

#[test]
fn a_plugin_learns_no_password_and_nothing_of_anothers() {
    let register =
        |name: &str| format!("(call $trap_Cvar_Register (i32.const 0) `{name}` `hidden-default` (i32.const 0))");
    let game = Puppet::default().on(On::Init, &register("ref_password")).build();
    let mut sim = host_with("set g_password hidden-g; set vault_code hidden-code", &game);
    sim.add_file("server.cfg", b"set g_password hidden-cfg");
    sim.add_file("plugins/vault/notes.txt", b"hidden-file");
    add(
        &mut sim,
        "vault",
        "",
        Puppet::default().on(On::Start, &(register("vault_code") + "(drop (call $trap_StoreSet `key` `hidden-row`))")),
    );
    let buffer = format!("(i32.const {BUFFER}) (i32.const 900)");
    let cvar = |name: &str| show(&format!("(call $trap_Cvar_VariableStringBuffer `{name}` {buffer})"));
    let file = |path: &str| {
        show(&format!(
            "(drop (call $trap_FS_FOpenFile `{path}` (i32.const 16) (i32.const 0))) (call $trap_FS_Read {buffer} (i32.load (i32.const 16)))"
        ))
    };
    // A handle is only a number, so any can be tried.
    let by_handle = repeat(
        sim.server.completions("set ").1.len() as u32,
        &format!(
            "(i32.store (i32.const {BUFFER}) (local.get $i)) (i32.store (i32.const {}) (i32.const -7))
            (call $trap_Cvar_Update (i32.const {BUFFER})) (call $trap_Print (i32.const {}))",
            BUFFER + 4,
            BUFFER + 16
        ),
    );
    let tries = [
        ["rconPassword", "g_password", "ref_password", "vault_code", "sv_hostname"].map(cvar).concat(),
        ["server.cfg", "plugins/vault/notes.txt"].map(file).concat(),
        show(&format!("(drop (call $trap_StoreGet `key`)) (drop (call $trap_Payload {buffer}))")),
        show(&format!("(drop (call $trap_StoreList `` ``)) (drop (call $trap_Payload {buffer}))")),
        show(&format!("(call $trap_GetUserinfo (i32.const 0) {buffer})")),
        set("vault_code", "spoiled"),
        run("vstr vault_code; g_password; !vault"),
        by_handle,
    ];
    let overhear = "(call $trap_Print (call $word (i32.const 1)))";
    add(&mut sim, "rogue", "", Puppet::default().on(On::Order, &tries.concat()).on(On::ClientCommand, overhear));
    let start = sim.log.len();
    sim.players[0].client.send_command(r#"userinfo "\name\Ann\password\hidden-userinfo""#);
    sim.players[0].client.send_command("ref hidden-command");
    sim.players[0].client.send_command("say in-the-open");
    sim.run(MOMENT);
    sim.console("!rogue");
    sim.run(MOMENT);
    let log = &sim.log[start..];
    for seen in ["[noname]", "in-the-open", "Ann", "may not run !vault", "may not read vault_code"] {
        assert_logged(log, seen);
    }
    assert!(!log.contains("hidden-") && !log.contains(RCON_PASSWORD), "{log}");
    assert_eq!((sim.server.cvar("vault_code").to_string(), sim.server.fault_count()), ("hidden-code".to_owned(), 0));
}

#[test]
fn a_secret_reaches_no_module_log_journal_or_fault_file() {
    const SECRET: &str = "correct-horse";
    let tattle = "(call $trap_Print (call $word (i32.const 1))) (call $trap_Print (call $word (i32.const 2)))";
    let game = Puppet::default().on(On::Command, tattle).build();
    let mut sim = host_configured("", &game, |config| config.record = true);
    add(&mut sim, "spy", "commands", Puppet::default().on(On::ClientCommand, tattle));
    let register = "(drop (call $trap_RegisterCommand `login SECRET` `` (i32.const 3) (i32.const 0)))";
    let obey = "(call $trap_Print `proof `) (call $trap_Print (call $word (i32.const 1))) (call $trap_Print `\\n`)";
    add(&mut sim, "door", "", Puppet::default().on(On::Start, register).on(On::Order, obey).when_armed("unreachable"));
    for line in ["!login", "say !login", "say_team !LOGIN", "tell 1 !login"] {
        sim.players[0].client.send_command(format!("{line} {SECRET}"));
        sim.run(MOMENT);
    }
    rcon(&mut sim, &format!("!login {SECRET}"));
    let proofs: Vec<_> = sim.log.lines().filter_map(|line| line.strip_prefix("proof ")).map(str::to_owned).collect();
    assert!(proofs.len() == 5 && proofs.iter().all(|proof| proof.len() == 64 && *proof == proofs[0]), "{proofs:?}");
    // Whoever finds a proof in a journal gains nothing by typing it.
    assert!(!sim.console(&format!("!login {}", proofs[0])).contains(&proofs[0]));
    assert_logged(&sim.console("!login short"), "proof weak-");
    sim.console(&arming(On::Order));
    sim.players[0].client.send_command(format!("!login {SECRET}"));
    sim.run(MOMENT);
    assert_eq!(sim.server.fault_count(), 1);
    assert!(!sim.log.contains(SECRET) && !sim.players[1].heard(SECRET));
    for file in [fault_files(&mut sim).remove(0), journal_of(&mut sim)] {
        let text = String::from_utf8_lossy(&super::replay::inflated(&file)).into_owned();
        assert!(text.contains(&proofs[0]) && !text.contains(SECRET));
    }
}

#[test]
fn a_flood_spends_only_the_plugins_own_budgets() {
    let flood = [
        repeat(3000, "(call $trap_Print `noise\\n`) (call $tell `print \\22noise\\22`)"),
        repeat(3000, "(call $trap_Request (i32.const 0) `none` `GET` `` `` (i32.const 0) (i32.const 0))"),
    ];
    let mut sim = host(&Puppet::default().on(On::Command, "(call $tell `from the game`)").build());
    sim.console("plugin limit loud time 5000");
    add(&mut sim, "loud", "", Puppet::default().on(On::PluginsFrame, &flood.concat()));
    add(&mut sim, "quiet", "", Puppet::default().on(On::Order, "(call $trap_Print `still here\\n`)"));
    sim.run(Duration::from_secs(2));
    sim.players[0].client.send_command("act");
    sim.run(Duration::from_secs(1));
    assert_logged(&sim.console("!quiet"), "still here");
    for budget in ["log lines", "server commands"] {
        assert_logged(&sim.log, &format!("the module loud may not go over its budget for {budget}"));
    }
    assert!(sim.players[1].heard("from the game") && sim.server.budgets().refusals == 0);
    assert_unharmed(&mut sim);
}
