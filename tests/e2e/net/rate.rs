//! How often, and how much, a client is sent.

use std::time::Duration;

use fragbox_protocol::SnapshotFlags;
use fragbox_tests::{Pilot, Sim};

const SECONDS: usize = 10;
/// What IP and UDP add to each datagram.
const HEADERS: usize = 28;

struct Flow {
    snapshots_a_second: usize,
    bytes_a_second: usize,
    was_held_back: bool,
}

/// What one client among seven busy others is sent, after it has changed a key of its userinfo.
fn measure(settings: &str, key: &str, value: &str, from: &str) -> Flow {
    let mut sim = Sim::start(&format!("set fraglimit 0; {settings}"));
    let player =
        sim.add(fragbox_connection::Config::new(fragbox_connection::Dialect::Ioquake3, "Measured", 1).unwrap());
    sim.routes[player].address = from.parse().unwrap();
    for index in 0..7 {
        let other = sim.join(&format!("Other{index}"));
        sim.players[other].pilot = Pilot::Fighter;
    }
    sim.players[player].pilot = Pilot::Fighter;
    sim.players[player].client.set_userinfo(key, value).unwrap();
    sim.run(Duration::from_secs(3));
    sim.players[player].events.clear();
    sim.routes[player].received.clear();
    sim.run(Duration::from_secs(SECONDS as u64));
    let bytes: usize = sim.routes[player].received.iter().map(|datagram| datagram.len() + HEADERS).sum();
    Flow {
        snapshots_a_second: (sim.players[player].snapshots().count() + SECONDS / 2) / SECONDS,
        bytes_a_second: bytes / SECONDS,
        was_held_back: sim.players[player].snapshots().any(|header| header.flags.contains(SnapshotFlags::RATE_DELAYED)),
    }
}

const FAR: &str = "203.0.113.200:27960";
const NEAR: &str = "192.168.1.2:27960";

#[test]
fn snapshots_follow_snaps_up_to_the_frame_rate() {
    for (settings, snaps, expected) in [("", "10", 10), ("", "40", 20), ("set sv_fps 40", "40", 40), ("", "-3", 1)] {
        let flow = measure(&format!("set sv_minRate 90000; {settings}"), "snaps", snaps, FAR);
        assert_eq!((flow.snapshots_a_second, flow.was_held_back), (expected, false), "{settings} {snaps}");
    }
}

#[test]
fn the_lower_of_rate_and_sv_max_rate_bounds_the_bytes() {
    for (settings, rate, from) in
        [("", "1500", FAR), ("set sv_maxRate 1500", "25000", FAR), ("set sv_lanForceRate 0", "1500", NEAR)]
    {
        let flow = measure(settings, "rate", rate, from);
        assert!(
            flow.was_held_back && (1000..=1550).contains(&flow.bytes_a_second),
            "{settings}: {}",
            flow.bytes_a_second
        );
    }
}

#[test]
fn the_lan_and_sv_min_rate_lift_a_low_rate() {
    for (settings, from) in [("", NEAR), ("set sv_minRate 25000", FAR)] {
        let flow = measure(settings, "rate", "1000", from);
        assert_eq!((flow.snapshots_a_second, flow.was_held_back), (20, false));
    }
}
