//! The same questions for ioq3ded's bot library and for ours, on each of Debian's maps that has an area file.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use fragbox_tests::{Process, private_address, tail, words};

use crate::debian;

const ROUNDS: usize = 100;
/// For each kind of answer, the share that must agree.
const AGREEMENT: [(&str, f64); 11] = [
    ("map", 1.0),
    ("info", 1.0),
    ("point", 0.999),
    ("index", 0.999),
    ("segment", 0.999),
    ("box", 0.999),
    ("nearby", 0.999),
    ("route", 0.999),
    // Portals have rules of their own, and are too few among the goals to count unless they are asked about apart.
    ("route-to-portal", 0.999),
    ("items", 0.99),
    // It also slides off true along a plane that is not on an axis.
    ("move", 0.85),
];

fn answers(mut server: Command, home: &Path) -> Vec<String> {
    debian::on_openarena(&mut server, private_address(), &debian::base_path("openarena-server"), home);
    server.args(words("+set fs_game probe +set sv_pure 0 +set bot_enable 1 +set sv_callBudget 0 +set vm_game 0"));
    let (status, output) = Process::spawn(server.args(words("+set com_zoneMegs 128 +exec tour.cfg"))).finish();
    assert!(status.success(), "{}", tail(&output));
    output.lines().filter_map(|line| line.strip_prefix("@b ")).map(str::to_owned).collect()
}

fn numbers(answer: &str) -> Vec<i32> {
    answer.split(' ').skip(1).map(|number| number.parse().unwrap()).collect()
}

fn agree(kind: &str, ours: &str, theirs: &str) -> bool {
    match kind {
        "route" | "route-to-portal" => (numbers(ours) == [0]) == (numbers(theirs) == [0]),
        "move" => numbers(ours).iter().zip(numbers(theirs)).all(|(ours, theirs)| (ours - theirs).abs() <= 1),
        _ => ours == theirs,
    }
}

#[test]
fn areas_routes_and_predictions_agree_with_ioq3ded() {
    let home = tempfile::tempdir().unwrap();
    super::run::build_with(home.path(), &["-DPROBE_BOTS"]);
    let maps = debian::content().list("maps", ".aas");
    let visit = |file: &String| format!("map {}; probe_bots {ROUNDS}\n", file.trim_end_matches(".aas"));
    std::fs::write(home.path().join("probe/tour.cfg"), maps.iter().map(visit).collect::<String>() + "quit\n").unwrap();
    let [ours, theirs] = [fragbox_tests::fragbox(home.path()), debian::ioq3ded()].map(|it| answers(it, home.path()));
    assert!(maps.len() >= 84 && ours.len() == theirs.len() && ours.len() > maps.len() * ROUNDS * 10);

    let mut verdicts = BTreeMap::<&str, Vec<bool>>::new();
    let mut time_ratios = Vec::new();
    for (ours, theirs) in ours.iter().zip(&theirs) {
        let kind = theirs.split(' ').next().unwrap();
        verdicts.entry(kind).or_default().push(agree(kind, ours, theirs));
        if kind.starts_with("route") && numbers(theirs) != [0] {
            assert_ne!(numbers(ours), [0], "we miss a route");
            time_ratios.push(f64::from(numbers(ours)[0]) / f64::from(numbers(theirs)[0]));
        }
    }
    time_ratios.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 50, 99].map(|percent| time_ratios[time_ratios.len() * percent / 100]);
    println!("our travel times over theirs: {low:.2}, {median:.2} and {high:.2} at 1, 50 and 99 %");
    let shortfalls = AGREEMENT.into_iter().filter(|&(kind, least)| {
        let share = verdicts[kind].iter().filter(|&&agrees| agrees).count() as f64 / verdicts[kind].len() as f64;
        println!("{kind}: {:.3} % of {} agree", 100.0 * share, verdicts[kind].len());
        share < least
    });
    assert_eq!(shortfalls.collect::<Vec<_>>(), []);
    assert!((0.95..1.05).contains(&median), "games compare travel times with constants");
}
