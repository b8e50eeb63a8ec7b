//! What the manual shows works as it is shown.

use std::fs;

use fragbox_assets::write_pk3;
use fragbox_tests::{Process, assert_logged, program_in, server_arguments, words};

use super::site;
use crate::modules::WAYWARD;

#[test]
fn a_modules_letters_reach_every_output_as_they_were_written() {
    let site = site();
    site.write("wayward.wasm", WAYWARD);
    let mut host = site.host("[match.a]\nport = 7001\ngame = 'wayward.wasm'\ncvars.logfile = 2");
    let mut events = site.operator().lines("/api/events");
    assert_eq!(site.console("a", "accents"), "naïve ★\n");
    assert!(events.any(|event| event["line"] == "naïve ★"));
    host.wait_for("[a] naïve ★\n");
    host.terminate();
    host.finish();
    assert_logged(&fs::read_to_string(site.path("matches/a/baseq3/qconsole.log")).unwrap(), "naïve ★\n");
}

#[test]
fn a_long_line_is_not_cut_inside_a_letter() {
    let site = site();
    let mut host = site.host("[match.a]\nport = 7001\ngame = 'plain.wasm'");
    host.type_line(&format!("@a echo \"{}\"; echo done", "★".repeat(1000)));
    assert_eq!(host.wait_for("[a] done").matches('★').count(), 1000);
}

#[test]
fn debians_stub_is_called_what_it_is() {
    let site = site();
    site.write("baseq3/pak0.pk3", write_pk3([("vm/qagame.qvm", &b"NTVEpak0\0"[..])]).unwrap());
    let mut command = site.fragbox();
    command.args(words("serve --game vm/qagame.qvm +map arena"));
    let (status, output) =
        Process::spawn(command.args(server_arguments(site.address(7001), &site.path("home")))).finish();
    assert!(!status.success() && output.contains("Debian's stub for a native library"), "{output}");
}

#[test]
fn the_manual_installs_the_versions_that_were_tested() {
    for page in [include_str!("../../../README.md"), include_str!("../../../docs/tutorial.md")] {
        assert_eq!(page.matches("cargo install").count(), page.matches("cargo install --locked").count());
    }
}

#[test]
fn checking_a_host_file_shows_no_password_among_its_commands() {
    let site = site();
    site.plan("[match.a]\nport = 7001\ncommands = ['set rconPassword hunter2']");
    let (_, output) = Process::spawn(site.fragbox().args(words("host host.toml --check"))).finish();
    assert!(output.contains("set rconPassword") && !output.contains("hunter2"), "{output}");
}

/// Deep folders make each comparison of two matches dear, so that comparing every pair is far past the limit.
#[test]
fn a_thousand_matches_are_checked_within_two_seconds_of_cpu_time() {
    let site = site();
    let matches: String = (1..=1000).map(|number| format!("m{number}.port = {number}\n")).collect();
    site.write("host.toml", format!("version = 1\nfolders = '{}'\n[match]\n{matches}", "a/".repeat(40)));
    let mut command = program_in("prlimit", &site.path(""));
    command.args(words("--cpu=2 --core=0")).arg(site.fragbox().get_program()).args(words("host host.toml --check"));
    let (status, output) = Process::spawn(&mut command).finish();
    assert!(status.success() && output.contains("m1000 on "), "{status}");
}
