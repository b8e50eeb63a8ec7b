//! Many matches of four bots in one process, beside one ioq3ded with four of its own.

use std::thread::sleep;
use std::time::{Duration, Instant};

use fragbox_tests::{Process, Site};
use serde_json::Value;

use crate::servers::Contender;
use crate::{MAP, SPAN, cpu_use, debian};

const BOTS: [&str; 4] = ["sarge", "grunt", "major", "angelyss"];
/// The bots have surveyed the map by then.
const SETTLING: Duration = Duration::from_secs(5);

/// In each frame it floods the log and its players and dirties 8 MiB more, and now and then it never returns.
const ROGUE: &str = r#"(module
    (import "game_v1" "trap_Print" (func $print (param i32)))
    (import "game_v1" "trap_SendServerCommand" (func $send (param i32 i32)))
    (memory (export "memory") 1)
    (data (i32.const 8) "flood flood flood flood flood flood flood flood flood flood\n")
    (func (export "vmMain") (param $command i32) (param $time i32) (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)
        (result i32) (local $i i32)
        (if (i32.ne (local.get $command) (i32.const 8)) (then (return (i32.const 0))))
        (loop
            (call $print (i32.const 8))
            (call $send (i32.const -1) (i32.const 8))
            (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 5000))))
        (memory.fill (i32.shl (memory.grow (i32.const 128)) (i32.const 16)) (i32.const 1) (i32.const 0x800000))
        (if (i32.eqz (i32.rem_u (local.get $time) (i32.const 1100))) (then (loop (br 0))))
        (i32.const 0)))"#;

fn plan(matches: usize) -> String {
    let bots = BOTS.map(|name| format!("addbot {name} 3"));
    let base = debian::base_path("openarena-server");
    let entries: String = (0..matches).map(|number| format!("m{number}.port = {}\n", 10_000 + number)).collect();
    format!(
        "base = {base:?}\nmap = '{MAP}'\ncommands = {bots:?}\n\
        cvars = {{ com_basegame = 'baseoa', g_dialect = 'baseq3', fraglimit = 0 }}\n[match]\n{entries}"
    )
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Prints how the ordinary matches fare while `meanwhile` runs.
fn watch(name: &str, site: &Site, host: &mut Process, meanwhile: impl FnOnce(&mut Process)) {
    let totals = || {
        let mut matches = site.matches();
        matches.retain(|it| it["name"] != "rogue");
        assert!(matches.iter().all(|it| it["players"].as_array().unwrap().len() == BOTS.len() && it["faults"] == 0));
        let total = |key: &str| matches.iter().map(|it| number(&it[key])).sum::<f64>();
        (matches.len() as f64, total("frames"), total("missed_frames"), Instant::now())
    };
    let ((_, frames_before, missed_before, start), cpu_before) = (totals(), host.cpu_time());
    meanwhile(host);
    let (cpu, (matches, frames, missed, end)) = (host.cpu_time() - cpu_before, totals());
    let (seconds, frames) = ((end - start).as_secs_f64(), frames - frames_before);
    let cpu = 1000.0 * cpu.as_secs_f64() / seconds;
    println!("{name}: {cpu:.0} ms of CPU a second");
    println!("  {:.2} frames a second each; {} of {frames} missed", frames / matches / seconds, missed - missed_before);
}

pub fn measure(matches: usize) {
    let ioq3ded = Contender::ioq3ded();
    let mut stock = ioq3ded.start(&format!("+set bot_enable 1 +map {MAP}"));
    stock.process.console(&BOTS.map(|name| format!("addbot {name} 3\n")).concat());
    let site = Site::default();
    site.write("rogue.wasm", wat::parse_str(ROGUE).unwrap());
    let mut host = site.host(&plan(1));
    sleep(SETTLING);
    let (stock_cpu, ()) = cpu_use(&stock.process, || sleep(SPAN));
    assert_eq!(stock.process.console("status").matches(" ^7bot ").count(), BOTS.len());
    let (stock_mib, first_mib) = (stock.process.resident_mib(), host.resident_mib());
    drop(stock);
    println!("ioq3ded with 4 bots: {stock_mib:.1} MiB resident, {stock_cpu:.2} ms of CPU a second");
    println!("a host with 1 such match: {first_mib:.1} MiB resident");

    let start = Instant::now();
    site.replan(&mut host, &plan(matches));
    site.settle(&mut host);
    println!("the other {} start in {:.1} s", matches - 1, start.elapsed().as_secs_f64());
    sleep(SETTLING);
    watch(&format!("{matches} matches"), &site, &mut host, |_| sleep(2 * SPAN));
    let (all_mib, further) = (host.resident_mib(), (host.resident_mib() - first_mib) / (matches - 1) as f64);
    println!(
        "  {all_mib:.0} MiB resident: {further:.2} for each further match, {:.3} of ioq3ded's",
        further / stock_mib
    );

    watch("with one more that loops, leaks and floods", &site, &mut host, |host| {
        site.replan(host, &format!("{}rogue = {{ port = 9999, game = 'rogue.wasm', commands = [] }}", plan(matches)));
        host.wait_for("rogue has started");
        // A swap gives it a fresh start, or else it would soon be stopped for good.
        for _ in 0..2 * SPAN.as_secs() {
            host.type_line(&format!("@rogue swap {:?} restart", site.path("rogue.wasm").canonicalize().unwrap()));
            sleep(Duration::from_secs(1));
        }
    });
    let log = host.output();
    let [loops, leaks, lines] =
        ["fault: out of time", "fault: out of memory", "flood\n"].map(|it| log.matches(it).count());
    println!("  it ran out of time {loops} times and of memory {leaks} times, and logged {lines} lines");
}
