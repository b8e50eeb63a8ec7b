//! `fragbox-client` itself, on Mesa's software Vulkan. Its pictures are kept.

use std::fs;
use std::path::Path;

use fragbox_abi::PlayerState;
use fragbox_connection::Event;
use fragbox_connection::demo::Playback;
use fragbox_protocol::Snapshot;
use fragbox_tests::{Process, Screen, fragbox_client, kept_folder, private_address, tail, words};
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::scenery;

/// A demo's snapshots, and the names of its commands.
pub fn read_demo(path: &Path) -> (Vec<Snapshot>, Vec<String>) {
    let (mut demo, mut snapshots, mut commands) = (Playback::new(fs::read(path).unwrap()), Vec::new(), Vec::new());
    while let Some(event) = demo.next_event().unwrap() {
        match event {
            Event::Snapshot(_) => snapshots.push(demo.level().unwrap().snapshot().unwrap().clone()),
            Event::Command(words) => commands.push(words.word(0).to_string()),
            _ => {}
        }
    }
    (snapshots, commands)
}

/// Lets so many tics of the client's pass.
fn play(client: &mut Process, tics: u32) {
    client.console(&format!("wait {tics}"));
}

#[test]
fn in_a_real_window_it_joins_walks_fires_and_opens_the_scoreboard() {
    let server = Server::fragbox("+set sv_pure 1 +set sv_floodProtect 0 +map oa_dm1");
    let (home, screen, kept) = (TempDir::new().unwrap(), Screen::start(), kept_folder("window"));
    let mut command = debian::our_client(home.path());
    command.env("DISPLAY", &screen.display).args(words(&format!("+connect {} +record played", server.address)));
    let mut client = Process::spawn(&mut command);
    client.wait_for("Recording to");
    let mut act = |actions: &str| {
        screen.xdotool(actions);
        play(&mut client, 125);
    };
    act("search --name fragbox windowfocus --sync mousemove 320 240");
    screen.save(&kept.join("joined.png"));
    act("keydown Tab");
    screen.save(&kept.join("scores.png"));
    act("keyup Tab keydown w mousedown 1");
    screen.save(&kept.join("firing.png"));
    act("keyup w mouseup 1 mousemove_relative 200 0");
    act("key t");
    act("type --delay 1 hello");
    act("key Return");
    act("key grave type --delay 1 stoprec");
    act("key Tab Return");
    screen.save(&kept.join("console.png"));
    client.type_line("quit");
    let (status, output) = client.finish();
    assert!(status.success() && output.contains(": ^2hello") && output.contains("]stoprecord"), "{}", tail(&output));

    let (snapshots, commands) = read_demo(&home.path().join("baseoa/demos/played.dm_71"));
    let players: Vec<_> = snapshots.iter().map(|snapshot| snapshot.player).collect();
    let (first, last) = (players[0], players[players.len() - 1]);
    assert!(first.origin.distance(last.origin) > 32.0, "it has not walked");
    let bullets = |player: &PlayerState| player.ammo[first.weapon as usize];
    assert!(players.windows(2).any(|pair| bullets(&pair[1]) < bullets(&pair[0])), "it has not fired");
    let turn = (first.view_angles.y - last.view_angles.y).rem_euclid(360.0);
    assert!((turn - 22.0).abs() < 1.0, "it has turned {turn} degrees");
    assert!(commands.iter().any(|name| name == "scores"));
    assert!(debian::share_that_differs(&kept.join("joined.png"), &kept.join("scores.png")) > 0.01);
}

#[test]
fn it_downloads_a_map_from_ioq3ded_and_swaps_a_watched_cgame_there() {
    let mut server =
        Server::stock_openarena("+set sv_pure 1 +set sv_allowDownload 1 +set sv_dlRate 0 +set sv_floodProtect 0");
    let mut map = fragbox_mapgen::MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]).entity("info_player_deathmatch").at([0, 0, 25]);
    fs::create_dir_all(server.home.path().join("baseoa")).unwrap();
    fs::write(server.home.path().join("baseoa/box.pk3"), map.build_pk3("box")).unwrap();
    // It looks for new pk3s only as a map loads.
    server.process.console("map oa_dm1; map box");

    let home = TempDir::new().unwrap();
    let save = || fs::copy(env!("HOOKED_WASM"), home.path().join("mine.wasm")).unwrap();
    save();
    let mut command = debian::our_client(home.path());
    command.args(words(&format!(
        "--screenshot unused.png --after 999 --cgame mine.wasm --watch +connect {}",
        server.address
    )));
    let mut client = Process::spawn(command.args(["+say", "hello"]));
    assert!(client.wait_for(": ^2hello").contains("Downloading baseoa/box.pk3"));
    save();
    client.wait_for("swapped the cgame");
    assert!(client.console("notes").contains("loaded, chat, loaded"), "{}", tail(&client.output()));
    assert_eq!(server.process.output().matches("ClientBegin").count(), 1);
}

#[test]
fn with_no_game_data_it_draws_a_hundred_thousand_static_entities() {
    let pictures = [0, 100_000].map(|count| {
        let (home, picture) = (TempDir::new().unwrap(), kept_folder("scenery").join(format!("{count}.png")));
        scenery::install(home.path(), count, 1000.min(count));
        let mut command = fragbox_client(home.path());
        command.arg("--screenshot").arg(&picture).args(words("--after 999 +map scenery"));
        let mut client = Process::spawn(&mut command);
        scenery::await_all(&mut client, count);
        client.console("screenshot all; wait 20");
        fs::copy(home.path().join("baseq3/screenshots/all.png"), &picture).unwrap();
        picture
    });
    assert!(debian::share_that_differs(&pictures[0], &pictures[1]) > 0.02);
}

#[test]
fn a_screenshot_is_saved_or_else_the_cause_is_named() {
    let home = TempDir::new().unwrap();
    let run = |arguments: &str| {
        Process::spawn(fragbox_client(home.path()).args(["--screenshot", "a.png"]).args(words(arguments))).finish()
    };
    let nobody = format!("+set cl_connectTimeout 1 +connect {}", private_address());
    for (arguments, cause) in
        [(&*nobody, "there is no answer"), ("+map nowhere", "maps/nowhere.bsp"), ("+demo none", "can't find the demo")]
    {
        let (status, output) = run(arguments);
        assert!(status.code() == Some(1) && output.lines().last().unwrap().contains(cause), "{output}");
    }
    assert!(!home.path().join("a.png").exists());
    let (status, output) = run("--after 1 +set bot_minplayers 3 +map arena");
    assert!(status.success() && !output.contains("warning"), "{output}");
    assert!(fs::read(home.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
}
