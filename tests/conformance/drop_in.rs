//! Debian's own service, with nothing changed but the engine's path; and homes that cannot be written.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fragbox_assets::SearchPath;
use fragbox_connection::Dialect;
use fragbox_tests::{Process, Remote, private_address, program_in, server_arguments, words};
use tempfile::TempDir;

use crate::debian::packaged;

/// The cvars that both have and that may differ: by chance, by build, by folder, or as docs/operating.md says.
const DIFFERENT: &str = "version sv_serverid g_timestamp fs_homepath net_port net_port6 net_ip6 net_enabled \
    sv_master2 sv_referencedpaks sv_referencedpaknames";

/// Runs the unit's command line, and gives every cvar.
fn cvars_of_service(engine: &Path) -> BTreeMap<String, String> {
    let home = TempDir::new().unwrap();
    let wrapper = fs::read_to_string(packaged("openarena-server", "games/openarena-server")).unwrap();
    let (before, after) = wrapper.split_once("\nENGINE=").unwrap();
    let wrapper = format!("{before}\nENGINE={engine:?}\n{}", after.split_once('\n').unwrap().1);
    let unit = fs::read_to_string(packaged("openarena-server", "system/openarena-server.service")).unwrap();
    let line = unit.lines().find_map(|line| line.strip_prefix("ExecStart=")).unwrap().replace("$DAEMON_OPTS", "");
    let mut command = program_in("sh", home.path());
    command.args(["-c", &wrapper]).args(words(&line));
    let mut server = Process::spawn(&mut command);
    server.console("");
    let list = server.console("cvarlist");
    assert!(home.path().join("server.oa/baseoa/games.log").exists());
    let pairs = list.lines().filter_map(|line| line.get(10..)?.strip_suffix('"')?.split_once(" \""));
    pairs.map(|(name, value)| (name.to_lowercase(), value.trim_end().to_owned())).collect()
}

#[test]
fn debians_service_gives_the_same_cvars() {
    let stock = cvars_of_service(&packaged("ioquake3-server", "/ioq3ded"));
    let ours = cvars_of_service(fragbox_tests::fragbox(Path::new(".")).get_program().as_ref());
    let shared: Vec<_> = ours.iter().filter_map(|(name, value)| Some((name, value, stock.get(name)?))).collect();
    let may_differ =
        |name: &str| DIFFERENT.split_whitespace().any(|known| known == name) || name.starts_with("session");
    let differing: Vec<_> = shared.iter().filter(|(name, ours, stock)| ours != stock && !may_differ(name)).collect();
    assert!(shared.len() > 140 && differing.is_empty(), "of {}: {differing:?}", shared.len());
    assert_eq!(ours["mapname"], "oa_dm1");
}

#[test]
fn a_full_or_read_only_home_costs_warnings_and_not_the_match() {
    let spoilers = [("cat /dev/zero > \"$0/filler\"", "No space left"), ("mount -o remount,ro \"$0\"", "Read-only")];
    for (spoil, cause) in spoilers {
        let (home, address) = (TempDir::new().unwrap(), private_address());
        let script = format!("mount -t tmpfs -o size=64k none \"$0\" || exit; {spoil} 2>/dev/null; exec \"$@\"");
        let ours = fragbox_tests::fragbox(home.path());
        let mut command = program_in("unshare", home.path());
        command.args(["-rm", "sh", "-c", &script]).arg(home.path()).arg(ours.get_program());
        command.args(server_arguments(address, home.path())).args(words("+set logfile 2 +set com_pipefile pipe"));
        let mut server = Process::spawn(&mut command);
        server.console("");
        let mut remote = Remote::join(address, Dialect::Ioquake3, "Visitor", SearchPath::default());
        server.console("seta mine 1; banaddr 10.0.0.1; startserverdemo 0; writeconfig copy");
        remote.run_around();
        assert!(server.console("stopserverdemo; map arena; listbans").contains("Ban #1: 10.0.0.1/32"));
        remote.run_until("change the map", |player| player.gamestates() == 2 && player.is_active());
        server.type_line("quit");
        let (status, output) = server.finish();
        // There are two maps, and a cause is told once in each.
        for subject in ["qconsole.log", "serverbans.dat", "q3config_server.cfg", "copy.cfg", "games.log"] {
            let count = output.lines().filter(|line| line.contains(subject) && line.contains(cause)).count();
            assert!((1..=2).contains(&count), "{count} lines on {subject}:\n{output}");
        }
        assert!(status.success() && !output.contains("Recorded client") && !output.contains("fault"), "{output}");
    }
}

#[test]
fn a_store_on_a_full_or_read_only_disk_is_read_and_its_writes_wait() {
    // As it starts, it prints the row `mark` and then adds an `x` to it.
    let marker = r#"(module (@custom "fragbox.manifest" "name = marker\nkind = plugin")
        (import "game_v1" "trap_StoreGet" (func $get (param i32) (result i32)))
        (import "game_v1" "trap_StoreSet" (func $set (param i32 i32) (result i32)))
        (import "game_v1" "trap_Payload" (func $payload (param i32 i32) (result i32)))
        (import "game_v1" "trap_Print" (func $print (param i32)))
        (memory (export "memory") 1) (data (i32.const 8) "mark\00.\n") (data (i32.const 94) "marks:")
        (func (export "vmMain") (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
            (if (i32.eq (local.get 0) (i32.const 2000)) (then
                (drop (call $get (i32.const 8)))
                (i32.store8 offset=100 (call $payload (i32.const 100) (i32.const 90)) (i32.const 120))
                (drop (call $set (i32.const 8) (i32.const 100)))
                (call $print (i32.const 94)) (call $print (i32.const 13))))
            (i32.const 0)))"#;
    let spoilers = [
        ("cat /dev/zero > disk/filler", "rm disk/filler", "the disk is full"),
        ("mount -o remount,ro disk", "mount -o remount,rw disk", "Read-only"),
    ];
    for (spoil, mend, cause) in spoilers {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("marker.wasm"), wat::parse_str(marker).unwrap()).unwrap();
        // The second of three runs is on the spoiled disk, which is mended when the test says so.
        let script = format!(
            "mkdir disk; mount -t tmpfs -o size=1m none disk || exit; \"$@\" +quit < /dev/null; {spoil} 2>/dev/null
            (while [ -e marker.wasm ] && [ ! -e go ]; do sleep 0.1; done; {mend}) &
            \"$@\"; \"$@\" +quit < /dev/null"
        );
        let mut command = program_in("unshare", home.path());
        command.args(["-rm", "sh", "-c", &script, "sh"]).arg(fragbox_tests::fragbox(home.path()).get_program());
        command.args(server_arguments(private_address(), &home.path().join("disk")));
        let mut servers = Process::spawn(command.args(words("+map arena +plugin load marker.wasm")));
        servers.wait_for(&format!("store.sqlite: {cause}"));
        servers.wait_for("marks:xx.");
        fs::write(home.path().join("go"), "").unwrap();
        servers.wait_for("all is written again");
        servers.type_line("quit");
        let (_, output) = servers.finish();
        assert!(output.contains("marks:xxx.") && output.matches("store.sqlite").count() == 2, "{output}");
    }
}
