//! The network's side of a match.

mod allowance;
mod challenges;
mod connection;
mod download;
mod gamestate;
mod inbound;
pub mod limiter;
pub mod masters;
mod outbound;
mod outbox;
pub mod paks;
mod patience;
mod pings;
mod query;
mod reliable;
mod requests;
mod snapshot;
mod statics;

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use bstr::BString;
use connection::Connection;
pub use connection::{Stage, is_lan};
pub use download::DownloadPolicy;
use fragbox_abi::{ClientNum, MAX_CLIENTS};
use fragbox_protocol::BitWriter;
pub use query::is_query;
pub use reliable::Reliable;

/// Whoever is behind a person's slot.
pub enum Peer {
    Remote(Box<Connection>),
    /// A test's player, with the commands that it has been sent.
    Local(Vec<BString>),
}

pub struct Network {
    pub peers: [Option<Peer>; MAX_CLIENTS],
    pub outbox: outbox::Outbox,
    /// A router may change a client's port, so the client names itself with a `qport`.
    routes: HashMap<(IpAddr, u16), ClientNum>,
    limits: limiter::Limits,
    challenges: challenges::Challenges,
    challenge_times: pings::ChallengeTimes,
    deltas: snapshot::SharedDeltas,
    download_pace: download::Pace,
    /// When the next fragment that its client's rate held back may go.
    fragment_due: Option<Duration>,
    message: BitWriter,
    payload: Vec<u8>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            peers: std::array::from_fn(|_| None),
            outbox: Default::default(),
            routes: HashMap::new(),
            limits: Default::default(),
            challenges: Default::default(),
            challenge_times: Default::default(),
            deltas: Default::default(),
            download_pace: Default::default(),
            fragment_due: None,
            message: BitWriter::default(),
            payload: Vec::new(),
        }
    }
}

fn remote(peer: &mut Option<Peer>) -> Option<&mut Connection> {
    match peer {
        Some(Peer::Remote(connection)) => Some(connection),
        _ => None,
    }
}

impl Network {
    pub fn connection(&self, client: ClientNum) -> Option<&Connection> {
        match &self.peers[client.index()] {
            Some(Peer::Remote(connection)) => Some(connection),
            _ => None,
        }
    }

    fn connection_mut(&mut self, client: ClientNum) -> Option<&mut Connection> {
        remote(&mut self.peers[client.index()])
    }

    /// Changes a client's connection, if it has one.
    fn update(&mut self, client: ClientNum, change: impl FnOnce(&mut Connection)) {
        if let Some(connection) = self.connection_mut(client) {
            change(connection);
        }
    }

    /// Whether a client has yet to load the map.
    pub fn is_loading(&self, client: ClientNum) -> bool {
        self.connection(client).is_some_and(|it| matches!(it.stage, Stage::Connected | Stage::Primed))
    }

    /// Makes a client enter the world again with its next usercmd.
    pub fn retry_entry(&mut self, client: ClientNum) {
        if let Some(connection) = self.connection_mut(client).filter(|it| it.stage == Stage::Active) {
            connection.stage = Stage::Primed;
        }
    }

    /// Makes every client wait for a new gamestate.
    pub fn leave_level(&mut self, now: Duration) {
        for connection in self.peers.iter_mut().filter_map(remote).filter(|it| it.stage != Stage::Zombie) {
            connection.leave_level(now);
        }
    }

    pub fn announce_restart(&mut self, client: ClientNum) {
        match &mut self.peers[client.index()] {
            Some(Peer::Remote(connection)) if connection.stage == Stage::Active => {
                connection.reliable.push_vital(b"map_restart\n");
                connection.forget_snapshots();
            }
            Some(Peer::Local(commands)) => commands.push("map_restart\n".into()),
            _ => {}
        }
    }

    fn remove(&mut self, client: ClientNum) {
        self.peers[client.index()] = None;
        self.routes.retain(|_, routed| *routed != client);
    }
}
