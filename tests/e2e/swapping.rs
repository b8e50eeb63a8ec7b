//! Swapping the real game: under many clients, against a match that is never swapped, and on a change of file.

use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use fragbox_native::BUILT_INS;
use fragbox_tests::{Pilot, Process, Sim, private_address, server_arguments};
use tempfile::TempDir;

use crate::modules::assemble;

const TIC: Duration = Duration::from_millis(50);

fn swap(sim: &mut Sim, name: &str) {
    let swaps = |sim: &Sim| sim.log.matches("), live\n").count();
    let before = swaps(sim);
    sim.console(&format!("swap {name}"));
    assert_eq!(swaps(sim), before + 1, "{}", fragbox_tests::tail(&sim.log));
}

#[test]
fn a_bot_match_that_is_swapped_every_few_frames_ends_as_if_it_had_not_been() {
    let [mut swapped, mut left_alone] = [(); 2].map(|()| Sim::start("set bot_minplayers 5; set fraglimit 0"));
    for round in 0..150 {
        swap(&mut swapped, "baseq3");
        [&mut swapped, &mut left_alone].into_iter().for_each(|sim| sim.run(TIC * (1 + round % 5)));
    }
    assert!(left_alone.log.contains("Kill: "));
    assert!(swapped.server.saved_state().unwrap() == left_alone.server.saved_state().unwrap());
}

#[test]
fn clients_miss_nothing_through_many_swaps() {
    let mut sim = Sim::start("set sv_maxclients 16; set sv_minRate 90000; set fraglimit 0");
    for number in 0..16 {
        let player = sim.join(&format!("player{number}"));
        sim.players[player].pilot = Pilot::Fighter;
    }
    sim.run(Duration::from_secs(10));
    let scores = |sim: &mut Sim| -> Vec<i32> {
        let clients: Vec<_> = sim.server.clients().collect();
        clients.into_iter().map(|client| sim.server.player_state(client).persistent[0]).collect()
    };
    let start = sim.server.level_time();
    for name in ["instagib", "baseq3"].repeat(20) {
        let before = scores(&mut sim);
        swap(&mut sim, name);
        assert_eq!(scores(&mut sim), before);
        sim.run(TIC * 3);
    }
    assert!(scores(&mut sim).iter().any(|&score| score > 0));
    for player in &sim.players {
        assert!(player.is_active() && player.gamestates() == 1);
        let times: Vec<i32> = player.snapshots().map(|it| it.server_time).filter(|&time| time >= start).collect();
        assert!(times.len() > 100 && times.windows(2).all(|pair| pair[1] - pair[0] == 50), "{times:?}");
    }
}

#[test]
fn watching_takes_each_whole_file_and_no_half_written_one() {
    let greeter = |greeting: &str| {
        let body = "(if (i32.eqz (local.get $command)) (then (call $trap_Print (i32.const 16)))) (i32.const 0)";
        assemble(&format!(r#"(data (i32.const 16) "{greeting}\n\00")"#), body)
    };
    let home = TempDir::new().unwrap();
    let (file, other) = (home.path().join("game.wasm"), home.path().join("other.wasm"));
    fs::write(&file, BUILT_INS[0].source).unwrap();
    let mut command = fragbox_tests::fragbox(home.path());
    command.args(["serve", "--watch", "--game"]).arg(&file).args(server_arguments(private_address(), home.path()));
    let mut server = Process::spawn(&mut command);
    server.wait_for("Watching");

    let mut writer = File::create(&file).unwrap();
    for piece in greeter("written in pieces").chunks(40) {
        writer.write_all(piece).unwrap();
        std::thread::sleep(Duration::from_millis(150));
    }
    drop(writer);
    server.wait_for("written in pieces");

    fs::write(&other, greeter("renamed into place")).unwrap();
    fs::rename(&other, &file).unwrap();
    server.wait_for("renamed into place");

    fs::write(&other, greeter("linked into place")).unwrap();
    fs::remove_file(&file).unwrap();
    fs::hard_link(&other, &file).unwrap();
    let output = server.wait_for("linked into place");
    assert!(!output.contains("swap refused"), "{output}");
}
