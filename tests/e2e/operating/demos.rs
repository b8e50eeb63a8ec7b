//! Server-side demos, read back by our own strict client.

use std::collections::HashMap;
use std::fs;

use fragbox_connection::Event;
use fragbox_connection::demo::Playback;
use fragbox_protocol::Snapshot;
use fragbox_tests::Pilot;

use super::*;

fn files(sim: &Sim) -> Vec<String> {
    let entries = fs::read_dir(sim.home.path().join("baseq3/demos")).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Its snapshots by their time, and its other events.
fn play(sim: &Sim, name: &str) -> (HashMap<i32, Snapshot>, Vec<Event>) {
    let mut playback = Playback::new(fs::read(sim.home.path().join("baseq3/demos").join(name)).unwrap());
    let (mut snapshots, mut others) = (HashMap::new(), Vec::new());
    while let Some(event) = playback.next_event().unwrap() {
        match event {
            Event::Snapshot(header) => {
                snapshots.insert(header.server_time, playback.level().unwrap().snapshot().unwrap().clone());
            }
            other => others.push(other),
        }
    }
    (snapshots, others)
}

fn times_said(events: &[Event], text: &str) -> usize {
    events
        .iter()
        .filter(|event| matches!(event, Event::Command(words) if words.line().to_string().contains(text)))
        .count()
}

#[test]
fn a_demo_holds_what_the_player_was_sent() {
    let mut sim = Sim::start("");
    let [ann, _] = ["Ann", "Bob"].map(|name| sim.join(name));
    sim.players[ann].pilot = Pilot::Fighter;
    sim.console("addbot sarge 3; startserverdemo ann match; tell 0 for-ann; tell 1 for-bob");
    (0..100).for_each(|_| drop(sim.console("say flood")));
    let mut seen = Vec::new();
    for step in 0..100 {
        if step == 50 {
            sim.console("map_restart 0");
        }
        sim.run(SECOND / 10);
        seen.push(sim.players[ann].snapshot().clone());
    }
    sim.console("stopserverdemo 0");
    let (snapshots, events) = play(&sim, "match.dm_68");
    assert_eq!(snapshots.len(), 200);
    for live in &seen {
        let recorded = &snapshots[&live.header.server_time];
        assert!(
            (&recorded.player, &recorded.entities, &recorded.area_mask)
                == (&live.player, &live.entities, &live.area_mask)
        );
    }
    assert_eq!(["for-ann", "for-bob", "flood"].map(|text| times_said(&events, text)), [1, 0, 100]);
    assert!(events.contains(&Event::MapRestart));
}

#[test]
fn a_bot_gets_a_file_for_each_map_until_it_leaves_and_none_is_overwritten() {
    let mut sim = Sim::start("set com_legacyprotocol 71");
    sim.console("addbot sarge 3");
    for command in ["startserverdemo all ../../b$ot", "map first", "kickbots", "map first"] {
        sim.run(SECOND);
        sim.console(command);
    }
    sim.run(SECOND);
    assert_eq!(files(&sim), ["bot-2.dm_71", "bot.dm_71"]);
    assert!(files(&sim).iter().all(|name| play(&sim, name).0.len() >= 18));
}

#[test]
fn sv_auto_demo_records_each_person_and_a_quit_ends_the_files() {
    let mut sim = Sim::start("set sv_autoDemo 1");
    sim.console("addbot sarge 3");
    sim.join("^1../A nn");
    sim.run(SECOND);
    sim.console("quit");
    assert_eq!(files(&sim), ["19700101-000000-first-Ann.dm_68"]);
    let bytes = fs::read(sim.home.path().join("baseq3/demos").join(&files(&sim)[0])).unwrap();
    assert!(bytes.ends_with(&fragbox_protocol::demo::END));
}

#[test]
fn past_the_quota_the_match_goes_on_unrecorded() {
    let mut sim = Sim::start("set sv_autoDemo 1; set sv_demoQuota 1");
    sim.add_file("demos/old.dm_68", &vec![0; (1 << 20) - 4000]);
    sim.join("Ann");
    sim.players[0].pilot = Pilot::Runner;
    sim.run_until("stop recording", |sim| sim.log.contains("the demos have used up sv_demoQuota"));
    sim.join("Bob");
    sim.run(SECOND);
    assert_once(&sim.log, "warning");
    assert!(files(&sim).len() == 2 && !play(&sim, &files(&sim)[0]).0.is_empty());
}

#[test]
fn one_who_takes_the_slot_within_a_tic_is_not_in_the_last_ones_demo() {
    let mut sim = Sim::start("");
    sim.console("addbot sarge 3");
    sim.run(SECOND);
    sim.console("startserverdemo 0 sarge");
    sim.run(SECOND);
    assert!(sim.console("kick sarge; addbot major 3").contains("Recorded client 0 in "));
    sim.run(SECOND);
    assert!(sim.console("status").to_lowercase().contains("major"));
    assert_eq!(files(&sim), ["sarge.dm_68"]);
}
