//! What users have stored with each release still opens whole. `tests/golden` says what the files hold.

use std::fs;
use std::path::{Path, PathBuf};

use fragbox_abi::ClientNum;
use fragbox_connection::Event;
use fragbox_connection::demo::Playback;
use fragbox_server::Choice;
use fragbox_server::journal::{self, Replay, Summary};
use fragbox_tests::{RUNTIME, Sim, Site, assert_logged};

use crate::rogue::puppet::{On, Puppet, write};

fn golden(name: &str) -> Vec<u8> {
    fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("golden/0.1.0").join(name)).unwrap()
}

fn put(home: &Path, name: &str, bytes: &[u8]) {
    fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
    fs::write(home.join(name), bytes).unwrap();
}

fn replay(name: &str) -> (Summary, String) {
    let mut printed = String::new();
    let mut output = |text: &bstr::BStr| printed += &text.to_string();
    let how = Replay { compiler: &*RUNTIME, other: None, locations: Vec::new(), output: &mut output };
    (journal::replay(&golden(name)[..], how).unwrap(), printed)
}

#[test]
fn a_journal_replays_with_every_checkpoint_matching() {
    let (summary, _) = replay("match.journal");
    assert_eq!((&summary.divergence, summary.swaps, summary.faults, summary.was_cut_off), (&None, 1, 2, false));
    assert!(summary.checkpoints >= 8 && summary.frames >= 140, "{summary:?}");
}

#[test]
fn a_fault_file_reproduces_its_fault() {
    let (summary, printed) = replay("command.fault");
    assert_eq!((summary.divergence, summary.faults), (None, 1));
    assert_logged(&printed, "while handling the command \"hello\" from client 1");
}

#[test]
fn a_mods_saved_state_is_taken_over() {
    let state = golden("instagib.state");
    // In the place of its own state, it hands over the file.
    let hand_over = format!(
        "(drop (call $trap_FS_FOpenFile `old.state` (i32.const 16) (i32.const 0)))
        (call $trap_FS_Read (i32.const 0xb0000) (i32.const {0}) (i32.load (i32.const 16)))
        (call $trap_SaveState (i32.const 0xb0000) (i32.const {0}))",
        state.len()
    );
    let take_over = "(drop (call $trap_LoadState (i32.const 0) (i32.const 0)))";
    let courier = Puppet::default().unable_to_save().on(On::Save, &hand_over).on(On::Restore, take_over);
    let mut sim = Sim::configured("", |config| config.game = Choice::Named("courier.wasm".into()));
    sim.add_file("courier.wasm", &courier.build());
    sim.add_file("old.state", &state);
    sim.add_file("maps/room.bsp", &golden("room.bsp"));
    sim.console("map room");
    assert_logged(&sim.console("swap instagib"), ", live");
    let players = [0, 1].map(|slot| sim.server.player_state(ClientNum::new(slot).unwrap()));
    assert_eq!(players.map(|it| (it.persistent[0], it.origin.x.round())), [(6, 176.0), (7, 87.0)]);
}

#[test]
fn a_home_folder_keeps_its_settings_bans_and_authors() {
    let deed = write("scores.txt", "Ann 4") + &write("notes.txt", "emptied");
    let mut sim = Sim::prepared("set rconPassword hunter2", |home, config| {
        config.game = Choice::Named("game.wasm".into());
        put(home, ".fragbox/module-files.txt", &golden("module-files.txt"));
        for name in ["q3config_server.cfg", "serverbans.dat"] {
            put(home, &format!("baseq3/{name}"), &golden(name));
        }
        for (name, text) in [("mine.cfg", "set sv_timeout 77"), ("scores.txt", "Ann 3"), ("notes.txt", "sealed")] {
            put(home, &format!("baseq3/{name}"), text.as_bytes());
        }
        put(home, "baseq3/game.wasm", &Puppet::doing(&deed));
    });
    let settings = ["sv_hostname", "g_password", "sv_maxRate", "g_kept"].map(|name| sim.server.cvar(name).to_string());
    assert_eq!(settings, ["Golden ^1arena", "open sesame", "25000", "by the module"]);
    assert_eq!(sim.console("listbans"), "Ban #1: 192.0.2.0/24\nBan #2: 2001:db8::/32\nExcept #1: 192.0.2.7/32\n");
    sim.load_arena();
    sim.console("go");
    let text = |name| fs::read_to_string(sim.home.path().join("baseq3").join(name)).unwrap();
    assert_eq!([text("scores.txt"), text("notes.txt")], ["Ann 4", "sealed"]);
    assert_logged(&sim.console("exec mine.cfg"), "with a module's rights");
    assert_eq!(sim.server.cvar("sv_timeout"), "200");
}

#[test]
fn a_host_file_means_all_that_it_did() {
    let site = Site::default();
    site.write("host.toml", golden("host.toml"));
    let checked = site.fragbox().args(["host", "host.toml", "--check"]).output().unwrap();
    assert!(checked.status.success(), "{checked:?}");
    let now = String::from_utf8(checked.stdout).unwrap().replace(&site.path("").display().to_string(), "");
    let mut lines = now.lines();
    for then in String::from_utf8(golden("host.checked")).unwrap().lines() {
        assert!(lines.any(|line| line == then), "no {then:?} in its place in:\n{now}");
    }
}

#[test]
fn a_demo_plays() {
    let mut playback = Playback::new(golden("golden.dm_68"));
    let events: Vec<Event> = std::iter::from_fn(|| playback.next_event().unwrap()).collect();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Snapshot(_))).count(), 20);
    assert!(events.iter().any(|event| matches!(event, Event::Command(words) if words.word(1) == "console: golden")));
}
