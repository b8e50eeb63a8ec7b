//! Journals of whole matches, and the files that faults leave.

use std::fs;
use std::mem::offset_of;
use std::path::Path;

use fragbox_abi::{EntityNum, Hitbox, Impact, Move, SharedEntity, Vec3};
use fragbox_mapgen::{Heading, MapBuilder};
use fragbox_module::Compiler;
use fragbox_server::journal::{self, JournalError, Record, Replay, Summary, Writer};
use fragbox_server::{Event, Module};
use fragbox_tests::{Conditions, Pilot, Process, RUNTIME, private_address, server_arguments, words};

use super::*;
use crate::modules::WAYWARD;

/// Each of the lists as one frame.
fn file_of(frames: impl IntoIterator<Item = Vec<Record>>) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new()).unwrap();
    frames.into_iter().for_each(|records| writer.write(records).unwrap());
    writer.into_inner()
}

pub fn journal_of(sim: &mut Sim) -> Vec<u8> {
    sim.console("quit");
    file_of(
        sim.events.drain(..).filter_map(|event| if let Event::Journal(records) = event { Some(records) } else { None }),
    )
}

pub fn fault_files(sim: &mut Sim) -> Vec<Vec<u8>> {
    let file = |event| if let Event::Fault { journal, .. } = event { Some(file_of([journal])) } else { None };
    sim.events.extract_if(.., |event| matches!(event, Event::Fault { .. })).filter_map(file).collect()
}

/// The summary, and what was printed.
pub fn replay(file: &[u8], other: Option<&Path>) -> Result<(Summary, String), JournalError> {
    let mut printed = String::new();
    let mut output = |text: &bstr::BStr| printed += &text.to_string();
    let load = |file: &Path| Module {
        program: RUNTIME.compile(std::fs::read(file).unwrap().into()).unwrap(),
        origin: file.display().to_string().into(),
    };
    let how = Replay { compiler: &*RUNTIME, other: other.map(load), locations: Vec::new(), output: &mut output };
    Ok((journal::replay(file, how)?, printed))
}

/// A match of a module that keeps all that it can learn of the outside in its memory, and that was swapped, ran out of
/// time once and trapped once.
fn eventful_match() -> Sim {
    let at = |offset| format!("(i32.const {})", BUFFER + offset);
    let observe = format!(
        "(i32.store {0} (i32.add (i32.load {0}) (call $trap_Milliseconds))) (drop (call $trap_RealTime {1}))
        (call $tell_file `news.txt`) (call $tell_cvar `sv_privatePassword`)",
        at(2000),
        at(2100)
    );
    let module =
        Puppet::default().on(On::Frame, &observe).on_go("(loop (br 0))").on(On::Command, "unreachable").build();
    let mut sim = host_configured("set sv_callBudget 20", &module, |config| config.record = true);
    for news in ["first", "second", "third"] {
        sim.add_file("news.txt", news.as_bytes());
        sim.run(Duration::from_millis(1500));
    }
    go(&mut sim);
    rcon(&mut sim, "swap game.wasm");
    sim.players[0].client.send_command("hello");
    sim.run(Duration::from_secs(3));
    sim
}

#[test]
fn a_journal_replays_to_the_same_state_with_its_files_gone() {
    let file = journal_of(&mut eventful_match());
    let (summary, printed) = replay(&file, None).unwrap();
    assert_eq!((&summary.divergence, summary.swaps, summary.faults, summary.was_cut_off), (&None, 1, 2, false));
    assert!(summary.checkpoints >= 7 && summary.frames >= 150, "{summary:?}");
    assert_logged(&printed, "fault: out of time");
}

