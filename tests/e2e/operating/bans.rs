//! Who is kept out: the ban list, and the limits on ping.

use std::fs;

use fragbox_connection::{Config, Dialect};
use fragbox_protocol::oob;
use fragbox_tests::{Conditions, address};

use super::*;

fn is_banned(sim: &mut Sim, host: &str) -> bool {
    let from = (host.parse::<std::net::IpAddr>().unwrap(), 1).into();
    sim.exchange(from, &oob::connect("\\protocol\\71")) == [oob::print("You are banned from this server.\n")]
}

fn saved(sim: &Sim) -> String {
    fs::read_to_string(sim.home.path().join("baseq3/serverbans.dat")).unwrap()
}

/// The replies are those of ioq3ded.
#[test]
fn the_commands_answer_and_save_as_stock_does() {
    let mut sim = Sim::start("");
    sim.console("addbot sarge 1");
    sim.join("Ann");
    let steps = [
        ("banaddr 10.0.0.0/8", "Added ban: 10.0.0.0/8"),
        ("banaddr 10.1.0.0/16", "Error: Ban 10.0.0.0/8 supersedes ban 10.1.0.0/16"),
        ("exceptaddr 10.2.3.4", "Added ban exception: 10.2.3.4/32"),
        ("banaddr 192.168.1.7", "Added ban: 192.168.1.7/32"),
        ("banaddr 192.168.0.0/16", "Added ban: 192.168.0.0/16"),
        ("banaddr 0", "Error: Can ban players connected via the internet only."),
        ("banaddr 7", "Client 7 is not active\nError: Playernum 7 does not exist."),
        ("banaddr 1.2.3.4:555", "Added ban: 1.2.3.4/32"),
        ("banaddr", "Usage: banaddr (ip[/subnet] | clientnum [subnet])"),
        ("exceptaddr 10.2.0.0/16", "Added ban exception: 10.2.0.0/16"),
        ("listbans", "Ban #1: 10.0.0.0/8\nBan #2: 192.168.0.0/16\nBan #3: 1.2.3.4/32\nExcept #1: 10.2.0.0/16"),
        ("bandel 2", "Deleting ban 192.168.0.0/16"),
        ("bandel 77", "Error: Invalid ban number given"),
        ("exceptdel 10.0.0.0/8", "Deleting exception 10.2.0.0/16"),
        ("banaddr 1 24", "Added ban: 198.51.100.0/24"),
        ("banaddr 10.0.0.0/33", "Error: Invalid address 10.0.0.0/33"),
    ];
    for (command, reply) in steps {
        assert_eq!(sim.console(command).trim_end(), reply, "{command}");
    }
    assert_eq!(saved(&sim), "0 10.0.0.0 8\n0 1.2.3.4 32\n0 198.51.100.0 24\n");
    let refused = sim.add(Config::new(Dialect::Ioquake3, "Bob", 2).unwrap());
    sim.run_until("refuse it", |sim| sim.players[refused].heard("You are banned"));
    sim.console("flushbans");
    sim.run_until("let it in", |sim| sim.players[refused].is_active());
    assert_eq!(saved(&sim), "");
}

#[test]
fn a_list_is_read_as_people_save_it_and_nothing_in_it_is_lost() {
    let list = "\u{feff}0 10.0.0.0 8\r\n\r\n1\t10.2.3.4 32 \r\nthe griefers:\r\n0 2001:db8:: 32";
    let mut sim = starting_with(&[("serverbans.dat", list.as_bytes())], "map first");
    assert_once(&sim.log, "serverbans.dat: line 4 ");
    let expected = [
        ("10.9.9.9", true),
        ("::ffff:10.9.9.9", true),
        ("10.2.3.4", false),
        ("2001:db8::7", true),
        ("11.0.0.1", false),
    ];
    for (host, banned) in expected {
        assert_eq!(is_banned(&mut sim, host), banned, "{host}");
    }
    // As another server that shares the file would.
    sim.add_file("serverbans.dat", format!("{list}\n0 12.0.0.1 32\n").as_bytes());
    sim.console("banaddr 11.0.0.1");
    assert_eq!(
        saved(&sim),
        "0 10.0.0.0 8\n1 10.2.3.4 32\n0 2001:db8:: 32\n0 12.0.0.1 32\n0 11.0.0.1 32\nthe griefers:\n"
    );
}

#[test]
fn sv_ban_file_names_another_list_which_may_be_a_link() {
    let mut sim = Sim::start("");
    let shared = sim.add_file("../shared.dat", b"0 10.0.0.1 32\n");
    std::os::unix::fs::symlink(&shared, sim.home.path().join("baseq3/mine.dat")).unwrap();
    sim.console("set sv_banFile mine.dat");
    assert!(is_banned(&mut sim, "10.0.0.1"));
    sim.console("banaddr 10.0.0.2");
    assert_eq!(fs::read_to_string(shared).unwrap(), "0 10.0.0.1 32\n0 10.0.0.2 32\n");
}

#[test]
fn the_limits_on_ping_keep_out_all_but_the_lan() {
    let cases = [("sv_maxPing 60", "low pings only"), ("sv_minPing 400", "high pings only"), ("sv_maxPing 400", "")];
    for (limit, refusal) in cases {
        let mut sim = Sim::start(&format!("set {limit}"));
        assert!(sim.ask(address(1), "getinfo").contains(&limit[3..].replace(' ', "\\")));
        sim.conditions = Conditions { loss: 0.0, ..Conditions::BAD };
        let [far, near] = [1, 2].map(|qport| sim.add(Config::new(Dialect::Ioquake3, "Ann", qport).unwrap()));
        sim.routes[near].address = ([192, 168, 0, 2], 27960).into();
        // Long enough for a refused client to ask again.
        sim.run(SECOND * 8);
        assert!(sim.players[near].is_active());
        assert_eq!(sim.players[far].is_active(), refusal.is_empty(), "{limit}");
        assert!(sim.players[far].heard(refusal));
    }
}
