//! An old mod's bots in real time. All the servers play at once, so that they meet the same load on the machine.

use std::path::Path;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use fragbox_tests::{Crowd, Process};

use crate::servers::{Contender, Running};
use crate::{MAP, cpu_use, heading, row};

const SQUAD: [&str; 6] = ["Sarge", "Major", "Grunt", "Penguin", "Gargoyle", "Ayumi"];
const SETTLING: Duration = Duration::from_secs(10);
const SPAN: Duration = Duration::from_secs(60);
/// No server tells how long its frames take. Their CPU time is read this often instead.
const SAMPLING: Duration = Duration::from_millis(10);
/// So many readings in a row span less than a tic, and more than any frame.
const READINGS_A_BURST: usize = 4;

/// The most CPU time, in milliseconds, that a server uses at a stretch. None of its frames takes longer.
fn longest_burst(process: &Process) -> f64 {
    let (start, mut readings) = (Instant::now(), Vec::new());
    while start.elapsed() < SPAN {
        readings.push(process.cpu_time());
        sleep(SAMPLING);
    }
    let bursts = readings.windows(READINGS_A_BURST).map(|run| run[READINGS_A_BURST - 1].saturating_sub(run[0]));
    bursts.max().unwrap().as_secs_f64() * 1000.0
}

fn start(contender: &Contender, map: &str) -> Running {
    let mut server = contender.start(&format!("+set bot_enable 1 +set com_zoneMegs 128 +map {map}"));
    server.process.console("");
    sleep(Duration::from_secs(1));
    server.process.console(&SQUAD.map(|name| format!("addbot {name} 3\n")).concat());
    server
}

/// Milliseconds of CPU time a second, the longest burst, and kills a minute.
fn play(Running { process, address }: &Running, people: usize) -> [f64; 3] {
    let kills = || process.output().matches("Kill: ").count();
    let mut crowd = Crowd::join(*address, people);
    crowd.play(SETTLING);
    let kills_before = kills();
    let (cpu, burst) = scope(|scope| {
        let burst = scope.spawn(|| longest_burst(process));
        let (cpu, tally) = cpu_use(process, || crowd.play(SPAN));
        assert_eq!(tally.drops, [""; 0]);
        (cpu, burst.join().unwrap())
    });
    [cpu, burst, (kills() - kills_before) as f64 * 60.0 / SPAN.as_secs_f64()]
}

pub fn measure(contenders: Vec<Contender>, qvm: &Path, maps: &[String]) {
    // ioq3ded is there twice, if with one game.
    let contenders: Vec<_> = contenders.into_iter().filter(|it| !it.runs_qvm()).map(|it| it.with_qvm(qvm)).collect();
    heading(contenders.iter());
    let maps: Vec<_> = if maps.is_empty() { vec![MAP] } else { maps.iter().map(String::as_str).collect() };
    for map in maps {
        let mut servers: Vec<_> = contenders.iter().map(|contender| start(contender, map)).collect();
        for (people, company) in [(0, "alone"), (1, "and a player")] {
            let figures: Vec<_> = scope(|scope| {
                let games: Vec<_> = servers.iter().map(|server| scope.spawn(move || play(server, people))).collect();
                games.into_iter().map(|game| game.join().unwrap()).collect()
            });
            let [cpu, burst, kills] = [0, 1, 2].map(|kind| figures.iter().map(|it| it[kind]).collect::<Vec<_>>());
            row(&format!("{map}, bots {company}: CPU ms a second"), &cpu);
            row("  longest burst: ms", &burst);
            row("  kills a minute", &kills);
        }
        for server in &mut servers {
            let status = server.process.console("status");
            assert!(SQUAD.iter().all(|name| status.contains(name)), "{status}");
        }
    }
}