#[test]
fn hitboxes_are_undone_kept_through_a_swap_and_replayed() {
    let (query, impact, boxes, entity) = (BUFFER + 0x1000, BUFFER + 0x1100, BUFFER + 0x1200, ENTITIES + 5 * 516);
    let store = |base: u32, words: &[u32]| -> String {
        let each = |(at, word)| format!("(i32.store (i32.const {at}) (i32.const {word}))");
        (base..).step_by(4).zip(words).map(each).collect()
    };
    let cubes = [1.0, 2.0].map(|half| Hitbox::new(Vec3::splat(-half), Vec3::splat(half)));
    let shot = Move::line(Vec3::X * 100.0, Vec3::ZERO).only(EntityNum::new(5).unwrap()).hitboxes();
    let arrange = store(query, bytemuck::cast_slice(&[shot])) + &store(boxes, bytemuck::cast_slice(&cubes));
    let arrange =
        arrange + &store(entity, &[5]) + &store(entity + offset_of!(SharedEntity, traits.hitbox_count) as u32, &[2]);
    let give = |count| format!("(call $trap_SetHitboxes (i32.const {entity}) (i32.const {count}) (i32.const {boxes}))");
    // Each frame at which the outer hitbox is hit leaves a mark.
    let shoot = format!(
        "{arrange} (call $trap_Move (i32.const {impact}) (i32.const {query}))
        (if (i32.eq (i32.load (i32.const {})) (i32.const 1)) (then (call $mark)))",
        impact + offset_of!(Impact, hitbox_index) as u32
    );
    let module = Puppet::default().on(On::Init, &(arrange + &give(2))).on(On::Frame, &shoot);
    let mut sim =
        host_configured("", &module.on_go(&(give(1) + " unreachable")).build(), |config| config.record = true);
    sim.run(Duration::from_millis(1500));
    go(&mut sim);
    rcon(&mut sim, "swap game.wasm");
    sim.run(Duration::from_millis(1500));
    assert_eq!(counter(&mut sim, Counter::Marks), counter(&mut sim, Counter::Frames));
    let (summary, _) = replay(&journal_of(&mut sim), None).unwrap();
    assert_eq!((summary.divergence, summary.swaps, summary.faults), (None, 1, 1));
}

#[test]
fn baseq3_plays_and_replays_on_a_quake_map() {
    let mut map = MapBuilder::new();
    map.room([-512, -512, 0], [512, 512, 256]).stairs([0, -64, 0], [128, 64, 64], Heading::East);
    for (x, y) in [(-400, -400), (400, -400), (400, 400), (-400, 400)] {
        map.entity("info_player_deathmatch").at([x, y, 24]);
    }
    let mut sim = Sim::configured("set fraglimit 2", |config| config.record = true);
    sim.add_file("maps/old.bsp", &map.build_quake());
    sim.console("map old");
    let ann = sim.join("Ann");
    sim.run(Duration::from_secs(1));
    let standing = sim.players[ann].state();
    assert_eq!((standing.origin.z.round(), standing.ground_entity), (24.0, EntityNum::WORLD.raw()));
    sim.console("addbot sarge 5; addbot grunt 5");
    sim.run_until("end the match", |sim| sim.players[ann].heard("hit the fraglimit"));
    let (summary, _) = replay(&journal_of(&mut sim), None).unwrap();
    assert_eq!((summary.divergence, summary.faults), (None, 0));
}

#[test]
fn a_match_of_baseq3_replays_through_swaps_and_a_change_of_map() {
    let mut sim = Sim::configured("", |config| config.record = true);
    sim.load_arena();
    sim.conditions = Conditions::BAD;
    let ann = sim.join("Ann");
    sim.players[ann].pilot = Pilot::Fighter;
    for line in ["set bot_minplayers 5", "swap instagib", "rollback", "map first", "map_restart 0"] {
        sim.console(line);
        sim.run(Duration::from_secs(12));
    }
    assert_logged(&sim.log, "Kill: ");
    let (summary, printed) = replay(&journal_of(&mut sim), None).unwrap();
    assert_eq!((&summary.divergence, summary.swaps, summary.faults), (&None, 2, 0));
    assert!(summary.checkpoints > 50 && printed.matches("Kill: ").count() == sim.log.matches("Kill: ").count());
}

