//! IPv6 is no way round a ban.

use std::time::Duration;

use fragbox_connection::{Config, Dialect};
use fragbox_server::Choice;
use fragbox_tests::Sim;
use fragbox_tests::qvm::Assembly;

use super::slots::handshake;

fn lets_in(sim: &mut Sim, host: &str) -> bool {
    sim.run(Duration::from_secs(3));
    let reply = handshake(sim, (host.parse::<std::net::IpAddr>().unwrap(), 1).into(), 1);
    assert!(reply.starts_with("connectResponse") || reply.contains("banned"), "{reply}");
    sim.console("kickall");
    reply.starts_with("connectResponse")
}

/// A game that lets everyone in, and knows no command.
fn on_an_old_game() -> Sim {
    let mut program = Assembly::new(
        "vmMain: enter 32 local 40 load4 const 0 ne done trap_LocateGameData(8192, 64, 516, 600000, 468) pop
        done: const 0 leave 32",
    );
    program.zeros = 1 << 20;
    let mut sim = Sim::configured("", |config| config.game = Choice::Named("old.qvm".into()));
    sim.add_file("old.qvm", &program.file(1));
    sim.load_arena();
    sim
}

#[test]
fn a_player_banned_with_addip_cannot_come_back_over_ipv6() {
    for (mut sim, ban) in [(Sim::start(""), "addip 192.0.2.7"), (on_an_old_game(), "set g_banIPs \"192.0.2.7 \"")] {
        assert!(lets_in(&mut sim, "2001:db8::7"));
        sim.console(ban);
        assert!(!lets_in(&mut sim, "2001:db8::7") && lets_in(&mut sim, "192.0.2.8"));
        assert!(lets_in(&mut sim, "::ffff:192.0.2.8"));
        sim.console("exceptaddr 2001:db8::/32");
        assert!(lets_in(&mut sim, "2001:db8::7") && !lets_in(&mut sim, "2001:db9::7"));
        sim.console("set g_banIPs \"\"");
        assert!(lets_in(&mut sim, "2001:db9::7"));
    }
}

#[test]
fn addip_bans_an_ipv6_network_on_any_game() {
    for mut sim in [Sim::start(""), on_an_old_game()] {
        sim.console("addip 2001:db8::7");
        sim.console("map first");
        let hosts = ["2001:db8::7", "2001:db8::8:9", "2001:db8:0:1::7", "192.0.2.7"];
        assert_eq!(hosts.map(|host| lets_in(&mut sim, host)), [false, false, true, true]);
        sim.console("removeip 2001:db8::7");
        assert!(lets_in(&mut sim, "2001:db8::7"));
    }
}

#[test]
fn banning_a_client_covers_the_other_addresses_of_its_network() {
    let mut sim = Sim::start("");
    let player = sim.add(Config::new(Dialect::Ioquake3, "Roamer", 1).unwrap());
    sim.routes[player].address = "[2001:db8::7]:27960".parse().unwrap();
    sim.run_until("let it in", |sim| sim.players[player].is_active());
    sim.console("banaddr 0");
    assert!(!lets_in(&mut sim, "2001:db8::8"));
}

#[test]
fn a_cfg_of_many_bans_is_all_saved_and_enforced() {
    let mut sim = Sim::start("");
    let cfg: String = (0..16_000).map(|number| format!("banaddr 10.0.{}.{}\n", number / 250, number % 250)).collect();
    sim.add_file("bans.cfg", cfg.as_bytes());
    sim.console("exec bans.cfg");
    let saved = std::fs::read_to_string(sim.home.path().join("baseq3/serverbans.dat")).unwrap();
    assert_eq!(saved.lines().count(), 16_000);
    assert!(!lets_in(&mut sim, "10.0.63.249") && lets_in(&mut sim, "10.0.63.250"));
}
