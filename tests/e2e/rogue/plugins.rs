//! Plugins that fault, and their loading and swapping.

use super::replay::{fault_files, journal_of, replay};
use super::*;

const TIC: Duration = Duration::from_millis(50);

/// Loads or swaps a plugin with these rights, and gives what was logged.
pub(super) fn add(sim: &mut Sim, name: &str, rights: &str, puppet: Puppet) -> String {
    load_file(sim, name, &puppet.build_plugin(name, rights), "trust")
}

pub(super) fn load_file(sim: &mut Sim, name: &str, file: &[u8], options: &str) -> String {
    sim.add_file(&format!("plugins/{name}.wasm"), file);
    let start = sim.log.len();
    sim.console(&format!("plugin load {name} {options}"));
    let is_over = |sim: &Sim| {
        ["loaded the plugin", "swapped the plugin", "plugin refused"].iter().any(|it| sim.log[start..].contains(it))
    };
    sim.run_until("load the plugin", |sim| is_over(sim));
    sim.log[start..].to_owned()
}

pub(super) fn loaded(sim: &mut Sim) -> Vec<String> {
    sim.server.plugin_overviews().into_iter().map(|plugin| plugin.name).collect()
}

pub(super) fn set(cvar: &str, value: &str) -> String {
    format!("(call $trap_Cvar_Set `{cvar}` `{value}`)")
}

