//! Collections of pk3s, odd ones, and the arena's, as a stock client needs them to be.

use std::process::Command;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_assets::{Pak, write_pk3};
use fragbox_connection::{Config, Dialect, Event, Stage};
use fragbox_protocol::Download;
use fragbox_tests::{ARENA, Process, RUNTIME, Sim, Site, assert_logged, server_arguments, words};

fn add_pk3(sim: &Sim, name: &str, files: &[(&str, &[u8])]) -> i32 {
    let path = sim.add_file(&format!("{name}.pk3"), &write_pk3(files.iter().copied()).unwrap());
    Pak::open(&path, "baseq3").unwrap().checksum()
}

fn add_client_code(sim: &Sim) -> i32 {
    add_pk3(sim, "pak9", &[("vm/cgame.qvm", b"cgame"), ("vm/ui.qvm", b"ui")])
}

fn pure_list(sim: &Sim) -> Vec<i32> {
    sim.server.cvar("sv_paks").to_string().split_whitespace().map(|sum| sum.parse().unwrap()).collect()
}

#[test]
fn among_thousands_of_pk3s_those_that_the_map_needs_are_listed_and_it_stays_pure() {
    let mut sim = Sim::new("set sv_pure 1");
    // All but the first two also hold a map, which would otherwise rule them out.
    let other_map = ("maps/other.bsp", &b"map"[..]);
    let script = b"textures/fragbox/floor\n{\nskyparms env/dusk - -\n{\nmap textures/far/away.tga\n}\n}";
    let needed = [
        add_client_code(&sim),
        add_pk3(&sim, "player-model", &[("models/players/x/head.md3", b"model")]),
        add_pk3(&sim, "a-map", &[("maps/first.bsp", &ARENA)]),
        add_pk3(&sim, "pak0", &[other_map, ("gfx/2d/bigchars.tga", b"font")]),
        add_pk3(&sim, "b-picture", &[other_map, ("textures/fragbox/WALL.jpg", b"wall")]),
        add_pk3(&sim, "b-script", &[other_map, ("scripts/floor.shader", script)]),
        add_pk3(&sim, "b-stage", &[other_map, ("textures/far/away.jpg", b"stage")]),
        add_pk3(&sim, "b-sky", &[other_map, ("env/dusk_up.tga", b"sky")]),
    ];
    for number in 0..2000 {
        let map = format!("maps/m{number}.bsp");
        add_pk3(&sim, &format!("map_{number}"), &[(&map, map.as_bytes())]);
    }
    sim.console("map first");
    let in_order: Vec<_> = sim.content().paks().map(Pak::checksum).filter(|sum| needed.contains(sum)).collect();
    assert_eq!(pure_list(&sim), in_order);

    let [honest, cheat] = [1, 2].map(|qport| sim.add(Config::new(Dialect::Quake3, "Ann", qport).unwrap()));
    sim.players[honest].content = sim.content().restricted_to(&needed);
    let walls = add_pk3(&sim, "glass", &[("textures/fragbox/wall.tga", b"glass")]);
    sim.players[cheat].content = sim.content().restricted_to(&[needed[0], walls]);
    sim.run(Duration::from_secs(5));
    assert!(sim.players[honest].is_active() && sim.players[cheat].failure().contains("Unpure"));
    assert_eq!(sim.players[honest].level().systeminfo("sv_pure"), "1");
}

#[test]
fn a_mod_with_many_maps_still_offers_its_own_pk3s() {
    let mut sim = Sim::new("set fs_game big");
    add_pk3(&sim, "../big/sounds and art", &[("sound/a.wav", b"sound")]);
    add_pk3(&sim, "../big/first", &[("maps/first.bsp", &ARENA)]);
    (0..300).for_each(|number| _ = add_pk3(&sim, &format!("../big/map_{number}"), &[("maps/a.bsp", b"map")]));
    sim.console("map first");
    assert_eq!(sim.server.cvar("sv_referencedPakNames"), "big/sounds_and_art big/first");
}

/// What the server says as it plays the map in this pk3 twice.
fn playing_from(pk3: &[u8]) -> String {
    let mut sim = Sim::new("");
    sim.add_file("odd.pk3", pk3);
    let said = sim.console("map first; map first");
    assert_eq!(sim.server.map_name(), Some("first"), "{said}");
    said
}

fn warnings(said: &str) -> Vec<&str> {
    said.lines().filter(|line| line.contains("odd.pk3")).collect()
}

#[test]
fn a_wrong_crc_or_comment_length_plays_as_on_ioq3ded() {
    let sound = write_pk3([("maps/first.bsp", &ARENA[..])]).unwrap();
    assert_eq!(warnings(&playing_from(&sound)), [""; 0]);

    let said = playing_from(&sound.replace(&sound[14..18], [1, 2, 3, 4]));
    assert!(matches!(warnings(&said)[..], [line] if line.contains("CRC")), "{said}");

    for length in [1, 300, u16::MAX] {
        let promising = [&sound[..sound.len() - 2], &length.to_le_bytes()].concat();
        assert_eq!(warnings(&playing_from(&promising)), [""; 0]);
    }
    assert_eq!(warnings(&playing_from(&[&sound[..], b"an unannounced comment"].concat())), [""; 0]);
}

