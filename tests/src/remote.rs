//! A player on a real socket, in real time.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use fragbox_assets::SearchPath;
use fragbox_connection::{Config, Dialect};

use crate::{PATIENCE, Player, private_socket};

/// A player who is connected to a real server.
pub struct Remote {
    /// The player.
    pub player: Player,
    socket: UdpSocket,
    start: Instant,
}

impl Remote {
    /// Connects to a server on loopback, and waits until the player is in the game.
    #[track_caller]
    pub fn join(server: SocketAddr, dialect: Dialect, name: &str, content: SearchPath) -> Self {
        let socket = if server.is_ipv4() { private_socket() } else { UdpSocket::bind("[::1]:0").unwrap() };
        let mut remote = Self::connect(socket, server, dialect, name, content);
        remote.run_until("enter the game", Player::is_active);
        remote
    }

    /// Starts to connect from a socket, for a test that expects a refusal or cares for the address.
    pub fn connect(socket: UdpSocket, server: SocketAddr, dialect: Dialect, name: &str, content: SearchPath) -> Self {
        socket.connect(server).unwrap();
        socket.set_read_timeout(Some(Duration::from_millis(5))).unwrap();
        let config = Config::new(dialect, name, socket.local_addr().unwrap().port()).unwrap();
        Self { player: Player::new(config, content, Duration::ZERO), socket, start: Instant::now() }
    }

    /// Plays until something holds. Panics if the player fails first, or it takes too long.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut done: impl FnMut(&Player) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        let mut buffer = [0; 2048];
        while !done(&self.player) {
            let hopeless = self.player.client.error().is_some() || Instant::now() > deadline;
            assert!(!hopeless, "the player did not {what}: {:?} {}", self.player.client.stage(), self.player.failure());
            self.player.update(self.start.elapsed());
            self.flush();
            if let Ok(length) = self.socket.recv(&mut buffer) {
                self.player.client.handle_datagram(self.start.elapsed(), &buffer[..length]);
                self.player.update(self.start.elapsed());
            }
        }
    }

    /// Plays until the player has moved under its own input.
    #[track_caller]
    pub fn run_around(&mut self) {
        self.player.pilot = crate::Pilot::Runner;
        let start = self.player.state().origin;
        self.run_until("move", |player| (player.state().origin - start).truncate().length() > 32.0);
    }

    fn flush(&mut self) {
        while let Some(datagram) = self.player.client.poll_datagram(self.start.elapsed()) {
            // A server that is not up yet refuses it, and the client asks again.
            _ = self.socket.send(&datagram);
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.player.client.disconnect();
        self.flush();
    }
}
