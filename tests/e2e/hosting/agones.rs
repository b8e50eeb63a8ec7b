//! Against a stand-in for the REST interface of Agones's sidecar.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use fragbox_tests::{Process, server_arguments, words};
use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::site;

/// It has its port from the start, and refuses connections until it is opened.
struct Sidecar {
    socket: TcpListener,
    /// The paths of the calls that it has accepted.
    calls: Arc<Mutex<Vec<String>>>,
}

impl Sidecar {
    fn new() -> Self {
        let socket = rustix::net::socket_with(AddressFamily::INET, SocketType::STREAM, SocketFlags::CLOEXEC, None);
        let socket = socket.unwrap();
        rustix::net::bind(&socket, &SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).unwrap();
        Self { socket: socket.into(), calls: Arc::default() }
    }

    fn port(&self) -> String {
        self.socket.local_addr().unwrap().port().to_string()
    }

    /// Its first two answers are errors, as while the gateway is up and the service behind it is not.
    fn open(&self) {
        rustix::net::listen(&self.socket, 8).unwrap();
        let (socket, calls) = (self.socket.try_clone().unwrap(), self.calls.clone());
        std::thread::spawn(move || {
            for (number, stream) in socket.incoming().enumerate() {
                let mut stream = BufReader::new(stream.unwrap());
                let head: Vec<_> =
                    stream.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
                let has = |header| head.iter().any(|line| line.eq_ignore_ascii_case(header));
                let mut body = [0; 2];
                let is_json = has("content-type: application/json") && has("content-length: 2");
                let is_right = is_json && stream.read_exact(&mut body).is_ok() && body == *b"{}";
                let path = head.first().and_then(|line| line.strip_prefix("POST ")?.strip_suffix(" HTTP/1.1"));
                let accepted = path.filter(|_| is_right && number >= 2);
                calls.lock().unwrap().extend(accepted.map(str::to_owned));
                let status = if accepted.is_some() { "200 OK" } else { "503 Service Unavailable" };
                _ = write!(stream.get_mut(), "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 2\r\n\r\n{{}}");
            }
        });
    }

    fn calls(&self) -> Vec<String> {
        self.calls.lock().unwrap().clone()
    }
}

#[test]
fn a_server_waits_for_the_sidecar_is_ready_once_stays_healthy_and_shuts_down() {
    let (site, sidecar) = (site(), Sidecar::new());
    let mut command = site.fragbox();
    command.args(words("serve --game plain.wasm +map arena +nextmap quit"));
    command.args(server_arguments(site.address(7001), &site.path("home")));
    let mut server = Process::spawn(command.env("AGONES_SDK_HTTP_PORT", sidecar.port()));
    server.wait_for("Agones: the sidecar did not take");
    sidecar.open();
    let since_ready = || sidecar.calls().into_iter().skip_while(|call| call != "/ready").collect::<Vec<_>>();
    server.wait_until("report its health", |_| (since_ready().len() >= 3).then_some(()));
    server.type_line("vstr nextmap");
    assert!(server.finish().0.success());
    let mut calls = since_ready();
    calls.dedup_by(|a, b| a == b && a == "/health");
    assert_eq!(calls, ["/ready", "/health", "/shutdown"]);
}

#[test]
fn a_host_is_never_ready_without_a_match_and_shuts_down_after_its_last() {
    for (map, is_ready) in [("absent", false), ("arena", true)] {
        let (site, sidecar) = (site(), Sidecar::new());
        site.plan(&format!("game = 'plain.wasm'\n[match.a]\nport = 7001\nmap = '{map}'"));
        sidecar.open();
        let mut command = site.fragbox();
        let mut host = Process::spawn(command.args(["host", "host.toml"]).env("AGONES_SDK_HTTP_PORT", sidecar.port()));
        if is_ready {
            host.wait_for("Agones: ready");
            host.type_line("@a quit");
        }
        assert_eq!(host.finish().0.success(), is_ready);
        let calls = sidecar.calls();
        assert_eq!(["/ready", "/shutdown"].map(|path| calls.iter().any(|call| call == path)), [is_ready; 2]);
    }
}
