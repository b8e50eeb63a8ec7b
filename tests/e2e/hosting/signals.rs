//! The signals on which `ioq3ded` shuts down in good order.

use std::fs;

use fragbox_tests::{Process, Site, assert_logged, program_in, server_arguments, words};
use rustix::process::{Pid, Signal, kill_process};

use super::{join, site};
use crate::rogue::puppet::{On, Puppet};

/// Starts it through `env` with these words, so that what the tests' own runner ignores does not count.
fn serve(site: &Site, through: &str) -> Process {
    site.write("plain.wasm", Puppet::default().on(On::Shutdown, "(call $trap_Print `ShutdownGame\\n`)").build());
    let mut command = program_in("env", &site.path(""));
    command.args(words(through)).arg(site.fragbox().get_program()).args(words("serve --game plain.wasm"));
    let mut server = Process::spawn(command.args(server_arguments(site.address(7001), &site.path("home"))));
    server.console("");
    server
}

fn send(process: &Process, signal: Signal) {
    kill_process(Pid::from_raw(process.id() as i32).unwrap(), signal).unwrap();
}

#[test]
fn a_hang_up_or_a_quit_says_goodbye_shuts_the_game_down_and_saves_the_cvars() {
    for signal in [Signal::HUP, Signal::QUIT] {
        let site = site();
        let mut server = serve(&site, "--default-signal");
        let mut player = join(&site, 7001, "Visitor");
        server.console("seta motto kept");
        send(&server, signal);
        let (status, output) = server.finish();
        assert!(status.success(), "{signal:?}: {status}");
        assert_logged(&output, "ShutdownGame");
        player.run_until("be told", |player| player.failure().contains("Server quit"));
        assert_logged(&fs::read_to_string(site.path("home/baseq3/q3config_server.cfg")).unwrap(), "motto \"kept\"");
    }
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let site = site();
    let mut server = serve(&site, "--default-signal nohup");
    send(&server, Signal::HUP);
    join(&site, 7001, "Visitor");
    assert_logged(&server.console("status"), "map: arena");
}

#[test]
fn a_quit_ends_a_hosts_matches_in_good_order() {
    let site = site();
    let host = site.host("game = 'plain.wasm'\n[match.a]\nport = 7001");
    send(&host, Signal::QUIT);
    let (status, output) = host.finish();
    assert!(status.success() && output.contains("a has ended"), "{status}: {output}");
}
