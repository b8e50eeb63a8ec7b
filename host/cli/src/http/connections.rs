//! Accepting connections, within limits on their number and their slowness.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use axum::{Extension, Router};
use fragbox_server::limiter::owner;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

const MOST_CONNECTIONS: usize = 512;
const MOST_FROM_ONE_ADDRESS: usize = 64;
/// For a request's head to arrive, which is also how long a connection may be idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// The longest head, and about the most of a reply that is held for a slow reader.
const BUFFER_BYTES: usize = 32 << 10;

/// Who sent a request.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub async fn accept(listener: TcpListener, router: Router) {
    let mut open: Vec<(IpAddr, JoinHandle<()>)> = Vec::new();
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            // The process may be out of descriptors for now.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        let owner = owner(from.ip());
        // Strangers cannot lock out this machine's own health checks and operator.
        let is_local =
            [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].contains(&from.ip().to_canonical());
        if (is_local || open.len() < MOST_CONNECTIONS)
            && open.iter().filter(|it| it.0 == owner).count() < MOST_FROM_ONE_ADDRESS
        {
            open.push((owner, tokio::spawn(serve(stream, router.clone().layer(Extension(Peer(from.ip())))))));
        }
    }
}

async fn serve(stream: TcpStream, router: Router) {
    _ = stream.set_nodelay(true);
    // The kernel ends a connection whose reader has taken nothing for this long.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(Duration::from_secs(30)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(BUFFER_BYTES);
    _ = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).await;
}
