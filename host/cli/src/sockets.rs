//! The UDP sockets of one match.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, bail};
use fragbox_protocol::DEFAULT_PORT;
use fragbox_server::Server;
use socket2::{Domain, Socket, Type};
use tokio::net::UdpSocket;

use crate::terminal::show;

/// Room for every client's packets to wait through a map load.
const BUFFER_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Sockets {
    v4: Option<UdpSocket>,
    v6: Option<UdpSocket>,
}

fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    socket.set_nonblocking(true)?;
    socket.set_recv_buffer_size(BUFFER_BYTES)?;
    socket.set_send_buffer_size(BUFFER_BYTES)?;
    socket.bind(&address.into())?;
    UdpSocket::from_std(socket.into())
}

fn listen(address: SocketAddr) -> Result<UdpSocket> {
    open(address).with_context(|| format!("can't listen on {address} (net_ip and net_port choose where)"))
}

fn resolve(server: &Server, host: &str, port: u16, v6: bool) -> Result<SocketAddr> {
    let text = server.cvar(host).to_string();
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
    pub fn bind(server: &Server) -> Result<Self> {
        let enabled = fragbox_protocol::text::number(server.cvar("net_enabled"));
        let mut sockets = Self::default();
        let mut beside = SocketAddr::from(([0; 4], port(server, "net_port", DEFAULT_PORT)?));
        if enabled & 1 != 0 {
            beside = sockets.v4.insert(listen(resolve(server, "net_ip", beside.port(), false)?)?).local_addr()?;
        }
        let port6 = port(server, "net_port6", beside.port())?;
        if enabled & 2 != 0 && !server.cvar("net_ip6").is_empty() {
            sockets.v6 = Some(listen(resolve(server, "net_ip6", port6, true)?)?);
        } else if enabled & 2 != 0 && (beside.ip().is_loopback() || beside.ip().is_unspecified()) {
            // Unless it is named, IPv6 is no more open than IPv4, and a machine without it is no error.
            let host = if beside.ip().is_loopback() { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED };
            match listen((host, port6).into()) {
                Ok(socket) => sockets.v6 = Some(socket),
                Err(error) if sockets.v4.is_none() => bail!(error),
                Err(error) => show(format!("No IPv6: {error:#}\n").as_bytes()),
            }
        }
        Ok(sockets)
    }

    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.all().filter_map(|socket| socket.local_addr().ok())
    }

    pub fn all(&self) -> impl Iterator<Item = &UdpSocket> {
        self.v4.iter().chain(&self.v6)
    }

    /// Waits until one of them may have a datagram.
    pub async fn readable(&self) {
        std::future::poll_fn(|context| match self.all().any(|socket| socket.poll_recv_ready(context).is_ready()) {
            true => std::task::Poll::Ready(()),
            false => std::task::Poll::Pending,
        })
        .await;
    }

    /// A datagram that cannot go is lost like any other.
    pub fn send(&self, to: SocketAddr, datagram: &[u8]) {
        if let Some(socket) = if to.is_ipv4() { &self.v4 } else { &self.v6 } {
            // Not through tokio, which would refuse until its reactor has seen the socket writable.
            _ = socket2::SockRef::from(socket).send_to(datagram, &to.into());
        }
    }
}