#[test]
fn a_pk3_that_stock_clients_cannot_read_is_named_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("maps/first.bsp"), &*ARENA).unwrap();
    let zipped = Command::new("zip").args(words("-q -fz -r odd.zip maps")).current_dir(&folder).status();
    assert!(zipped.expect("zip is installed").success());
    let mut two_headers = write_pk3([("maps/first.bsp", &ARENA[..])]).unwrap();
    two_headers[14] ^= 1;
    let cases = [
        (std::fs::read(folder.path().join("odd.zip")).unwrap(), "zip64"),
        (write_pk3([("xxmaps/first.bsp", &ARENA[..])]).unwrap().replace("xxmaps/", "./maps/"), "./maps/first.bsp"),
        (write_pk3([("maps/xfirst.bsp", &ARENA[..])]).unwrap().replace("maps/x", "maps//"), "maps//first.bsp"),
        (two_headers, "two ways"),
    ];
    for (pk3, cause) in cases {
        let said = playing_from(&pk3);
        let is_right = |line: &str| line.contains(cause) && line.contains("stock clients cannot");
        assert!(matches!(warnings(&said)[..], [line] if is_right(line)), "{cause}: {said}");
    }
}

#[test]
fn a_pure_server_says_that_stock_clients_cannot_load_a_loose_map() {
    let mut sim = Sim::new("");
    add_client_code(&sim);
    sim.load_arena();
    assert_logged(&sim.log, "maps/first.bsp is in no pk3");
}

/// A server with the binary's built-in files.
fn as_shipped() -> Sim {
    Sim::configured("", |config| config.content = fragbox_native::config(RUNTIME.clone()).unwrap().content)
}

#[test]
fn the_arena_is_pure_and_downloadable_in_the_pk3_that_fragbox_arena_writes() {
    let mut sim = as_shipped();
    add_client_code(&sim);
    sim.add_file("server.cfg", include_bytes!("../../../deploy/server.cfg"));
    sim.console("exec server.cfg");
    assert_eq!(sim.server.cvar("sv_referencedPakNames"), "baseq3/pak9 baseq3/fragbox-arena");

    sim.add(Config::new(Dialect::Ioquake3, "Fetcher", 1).unwrap());
    sim.players[0].load_time = Duration::from_secs(3600);
    sim.run_until("send a gamestate", |sim| sim.players[0].client.stage() == Stage::Loading);
    sim.players[0].client.download("baseq3/fragbox-arena.pk3");
    sim.run(Duration::from_secs(10));
    let block = |event: &Event| match event {
        Event::Download(Download::Block { data, .. }) => data.clone(),
        _ => Vec::new(),
    };
    let fetched: Vec<u8> = sim.players[0].events.iter().flat_map(block).collect();
    assert!(fetched == fragbox_mapgen::arena_pk3());

    let checksum = Pak::open(&sim.add_file("fetched.pk3", &fetched), "baseq3").unwrap().checksum();
    assert!(pure_list(&sim).contains(&checksum));
    sim.players[0].content = sim.content();
    sim.players[0].load_time = Duration::ZERO;
    sim.players[0].client.finish_downloads();
    sim.run_until("let it in", |sim| sim.players[0].is_on("arena"));
}

#[test]
fn the_arena_is_served_over_http_too() {
    let site = Site::default();
    let mut command = site.fragbox();
    command.args(["serve", "--http", &site.address(8080).to_string()]);
    command.args(server_arguments(site.address(27960), &site.path("home")));
    let mut server = Process::spawn(command.args(words("+set sv_allowDownload 1 +map arena")));
    server.console("");
    let web = fragbox_tests::Web::new(site.address(8080));
    let fetch = || web.send("GET", "/download/main/baseq3/fragbox-arena.pk3", b"");
    let pk3 = server.wait_until("offer it", |_| Some(fetch()).filter(|(status, _)| *status == 200)).1;
    assert!(pk3 == fragbox_mapgen::arena_pk3());
}

#[test]
fn the_shipped_cfg_rotates_through_the_maps_that_players_have() {
    let installs = [["q3dm17", "q3dm6"], ["oa_dm1", "oa_dm4"]];
    for maps in installs {
        let mut sim = as_shipped();
        maps.iter().for_each(|map| _ = sim.add_map(map));
        sim.add_file("server.cfg", include_bytes!("../../../deploy/server.cfg"));
        let played = ["exec server.cfg", "vstr nextmap"].map(|command| {
            sim.console(command);
            sim.server.map_name().unwrap().to_owned()
        });
        assert_eq!(played, maps);
        assert!(!sim.log.contains("Can't"), "{}", sim.log);
    }
}
