//! A module that was uploaded runs until the operator chooses another, whatever restarts.

use fragbox_tests::{Process, Site, assert_logged, server_arguments, words};
use serde_json::Value;

use super::site;
use crate::rogue::puppet::{On, Puppet, arming};

const UPLOADED: &str = "uploaded new";

/// A module that differs from every other.
fn module(name: &str) -> Vec<u8> {
    Puppet::doing(&format!("(call $tell `{name}`)"))
}

fn serve_on(site: &Site, port: u16, arguments: &str) -> Process {
    let mut command = site.fragbox();
    command.args(words(&format!("serve --http {} --http-token-file token {arguments}", site.web().address)));
    let mut server = Process::spawn(command.args(server_arguments(site.address(port), &site.path("home"))));
    server.wait_for("HTTP on");
    site.settle(&mut server);
    server
}

fn serve(site: &Site) -> Process {
    serve_on(site, 7001, "--game plain.wasm")
}

fn upload(site: &Site, name: &str, module: &[u8]) {
    let (status, answer) = site.operator().post(&format!("/api/matches/{name}/swap?name=new"), module);
    assert_eq!(status, 200, "{answer}");
}

fn running(site: &Site) -> Value {
    site.matches()[0]["module"]["origin"].clone()
}

/// A site whose server has taken an upload, and has been killed since.
fn site_with_upload(module: &[u8]) -> Site {
    let site = site();
    let server = serve(&site);
    upload(&site, "main", module);
    drop(server);
    site
}

#[test]
fn an_upload_outlives_the_process_and_is_announced() {
    let site = site_with_upload(&module("new"));
    for _ in 0..2 {
        let mut server = serve(&site);
        assert_eq!(running(&site), UPLOADED);
        server.wait_for("It was uploaded before this start");
        server.console("killserver; map arena");
        assert_logged(&server.console("mod"), "module: uploaded new");
    }
    // Another server may share the home.
    let neighbour = serve_on(&site, 7002, "--game plain.wasm");
    assert_eq!(running(&site), "plain.wasm");
    drop(neighbour);
    let _server = serve(&site);
    assert_eq!(running(&site), UPLOADED);
}

#[test]
fn an_upload_outlives_a_hosted_match_until_its_game_is_changed() {
    let site = site();
    site.write("other.wasm", module("other"));
    let plan = |game: &str, port: u16| format!("[match.a]\nrestart = true\ngame = '{game}'\nport = {port}");
    let starts = |host: &mut Process, count| {
        host.wait_until("start it", |host| (host.output().matches("a has started").count() == count).then_some(()));
    };
    let mut host = site.host(&plan("plain.wasm", 7001));
    upload(&site, "a", &module("new"));
    host.type_line("@a quit");
    starts(&mut host, 2);
    assert_eq!(running(&site), UPLOADED);
    drop(host);

    let mut host = site.host(&plan("plain.wasm", 7002));
    assert_eq!(running(&site), UPLOADED);
    site.replan(&mut host, &plan("other.wasm", 7002));
    site.wait_until(&mut host, "a", |it| it["module"]["origin"] == "other.wasm");
    drop(host);
    let _host = site.host(&plan("plain.wasm", 7002));
    assert_eq!(running(&site), "plain.wasm");
}

#[test]
fn a_swap_or_a_rollback_ends_an_upload_and_a_second_rollback_brings_it_back() {
    for (commands, expected) in
        [("swap plain.wasm", "plain.wasm"), ("rollback", "plain.wasm"), ("rollback; rollback", UPLOADED)]
    {
        let site = site_with_upload(&module("new"));
        let mut server = serve(&site);
        assert_eq!(running(&site), UPLOADED);
        server.console(commands);
        drop(server);
        let _server = serve(&site);
        assert_eq!(running(&site), expected, "{commands}");
    }
}

#[test]
fn another_game_another_mod_or_a_replaced_file_ends_an_upload_and_the_log_says_which() {
    for (arguments, file, why) in [
        ("--game other.wasm", "other.wasm", "another game has been named"),
        ("--game plain.wasm +set fs_game mod", "other.wasm", "the mod has changed"),
        ("--game plain.wasm", "plain.wasm", "the game's file has been replaced"),
    ] {
        let site = site_with_upload(&module("new"));
        site.write(file, module("other"));
        let mut server = serve_on(&site, 7001, arguments);
        server.console("");
        assert_logged(&server.output(), &format!("The uploaded new no longer runs, since {why}"));
        drop(server);
        site.write("plain.wasm", Puppet::default().build());
        let _server = serve(&site);
        assert_eq!(running(&site), "plain.wasm");
    }
}

#[test]
fn an_upload_that_is_given_up_for_its_faults_stays_away() {
    let site = site_with_upload(&Puppet::default().when_armed("unreachable").build());
    let mut server = serve(&site);
    assert_eq!(running(&site), UPLOADED);
    server.console(&arming(On::Frame));
    site.wait_until(&mut server, "main", |it| it["module"]["origin"] == "plain.wasm");
    drop(server);
    let _server = serve(&site);
    assert_eq!(running(&site), "plain.wasm");
}

#[test]
fn an_upload_that_cannot_start_a_map_does_not_keep_the_server_down() {
    let site = site_with_upload(&Puppet::default().on(On::Init, "unreachable").build());
    let server = serve(&site);
    assert_eq!(running(&site), "plain.wasm");
    assert_logged(&server.output(), "trying without the upload");
}
