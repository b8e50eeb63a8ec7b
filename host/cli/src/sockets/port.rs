//! One UDP port, whose players' packets wait for the tic while its requests are answered at once.
//!
//! Players see nothing between two snapshots, and waking for each of their packets would cost more than the game does.
//! So two sockets share the port, the kernel sorts the datagrams, and only one of them wakes the match. A flood of
//! requests then cannot crowd out the players' packets either.

use std::io;
use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant, SystemTime};

use socket2::{Domain, Socket, Type};

use super::system::{self, Datagram};

/// Room for every client's packets to wait through a map load. The system may grant less.
const BUFFER_BYTES: usize = 2 << 20;
/// What a small datagram takes of that room, with most network cards.
const BYTES_A_DATAGRAM: usize = 2304;
/// A longer datagram is cut short, and then makes no sense to the server.
const LONGEST_REQUEST: usize = 16384;
const LONGEST_PLAYER_PACKET: usize = 2048;
/// How many requests are read before a tic that is due gets to run.
const MOST_REQUESTS: usize = 256;
/// What [`Port::receive`] needs to work in.
pub const ROOM_BYTES: usize = 4 * LONGEST_REQUEST;

pub struct Port {
    requests: Socket,
    /// `None` where the kernel cannot sort, as in some container sandboxes. Then every datagram wakes the match.
    players: Option<Players>,
    pub address: SocketAddr,
}

struct Players {
    socket: Socket,
    /// How many datagrams its buffer holds.
    capacity: usize,
    read_at: Instant,
    half_full_at: Option<Instant>,
}

fn unbound(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    socket.set_nonblocking(true)?;
    socket.set_recv_buffer_size(BUFFER_BYTES)?;
    socket.set_send_buffer_size(BUFFER_BYTES)?;
    Ok(socket)
}

impl Players {
    /// The first socket was bound alone, so a port that is taken is still an error, here and for whoever comes next.
    fn beside(first: &Socket, address: SocketAddr) -> io::Result<Self> {
        let socket = unbound(address)?;
        first.set_reuse_port(true)?;
        socket.set_reuse_port(true)?;
        socket.bind(&address.into())?;
        system::steer(&socket)?;
        system::stamp_arrivals(&socket)?;
        let capacity = socket.recv_buffer_size()? / BYTES_A_DATAGRAM;
        Ok(Self { socket, capacity, read_at: Instant::now(), half_full_at: None })
    }

    fn receive(&mut self, room: &mut [u8], deliver: &mut impl FnMut(Instant, SocketAddr, &[u8])) {
        let now = Instant::now();
        let wall_clock = SystemTime::now();
        let mut count = 0;
        while system::read_batch(&self.socket, room, LONGEST_PLAYER_PACKET, |Datagram { from, bytes, arrived }| {
            // Pings are counted to a packet's arrival, and not to the tic at which it is read.
            let waited = arrived.and_then(|arrived| wall_clock.duration_since(arrived).ok()).unwrap_or_default();
            deliver(now - waited.min(now - self.read_at), from, bytes);
            count += 1;
        }) && count < 2 * self.capacity
        {}
        let since = now - std::mem::replace(&mut self.read_at, now);
        let half_full = (count > 0).then(|| since.mul_f64(self.capacity as f64 / 2.0 / count as f64));
        self.half_full_at = half_full.map(|after| now + after.max(Duration::from_millis(1)));
    }
}

impl Port {
    pub fn open(address: SocketAddr) -> io::Result<Self> {
        let requests = unbound(address)?;
        requests.bind(&address.into())?;
        let address = requests.local_addr()?.as_socket().unwrap_or(address);
        Ok(Self { players: Players::beside(&requests, address).ok(), requests, address })
    }

    /// What to wait on.
    pub fn requests(&self) -> BorrowedFd<'_> {
        self.requests.as_fd()
    }

    /// When the players' packets must be read, tic or no tic, if they keep coming at their present rate.
    pub fn due(&self) -> Option<Instant> {
        self.players.as_ref()?.half_full_at
    }

    /// Gives each datagram with the time of its arrival. The players' come first, so that nothing of an old connection
    /// is left behind the request that makes a new one.
    pub fn receive(&mut self, room: &mut [u8], asked: bool, mut deliver: impl FnMut(Instant, SocketAddr, &[u8])) {
        if let Some(players) = &mut self.players {
            players.receive(room, &mut deliver);
        }
        let mut count = 0;
        while asked
            && count < MOST_REQUESTS
            && system::read_batch(&self.requests, room, LONGEST_REQUEST, |datagram| {
                deliver(Instant::now(), datagram.from, datagram.bytes);
                count += 1;
            })
        {}
    }

    /// A datagram that cannot go is lost like any other.
    pub fn send(&self, to: SocketAddr, datagram: &[u8]) {
        _ = self.requests.send_to(datagram, &to.into());
    }
}
