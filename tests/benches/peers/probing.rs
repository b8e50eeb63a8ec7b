//! World queries and plain computing, timed by the probe from inside the module: as wasm here, and natively on the peers.

#[path = "../../conformance/probe/run.rs"]
mod probe;

use std::collections::HashMap;

use crate::servers::Contender;
use crate::{MAP, heading, row};

const MOST_PATCHES: &str = "oacmpdm1";
const ROUNDS: usize = 15;
const ROUND_MS: usize = 60;
const WORLD_ROWS: [&str; 5] = ["move", "ray", "sweep", "link64", "link1000"];
const COMPUTING_ROWS: [&str; 5] = ["vector", "structs", "strings", "switch", "calls"];

/// For each contender, each row's best time.
fn best_times(contenders: &[&Contender], map: &str) -> Vec<HashMap<String, f64>> {
    let mut best = vec![HashMap::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let build = if contender.is_ours() { "wasm" } else { "native" };
            for line in probe::ask(contender.command("").0, build, map, &format!("probe_speed all {ROUND_MS}")) {
                let words: Vec<_> = line.split(' ').collect();
                let time: f64 = words[2].trim_start_matches("ns=").parse().unwrap();
                best.entry(words[1].to_owned()).and_modify(|best: &mut f64| *best = best.min(time)).or_insert(time);
            }
        }
    }
    best
}

fn report(subject: &str, names: &[&str], times: &[HashMap<String, f64>]) {
    let mean = |times: &HashMap<String, f64>| {
        names.iter().map(|&name| times[name]).product::<f64>().powf((names.len() as f64).recip())
    };
    row(&format!("{subject}: ns, geometric mean"), &times.iter().map(mean).collect::<Vec<_>>());
    for &name in names {
        row(&format!("  {name}"), &times.iter().map(|times| times[name]).collect::<Vec<_>>());
    }
}

pub fn measure(contenders: &[Contender]) {
    let contenders: Vec<_> = contenders.iter().filter(|contender| !contender.runs_qvm()).collect();
    contenders.iter().for_each(|contender| probe::build(contender.home.path()));
    heading(contenders.iter().copied());
    let [small, curved] = [MAP, MOST_PATCHES].map(|map| best_times(&contenders, map));
    report(MAP, &WORLD_ROWS, &small);
    report(MOST_PATCHES, &WORLD_ROWS, &curved);
    report("computing", &COMPUTING_ROWS, &small);
}
