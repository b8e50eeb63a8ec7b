use serde_json::{Value, json};

use super::*;

#[test]
fn a_ban_is_kept_in_version_1_outlasts_the_server_and_runs_out() {
    let mut play = server().start();
    let ann = join_as_admin(&mut play, "Ann", 1, 4);
    join(&mut play, "Bob", 2);
    assert_has(say(&mut play, ann, "!ban bob 1m too loud"), "Bob^7 was banned for 1m: too loud");
    let identity = json!({ "guid": guid(2), "address": "192.0.2.2" });
    let ban = json!({ "number": 1, "name": "Bob", "identity": identity, "reason": "too loud", "admin": "Ann", "expires": 60 });
    assert_eq!(play.stored("admin", "v1/ban/0000000001"), Some(ban));
    assert_eq!(play.stored("admin", "v1/ban-of/192.0.2.2/0000000001"), Some(Value::Null));
    let mut account: Value = play.stored("admin", &format!("v1/admin/{}", guid(1))).unwrap();
    assert!(account["proof"].take().is_string());
    assert_eq!(
        account,
        json!({ "name": "Ann", "level": 4, "flags": "", "proof": null, "home": null, "in_file": null })
    );

    let mut play = server().after(&play).start();
    play.skip_seconds(59);
    for (number, address) in [(2, "198.51.100.1"), (9, "192.0.2.2")] {
        assert_has(connect(&mut play, "New", number, address).unwrap_err(), "You are banned for 1s: too loud");
    }
    connect(&mut play, "Neighbour", 22, "192.0.2.22").unwrap();
    play.skip_seconds(1);
    join(&mut play, "Bob", 2);
    assert_eq!(play.stored::<Value>("admin", "v1/ban/0000000001"), None);
    assert_has(
        play.console("!audit"),
        "1m ago: Ann (*00000001) banned Bob (*00000002 192.0.2.2, ban 1) for 1m: too loud",
    );
    let ann = join(&mut play, "Ann", 1);
    assert_has(say(&mut play, ann, &format!("!login {SECRET}")), "logged in");
}

#[test]
fn an_address_ban_drops_those_who_are_here_but_no_admin_who_has_logged_in() {
    let mut play = server().start();
    let [ann, _, _, far] = [(1, "2001:db8::1"), (2, "2001:db8::2"), (3, "2001:db8::ffff:3"), (4, "2001:db8:0:1::2")]
        .map(|(number, address)| connect(&mut play, &format!("P{number}"), number, address).unwrap());
    play.console("!setlevel P1 4");
    say(&mut play, ann, "!ban 2001:db8::2 flooding");
    play.console("map test");
    play.run(200);
    assert_eq!(play.clients(), [ann, far]);
    assert_has(play.console("!showbans db8"), "1 an address * 2001:db8::2, by P1 for 2w: flooding");
}

#[test]
fn bans_have_limits_and_can_be_changed() {
    let mut play = server().start();
    let (ann, bob) = (join_as_admin(&mut play, "Ann", 1, 4), join(&mut play, "Bob", 2));
    leave(&mut play, bob);
    for (line, answer) in [
        ("!ban Bob 3w", "your limit is 2w"),
        ("!ban Bob 0", "your limit is 2w"),
        ("!ban Bob 5x", "a time is as"),
        ("!ban Bob 1h", "banned Bob^7 for 1h"),
        ("!adjustban 1 +30m rude", "for 1h30m: rude"),
        ("!adjustban 1 +2w", "your limit is 2w"),
        ("!unban 2", "no such ban"),
    ] {
        assert_has(say(&mut play, ann, line), answer);
    }
    play.console("!adjustban 1 0");
    assert_has(say(&mut play, ann, "!unban 1"), "your limit is 2w");
    play.console("!unban 1");
    join(&mut play, "Bob", 2);
}

#[test]
fn banning_a_copy_of_a_higher_admins_guid_leaves_that_admin_free() {
    let mut play = server().start();
    let boss = join_as_admin(&mut play, "Boss", 1, 5);
    leave(&mut play, boss);
    let ann = join_as_admin(&mut play, "Ann", 2, 4);
    connect(&mut play, "Eve", 1, "192.0.2.66").unwrap();
    say(&mut play, ann, "!ban Eve");
    assert!(connect(&mut play, "Eve", 1, "192.0.2.66").is_err());
    join(&mut play, "Boss", 1);
}