#[test]
fn a_journal_cut_off_anywhere_replays_up_to_its_last_whole_record() {
    let file = journal_of(&mut eventful_match());
    let mut frames = Vec::new();
    for length in (1..40).map(|fortieth| file.len() * fortieth / 40).chain([file.len() - 1]) {
        let (summary, _) = replay(&file[..length], None).unwrap();
        assert_eq!(summary.divergence, None);
        frames.push(summary.frames);
    }
    assert!(frames.is_sorted() && frames[frames.len() - 1] >= 150, "{frames:?}");
    assert!(replay(&file[..file.len() - 1], None).unwrap().0.was_cut_off);
}

#[test]
fn a_damaged_journal_is_an_error_or_a_shorter_replay() {
    let file = journal_of(&mut eventful_match());
    let whole = replay(&file, None).unwrap().0;
    for at in (0..20).chain((1..20).map(|twentieth| file.len() * twentieth / 20)) {
        let mut damaged = file.clone();
        damaged[at] ^= 0x55;
        assert!(replay(&damaged, None).ok().is_none_or(|(summary, _)| summary.was_cut_off && summary != whole));
    }
}

#[test]
fn each_fault_leaves_a_file_that_reproduces_it_and_tries_a_fix() {
    let mut sim = eventful_match();
    let mended = sim.add_file("mended.wasm", &Puppet::default().build());
    let still_broken = sim.home.path().join("baseq3/game.wasm");
    let files = fault_files(&mut sim);
    assert_eq!(files.len(), 2);
    for (file, report) in files.iter().zip(["fault: out of time", "fault: wasm trap"]) {
        let (summary, printed) = replay(file, None).unwrap();
        assert_eq!((summary.divergence, summary.faults), (None, 1));
        assert_logged(&printed, report);
        assert_eq!([&still_broken, &mended].map(|other| replay(file, Some(other)).unwrap().0.faults), [1, 0]);
    }
}

#[test]
fn a_journal_holds_no_secret() {
    let mut sim = host_configured("", &Puppet::doing("unreachable"), |config| config.record = true);
    sim.console(&format!("set backup {RCON_PASSWORD}; set rconPassword {RCON_PASSWORD}x"));
    go(&mut sim);
    let is_fault = |event: &mut Event| matches!(event, Event::Fault { .. });
    let faults: Vec<_> = sim.events.extract_if(.., is_fault).collect();
    let journal = journal_of(&mut sim);
    sim.events = faults;
    for file in fault_files(&mut sim).into_iter().chain([journal]) {
        let plain = String::from_utf8_lossy(&inflated(&file)).into_owned();
        assert!(
            plain.contains("sv_privatePassword") && !plain.contains(RCON_PASSWORD) && !plain.contains(PRIVATE_PASSWORD)
        );
    }
}

/// After the header, each frame is its length, a checksum and a deflated body.
pub fn inflated(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut plain) = (&file[file_of([]).len()..], Vec::new());
    while let Some((length, after)) = rest.split_first_chunk() {
        let body;
        (body, rest) = after[4..].split_at(u32::from_le_bytes(*length) as usize);
        std::io::copy(&mut flate2::read::DeflateDecoder::new(body), &mut plain).unwrap();
    }
    plain
}

#[test]
fn the_binary_replays_a_fault_and_a_journal_left_by_kill_9() {
    let home = tempfile::tempdir().unwrap();
    let start = |arguments: Vec<String>| Process::spawn(fragbox_tests::fragbox(home.path()).args(arguments));
    fs::write(home.path().join("wayward.wasm"), WAYWARD).unwrap();
    let serve = words("serve --game wayward.wasm --record match.journal");
    let mut server = start([serve, server_arguments(private_address(), home.path())].concat());
    server.wait_for("Game module");
    server.type_line("panic");
    let said = server.wait_for(".fault");
    let fault_file = said.split("fragbox replay ").last().and_then(|rest| rest.lines().next()).unwrap();
    let (status, output) = start(vec!["replay".into(), fault_file.into()]).finish();
    assert!(status.success() && output.contains("0: look_up at tests/wayward/src/lib.rs:"), "{output}");

    let replayed = || start(words("replay match.journal")).finish();
    server.wait_until("record the fault", |_| replayed().1.contains("panicked at").then_some(()));
    drop(server);
    let (status, output) = replayed();
    assert!(status.success() && output.contains("The state matched"), "{output}");
}
