//! A stored file is the old one or the new one, whole, and a log never stops.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use fragbox_tests::{Site, private_address, started_server};

use super::*;

const HANDLE: &str = "(i32.load (i32.const 20))";

fn open(path: &str, mode: i32) -> String {
    format!("(drop (call $trap_FS_FOpenFile `{path}` (i32.const 20) (i32.const {mode})))")
}

/// Writes so many zeros, up to 64 KiB.
fn fill(bytes: u32) -> String {
    format!("(call $trap_FS_Write (i32.const {}) (i32.const {bytes}) {HANDLE})", 0xd0000)
}

fn close() -> String {
    format!("(call $trap_FS_FCloseFile {HANDLE})")
}

fn append(path: &str, text: &str) -> String {
    format!("(call $write `{path}` (i32.const 2) `{text}`)")
}

fn path(sim: &Sim, name: &str) -> PathBuf {
    sim.home.path().join("baseq3").join(name)
}

fn text(sim: &Sim, name: &str) -> String {
    fs::read_to_string(path(sim, name)).unwrap_or_else(|_| "(none)".to_owned())
}

/// It writes `best.dat` when the operator says `set armed`, and does `deed` at `go`.
fn with_record(deed: &str) -> Puppet {
    Puppet::default().when_armed(&write("best.dat", "record")).on_go(deed)
}

fn host_with_record(commands: &str, puppet: Puppet) -> Sim {
    let mut sim = host_with(commands, &puppet.build());
    sim.console(&format!("{}; hello; set armed 0", arming(On::Console)));
    assert_eq!(text(&sim, "best.dat"), "record");
    sim
}

#[test]
fn a_rewrite_that_is_cut_short_leaves_the_old_file() {
    let begun = open("best.dat", 1) + &fill(100);
    let over_quota = repeat(20, &fill(65536)) + &close();
    for (rest, operator) in [
        ("unreachable", ""),
        ("(loop (br 0))", ""),
        (&(close() + " unreachable"), ""),
        (&over_quota, ""),
        ("", "map_restart 0"),
        ("", "map first"),
        ("", "quit"),
    ] {
        let mut sim = host_with_record("set sv_diskQuota 1", with_record(&format!("{begun} {rest}")));
        go(&mut sim);
        assert_eq!(text(&sim, "best.dat"), "record", "during {rest:?}");
        sim.console(operator);
        assert_eq!(text(&sim, "best.dat"), "record", "after {rest:?} and {operator:?}");
        let names = fs::read_dir(path(&sim, "")).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(names.filter(|name| name.as_encoded_bytes().starts_with(b".")).count(), 0);
    }
}

#[test]
fn so_does_one_that_kill_9_cuts_short() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("game.wasm"), with_record(&(open("best.dat", 1) + &fill(100))).build()).unwrap();
    let mut server = started_server(home.path(), private_address(), "--game game.wasm +map arena");
    server.console(&format!("{}; hello; set armed 0; go", arming(On::Console)));
    drop(server);
    assert_eq!(fs::read(home.path().join("baseq3/best.dat")).unwrap(), b"record");
}

#[test]
fn a_rewrite_may_take_many_calls_and_outlasts_the_undoing_of_one() {
    let puppet = with_record(&(open("best.dat", 1) + &fill(100)))
        .on(On::Command, &(fill(7) + " unreachable"))
        .on(On::Userinfo, &(fill(20) + &close()));
    let mut sim = host_with_record("", puppet);
    go(&mut sim);
    sim.players[0].client.send_command("hello");
    sim.run_until("fault", |sim| sim.server.fault_count() == 1);
    sim.players[0].client.set_userinfo("model", "other").unwrap();
    assert_unharmed(&mut sim);
    assert_eq!(text(&sim, "best.dat"), "\0".repeat(120));
}

#[test]
fn a_log_takes_no_room_from_data() {
    let deed = open("games.log", 2) + &repeat(32, &fill(65536)) + &close() + &write("best.dat", "better");
    let mut sim = host_with_record("set sv_diskQuota 1", with_record(&deed));
    go(&mut sim);
    assert_eq!((text(&sim, "best.dat"), text(&sim, "games.log").len()), ("better".into(), 2 << 20));
}

#[test]
fn a_log_grows_at_a_bounded_rate_through_changes_of_map() {
    let flood = open("games.log", 2) + &repeat(100, &fill(65536)) + &close() + &run("map first");
    let mut sim = host(&Puppet::default().when_armed(&flood).build());
    sim.console(&arming(On::Frame));
    sim.run(Duration::from_secs(3));
    assert_logged(&sim.log, "budget for log files");
    let flooded = path(&sim, "games.log").metadata().unwrap().len();
    assert!(((8 << 20) + 65536..9 << 20).contains(&flooded), "{flooded}");
}

#[test]
fn a_huge_log_goes_on_growing_in_a_home_of_the_first_release_too() {
    for ledger in ["", "fragbox module files 1\n\nwritten baseq3/games.log"] {
        let mut sim = Sim::prepared("", |home, _| {
            [".fragbox", "baseq3"].into_iter().for_each(|folder| fs::create_dir(home.join(folder)).unwrap());
            fs::write(home.join(".fragbox/module-files.txt"), ledger).unwrap();
            File::create(home.join("baseq3/games.log")).unwrap().set_len(300 << 20).unwrap();
        });
        sim.load_arena();
        assert!(path(&sim, "games.log").metadata().unwrap().len() > 300 << 20, "{}", sim.log);
    }
}

