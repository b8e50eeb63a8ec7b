use baseq3_testkit::prelude::*;
use serde_json::{Value, json};

const ANNS_ROW: &str = "v1/player/localhost/Ann";

fn server() -> Setup<StockGame> {
    setup(stock()).plugin(plugin_stats::module())
}

fn ann_and_bob(play: &mut Match<StockGame>) -> (ClientNum, ClientNum) {
    (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]))
}

#[test]
fn a_match_is_saved_at_its_end_in_version_1_and_outlasts_the_server() {
    let mut play = server().cvar("fraglimit", 1).start();
    let (ann, bob) = ann_and_bob(&mut play);
    play.frag(ann, bob);
    play.run(200);
    let row = json!({
        "name": "Ann", "is_bot": false, "rating": 1504.0, "kills": 1, "deaths": 0, "captures": 0, "matches": 1, "wins": 1,
        "best_score": 1, "best_streak": 1,
    });
    assert_eq!(play.stored("stats", ANNS_ROW), Some(row));
    assert_eq!(play.stored("stats", "v1/rank/849599/localhost/Ann"), Some(Value::Null));

    let mut play = server().after(&play).start();
    assert_eq!(play.console("!top"), " 1. 1504 Ann, frags 1, deaths 0\n 2. 1496 Bob, frags 0, deaths 1\n");
    let (ann, bob) = ann_and_bob(&mut play);
    for _ in 0..2 {
        play.frag(bob, ann);
        play.revive(ann);
    }
    play.command(bob, "say !rank");
    assert!(play.hears(bob, "Bob^7 is in place 1, rated ^31504^7.\nFrags 2, deaths 1, captures 0, wins 0 of 1."));
    assert_eq!(play.console("!top").lines().count(), 2, "nobody keeps an old place");
}

#[test]
fn a_frag_is_not_written_at_once_nor_lost_in_a_swap() {
    let mut play = server().start();
    let (ann, bob) = ann_and_bob(&mut play);
    play.frag(ann, bob);
    play.load_plugin(plugin_stats::module());
    assert_eq!(play.stored::<Value>("stats", ANNS_ROW), None);
    play.run(60_100);
    assert_eq!(play.stored::<Value>("stats", ANNS_ROW).unwrap()["kills"], 1);
}

#[test]
fn warm_up_and_chat_count_for_nothing() {
    let mut play = server().cvar("g_doWarmup", 1).start();
    let (ann, bob) = ann_and_bob(&mut play);
    play.frag(ann, bob);
    play.run_until(30_000, |play| play.configstring(5).is_empty());
    play.command(ann, "say \"Kill: 0 1 10: Ann killed Bob by MOD_RAILGUN\"");
    assert_eq!(play.console("!top"), "!top: nobody is ranked yet\n");
}

#[test]
fn a_team_mates_death_and_a_suicide_move_no_rating() {
    let mut play = server().cvar("g_gametype", 3).cvar("g_friendlyFire", 1).start();
    let (ann, bob) = (play.enter_team("Ann", Team::Red, [0, 0]), play.enter_team("Bob", Team::Red, [200, 0]));
    play.frag(ann, bob);
    play.command(ann, "kill");
    assert_eq!(play.console("!top"), " 1. 1500 Ann, frags 0, deaths 1\n 2. 1500 Bob, frags 0, deaths 1\n");
}

#[test]
fn what_a_full_store_refuses_is_said_and_saved_later() {
    #[derive(Default, Serialize, Deserialize)]
    struct Hoarder;
    impl fragbox_plugin::Plugin for Hoarder {
        fn started(&mut self, server: &mut fragbox_plugin::Server) {
            for row in 0..20 {
                server.store().set(row.to_string(), &"x".repeat(60_000));
            }
        }
    }

    let hoarder = fragbox_plugin::guest::native::Plugin::<fragbox_plugin::Module<Hoarder>>::new("stats", "1", &[]);
    let mut play = server().after(&setup(stock()).plugin(hoarder).start()).start();
    let (ann, bob) = ann_and_bob(&mut play);
    play.console("plugin limit stats store 1");
    play.frag(ann, bob);
    let answer = play.console("!rank Ann");
    assert!(answer.contains("the store is full") && answer.contains("Frags 1"), "{answer}");
    play.console("plugin limit stats store 2");
    play.run(60_100);
    assert_eq!(play.stored::<Value>("stats", ANNS_ROW).unwrap()["kills"], 1);
}
