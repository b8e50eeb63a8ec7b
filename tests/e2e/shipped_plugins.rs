//! The plugins that run on any game, together in the real binary. Each has its own tests in `plugins/`.

use std::fs;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;

use bstr::ByteSlice;
use fragbox_assets::SearchPath;
use fragbox_connection::Dialect;
use fragbox_tests::{ARENA, Player, Process, Remote, assert_logged, private_address, started_server};
use tempfile::TempDir;

/// No budget of time, since the machine may be busy. Bots play one side.
const SERVER_CFG: &str = r#"
    set g_gametype 3; set g_teamAutoJoin 1; set fraglimit 0; set sv_floodProtect 0; set sv_reconnectlimit 0
    map arena
    plugin limit admin time 10000; plugin limit welcome time 10000; plugin limit mapvote time 10000
    plugin limit stats time 10000; plugin limit balance time 10000; plugin limit webhook time 10000
    plugin load admin; plugin load welcome; plugin load mapvote
    plugin load stats; plugin load balance; plugin load webhook
    set welcome_text "Have fun, {name}"
    addbot sarge 3 red; addbot major 3 red; addbot grunt 3 red; addbot visor 3 red
"#;

fn start(home: &Path) -> (Process, SocketAddr) {
    let address = private_address();
    let mut server = started_server(home, address, "+exec server.cfg");
    server.wait_for("loaded the plugin webhook");
    (server, address)
}

fn connect(from: SocketAddr, server: SocketAddr, name: &str) -> Remote {
    let socket = UdpSocket::bind((from.ip(), 0)).unwrap();
    Remote::connect(socket, server, Dialect::Ioquake3, name, SearchPath::default())
}

fn join(from: SocketAddr, server: SocketAddr, name: &str) -> Remote {
    let mut remote = connect(from, server, name);
    remote.run_until("be greeted", |player| player.is_active() && player.heard(&format!("Have fun, {name}")));
    remote
}

#[track_caller]
fn ask(remote: &mut Remote, command: &str, answer: &str) {
    remote.player.client.send_command(command);
    remote.run_until(&format!("hear {answer:?}"), |player| player.heard(answer));
}

fn is_on_disk(home: &Path, text: &str) -> bool {
    let files = ["store.sqlite", "store.sqlite-wal"].map(|name| fs::read(home.join(".fragbox").join(name)));
    files.into_iter().flatten().any(|bytes| bytes.contains_str(text))
}

#[test]
fn six_run_together_and_a_ban_outlives_a_kill_and_runs_out() {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join("baseq3/maps")).unwrap();
    fs::write(home.path().join("baseq3/server.cfg"), SERVER_CFG).unwrap();
    fs::write(home.path().join("baseq3/maps/other.bsp"), &ARENA[..]).unwrap();
    let (anns, bobs) = (private_address(), private_address());

    let (mut server, address) = start(home.path());
    let mut ann = join(anns, address, "Ann");
    server.console("!setlevel Ann 4");
    ask(&mut ann, "!password correct horse", "log in with that");
    ask(&mut ann, "say !rank", "rated ^31500");
    ask(&mut ann, "say !calladmin help", "could not be reached");
    ask(&mut ann, "say !balance", "Blue^7 has");
    ask(&mut ann, "say !rtv", "Next map?");
    ann.player.client.send_command("say !vote other");
    ann.run_until("reach the winning map", |player| player.is_on("other"));
    let _bob = join(bobs, address, "Bob");
    // A minute could run out while a busy machine starts the server again.
    ask(&mut ann, "say !ban Bob 1h loud", "banned Bob");
    // Writes reach the disk in their order, so the ban is whole once a later one is there.
    server.console("!ban 192.0.2.1 1h afterwards");
    server.wait_until("write the ban", |_| is_on_disk(home.path(), "afterwards").then_some(()));
    let log = server.output();
    assert!(!log.contains("horse") && !log.contains("sandbox:") && !log.contains("fault:"), "{log}");
    drop(server);

    let (mut server, address) = start(home.path());
    connect(bobs, address, "Bob").run_until("be turned away", |player: &Player| player.heard("You are banned for"));
    let mut ann = join(anns, address, "Ann");
    ask(&mut ann, "!login correct horse", "logged in at level 4");
    ask(&mut ann, "!adjustban 1 2s", "changed ban 1");
    server.wait_until("let the ban run out", |server| (!server.console("!showbans").contains("Bob")).then_some(()));
    join(bobs, address, "Bob");
    assert_logged(&server.console("!audit"), "banned Bob");
}
