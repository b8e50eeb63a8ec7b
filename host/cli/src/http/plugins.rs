//! A match's plugins. All of this needs the token.

use std::sync::Arc;

use anyhow::ensure;
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use fragbox_hosting::ModuleFile;
use fragbox_module::Source;
use fragbox_native::log::{self, Level};
use fragbox_server::{ModuleName, PluginError, PluginOrder, PluginSource};
use serde::{Deserialize, Serialize};

use super::access::Operator;
use super::control::{Answer, ask, ask_for, blocking, origin_of_upload, receive_module};
use super::{Refusal, Site};
use crate::board::PluginStatus;

#[derive(Serialize)]
pub struct List {
    plugins: Arc<Vec<PluginStatus>>,
}

pub async fn list(State(site): State<Arc<Site>>, _: Operator, name: Path<String>) -> Result<Json<List>, Refusal> {
    Ok(Json(List { plugins: site.status(&name)?.seen().plugins }))
}

fn plugin_name(text: String) -> Result<ModuleName, Refusal> {
    text.parse().map_err(|_| Refusal(StatusCode::BAD_REQUEST, PluginError::BadName(text).to_string()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// What the log and the page call its file.
    name: Option<String>,
    #[serde(default)]
    restart: bool,
    #[serde(default)]
    trust: bool,
}

pub async fn upload(
    State(site): State<Arc<Site>>,
    Operator { from, .. }: Operator,
    Path((name, plugin)): Path<(String, String)>,
    Query(upload): Query<Upload>,
    body: Body,
) -> Answer {
    let status = site.status(&name)?;
    let plugin = plugin_name(plugin)?;
    let (bytes, permit) = receive_module(&site, body).await?;
    let origin = origin_of_upload(upload.name.as_deref().unwrap_or(plugin.as_str()));
    let news = format!("HTTP from {from}: plugin load {plugin}, the {origin}");
    let source = blocking(move || Source::from(&bytes[..])).await?;
    let order = PluginOrder {
        source: PluginSource::Upload(ModuleFile { source, origin }),
        name: Some(plugin),
        is_trusted: upload.trust,
        starts_afresh: upload.restart,
    };
    let job = ask_for(status.clone(), move |running| {
        ensure!(
            !(order.is_trusted && running.server.is_confined()),
            "only the host file gives this match's plugins rights"
        );
        Ok(running.server.plugin_job(order))
    });
    let job = job.await?;
    let (prepared, permit) = blocking(move || (job.run(), permit)).await?;
    ask(status, move |running| {
        running.server.report(Level::Info, log::Source::Swap, news);
        drop(permit);
        Ok(running.server.load_plugin(running.now(), prepared)?)
    })
    .await
}

pub async fn roll_back(
    State(site): State<Arc<Site>>,
    Operator { from, .. }: Operator,
    Path((name, plugin)): Path<(String, String)>,
) -> Answer {
    let plugin = plugin_name(plugin)?;
    ask(site.status(&name)?, move |running| {
        let news = format_args!("HTTP from {from}: plugin rollback {plugin}");
        running.server.report(Level::Info, log::Source::Swap, news);
        Ok(running.server.roll_back_plugin(plugin.as_str())?)
    })
    .await
}

pub async fn unload(
    State(site): State<Arc<Site>>,
    Operator { from, .. }: Operator,
    Path((name, plugin)): Path<(String, String)>,
) -> Answer {
    let plugin = plugin_name(plugin)?;
    ask(site.status(&name)?, move |running| {
        running.server.report(Level::Info, log::Source::Swap, format_args!("HTTP from {from}: plugin unload {plugin}"));
        Ok(running.server.unload_plugin(plugin.as_str())?)
    })
    .await
}
