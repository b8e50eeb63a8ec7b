//! Debian's unmodified client, with nothing but the game's data, gets what it needs from our server.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fragbox_assets::{GamePath, write_pk3};
use fragbox_tests::{PATIENCE, kept_folder, seeded, tail};
use proptest::prelude::Rng;
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::stock_client::StockClient;

fn serve(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Server {
    let server = Server::fragbox("+set com_legacyprotocol 71 +set sv_floodProtect 0");
    let folder = server.home.path().join("baseoa");
    fs::create_dir_all(&folder).unwrap();
    files.into_iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    server
}

fn openarena(home: &Path, kept: &str) -> StockClient {
    StockClient::start(Command::new(debian::packaged("openarena", "games/openarena")), home, kept_folder(kept))
}

fn aggressor() -> Vec<u8> {
    debian::content().find(&GamePath::new("maps/aggressor.bsp").unwrap()).unwrap().read(1 << 20).unwrap()
}

/// Waits until it has loaded so many maps, and has it talk and move on the last.
fn assert_plays(client: &mut StockClient, maps: usize, name: &str) {
    client.await_text("CL_InitCGame", maps);
    client.await_game();
    assert!(client.process.console("sv_pure").contains("\"1^7\""));
    let start = client.place();
    client.process.console("+forward; +left; +attack");
    client.chat(name);
    let deadline = Instant::now() + PATIENCE;
    while client.place() == start {
        assert!(Instant::now() < deadline, "it does not move");
    }
    client.screenshot(name);
    client.process.console("-forward; -left; -attack");
}

#[test]
fn it_joins_the_shipped_cfg_and_plays_through_a_download_that_a_map_change_interrupts() {
    let mut noise = vec![0; 1 << 20];
    seeded(1).fill_bytes(&mut noise);
    let big = write_pk3([("maps/big.bsp", &aggressor()[..]), ("noise", &noise)]).unwrap();
    let cfg = include_bytes!("../../deploy/server.cfg").to_vec();
    let mut server = serve([("server.cfg".to_owned(), cfg), ("big.pk3".to_owned(), big.clone())]);
    server.process.console("exec server.cfg");

    // Downloads are off, as they are in a fresh install.
    let home = TempDir::new().unwrap();
    let mut client = openarena(home.path(), "shipped");
    client.process.console(&format!("connect -4 {}", server.address));
    assert_plays(&mut client, 1, "joined");

    // At this rate the download would take twenty minutes, so the change of map is sure to fall within it.
    client.process.console("cl_allowDownload 1");
    server.process.console("sv_dlRate 1; say before-the-change; map big");
    client.process.wait_until("start the download", |_| home.path().join("baseoa/big.pk3.tmp").exists().then_some(()));
    server.process.console("map arena; wait 40");
    client.screenshot("downloading");
    server.process.console("sv_dlRate 0");
    assert_plays(&mut client, 2, "arena");
    assert!(fs::read(home.path().join("baseoa/big.pk3")).unwrap() == big);
    assert!(fs::read(home.path().join("baseoa/fragbox-arena.pk3")).unwrap() == fragbox_mapgen::arena_pk3());
    assert!(client.process.output().contains("before-the-change"), "{}", tail(&client.process.output()));
}

#[test]
fn it_plays_pure_among_a_thousand_pk3s_and_on_the_arena_that_it_was_given_by_hand() {
    let packed = |number| {
        let map = format!("maps/m{number}.bsp");
        (format!("map_{number}.pk3"), write_pk3([(map.as_str(), map.as_bytes())]).unwrap())
    };
    let mut server = serve((0..1000).map(packed));
    server.process.console("map oa_dm4");

    let home = TempDir::new().unwrap();
    let given = fragbox_tests::fragbox(home.path()).args(["arena", "baseoa/fragbox-arena.pk3"]).output().unwrap();
    assert!(given.status.success());
    // A pk3 that the server lacks must go unused. Were this one read, the client could not start its cgame.
    fs::write(home.path().join("baseoa/zz.pk3"), write_pk3([("vm/cgame.qvm", &b"a cheat"[..])]).unwrap()).unwrap();
    let mut client = openarena(home.path(), "many");
    client.process.console(&format!("connect -4 {}", server.address));
    assert_plays(&mut client, 1, "pure");
    server.process.console("map arena");
    assert_plays(&mut client, 2, "arena");
}
