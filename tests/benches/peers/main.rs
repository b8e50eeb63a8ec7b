//! What the server costs beside its peers, on Debian's maps. docs/performance.md gives the method.
//!
//! Arguments choose rows by the start of their names. `--peer FILE` adds a server that takes ioq3ded's command line and
//! loads its native game. `--qvm FILE` adds ioq3ded with that game. `host-N` measures N matches in one process instead.
//! `bots [MAP...]` has every server run that QVM with six bots instead. `plugins` measures what those add, and
//! `lag` how well lag is compensated.

#[allow(dead_code, reason = "the conformance tests use the rest")]
#[path = "../../conformance/debian.rs"]
mod debian;
mod hosting;
mod marksman;
mod old_bots;
mod plugins;
mod probing;
mod scaling;
mod servers;

use std::time::{Duration, Instant};

use fragbox_tests::{Crowd, Process};
use servers::Contender;

const MAP: &str = "oa_dm1";
const ROUNDS: usize = 3;
const WARM_UP: Duration = Duration::from_secs(2);
const SPAN: Duration = Duration::from_secs(5);
const STARTS: usize = 15;

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Measures the contenders by turns, and gives each one's medians.
fn by_turns<const N: usize>(
    contenders: &[Contender],
    rounds: usize,
    measure: impl Fn(&Contender) -> [f64; N],
) -> [Vec<f64>; N] {
    let rounds: Vec<Vec<_>> = (0..rounds).map(|_| contenders.iter().map(&measure).collect()).collect();
    let of = |contender: usize, figure: usize| median(rounds.iter().map(|round| round[contender][figure]).collect());
    std::array::from_fn(|figure| (0..contenders.len()).map(|contender| of(contender, figure)).collect())
}

fn heading<'a>(contenders: impl Iterator<Item = &'a Contender>) {
    let names: String = contenders.map(|contender| format!("{:>16}", contender.name)).collect();
    println!("{:<44}{names}{:>10}", "", "over best");
}

/// The first figure is ours.
fn row(name: &str, figures: &[f64]) {
    let best_peer = figures[1..].iter().copied().fold(f64::INFINITY, f64::min);
    let cells: String = figures.iter().map(|figure| format!("{figure:>16.2}")).collect();
    println!("{name:<44}{cells}{:>10.2}", figures[0] / best_peer);
}

/// Milliseconds of CPU time a second, and what `meanwhile` gives.
fn cpu_use<T>(process: &Process, meanwhile: impl FnOnce() -> T) -> (f64, T) {
    let (before, start) = (process.cpu_time(), Instant::now());
    let outcome = meanwhile();
    (1000.0 * (process.cpu_time() - before).div_duration_f64(start.elapsed()), outcome)
}

fn under_load(contenders: &[Contender], players: usize, fps: usize) {
    let [cpu, snapshots, memory, private] = by_turns(contenders, ROUNDS, |contender| {
        let mut server = contender.start(&format!("+set sv_maxclients {players} +set sv_fps {fps} +map {MAP}"));
        server.process.console("");
        let mut crowd = Crowd::join(server.address, players);
        crowd.play(WARM_UP);
        let (cpu, tally) = cpu_use(&server.process, || crowd.play(SPAN));
        assert_eq!(tally.drops, [""; 0], "{}", contender.name);
        let snapshots = tally.snapshots as f64 / players as f64 / SPAN.as_secs_f64();
        [cpu, snapshots, server.process.resident_mib(), server.process.private_mib()]
    });
    row(&format!("{players} players, sv_fps {fps}: CPU ms a second"), &cpu);
    row("  snapshots a second for each", &snapshots);
    row("  resident MiB", &memory);
    row("  of which private", &private);
}

/// As servers are by default. The peers then load their bot library, even with no bot playing.
fn memory_with_bots_enabled(contenders: &[Contender]) {
    let [memory] = by_turns(contenders, 1, |contender| {
        let mut server = contender.start(&format!("+set bot_enable 1 +set sv_maxclients 16 +map {MAP}"));
        server.process.console("");
        Crowd::join(server.address, 16).play(SPAN);
        [server.process.resident_mib()]
    });
    row("16 players, bot_enable 1: resident MiB", &memory);
}

fn idle(contenders: &[Contender]) {
    let [cpu] = by_turns(contenders, 1, |contender| {
        let mut server = contender.start(&format!("+map {MAP}"));
        server.process.console("");
        std::thread::sleep(2 * SPAN);
        [cpu_use(&server.process, || std::thread::sleep(4 * SPAN)).0]
    });
    row("no players: CPU ms a second", &cpu);
}

/// Milliseconds to start, load a map and quit.
fn time_to_start(contender: &Contender, arguments: &str) -> f64 {
    let (mut command, start) = (contender.command(&format!("{arguments} +map {MAP} +quit")).0, Instant::now());
    assert!(command.output().unwrap().status.success(), "{}", contender.name);
    start.elapsed().as_secs_f64() * 1000.0
}

fn start_up(contenders: &[Contender]) {
    let [time] = by_turns(contenders, STARTS, |contender| [time_to_start(contender, "")]);
    row("start, load a map and quit: ms", &time);
}

fn main() {
    let (mut contenders, mut chosen) = (vec![Contender::ours(), Contender::ioq3ded()], Vec::new());
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut qvm = None;
    while let Some(argument) = arguments.next() {
        let mut file = || std::fs::canonicalize(arguments.next().expect("a file is named")).expect("the file exists");
        match argument.as_str() {
            "--peer" => contenders.push(Contender::other(&file())),
            "--qvm" => contenders.push(Contender::ioq3ded_with(qvm.insert(file()))),
            _ => chosen.push(argument),
        }
    }
    if let Some(matches) = chosen.iter().find_map(|name| name.strip_prefix("host-")) {
        return hosting::measure(matches.parse().expect("host-N names a number of matches"));
    }
    if let Some(place) = chosen.iter().position(|name| name == "bots") {
        let qvm = qvm.expect("--qvm names the game that has the bots");
        return old_bots::measure(contenders, &qvm, &chosen[place + 1..]);
    }
    if chosen.iter().any(|name| name == "plugins") {
        return plugins::measure();
    }
    if chosen.iter().any(|name| name == "lag") {
        return marksman::measure();
    }
    let wanted = |name: &str| chosen.is_empty() || chosen.iter().any(|start| name.starts_with(start));
    heading(contenders.iter());
    for (players, fps) in [(16, 20), (16, 125), (64, 20), (64, 125)] {
        if wanted(&format!("load-{players}-{fps}")) {
            under_load(&contenders, players, fps);
        }
    }
    if wanted("memory") {
        memory_with_bots_enabled(&contenders);
    }
    if wanted("idle") {
        idle(&contenders);
    }
    if wanted("start") {
        start_up(&contenders);
    }
    if wanted("probe") {
        probing::measure(&contenders);
    }
    if wanted("scale") {
        scaling::measure();
    }
}
