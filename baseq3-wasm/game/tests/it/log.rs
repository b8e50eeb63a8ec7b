//! `games.log`, line for line.

use crate::stage::*;

const RULE: &str = "------------------------------------------------------------";
const ANN: &str = r"0 n\Ann\t\0\model\sarge\hmodel\\g_redteam\\g_blueteam\\c1\\c2\\hc\100\w\0\l\0\tt\0\tl\0";

/// The log of a short match between Ann and Bob, less Bob's joining and the lines that hold the serverinfo.
fn short_match(dialect: Dialect) -> Vec<String> {
    let mut map = room();
    map.entity("weapon_railgun").at([0, 0, 24]);
    let mut play = setup(dialect, GameType::FreeForAll).map(&map).cvar("fraglimit", 1).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob_joins = play.log().len();
    let bob = play.enter("Bob", [100, 0]);
    let bob_has_joined = play.log().len();
    play.command(ann, "say hi");
    play.command(ann, "tell 1 psst");
    play.frag(ann, bob);
    play.command(bob, "disconnect");
    play.console("killserver");
    play.tic();

    let mut log = play.log();
    log.drain(bob_joins..bob_has_joined);
    let serverinfo = log.remove(1);
    assert!(serverinfo.starts_with(r"InitGame: \") && serverinfo.contains(&format!(r"\gamename\{}", dialect.name())));
    log.retain(|line| !line.starts_with("Info: ServerInfo length: "));
    log
}

#[test]
fn baseq3s_log() {
    let expected = [
        RULE,
        "ClientConnect: 0",
        &format!("ClientUserinfoChanged: {ANN}"),
        "ClientBegin: 0",
        "Item: 0 weapon_railgun",
        "say: Ann: hi",
        "tell: Ann to Bob: psst",
        "Kill: 0 1 10: Ann killed Bob by MOD_RAILGUN",
        "Exit: Fraglimit hit.",
        "score: 1  ping: 0  client: 0 Ann",
        "score: 0  ping: 0  client: 1 Bob",
        "ClientDisconnect: 1",
        "ShutdownGame:",
        RULE,
    ];
    assert_eq!(short_match(Dialect::Baseq3), expected);
}

#[test]
fn baseoas_log() {
    let expected = [
        RULE,
        &format!(r"ClientUserinfoChanged: {ANN}\id\"),
        "ClientConnect: 0",
        "Playerstore: Failed to restore player. Invalid guid: ",
        "ClientBegin: 0",
        "Item: 0 weapon_railgun",
        "say: Ann: hi",
        "tell: Ann to Bob: psst",
        "Kill: 0 1 10: Ann killed Bob by MOD_RAILGUN",
        "PlayerScore: 0 1: Ann now has 1 points",
        "Exit: Fraglimit hit.",
        "score: 1  ping: 0  client: 0 Ann",
        "score: 0  ping: 0  client: 1 Bob",
        "Challenge: 0 208 1: Client 0 got award 208",
        "Challenge: 0 1 1: Client 0 got award 1",
        "Challenge: 1 2 1: Client 1 got award 2",
        "Playerstore: Failed to store player. Invalid guid: ",
        "ClientDisconnect: 1",
        "ShutdownGame:",
        RULE,
    ];
    assert_eq!(short_match(Dialect::Baseoa), expected);
}

#[test]
fn baseoa_logs_a_capture_in_full() {
    let mut play = setup(Dialect::Baseoa, GameType::CaptureTheFlag).map(&flag_room()).start();
    let ann = play.enter_team("Ann", Team::Red, [0, 0]);
    let start = play.log().len();
    play.place(ann, [800, 500]);
    play.place(ann, [-800, 500]);
    let expected = [
        "Item: 0 team_CTF_blueflag",
        "CTF: 0 2 0: Ann got the BLUE flag!",
        "PlayerScore: 0 0: Ann now has 0 points",
        "Item: 0 team_CTF_redflag",
        "CTF: 0 2 1: Ann captured the BLUE flag!",
        "Award: 0 4: Ann gained the CAPTURE award!",
        "Challenge: 0 303 1: Client 0 got award 303",
        "PlayerScore: 0 5: Ann now has 5 points",
    ];
    assert_eq!(play.log()[start..], expected);
}

#[test]
fn only_baseq3_counts_its_times_from_the_restart() {
    for (dialect, stamp) in [(Dialect::Baseq3, "  0:00 "), (Dialect::Baseoa, "  1:05 ")] {
        let mut play = setup(dialect, GameType::FreeForAll).start();
        play.run(65_000);
        play.console("map_restart 0");
        play.tic();
        let log = play.file("games.log");
        assert!(log.lines().rfind(|line| line.contains("InitGame")).unwrap().starts_with(stamp), "{log}");
    }
}
