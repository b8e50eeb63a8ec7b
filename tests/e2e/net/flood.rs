//! The real sockets under a flood from strangers.

use std::net::{Ipv4Addr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fragbox_protocol::oob;
use fragbox_tests::{Crowd, private_address, private_socket, started_server};
use tempfile::TempDir;

const STRANGERS: u32 = 500;

#[test]
fn players_and_the_operator_are_served_and_strangers_are_rationed() {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let _server = started_server(home.path(), address, "+set rconPassword right +set sv_pure 0");
    let mut crowd = Crowd::join(address, 4);

    let requests = ["getstatus", "getinfo", "getchallenge", "rcon wrong status"].map(oob::datagram);
    let requests = [&requests[..], &[oob::connect(r"\protocol\71\qport\1\challenge\1")]].concat();
    let stranger = |number| UdpSocket::bind((Ipv4Addr::from_bits(0x7F02_0000 + number), 0)).unwrap();
    let strangers: Vec<_> = (1..=STRANGERS).map(stranger).collect();
    strangers.iter().for_each(|socket| socket.set_nonblocking(true).unwrap());
    let (over, start) = (AtomicBool::new(false), Instant::now());
    let flood = || {
        let (mut sent, mut statuses, mut reply) = (0, 0, [0; 2048]);
        for socket in strangers.iter().cycle().take_while(|_| !over.load(Ordering::Relaxed)) {
            sent += requests.iter().filter(|request| socket.send_to(request, address).is_ok()).count();
            while let Ok(length) = socket.recv(&mut reply) {
                statuses += usize::from(oob::body(&reply[..length]).unwrap().starts_with(b"statusResponse"));
            }
        }
        (sent, statuses)
    };

    let operator = private_socket();
    operator.set_nonblocking(true).unwrap();
    let (mut drops, mut snapshots, mut longest_step, mut answers) = (Vec::new(), 0, 0, 0);
    let (sent, statuses) = std::thread::scope(|scope| {
        let flood = scope.spawn(flood);
        for _ in 0..30 {
            operator.send_to(&oob::datagram("rcon right echo alive"), address).unwrap();
            let tally = crowd.play(Duration::from_millis(100));
            snapshots += tally.snapshots;
            longest_step = longest_step.max(tally.longest_step);
            drops.extend(tally.drops);
            answers += std::iter::from_fn(|| operator.recv(&mut [0; 64]).ok()).count();
        }
        over.store(true, Ordering::Relaxed);
        flood.join().unwrap()
    });
    // How well they were served depends on the machine, so that is shown and not judged.
    println!("{sent} requests: {snapshots} snapshots, at most {longest_step} ms apart; {answers} of 30 rcon answers");
    assert!(drops.is_empty() && snapshots > 0 && answers > 0, "{drops:?}");
    let allowed = 100.0 + 50.0 * start.elapsed().as_secs_f64();
    assert!((1.0..=allowed).contains(&(statuses as f64)) && sent > 5 * statuses, "{statuses} answers to {sent}");
}

/// Players' packets wait for the tic, which is far longer here than any round trip on loopback.
#[test]
fn a_ping_leaves_out_the_wait_for_the_tic() {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let mut server = started_server(home.path(), address, "+set sv_fps 2 +set sv_pure 0");
    let mut crowd = Crowd::join(address, 1);
    crowd.play(Duration::from_secs(2));
    let status = server.console("status");
    let ping = status.lines().find(|line| line.contains("player")).and_then(|line| line.split_whitespace().nth(2));
    assert!(ping.and_then(|ping| ping.parse::<u32>().ok()).is_some_and(|ping| ping < 400), "{status}");
}
