//! Who may take a slot, and for how long without playing.

use std::net::SocketAddr;
use std::time::Duration;

use fragbox_connection::{Config, Dialect, Stage};
use fragbox_protocol::oob;
use fragbox_tests::{Conditions, Player, Sim, address};

const SECOND: Duration = Duration::from_secs(1);

/// Asks for a slot, and gives the answer.
pub fn handshake(sim: &mut Sim, from: SocketAddr, qport: u16) -> String {
    let reply = sim.ask(from, "getchallenge 5 Quake3Arena");
    let challenge = reply.split(' ').nth(1).unwrap_or_default();
    let connect = oob::connect(format!(r"\protocol\71\qport\{qport}\name\Mute\challenge\{challenge}"));
    sim.exchange(from, &connect).iter().map(|reply| String::from_utf8_lossy(&reply[4..])).collect()
}

fn add(sim: &mut Sim, qport: u16) -> usize {
    sim.add(Config::new(Dialect::Ioquake3, "Player", qport).unwrap())
}

fn filled_by_one_address() -> Sim {
    let mut sim = Sim::start("set sv_maxclients 64");
    for port in 1..=64 {
        assert!(handshake(&mut sim, (address(1).ip(), port).into(), port).starts_with("connectResponse"));
    }
    sim
}

#[test]
fn handshakes_and_then_silence_hold_the_slots_for_seconds() {
    let mut sim = filled_by_one_address();
    sim.run(11 * SECOND);
    assert_eq!(sim.server.clients().count(), 0);

    let mut sim = filled_by_one_address();
    let player = add(&mut sim, 1);
    sim.run(7 * SECOND);
    assert!(sim.players[player].is_active());
}

#[test]
fn one_that_falls_silent_before_it_has_played_gives_way_and_a_player_does_not() {
    let mut sim = Sim::start("set sv_maxclients 2");
    let [player, loader] = [sim.join("Lagging"), add(&mut sim, 1)];
    sim.players[loader].load_time = 3600 * SECOND;
    sim.run_until("send a gamestate", |sim| sim.players[loader].client.stage() == Stage::Loading);
    [player, loader].into_iter().for_each(|it| sim.routes[it].conditions = Conditions::CUT);
    let waiting = [add(&mut sim, 1), add(&mut sim, 1)];
    sim.run(25 * SECOND);
    assert!(waiting.iter().all(|&it| sim.players[it].heard("Server is full")));
    sim.run(35 * SECOND);
    assert_eq!(waiting.iter().filter(|&&it| sim.players[it].is_active()).count(), 1);
    assert!(sim.console("status").contains("Lagging"));
}

#[test]
fn one_that_talks_and_never_enters_is_dropped_and_a_slow_one_is_not() {
    let mut sim = Sim::start("");
    let [slow, loiterer] = [add(&mut sim, 1), add(&mut sim, 1)];
    sim.players[slow].load_time = 190 * SECOND;
    sim.players[loiterer].load_time = 3600 * SECOND;
    sim.run(205 * SECOND);
    assert!(sim.players[slow].is_active() && sim.players[loiterer].failure().contains("too long to enter"));
}

#[test]
fn a_lan_party_behind_one_address_fills_the_server() {
    let mut sim = Sim::start("set sv_maxclients 64");
    for port in 1..=64 {
        let player = add(&mut sim, port);
        sim.routes[player].address = (address(1).ip(), port).into();
    }
    sim.run(2 * SECOND);
    assert!(sim.players.iter().all(Player::is_active));
}

#[test]
fn sv_maxclients_per_ip_limits_an_address_or_an_ipv6_network() {
    let mut sim = Sim::start("set sv_maxclientsPerIP 2");
    let steps = [
        ("192.0.2.1:1", true),
        ("192.0.2.1:2", true),
        ("192.0.2.1:3", false),
        ("[::ffff:192.0.2.1]:4", false),
        ("192.0.2.2:1", true),
        ("[2001:db8::1]:1", true),
        ("[2001:db8::2]:1", true),
        ("[2001:db8::3]:1", false),
        ("[2001:db8:1::1]:1", true),
    ];
    for (qport, (from, is_let_in)) in (1..).zip(steps) {
        let reply = handshake(&mut sim, from.parse().unwrap(), qport);
        assert!(reply.contains(if is_let_in { "connectResponse" } else { "Too many connections" }), "{from}: {reply}");
    }
}

#[test]
fn a_client_that_has_waited_for_minutes_gets_in_when_the_cause_is_gone() {
    let causes = [
        ("set sv_privateClients 8", "set sv_privateClients 0"),
        ("set g_password secret", "set g_password \"\""),
        ("banaddr 198.51.100.0/24", "flushbans"),
    ];
    for (cause, remedy) in causes {
        let mut sim = Sim::start("");
        sim.console(cause);
        sim.run(SECOND);
        let player = add(&mut sim, 1);
        sim.run(180 * SECOND);
        assert_eq!(sim.players[player].client.stage(), Stage::Connecting, "{cause}");
        sim.console(remedy);
        sim.run(5 * SECOND);
        assert!(sim.players[player].is_active() && !sim.players[player].heard("bad challenge"), "{cause}");
    }
}

#[test]
fn a_slot_that_is_freed_after_65_seconds_goes_to_the_one_who_waits() {
    let mut sim = Sim::start("set sv_maxclients 1");
    let [first, waiting] = [sim.join("First"), add(&mut sim, 1)];
    sim.run(65 * SECOND);
    sim.players[first].client.disconnect();
    sim.run(7 * SECOND);
    assert!(sim.players[waiting].is_active());
}
