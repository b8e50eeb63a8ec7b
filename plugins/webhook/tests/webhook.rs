use baseq3_testkit::prelude::*;
use serde_json::{Value, json};

fn server() -> Match<StockGame> {
    let mut play =
        setup(stock()).cvar("sv_hostname", "Pit").cvar("sv_maxclients", 64).plugin(plugin_webhook::module()).start();
    play.console("endpoint webhook \"https://example.test/hook\"");
    play
}

fn only_message(play: &mut Match<StockGame>) -> Value {
    let requests = play.requests();
    assert_eq!(requests.iter().map(|request| request.method).collect::<Vec<_>>(), ["POST"]);
    serde_json::from_slice(&requests[0].body).unwrap()
}

#[test]
fn results_are_sent_with_names_as_text() {
    let mut play = server();
    let (ann, bob) = (play.enter("^1@everyone", [0, 0]), play.enter("**[a](b)<@1>`", [200, 0]));
    play.frag(ann, bob);
    play.game(|game| game.end_match("Over."));
    let content = "**Match over** on Pit, test: Over\\.\n\
        1. **1**: \\@\u{200b}everyone\n\
        2. **0**: \\*\\*\\[a\\]\\(b\\)\\<\\@\u{200b}1\\>\\`";
    assert_eq!(only_message(&mut play), json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": 4 }));
}

#[test]
fn an_empty_server_sends_nothing_and_a_full_one_no_more_than_discord_takes() {
    let mut play = server();
    play.game(|game| game.end_match("Over."));
    assert!(play.requests().is_empty());
    play.console("map test");
    for number in 0..64 {
        play.join(&format!("{number}{}", "@".repeat(28)));
    }
    play.game(|game| game.end_match("Over."));
    let letters = only_message(&mut play)["content"].as_str().unwrap().chars().count();
    assert!((1800..=2000).contains(&letters), "{letters}");
}

#[test]
fn calls_are_limited_and_the_caller_learns_what_came_of_one() {
    let mut play = server();
    let call = |play: &mut Match<StockGame>, name: &str, address: u8| {
        let player = play.try_join(&format!(r"\name\{name}\ip\192.0.2.{address}")).unwrap();
        play.command(player, "say !calladmin Bob is @here");
        (player, play.requests().pop())
    };
    let (ann, request) = call(&mut play, "Ann", 1);
    let request = request.unwrap();
    assert!(String::from_utf8_lossy(&request.body).contains("From: Ann (slot 0)\\nReason: Bob is \\\\@\u{200b}here"));
    play.answer(&request, 204, "");
    assert!(play.hears(ann, "have been called"));
    let (again, request) = call(&mut play, "Other", 1);
    assert!(request.is_none() && play.hears(again, "try in 300 seconds"));
    assert_eq!([2, 3, 4].map(|address| call(&mut play, "Guest", address).1.is_some()), [true, true, false]);
    play.skip_seconds(300);
    let (ann, request) = call(&mut play, "Ann", 1);
    play.answer(&request.unwrap(), 429, "");
    assert!(play.hears(ann, "could not be reached") && play.output().contains("status 429"));
}

#[test]
fn a_missing_endpoint_is_named_once() {
    let mut play = server();
    play.console("endpoint webhook none");
    play.join("Ann");
    for _ in 0..2 {
        play.game(|game| game.end_match("Over."));
        play.console("map test");
        play.run(200);
    }
    assert_eq!(
        play.output()
            .matches("webhook: messages are not delivered: the operator has defined no endpoint webhook")
            .count(),
        1
    );
}
