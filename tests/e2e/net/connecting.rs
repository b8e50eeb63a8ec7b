//! Getting a slot, and losing it.

use std::time::Duration;

use fragbox_connection::{Config, Dialect, Stage};
use fragbox_protocol::oob;
use fragbox_tests::{Conditions, Sim, address};

fn config(name: &str) -> Config {
    Config::new(Dialect::Ioquake3, name, 1).unwrap()
}

fn assert_refused(sim: &mut Sim, config: Config, reason: &str) {
    let player = sim.add(config);
    sim.run_until(&format!("say {reason:?}"), |sim| sim.players[player].heard(reason));
    assert_eq!(sim.players[player].client.stage(), Stage::Connecting);
    sim.players[player].client.disconnect();
}

#[test]
fn a_protocol_that_is_not_served_is_refused_by_number() {
    let mut sim = Sim::start("set com_legacyprotocol 71");
    assert_refused(&mut sim, Config::new(Dialect::Quake3, "Old", 1).unwrap(), "protocol version 71 (yours is 68)");
}

#[test]
fn a_challenge_is_good_only_for_its_own_address() {
    let mut sim = Sim::start("");
    let reply = sim.ask(address(200), "getchallenge 5 Quake3Arena");
    let challenge = reply.strip_prefix("challengeResponse ").and_then(|rest| rest.strip_suffix(" 5 71")).expect(&reply);
    let connect = oob::connect(format!(r"\protocol\71\qport\1\name\x\challenge\{challenge}"));
    assert_eq!(sim.exchange(address(201), &connect), [oob::print("No or bad challenge for your address.\n")]);
    assert_eq!(sim.exchange(address(200), &connect)[0], oob::datagram(format!("connectResponse {challenge}")));
    assert!(sim.ask(address(202), "getchallenge 5 Other").starts_with("print\nGame mismatch"));
}

#[test]
fn private_slots_need_their_password() {
    let mut sim = Sim::start("set sv_maxclients 2; set sv_privateClients 1; set sv_privatePassword sesame");
    let public = sim.join("Public");
    assert_refused(&mut sim, config("Late"), "Server is full.");
    let mut member = config("Member");
    member.userinfo.set("password", "sesame").unwrap();
    let member = sim.add(member);
    sim.run_until("let the member in", |sim| sim.players[member].is_active());
    assert_eq!([member, public].map(|player| sim.players[player].level().client().raw()), [0, 1]);
}

#[test]
fn the_games_refusal_is_passed_on() {
    assert_refused(&mut Sim::start("set g_password secret"), config("Guesser"), "Invalid password");
}

#[test]
fn a_client_cannot_choose_its_own_ip_key() {
    let mut sim = Sim::start("");
    let player = sim.join("Liar");
    sim.players[player].client.send_command(r#"userinfo "\ip\localhost\IP\localhost\name\Liar""#);
    sim.run(Duration::from_millis(200));
    let dump = sim.console("dumpuser Liar");
    assert!(dump.contains(&sim.routes[player].address.ip().to_string()) && !dump.contains("localhost"), "{dump}");
}

#[test]
fn leaving_and_being_kicked_free_the_slot_and_tell_the_others() {
    let mut sim = Sim::start("set sv_maxclients 3");
    let [witness, leaver, kicked] = ["Witness", "Leaver", "Kicked"].map(|name| sim.join(name));
    sim.players[leaver].client.disconnect();
    sim.console("kick Kicked");
    sim.run_until("drop it", |sim| sim.players[kicked].failure().contains("was kicked"));
    sim.run(Duration::from_secs(3));
    assert!(sim.players[witness].heard("Leaver^7 disconnected") && sim.players[witness].heard("Kicked^7 was kicked"));
    let slots = ["Next", "Last"].map(|name| sim.join(name)).map(|player| sim.players[player].level().client().raw());
    assert_eq!(slots, [1, 2]);
}

#[test]
fn a_silent_client_times_out() {
    let mut sim = Sim::start("set sv_timeout 10");
    let [witness, silent] = ["Witness", "Silent"].map(|name| sim.join(name));
    sim.routes[silent].conditions = Conditions::CUT;
    sim.run(Duration::from_secs(9));
    assert!(sim.console("status").contains("Silent"));
    sim.run(Duration::from_secs(2));
    assert!(sim.players[witness].heard("Silent^7 timed out") && !sim.console("status").contains("Silent"));
}

#[test]
fn a_client_whose_port_changes_plays_on() {
    for dialect in [Dialect::Quake3, Dialect::Ioquake3] {
        let mut sim = Sim::start("");
        let player = sim.join_as(dialect, "Routed");
        sim.routes[player].address.set_port(4242);
        let before = sim.players[player].snapshots().count();
        sim.run(Duration::from_secs(1));
        assert!(sim.players[player].snapshots().count() >= before + 18);
    }
}

#[test]
fn a_client_that_reconnects_takes_over_its_old_slot() {
    let mut sim = Sim::start("");
    let crashed = sim.join("Crashed");
    sim.routes[crashed].conditions = Conditions::CUT;
    let again = sim.add(config("Again"));
    sim.routes[again].address = std::mem::replace(&mut sim.routes[crashed].address, address(200));
    sim.run_until("let it in", |sim| sim.players[again].is_active());
    let status = sim.console("status");
    assert!(status.contains("Again") && !status.contains("Crashed"), "{status}");
}

#[test]
fn clients_are_told_when_the_server_stops() {
    let mut sim = Sim::start("");
    let player = sim.join("Last");
    sim.console("killserver");
    sim.run_until("tell it", |sim| sim.players[player].failure().starts_with("the server dropped"));
}
