//! All that a module makes the host hold, or do again, is bounded.

use std::fs;

use fragbox_server::Event;
use fragbox_tests::{Process, private_address, serve_command};

use super::*;

/// Grows its memory to 64 MiB, and fills what it has gained with bytes that do not compress.
const FILL_MEMORY: &str = "(drop (memory.grow (i32.sub (i32.const 1024) (memory.size))))
    (local.set $i (i32.const 0x100000))
    (loop
        (i64.store (local.get $i) (i64.rotl
            (i64.mul (i64.const 0x9e3779b97f4a7c15) (i64.add (i64.load (i32.sub (local.get $i) (i32.const 8))) (i64.const 1)))
            (i64.const 29)))
        (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 8))) (i32.const 0x4000000))))";

/// A server whose module may have 64 MiB, in a process that may have four times that.
fn capped_server(home: &std::path::Path, module: &[u8], arguments: &str) -> Process {
    fs::write(home.join("game.wasm"), module).unwrap();
    let arguments = format!("--game game.wasm {arguments} +set sv_memoryLimit 64 +set sv_callBudget 5000 +map arena");
    let mut server = Process::spawn(&mut serve_command(home, private_address(), &arguments));
    server.console("");
    server.cap(4 * (64 << 20), Duration::from_secs(600));
    server
}

fn assert_quits(mut server: Process) {
    server.type_line("quit");
    let (status, output) = server.finish();
    assert!(status.success(), "{status}:\n{}", tail(&output));
}

#[test]
fn a_module_that_keeps_faulting_in_its_own_commands_climbs_the_ladder() {
    for (command, faulting) in [("go", On::Console), ("map_restart 0", On::Shutdown), ("map first", On::Init)] {
        let puppet = Puppet::default().on(On::Frame, &run(command)).when_armed("unreachable");
        let mut sim = Sim::configured("", |config| config.game = Choice::Named("game.wasm".into()));
        sim.add_file("game.wasm", &puppet.build());
        sim.load_arena();
        sim.console(&arming(faulting));
        sim.run(Duration::from_secs(10));
        assert_logged(&sim.log, "the game is stopped");
        let faults = sim.server.fault_count();
        sim.run(Duration::from_secs(2));
        assert!(faults < 50 && sim.server.fault_count() == faults, "{command}: {faults} faults");
    }
}

#[test]
fn a_full_module_that_keeps_faulting_takes_four_times_its_memory_at_most() {
    let puppet = Puppet::default().on(On::Init, FILL_MEMORY).when_armed(&run("go")).on_go("unreachable");
    let home = tempfile::tempdir().unwrap();
    let mut server = capped_server(home.path(), &puppet.build(), "+set sv_faultQuota 100");
    server.console(&arming(On::Frame));
    server.wait_for("the game is stopped");
    server.wait_for("to reproduce it");
    assert_quits(server);
}

#[test]
fn so_does_one_that_reads_a_large_file_in_each_frame_of_a_journal() {
    let read = "(drop (call $trap_FS_FOpenFile `large.dat` (i32.const 16) (i32.const 0)))
        (call $trap_FS_FCloseFile (i32.load (i32.const 16))) (call $trap_Print `read\\n`)";
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("baseq3")).unwrap();
    let noise = (0..30_u32 << 20).map(|index| (index.wrapping_mul(index).wrapping_mul(0x9e37_79b9) >> 24) as u8);
    fs::write(home.path().join("baseq3/large.dat"), noise.collect::<Vec<_>>()).unwrap();
    let mut server = capped_server(home.path(), &Puppet::default().when_armed(read).build(), "--record match.journal");
    server.console(&arming(On::Frame));
    server.wait_until("run 40 frames", |server| (server.output().matches("read\n").count() >= 40).then_some(()));
    assert!(!server.output().contains("cannot keep up"));
    assert_quits(server);
}

#[test]
fn a_journal_that_nobody_writes_ends_before_it_takes_the_memory() {
    let mut sim = host_configured("set sv_memoryLimit 2", &Puppet::default().build(), |config| config.record = true);
    let line = format!("hello {}", "x".repeat(8000));
    (0..8000).for_each(|_| drop(sim.console(&line)));
    assert_logged(&sim.log, "the disk cannot keep up with the journal");
    assert_unharmed(&mut sim);
}

#[test]
fn an_undo_never_has_much_to_run_again() {
    // It takes what time it takes: a few of these are over the limit on any machine.
    let work = "(local.set $i (i32.const 0))
        (loop (i32.store (i32.const 32) (i32.rem_u (i32.load (i32.const 32)) (i32.or (local.get $i) (i32.const 1))))
            (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 40000000))))";
    let mut sim = Sim::configured("set sv_callBudget 5000", |config| config.game = Choice::Named("game.wasm".into()));
    sim.add_file("game.wasm", &Puppet::default().when_armed(work).on_go("unreachable").build());
    sim.load_arena();
    sim.console(&arming(On::Frame));
    sim.run(Duration::from_secs(1));
    sim.console("go");
    let steps = sim.events.iter().find_map(|event| match event {
        Event::Fault { journal, .. } => Some(journal.len()),
        _ => None,
    });
    assert!(steps.unwrap() < 30, "of 20 slow frames and their bots' frames, {steps:?} would be run again");
}
