//! A server's whole life in an Agones fleet, against a stand-in for the sidecar.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use fragbox_tests::{Process, Site, server_arguments, words};

use super::{join, site};

#[derive(Default)]
struct Record {
    is_allocated: bool,
    /// The method and path of each call.
    calls: Vec<String>,
}

struct Sidecar {
    port: u16,
    record: Arc<Mutex<Record>>,
}

impl Sidecar {
    fn start() -> Self {
        let (socket, record) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Record>>::default());
        let sidecar = Self { port: socket.local_addr().unwrap().port(), record: record.clone() };
        std::thread::spawn(move || {
            for stream in socket.incoming() {
                let mut stream = BufReader::new(stream.unwrap());
                let head: Vec<_> =
                    stream.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
                let Some(call) = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) else { continue };
                let mut record = record.lock().unwrap();
                let state = if record.is_allocated { "Allocated" } else { "Ready" };
                let body = if call == "GET /gameserver" {
                    format!(r#"{{"object_meta":{{"name":"local"}},"status":{{"state":"{state}"}}}}"#)
                } else {
                    _ = stream.read_exact(&mut [0; 2]);
                    "{}".to_owned()
                };
                record.calls.push(call.to_owned());
                let head = format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}", body.len());
                _ = write!(stream.get_mut(), "{head}\r\n\r\n{body}");
            }
        });
        sidecar
    }

    fn count(&self, call: &str) -> usize {
        self.record.lock().unwrap().calls.iter().filter(|known| *known == call).count()
    }

    fn allocate(&self) {
        self.record.lock().unwrap().is_allocated = true;
    }

    /// Waits out several times what an allocated server may stay empty.
    fn see_it_stay(&self, server: &mut Process) {
        let enough = self.count("POST /health") + 6;
        server.wait_until("stay up", |_| (self.count("POST /health") >= enough).then_some(()));
    }

    fn run(&self, site: &Site, program: &str, map: &str) -> Process {
        let mut command = site.fragbox();
        if program == "host" {
            site.plan(&format!("game = 'plain.wasm'\n[match.a]\nport = 7001\nmap = '{map}'"));
            command.args(["host", "host.toml"]);
        } else {
            command.args(words(&format!("serve --game plain.wasm +map {map}")));
            command.args(server_arguments(site.address(7001), &site.path("home")));
        }
        command.env("AGONES_SDK_HTTP_PORT", self.port.to_string()).env("FRAGBOX_AGONES_EMPTY_SECONDS", "1");
        Process::spawn(&mut command)
    }
}

#[test]
fn an_allocated_server_ends_when_its_players_have_left_and_a_ready_one_waits() {
    let (site, sidecar) = (site(), Sidecar::start());
    let mut server = sidecar.run(&site, "serve", "arena");
    server.wait_for("Agones: ready");
    sidecar.see_it_stay(&mut server);
    let player = join(&site, 7001, "Visitor");
    sidecar.allocate();
    sidecar.see_it_stay(&mut server);
    drop(player);
    assert!(server.finish().0.success());
    assert_eq!([sidecar.count("POST /ready"), sidecar.count("POST /shutdown")], [1, 1]);
}

#[test]
fn an_allocated_host_that_nobody_joins_ends() {
    let (site, sidecar) = (site(), Sidecar::start());
    let mut host = sidecar.run(&site, "host", "arena");
    host.wait_for("Agones: ready");
    sidecar.allocate();
    assert!(host.finish().0.success());
    assert_eq!(sidecar.count("POST /shutdown"), 1);
}

#[test]
fn a_failed_start_leaves_its_pod_and_log_alone() {
    for program in ["serve", "host"] {
        let (site, sidecar) = (site(), Sidecar::start());
        let (status, output) = sidecar.run(&site, program, "absent").finish();
        assert!(!status.success() && output.contains("maps/absent.bsp"), "{output}");
        assert_eq!([sidecar.count("POST /ready"), sidecar.count("POST /shutdown")], [0, 0]);
    }
}

#[test]
fn the_fleet_listens_on_none_of_the_sidecars_ports() {
    let manifest = include_str!("../../../deploy/fleet.yaml");
    let address = manifest.split_once("--http, \"").unwrap().1.split_once('"').unwrap().0;
    assert!(![8080, 9357, 9358].contains(&address.parse::<std::net::SocketAddr>().unwrap().port()));
}
