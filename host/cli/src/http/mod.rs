//! The HTTP listener. It has one thread, reads only the [`Board`], and reaches a match only through its queue of tasks.

mod access;
mod connections;
mod control;
mod metrics;
mod plugins;
mod views;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use access::Gate;
pub use access::TokenFile;
use anyhow::{Context, Result};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use fragbox_module::Compiler;
use tokio::sync::{Semaphore, oneshot};

use crate::board::{Board, Status};

/// How long the last replies and events get to leave.
const LINGER: Duration = Duration::from_millis(100);
const MOST_STREAMS: usize = 32;
/// For the modules that are being received or compiled, or wait for their matches.
const UPLOAD_BYTES: usize = 2 * fragbox_wasmtime::MAX_FILE_BYTES;
const MOST_UPLOADS: usize = 16;
/// For reading files, and for waiting on compilers.
const MOST_BLOCKING_THREADS: usize = MOST_UPLOADS + 2;
/// Players' and modules' text is only ever set as text, and this is the second line of defence.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const PAGE: [(&str, &str, &str); 4] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page.js", "text/javascript; charset=utf-8", include_str!("page/page.js")),
    ("/page.css", "text/css; charset=utf-8", include_str!("page/page.css")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
];

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub listen: SocketAddr,
    /// Without one, nothing can be changed and no log can be read.
    pub token: Option<TokenFile>,
}

/// It listens until it is dropped.
pub struct Listener {
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// What the handlers share.
struct Site {
    board: Arc<Board>,
    compiler: Arc<dyn Compiler>,
    gate: Gate,
    streams: Arc<Semaphore>,
    /// A permit for each of [`UPLOAD_BYTES`].
    uploads: Arc<Semaphore>,
}

/// An answer other than success. Its body is `{"error": ...}`.
struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = (self.0 == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.0, challenge, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}

impl Site {
    fn status(&self, name: &str) -> Result<Arc<Status>, Refusal> {
        self.board.status(name).ok_or_else(|| Refusal(StatusCode::NOT_FOUND, format!("there is no match {name:?}")))
    }
}

fn router(site: Site) -> Router {
    let mut router = Router::new()
        .route("/health", get(views::health))
        .route("/health/{name}", get(views::health_of_one))
        .route("/metrics", get(metrics::scrape))
        .route("/download/{name}/{game}/{file}", get(views::download))
        .route("/api/events", get(views::events))
        .route("/api/matches", get(views::list))
        .route("/api/matches/{name}", get(views::one))
        .route("/api/matches/{name}/console", post(control::console))
        .route("/api/matches/{name}/swap", post(control::swap))
        .route("/api/matches/{name}/rollback", post(control::roll_back))
        .route("/api/matches/{name}/plugins", get(plugins::list))
        .route("/api/matches/{name}/plugins/{plugin}", post(plugins::upload).delete(plugins::unload))
        .route("/api/matches/{name}/plugins/{plugin}/rollback", post(plugins::roll_back));
    for (path, kind, text) in PAGE {
        router = router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
    }
    let guard = async |mut response: Response| {
        let headers = [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    };
    router.layer(axum::middleware::map_response(guard)).with_state(Arc::new(site))
}

impl Listener {
    pub fn start(settings: &Settings, board: Arc<Board>, compiler: Arc<dyn Compiler>) -> Result<Self> {
        let socket = TcpListener::bind(settings.listen);
        let socket = socket.with_context(|| format!("can't listen for HTTP on {}", settings.listen))?;
        socket.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_io().enable_time().max_blocking_threads(MOST_BLOCKING_THREADS).build()?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
        let address = socket.local_addr()?;
        let [streams, uploads] = [MOST_STREAMS, UPLOAD_BYTES].map(|most| Arc::new(Semaphore::new(most)));
        let router = router(Site { board, compiler, gate: Gate::new(settings.token.clone()), streams, uploads });
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("http".to_owned()).spawn(move || {
            runtime.spawn(connections::accept(socket, router));
            runtime.block_on(async {
                _ = stopped.await;
                tokio::time::sleep(LINGER).await;
            });
            runtime.shutdown_background();
        })?;
        Ok(Self { address, running: Some((stop, thread)) })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
