//! Votes and team votes.

use crate::stage::*;

/// Four players who have come over the network, all red if there are teams.
fn voters(dialect: Dialect, game_type: GameType) -> (Play, [ClientNum; 4]) {
    let mut play = setup(dialect, game_type).file("maps/other.bsp", room().build()).start();
    play.console("set nextmap \"map other\"");
    let join = |name| play.try_join(&format!(r"\name\{name}\ip\10.0.0.1\teampref\red")).unwrap();
    let clients = ["Ann", "Bob", "Cy", "Di"].map(join);
    (play, clients)
}

fn pass(play: &mut Play, clients: [ClientNum; 4], proposal: &str) {
    play.command(clients[0], &format!("callvote {proposal}"));
    play.command(clients[1], "vote yes");
    play.command(clients[2], "vote Y");
    play.tic();
    assert!(play.hears(clients[1], "Vote passed."), "{proposal}");
}

#[track_caller]
fn check_passed(proposal: &str, cvars: &[(&str, &str)]) {
    for dialect in Dialect::ALL {
        let (mut play, clients) = voters(dialect, GameType::FreeForAll);
        pass(&mut play, clients, proposal);
        play.run(3500);
        for &(name, value) in cvars.iter() {
            assert_eq!(play.cvar(name), value, "{proposal}");
        }
    }
}

#[test]
fn what_passes_is_done() {
    check_passed("fraglimit 7", &[("fraglimit", "7")]);
    check_passed("timelimit 12", &[("timelimit", "12")]);
    check_passed("g_doWarmup 1", &[("g_doWarmup", "1")]);
    check_passed("nextmap", &[("mapname", "other")]);
    check_passed("map other", &[("mapname", "other"), ("nextmap", "map other")]);
    check_passed("g_gametype 3", &[("g_gametype", "3"), ("nextmap", "map other")]);

    let (mut play, clients) = voters(Dialect::Baseq3, GameType::FreeForAll);
    pass(&mut play, clients, "map_restart");
    play.run_until(9000, |play| play.logged("ShutdownGame:"));
}

#[test]
fn a_kick_falls_on_its_subject_and_never_on_the_next_in_the_slot() {
    for (proposal, leaves_first, left) in [("kick di", false, 3), ("clientkick 3", false, 3), ("kick di", true, 4)] {
        let (mut play, clients) = voters(Dialect::Baseq3, GameType::FreeForAll);
        pass(&mut play, clients, proposal);
        if leaves_first {
            play.command(clients[3], "disconnect");
            play.join("Ed");
        }
        play.run(3500);
        assert_eq!(play.clients().len(), left);
    }
}

#[test]
fn a_shuffle_splits_the_players() {
    let (mut play, clients) = voters(Dialect::Baseoa, GameType::TeamDeathmatch);
    pass(&mut play, clients, "shuffle");
    play.run(3500);
    assert_eq!(clients.into_iter().filter(|&client| play.team(client) == Team::Blue).count(), 2);
}

#[test]
fn a_vote_is_shown_and_fails_by_half_or_by_time() {
    let (mut play, [ann, bob, cy, _]) = voters(Dialect::Baseq3, GameType::FreeForAll);
    play.command(ann, "callvote fraglimit 1");
    play.command(bob, "teamvote yes");
    assert!(play.hears(bob, "No team vote in progress."));
    play.command(bob, "vote no");
    play.command(bob, "vote no");
    assert!(play.hears(bob, "Vote already cast."));
    assert_eq!(
        [cs::VOTE_STRING, cs::VOTE_YES, cs::VOTE_NO].map(|index| play.configstring(index)),
        ["fraglimit 1", "1", "1"]
    );
    play.command(cy, "vote no");
    play.tic();
    assert!(play.hears(ann, "Vote failed.") && play.configstring(cs::VOTE_TIME).is_empty());

    play.command(ann, "callvote fraglimit 1");
    assert_eq!(play.run_until(40_000, |play| play.hears(ann, "Vote failed.")), 30_000);
    assert_eq!(play.cvar("fraglimit"), "20");
}

#[track_caller]
fn check_refused(dialect: Dialect, before: &str, proposal: &str, reason: &str) {
    let (mut play, [ann, ..]) = voters(dialect, GameType::FreeForAll);
    play.console(before);
    play.tic();
    play.command(ann, &format!("callvote {proposal}"));
    assert!(play.hears(ann, reason) && play.configstring(cs::VOTE_TIME).is_empty(), "{proposal}");
}

#[test]
fn a_bad_vote_is_not_put() {
    let (q3, oa) = (Dialect::Baseq3, Dialect::Baseoa);
    check_refused(q3, "", "quit", "Invalid vote string.");
    check_refused(q3, "", "map missing", "Map is not available.");
    check_refused(q3, "", "map \"other;quit\"", "Map is not available.");
    check_refused(q3, "", "g_gametype 2", "Invalid gametype.");
    check_refused(q3, "", "g_gametype 5", "Invalid gametype.");
    check_refused(q3, "", "kick all", "User all is not on the server");
    check_refused(q3, "set g_allowVote 0", "nextmap", "Voting not allowed here.");
    check_refused(q3, "forceteam 0 spectator", "nextmap", "Not allowed to call a vote as spectator.");
    check_refused(oa, "set g_voteNames /map/", "kick bob", "Not allowed here.");
    check_refused(oa, "", "timelimit 5000", "Cannot set timelimit.");
    check_refused(oa, "", "g_gametype 13", "Invalid gametype.");
}

#[test]
fn openarenas_menu_is_told_which_votes_are_allowed() {
    let mut play = setup(Dialect::Baseoa, GameType::FreeForAll).start();
    assert_eq!(play.cvar("voteflags"), "767");
    for (names, flags) in [("/MAP/kick/shuffle/map/", "516"), ("*", "1023"), ("/*/", "0")] {
        play.console(&format!("set g_voteNames \"{names}\""));
        play.tic();
        assert_eq!(play.cvar("voteflags"), flags, "{names}");
    }
}

#[test]
fn a_player_calls_one_vote_at_a_time_and_three_in_all() {
    let (mut play, [ann, ..]) = voters(Dialect::Baseq3, GameType::FreeForAll);
    for _ in 0..3 {
        play.command(ann, "callvote nextmap");
        play.command(ann, "callvote nextmap");
        assert!(play.hears(ann, "A vote is already in progress."));
        play.run(30_000);
    }
    play.command(ann, "callvote nextmap");
    assert!(play.hears(ann, "You have called the maximum number of votes."));
}

#[test]
fn a_team_elects_its_leader() {
    let (mut play, [ann, bob, cy, di]) = voters(Dialect::Baseq3, GameType::TeamDeathmatch);
    play.command(di, "team blue");
    play.command(bob, "callteamvote leader di");
    assert!(play.hears(bob, "di is not a valid player on your team."));
    play.command(bob, "callteamvote leader cy");
    play.command(di, "teamvote yes");
    assert!(play.hears(di, "No team vote in progress."));
    assert_eq!(play.configstring(cs::TEAM_VOTE_STRING), "leader Cy");
    play.command(cy, "teamvote yes");
    play.tic();
    assert!(play.hears(ann, "Cy is the new team leader"));
    assert_eq!(play.game(|game| game.leader_of(Team::Red)), Some(cy));
}
