//! The HTTP listener.

use std::io::{Read, Write};
use std::net::TcpStream;

use fragbox_assets::write_pk3;
use fragbox_tests::{PATIENCE, Process, Site, TOKEN, server_arguments, words};
use serde_json::json;

use super::{join, site};
use crate::rogue::puppet::{On, Puppet};

const MATCH: &str = "/api/matches/main";

fn serve(site: &Site, arguments: &str) -> Process {
    let mut command = site.fragbox();
    command.args(words(&format!("serve --game plain.wasm {arguments} --http {}", site.web().address)));
    let mut server = Process::spawn(command.args(server_arguments(site.address(7001), &site.path("home"))));
    server.wait_for("HTTP on");
    site.settle(&mut server);
    server
}

#[test]
fn events_and_metrics_follow_the_match_and_the_log_needs_the_token() {
    let site = site();
    site.write("plain.wasm", Puppet::doing("(unreachable)"));
    let mut server = serve(&site, "--http-token-file token +set rconPassword hunter2");
    let [public, mut private] = [site.web(), site.operator()].map(|web| web.lines("/api/events"));
    let player = join(&site, 7001, "<b>'x");
    site.wait_until(&mut server, "main", |it| it["players"][0]["score"].as_i64() > Some(0));
    assert!(site.console("main", "go").contains("unreachable"));
    site.console("main", "say hunter2");

    let metrics = site.web().get("/metrics").1;
    for sample in
        ["healthy{match=\"main\"} 1", "faults_total{match=\"main\"} 1", ",kind=\"human\"} 1", "\"memory\"} 0.0078125"]
    {
        assert!(metrics.lines().any(|line| line.ends_with(sample)), "{sample} in {metrics}");
    }
    let frames = metrics.lines().find_map(|line| line.strip_prefix("fragbox_frame_seconds_count{match=\"main\"} "));
    assert!(frames.unwrap().parse::<u32>().unwrap() > 0);
    let seen = site.web().json(MATCH);
    assert!(seen["log"].is_null() && seen["recent_faults"][0].get("report").is_none(), "{seen}");

    drop(player);
    site.wait_until(&mut server, "main", |it| it["players"] == json!([]));
    site.console("main", "map arena");
    site.console("main", "quit");
    assert!(server.finish().0.success());
    let (scores, others): (Vec<_>, Vec<_>) = public.partition(|event| event["type"] == "score");
    let kinds: Vec<_> =
        others.iter().map(|event| event["type"].as_str().unwrap()).filter(|it| *it != "alive").collect();
    assert_eq!(kinds[..4], ["join", "fault", "leave", "map"]);
    assert!(!kinds.contains(&"log") && others.last().unwrap()["state"] == "ended");
    assert!(scores[0]["name"] == "<b>'x" && scores[0]["match"] == "main");
    assert!(
        private
            .any(|event| event["line"].as_str().is_some_and(|it| it.starts_with("HTTP from") && it.ends_with(": say")))
    );
}

#[test]
fn an_upload_is_swapped_in_live_and_rolled_back_and_a_bad_one_changes_nothing() {
    let site = site();
    let _server = serve(&site, "--http-token-file token");
    let (mut player, operator) = (join(&site, 7001, "Visitor"), site.operator());
    let origin = || site.web().json(MATCH)["module"]["origin"].clone();
    let post = |path: &str, body: &[u8]| operator.post(&format!("{MATCH}/{path}"), body);
    assert_eq!(post("rollback", b"").0, 422);
    for bad in [b"\0asm junk".to_vec(), Puppet::default().on(On::Restore, "(unreachable)").build()] {
        let (status, answer) = post("swap", &bad);
        assert!(status == 422 && answer["error"].as_str().unwrap().ends_with("plain.wasm plays on"), "{answer}");
    }
    let (status, answer) = post("swap?name=../new%0A.wasm", &Puppet::doing("(call $tell `print fresh`)"));
    assert!(status == 200 && answer["output"].as_str().unwrap().ends_with(", live"), "{answer}");
    assert_eq!(origin(), "uploaded ..new.wasm");
    site.console("main", "go");
    player.run_until("hear the new module", |player| player.heard("fresh"));
    assert_eq!((post("rollback", b"").0, origin(), player.player.gamestates()), (200, json!("plain.wasm"), 1));
}

