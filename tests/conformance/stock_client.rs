//! Debian's unmodified client plays on our server, under Xvfb. Its console and screenshots are kept.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use fragbox_assets::{GamePath, write_pk3};
use fragbox_tests::{Process, Screen, kept_folder, tail, words};
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::our_client::read_demo;

const SETTINGS: &str = "name StockClient; r_mode 3; r_fullscreen 0; r_noborder 1; cl_renderer opengl1; \
    r_ignorehwgamma 1; r_gamma 1.4; r_picmip 1; r_textureMode GL_LINEAR_MIPMAP_NEAREST; com_maxfps 30; \
    com_introplayed 1; s_initsound 0; in_nograb 1; in_mouse 0; cl_allowDownload 0; cl_voip 0; cl_motd 0; \
    rate 25000; snaps 20; cg_showmiss 1; cg_deferPlayers 0; sv_master1 \"\"; sv_master2 \"\"";
const IN_THE_GAME: &str = "state: 8";
const DISCONNECTED: &str = "state: 1";

#[test]
fn openarena_plays() {
    let server = Server::fragbox("+set com_legacyprotocol 71 +set sv_pure 1 +set sv_floodProtect 0 +devmap oa_dm1");
    let client = Command::new(debian::packaged("openarena", "games/openarena"));
    let (demo, home) = (play(server, client, TempDir::new().unwrap().path(), "baseoa"), TempDir::new().unwrap());

    let mut ours = debian::our_client(home.path());
    ours.arg("--screenshot").arg(kept_folder("baseoa").join("demo.png")).args(["--after", "2", "+demo"]).arg(demo);
    let (status, output) = Process::spawn(&mut ours).finish();
    assert!(status.success(), "our client does not play its demo: {}", tail(&output));
}

#[test]
fn ioquake3_plays() {
    play_baseq3(71, "baseq3");
}

#[test]
fn a_client_of_protocol_68_plays() {
    play_baseq3(68, "legacy");
}

#[test]
fn it_downloads_a_map_plays_on_it_and_plays_the_servers_demo_of_that() {
    let mut server =
        Server::fragbox("+set com_legacyprotocol 71 +set sv_allowDownload 1 +set sv_dlRate 0 +set sv_floodProtect 0");
    let map = debian::content().find(&GamePath::new("maps/aggressor.bsp").unwrap()).unwrap().read(1 << 20).unwrap();
    let (pk3, served) = (write_pk3([("maps/fetched.bsp", &map[..])]).unwrap(), server.home.path().join("baseoa"));
    fs::create_dir_all(&served).unwrap();
    fs::write(served.join("fetched.pk3"), &pk3).unwrap();
    server.process.console("map fetched");

    let home = TempDir::new().unwrap();
    let command = Command::new(debian::packaged("openarena", "games/openarena"));
    let mut client = StockClient::start(command, home.path(), kept_folder("download"));
    client.process.console(&format!("cl_allowDownload 1; connect -4 {}", server.address));
    client.await_game();
    assert!(fs::read(home.path().join("baseoa/fetched.pk3")).unwrap() == pk3);
    server.process.console("startserverdemo StockClient kept");
    let start = client.place();
    client.process.console("+forward; +left; +attack");
    client.chat("recorded");
    client.screenshot("playing");
    assert_ne!(client.place(), start);
    server.process.console("wait 40; say the-end; wait 60; stopserverdemo");

    fs::create_dir_all(home.path().join("baseoa/demos")).unwrap();
    fs::copy(served.join("demos/kept.dm_71"), home.path().join("baseoa/demos/kept.dm_71")).unwrap();
    client.process.console("-forward; -left; -attack; set nextdemo echo played-out; demo kept");
    client
        .process
        .wait_until("replay the chat", |process| (process.output().matches(": ^2recorded").count() == 2).then_some(()));
    client.screenshot("demo");
    let console = client.process.wait_for("played-out\n");
    assert!(console.matches("console: the-end").count() == 2 && !console.contains("truncated"), "{}", tail(&console));
}

fn play_baseq3(protocol: i32, name: &str) {
    let server = Server::fragbox("+set g_dialect baseq3 +set sv_pure 1 +set sv_floodProtect 0 +devmap oa_dm1");
    let home = TempDir::new().unwrap();
    let mut client = Command::new(debian::packaged("ioquake3", "ioquake3/ioquake3"));
    client.args(words(&format!("+set com_protocol {protocol} +set com_basegame baseoa +set fs_basepath")));
    client.arg(debian::baseq3_layout(home.path(), "ioquake3", &["cgame", "ui"]));
    play(server, client, home.path(), name);
}

