//! Playing, in every dialect and over a bad link.

use std::time::Duration;

use fragbox_connection::Dialect;
use fragbox_protocol::{FRAGMENT_SIZE, SnapshotFlags};
use fragbox_tests::{Conditions, Pilot, Sim};

const INTERMISSION: i32 = 5;

#[test]
fn a_whole_match_over_a_bad_link() {
    let mut sim = Sim::start("set fraglimit 5; set g_forcerespawn 1");
    sim.add_map("second");
    sim.console("set nextmap \"map second\"");
    sim.conditions = Conditions::BAD;
    for (index, dialect) in [Dialect::Quake3, Dialect::Ioquake3].repeat(2).into_iter().enumerate() {
        let player = sim.join_as(dialect, &format!("P{index}"));
        sim.players[player].pilot = Pilot::Fighter;
    }
    sim.run_until("reach the intermission", |sim| {
        sim.players.iter().all(|player| player.state().pm_type == INTERMISSION)
    });
    let best = sim.players.iter().map(|player| player.state().persistent[0]).max();
    assert!(best >= Some(5), "{best:?}");

    sim.run_until("start the next map", |sim| sim.players.iter().all(|player| player.is_on("second")));
    for player in &sim.players {
        assert_eq!((player.times_heard("hit the fraglimit"), player.gamestates()), (1, 2));
        assert!(player.snapshots().any(|header| header.distance > 2));
    }
}

#[test]
fn every_dialect_moves_and_chats() {
    for dialect in Dialect::ALL {
        let mut sim = Sim::start(if dialect == Dialect::OpenArena { "set com_legacyprotocol 71" } else { "" });
        let [talker, listener] = ["Talker", "Listener"].map(|name| sim.join_as(dialect, name));
        let start = sim.players[talker].state().origin;
        sim.players[talker].pilot = Pilot::Runner;
        sim.run(Duration::from_millis(1100));
        sim.players[talker].client.send_command("say 100% sure");
        sim.run(Duration::from_millis(200));
        assert!(sim.players[talker].state().origin.distance(start) > 32.0);
        assert_eq!(sim.players[listener].times_heard("100. sure"), 1);
        let last = sim.players[listener].snapshot().header;
        assert!(last.distance > 0 && !last.flags.contains(SnapshotFlags::NOT_ACTIVE), "{last:?}");
    }
}

#[test]
fn commands_arrive_once_and_in_order_however_many_and_however_bad_the_link() {
    for dialect in [Dialect::Quake3, Dialect::Ioquake3] {
        let mut sim = Sim::start("");
        sim.conditions = Conditions::BAD;
        let player = sim.join_as(dialect, "Reader");
        (0..300).for_each(|line| _ = sim.console(&format!("say line-{line}-")));
        sim.run_until("deliver the last line", |sim| sim.players[player].heard("line-299-"));
        let heard = format!("{:?}", sim.players[player].events);
        let lines: Vec<&str> = heard.split("line-").skip(1).filter_map(|rest| rest.split('-').next()).collect();
        assert_eq!(lines, (0..300).map(|line| line.to_string()).collect::<Vec<_>>());
    }
}

#[test]
fn long_messages_cross_in_fragments_both_ways() {
    for dialect in [Dialect::Quake3, Dialect::Ioquake3] {
        let mut sim = Sim::start("set sv_floodProtect 0");
        let player = sim.join_as(dialect, "Wordy");
        sim.routes[player].conditions = Conditions::BAD;
        for index in 0..4 {
            sim.players[player].client.send_command(format!("say long-{index} {}", "~ ".repeat(450)));
        }
        (0..20).for_each(|_| _ = sim.console(&format!("say {}", "~".repeat(200))));
        sim.run_until("deliver it all", |sim| sim.players[player].heard("long-3"));
        assert_eq!((sim.players[player].times_heard("long-"), sim.players[player].times_heard("~~~")), (4, 20));
        let route = &sim.routes[player];
        for traffic in [&route.sent, &route.received] {
            let longest = traffic.iter().map(Vec::len).max().unwrap();
            assert!((FRAGMENT_SIZE..=FRAGMENT_SIZE + 14).contains(&longest), "{longest}");
        }
    }
}

#[test]
fn a_long_configstring_is_updated_in_parts() {
    let mut sim = Sim::start("");
    let player = sim.join("Reader");
    let (name, value) = ("n".repeat(900), "v".repeat(900));
    // The game publishes this one in the systeminfo, which may be long.
    sim.console(&format!("set g_synchronousClients 0{name}; set pmove_fixed 0{value}"));
    sim.run(Duration::from_secs(1));
    assert_eq!(sim.players[player].level().systeminfo("pmove_fixed"), &format!("0{value}"));
    assert!(sim.players[player].level().configstring(1).len() > 1800);
}

#[test]
fn play_resumes_after_an_outage_longer_than_the_window_of_snapshots() {
    let mut sim = Sim::start("");
    let player = sim.join("Patient");
    sim.routes[player].conditions = Conditions::CUT;
    sim.run(Duration::from_secs(5));
    let before = sim.players[player].snapshots().count();
    sim.routes[player].conditions = Conditions::PERFECT;
    sim.run(Duration::from_secs(1));
    let distances: Vec<u8> = sim.players[player].snapshots().skip(before).map(|header| header.distance).collect();
    assert!(distances.len() >= 19 && distances[19 - 1] == 1, "{distances:?}");
}

#[test]
fn flood_protection_discards_game_commands_but_not_the_engines() {
    let mut sim = Sim::start("");
    let player = sim.join("Chatty");
    sim.run(Duration::from_millis(1100));
    sim.players[player].client.send_command("say first");
    sim.players[player].client.send_command("say second");
    sim.players[player].client.set_userinfo("name", "Renamed").unwrap();
    sim.run(Duration::from_millis(200));
    assert!(sim.players[player].heard("first") && !sim.players[player].heard("second"));
    assert!(sim.console("status").contains("Renamed"));
}