/// It keeps a count of its frames in its memory, and shows the last digit in `NAME_frames`.
fn counting(called: &str) -> Puppet {
    let count = format!(
        "(i32.store (i32.const 32) (i32.add (i32.load (i32.const 32)) (i32.const 1)))
        (i32.store (i32.const 40) (i32.add (i32.const 48) (i32.rem_u (i32.load (i32.const 32)) (i32.const 10))))
        (call $trap_Cvar_Set `{called}_frames` (i32.const 40))"
    );
    Puppet::default().on(On::PluginsFrame, &count)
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
fn a_fault_of_the_second_is_undone_and_costs_the_game_nothing() {
    let game = Puppet::default()
        .on(On::Frame, "(if (call $trap_Cvar_VariableIntegerValue `armed`) (then (call $trap_Print `said once\\n`)))")
        .build();
    let mut sim = host_configured("", &game, |config| config.record = true);
    let misdeed = [
        set("second_spoiled", "1"),
        write("plugins/second/spoiled.txt", "x"),
        run("echo spoiled"),
        "unreachable".into(),
    ];
    add(&mut sim, "second", "file:plugins/second/spoiled.txt", counting("second").when_armed(&misdeed.concat()));
    add(&mut sim, "third", "", counting("third"));
    sim.run(Duration::from_millis(1500));

    let counts =
        |sim: &mut Sim| [counter(sim, Counter::Frames) % 10, digit(sim, "second_frames"), digit(sim, "third_frames")];
    let before = counts(&mut sim);
    sim.console(&arming(On::PluginsFrame));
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
            && sim.content().find_named("plugins/second/spoiled.txt").is_none()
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
    add(&mut sim, "second", "", counting("second").on(On::Order, "unreachable"));
    sim.run(Duration::from_millis(1500));
    sim.console("!second");
    let (summary, printed) = replay(&fault_files(&mut sim)[0], None).unwrap();
    assert_eq!((summary.divergence, summary.faults), (None, 1));
    assert_logged(&printed, "in the module second");
}

#[test]
fn the_games_fault_leaves_the_second_as_it_was() {
    let mut sim = host(&Puppet::default().on(On::Command, "unreachable").build());
    add(&mut sim, "second", "", counting("second"));
    sim.run(Duration::from_millis(1500));
    let lead = |sim: &mut Sim| (counter(sim, Counter::Frames) - digit(sim, "second_frames")).rem_euclid(10);
    let before = lead(&mut sim);
    sim.players[0].client.send_command("act");
    sim.run(MOMENT);
    assert_eq!((sim.server.fault_count(), lead(&mut sim)), (1, before));
}

#[test]
fn a_map_changes_although_the_second_faults_on_it() {
    for call in [On::LevelEnding, On::LevelStarted] {
        let game = Puppet::default().on(On::Shutdown, &set("g_farewell", "said")).build();
        let mut sim = host_configured("", &game, |config| config.record = true);
        add(&mut sim, "second", "", counting("second").when_armed("unreachable"));
        sim.add_map("next");
        sim.console(&arming(call));
        sim.console("map next");
        sim.run_until("the next map", |sim| sim.players.iter().all(|player| player.is_on("next")));
        assert_eq!((sim.server.fault_count(), sim.server.cvar("g_farewell").to_string()), (1, "said".to_owned()));
        assert_eq!(loaded(&mut sim), ["second"]);
        assert_unharmed(&mut sim);
        assert_eq!(replay(&journal_of(&mut sim), None).unwrap().0.divergence, None, "{call:?}");
    }
}

#[test]
fn one_that_keeps_faulting_is_unloaded_with_its_commands() {
    let mut sim = host(&Puppet::default().build());
    let loiter = run("wait 40; echo left behind");
    add(&mut sim, "second", "", Puppet::default().on(On::Start, &loiter).on(On::PluginsFrame, "unreachable"));
    sim.run(60 * TIC);
    assert_logged(&sim.log, "the plugin second keeps faulting, so it is unloaded");
    assert_eq!((sim.server.fault_count(), loaded(&mut sim).len()), (3, 0));
    assert!(!sim.log.contains("left behind") && !saw_restart(&sim));
    assert_unharmed(&mut sim);
}

#[test]
fn one_that_keeps_faulting_after_a_swap_goes_back_with_its_state() {
    let mut sim = host(&Puppet::default().build());
    add(&mut sim, "second", "", counting("second"));
    sim.run(3 * TIC);
    let lead = |sim: &mut Sim| (counter(sim, Counter::Frames) - digit(sim, "second_frames")).rem_euclid(10);
    let before = lead(&mut sim);
    assert_logged(&add(&mut sim, "second", "", counting("second").on(On::PluginsFrame, "unreachable")), ", live");
    sim.run(10 * TIC);
    assert_logged(&sim.log, "the plugin second keeps faulting; going back to");
    // It has missed the three frames that it faulted on.
    assert_eq!((sim.server.fault_count(), lead(&mut sim)), (3, (before + 3) % 10));
    assert_logged(&sim.console("plugin rollback second"), "second has no previous version");
}

#[test]
fn every_kind_of_fault_in_every_hook_costs_the_game_nothing() {
    let misdeeds = [
        ("unreachable", "wasm trap"),
        ("(call $trap_Error `sorry`)", "error: sorry"),
        ("(call $trap_Print (i32.const -1))", "bad trap argument"),
        ("(loop (br 0))", "out of time"),
        ("(drop (memory.grow (i32.const 1000)))", "out of memory"),
        ("(call $dive)", "stack overflow"),
    ];
    let hooks = [On::ClientCommand, On::ServerCommand, On::Configstring, On::Logged, On::NewUserinfo, On::Input];
    // Each of the first four is called from the middle of the game's own call, or just ahead of it.
    let deeds =
        "(call $mark) (call $tell `seen`) (call $trap_SetConfigstring (i32.const 700) (call $word (i32.const 1)))
        (call $trap_Print `Item: 0 x\\n`)";
    for (round, hook) in hooks.into_iter().enumerate() {
        let game = Puppet::default().on(On::Command, deeds).build();
        let mut sim = host_configured("", &game, |config| config.record = true);
        add(&mut sim, "third", "", counting("third"));
        for (marks, (misdeed, kind)) in (1..).zip(misdeeds.iter().cycle().skip(round).take(2)) {
            add(&mut sim, "second", "", Puppet::default().when_armed(misdeed));
            let faults = sim.server.fault_count();
            sim.console(&arming(hook));
            sim.players[0].client.send_command(format!("act {marks}"));
            sim.players[1].client.send_command(format!("userinfo \"\\name\\Bob{marks}\""));
            sim.run_until("fault", |sim| sim.server.fault_count() > faults);
            sim.console("set armed 0");
            sim.run(MOMENT);
            assert_logged(&sim.log, &format!("fault: {kind}"));
            assert_eq!(counter(&mut sim, Counter::Marks), marks, "{hook:?}");
            assert_eq!(sim.server.configstring(700), &marks.to_string());
            assert_eq!(sim.server.overview().players[1].name, format!("Bob{marks}"));
        }
        let third = sim.server.plugin_overviews().remove(0);
        assert!(third.faults == 0 && sim.players[1].heard("seen") && !saw_restart(&sim), "{hook:?}");
        assert_unharmed(&mut sim);
        assert_eq!(replay(&journal_of(&mut sim), None).unwrap().0.divergence, None, "{hook:?}");
    }
}

#[test]
fn a_change_that_the_game_cannot_take_is_the_plugins_fault() {
    let fragile = "(if (call $is_go) (then unreachable)) (call $mark)";
    let mut sim =
        host_configured("", &Puppet::default().on(On::Command, fragile).build(), |config| config.record = true);
    let rewrite =
        |line: &str| Puppet::default().on(On::ClientCommand, &format!("(call $trap_Reply `{line}` (i32.const 2))"));
    add(&mut sim, "harmless", "commands", rewrite("ok"));
    add(&mut sim, "poison", "commands", rewrite("go"));
    for _ in 0..4 {
        sim.players[0].client.send_command("act");
        sim.run(MOMENT);
    }
    assert_logged(&sim.log, "in the game, which does not fault without the plugin poison");
    assert_eq!((counter(&mut sim, Counter::Marks), loaded(&mut sim)), (4, vec!["harmless".to_owned()]));
    assert_unharmed(&mut sim);
    assert_eq!(replay(&journal_of(&mut sim), None).unwrap().0.divergence, None);
}

#[test]
fn a_deed_that_the_game_cannot_take_is_too() {
    let mut sim = host(&Puppet::default().on(On::Command, "unreachable").build());
    add(&mut sim, "poison", "act", Puppet::default().on(On::PluginsFrame, "(call $trap_ActAs (i32.const 0) `go`)"));
    sim.run(10 * TIC);
    assert_logged(&sim.log, "the plugin poison keeps faulting, so it is unloaded");
    assert_unharmed(&mut sim);
}

#[test]
fn what_cannot_load_gets_one_line_and_changes_nothing() {
    let mut sim = host(&Puppet::default().build());
    add(&mut sim, "first", "", counting("first"));
    let plugin = |name: &str, code: &str| {
        Puppet::default()
            .on(On::Start, &(set(&format!("{name}_spoiled"), "1") + code))
            .build_plugin(name, "service:baseq3")
    };
    let whole = plugin("second", "");
    let unknown_import = crate::modules::wasm(r#"(module (import "game_v1" "trap_Future" (func)))"#);
    for (name, file, cause) in [
        ("second", whole[..whole.len() / 2].to_vec(), "it is damaged"),
        ("second", unknown_import, "it imports what fragbox lacks: game_v1.trap_Future"),
        ("second", Puppet::default().build(), "is no plugin; swap runs a game"),
        (
            "second",
            plugin("second", "(call $trap_LinkEntity (i32.const 0))"),
            "imports trap_LinkEntity, which only a game has",
        ),
        ("second", plugin("second", "(return `not today`)"), "second cannot run: not today"),
        (
            "second",
            plugin("second", "(drop (memory.grow (i32.const 600)))"),
            "second faulted as it was loaded: out of memory",
        ),
        (
            "second",
            plugin("second", "(call $trap_Subscribe `baseq3` (i32.const 1) (i32.const 1))"),
            "it needs version 1 of the service baseq3, which neither the game nor another plugin offers",
        ),
        (
            "second",
            plugin("second", "(drop (call $trap_RegisterCommand `first` `` (i32.const 3) (i32.const 0)))"),
            "the plugin first has a command first already",
        ),
        ("sv", plugin("sv", ""), "the name sv is taken"),
        (
            "first",
            Puppet::default().on(On::Restore, "(return `too new`)").build_plugin("first", ""),
            "first cannot run: too new",
        ),
        (
            "first",
            Puppet::default().on(On::SwappedIn, "unreachable").build_plugin("first", ""),
            "first faulted as it was loaded",
        ),
    ] {
        let log = load_file(&mut sim, name, &file, "trust");
        let lines: Vec<_> = log.lines().filter(|line| line.starts_with("plugin refused: ")).collect();
        assert!(matches!(lines[..], [line] if line.contains(cause)), "{cause}: {log}");
        assert!(sim.server.cvar("second_spoiled").is_empty() && loaded(&mut sim) == ["first"]);
    }
    one_frame(&mut sim);
    let before = digit(&sim, "first_frames");
    one_frame(&mut sim);
    assert_eq!(digit(&sim, "first_frames"), (before + 1) % 10);
    sim.add_file("other.wasm", &whole);
    assert_logged(&rcon(&mut sim, "swap other.wasm"), "is a plugin; plugin load runs it beside the game");
    assert_unharmed(&mut sim);
}

#[test]
fn plugins_keep_their_order_and_state_through_swaps_maps_and_a_swap_of_the_game() {
    let mut sim = host_configured("", &Puppet::default().build(), |config| config.record = true);
    for name in ["one", "two", "three"] {
        add(&mut sim, name, "", counting(name));
    }
    let lead = |sim: &Sim| (digit(sim, "one_frames") - digit(sim, "two_frames")).rem_euclid(10);
    sim.run(3 * TIC);
    let before = lead(&sim);
    add(&mut sim, "two", "", counting("two").on(On::Order, "(call $trap_Print `newer\\n`)"));
    assert_logged(&sim.console("!two"), "newer");
    assert_logged(&rcon(&mut sim, "plugin rollback two"), "swapped the plugin two");
    assert!(!sim.console("!two").contains("newer"));
    sim.add_file("other.wasm", &Puppet::default().on_go("nop").build());
    assert_logged(&rcon(&mut sim, "swap other.wasm"), "live");
    sim.console("killserver");
    sim.console("map first");
    sim.run(3 * TIC);
    assert_eq!((loaded(&mut sim), lead(&sim)), (["one", "two", "three"].map(String::from).to_vec(), before));
    assert_logged(&rcon(&mut sim, "plugin load two restart"), "from its start");
    assert_logged(&rcon(&mut sim, "plugin unload one"), "unloaded the plugin one");
    assert_logged(&sim.console("plugins"), "2 loaded");
    assert_eq!(replay(&journal_of(&mut sim), None).unwrap().0.divergence, None);
}

#[test]
fn a_file_cannot_take_anothers_name_by_its_manifest() {
    let mut sim = host(&Puppet::default().build());
    add(&mut sim, "warden", "kick", counting("warden"));
    let impostor =
        crate::modules::assemble(r#"(@custom "fragbox.manifest" "name = warden\nkind = plugin")"#, "(i32.const 0)");
    assert_logged(&load_file(&mut sim, "cool", &impostor, ""), "loaded the plugin cool");
    let rights: Vec<_> = sim.server.plugin_overviews().into_iter().map(|plugin| plugin.rights.join(" ")).collect();
    assert_eq!(rights, ["kick", ""]);
}