/// Gives the demo that it has recorded.
fn play(mut server: Server, command: Command, home: &Path, name: &str) -> PathBuf {
    let mut client = StockClient::start(command, home, kept_folder(name));
    client.process.console(&format!("connect -4 {}", server.address));
    client.await_game();
    // Dying, or meeting a door, would be a miss that is not the server's fault.
    client.process.console("god; setviewpos -560 768 40 -30; record played");
    client.chat("hello");
    client.screenshot("joined");

    let start = client.place();
    for keys in ["+forward; +attack", "+left; +moveup", "-left; -moveup; +moveright", "-moveright; +left"] {
        client.process.console(keys);
        std::thread::sleep(Duration::from_millis(600));
    }
    client.screenshot("firing");
    assert_ne!(client.place(), start);
    client.process.console("-forward; -left; -attack; +scores");
    client.chat("scores");
    client.screenshot("scores");
    client.process.console("-scores");
    let console = client.process.output();
    assert!(console.matches("Prediction miss").count() <= 1, "{}", tail(&console));

    server.process.console("map_restart 0");
    client.await_text("entered the game", 2);
    client.chat("restarted");
    assert_eq!(client.process.output().matches("CL_InitCGame").count(), 1);

    server.process.console("map aggressor");
    client.await_text("CL_InitCGame", 2);
    client.await_game();
    client.chat("goodbye");

    client.process.console("stoprecord");
    let (recorded, demo) = (fs::read_dir(home.join("baseoa/demos")).unwrap().next(), client.kept.join("played.dm_68"));
    fs::copy(recorded.unwrap().unwrap().path(), &demo).unwrap();
    let (snapshots, commands) = read_demo(&demo);
    assert!(snapshots.len() > 40 && commands.iter().filter(|name| *name == "chat").count() >= 3, "{commands:?}");
    demo
}

pub struct StockClient {
    pub process: Process,
    kept: PathBuf,
    screen: Screen,
}

impl StockClient {
    pub fn start(mut command: Command, home: &Path, kept: PathBuf) -> Self {
        let screen = Screen::start();
        // In a file, because the client takes at most 31 commands as arguments.
        let settings: String = SETTINGS.split(';').map(|setting| format!("seta {setting}\n")).collect();
        fs::create_dir_all(home.join("baseoa")).unwrap();
        fs::write(home.join("baseoa/autoexec.cfg"), settings).unwrap();
        command.args(words("+set net_ip 127.0.0.1 +set net_enabled 1 +set net_port 0 +set fs_homepath")).arg(home);
        command.env("DISPLAY", &screen.display).env("HOME", home);
        command.envs([("SDL_VIDEODRIVER", "x11"), ("SDL_AUDIODRIVER", "dummy"), ("LIBGL_ALWAYS_SOFTWARE", "1")]);
        Self { process: Process::spawn(&mut command), kept, screen }
    }

    /// Waits until `done` holds of the client's state and its whole console. Panics if it is dropped.
    fn await_until(&mut self, what: &str, done: impl Fn(&str, &str) -> bool) {
        self.process.wait_until(what, |process| {
            std::thread::sleep(Duration::from_millis(200));
            let state = process.console("clientinfo");
            assert!(!state.contains(DISCONNECTED), "dropped: {}", process.console("com_errorMessage"));
            done(&state, &process.output()).then_some(())
        });
    }

    pub fn await_game(&mut self) {
        self.await_until("enter the game", |state, _| state.contains(IN_THE_GAME));
    }

    pub fn await_text(&mut self, text: &str, times: usize) {
        self.await_until(&format!("print {text:?}"), |_, console| console.matches(text).count() >= times);
    }

    pub fn chat(&mut self, text: &str) {
        self.process.console(&format!("say {text}"));
        self.await_text(&format!(": ^2{text}"), 1);
    }

    /// Where the player stands, without its height.
    pub fn place(&mut self) -> Vec<String> {
        let printed = self.process.console("viewpos");
        let place = printed.lines().find_map(|line| line.strip_prefix('(').filter(|line| line.contains(") : ")));
        words(place.unwrap_or_else(|| panic!("no position in {printed:?}")))[..2].to_vec()
    }

    pub fn screenshot(&self, name: &str) {
        self.screen.save(&self.kept.join(format!("{name}.png")));
    }
}

impl Drop for StockClient {
    fn drop(&mut self) {
        _ = fs::write(self.kept.join("console.log"), self.process.output());
    }
}
