//! The probe is a module in C that plays no game: it questions its host. We run it as wasm, and ioq3ded natively.

mod bot_library;
mod run;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Command;

use fragbox_tests::private_address;
use tempfile::TempDir;

use crate::debian;

/// Between them they have patches, turned models, area portals and the most brushes.
const MAPS: [&str; 5] = ["oa_dm1", "oacmpdm1", "oa_dm5", "oa_spirit3", "islandctf"];
const QUERIES: usize = 16000;
/// The share of each kind of query that may differ.
const MAY_DIFFER: f64 = 0.002;
/// Doors decide so few sight lines that a host with no area portals would pass the usual limit.
const MAY_DIFFER_IN_SIGHT: f64 = 0.001;
/// Where a patch lies flush with another surface, rounding decides which of the two a box meets.
const MAY_TIE: f64 = 0.02;
const POSITION_TOLERANCE: f64 = 1.0 / 32.0;

#[test]
fn c_computes_as_it_does_natively() {
    let home = built_probe();
    let mut answers = ask(fragbox_tests::fragbox(home.path()), home.path(), "wasm", "oa_dm1", "probe_language");
    answers.retain(|line| line.starts_with("@l"));
    let expected: Vec<&str> =
        include_str!("probe/language.expected").lines().filter(|line| line.starts_with("@l")).collect();
    assert_eq!(answers, expected);
}

#[test]
fn collision_agrees_with_ioq3ded() {
    let home = built_probe();
    let mut verdicts = BTreeMap::<String, Vec<Verdict>>::new();
    for map in MAPS {
        let command = format!("probe_collision 1 {QUERIES} {map}");
        let ours = ask(fragbox_tests::fragbox(home.path()), home.path(), "wasm", map, &command);
        let theirs = ask(debian::ioq3ded(), home.path(), "native", map, &command);
        assert!(ours.len() == theirs.len() && ours.len() >= QUERIES, "{map}: {} against {}", ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(&theirs) {
            let kind = theirs.split(' ').nth(2).unwrap();
            verdicts.entry(kind.into()).or_default().push(judge(kind, ours, theirs));
        }
    }
    for (kind, verdicts) in verdicts {
        let share =
            |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count() as f64 / verdicts.len() as f64;
        let (differ, sight, tie) = (share(Verdict::Differs), share(Verdict::DiffersInSight), share(Verdict::Tie));
        println!("{kind}: {:.3} % of {} agree", 100.0 * (1.0 - differ - sight), verdicts.len());
        assert!(
            differ + sight <= MAY_DIFFER && sight <= MAY_DIFFER_IN_SIGHT && tie <= MAY_TIE,
            "{kind}: {differ} {sight} {tie}"
        );
    }
}

/// A home path whose `probe` folder holds both builds.
fn built_probe() -> TempDir {
    let home = TempDir::new().unwrap();
    run::build(home.path());
    home
}

fn ask(mut server: Command, home: &Path, build: &str, map: &str, command: &str) -> Vec<String> {
    debian::on_openarena(&mut server, private_address(), &debian::base_path("openarena-server"), home);
    run::ask(server, build, map, command)
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Agrees,
    Tie,
    DiffersInSight,
    Differs,
}

/// Compares two lines of the form `@c INDEX KIND question | answer`.
fn judge(kind: &str, ours: &str, theirs: &str) -> Verdict {
    let [(question, got), (their_question, wanted)] = [ours, theirs].map(|line| line.split_once('|').unwrap());
    if question != their_question {
        return Verdict::Differs;
    }
    let (asked, got, wanted) = (fields(question), fields(got), fields(wanted));
    let in_solid = wanted.get("allsolid").is_some_and(|flag| flag == &[1.0]);
    let agrees = |name: &str, wanted: &[f64]| {
        let Some(got) = got.get(name).filter(|got| got.len() == wanted.len()) else { return false };
        let tolerance = match name {
            // ioq3ded leaves these stale after a patch or a turned model.
            "type" | "signs" => return true,
            // These then describe whichever brush was met first.
            "normal" | "dist" | "surface" | "contents" if in_solid => return true,
            "fraction" if (got == &[1.0]) != (wanted == [1.0]) => return false,
            "fraction" => POSITION_TOLERANCE / distance(&asked["start"], &asked["end"]).max(1.0),
            "endpos" => POSITION_TOLERANCE,
            "normal" => 0.001,
            "dist" => 0.125,
            "absmin" | "absmax" => 0.01,
            _ => 0.0,
        };
        got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() <= tolerance)
    };
    let differing: Vec<&str> =
        wanted.iter().filter(|(name, wanted)| !agrees(name, wanted)).map(|(&name, _)| name).collect();
    if differing.is_empty() {
        Verdict::Agrees
    } else if kind == "patch-sweep" && differing.iter().all(|name| ["dist", "surface", "contents"].contains(name)) {
        Verdict::Tie
    } else if differing.contains(&"visible") {
        Verdict::DiffersInSight
    } else {
        Verdict::Differs
    }
}

fn distance(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(from, to)| (from - to).powi(2)).sum::<f64>().sqrt()
}

/// Reads `name=value,value`, where a value is decimal, `x` and hexadecimal, or `f` and a float's bits.
fn fields(text: &str) -> HashMap<&str, Vec<f64>> {
    let value = |word: &str| match word.split_at(1) {
        ("f", bits) => f32::from_bits(u32::from_str_radix(bits, 16).unwrap()).into(),
        ("x", digits) => u32::from_str_radix(digits, 16).unwrap().into(),
        _ => word.parse::<f64>().unwrap(),
    };
    let pairs = text.split(' ').filter_map(|field| field.split_once('='));
    pairs.map(|(name, values)| (name, values.split(',').map(value).collect())).collect()
}
