use bstr::BString;
use fragbox_abi::bots::BotTrap;
use fragbox_botlib::testing::{Argument, Bench, Corridor};
use fragbox_botlib::{Arguments, call};

use crate::started;

/// Ann has chat state 1, and is client 3.
fn with_ann() -> Bench {
    let mut bench = started(&Corridor::level(2));
    call!(bench, NewChatState());
    assert_eq!(call!(bench, LoadChat(1, "bots/ann_t.c", "ann")).answer, 0);
    call!(bench, SetChatName(1, "Ann", 3));
    bench
}

fn take(bench: &mut Bench) -> BString {
    call!(bench, TakeChat(1, Argument::room(256), 256)).text(1)
}

fn compose(bench: &mut Bench, line_type: &str, context: i32, variable: &str) -> BString {
    call!(bench, ComposeChat(1, line_type, context, variable));
    take(bench)
}

#[test]
fn a_line_is_made_of_random_strings_variables_and_synonyms() {
    let mut bench = with_ann();
    assert_eq!(compose(&mut bench, "ENTER", 0, "Bob"), "hi Bob, do not move");
    assert_eq!(compose(&mut bench, "enter", 1, "\x01rLOOP\x01"), "hi \x01rLOOP\x01, don't move");
    assert_eq!(compose(&mut bench, "loop", 0, ""), "a".repeat(10));
    assert_eq!(compose(&mut bench, "empty", 0, ""), "");
    assert_eq!(compose(&mut bench, "spoilt", 0, ""), "x");
    assert!(bench.take_log().contains("MISSING"));
    assert_eq!(call!(bench, LoadChat(1, "bots/ann_t.c", "nobody")).answer, 8);
}

#[test]
fn lines_take_turns_and_go_where_they_are_sent() {
    let mut bench = with_ann();
    let mut said = [0; 3].map(|_| compose(&mut bench, "taunt", 0, ""));
    said.sort();
    assert_eq!(said, ["a", "b", "c"]);
    for place in [0, 1, 2] {
        call!(bench, ComposeChat(1, "enter", 0, "you"));
        call!(bench, EnterChat(1, 5, place));
        call!(bench, EnterChat(1, 5, place));
    }
    let expected = ["say", "say_team", "tell 5"].map(|verb| format!("3: {verb} hi you, do not move"));
    assert_eq!(bench.stage.commands.take(), expected);
}

#[test]
fn an_order_is_matched_and_taken_apart() {
    let mut bench = with_ann();
    let found = call!(bench, FindMatch("\x19(Bob\x19)\x19: Ann GUARD the red flag\n", Argument::room(328), 0xFF7F));
    assert_eq!((found.answer, found.field(1, 256)), (1, [5, 2]));
    let variables = [0, 1, 2, 5, 8]
        .map(|index| call!(bench, MatchVariable(found.argument(1), index, Argument::room(32), 32)).text(2));
    assert_eq!(variables, ["Bob", "", "Ann", "red flag", ""]);
    assert_eq!(found.field::<i8>(1, 264 + 8), -1);
    assert_eq!(
        [2, 128].map(|context| call!(bench, FindMatch("Bob\x19: hi", Argument::room(328), context)).answer),
        [0, 1]
    );
}

#[test]
fn text_is_reduced_in_place_within_a_limit() {
    let mut bench = with_ann();
    assert_eq!(call!(bench, UnifySpaces("  get ^1it!!   now, ok? ")).text(0), "get 1it now, ok?");
    let mut plain = |text: &str, context: i32| call!(bench, ReplaceSynonyms(text, context)).text(0);
    assert_eq!(plain("Don't, RL girl. rocket launcher", 1), "do not, rocket launcher girl. rocket launcher");
    assert_eq!([plain("our flag", 2), plain("our flag", 4)], ["our flag", "red flag"]);
    assert!(plain(&"rl ".repeat(50), 1).len() <= 192);
    assert_eq!([1, 0].map(|exact| call!(bench, FindText("a Flag", "flag", exact)).answer), [-1, 2]);
}

#[test]
fn the_reply_is_from_the_highest_rule_that_applies() {
    let mut bench = with_ann();
    let reply = |bench: &mut Bench, message: &str| {
        let mut arguments = vec![1.into(), message.into(), 0.into(), 1.into()];
        arguments.extend(std::iter::repeat_n(Argument::NULL, 7).chain(["Bob".into()]));
        (bench.call(BotTrap::ComposeReply, arguments).answer == 1).then(|| take(bench).to_string())
    };
    assert_eq!(reply(&mut bench, "well, hello!").as_deref(), Some("hello Bob"));
    assert_eq!(reply(&mut bench, "hello and bye"), None);
    assert_eq!(reply(&mut bench, "i like this"), None);
    assert_eq!(reply(&mut bench, "i like the rl ann").as_deref(), Some("so do I like the rocket launcher ann"));
    call!(bench, SetChatGender(1, 1));
    assert_eq!(reply(&mut bench, "hello").as_deref(), Some("good day"));
}

#[test]
fn the_inbox_is_a_queue() {
    let mut bench = with_ann();
    call!(bench, QueueMessage(1, 1, "one"));
    call!(bench, QueueMessage(1, 0, "two"));
    let oldest = call!(bench, NextMessage(1, Argument::room(276)));
    assert_eq!(
        (oldest.answer, oldest.field(1, 4), oldest.field(1, 8), oldest.field(1, 12)),
        (1, 1.0_f32, 1, *b"one\0")
    );
    assert_eq!(call!(bench, MessageCount(1)).answer, 2);
    call!(bench, RemoveMessage(1, 1));
    assert_eq!(call!(bench, NextMessage(1, Argument::room(276))).answer, 2);
}
