//! Our client against ioq3ded, so that it is a fair judge of our server.

use fragbox_connection::{Dialect, Event};
use fragbox_tests::Remote;

use crate::debian::{self, Server};

#[test]
fn our_client_plays_on_a_pure_ioq3ded_in_every_dialect() {
    for dialect in Dialect::ALL {
        let legacy = if dialect == Dialect::OpenArena { 71 } else { 68 };
        let mut server = Server::stock(&format!(
            "+set com_legacyprotocol {legacy} +set sv_pure 1 +set sv_floodProtect 0 +map oa_dm4"
        ));
        let mut remote = Remote::join(server.address, dialect, "Ours", debian::content());
        remote.run_around();

        server.process.console("map_restart 0");
        remote.run_until("see the restart", |player| player.events.contains(&Event::MapRestart));
        server.process.console("map oa_dm1");
        remote.run_until("follow to the next map", |player| player.is_on("oa_dm1"));
        remote.run_around();
        remote.player.client.send_command("say still here");
        remote.run_until("hear itself", |player| player.heard("still here"));
        assert_eq!(remote.player.gamestates(), 2);
        assert!(remote.player.snapshots().any(|header| header.distance > 0));

        server.process.console("kick Ours");
        remote.run_until("be kicked", |player| player.failure().contains("was kicked"));
    }
}
