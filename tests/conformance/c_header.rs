//! The generated C header, and the examples that use it, built with clang.

use std::fs;
use std::process::Command;
use std::time::Duration;

use fragbox_abi::{EntityShared, PlayerState, SharedEntity, Trace, UserCmd, cgame, game};
use fragbox_kit::{Side, c_header};
use fragbox_tests::{Pilot, Process, Sim, words};
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../examples/c/drift.c");
const PLUGIN: &str = include_str!("../../examples/c/tally.c");

/// Builds a source as the example's first comment says, and allows no warning.
fn compile(side: Side, source: &str, flags: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    for header in ["fragbox_game.h", "fragbox_plugin.h"] {
        fs::write(folder.path().join(header), c_header(side)).unwrap();
    }
    fs::write(folder.path().join("drift.c"), source).unwrap();
    let mut clang = Command::new("clang");
    clang.current_dir(&folder).args(words(&format!("-Wall -Werror {flags}")));
    clang.args(words(EXAMPLE.lines().find_map(|line| line.split_once(" clang ")).unwrap().1));
    let (status, output) = Process::spawn(&mut clang).finish();
    assert!(status.success(), "{output}");
    fs::read(folder.path().join("drift.wasm")).unwrap()
}

const VM_MAIN: &str =
    "int32_t vmMain(int32_t command, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f,
    int32_t g, int32_t h, int32_t i, int32_t j, int32_t k, int32_t l)";

#[test]
fn every_trap_has_the_type_that_the_host_wants() {
    for (side, traps) in [(Side::Game, game::TRAPS), (Side::Cgame, cgame::TRAPS), (Side::Plugin, game::TRAPS)] {
        let traps: Vec<_> = traps.iter().filter(|trap| side.has_trap(trap)).collect();
        let uses: String = traps.iter().map(|trap| format!("(void (*)(void)){}, ", trap.name)).collect();
        let source = format!(
            "#include \"fragbox_game.h\"\nvoid (*all[])(void) = {{{uses}}}; {VM_MAIN} {{ return (int32_t)all[a]; }}\n"
        );
        for language in ["-std=c89 -pedantic", "-xc++"] {
            let inspection = fragbox_wasmtime::inspect(&compile(side, &source, language));
            assert_eq!((inspection.refusal, inspection.info.imports.len()), (None, traps.len()));
        }
    }
}

#[test]
fn a_native_librarys_system_calls_reach_the_traps() {
    let source = format!(
        "#include <stdint.h>
        static intptr_t (*engine)(intptr_t, ...);
        static int32_t entities[64][129], players[64][117];
        void dllEntry(intptr_t (*syscall)(intptr_t, ...)) {{ engine = syscall; }}
        {VM_MAIN} {{
            if (command != 0) return 0;
            engine(15, entities, 64, 516, players, 468);
            engine(5, \"answer\", engine(6, \"question\") == 6 && engine(999) == 0 ? \"right\" : \"wrong\");
            return 0;
        }}"
    );
    let port = |side| compile(side, &source, "-DFB_PORT -xc fragbox_game.h");
    assert_eq!(fragbox_wasmtime::inspect(&port(Side::Cgame)).refusal, None);
    let mut sim = Sim::new("set question 6");
    sim.add_file("vm/qagame.wasm", &port(Side::Game));
    sim.load_arena();
    assert_eq!(sim.server.cvar("answer"), "right");
    assert!(sim.console("mod").contains("by a map restart"));
}

#[test]
fn fields_lie_where_rust_has_them() {
    macro_rules! checks {
        ($($structure:ident $field:ident),*) => {
            [$(format!(
                "_Static_assert(__builtin_offsetof(Fb{}, {}) == {}, \"\");",
                stringify!($structure), stringify!($field), std::mem::offset_of!($structure, $field)
            )),*]
        };
    }
    let checks = checks!(SharedEntity shared, EntityShared owner, PlayerState ammo, UserCmd up, Trace contents);
    assert!(compile(Side::Game, &[EXAMPLE, &checks.concat()].concat(), "").starts_with(b"\0asm"));
}

#[test]
fn the_example_is_played_and_swapped_live() {
    let mut sim = Sim::new("");
    sim.add_file("vm/qagame.wasm", &compile(Side::Game, EXAMPLE, ""));
    sim.add_file("vm/next.wasm", &compile(Side::Game, &EXAMPLE.replace("Welcome to", "This is"), ""));
    sim.load_arena();
    assert!(sim.console("mod").contains("name: drift 1.0"));
    let first = sim.join("First");
    sim.players[first].pilot = Pilot::Runner;
    sim.run_until("score", |sim| sim.players[first].state().persistent[0] >= 2);
    assert!(sim.players[first].heard("Welcome to drift"));

    sim.console("swap vm/next.wasm");
    let second = sim.join("Second");
    sim.run(Duration::from_millis(200));
    assert!(sim.log.contains(", live") && sim.players[second].heard("This is drift"), "{}", sim.log);
    assert!(sim.players[first].state().persistent[0] >= 2 && sim.players[first].gamestates() == 1);
    assert_eq!(sim.server.fault_count(), 0);
}

#[test]
fn the_plugin_greets_answers_and_is_swapped_live() {
    let mut sim = Sim::new("");
    sim.add_file("plugins/tally.wasm", &compile(Side::Plugin, PLUGIN, ""));
    sim.add_file("plugins/tally-2.wasm", &compile(Side::Plugin, &PLUGIN.replace("Welcome", "Hello"), ""));
    sim.load_arena();
    assert!(sim.console("plugin load tally").contains("loaded the plugin tally"));
    let first = sim.join("First");
    sim.run_until("greet", |sim| sim.players[first].heard("Welcome. You are player 1"));

    assert!(sim.console("plugin load tally-2").contains(", live"));
    sim.console("map_restart 0");
    let second = sim.join("Second");
    sim.run_until("greet", |sim| sim.players[second].heard("Hello. You are player 2"));
    assert_eq!(sim.console("!tally"), "Players so far: 2\n");
    assert_eq!(sim.server.fault_count(), 0);
}
