//! The UDP sockets of one match.

mod port;
mod system;

use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, bail};
use fragbox_protocol::DEFAULT_PORT;
use fragbox_server::{Level, Server, Source};
use port::{Port, ROOM_BYTES};
use rustix::event::{PollFd, PollFlags, poll};

#[derive(Default)]
pub struct Sockets {
    v4: Option<Port>,
    v6: Option<Port>,
    /// Whether the last wait ended with a request waiting.
    asked: bool,
    room: Vec<u8>,
}

fn listen(address: SocketAddr) -> Result<Port> {
    Port::open(address).with_context(|| format!("can't listen on {address} (net_ip and net_port choose where)"))
}

/// A compiler's process holds copies of this process's sockets for a moment as it starts. So a port that one match has
/// just given up may still be in use when the next one wants it.
fn listen_once_free(address: SocketAddr) -> Result<Port> {
    const PATIENCE: Duration = Duration::from_secs(3);
    const RETRY_PERIOD: Duration = Duration::from_millis(20);
    let is_in_use = |error: &anyhow::Error| error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::AddrInUse);
    let start = Instant::now();
    loop {
        match listen(address) {
            Err(error) if is_in_use(&error) && start.elapsed() < PATIENCE => thread::sleep(RETRY_PERIOD),
            outcome => return outcome,
        }
    }
}

/// Servers that are all left on the usual port take the next nine, where a client's LAN search looks first.
/// Any other port was chosen for a firewall or a monitor, and is kept to.
fn listen_at_or_after(mut address: SocketAddr) -> Result<Port> {
    let first = listen(address);
    if first.is_err() && address.port() == DEFAULT_PORT {
        for port in DEFAULT_PORT + 1..DEFAULT_PORT + 10 {
            address.set_port(port);
            if let Ok(spare) = listen(address) {
                return Ok(spare);
            }
        }
    }
    first
}

fn resolve(server: &Server, host: &str, port: u16, v6: bool) -> Result<SocketAddr> {
    let text = Some(server.cvar(host).to_string()).filter(|text| !text.is_empty()).unwrap_or("0.0.0.0".to_owned());
    let found = (text.as_str(), port).to_socket_addrs().ok().and_then(|mut all| all.find(|it| it.is_ipv6() == v6));
    found.with_context(|| format!("{host} {text:?} is no IPv{} address", if v6 { 6 } else { 4 }))
}

fn port(server: &Server, name: &str, default: u16) -> Result<u16> {
    match server.cvar(name).to_string().trim() {
        "" => Ok(default),
        text => text.parse().ok().with_context(|| format!("{name} {text:?} is no port")),
    }
}

impl Sockets {
    /// Opens what `net_enabled` asks for: 1 for IPv4, plus 2 for IPv6.
    pub fn bind(server: &mut Server) -> Result<Self> {
        let enabled = fragbox_protocol::text::number(server.cvar("net_enabled"));
        // The next port may be meant for another match.
        let open = if server.is_confined() { listen_once_free } else { listen_at_or_after };
        let mut sockets = Self { room: vec![0; ROOM_BYTES], ..Self::default() };
        let mut beside = SocketAddr::from(([0; 4], port(server, "net_port", DEFAULT_PORT)?));
        if enabled & 1 != 0 {
            beside = sockets.v4.insert(open(resolve(server, "net_ip", beside.port(), false)?)?).address;
            server.publish("net_port", &beside.port().to_string());
        }
        let port6 = port(server, "net_port6", beside.port())?;
        if enabled & 2 != 0 && !server.cvar("net_ip6").is_empty() {
            sockets.v6 = Some(open(resolve(server, "net_ip6", port6, true)?)?);
        } else if enabled & 2 != 0 && (beside.ip().is_loopback() || beside.ip().is_unspecified()) {
            // Unless it is named, IPv6 is no more open than IPv4, and a machine without it is no error.
            let host = if beside.ip().is_loopback() { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED };
            match listen((host, port6).into()) {
                Ok(socket) => sockets.v6 = Some(socket),
                Err(error) if sockets.v4.is_none() => bail!(error),
                Err(error) => server.report(Level::Warning, Source::Network, format_args!("No IPv6: {error:#}")),
            }
        }
        for address in sockets.addresses() {
            server.report(Level::Info, Source::Network, format_args!("Listening on {address}"));
        }
        Ok(sockets)
    }

    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.ports().map(|port| port.address)
    }

    fn ports(&self) -> impl Iterator<Item = &Port> {
        self.v4.iter().chain(&self.v6)
    }

    /// Sleeps until the deadline or a request, or until `bell` can be read, which makes it true. It may return sooner.
    pub fn wait(&mut self, bell: BorrowedFd, deadline: Instant) -> bool {
        let deadline = self.ports().filter_map(Port::due).fold(deadline, Instant::min);
        let mut watched = [bell; 3].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let mut count = 1;
        for port in self.ports() {
            watched[count] = PollFd::from_borrowed_fd(port.requests(), PollFlags::IN);
            count += 1;
        }
        _ = poll(&mut watched[..count], deadline.saturating_duration_since(Instant::now()).try_into().ok().as_ref());
        let [rung, v4, v6] = watched.map(|it| !it.revents().is_empty());
        self.asked = v4 || v6;
        rung
    }

    /// Gives the server what has arrived. Call it after each wait, ahead of all else. Its times count from `started`.
    pub fn receive(&mut self, server: &mut Server, started: Instant) {
        for port in self.v4.iter_mut().chain(&mut self.v6) {
            port.receive(&mut self.room, self.asked, |arrived, from, datagram| {
                server.handle_packet(arrived.saturating_duration_since(started), from, datagram)
            });
        }
        // Answers do not wait for a tic that has come due.
        if self.asked {
            self.send(server);
        }
    }

    /// Sends all that the server has queued.
    pub fn send(&self, server: &mut Server) {
        while let Some((to, datagram)) = server.poll_transmit() {
            if let Some(port) = if to.is_ipv4() { &self.v4 } else { &self.v6 } {
                port.send(to, datagram);
            }
        }
    }
}
