//! `fragbox-client` itself, on Mesa's software Vulkan. Its pictures are kept.

use std::fs;
use std::path::Path;

use fragbox_abi::PlayerState;
use fragbox_client::Event;
use fragbox_client::demo::Playback;
use fragbox_tests::{Process, Screen, fragbox_client, kept_folder, private_address, tail, words};
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::scenery;

/// The player in each snapshot of a demo, and the names of its commands.
fn read_demo(path: &Path) -> (Vec<PlayerState>, Vec<String>) {
    let (mut demo, mut players, mut commands) = (Playback::new(fs::read(path).unwrap()), Vec::new(), Vec::new());
    while let Some(event) = demo.next_event().unwrap() {
        match event {
            Event::Snapshot(_) => players.push(demo.level().unwrap().snapshot().unwrap().player),
            Event::Command(words) => commands.push(words.word(0).to_string()),
            _ => {}
        }
    }
    (players, commands)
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

    let (players, commands) = read_demo(&home.path().join("baseoa/demos/played.dm_71"));
    let (first, last) = (players[0], players[players.len() - 1]);
    assert!(first.origin.distance(last.origin) > 32.0, "it has not walked");
    let bullets = |player: &PlayerState| player.ammo[first.weapon as usize];
    assert!(players.windows(2).any(|pair| bullets(&pair[1]) < bullets(&pair[0])), "it has not fired");
    let turn = (first.view_angles.y - last.view_angles.y).rem_euclid(360.0);
    assert!((turn - 22.0).abs() < 1.0, "it has turned {turn} degrees");
    assert!(commands.iter().any(|name| name == "scores"));
    assert!(debian::share_that_differs(&kept.join("joined.png"), &kept.join("scores.png")) > 0.01);
}

/// The cgame's prediction misses, and the hits, teleports and deaths that can excuse one.
fn misses_and_excuses(server: &Server, seconds: u32) -> (usize, usize) {
    const MOVES: &str =
        "+attack; wait 60; +left; +moveup; wait 40; -left; -moveup; -attack; wait 75; +moveright; wait 75; -moveright";
    const TELEPORT_BIT: i32 = 4;
    let home = TempDir::new().unwrap();
    let mut command = debian::our_client(home.path());
    command.args(words(&format!("--screenshot unused.png --after 999 +set cg_showmiss 1 +connect {}", server.address)));
    let mut client = Process::spawn(command.args(["+wait", "125", "+record", "run", "++forward"]));
    let start = client.wait_for("Recording to").len();
    (0..seconds / 2).for_each(|_| _ = client.console(MOVES));
    client.console("stoprecord");
    let (players, _) = read_demo(&home.path().join("baseoa/demos/run.dm_71"));
    assert!(players.iter().any(|player| player.velocity.length() > 250.0), "it has not run");
    let shaken = |player: &PlayerState| (player.damage_event, player.flags & TELEPORT_BIT, player.pm_type);
    let excuses = players.windows(2).filter(|pair| shaken(&pair[0]) != shaken(&pair[1])).count();
    (client.output()[start..].matches("Prediction miss").count(), excuses)
}

/// `FRAGBOX_PLAY_SECONDS` makes it longer.
#[test]
fn on_ioq3ded_prediction_misses_only_when_the_player_is_hit_or_teleported() {
    let seconds = std::env::var("FRAGBOX_PLAY_SECONDS").map_or(30, |text| text.parse().unwrap());
    let arguments = "+set sv_pure 1 +set fraglimit 0 +map oa_dm4 +addbot sarge 3 +addbot grism 3";
    for (dialect, server) in [("baseq3", Server::stock as fn(&str) -> Server), ("baseoa", Server::stock_openarena)] {
        let (misses, excuses) = misses_and_excuses(&server(arguments), seconds);
        println!("{dialect}: {misses} misses in {seconds} s, with {excuses} hits, teleports and deaths");
        assert!(misses <= excuses, "{dialect}: {misses} misses, {excuses} excuses");
    }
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
