//! The real binary, on real loopback sockets.

use std::fs;
use std::net::{SocketAddr, UdpSocket};

use fragbox_assets::SearchPath;
use fragbox_connection::Dialect;
use fragbox_protocol::oob;
use fragbox_tests::{PATIENCE, Process, Remote, private_address, private_socket, serve_command, started_server};
use tempfile::TempDir;

fn serve(home: &TempDir, address: SocketAddr, arguments: &str) -> Process {
    Process::spawn(&mut serve_command(home.path(), address, arguments))
}

fn home_with(name: &str, bytes: &[u8]) -> TempDir {
    let home = TempDir::new().unwrap();
    let path = home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
    home
}

#[track_caller]
fn assert_fails_with(server: Process, parts: &[&str]) {
    let (status, output) = server.finish();
    let naming = output.lines().filter(|line| parts.iter().all(|part| line.contains(part)));
    assert!(status.code() == Some(1) && naming.count() == 1 && !output.contains("panicked"), "{status}:\n{output}");
}

#[test]
fn with_no_data_it_serves_the_arena_over_ipv4_and_ipv6() {
    let ipv6 = UdpSocket::bind("[::1]:0").expect("loopback has IPv6").local_addr().unwrap();
    for address in [private_address(), ipv6] {
        let home = TempDir::new().unwrap();
        let mut server = started_server(home.path(), address, "");
        let mut remote = Remote::join(address, Dialect::Ioquake3, "Visitor", SearchPath::default());
        remote.run_around();
        assert!(server.console("status").contains("Visitor"));
        server.type_line("quit");
        remote.run_until("be told", |player| player.failure().contains("Server quit"));
        assert!(server.finish().0.success());
    }
}

#[test]
fn it_answers_rcon_after_its_input_ends_and_says_goodbye_on_sigterm() {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let mut server = started_server(home.path(), address, "+set rconPassword secret");
    server.close_input();
    let mut remote = Remote::join(address, Dialect::Quake3, "Visitor", SearchPath::default());

    let (socket, mut reply) = (private_socket(), [0; 2048]);
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.send_to(&oob::datagram("rcon secret echo alive"), address).unwrap();
    let length = socket.recv(&mut reply).unwrap();
    assert_eq!(reply[..length], oob::print("alive\n"));

    server.terminate();
    remote.run_until("be told", |player| player.failure().starts_with("the server dropped"));
    assert!(server.finish().0.success());
}

#[test]
fn a_port_in_use_is_named() {
    let (home, taken) = (TempDir::new().unwrap(), private_socket());
    let address = taken.local_addr().unwrap();
    assert_fails_with(serve(&home, address, ""), &[&address.port().to_string(), "in use"]);
}

#[test]
fn a_missing_or_corrupt_map_is_named() {
    let home = home_with("baseq3/maps/broken.bsp", b"IBSP\x2e\0\0\0");
    for map in ["absent", "broken"] {
        assert_fails_with(serve(&home, private_address(), &format!("+map {map}")), &[&format!("maps/{map}.bsp")]);
    }
}

#[test]
fn a_missing_or_corrupt_module_is_named() {
    let home = home_with("broken.wasm", b"\0asm\x01\0\0\0\x01\xff");
    for module in ["absent.wasm", "broken.wasm"] {
        assert_fails_with(serve(&home, private_address(), &format!("--game {module}")), &[module]);
    }
}

#[test]
fn a_corrupt_pk3_is_named_and_left_out() {
    let home = home_with("baseq3/broken.pk3", b"PK\x03\x04 and no more");
    let output = started_server(home.path(), private_address(), "").output();
    assert_eq!(output.lines().filter(|line| line.contains("broken.pk3")).count(), 1, "{output}");
}
