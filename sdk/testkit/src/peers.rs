//! Programs that talk to the match in packets, as a real client does.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use fragbox_assets::SearchPath;

use crate::{Host, Match};

const STEP: Duration = Duration::from_millis(1);
/// The longest that a tic can be, and so how long to wait for one on a server that has no level.
const LONGEST_TIC: Duration = Duration::from_secs(1);

/// The other end of a connection to a [`Match`]. `baseq3-cgame-testkit` has one that is a whole client.
pub trait Peer {
    /// Takes a datagram that the server sends now.
    fn receive(&mut self, now: Duration, datagram: &[u8]);

    /// Runs up to now, and gives the datagrams that reach the server. It is called once a millisecond.
    fn run(&mut self, now: Duration) -> Vec<Vec<u8>>;
}

impl<G> Match<G> {
    /// Puts a peer on the match's network. From now on it runs whenever time passes.
    pub fn add_peer(&mut self, peer: Rc<RefCell<dyn Peer>>) {
        self.host.peers.push(peer);
    }

    /// The map and the files that the [`Setup`](crate::Setup) was given.
    pub fn files(&self) -> SearchPath {
        self.host.files.clone()
    }
}

/// Each has a network of its own, or the server would limit their requests together.
fn address_of(index: usize) -> SocketAddr {
    SocketAddr::from(([10, 0, index as u8, 1], 27960))
}

impl Host {
    /// Runs the server and its peers, a millisecond at a time, until the server has run a frame.
    #[track_caller]
    pub(crate) fn run_tic_with_peers(&mut self) {
        let (time, end) = (self.server.level_time(), self.now + LONGEST_TIC);
        while self.server.level_time() == time && self.now < end {
            self.now += STEP;
            for (index, peer) in self.peers.iter().enumerate() {
                for datagram in peer.borrow_mut().run(self.now) {
                    self.server.handle_packet(self.now, address_of(index), &datagram);
                }
            }
            if self.server.poll_timeout() <= self.now {
                self.server.handle_timeout(self.now);
            }
            while let Some((to, datagram)) = self.server.poll_transmit() {
                if let Some(index) = (0..self.peers.len()).find(|&index| address_of(index) == to) {
                    self.peers[index].borrow_mut().receive(self.now, datagram);
                }
            }
            self.settle();
        }
    }
}
