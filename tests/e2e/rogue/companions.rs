//! A second module beside the game, with rights, budgets and faults of its own.

use fragbox_module::Compiler;
use fragbox_server::{AddError, Companion, Limits, Module, ModuleName};
use fragbox_tests::RUNTIME;

use super::replay::{fault_files, journal_of, replay};
use super::*;

const TIC: Duration = Duration::from_millis(50);

fn name(text: &str) -> ModuleName {
    text.parse().unwrap()
}

fn add(sim: &mut Sim, called: &str, rights: &[&str], puppet: Puppet) -> Result<(), AddError> {
    let module = Module { program: RUNTIME.compile(puppet.build_companion().into()).unwrap(), origin: called.into() };
    let limits = Limits {
        call_budget: Some(Duration::from_secs(1)),
        memory_limit: 4 << 20,
        disk_quota: 1 << 20,
        log_quota: None,
    };
    let rights = rights.iter().map(ToString::to_string).collect();
    sim.server.add_companion(Companion { name: name(called), module, rights, limits })
}

fn set(cvar: &str, value: &str) -> String {
    format!("(call $trap_Cvar_Set `{cvar}` `{value}`)")
}

/// It keeps a count of its frames in its memory, and shows the last digit in `NAME_frames`.
fn counting(called: &str) -> Puppet {
    let count = format!(
        "(i32.store (i32.const 32) (i32.add (i32.load (i32.const 32)) (i32.const 1)))
        (i32.store (i32.const 40) (i32.add (i32.const 48) (i32.rem_u (i32.load (i32.const 32)) (i32.const 10))))
        (call $trap_Cvar_Set `{called}_frames` (i32.const 40))"
    );
    Puppet::default().on(On::Frame, &count)
}

fn digit(sim: &Sim, cvar: &str) -> i32 {
    sim.server.cvar(cvar).to_string().parse().unwrap()
}

/// Runs until the game has had one more frame.
fn one_frame(sim: &mut Sim) {
    let time = sim.server.level_time();
    sim.run_until("a frame", |sim| sim.server.level_time() > time);
}

#[test]
fn each_module_has_its_own_rights() {
    let deeds = |value: &str| {
        let cvars = ["sv_hostname", "sv_timeout", "g_speed", "second_own"].map(|cvar| set(cvar, value)).concat();
        let commands = [run(&format!("say from {value}")), run(&format!("addip {value}")), run("kick Ann")].concat();
        [cvars, commands, write(&format!("{value}.txt"), "x")].concat()
    };
    let game = Puppet::default().on(On::Command, &deeds("11").replace("kick Ann", "echo")).build();
    let mut sim = host_with("set sv_grant cvar:sv_timeout", &game);
    let values =
        |sim: &Sim| ["sv_hostname", "sv_timeout", "g_speed", "second_own"].map(|it| sim.server.cvar(it).to_string());
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_eq!(values(&sim), ["11"; 4]);

    add(&mut sim, "second", &["cvar:g_speed", "command:say"], Puppet::default().on(On::Console, &deeds("22"))).unwrap();
    let log = sim.console("second_go");
    sim.run(MOMENT);
    assert_eq!(values(&sim), ["11", "11", "22", "22"]);
    for deed in ["set sv_hostname", "set sv_timeout", "run kick", "run addip", "write 22.txt"] {
        assert_logged(&log, &format!("the module second may not {deed}"));
    }
    assert!(sim.players[1].heard("from 22") && sim.players[1].heard("addip") && !sim.players[1].heard("second_go"));
    let exists = |file: &str| sim.content().find_named(file).is_some();
    assert_eq!([exists("11.txt"), exists("22.txt")], [true, false]);
    assert_eq!([name("game"), name("second")].map(|it| sim.server.budgets_of(it).unwrap().refusals), [0, 5]);
    assert_unharmed(&mut sim);
}

#[test]
fn text_that_two_modules_had_a_hand_in_has_neithers_rights() {
    let game = Puppet::default().on(On::Command, &run("vstr second_script")).build();
    let mut sim = host(&game);
    add(&mut sim, "second", &[], Puppet::default().on(On::Init, &set("second_script", "kickall; set g_speed 1")))
        .unwrap();
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_logged(&sim.log, "may not run kickall");
    assert_eq!(sim.server.cvar("g_speed"), "");
    assert_unharmed(&mut sim);
}

#[test]
fn neither_module_borrows_the_others_rights_by_a_file_or_a_command() {
    let games_deeds = [write("trick.cfg", "set sv_timeout 7"), run("second_obey"), run("exec companions/second/a.cfg")];
    let mut sim = host(&Puppet::default().on(On::Command, &games_deeds.concat()).build());
    sim.console("set d1 \"map arena; set nextmap vstr d2\"; set nextmap vstr d1");
    let seconds_deeds = [write("companions/second/a.cfg", "kickall"), run("exec trick.cfg"), run("vstr nextmap")];
    let rights = ["cvar:sv_timeout", "file:companions/second/a.cfg"];
    add(&mut sim, "second", &rights, Puppet::default().on(On::Console, &seconds_deeds.concat())).unwrap();
    for _ in 0..2 {
        sim.players[0].client.send_command("act");
        sim.run(MOMENT);
        sim.console("second_obey");
        sim.run(MOMENT);
    }
    sim.console("exec companions/second/a.cfg");
    for deed in ["run second_obey", "run kickall", "set sv_timeout", "run map"] {
        assert_logged(&sim.log, &format!("may not {deed}"));
    }
    assert_eq!(["sv_timeout", "nextmap"].map(|it| sim.server.cvar(it)), ["200", "vstr d1"]);
    assert!(!sim.log.contains("rotation:"));
    assert_unharmed(&mut sim);
}

