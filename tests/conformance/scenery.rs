//! A map that is full of static entities.

use std::path::Path;

use fragbox_mapgen::MapBuilder;
use fragbox_tests::Process;

/// Writes the map `scenery`, on which the player looks at `in_view` of them and has the rest behind.
pub fn install(home: &Path, count: i32, in_view: i32) {
    let mut map = MapBuilder::new();
    map.room([-8192, -4096, 0], [8192, 4096, 512]).light([256, 0, 400], [255; 3], 4000);
    map.entity("info_player_deathmatch").at([0, 0, 25]);
    for index in 0..count {
        let (row, side) = if index < in_view { (index / 100, 1) } else { ((index - in_view) / 100, -1) };
        let place = [side * (400 + row % 250 * 24), index % 100 * 8 - 400, 16 + (index * 7 % 8 + row / 250) * 24];
        map.entity("misc_static").at(place).set("model", "models/powerups/ammo/rocketam.md3").set("modelscale", 0.4);
    }
    std::fs::create_dir_all(home.join("baseq3/maps")).unwrap();
    std::fs::write(home.join("baseq3/maps/scenery.bsp"), map.build()).unwrap();
}

/// Waits until the client has them, and its cgame has had time to hand them on.
pub fn await_all(client: &mut Process, count: i32) {
    let all = format!("static entities: {count}\n");
    client.wait_until("receive them all", |client| client.console("wait 25; mod").contains(&all).then_some(()));
    client.console("wait 250");
}
