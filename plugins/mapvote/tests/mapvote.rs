use baseq3_testkit::prelude::*;

/// The map is `test`, and the rotation would go on to `rotated`.
fn server() -> Setup<StockGame> {
    let with_map = |setup: Setup<StockGame>, name| setup.file(&format!("maps/{name}.bsp"), flag_room().build());
    let setup = ["alpha", "beta", "betamax", "rotated"].into_iter().fold(setup(stock()), with_map);
    setup.plugin(plugin_mapvote::module())
}

fn with_three(setup: Setup<StockGame>) -> (Match<StockGame>, [ClientNum; 3]) {
    let mut play = setup.start();
    play.console("set nextmap \"map rotated\"");
    let players = [("Ann", 0), ("Bob", 200), ("Cy", 400)].map(|(name, x)| play.enter(name, [x, 0]));
    (play, players)
}

fn say(play: &mut Match<StockGame>, player: ClientNum, text: &str) -> String {
    play.heard(player);
    play.command(player, &format!("say {text}"));
    play.heard(player).concat()
}

/// Everybody is ready at once, so the intermission is as short as it can be.
fn leave_intermission(play: &mut Match<StockGame>) -> String {
    let map = play.cvar("mapname");
    play.run(1500);
    for client in play.clients() {
        play.press(client, Buttons::ATTACK);
    }
    play.run_until(8000, |play| play.cvar("mapname") != map);
    play.cvar("mapname")
}

#[test]
fn the_vote_opens_ahead_of_the_time_limit_and_the_rotation_goes_on_after_its_winner() {
    let (mut play, [ann, bob, cy]) = with_three(server().cvar("timelimit", 1).cvar("mapvote_choices", 2));
    assert!(say(&mut play, ann, "!nominate bet").contains("could be several"));
    assert!(say(&mut play, ann, "!nominate test").contains("not on offer"));
    for (player, map) in [(ann, "beta"), (bob, "ALP"), (cy, "alpha")] {
        assert!(say(&mut play, player, &format!("!nominate {map}")).contains("nominates"));
    }
    assert!(say(&mut play, ann, "!vote 1").contains("no vote is open"));
    play.run_until(25_000, |play| play.hears(ann, "^31 ^7alpha ^32 ^7beta \""));
    assert!(play.time() >= 15_000);
    for bad in ["0", "3", "rotated"] {
        assert!(say(&mut play, ann, &format!("!vote {bad}")).contains("choose one of"), "{bad}");
    }
    say(&mut play, ann, "!vote 1");
    say(&mut play, ann, "!vote 1");
    play.load_plugin(plugin_mapvote::module());
    assert!(!say(&mut play, bob, "!vote 2").contains("leads"), "a draw goes to the earlier ballot");
    play.frag(ann, bob);
    play.run_until(60_000, |play| play.logged("Exit: Timelimit hit."));
    assert!(say(&mut play, cy, "!vote beta").contains("beta^7 leads"), "a ballot in the intermission counts");
    assert_eq!(leave_intermission(&mut play), "beta");
    play.game(|game| game.end_match("Over."));
    assert_eq!(leave_intermission(&mut play), "rotated");
}

#[test]
fn it_opens_near_the_frag_limit_and_decides_the_map_after_a_duel() {
    let mut play = server().cvar("g_gametype", 1).cvar("fraglimit", 2).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
    play.run(25_000);
    assert!(!play.hears(ann, "Next map?"));
    play.frag(ann, bob);
    play.run_until(5100, |play| play.hears(ann, "Next map?"));
    say(&mut play, bob, "!vote alpha");
    play.revive(bob);
    play.frag(ann, bob);
    assert_eq!(leave_intermission(&mut play), "alpha");
}

#[test]
fn enough_players_rock_the_vote() {
    let (mut play, [ann, bob, cy]) = with_three(server());
    assert!(say(&mut play, ann, "!rtv").contains("1 of the 2 needed"));
    assert!(say(&mut play, ann, "!rtv").contains("asked already"));
    assert!(say(&mut play, bob, "!rtv").contains("Next map?"));
    play.run(45_100);
    assert!(play.hears(cy, "the map stays") && play.cvar("mapname") == "test");
    for (players, text) in [(&[ann, bob][..], "!rtv"), (&[ann, bob, cy], "!vote betamax")] {
        players.iter().for_each(|&player| _ = say(&mut play, player, text));
    }
    play.run(200);
    assert_eq!([play.cvar("mapname"), play.cvar("nextmap")], ["betamax", "map rotated"]);
}

#[test]
fn only_maps_that_suit_are_offered() {
    let arenas = "{\nmap \"Alpha\"\nlongname \"type\"\ntype \"ffa CTF\"\n}\n{ map beta type \"ffa\" }";
    let mut play = server().file("scripts/some.arena", arenas).cvar("g_gametype", 4).start();
    assert!(play.console("!maps").starts_with("alpha\nMaps: 1."));
    play.console("set mapvote_maps \"Beta missing rotated test\"");
    assert!(play.console("!maps").starts_with("beta  rotated\nMaps: 2."));
}
