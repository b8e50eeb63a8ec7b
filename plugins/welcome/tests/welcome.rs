use baseq3_testkit::prelude::*;

fn server() -> Setup<StockGame> {
    setup(stock()).cvar("sv_hostname", "The Pit").plugin(plugin_welcome::module())
}

#[test]
fn a_player_is_greeted_once_a_visit_and_their_name_stays_text() {
    let mut play = server().start();
    let ann = play.join("{map}");
    assert!(play.hears(ann, "chat \"Welcome to The Pit^7, {map}^7.\""));
    play.console("map_restart 0");
    play.run(500);
    assert!(!play.hears(ann, "Welcome"));
    play.console(r#"set welcome_text "Have fun.\nThis is {map}.""#);
    let bob = play.join("Bob");
    assert!(play.heard(bob).concat().contains("chat \"Have fun.\"chat \"This is test.\""));
}

#[test]
fn the_rules_are_numbered() {
    let mut play = server().start();
    assert_eq!(play.console("!rules"), "!rules: this server has set no rules\n");
    play.console(r#"set welcome_rules "Be kind.\n No camping.\n""#);
    assert_eq!(play.console("!rules"), "1. Be kind.\n2. No camping.\n");
    let ann = play.join("Ann");
    assert!(play.hears(ann, "!rules"));
}

#[test]
fn notices_take_turns_across_a_swap_and_a_map() {
    let mut play = server().cvar("welcome_notices", r"First.\nSecond.").cvar("welcome_interval", 10).start();
    let ann = play.join("Ann");
    let next = |play: &mut Match<StockGame>| {
        play.run(10_100);
        play.heard(ann).into_iter().filter(|line| line.contains("First") || line.contains("Second")).collect::<String>()
    };
    assert_eq!(next(&mut play), "chat \"First.\"");
    play.load_plugin(plugin_welcome::module());
    assert_eq!(next(&mut play), "chat \"Second.\"");
    play.console("map test");
    assert_eq!(next(&mut play), "chat \"First.\"");
}
