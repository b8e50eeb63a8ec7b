//! Fetching a pk3 over the connection.

use std::time::Duration;

use fragbox_assets::write_pk3;
use fragbox_connection::{Config, Dialect, Event, Stage};
use fragbox_protocol::Download;
use fragbox_tests::{Conditions, Player, Sim, seeded};
use proptest::prelude::Rng;

/// A pure server whose client code is in `code.pk3`, and a player who has asked it for a file. Gives that pk3 too.
fn asking_for(name: &str, allowed: i32, conditions: Conditions) -> (Sim, Vec<u8>) {
    let mut noise = vec![0; 20_000];
    seeded(1).fill_bytes(&mut noise);
    let pk3 = write_pk3([("vm/cgame.qvm", &noise[..]), ("vm/ui.qvm", b"ui")]).unwrap();
    let mut sim = Sim::new(&format!("set sv_allowDownload {allowed}"));
    sim.add_file("code.pk3", &pk3);
    sim.add_file("private.pk3", &write_pk3([("notes.txt", &b"private"[..])]).unwrap());
    sim.add_file("server.cfg", b"set rconPassword secret");
    sim.load_arena();
    sim.conditions = conditions;
    sim.add(Config::new(Dialect::Quake3, "Fetcher", 1).unwrap());
    sim.players[0].load_time = Duration::from_secs(3600);
    sim.run_until("send a gamestate", |sim| sim.players[0].client.stage() == Stage::Loading);
    sim.players[0].client.download(name);
    (sim, pk3)
}

fn steps(player: &Player) -> impl Iterator<Item = &Download> {
    player.events.iter().filter_map(|event| if let Event::Download(step) = event { Some(step) } else { None })
}

#[test]
fn a_referenced_pk3_arrives_whole_and_the_client_then_plays() {
    for conditions in [Conditions::PERFECT, Conditions::BAD] {
        let (mut sim, pk3) = asking_for("baseq3/code.pk3", 1, conditions);
        let blocks = |sim: &Sim| -> Vec<Vec<u8>> {
            let data = |step: &Download| {
                if let Download::Block { data, .. } = step { data.clone() } else { panic!("{step:?}") }
            };
            steps(&sim.players[0]).map(data).collect()
        };
        sim.run_until("end the file", |sim| blocks(sim).last().is_some_and(Vec::is_empty));
        assert!(blocks(&sim).concat() == pk3);
        sim.players[0].load_time = Duration::ZERO;
        sim.players[0].client.finish_downloads();
        sim.run_until("let it in", |sim| sim.players[0].is_active());
    }
}

#[test]
fn nothing_else_is_given_away() {
    let strays =
        ["baseq3/private.pk3", "baseq3/server.cfg", "baseq3/../baseq3/code.pk3", "baseq3/code.pk3/../private.pk3"];
    let others = ["code.pk3", "/baseq3/code.pk3", "baseq3/code", "baseq3/*.pk3", "baseq3/maps/first.bsp", ".fragbox"];
    let forbidden = strays.into_iter().chain(others).map(|name| (name, 1));
    for (name, allowed) in [("baseq3/code.pk3", 0), ("baseq3/code.pk3", 5)].into_iter().chain(forbidden) {
        let (mut sim, _) = asking_for(name, allowed, Conditions::PERFECT);
        sim.run(Duration::from_secs(2));
        let steps: Vec<_> = steps(&sim.players[0]).collect();
        assert!(matches!(steps[..], [Download::Refused(_)]), "{name}: {steps:?}");
    }
}
