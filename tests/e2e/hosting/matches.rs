//! Several matches in one process.

use std::net::{TcpListener, UdpSocket};

use fragbox_tests::{Process, Site};
use serde_json::Value;

use super::{join, site};
use crate::rogue::puppet::{On, Puppet, repeat};

fn states(site: &Site) -> String {
    let state = |it: &Value| format!("{} {}", it["name"].as_str().unwrap(), it["state"].as_str().unwrap());
    site.matches().iter().map(state).collect::<Vec<_>>().join(", ")
}

#[test]
fn an_edit_adds_removes_and_changes_matches_and_leaves_the_rest_alone() {
    let site = site();
    site.write("other.wasm", Puppet::doing("(call $mark)"));
    let matches = |text: &str| format!("game = 'plain.wasm'\n[match]\nkept.port = 7001\n{text}");
    let mut host = site.host(&matches("tuned.port = 7002\nmoved.port = 7003\ngone.port = 7004"));
    let mut players = [7001, 7002, 7003, 7004].map(|port| join(&site, port, "Visitor"));

    let refusal = site.replan(&mut host, &matches("tuned.port = 7001"));
    assert_eq!(refusal, "host.toml:10: kept has port 7001 already; nothing has changed");
    assert_eq!(states(&site), "gone playing, kept playing, moved playing, tuned playing");

    let tuned = "port = 7002, game = 'other.wasm', cvars.sv_hostname = 'New', budgets.call_ms = 99";
    let news =
        site.replan(&mut host, &matches(&format!("tuned = {{ {tuned} }}\nmoved.port = 7004\nadded.port = 7003")));
    assert_eq!(news, "host.toml: 1 added, 2 changed, 1 removed");
    for player in &mut players[2..] {
        player.run_until("be told", |player| player.failure().contains("Server quit"));
    }
    let expected = "added playing, kept playing, moved playing, tuned playing";
    site.wait_until(&mut host, "moved", |it| it["addresses"][0] == site.address(7004).to_string());
    host.wait_until("settle", |_| (states(&site) == expected).then_some(()));
    let tuned = site.wait_until(&mut host, "tuned", |it| it["module"]["origin"] == "other.wasm");
    assert_eq!(tuned["hostname"], "New");
    assert!(site.console("tuned", "sv_callBudget").contains("is:\"99"));

    host.type_line("@* say still here");
    for player in &mut players[..2] {
        player.run_until("hear it", |player| player.heard("still here"));
        assert_eq!(player.player.gamestates(), 1);
    }
    host.terminate();
    players[0].run_until("be told", |player| player.failure().contains("Server quit"));
    assert!(host.finish().0.success());
}

#[test]
fn a_match_waits_a_moment_for_a_port_that_is_being_given_up() {
    let site = site();
    let taken = UdpSocket::bind(site.address(7001)).unwrap();
    site.plan("game = 'plain.wasm'\n[match.a]\nport = 7001");
    let mut host = Process::spawn(site.fragbox().args(["host", "host.toml"]));
    // The match's folder is made just before its port is opened.
    host.wait_until("launch it", |_| site.path("matches/a").exists().then_some(()));
    drop(taken);
    site.settle(&mut host);
    assert_eq!(states(&site), "a playing");
}

#[test]
fn a_cvar_goes_with_its_line_even_while_a_log_beside_the_file_is_busy() {
    let site = site();
    let plan = "game = 'plain.wasm'\n[match.a]\nport = 7001\n";
    let mut host = site.host(&format!("{plan}cvars.sv_hostname = 'Named'"));
    site.plan(plan);
    host.wait_until("start it afresh", |host| {
        site.write("host.log", "busy");
        (host.output().matches("a has started").count() == 2).then_some(())
    });
    assert_eq!(site.matches()[0]["hostname"], "noname");
}

#[test]
fn a_listener_that_cannot_move_stays_and_so_do_the_matches() {
    let site = site();
    let mut host = site.host("game = 'plain.wasm'\n[match.a]\nport = 7001");
    let taken = TcpListener::bind(site.address(0)).unwrap();
    site.write("host.toml", format!("version = 1\nhttp.listen = '{}'", taken.local_addr().unwrap()));
    assert!(host.wait_for("nothing has changed").contains("host.toml:2: can't listen for HTTP"));
    assert_eq!(states(&site), "a playing");
}

