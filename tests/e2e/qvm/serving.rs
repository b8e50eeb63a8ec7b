//! A server with a QVM for its game.

use std::fs;
use std::time::Duration;

use fragbox_assets::write_pk3;
use fragbox_server::Event;
use fragbox_server::journal::{self, Replay, Writer};
use fragbox_tests::{Process, Sim, assert_logged};

use super::*;

/// A game that runs `deed` for any console command, in a frame of 2,048 bytes. Its entities are at 8,192, and the word
/// at 4,096 is free to count with.
fn game(deed: &str) -> Assembly {
    let mut program = Assembly::new(&format!(
        "vmMain: enter 32 local 40 load4 const 9 ne other Deed() pop const 1 leave 32
        other: local 40 load4 const 0 ne done trap_LocateGameData(8192, 64, 516, 600000, 468) pop
        trap_Cvar_Set(\"started\", \"yes\") pop done: const 0 leave 32
        Deed: enter 2048 {deed} push leave 2048"
    ));
    program.zeros = 1 << 20;
    program
}

pub fn write(sim: &Sim, path: &str, bytes: &[u8]) {
    let path = sim.home.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A match of the mod `old`, with its `.map` file.
fn serve(deed: &str) -> Sim {
    let (mut sim, program) = (Sim::configured("set fs_game old", |config| config.record = true), game(deed));
    write(&sim, "old/vm/qagame.qvm", &program.file(1));
    write(&sim, "old/vm/qagame.map", program.map().as_bytes());
    sim.load_arena();
    sim
}

/// What the server prints for a command, and in the moment after it.
pub fn outcome(sim: &mut Sim, command: &str) -> String {
    let start = sim.log.len();
    sim.console(command);
    sim.run(Duration::from_millis(200));
    sim.log[start..].to_owned()
}

/// Ends the match, and runs its journal. Gives what that printed too.
pub fn replayed(sim: &mut Sim) -> (journal::Summary, String) {
    sim.console("quit");
    let mut writer = Writer::new(Vec::new()).unwrap();
    for event in sim.events.drain(..) {
        if let Event::Journal(records) = event {
            writer.write(records).unwrap();
        }
    }
    let mut printed = String::new();
    let mut output = |text: &bstr::BStr| printed += &text.to_string();
    let how = Replay { compiler: &*RUNTIME, other: None, locations: Vec::new(), output: &mut output };
    let summary = journal::replay(&writer.into_inner()[..], how).unwrap();
    (summary, printed)
}

#[test]
fn a_mods_qvm_is_found_in_its_pk3_which_a_pure_server_offers() {
    let mut sim = Sim::new("set fs_game old");
    let game = game("").file(2);
    let files = [("vm/qagame.qvm", &game[..]), ("vm/cgame.qvm", b"cgame"), ("vm/ui.qvm", b"ui")];
    write(&sim, "old/a.pk3", &write_pk3([("vm/qagame.qvm", &b"superseded"[..])]).unwrap());
    write(&sim, "old/z.pk3", &write_pk3(files).unwrap());
    sim.load_arena();
    assert_eq!(sim.server.cvar("started"), "yes");
    assert_logged(&sim.server.cvar("sv_referencedPakNames").to_string(), "old/z");
    assert!(!sim.server.cvar("sv_paks").is_empty());
}

#[test]
fn a_fault_is_named_from_the_map_file_undone_and_replayed() {
    let count = "const 4096 const 4096 load4 const 1 add store4";
    let fail = "trap_Argc() const 1 eq calm const 1 const 0 load4 divi pop calm:";
    let tell = "local 100 const 4096 load4 const 48 add store4 trap_Cvar_Set(\"count\", &100) pop";
    let mut sim = serve(&format!("{count} {fail} {tell}"));
    outcome(&mut sim, "go");
    assert_logged(&outcome(&mut sim, "go wrong"), "0: Deed\n   1: vmMain");
    sim.run(Duration::from_secs(2));
    outcome(&mut sim, "go");
    assert_eq!(sim.server.cvar("count"), "2");

    let (summary, printed) = replayed(&mut sim);
    assert!(summary.divergence.is_none() && summary.faults == 1 && summary.checkpoints > 1, "{summary:?}");
    assert_logged(&printed, "0: Deed");
}

#[test]
fn bots_are_off_while_a_qvm_that_needs_their_library_is_swapped_in() {
    let mut sim = Sim::start("");
    let player = sim.join("Ann");
    sim.add_file("old.qvm", &game("const -201 call pop").file(1));
    assert_logged(&outcome(&mut sim, "swap old.qvm"), "by a map restart");
    outcome(&mut sim, "map_restart 0");
    assert_eq!((sim.server.cvar("bot_enable").to_string(), sim.log.matches("forced to 0").count()), ("0".into(), 1));
    outcome(&mut sim, "rollback");
    assert_eq!(sim.server.cvar("bot_enable"), "1");
    assert!(sim.players[player].is_active());
}

#[test]
fn what_the_original_engine_lets_pass_is_no_fault() {
    let mut sim = serve(
        ".data nowhere: NaN 0.0 inf .code
        trap_Trace(&100, nowhere, 0, 0, nowhere, -1, 1) pop local 108 load4 const 1.0 nef wrong
        trap_PointContents(nowhere, 0) pop trap_Print(0) pop trap_Argv(0, &100, 0) pop
        trap_FS_Read(0, -1, 0) pop trap_FS_Read(&100, 4, 9) pop trap_FS_FOpenFile(\"\", &100, 2) pop
        trap_Cvar_Set(\"sv_maxclients\", \"8\") pop trap_Cvar_Set(\"passed\", \"yes\") pop wrong:",
    );
    let log = outcome(&mut sim, "go") + &outcome(&mut sim, "go");
    assert_eq!(sim.server.cvar("passed"), "yes", "{log}");
    assert!(!log.contains("fault") && !log.contains("refused") && log.matches("trap_Trace").count() == 1, "{log}");
    assert_logged(&outcome(&mut serve("trap_SetConfigstring(5000, 0) pop"), "go"), "fault: bad trap argument");
}

/// OSP stores through wild addresses, and ExcessivePlus outgrows its stack. Other engines stop both.
#[test]
fn a_mod_with_wild_pointers_and_a_deep_stack_serves_its_game_type() {
    let program = game(
        "const 1073745920 const 49 store4 a() pop trap_Cvar_Set(\"masked\", 4096) pop push leave 2048
        a: enter 30016 b() leave 30016 b: enter 30016 c() leave 30016 c: enter 30016 local 8 const 1 store4 push leave 30016
        unused: enter 2048",
    );
    let mut sim = Sim::new("set fs_game old; set g_gametype 4; set bot_enable 0");
    write(&sim, "old/vm/qagame.qvm", &program.file(1));
    sim.load_arena();
    let log = outcome(&mut sim, "go");
    assert_eq!((sim.server.cvar("masked").to_string(), sim.server.fault_count()), ("1".into(), 0), "{log}");
    assert_logged(&sim.ask(fragbox_tests::address(1), "getstatus"), "\\g_gametype\\4");
}

#[test]
fn a_mod_keeps_statistics_and_runs_the_cfgs_that_come_with_it() {
    let mut sim = serve(
        "trap_FS_FOpenFile(\"/stats/12:30.txt\", &100, 1) pop trap_FS_Write(\"won\", 3, @100) pop
        trap_SendConsoleCommand(2, \"exec duel.cfg\n\") pop",
    );
    write(&sim, "old/duel.cfg", b"set sv_pure 1\nset rconPassword \"\"\nset fraglimit 7\n");
    sim.console("set rconPassword hunter2");
    let log = outcome(&mut sim, "go");
    assert_eq!(fs::read(sim.home.path().join("old/stats/12_30.txt")).unwrap(), b"won");
    assert_eq!([sim.server.cvar("fraglimit"), sim.server.cvar("rconPassword")], ["7", "hunter2"]);
    assert_eq!(log.matches("refused").count(), 1, "{log}");
}

#[test]
fn a_mod_reads_its_scripts() {
    let mut sim = serve(
        "trap_BotLibDefine(\"TEAM red\") pop local 96 trap_PC_LoadSource(\"rules.txt\") store4
        next: trap_PC_ReadToken(@96, &100) const 0 eq end trap_Print(&116) pop trap_Print(\"|\") pop const next jump
        end: trap_PC_SourceFileAndLine(@96, &100, &300) pop trap_Print(&100) pop
        local 300 local 300 load4 const 2608 add store4 trap_Print(&300) pop trap_PC_FreeSource(@96) pop",
    );
    write(&sim, "old/rules.txt", b"#include \"limits.h\"\n\n{ TEAM \"a b\" LIMIT }");
    write(&sim, "old/limits.h", b"#define LIMIT $evalint(6 * 7)");
    assert_logged(&outcome(&mut sim, "go"), "{|red|a b|42|}|rules.txt3\n");
}

#[test]
fn the_command_line_inspects_and_translates_one() {
    let (home, program) = (tempfile::tempdir().unwrap(), game(""));
    let path = |name| home.path().join(name);
    let run = |verb: &str, files: &[&'static str]| {
        let (status, output) =
            Process::spawn(fragbox_tests::fragbox(home.path()).arg(verb).args(files.iter().copied().map(path)))
                .finish();
        (status.success(), output)
    };
    fs::write(path("game.qvm"), program.file(2)).unwrap();
    fs::write(path("game.map"), program.map()).unwrap();
    fs::write(path("cut.qvm"), &program.file(2)[..50]).unwrap();
    let (loads, report) = run("inspect", &["game.qvm"]);
    assert!(
        loads && ["version 2", "2 functions", "from its .map", "trap_Cvar_Set"].iter().all(|it| report.contains(it))
    );
    let (translated, complaint) = run("translate", &["cut.qvm", "cut.wasm"]);
    assert!(!translated && complaint.contains("at offset 8") && !path("cut.wasm").exists(), "{complaint}");

    assert!(run("translate", &["game.qvm", "game.wasm"]).0);
    let mut sim = Sim::start("");
    sim.add_file("game.wasm", &fs::read(path("game.wasm")).unwrap());
    outcome(&mut sim, "swap game.wasm");
    assert_eq!(sim.server.cvar("started"), "yes");
}

#[test]
fn a_mod_finds_quake3es_extension_through_a_pointer() {
    let ask = |name| {
        format!(
            "local 8 local 100 store4 local 12 const 64 store4 local 16 const \"{name}\" store4 local 96 load4 call pop"
        )
    };
    let mut sim = serve(&format!(
        "local 96 trap_Cvar_VariableIntegerValue(\"//trap_GetValue\") not store4 {} {} trap_Cvar_Set(\"flag\", &100) pop",
        ask("SVF_SELF_PORTAL2_Q3E"),
        ask("trap_Other_Q3E"),
    ));
    let log = outcome(&mut sim, "go");
    assert_eq!(sim.server.cvar("flag"), "131072", "{log}");
}

#[test]
fn a_mod_that_would_read_the_rcon_password_is_noted_as_it_starts() {
    let mut sim = Sim::new("set fs_game old; set rconPassword hunter2");
    write(&sim, "old/vm/qagame.qvm", &game("trap_Cvar_VariableStringBuffer(\"rconpassword\", &100, 64) pop").file(1));
    sim.load_arena();
    assert_logged(&sim.log, "this mod reads rconPassword");
}
