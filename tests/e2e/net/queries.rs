//! `getinfo`, `getstatus`, `rcon`, and the limits on them.

use std::time::Duration;

use fragbox_protocol::{info, oob};
use fragbox_tests::{Conditions, Sim, address};

fn assert_keys(text: &str, expected: &[(&str, &str)]) {
    for (key, value) in expected {
        assert_eq!(info::get(text.as_bytes(), key), Some((*value).into()), "{key} in {text}");
    }
}

#[test]
fn getinfo_describes_the_server() {
    let mut sim = Sim::start("set sv_hostname \"My server\"; set sv_maxclients 10; set sv_privateClients 2");
    sim.join("Human");
    sim.console("addbot sarge 3");
    let reply = sim.ask(address(200), "GetInfo token");
    let keys = [
        ("challenge", "token"),
        ("gamename", "Quake3Arena"),
        ("protocol", "68"),
        ("hostname", "My server"),
        ("sv_maxclients", "8"),
        ("g_humanplayers", "1"),
        ("gametype", "0"),
        ("g_needpass", "0"),
    ];
    assert_keys(reply.strip_prefix("infoResponse\n").unwrap(), &keys);
    assert_eq!(sim.ask(address(200), &format!("getinfo {}", "x".repeat(129))), "");
    assert!(!sim.ask(address(200), r"getinfo x\hostname\forged").contains("forged"));
    assert_eq!(sim.ask(address(200), "nonsense"), "");
}

#[test]
fn getstatus_lists_the_players_and_their_pings() {
    let mut sim = Sim::start("set fraglimit 33; set rconPassword secret");
    let player = sim.join("Distant");
    sim.routes[player].conditions = Conditions { delay: Duration::from_millis(50), ..Conditions::PERFECT };
    sim.run(Duration::from_secs(3));
    let reply = sim.ask(address(200), "getstatus token");
    let ["statusResponse", keys, row] = reply.lines().collect::<Vec<_>>()[..] else { panic!("{reply}") };
    assert_keys(keys, &[("challenge", "token"), ("fraglimit", "33")]);
    let ["0", ping, "\"Distant\""] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
    assert!((100..=150).contains(&ping.parse().unwrap()), "{ping}");
    assert!(!reply.contains("secret"));
}

#[test]
fn rcon_needs_the_password_and_runs_one_command() {
    let mut sim = Sim::start("");
    assert_eq!(sim.ask(address(200), "rcon \"\" status"), "print\nNo rconpassword set on the server.\n");
    sim.console("set rconPassword Secret");
    assert_eq!(sim.ask(address(200), "rcon secret set a 1"), "print\nBad rconpassword.\n");
    assert_eq!(sim.ask(address(200), "rcon Secret set b 1; set c 2"), "print\n");
    assert!(sim.ask(address(200), "rcon Secret b").contains("1; set c 2"));
    assert!(!sim.console("cvarlist").lines().any(|line| line.contains(" a \"") || line.contains(" c \"")));
}

#[test]
fn a_long_answer_to_rcon_comes_in_pieces() {
    let mut sim = Sim::start("set rconPassword secret");
    let pieces = sim.exchange(address(200), &oob::datagram("rcon secret cvarlist"));
    let texts: Vec<_> = pieces.iter().map(|piece| oob::after_first_line(piece).unwrap()).collect();
    assert!(texts.len() > 1 && texts.iter().all(|text| text.len() <= oob::MAX_PRINT));
    assert!(sim.console("cvarlist").as_bytes() == bstr::concat(texts));
}

fn answered(sim: &mut Sim, askers: impl IntoIterator<Item = u8>, request: &str) -> usize {
    askers.into_iter().filter(|&asker| !sim.ask(address(asker), request).is_empty()).count()
}

#[test]
fn one_address_gets_ten_answers_then_one_a_second() {
    let mut sim = Sim::start("");
    assert_eq!(answered(&mut sim, [200; 30], "getstatus"), 10);
    sim.run(Duration::from_millis(3100));
    assert_eq!(answered(&mut sim, [200; 30], "getinfo"), 3);
    assert_eq!(answered(&mut sim, [201], "getinfo"), 1);
}

#[test]
fn a_flood_from_many_addresses_is_limited_and_does_not_lock_out_the_operator() {
    let mut sim = Sim::start("set rconPassword secret");
    assert_eq!(answered(&mut sim, 1..250, "getstatus"), 100);
    assert_eq!(answered(&mut sim, 1..250, "rcon guess status"), 10);
    assert!(sim.ask(address(251), "rcon secret status").contains("map: "));
}