#[test]
fn one_matchs_failure_or_quit_leaves_the_others_playing() {
    let site = site();
    let taken = UdpSocket::bind(site.address(7002)).unwrap();
    let mut host = site.host(
        "game = 'plain.wasm'\n[match]\na.port = 7001\nbusy.port = 7002\nlost = { port = 7003, map = 'absent' }
        quits.port = 7004\nreturns = { port = 7005, restart = true }",
    );
    assert_eq!(states(&site), "a playing, busy failed, lost failed, quits playing, returns playing");
    assert!(site.operator().json("/api/matches/lost")["failure"].as_str().unwrap().contains("maps/absent.bsp"));
    assert_eq!(["", "/a", "/lost"].map(|name| site.web().get(&format!("/health{name}")).0), [200, 200, 503]);

    host.type_line("@quits quit\n@returns quit");
    host.wait_for("quits has ended");
    host.wait_until("start it again", |host| (host.output().matches("returns has started").count() == 2).then_some(()));
    assert_eq!(states(&site), "a playing, busy failed, lost failed, quits ended, returns playing");
    assert_eq!(site.operator().post("/api/matches/quits/console", "status").0, 409);

    drop(taken);
    host.type_line("reload");
    for name in ["busy", "quits"] {
        site.wait_until(&mut host, name, |it| it["state"] == "playing");
    }
    assert_eq!(host.output().matches("\na has started").count(), 1);
}

#[test]
fn a_module_that_fails_to_start_cannot_speak_for_another_match() {
    let site = site();
    site.write("rogue.wasm", Puppet::default().on(On::Init, "(call $trap_Error `no\\n[a] forged`)").build());
    let mut host = site.host("game = 'rogue.wasm'\n[match.b]\nport = 7001");
    host.wait_until("say why", |host| host.output().split_once("b has failed")?.1.contains("forged").then_some(()));
    assert!(!host.output().contains("\n[a]"), "{}", host.output());
}

#[test]
fn not_even_its_own_console_takes_a_match_to_anothers_files_or_lifts_its_limits() {
    let site = site();
    site.write("a.cfg", "\u{feff}set motto alpha-secret\r\nset sv_memoryLimit 4000");
    site.write("matches/a/baseq3/notes.cfg", "echo alpha-secret");
    site.write("matches/a/own.wasm", Puppet::default().build());
    let _host = site.host(
        "game = 'plain.wasm'\n[match]\na = { port = 7001, cfg = 'a.cfg' }\nb = { port = 7002, budgets.call_ms = 99 }",
    );
    assert!(["motto", "exec notes"].iter().all(|command| site.console("a", command).contains("alpha-secret")));
    assert!(site.console("a", "sv_memoryLimit").contains("is:\"128"));
    for command in [
        "set fs_game matches",
        "set sv_callBudget 0",
        "seta sv_grant cvar:fs_game",
        "toggle sv_diskQuota",
        "game_restart matches",
        "net_port 7003",
    ] {
        assert!(site.console("b", command).contains("write protected"), "{command}");
    }
    for command in ["unset sv_callBudget", "reset sv_callBudget", "cvar_restart", "game_restart"] {
        site.console("b", command);
        assert!(site.console("b", "sv_callBudget").contains("is:\"99"), "{command}");
    }
    assert!(site.console("b", "map arena").contains("Server: arena"));
    for name in ["notes", "a/baseq3/notes", "../../a/baseq3/notes", "../a"] {
        assert!(site.console("b", &format!("exec {name}")).contains("couldn't exec"), "{name}");
    }
    assert!(!site.console("b", "cvarlist").contains("alpha-secret"));
    assert!(site.console("b", "swap matches/a/own.wasm").contains("swap refused"));
}

#[test]
fn a_match_that_floods_and_then_never_returns_holds_up_no_other() {
    let site = site();
    let flood = repeat(30_000, "(call $trap_Print `a has ended, or so it says\\n`)");
    let hang = "(if (call $trap_Cvar_VariableIntegerValue `hang`) (then (loop (br 0))))";
    site.write("rogue.wasm", Puppet::default().on_go(&flood).on(On::Console, hang).build());
    let mut host = site.host(
        "game = 'plain.wasm'\n[match]\na.port = 7001\nb = { port = 7002, game = 'rogue.wasm', budgets.call_ms = 0 }",
    );
    host.type_line("@b go");
    host.wait_for("[b] a has ended, or so");
    assert!(!host.output().contains("\na has ended"));
    host.type_line(&format!("@b set hang 1; stall\n{}", "@b status\n".repeat(200)));
    host.wait_for("b is not taking commands");
    let mut player = join(&site, 7001, "Visitor");
    site.console("a", "say unmoved");
    player.run_until("hear it", |player| player.heard("unmoved"));
    assert!(site.web().get("/metrics").1.contains("fragbox_players{match=\"a\",kind=\"human\"} 1"));
}
