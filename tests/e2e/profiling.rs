//! The `profile` command.

use std::fs;
use std::time::Duration;

use fragbox_tests::Sim;

use crate::modules::assemble;

/// A frame spins nine times as long in `$heavy` as in `$light`, and asks for the serverinfo a thousand times.
fn busy_game() -> Vec<u8> {
    let repeat = |name: &str, times: u32, body: &str| {
        format!(
            "(func ${name} (local $turn i32) (loop {body}
                (br_if 0 (i32.ne (i32.const {times}) (local.tee $turn (i32.add (local.get $turn) (i32.const 1)))))))"
        )
    };
    let ask = "(call $trap_GetServerinfo (i32.const 0x80000) (i32.const 1024))";
    assemble(
        &[repeat("heavy", 9_000_000, ""), repeat("light", 1_000_000, ""), repeat("ask", 1000, ask)].concat(),
        "(call $trap_LocateGameData (i32.const 8) (i32.const 64) (i32.const 516) (i32.const 0x90000) (i32.const 468))
        (if (i32.eq (local.get $command) (i32.const 8)) (then (call $heavy) (call $light) (call $ask)))
        (i32.const 0)",
    )
}

#[test]
fn time_is_shown_by_function_and_by_trap() {
    let mut sim = Sim::new("");
    sim.add_file("vm/qagame.wasm", &busy_game());
    sim.load_arena();
    assert!(sim.console("profile 3 busy").contains("sampling for 3 s"));
    sim.run_until("finish the profile", |sim| sim.log.contains("profile: wrote"));

    let file = sim.log.rsplit("profile: wrote ").next().unwrap().trim();
    let folded = fs::read_to_string(file).unwrap();
    let stacks: Vec<_> = folded.lines().map(|line| line.rsplit_once(' ').unwrap()).collect();
    let time = |wanted| stacks.iter().find(|(stack, _)| *stack == wanted).map_or(0, |(_, it)| it.parse().unwrap());
    assert!(time("vmMain;heavy") > time("vmMain;light") && time("vmMain;light") > 0_u64, "{folded}");
    assert!(time("vmMain;ask;trap_GetServerinfo") > 0, "{folded}");
    let calls = sim.log.split("trap_GetServerinfo, ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(["60000", "61000"].contains(&calls), "{}", sim.log);
}

#[test]
fn it_is_the_operators_and_writes_only_in_its_own_folder() {
    let mut sim = Sim::start("");
    for (line, reply) in [
        ("asmodule profile", "command:profile"),
        ("profile stop", "none is being taken"),
        ("profile 0", "1 to 600 seconds"),
        ("profile soon", "1 to 600 seconds"),
        ("profile 5 ../baseq3/autoexec", "letters, digits"),
        ("profile", "sampling for 10 s"),
        ("profile 5", "one is being taken"),
        ("profile stop", "nothing is written"),
    ] {
        let said = sim.console(line);
        assert!(said.contains(reply), "{line}: {said}");
    }
    sim.run(Duration::from_secs(11));
    assert!(!sim.log.contains("profile: wrote"));
}
