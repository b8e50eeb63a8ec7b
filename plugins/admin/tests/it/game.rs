use super::*;

#[test]
fn a_map_is_played_and_the_rotation_goes_on() {
    let maps = server().file("maps/other.bsp", room().build()).file("maps/third.bsp", room().build());
    let mut play = maps.start();
    play.console("set nextmap \"map third; set nextmap map test\"");
    let ann = join_as_admin(&mut play, "Ann", 1, 4);
    assert_has(say(&mut play, ann, "!map missing"), "there is no map");
    for (line, map) in [
        ("!map Other", "other"),
        ("!nextmap", "third"),
        ("!restart", "third"),
        ("!nextmap", "test"),
        ("!nextmap", "test"),
    ] {
        say(&mut play, ann, line);
        play.run(500);
        assert_eq!(play.cvar("mapname"), map, "{}", play.output());
    }
    assert_eq!(play.log().iter().filter(|line| line.starts_with("InitGame")).count(), 6);
}

#[test]
fn players_are_moved_locked_out_shuffled_and_renamed() {
    let mut play = server().cvar("g_gametype", 3).start();
    let (ann, bob) = (join(&mut play, "Ann", 1), join(&mut play, "Bob", 2));
    play.console("!putteam Ann r; !putteam Bob b; !lock r");
    play.run(6000);
    for wish in ["red", "R", "anything"] {
        play.command(bob, &format!("team {wish}"));
        assert!(play.hears(bob, "locked"), "{wish}");
    }
    play.console("!unlock r");
    play.command(bob, "team red");
    assert_eq!([play.team(ann), play.team(bob)], [Team::Red, Team::Red]);
    play.console("!shuffle; !rename Bob Sir Robert");
    play.run(500);
    assert_eq!([play.team(ann), play.team(bob)], [Team::Red, Team::Blue]);
    assert_has(play.console("!listplayers"), "1 blue          0 00000002 Sir Robert");
}

#[test]
fn a_vote_is_passed_or_cancelled() {
    for (line, limit) in [("!passvote", "7"), ("!cancelvote", "20")] {
        let mut play = server().cvar("fraglimit", 20).start();
        let [ann, ..] = [1, 2, 3].map(|number| join(&mut play, "Voter", number));
        assert_has(play.console(line), "no vote is open");
        play.command(ann, "callvote fraglimit 7");
        play.console(line);
        play.run(4000);
        assert_eq!((play.cvar("fraglimit").as_str(), play.configstring(8).as_str()), (limit, ""));
    }
}
