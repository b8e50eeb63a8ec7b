//! Our own cost at a usual size and at ten times that, since it may grow only with the work.

use std::fs;

use fragbox_assets::write_pk3;
use fragbox_mapgen::MapBuilder;
use fragbox_tests::Crowd;

use crate::servers::Contender;
use crate::{SPAN, STARTS, WARM_UP, cpu_use, median, time_to_start};

const FILES_A_PK3: usize = 100;

fn holding(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Contender {
    let ours = Contender::ours();
    for (name, bytes) in files {
        let path = ours.home.path().join("baseoa").join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
    ours
}

fn start_up(ours: &Contender, arguments: &str) -> f64 {
    median((0..STARTS).map(|_| time_to_start(ours, arguments)).collect())
}

fn with_pk3s(count: usize) -> f64 {
    let pk3 = |pk3| {
        let names: Vec<_> = (0..FILES_A_PK3).map(|file| format!("textures/pack{pk3}/{file}.tga")).collect();
        (format!("pack{pk3}.pk3"), write_pk3(names.iter().map(|name| (name.as_str(), name.as_bytes()))).unwrap())
    };
    start_up(&holding((0..count).map(pk3)), "")
}

fn with_cfg_lines(count: usize) -> f64 {
    let text: String = (0..count).map(|line| format!("set setting{line} \"value {line}\"\n")).collect();
    start_up(&holding([("long.cfg".to_owned(), text.into())]), "+exec long.cfg")
}

/// Milliseconds of CPU time a second, with 16 players in one room, who so see every item.
fn with_items(count: usize) -> f64 {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [1024, 1024, 256]);
    for place in 0..16 {
        map.entity("info_player_deathmatch").at([place * 100 - 800, 0, 25]);
    }
    for item in 0..count as i32 {
        map.entity("item_armor_shard").at([item * 67 % 1900 - 950, item * 1900 / count as i32 - 950, 24]);
    }
    let ours = holding([("maps/hall.bsp".to_owned(), map.build())]);
    let mut server = ours.start("+set sv_maxclients 16 +map hall");
    server.process.console("");
    let mut crowd = Crowd::join(server.address, 16);
    crowd.play(WARM_UP);
    cpu_use(&server.process, || crowd.play(2 * SPAN)).0
}

pub fn measure() {
    println!("{:<44}{:>16}{:>16}{:>10}", "fragbox alone", "as many", "ten times", "growth");
    let row = |count: usize, name: &str, cost: fn(usize) -> f64| {
        let (usual, tenfold) = (cost(count), cost(10 * count));
        println!("{:<44}{usual:>16.2}{tenfold:>16.2}{:>10.2}", format!("{count} {name}"), tenfold / usual);
    };
    row(80, "items: CPU ms a second", with_items);
    row(100, "more pk3s: ms to start", with_pk3s);
    row(2000, "lines of cfg: ms to start", with_cfg_lines);
}
