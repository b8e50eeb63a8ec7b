//! Heartbeats, to masters on the simulated network.

use std::net::SocketAddr;

use fragbox_protocol::oob;
use fragbox_server::Event;
use fragbox_tests::address;

use super::*;

/// Lets time pass, and gives where heartbeats went.
fn heartbeats(sim: &mut Sim, seconds: u32) -> Vec<SocketAddr> {
    sim.run(SECOND * seconds);
    let expected = oob::datagram("heartbeat QuakeArena-1\n");
    sim.strays.drain(..).inspect(|(_, datagram)| assert_eq!(*datagram, expected)).map(|(to, _)| to).collect()
}

fn looked_up(sim: &mut Sim) -> Vec<String> {
    sim.events.drain(..).filter_map(|event| if let Event::LookUp(host) = event { Some(host) } else { None }).collect()
}

#[test]
fn nothing_leaves_unless_the_server_is_public_and_a_master_is_named() {
    for commands in ["set sv_master1 203.0.113.1; set sv_master2 master.example", "set dedicated 2"] {
        let mut sim = Sim::start(commands);
        sim.console("heartbeat");
        assert!(heartbeats(&mut sim, 10).is_empty() && looked_up(&mut sim).is_empty());
        assert_once(&sim.log, if commands.contains("dedicated") { "no master is told" } else { "+set dedicated 2" });
    }
}

#[test]
fn they_go_every_five_minutes_on_news_and_twice_at_the_end() {
    let master = address(1);
    let mut sim = Sim::start(&format!("set dedicated 2; set sv_maxclients 3; set sv_master5 {master}"));
    assert_eq!(heartbeats(&mut sim, 290), [master]);
    assert_eq!(heartbeats(&mut sim, 20), [master]);
    for (name, is_news) in [("Ann", true), ("Bob", false), ("Cat", true)] {
        sim.join(name);
        assert_eq!(heartbeats(&mut sim, 7).len(), usize::from(is_news), "{name}");
    }
    for (command, count) in [("map first", 1), ("kickall", 1), ("heartbeat", 1), ("quit", 2)] {
        sim.console(command);
        assert_eq!(heartbeats(&mut sim, 7).len(), count, "{command}");
    }
}

#[test]
fn a_name_is_looked_up_by_the_host_and_again_after_a_failure() {
    let mut sim = Sim::start("set dedicated 2; set sv_master1 master.example");
    assert!(heartbeats(&mut sim, 10).is_empty());
    assert_eq!(looked_up(&mut sim), ["master.example"]);
    sim.server.handle_look_up("master.example", Err(std::io::Error::other("no such name")));
    assert!(heartbeats(&mut sim, 10).is_empty() && looked_up(&mut sim).is_empty());
    assert_once(&sim.log, "can't look up the master master.example: no such name");

    sim.console("heartbeat");
    assert_eq!(looked_up(&mut sim), ["master.example"]);
    let found = ["203.0.113.1", "203.0.113.2", "2001:db8::1"].map(|text| text.parse().unwrap());
    sim.server.handle_look_up("master.example", Ok(found.to_vec()));
    assert_eq!(heartbeats(&mut sim, 1), [(found[0], 27950).into(), (found[2], 27950).into()]);
    sim.console("heartbeat");
    assert!(heartbeats(&mut sim, 1).len() == 2 && looked_up(&mut sim).is_empty());
}

#[test]
fn another_game_says_so() {
    let mut sim = Sim::start("set dedicated 2; set com_gamename Other; set sv_master1 203.0.113.1");
    sim.console("heartbeat");
    assert_eq!(sim.strays[0].1, oob::datagram("heartbeat DarkPlaces\n"));
}

#[test]
fn a_sixth_master_is_noted_and_not_told() {
    let mut sim = Sim::start("set dedicated 2");
    sim.console("seta sv_master6 \"127.0.0.1:27950\"; seta sv_master6 \"127.0.0.1:27951\"; heartbeat");
    assert_once(&sim.log, "sv_master6 has no effect here: only sv_master1 to sv_master5 are used");
    assert!(heartbeats(&mut sim, 2).is_empty());
}