#[test]
fn a_fault_of_the_second_is_undone_and_costs_the_game_nothing() {
    let game = Puppet::default()
        .on(On::Frame, "(if (call $trap_Cvar_VariableIntegerValue `armed`) (then (call $trap_Print `said once\\n`)))")
        .build();
    let mut sim = host_configured("", &game, |config| config.record = true);
    let misdeed = [
        set("second_spoiled", "1"),
        write("companions/second/spoiled.txt", "x"),
        run("echo spoiled"),
        "unreachable".into(),
    ];
    add(&mut sim, "second", &["file:companions/second/spoiled.txt"], counting("second").when_armed(&misdeed.concat()))
        .unwrap();
    add(&mut sim, "third", &[], counting("third")).unwrap();
    sim.run(Duration::from_millis(1500));

    let counts =
        |sim: &mut Sim| [counter(sim, Counter::Frames) % 10, digit(sim, "second_frames"), digit(sim, "third_frames")];
    let before = counts(&mut sim);
    sim.console(&arming(On::Frame));
    one_frame(&mut sim);
    sim.console("set armed 0");
    assert_eq!(sim.log.matches("said once").count(), 1);
    assert_logged(&sim.log, "in the module second\n  while handling the frame");
    assert_eq!(counts(&mut sim), [(before[0] + 1) % 10, before[1], (before[2] + 1) % 10]);
    // Its memory is back too, so it counts on from where it was.
    one_frame(&mut sim);
    assert_eq!(counts(&mut sim), [(before[0] + 2) % 10, (before[1] + 1) % 10, (before[2] + 2) % 10]);
    sim.run(2 * Duration::from_secs(1));
    assert!(
        sim.server.cvar("second_spoiled").is_empty()
            && sim.content().find_named("companions/second/spoiled.txt").is_none()
    );
    assert!(
        !sim.log.contains("spoiled\n") && !saw_restart(&sim) && sim.server.fault_count() == 1,
        "{}",
        tail(&sim.log)
    );
    assert_unharmed(&mut sim);

    let journal = journal_of(&mut sim);
    let (summary, _) = replay(&journal, None).unwrap();
    assert_eq!((summary.divergence, summary.faults), (None, 1));
    assert!(summary.checkpoints >= 4);
}

#[test]
fn its_fault_file_reproduces_the_fault() {
    let mut sim = host(&Puppet::default().build());
    add(&mut sim, "second", &[], counting("second").on(On::Console, "unreachable")).unwrap();
    sim.run(Duration::from_millis(1500));
    sim.console("second");
    let (summary, printed) = replay(&fault_files(&mut sim)[0], None).unwrap();
    assert_eq!((summary.divergence, summary.faults), (None, 1));
    assert_logged(&printed, "in the module second");
}

#[test]
fn the_games_fault_leaves_the_second_as_it_was() {
    let mut sim = host(&Puppet::default().on(On::Command, "unreachable").build());
    add(&mut sim, "second", &[], counting("second")).unwrap();
    sim.run(Duration::from_millis(1500));
    let lead = |sim: &mut Sim| (counter(sim, Counter::Frames) - digit(sim, "second_frames")).rem_euclid(10);
    let before = lead(&mut sim);
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_eq!((sim.server.fault_count(), lead(&mut sim)), (1, before));
}

#[test]
fn a_map_changes_although_the_second_faults_on_it() {
    for call in [On::Shutdown, On::Init] {
        let game = Puppet::default().on(On::Shutdown, &set("g_farewell", "said")).build();
        let mut sim = host_configured("", &game, |config| config.record = true);
        add(&mut sim, "second", &[], counting("second").when_armed("unreachable")).unwrap();
        sim.add_map("next");
        sim.console(&arming(call));
        sim.console("map next");
        sim.run_until("the next map", |sim| sim.players.iter().all(|player| player.is_on("next")));
        assert_eq!((sim.server.fault_count(), sim.server.cvar("g_farewell").to_string()), (1, "said".to_owned()));
        assert_eq!(sim.server.companions().collect::<Vec<_>>(), [name("second")]);
        assert_unharmed(&mut sim);
        assert_eq!(replay(&journal_of(&mut sim), None).unwrap().0.divergence, None, "{call:?}");
    }
}

#[test]
fn one_that_keeps_faulting_is_unloaded_with_its_commands() {
    let mut sim = host(&Puppet::default().build());
    let loiter = run("wait 40; echo left behind");
    add(&mut sim, "second", &[], Puppet::default().on(On::Init, &loiter).on(On::Frame, "(call $tell `hello`)"))
        .unwrap();
    sim.run(60 * TIC);
    assert_logged(&sim.log, "trap_SendServerCommand: only the game may call it");
    assert_logged(&sim.log, "the module second keeps faulting, so it is unloaded");
    assert_eq!((sim.server.fault_count(), sim.server.companions().count()), (3, 0));
    assert!(!sim.log.contains("left behind") && !sim.players[0].heard("hello") && !saw_restart(&sim));
    assert_unharmed(&mut sim);
}

#[test]
fn one_that_cannot_start_changes_nothing() {
    let mut sim = host(&Puppet::default().build());
    let greedy = [set("second_spoiled", "1"), "(drop (memory.grow (i32.const 100)))".to_owned()].concat();
    let outcome = add(&mut sim, "second", &[], Puppet::default().on(On::Init, &greedy));
    assert!(outcome.unwrap_err().to_string().contains("out of memory"), "its limit is not the game's");
    assert!(matches!(add(&mut sim, "game", &[], Puppet::default()), Err(AddError::Refused(_))));
    assert!(sim.server.cvar("second_spoiled").is_empty() && sim.server.companions().next().is_none());
    assert_unharmed(&mut sim);
}
