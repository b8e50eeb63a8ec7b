//! Files that are replaced by flipping a link, as release folders and Kubernetes's ConfigMaps are.

use std::fs;
use std::os::unix::fs::symlink;

use fragbox_tests::{Process, Site, server_arguments, words};

use super::site;
use crate::rogue::puppet::{On, Puppet};

#[derive(Clone, Copy)]
enum Layout {
    /// `current` names a release's folder, and the old ones stay.
    Releases,
    /// `current/NAME` names `..data/NAME`, `..data` names a folder, and the old one is removed.
    ConfigMap,
}

const LAYOUTS: [Layout; 2] = [Layout::Releases, Layout::ConfigMap];

impl Layout {
    /// Makes `current/NAME` lead to a new file. Versions count from 1.
    fn publish(self, site: &Site, version: u32, name: &str, bytes: impl AsRef<[u8]>) {
        let flip = |link: &str, target: &str| {
            symlink(target, site.path(format!("{link}_tmp"))).unwrap();
            fs::rename(site.path(format!("{link}_tmp")), site.path(link)).unwrap();
        };
        match self {
            Self::Releases => {
                site.write(&format!("r{version}/{name}"), bytes);
                flip("current", &format!("r{version}"));
            }
            Self::ConfigMap => {
                site.write(&format!("current/..{version}/{name}"), bytes);
                flip("current/..data", &format!("..{version}"));
                match version {
                    1 => symlink(format!("..data/{name}"), site.path(format!("current/{name}"))).unwrap(),
                    _ => fs::remove_dir_all(site.path(format!("current/..{}", version - 1))).unwrap(),
                }
            }
        }
    }
}

fn serve(site: &Site, options: &str) -> Process {
    let mut command = site.fragbox();
    command.arg("serve").args(words(options)).args(server_arguments(site.address(7001), &site.path("home")));
    let mut server = Process::spawn(&mut command);
    server.console("");
    server
}

#[test]
fn a_watched_module_follows_each_flip_and_then_a_write_in_place() {
    let module = |version| Puppet::default().on(On::SwappedIn, &format!("(call $trap_Print `v{version}.\\n`)")).build();
    for layout in LAYOUTS {
        let site = site();
        layout.publish(&site, 1, "game.wasm", module(1));
        let mut server = serve(&site, "--watch --game current/game.wasm");
        server.wait_for("Watching");
        for version in 2..4 {
            layout.publish(&site, version, "game.wasm", module(version));
            server.wait_for(&format!("v{version}.\n"));
        }
        site.write("current/game.wasm", module(4));
        server.wait_for("v4.\n");
    }
}

#[test]
fn the_host_file_follows_each_flip() {
    for layout in LAYOUTS {
        let site = site();
        let plan = |version: u32| {
            let (folder, ip) = (site.path("").display().to_string(), site.address(0).ip());
            let own = format!("address = '{ip}'\nport = {}\ngame = '{folder}/plain.wasm'", 7000 + version);
            format!("version = 1\nfolders = '{folder}/matches'\n[match.m{version}]\n{own}")
        };
        layout.publish(&site, 1, "host.toml", plan(1));
        let mut host = Process::spawn(site.fragbox().args(["host", "current/host.toml"]));
        host.wait_for("m1 has started");
        for version in 2..4 {
            layout.publish(&site, version, "host.toml", plan(version));
            host.wait_for(&format!("m{version} has started"));
        }
    }
}

fn token(version: u32) -> String {
    format!("the-token-of-version-{version}")
}

/// Replaces the token in every way, on a listener that has started with version 1.
fn check_tokens(site: &Site, layout: Layout, name: &str) {
    let with = |version| site.web().with_token(&token(version));
    let order = |version| with(version).post(&format!("/api/matches/{name}/console"), format!("echo by {version}")).0;
    let mut old_stream = with(1).lines("/api/events");
    layout.publish(site, 2, "token", token(2));
    assert_eq!([1, 2].map(order), [401, 200]);
    assert!(old_stream.all(|event| event["line"] != "by 2"));
    site.write("current/token", token(3));
    assert_eq!([2, 3].map(order), [401, 200]);
    fs::remove_file(site.path("current/token")).unwrap();
    assert_eq!(order(3), 403);
}

#[test]
fn a_replaced_token_stops_working_at_once_under_serve() {
    for layout in LAYOUTS {
        let site = site();
        layout.publish(&site, 1, "token", token(1));
        let options = format!("--game plain.wasm --http {} --http-token-file current/token", site.web().address);
        let _server = serve(&site, &options);
        check_tokens(&site, layout, "main");
    }
}

#[test]
fn a_replaced_token_stops_working_at_once_under_host() {
    for layout in LAYOUTS {
        let site = site();
        layout.publish(&site, 1, "token", token(1));
        fs::remove_file(site.path("token")).unwrap();
        symlink("current/token", site.path("token")).unwrap();
        let _host = site.host("game = 'plain.wasm'\n[match.a]\nport = 7001");
        check_tokens(&site, layout, "a");
    }
}