#[test]
fn orders_need_the_token_and_guessing_it_is_slowed() {
    let site = site();
    let server = serve(&site, "");
    assert_eq!(site.operator().post(&format!("{MATCH}/console"), "quit").0, 403);
    drop(server);

    let _server = serve(&site, "--http-token-file token");
    for order in ["console", "swap", "rollback"].map(|order| format!("{MATCH}/{order}")) {
        assert_eq!([site.web(), site.web().with_token(&TOKEN[1..])].map(|web| web.post(&order, "quit").0), [401; 2]);
    }
    let console = format!("{MATCH}/console");
    assert_eq!(site.operator().post(&console, "x".repeat(4097)).0, 413);
    assert_eq!(site.operator().post(&console, "echo\nquit").0, 400);
    assert_eq!(site.operator().post("/api/matches/other/console", "quit").0, 404);
    // Once guesses are refused, so is the right token.
    let is_shut = |_| site.web().with_token("guess").get(MATCH).0 == 429 && site.operator().get(MATCH).0 == 429;
    assert!((0..1000).any(is_shut));
    assert_eq!(site.web().json(MATCH)["state"], "playing");
}

#[test]
fn only_referenced_pk3s_are_given_away_and_only_if_downloads_are_allowed() {
    let site = site();
    let pk3 = |name| write_pk3([(name, &b"text"[..])]).unwrap();
    site.write("baseq3/map.pk3", fragbox_mapgen::arena_pk3());
    site.write("baseq3/pak0.pk3", pk3("vm/cgame.qvm"));
    site.write("baseq3/pak1.pk3", pk3("vm/ui.qvm"));
    site.write("baseq3/private.pk3", pk3("notes.txt"));
    site.write("baseq3/server.cfg", "set rconPassword hunter2");
    let _server = serve(&site, "--http-token-file token +set sv_allowDownload 1 +map arena");
    assert!(site.console("main", "sv_referencedPakNames").contains("baseq3/pak0"));
    let fetch = |name: &str| site.web().send("GET", &format!("/download/main/{name}"), b"");
    assert!(fetch("baseq3/map.pk3") == (200, fragbox_mapgen::arena_pk3()));
    for name in ["baseq3/private.pk3", "baseq3/pak0.pk3", "baseq3/server.cfg", "../token", "baseq3/..%2Ftoken"] {
        assert_eq!(fetch(name).0, 404, "{name}");
    }
    for (mode, status) in [(0, 404), (3, 404), (5, 200)] {
        site.console("main", &format!("set sv_allowDownload {mode}"));
        assert_eq!(fetch("baseq3/map.pk3").0, status);
    }
}

#[test]
fn slow_and_greedy_clients_are_bounded() {
    let site = site();
    site.write("plain.wasm", Puppet::doing(&crate::rogue::puppet::repeat(30_000, "(call $trap_Print `flood\\n`)")));
    let mut server = serve(&site, "--http-token-file token +set sv_callBudget 0");
    let strangers: Vec<_> = (0..17).map(|_| site.web().try_send("GET", "/api/events", b"").unwrap()).collect();
    assert_eq!([&strangers[15], &strangers[16]].map(|it| it.status().as_u16()), [200, 503]);

    // A reader who falls behind is told so. One flood nearly always does it.
    let mut events = site.operator().lines("/api/events?match=main");
    server.type_line(&"go\n".repeat(20));
    assert!(events.any(|event| event["type"] == "lost" && event["count"].as_u64() > Some(0)));

    let connect = || TcpStream::connect(site.web().address).unwrap();
    let answer = |mut stream: TcpStream, request: &[u8]| {
        let mut answer = Vec::new();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        _ = stream.write_all(request).and_then(|()| stream.read_to_end(&mut answer));
        String::from_utf8(answer).unwrap()
    };
    let request = b"GET /health HTTP/1.0\r\n\r\n";
    assert!(answer(connect(), request).contains(" 200 "));
    assert!(
        !answer(connect(), &[b"GET /health HTTP/1.0\r\nx: ", &[b'x'; 200_000][..], b"\r\n\r\n"].concat())
            .contains(" 200 ")
    );
    let _silent: Vec<_> = (0..64).map(|_| connect()).collect();
    assert_eq!(answer(connect(), request), "");
}