#[test]
fn a_log_follows_logrotate_and_a_map_that_fails() {
    let mut sim = Sim::start("");
    let log = path(&sim, "games.log");
    fs::rename(&log, path(&sim, "games.log.1")).unwrap();
    sim.join("Renamed");
    assert!(text(&sim, "games.log").contains("Renamed") && !text(&sim, "games.log.1").contains("Renamed"));
    File::create(&log).unwrap();
    sim.join("Truncated");
    assert!(text(&sim, "games.log").starts_with("  0:0") && text(&sim, "games.log").contains("Truncated"));

    let keeps_log = Puppet::default().on(On::Init, &open("own.log", 2)).on(On::Shutdown, &close());
    let mut sim = host(&keeps_log.on_go(&fill(5)).when_armed("unreachable").build());
    assert_logged(&sim.console(&format!("{}; map first", arming(On::Init))), "Can't start first");
    go(&mut sim);
    assert_eq!(text(&sim, "own.log").len(), 5);
}

#[test]
fn a_file_is_not_added_to_until_the_ledger_lists_it() {
    let puppet = Puppet::default().when_armed(&open("late.cfg", 2)).on_go(&fill(5));
    let mut sim = host(&puppet.build());
    let folder = sim.home.path().join(".fragbox");
    _ = fs::remove_dir_all(&folder);
    File::create(&folder).unwrap();
    assert_logged(&sim.console(&format!("{}; hello; set armed 0", arming(On::Console))), "may not write late.cfg");
    go(&mut sim);
    assert_eq!(text(&sim, "late.cfg"), "(none)", "it would pass for the operator's");

    fs::remove_file(&folder).unwrap();
    go(&mut sim);
    assert_eq!(text(&sim, "late.cfg").len(), 5);
    assert_logged(&fs::read_to_string(folder.join("module-files.txt")).unwrap(), "log baseq3/late.cfg");
}

#[test]
fn the_consoles_log_follows_logrotate() {
    let home = tempfile::tempdir().unwrap();
    let mut server = started_server(home.path(), private_address(), "+set logfile 2");
    let log = home.path().join("baseq3/qconsole.log");
    fs::rename(&log, log.with_added_extension("old")).unwrap();
    server.console("echo afterwards");
    assert_logged(&fs::read_to_string(log).unwrap_or_default(), "afterwards");
}

#[test]
fn a_log_that_the_operator_has_linked_into_a_volume_is_written() {
    let volume = tempfile::tempdir().unwrap();
    fs::write(volume.path().join("old.log"), "earlier\n").unwrap();
    for (link, to, name, kept) in [
        ("games.log", "new.log", "games.log", ""),
        ("games.log", "old.log", "games.log", "earlier\n"),
        ("logs", "", "logs/today.log", ""),
    ] {
        let mut sim = Sim::prepared(&format!("set g_log {name}"), |home, _| {
            fs::create_dir(home.join("baseq3")).unwrap();
            symlink(volume.path().join(to), home.join("baseq3").join(link)).unwrap();
        });
        sim.load_arena();
        assert!(text(&sim, name).starts_with(kept) && text(&sim, name).contains("InitGame"), "{}", sim.log);
        assert!(path(&sim, link).is_symlink());
    }
}

#[test]
fn a_host_file_caps_logs_by_rotation() {
    let site = Site::default();
    site.write("game.wasm", Puppet::doing(&(open("games.log", 2) + &fill(65536) + &close())));
    let _host = site.host("[match.a]\nport = 27960\nmap = \"arena\"\ngame = \"game.wasm\"\nbudgets = { logs_mib = 1 }");
    (0..43).for_each(|_| drop(site.console("a", "go")));
    let size = |name: &str| site.path("matches/a/baseq3").join(name).metadata().unwrap().len() >> 16;
    assert_eq!((size("games.log"), size("games.log.1")), (3, 8));
    assert_logged(&site.console("a", "set sv_logQuota 0"), "write protected");
}

#[test]
fn a_module_changes_only_its_own_files_and_those_that_it_brought_along() {
    let others = ["games.log.1", "demos/final.dm_68", "backup.tar"];
    let names = || others.into_iter().chain(["notes.txt", "stats/best.dat"]);
    let deed: String = names().map(|name| append(name, "+") + &write(name, "mine")).collect();
    let mut sim = Sim::prepared("", |home, config| {
        config.game = Choice::Named("game.wasm".into());
        for name in others.into_iter().chain(["stats/best.dat"]) {
            let file = home.join("baseq3").join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "before").unwrap();
        }
    });
    sim.add_file("game.wasm", &Puppet::doing(&deed));
    sim.load_arena();
    sim.add_file("notes.txt", b"before");
    let said = go(&mut sim);
    assert_eq!(
        names().map(|name| text(&sim, name)).collect::<Vec<_>>(),
        ["before", "before", "before", "before", "mine"]
    );
    assert_logged(&said, "write notes.txt: no module made it; adding file:notes.txt to sv_grant would allow it");
    assert_eq!(text(&sim, "../.fragbox/originals/baseq3/stats/best.dat"), "before");
}

#[test]
fn recording_again_keeps_the_earlier_journal() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("match.journal"), "earlier").unwrap();
    let _server = started_server(home.path(), private_address(), "--record match.journal");
    assert_eq!(fs::read(home.path().join("match.journal.1")).unwrap(), b"earlier");
}
