//! A server browser that is not ours.

use std::process::Command;

use fragbox_connection::Dialect;
use fragbox_tests::{Process, Remote};

use crate::debian::{self, Server};

#[test]
fn qstat_shows_the_server_and_its_players() {
    let server = Server::fragbox("+set sv_hostname Shown +set sv_maxclients 12 +map oa_dm1");
    let _players = ["Alpha", "Beta"].map(|name| Remote::join(server.address, Dialect::Quake3, name, debian::content()));
    let arguments = ["-raw", ",", "-P", "-retry", "8", "-q3s", &server.address.to_string()];
    let (status, output) = Process::spawn(Command::new("quakestat").args(arguments)).finish();
    assert!(status.success() && output.starts_with(&format!("Q3S,{},Shown,oa_dm1,12,2,", server.address)), "{output}");
    assert!(output.contains("\nAlpha,0,") && output.contains("\nBeta,0,"), "{output}");
}
