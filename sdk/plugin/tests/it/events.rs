use baseq3::prelude::{Item, Team as Side, Weapon};

use super::*;

#[derive(Default, Serialize, Deserialize)]
struct Spy;

impl Plugin for Spy {
    fn started(&mut self, server: &mut Server) {
        log!("@started on {}", server.map());
    }
    fn stopping(&mut self, _: &mut Server) {
        log!("@stopping");
    }
    fn level_started(&mut self, _: &mut Server, restart: bool) {
        log!("@level {restart}");
    }
    fn countdown_started(&mut self, _: &mut Server) {
        log!("@countdown");
    }
    fn match_started(&mut self, _: &mut Server) {
        log!("@live");
    }
    fn match_ended(&mut self, server: &mut Server, reason: &str) {
        log!("@ended {reason} {:?}", server.players().into_iter().map(Player::score).collect::<Vec<_>>());
    }
    fn entered(&mut self, _: &mut Server, player: Player) {
        log!("@entered {}", player.name());
    }
    fn loaded(&mut self, _: &mut Server, player: Player) {
        log!("@loaded {}", player.name());
    }
    fn left(&mut self, _: &mut Server, player: Player) {
        log!("@left {}", player.name());
    }
    fn spawned(&mut self, _: &mut Server, player: Player) {
        log!("@spawned {}", player.slot());
    }
    fn killed(&mut self, _: &mut Server, kill: &Kill) {
        log!("@kill {:?} {} {}", kill.killer.map(|it| it.slot().raw()), kill.victim.slot(), kill.means);
    }
    fn picked_up(&mut self, _: &mut Server, player: Player, item: &str) {
        log!("@item {} {item}", player.slot());
    }
    fn flag(&mut self, _: &mut Server, player: Player, flag: Team, deed: FlagDeed) {
        log!("@flag {} {flag} {deed:?}", player.slot());
    }
    fn team_changed(&mut self, _: &mut Server, player: Player, from: Option<Team>, to: Team) {
        log!("@team {} {from:?} {to}", player.slot());
    }
    fn vote_started(&mut self, _: &mut Server, question: &str) {
        log!("@vote {question}");
    }
    fn vote_ended(&mut self, _: &mut Server, has_passed: bool) {
        log!("@vote passed {has_passed}");
    }
}

fn spied_on(setup: Setup<StockGame>) -> Match<StockGame> {
    setup.plugin(plugin::<Spy>("spy", &[])).start()
}

/// What it has said of these kinds.
fn seen(play: &Match<StockGame>, kinds: &[&str]) -> Vec<String> {
    let lines = play.output().lines().filter_map(|line| line.strip_prefix('@'));
    lines.filter(|line| kinds.iter().any(|kind| line.starts_with(kind))).map(str::to_owned).collect()
}

#[test]
fn a_person_enters_once_and_loads_each_level() {
    let mut play = spied_on(setup());
    let ann = play.join("Ann");
    play.console("map_restart 0");
    play.command(ann, "disconnect");
    play.console("plugin unload spy");
    let expected = ["started on test", "entered Ann", "loaded Ann", "level true", "loaded Ann", "left Ann", "stopping"];
    assert_eq!(seen(&play, &["st", "entered", "loaded", "level", "left"]), expected);
}

#[test]
fn kills_and_the_end_are_heard_with_a_log_and_without_and_cannot_be_forged() {
    for log in ["games.log", ""] {
        let mut map = baseq3_testkit::room();
        map.entity("item_armor_body").at([400, 0, 24]);
        let mut play = spied_on(setup().map(&map).cvar("g_log", log).cvar("fraglimit", 1));
        let (ann, bob) = (play.enter("Kill: 1 0 7", [0, 0]), play.enter("Exit: x", [200, 0]));
        for (forger, line) in [(ann, "say a killed b by MOD_FORGED"), (bob, "say Forged."), (bob, "tell 0 Forged.")] {
            play.command(forger, line);
        }
        play.run(1000);
        play.place(bob, [400, 0]);
        play.run(100);
        play.command(bob, "kill");
        play.revive(bob);
        play.place(bob, [200, 0]);
        play.arm(ann, Weapon::Railgun);
        play.frag(ann, bob);
        play.run(100);
        let events = seen(&play, &["kill", "item", "ended"]);
        assert_eq!(events[..2], ["item 1 item_armor_body", "kill Some(1) 1 MOD_SUICIDE"], "{log}");
        assert!(
            events[2].starts_with("kill Some(0) 1 MOD_") && events[3..] == ["ended Fraglimit hit. [1, -1]"],
            "{events:?}"
        );
        assert_eq!(seen(&play, &["spawned"]), ["spawned 0", "spawned 1", "spawned 1"]);
    }
}

#[test]
fn flags_and_teams_are_heard_in_both_dialects() {
    for dialect in ["baseq3", "baseoa"] {
        let mut play =
            spied_on(setup().map(&baseq3_testkit::flag_room()).cvar("g_gametype", 4).cvar("g_dialect", dialect));
        let (ann, bob) = (play.enter_team("Ann", Side::Red, [0, 0]), play.enter_team("Bob", Side::Blue, [200, 0]));
        play.run(1000);
        let go = |play: &mut Match<StockGame>, player, spot| {
            play.place(player, spot);
            play.run(300);
        };
        go(&mut play, ann, [800, 500]);
        go(&mut play, ann, [0, -400]);
        go(&mut play, bob, [-800, 500]);
        go(&mut play, bob, [0, 0]);
        play.frag(ann, bob);
        play.run(2000);
        let is_flag = |state: &fragbox_plugin::guest::EntityState| {
            state.model_index == Item::RedFlag.raw() && state.model_index2 != 0
        };
        let origin = play.linked_entities().into_iter().find(|it| is_flag(&it.state)).unwrap().shared.current_origin;
        go(&mut play, ann, [origin.x as i32, origin.y as i32]);
        go(&mut play, ann, [-800, 500]);
        let expected = ["flag 0 blue Taken", "flag 1 red Taken", "flag 0 red Returned", "flag 0 blue Captured"];
        assert_eq!(seen(&play, &["flag"]), expected, "{dialect}");
        assert_eq!(seen(&play, &["team 0"]), ["team 0 None spectator", "team 0 Some(Spectator) red"]);
    }
}

#[test]
fn a_warm_up_and_votes_are_followed() {
    let mut play = spied_on(setup().cvar("g_doWarmup", 1).cvar("g_warmup", 3));
    let (ann, bob) = (play.join("Ann"), play.join("Vote passed."));
    play.run(5000);
    assert_eq!(seen(&play, &["countdown", "live"]), ["countdown", "live"]);
    for answer in ["no", "yes"] {
        play.command(ann, "callvote timelimit 7");
        play.run(100);
        play.command(bob, &format!("vote {answer}"));
        play.run(4000);
    }
    let votes: Vec<_> = seen(&play, &["vote"]).iter().map(|line| line.replace('"', "")).collect();
    assert_eq!(votes, ["vote timelimit 7", "vote passed false", "vote timelimit 7", "vote passed true"]);
}

#[test]
fn a_hook_that_is_left_out_stops_being_called() {
    #[derive(Default, Serialize, Deserialize)]
    struct Idle;
    impl Plugin for Idle {}

    let mut play = setup().plugin(plugin::<Idle>("idle", &[])).start();
    play.enter("Ann", [0, 0]);
    play.run(1000);
    let before = play.console("plugins");
    play.run(5000);
    assert_eq!(play.console("plugins"), before);
}
