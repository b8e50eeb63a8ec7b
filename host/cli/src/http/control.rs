//! What the token allows: commands, swaps and rollbacks.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use fragbox_hosting::ModuleFile;
use fragbox_module::Source;
use fragbox_native::log::{self, Level};
use fragbox_wasmtime::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::time::timeout;

use super::access::Operator;
use super::{MOST_UPLOADS, Refusal, Site, UPLOAD_BYTES};
use crate::board::Status;
use crate::runner::{Match, Unreachable};
use fragbox_native::terminal::printable;

const LONGEST_COMMAND: usize = 4096;
const LONGEST_NAME: usize = 64;
const BODY_TIME: Duration = Duration::from_secs(120);
const ANSWER_TIME: Duration = Duration::from_secs(60);

#[derive(Serialize)]
pub struct Done {
    output: String,
}

pub type Answer = Result<Json<Done>, Refusal>;

async fn read(body: Body, limit: usize) -> Result<Bytes, Refusal> {
    let too_slow = |_| Refusal(StatusCode::REQUEST_TIMEOUT, format!("the body took over {} s", BODY_TIME.as_secs()));
    let too_long = |_| Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is cut off, or over {limit} bytes"));
    timeout(BODY_TIME, axum::body::to_bytes(body, limit)).await.map_err(too_slow)?.map_err(too_long)
}

/// The permit is to be held until the match has the module, even if the sender hangs up before that.
pub async fn receive_module(site: &Site, body: Body) -> Result<(Bytes, OwnedSemaphorePermit), Refusal> {
    let busy = |_| Refusal(StatusCode::SERVICE_UNAVAILABLE, "other uploads are being compiled; try again".to_owned());
    let stated = body.size_hint().upper().map_or(MAX_FILE_BYTES, |length| length.try_into().unwrap_or(usize::MAX));
    let share = stated.clamp(UPLOAD_BYTES / MOST_UPLOADS, MAX_FILE_BYTES);
    let permit = site.uploads.clone().try_acquire_many_owned(share as u32).map_err(busy)?;
    Ok((read(body, MAX_FILE_BYTES).await?, permit))
}

pub fn origin_of_upload(label: &str) -> Arc<str> {
    let label = label.chars().filter(|it| !it.is_control() && *it != '/');
    format!("uploaded {}", label.take(LONGEST_NAME).collect::<String>()).into()
}

/// Runs slow work off the listener's thread.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| Refusal(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
}

/// Has the match do something between two frames. By the time of the answer, its status shows the result.
pub async fn ask(
    status: Arc<Status>,
    task: impl FnOnce(&mut Match) -> anyhow::Result<String> + Send + 'static,
) -> Answer {
    Ok(Json(Done { output: ask_for(status, task).await? }))
}

pub async fn ask_for<T: Send + 'static>(
    status: Arc<Status>,
    task: impl FnOnce(&mut Match) -> anyhow::Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let refuse = |why| match why {
        Unreachable::Busy => Refusal(StatusCode::SERVICE_UNAVAILABLE, "the match is not keeping up".to_owned()),
        Unreachable::Ended => Refusal(StatusCode::CONFLICT, "the match is not running".to_owned()),
    };
    let (reply, answer) = oneshot::channel();
    let control = status.control().ok_or_else(|| refuse(Unreachable::Ended))?;
    let task = move |running: &mut Match| {
        // Whoever has been told of a failure must not see it happen later.
        if !reply.is_closed() {
            let outcome = task(running);
            status.refresh(running);
            _ = reply.send(outcome);
        }
    };
    control.try_run(task).map_err(refuse)?;
    let answer = timeout(ANSWER_TIME, answer).await.map_err(|_| refuse(Unreachable::Busy))?;
    let output = answer.map_err(|_| refuse(Unreachable::Ended))?;
    output.map_err(|why| Refusal(StatusCode::UNPROCESSABLE_ENTITY, why.to_string()))
}

pub async fn console(
    State(site): State<Arc<Site>>,
    Operator { from, .. }: Operator,
    name: Path<String>,
    body: Body,
) -> Answer {
    let status = site.status(&name)?;
    let line = read(body, LONGEST_COMMAND).await?;
    if line.trim_ascii().contains(&b'\n') {
        return Err(Refusal(StatusCode::BAD_REQUEST, "send one command at a time".to_owned()));
    }
    ask(status, move |running| {
        let output = running.server.run_for(running.now(), &format!("HTTP from {from}"), line.trim_ascii());
        Ok(String::from_utf8_lossy(&printable(&output)).into_owned())
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// What the log and the page call the module.
    name: Option<String>,
    #[serde(default)]
    restart: bool,
}

pub async fn swap(
    State(site): State<Arc<Site>>,
    Operator { from, .. }: Operator,
    name: Path<String>,
    Query(upload): Query<Upload>,
    body: Body,
) -> Answer {
    let status = site.status(&name)?;
    let (bytes, permit) = receive_module(&site, body).await?;
    let origin = origin_of_upload(upload.name.as_deref().unwrap_or("module"));
    let news = format!("HTTP from {from}: swap to the {origin}");
    let compile = move || {
        let source = Source::from(&bytes[..]);
        drop(bytes);
        let module = ModuleFile { source: source.clone(), origin }.compile(&*site.compiler);
        (module, source, permit)
    };
    let (module, source, permit) = blocking(compile).await?;
    ask(status, move |running| {
        running.server.report(Level::Info, log::Source::Swap, news);
        drop(permit);
        Ok(running.server.swap_to_upload(running.now(), module, source, upload.restart)?)
    })
    .await
}

pub async fn roll_back(State(site): State<Arc<Site>>, Operator { from, .. }: Operator, name: Path<String>) -> Answer {
    ask(site.status(&name)?, move |running| {
        running.server.report(Level::Info, log::Source::Swap, format_args!("HTTP from {from}: rollback"));
        Ok(running.server.swap_to_previous(running.now())?)
    })
    .await
}
