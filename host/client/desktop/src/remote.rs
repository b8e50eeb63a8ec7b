//! A server on the network.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

use fragbox_client::Client;
use fragbox_protocol::DEFAULT_PORT;

/// How many datagrams are read before a tic that is due gets to run.
const BATCH: usize = 1024;
/// And for how long, since each of them may begin a level.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// The socket is connected, so it hears nobody else.
pub struct Remote(UdpSocket);

impl Remote {
    /// A name or a number, with or without a port. Of a name's addresses IPv4 comes first, as more servers have it.
    pub fn open(address: &str) -> io::Result<Self> {
        let found = address
            .to_socket_addrs()
            .or_else(|_| (address.trim_matches(['[', ']']), DEFAULT_PORT).to_socket_addrs())?;
        let server = found.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound)?;
        let any: IpAddr = if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((any, 0))?;
        socket.connect(server)?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }

    /// One that cannot be sent is as good as lost, and the protocol copes with that.
    pub fn send(&self, datagram: &[u8]) {
        _ = self.0.send(datagram);
    }

    pub fn deliver(&self, now: Duration, client: &mut Client) {
        let mut buffer = [0; 16384];
        let started = Instant::now();
        for _ in (0..BATCH).take_while(|_| started.elapsed() < BATCH_TIME) {
            match self.0.recv(&mut buffer) {
                Ok(length) => client.handle_datagram(now, &buffer[..length]),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
    }
}
