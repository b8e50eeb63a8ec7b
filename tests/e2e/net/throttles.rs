//! No client can make the game log or work without limit.

use std::time::Duration;

use fragbox_abi::UserCmd;
use fragbox_assets::write_pk3;
use fragbox_connection::{Config, Dialect, Stage};
use fragbox_server::Choice;
use fragbox_tests::{Pilot, Sim, address};

use crate::rogue::puppet::{On, Puppet};

const SECOND: Duration = Duration::from_secs(1);

/// For ten seconds, the first player sends 500 commands a second.
fn flood(sim: &mut Sim, command: impl Fn(usize) -> String) {
    for number in 0..5000 {
        sim.players[0].client.send_command(command(number));
        if number % 5 == 4 {
            sim.run(SECOND / 100);
        }
    }
    assert_eq!(sim.players[0].failure(), "");
}

fn on_puppet(call: On, deed: &str) -> Sim {
    let mut sim = Sim::configured("", |config| config.game = Choice::Named("game.wasm".into()));
    sim.add_file("game.wasm", &Puppet::default().on(call, deed).build());
    sim.load_arena();
    sim
}

fn add_flooder(sim: &mut Sim) {
    let mut config = Config::new(Dialect::Ioquake3, "Flooder", 1).unwrap();
    config.packet_interval = Duration::from_millis(5);
    sim.add(config);
    sim.routes[0].address = ([192, 168, 0, 2], 27960).into();
}

#[test]
fn a_userinfo_flood_is_throttled_and_its_last_word_counts() {
    let mut sim = Sim::start("");
    add_flooder(&mut sim);
    sim.run_until("let it in", |sim| sim.players[0].is_active());
    flood(&mut sim, |number| format!(r#"userinfo "\name\Flooder{number}\rate\25000""#));
    sim.run(2 * SECOND);
    let log = std::fs::read_to_string(sim.home.path().join("baseq3/games.log")).unwrap();
    let changes = log.matches("ClientUserinfoChanged").count();
    assert!((10..25).contains(&changes), "{changes}");
    assert!(log.contains(r"n\Flooder4999\") && sim.players[0].is_active());
}

#[test]
fn a_client_that_does_not_enter_cannot_flood_the_game_with_commands() {
    let mut sim = on_puppet(On::Command, "(call $trap_Print `a command\\n`)");
    add_flooder(&mut sim);
    sim.players[0].load_time = 3600 * SECOND;
    sim.run_until("send a gamestate", |sim| sim.players[0].client.stage() == Stage::Loading);
    // A client that is loading sends once a second.
    for _ in 0..20 {
        (0..30).for_each(|_| sim.players[0].client.send_command("say early"));
        sim.run(SECOND);
    }
    let said = sim.log.matches("a command").count();
    assert!((30..60).contains(&said), "{said}");
}

#[test]
fn commands_have_a_limit_without_flood_protection_too() {
    let mut sim = Sim::start("set sv_floodProtect 0; set sv_callBudget 0");
    add_flooder(&mut sim);
    sim.run_until("let it in", |sim| sim.players[0].is_active());
    flood(&mut sim, |_| "say again".to_owned());
    let said = sim.log.matches("say: Flooder").count();
    assert!((400..500).contains(&said), "{said}");
}

#[test]
fn a_client_cannot_have_gamestates_or_enter_afresh_without_end() {
    for command in ["donedl", "vdr"] {
        let mut sim = Sim::new("");
        sim.add_file("code.pk3", &write_pk3([("vm/cgame.qvm", &b"cgame"[..]), ("vm/ui.qvm", b"ui")]).unwrap());
        sim.load_arena();
        add_flooder(&mut sim);
        if command == "donedl" {
            sim.players[0].load_time = 3600 * SECOND;
        }
        sim.run_until("send a gamestate", |sim| sim.players[0].gamestates() == 1);
        for _ in 0..50 {
            match command {
                "donedl" => sim.players[0].client.finish_downloads(),
                _ if sim.players[0].is_active() => sim.players[0].client.send_command(command),
                _ => {}
            }
            sim.run(SECOND / 5);
        }
        let gamestates = sim.players[0].gamestates();
        assert!((8..16).contains(&gamestates), "{command}: {gamestates}");
        sim.players[0].load_time = Duration::ZERO;
        sim.players[0].client.finish_downloads();
        sim.run(5 * SECOND);
        assert!(sim.players[0].is_active(), "{command}");
    }
}

#[test]
fn usercmds_are_run_no_faster_than_any_client_makes_them() {
    let count = "(i32.store (i32.const 16) (i32.add (i32.load (i32.const 16)) (i32.const 1)))
        (if (i32.eqz (i32.rem_u (i32.load (i32.const 16)) (i32.const 1000))) (then (call $trap_Print `thousand\\n`)))";
    let mut sim = on_puppet(On::Think, count);
    add_flooder(&mut sim);
    sim.run_until("let it in", |sim| sim.players[0].is_active());
    sim.players[0].pilot = Pilot::Manual;
    for server_time in 10_000..70_000 {
        sim.players[0].client.send_usercmd(UserCmd { server_time, ..UserCmd::default() });
        if server_time % 30 == 0 {
            sim.run(Duration::from_millis(5));
        }
    }
    let thousands = sim.log.matches("thousand").count();
    assert!((20..26).contains(&thousands), "{thousands}");
}

#[test]
fn connecting_over_and_over_is_throttled_and_keeps_nobody_else_out() {
    let mut sim = Sim::start("set sv_reconnectlimit 0");
    for qport in 0..1500 {
        super::slots::handshake(&mut sim, address(1), qport);
        sim.pass_empty(SECOND / 5);
    }
    let connects = sim.log.matches("ClientConnect").count();
    assert!((300..450).contains(&connects), "{connects}");
    sim.join("Other");
}
