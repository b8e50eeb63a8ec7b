//! The log as text and as JSON, under `serve` and `host`.

use fragbox_tests::{Process, Site, serve_command};
use serde_json::Value;

use super::site;
use crate::rogue::puppet::{Puppet, repeat};

/// Has a module print a line in parts, a long one, and the start of one that the console's own answer then follows.
fn run(program: &str, options: &[&str]) -> String {
    let site = site();
    let long = repeat(500, "(call $trap_Print `0123456789`)");
    let prints = format!("(call $trap_Print `one `) (call $trap_Print `line\\n`) {long} (call $trap_Print `\\nopen `)");
    site.write("talker.wasm", Puppet::doing(&prints));
    let (mut command, addressee) = if program == "host" {
        site.plan("game = 'talker.wasm'\n[match.duel]\nport = 7001");
        (host_command(&site), "@duel ")
    } else {
        (serve_command(&site.path(""), site.address(7001), "--game talker.wasm"), "")
    };
    let mut process = Process::spawn(command.args(options));
    process.wait_for(if program == "host" { "duel has started" } else { "Server: arena" });
    process.type_line(&format!("{addressee}go; echo answer; map absent; echo done"));
    process.wait_for("done");
    process.terminate();
    process.finish().1
}

fn host_command(site: &Site) -> std::process::Command {
    let mut command = site.fragbox();
    command.args(["host", "host.toml"]);
    command
}

fn entries(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("no JSON: {line}"))).collect()
}

#[test]
fn as_text_it_is_the_consoles_own() {
    let output = run("serve", &[]);
    assert!(output.contains(&format!("\none line\n{}\nopen answer", "0123456789".repeat(500))), "{output}");
    let output = run("host", &[]);
    assert!(output.contains("\n[duel] one line\n") && output.contains("\n[duel] open answer"), "{output}");
}

#[test]
fn as_json_each_line_has_its_level_source_and_match() {
    for (program, name) in [("serve", None), ("host", Some("duel"))] {
        let entries = entries(&run(program, &["--log-format", "json"]));
        let starting =
            |start: &'static str| entries.iter().filter(move |it| it["message"].as_str().unwrap().starts_with(start));
        let labels = |start| {
            let entry = starting(start).next().unwrap_or_else(|| panic!("no {start:?} in {entries:#?}"));
            (entry["level"].as_str().unwrap(), entry["source"].as_str().unwrap(), entry["match"].as_str())
        };
        assert_eq!(labels("fragbox "), ("info", "host", None));
        assert_eq!(labels("Listening on "), ("info", "network", name));
        assert_eq!(labels("one line"), ("info", "module:game", name));
        assert_eq!(labels("open "), ("info", "module:game", name));
        assert_eq!(labels("answer"), ("info", "console", name));
        assert_eq!(labels("Can't find map"), ("error", "map", name));
        let messages = entries.iter().map(|it| it["message"].as_str().unwrap());
        let pieces: Vec<_> = messages.filter(|it| it.bytes().all(|byte| byte.is_ascii_digit())).collect();
        assert!(pieces.concat() == "0123456789".repeat(500) && pieces.iter().all(|it| it.len() <= 4096), "{pieces:?}");
        assert!(entries.iter().all(|it| it["time"].as_str().unwrap().ends_with('Z')));
    }
}

#[test]
fn as_json_the_reason_for_ending_is_an_entry_too() {
    let site = site();
    site.write("host.toml", "version = 2");
    let (status, output) = Process::spawn(host_command(&site).arg("--log-format=json")).finish();
    let [entry] = &entries(&output)[..] else { panic!("{output}") };
    assert!(!status.success() && entry["level"] == "error" && output.contains("host.toml:1: "), "{output}");
}
