//! A QVM's calls of the bot library, which runs beside it.

use std::time::Duration;

use fragbox_botlib::testing::{BOT_FILES, Corridor};
use fragbox_tests::qvm::Assembly;
use fragbox_tests::{Sim, assert_logged};

use super::serving::{outcome, replayed, write};

/// It sets the library up as the stock game does. Its one bot counts its frames in the library, as the number of messages
/// in an inbox. It prints that count for a console command, and what the bot says; with an argument, it runs `deed`.
fn game(deed: &str) -> Assembly {
    let mut program = Assembly::new(&format!(
        "vmMain: enter 2048
        local 2056 load4 const 0 eq init local 2056 load4 const 6 eq said local 2056 load4 const 9 eq console
        local 2056 load4 const 10 eq think const 0 leave 2048

        init: trap_LocateGameData(8192, 64, 516, 600000, 468) pop local 2068 load4 const 0 ne done
        trap_BotLibSetup() pop trap_BotLibLoadMap(\"test\") pop trap_BotAllocChatState() pop trap_BotAllocateClient() pop
        done: const 0 leave 2048

        think: trap_BotLibStartFrame(1.0) pop trap_BotQueueConsoleMessage(1, 0, \"tick\") pop const 0 leave 2048

        said: trap_Argv(1, &100, 64) pop trap_Print(\"heard \") pop trap_Print(&100) pop trap_Print(\"\n\") pop
        const 0 leave 2048

        console: trap_Argc() const 1 eq tell {deed} const 1 leave 2048
        tell: local 96 trap_BotNumConsoleMessages(1) store4 Show(@96) pop const 1 leave 2048

        Show: enter 64 local 32 const 61 store1
        local 33 local 72 load4 const 100 divi const 48 add store1
        local 34 local 72 load4 const 10 divi const 10 modi const 48 add store1
        local 35 local 72 load4 const 10 modi const 48 add store1 local 36 const 10 store4 trap_Print(&32) leave 64
        .data near: 50.0 0.0 1.0 far: 350.0 0.0 1.0 .code"
    ));
    program.zeros = 1 << 20;
    program
}

fn serve(deed: &str, area_file: Option<Vec<u8>>) -> Sim {
    let mut sim =
        Sim::configured("set fs_game old; set sv_callBudget 0; set sv_memoryLimit 8", |config| config.record = true);
    write(&sim, "old/vm/qagame.qvm", &game(deed).file(1));
    for (path, text) in BOT_FILES {
        write(&sim, &format!("old/{path}"), text.as_bytes());
    }
    if let Some(file) = area_file {
        write(&sim, "old/maps/test.aas", &file);
    }
    sim.load_arena();
    sim.run(Duration::from_millis(200));
    sim
}

fn corridor() -> Option<Vec<u8>> {
    Some(Corridor::level(4).build(0))
}

/// The numbers that the game shows for a command.
fn shown(sim: &mut Sim, command: &str) -> Vec<i32> {
    outcome(sim, command).lines().filter_map(|line| line.strip_prefix('=')?.parse().ok()).collect()
}

fn bots(sim: &mut Sim) -> usize {
    outcome(sim, "status").lines().filter(|line| line.split_whitespace().any(|word| word.ends_with("bot"))).count()
}

#[test]
fn numbers_floats_structures_and_commands_cross_to_the_library_and_back() {
    let mut sim = serve(
        "local 96 trap_AAS_PointAreaNum(far) store4 Show(@96) pop
        local 96 trap_AAS_AreaTravelTimeToGoalArea(1, near, 4, 18616254) store4 Show(@96) pop
        local 96 trap_BotLoadCharacter(\"bots/ann_c.c\", 2.5) store4
        local 96 trap_Characteristic_BFloat(@96, 6, 0.0, 9.0) const 8.0 mulf floattoint store4 Show(@96) pop
        local 1076 const 77 store4 trap_BotLibUpdateEntity(5, &1000) pop trap_BotLibUpdateEntity(6, 0) pop
        trap_AAS_EntityInfo(5, &200) pop Show(@304) pop
        trap_AAS_PointAreaNum(0) pop trap_EA_Say(0, \"a;b\") pop",
        corridor(),
    );
    assert_eq!(shown(&mut sim, "go on"), [4, 82, 13, 77]);
    assert_logged(&sim.log, "heard a b\n");
    assert_eq!(sim.server.fault_count(), 0);
}

#[test]
fn an_absent_entity_needs_no_answer_but_one_that_cannot_exist_is_refused() {
    let update = |entity| format!("local 96 trap_BotLibUpdateEntity({entity}, 0) store4 Show(@96) pop ");
    let mut sim = serve(&[0, 1023, 1024, -1].map(update).concat(), corridor());
    assert_eq!(shown(&mut sim, "go on"), [0, 0, 2, 2]);
}

#[test]
fn the_library_outlives_a_restart_and_is_undone_and_replayed_with_the_game() {
    let mut sim = serve("trap_BotRemoveConsoleMessage(1, 1) pop trap_Error(\"oops\") pop", corridor());
    sim.run(Duration::from_secs(2));
    let counts = ["count", "count", "go wrong", "count", "count"].map(|command| shown(&mut sim, command)).concat();
    let step = counts[1] - counts[0];
    assert!(step > 0 && counts == [0, 1, 3, 4].map(|steps| counts[0] + steps * step), "{counts:?}");
    outcome(&mut sim, "map_restart 0");
    assert!(shown(&mut sim, "count")[0] > counts[3]);
    outcome(&mut sim, "map first");
    assert!(shown(&mut sim, "count")[0] < counts[0]);

    let (summary, _) = replayed(&mut sim);
    assert!(summary.divergence.is_none() && summary.faults == 1 && summary.checkpoints > 2, "{summary:?}");
}

#[test]
fn a_map_with_no_area_file_gets_one_line() {
    let mut sim = serve("", None);
    sim.join("Ann");
    let lines: Vec<_> = sim.log.lines().filter(|line| line.starts_with("bots:")).collect();
    assert_eq!(lines, ["bots: this map is played without bots, since maps/test.aas is missing"]);
    assert_eq!(sim.server.fault_count(), 0);
}

#[test]
fn a_fault_of_the_library_loses_the_bots_until_the_next_map_and_no_more() {
    let mut sim = serve("trap_BotLoadCharacter(\"huge.c\", 1.0) pop Show(7) pop", corridor());
    // With the room that it takes to read, this is more than the library's memory.
    write(&sim, "old/botfiles/huge.c", &vec![b' '; 5 << 20]);
    let player = sim.join("Ann");
    assert_eq!(bots(&mut sim), 1);
    assert_eq!(shown(&mut sim, "go on"), [7], "{}", sim.log);
    assert_logged(&sim.log, "in the module botlib");
    assert_eq!((bots(&mut sim), sim.server.cvar("bot_enable").to_string()), (0, "0".into()));
    assert!(sim.players[player].is_active());

    outcome(&mut sim, "map first");
    assert!(shown(&mut sim, "count")[0] > 0 && sim.server.cvar("bot_enable") == "1");
    let (summary, _) = replayed(&mut sim);
    assert!(summary.divergence.is_none() && summary.faults == 1, "{summary:?}");
}

#[test]
fn with_bots_off_there_is_no_library() {
    let mut sim = serve("local 96 trap_AAS_PointAreaNum(far) store4 Show(@96) pop", corridor());
    outcome(&mut sim, "set bot_enable 0; map first");
    assert_eq!(shown(&mut sim, "go on"), [0]);
}
