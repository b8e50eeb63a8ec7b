//! What the HTTP listener gives to those without the token.

use std::io::{Read, Write};
use std::net::TcpStream;

use fragbox_tests::{Process, assert_logged, server_arguments, words};
use serde_json::json;

use super::{join, site};
use crate::rogue::puppet::Puppet;

const ONE_MATCH: &str = "game = 'plain.wasm'\n[match.a]\nport = 7001\nmap = 'arena'\n";

#[test]
fn a_modules_own_text_needs_the_token() {
    let site = site();
    site.write("plain.wasm", Puppet::doing("(call $trap_Error `panicked at src/classified.rs`)"));
    let mut host = site.host(&format!("{ONE_MATCH}cvars.g_password = 'sesame'"));
    let streams = [site.web(), site.operator()].map(|web| web.lines("/api/events"));
    site.console("a", "go");
    let seen = site.wait_until(&mut host, "a", |it| it["faults"] == 1);
    assert_eq!(seen["recent_faults"][0]["summary"], "error: panicked at src/classified.rs");
    for path in ["/api/matches", "/api/matches/a", "/metrics", "/health", "/health/a"] {
        let text = site.web().get(path).1;
        assert!(!text.contains("classified"), "{path}: {text}");
    }
    assert_eq!(site.web().json("/api/matches/a")["recent_faults"][0]["summary"], "error");
    let summaries = streams.map(|mut events| events.find(|it| it["type"] == "fault").unwrap()["summary"].clone());
    assert_eq!(summaries, ["error", "error: panicked at src/classified.rs"]);
}

#[test]
fn a_match_that_answers_no_browser_shows_strangers_no_players() {
    let site = site();
    let mut host = site.host(ONE_MATCH);
    site.console("a", "spmap arena");
    let mut events = site.web().lines("/api/events");
    let _player = join(&site, 7001, "Hermit");
    site.wait_until(&mut host, "a", |it| it["players"][0]["name"] == "Hermit");
    assert_eq!([&site.matches()[0]["players"], &site.web().json("/api/matches/a")["players"]], [&json!([]); 2]);
    host.terminate();
    assert!(events.all(|event| !event.to_string().contains("Hermit")));
}

#[test]
fn a_proxys_basic_credentials_are_a_strangers_and_no_guess_at_the_token() {
    let site = site();
    let _host = site.host(ONE_MATCH);
    let ask = |request: &str| {
        let mut stream = TcpStream::connect(site.web().address).unwrap();
        write!(stream, "{request} HTTP/1.0\r\nAuthorization: Basic dXNlcjpwYXNz\r\nContent-Length: 0\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer).unwrap()
    };
    for _ in 0..20 {
        assert_logged(&ask("GET /api/matches"), " 200 OK");
        assert_logged(&ask("GET /api/matches/a"), "\"log\":null");
        assert_logged(&ask("POST /api/matches/a/rollback"), " 401 ");
    }
    site.console("a", "status");
}

#[test]
fn public_url_alone_gives_the_maps_pk3() {
    let site = site();
    site.write("baseq3/map.pk3", fragbox_mapgen::arena_pk3());
    let (listen, ip) = (site.web().address, site.address(0).ip());
    let http = format!("version = 1\n[http]\nlisten = '{listen}'\npublic_url = 'http://{listen}'\n");
    let closed = "[match.b]\nport = 7002\ncvars.sv_allowDownload = 0";
    let defaults = format!("[defaults]\naddress = '{ip}'\ngame = 'plain.wasm'\nmap = 'arena'\n");
    site.write("host.toml", format!("{http}{defaults}[match.a]\nport = 7001\n{closed}"));
    let mut host = Process::spawn(site.fragbox().args(["host", "host.toml"]));
    host.wait_for("a has started");
    host.wait_for("b has started");
    let status = |name| site.web().send("GET", &format!("/download/{name}/baseq3/map.pk3"), b"").0;
    assert_eq!(["a", "b"].map(status), [200, 404]);
}

#[test]
fn serve_refuses_a_token_that_its_module_could_read() {
    let site = site();
    site.write("home/baseq3/token", fragbox_tests::TOKEN);
    let mut command = site.fragbox();
    let options = format!("--game plain.wasm --http {} --http-token-file home/baseq3/token", site.web().address);
    command.arg("serve").args(words(&options)).args(server_arguments(site.address(7001), &site.path("home")));
    let (status, output) = Process::spawn(command.arg("+quit")).finish();
    assert!(!status.success() && output.contains("modules could read the token"), "{output}");
}
