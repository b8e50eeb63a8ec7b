//! `sv_pure`.

use fragbox_assets::write_pk3;
use fragbox_connection::{Config, Dialect};
use fragbox_tests::Sim;

fn with_pk3s(pure: i32, files: &[(&str, &str)]) -> Sim {
    let mut sim = Sim::new(&format!("set sv_pure {pure}"));
    let modules = [("vm/cgame.qvm", "cgame".as_bytes()), ("vm/ui.qvm", b"ui")];
    sim.add_file("pak0.pk3", &write_pk3(modules).unwrap());
    for (name, file) in files {
        sim.add_file(name, &write_pk3([(*file, name.as_bytes())]).unwrap());
    }
    sim.add_map("first");
    sim.add_map("second");
    sim.console("map first");
    sim
}

/// Adds a client that has one pk3 more than the server, with this file in it.
fn add_cheat(sim: &mut Sim, file: &str) -> usize {
    let player = sim.add(Config::new(Dialect::Quake3, "Cheat", 1).unwrap());
    sim.players[player].content = with_pk3s(0, &[("zz.pk3", file)]).content();
    player
}

#[test]
fn a_client_with_the_servers_pk3s_plays_from_map_to_map() {
    let mut sim = with_pk3s(1, &[("skins.pk3", "skin.tga")]);
    let player = sim.join("Honest");
    let checksums: Vec<String> = sim.content().paks().map(|pak| pak.checksum().to_string()).collect();
    let level = sim.players[player].level();
    assert_eq!(level.systeminfo("sv_paks").to_string().trim(), checksums.join(" "));
    assert_eq!(level.systeminfo("sv_pakNames").to_string().trim(), "skins pak0");
    assert_eq!(level.systeminfo("sv_referencedPakNames").to_string().trim(), "baseq3/pak0");
    sim.console("map second");
    sim.run_until("change the map", |sim| sim.players[player].is_on("second"));
}

#[test]
fn a_client_with_another_cgame_or_a_foreign_pk3_is_told_and_dropped() {
    for file in ["vm/cgame.qvm", "textures/glass_walls.tga"] {
        let mut sim = with_pk3s(1, &[]);
        let cheat = add_cheat(&mut sim, file);
        sim.run_until("drop it", |sim| sim.players[cheat].failure().to_lowercase().contains("unpure"));
    }
}

#[test]
fn an_unpure_server_takes_anyone() {
    let mut sim = with_pk3s(0, &[]);
    let cheat = add_cheat(&mut sim, "vm/cgame.qvm");
    sim.run_until("let it in", |sim| sim.players[cheat].is_active());
    assert_eq!(sim.players[cheat].level().systeminfo("sv_paks"), "");
}