#[test]
fn a_mute_outlasts_a_reconnect_and_ends() {
    let mut play = server().start();
    let (ann, bob) = (join(&mut play, "Ann", 1), join(&mut play, "Bob", 2));
    play.console("!mute Bob 5m spam");
    leave(&mut play, bob);
    let bob = connect(&mut play, "Bob", 77, "192.0.2.2").unwrap();
    for line in ["say psst", "SAY_TEAM psst", "tell 0 psst", "callvote kick psst", r#"userinfo "\name\psst""#] {
        play.command(bob, line);
    }
    assert!(!play.hears(ann, "psst") && play.hears(bob, "You are muted."));
    play.skip_seconds(300);
    assert_has(say(&mut play, bob, "back"), "back");
    play.console("!mute Bob");
    assert_has(play.console("!listplayers"), "Bob (muted)");
    play.console("!unmute Bob");
    assert_has(say(&mut play, bob, "again"), "again");
}

#[test]
fn three_standing_warnings_are_a_ban() {
    let mut play = server().start();
    join(&mut play, "Bob", 2);
    play.console("!warn Bob old");
    play.skip_seconds(3600);
    assert_has(play.console("!warn Bob; !warn Bob camping"), "warning 2: camping");
    assert_has(play.console("!warn Bob"), "for 1h: 3 warnings");
    assert!(connect(&mut play, "Bob", 2, "192.0.2.2").is_err());
}

#[test]
fn a_reason_stays_text() {
    let mut play = server().start();
    let (ann, bob) = (join_as_admin(&mut play, "Ann", 1, 3), join(&mut play, "Bob", 2));
    assert_has(say(&mut play, bob, "x; !kick Ann"), "!kick Ann");
    say(&mut play, ann, "!kick Bob bye; map_restart 0");
    assert_eq!(play.clients(), [ann]);
    assert!(!play.log().iter().any(|line| line.starts_with("ShutdownGame")));
}

#[test]
fn a_full_store_is_named_and_half_a_ban_is_never_kept() {
    let mut play = server().start();
    let bob = join(&mut play, "Bob", 2);
    play.console("plugin limit admin store 1");
    let is_refused =
        |number| play.console(&format!("!ban {number:032x} 1d {:x<120}", "")).contains("!ban: the store is full");
    assert!((100..10_000).any(is_refused));
    assert!((0..100).any(|_| play.console("!lock f").contains("the audit trail lacks this")));
    assert_has(play.console("!ban Bob"), "!ban: the store is full");
    assert_eq!(play.clients(), [bob]);
    connect(&mut play, "Bob", 2, "192.0.2.2").unwrap();
}

#[test]
fn the_audit_trail_is_bounded() {
    let mut play = server().start();
    for _ in 0..5002 {
        play.console("!lock f");
    }
    assert_has(play.console("!audit 3"), "3 0s ago: the operator locked free");
    assert_eq!(play.stored::<Value>("admin", "v1/audit/0000000002"), None);
}

#[test]
fn an_admin_who_logs_in_is_spared_a_house_mates_mute() {
    let mut play = server().start();
    let ann = join_as_admin(&mut play, "Ann", 1, 3);
    connect(&mut play, "Bob", 2, "192.0.2.1").unwrap();
    say(&mut play, ann, "!mute Bob");
    leave(&mut play, ann);
    let ann = join(&mut play, "Ann", 1);
    assert_has(say(&mut play, ann, "hello"), "You are muted.");
    say(&mut play, ann, &format!("!login {SECRET}"));
    assert_has(say(&mut play, ann, "hello"), "hello");
}

#[test]
fn a_bot_is_not_taken_for_the_last_who_asked_for_its_slot() {
    let mut play = server().arena().cvar("g_password", "closed").start();
    connect(&mut play, "Bob", 2, "192.0.2.2").unwrap_err();
    play.console("addbot sarge 3");
    play.run(200);
    assert_has(play.console("!ban 0"), "that is a bot");
}
