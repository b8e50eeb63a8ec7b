//! Our client's prediction on `ioq3ded`, with each miss traced to its cause in a demo of the same play.

use std::collections::BTreeMap;

use fragbox_abi::{MAX_CLIENTS, PlayerState, Vec3};
use fragbox_protocol::Snapshot;
use fragbox_tests::{Process, kept_folder, words};
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::our_client::read_demo;

const MOVES: &str =
    "+attack; wait 60; +left; +moveup; wait 40; -left; -moveup; -attack; wait 75; +moveright; wait 75; -moveright";
const TELEPORT_BIT: i32 = 4;
const KNOCKED_BACK: i32 = 64;
const DEAD: i32 = 3;
/// Two players' boxes, and what they can close in on each other in one snapshot.
const TOUCHING: Vec3 = Vec3::new(30.0 + 32.0, 30.0 + 32.0, 56.0 + 32.0);

/// What happened between two snapshots that no client could have foreseen.
fn cause(before: &Snapshot, after: &Snapshot) -> Option<&'static str> {
    let (was, is) = (&before.player, &after.player);
    // The game counts no new damage event within 700 ms of the last.
    let damage = |it: &PlayerState| (it.damage_event, it.damage_count, it.damage_yaw, it.damage_pitch);
    let is_pushed = is.pm_flags & KNOCKED_BACK != 0 && (was.pm_flags & KNOCKED_BACK == 0 || is.pm_time > was.pm_time);
    let mut players = before
        .entities
        .iter()
        .chain(&after.entities)
        .filter(|other| other.number < MAX_CLIENTS as i32 && other.solid != 0);
    [
        ("a teleport or respawn", (was.flags ^ is.flags) & TELEPORT_BIT != 0),
        ("a hit", damage(was) != damage(is) || is_pushed),
        // Nor does it report any for a fatal hit, or one on a body. Extra health wears off by 1 at a time.
        ("a hit", was.stats[0] - is.stats[0] > i32::from(is.pm_type != DEAD)),
        ("another player's body", players.any(|other| (other.pos.base - is.origin).abs().cmple(TOUCHING).all())),
    ]
    .into_iter()
    .find_map(|(cause, applies)| applies.then_some(cause))
}

/// Runs, jumps and fires. Gives what the client printed meanwhile, and the snapshots.
fn play(server: &Server, seconds: u32, name: &str) -> (String, Vec<Snapshot>) {
    let home = TempDir::new().unwrap();
    let mut command = debian::our_client(home.path());
    command.args(words(&format!("--screenshot unused.png --after 999 +connect {}", server.address)));
    let mut client = Process::spawn(command.args(words("+wait 125 +record run +wait 60 +cg_showmiss 1 ++forward")));
    client.wait_for("Recording to");
    (0..seconds / 2).for_each(|_| _ = client.console(MOVES));
    client.console("cg_showmiss 0; stoprecord");
    let demo = kept_folder("prediction").join(format!("{name}.dm_71"));
    std::fs::copy(home.path().join("baseoa/demos/run.dm_71"), &demo).unwrap();
    (client.output(), read_demo(&demo).0)
}

/// `FRAGBOX_PLAY_SECONDS` makes it longer, and `FRAGBOX_PLAY_MAP` names another map.
#[test]
fn on_ioq3ded_each_miss_has_a_cause_that_no_client_could_foresee() {
    let seconds = std::env::var("FRAGBOX_PLAY_SECONDS").map_or(30, |text| text.parse().unwrap());
    let map = std::env::var("FRAGBOX_PLAY_MAP").unwrap_or("oa_dm4".into());
    let arguments = format!("+set sv_pure 1 +set fraglimit 0 +map {map} +addbot sarge 3 +addbot grism 3");
    let check = |dialect: &str, server: Server| {
        let (printed, snapshots) = play(&server, seconds, dialect);
        assert!(snapshots.iter().any(|it| it.player.velocity.length() > 250.0), "{dialect}: it has not run");
        let mut causes = BTreeMap::<_, usize>::new();
        for miss in printed.lines().filter(|line| line.contains("Prediction miss")) {
            let [.., from, _, to] = &words(miss)[..] else { panic!("{miss}") };
            let times = from.parse::<i32>().unwrap() + 1..=to.parse().unwrap();
            let pairs: Vec<_> =
                snapshots.windows(2).filter(|pair| times.contains(&pair[1].header.server_time)).collect();
            let found = pairs.iter().find_map(|pair| cause(&pair[0], &pair[1]));
            let states = || pairs.iter().map(|pair| [pair[0].player, pair[1].player]).collect::<Vec<_>>();
            *causes.entry(found.unwrap_or_else(|| panic!("{dialect}: {miss}: {:?}", states()))).or_default() += 1;
        }
        println!("{dialect}: misses in {seconds} s, by cause: {causes:?}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check("baseq3", Server::stock(&arguments)));
        scope.spawn(|| check("baseoa", Server::stock_openarena(&arguments)));
    });
}
