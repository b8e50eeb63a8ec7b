//! What can be read: health, the matches, their events and their pk3s.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use fragbox_server::{Budgets, Overview};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::io::ReaderStream;

use super::access::Visitor;
use super::{Refusal, Site};
use crate::board::{self, Fault, Interest, PluginStatus, Second, Seen, Status, Subscription};

/// How much of each match's history the list has.
const SECONDS_IN_LIST: usize = 30;
const CHUNK_BYTES: usize = 64 << 10;

fn verdict(is_healthy: bool) -> StatusCode {
    if is_healthy { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }
}

/// One match's trouble is no reason to restart the process under all the others.
pub async fn health(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let statuses = site.board.statuses();
    let unhealthy: Vec<&str> =
        statuses.iter().filter(|status| !status.is_healthy()).map(|status| &*status.name).collect();
    let healthy = statuses.len() - unhealthy.len();
    (verdict(healthy > 0 || statuses.is_empty()), Json(json!({ "healthy": healthy, "unhealthy": unhealthy })))
}

pub async fn health_of_one(State(site): State<Arc<Site>>, name: Path<String>) -> Result<impl IntoResponse, Refusal> {
    let status = site.status(&name)?;
    Ok((verdict(status.is_healthy()), Json(json!({ "state": status.state() }))))
}

#[derive(Serialize)]
pub struct Summary {
    name: String,
    state: board::State,
    healthy: bool,
    addresses: Vec<String>,
    #[serde(flatten)]
    overview: Arc<Overview>,
    uptime_s: u64,
    frames: u64,
    missed_frames: u64,
    seconds: Vec<Second>,
}

impl Summary {
    fn of(status: &Status, seen: &Seen, visitor: &Visitor, most_seconds: usize) -> Self {
        let seconds = &seen.frames.seconds;
        Self {
            name: status.name.clone(),
            state: seen.state,
            healthy: status.is_healthy(),
            addresses: seen.addresses.iter().map(ToString::to_string).collect(),
            overview: if visitor.0.is_some() { seen.overview.clone() } else { seen.overview.clone().for_strangers() },
            uptime_s: seen.uptime.as_secs(),
            frames: seen.frames.run,
            missed_frames: seen.frames.missed,
            seconds: seconds.range(seconds.len().saturating_sub(most_seconds)..).copied().collect(),
        }
    }
}

#[derive(Serialize)]
pub struct List {
    version: &'static str,
    has_token: bool,
    matches: Vec<Summary>,
}

pub async fn list(State(site): State<Arc<Site>>, visitor: Visitor) -> Json<List> {
    let summary = |status: &Arc<Status>| Summary::of(status, &status.seen(), &visitor, SECONDS_IN_LIST);
    let matches = site.board.statuses().iter().map(summary).collect();
    Json(List { version: env!("CARGO_PKG_VERSION"), has_token: site.gate.has_token(), matches })
}

#[derive(Serialize)]
pub struct Detail {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    budgets: Arc<Budgets>,
    plugins: Option<Arc<Vec<PluginStatus>>>,
    recent_faults: Vec<Fault>,
    failure: Option<String>,
    log: Option<Vec<Arc<str>>>,
}

/// The log, faults' messages and causes of failure may hold addresses, paths and passwords, so they need the token.
pub async fn one(State(site): State<Arc<Site>>, visitor: Visitor, name: Path<String>) -> Result<Json<Detail>, Refusal> {
    let status = site.status(&name)?;
    let is_operator = visitor.0.is_some();
    let seen = status.seen();
    let shown = |fault: Fault| if is_operator { fault } else { fault.for_strangers() };
    Ok(Json(Detail {
        summary: Summary::of(&status, &seen, &visitor, usize::MAX),
        budgets: seen.budgets,
        plugins: is_operator.then_some(seen.plugins),
        recent_faults: seen.faults.into_iter().map(shown).collect(),
        failure: if is_operator { seen.failure } else { None },
        log: is_operator.then(|| status.log()),
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    #[serde(rename = "match")]
    only: Option<String>,
}

struct Stream {
    site: Arc<Site>,
    visitor: Visitor,
    subscription: Subscription,
    _place: OwnedSemaphorePermit,
}

impl Stream {
    /// `None` once the token that opened it has been replaced.
    async fn next(&mut self) -> Option<Bytes> {
        let lines = self.subscription.next().await;
        self.visitor.0.as_ref().is_none_or(|operator| self.site.gate.still_admits(operator)).then_some(lines)
    }
}

pub async fn events(
    State(site): State<Arc<Site>>,
    visitor: Visitor,
    Query(Filter { only }): Query<Filter>,
) -> Result<impl IntoResponse, Refusal> {
    if let Some(name) = &only {
        site.status(name)?;
    }
    // Strangers cannot take the operator's places.
    let is_operator = visitor.0.is_some();
    let has_room = is_operator || site.streams.available_permits() > super::MOST_STREAMS / 2;
    let place = if has_room { site.streams.clone().try_acquire_owned().ok() } else { None };
    let place = place.ok_or_else(|| Refusal(StatusCode::SERVICE_UNAVAILABLE, "too many streams are open".into()))?;
    let subscription = site.board.subscribe(Interest { only, has_token: is_operator });
    let stream = Stream { site, visitor, subscription, _place: place };
    let lines = futures_util::stream::unfold(stream, |mut stream| async move {
        Some((Ok::<_, Infallible>(stream.next().await?), stream))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

/// The name only chooses among the match's offers, and never becomes a path.
pub async fn download(
    State(site): State<Arc<Site>>,
    Path((name, game, file)): Path<(String, String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let missing = || Refusal(StatusCode::NOT_FOUND, "this match offers no such pk3".to_owned());
    let mut offers = site.status(&name)?.downloads().into_iter();
    let pak = offers
        .find(|pak| {
            pak.game().eq_ignore_ascii_case(&game) && file.eq_ignore_ascii_case(&format!("{}.pk3", pak.listed_name()))
        })
        .ok_or_else(missing)?;
    if let Some(bytes) = pak.built_in_bytes() {
        return Ok(([(header::CONTENT_TYPE, "application/zip")], bytes.to_vec()).into_response());
    }
    let file = tokio::fs::File::open(pak.path()).await.map_err(|_| missing())?;
    let length = file.metadata().await.map_err(|_| missing())?.len();
    let headers = [(header::CONTENT_TYPE, "application/zip".to_owned()), (header::CONTENT_LENGTH, length.to_string())];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file.take(length), CHUNK_BYTES))).into_response())
}
