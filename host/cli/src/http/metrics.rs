//! The board, for Prometheus.

use std::fmt;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use fragbox_server::{Budget, Budgets};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::TypedMetric;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use super::access::Visitor;
use super::{Refusal, Site};
use crate::board::{PluginStatus, Seen, Status};

/// Each match's name, its health, and the rest.
struct Scrape(Vec<(String, bool, Seen)>);

/// A sample's labels besides `match`. Their values are the host's own words, since the encoder escapes nothing.
type Labels = Vec<(&'static str, String)>;

impl fmt::Debug for Scrape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Scrape")
    }
}

fn gauge(value: u64) -> ConstGauge<i64> {
    ConstGauge::new(value as i64)
}

fn plain<M>(metric: M) -> Vec<(Labels, M)> {
    vec![(Vec::new(), metric)]
}

fn ratios(budgets: &Budgets) -> Vec<(Labels, ConstGauge<f64>)> {
    let sample = |budget: &Budget| {
        let ratio = budget.peak as f64 / budget.limit.filter(|&limit| limit > 0)? as f64;
        Some((vec![("resource", budget.resource.replace(' ', "_"))], ConstGauge::new(ratio)))
    };
    budgets.budgets.iter().filter_map(sample).collect()
}

/// Each plugin's samples, under its name.
fn by_plugin<M>(seen: &Seen, samples: impl Fn(&PluginStatus) -> Vec<(Labels, M)>) -> Vec<(Labels, M)> {
    let mut all = Vec::new();
    for plugin in seen.plugins.iter() {
        for (mut labels, metric) in samples(plugin) {
            labels.insert(0, ("plugin", plugin.overview.name.clone()));
            all.push((labels, metric));
        }
    }
    all
}

impl Scrape {
    fn family<M: EncodeMetric + TypedMetric>(
        &self,
        encoder: &mut DescriptorEncoder,
        name: &str,
        help: &str,
        samples: impl Fn(bool, &Seen) -> Vec<(Labels, M)>,
    ) -> fmt::Result {
        let name = format!("fragbox_{name}");
        let mut family = encoder.encode_descriptor(&name, help, None, M::TYPE)?;
        for (name, is_healthy, seen) in &self.0 {
            for (mut labels, metric) in samples(*is_healthy, seen) {
                labels.insert(0, ("match", name.clone()));
                metric.encode(family.encode_family(&labels)?)?;
            }
        }
        Ok(())
    }
}

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let to = &mut encoder;
        self.family(to, "healthy", "Whether the match is up and playable", |is, _| plain(gauge(is.into())))?;
        self.family(to, "frame_seconds", "Real time from waking for a frame to its last packet", |_, seen| {
            plain(seen.frames.durations.clone())
        })?;
        self.family(to, "missed_frames", "Frames that began after the next was due", |_, seen| {
            plain(ConstCounter::new(seen.frames.missed))
        })?;
        self.family(to, "cpu_seconds", "CPU time of the match's thread", |_, seen| {
            plain(ConstCounter::new(seen.cpu_time.as_secs_f64()))
        })?;
        self.family(to, "players", "Connected clients", |_, seen| {
            let count = |bot| seen.overview.players.iter().filter(|player| player.bot == bot).count() as u64;
            [("human", false), ("bot", true)].map(|(kind, bot)| (vec![("kind", kind.into())], gauge(count(bot)))).into()
        })?;
        self.family(to, "slots", "Room for clients", |_, seen| plain(gauge(seen.overview.slots as u64)))?;
        self.family(to, "faults", "Calls into the module that faulted", |_, seen| {
            plain(ConstCounter::new(seen.overview.faults))
        })?;
        self.family(to, "refusals", "What the sandbox has refused since the module started", |_, seen| {
            plain(ConstCounter::new(seen.budgets.refusals))
        })?;
        self.family(to, "budget_ratio", "The most used of a budget since the module started", |_, seen| {
            ratios(&seen.budgets)
        })?;
        self.family(to, "module", "The module that is running", |_, seen| {
            seen.overview.module.iter().map(|module| (vec![("hash", module.hash.to_string())], gauge(1))).collect()
        })?;
        self.family(to, "plugin", "The plugins that are loaded", |_, seen| {
            by_plugin(seen, |plugin| vec![(vec![("hash", plugin.overview.module.hash.to_string())], gauge(1))])
        })?;
        self.family(to, "plugin_calls", "Calls into a plugin since it was loaded or swapped", |_, seen| {
            by_plugin(seen, |plugin| plain(ConstCounter::new(plugin.overview.calls)))
        })?;
        self.family(to, "plugin_faults", "The faults that a plugin has answered for", |_, seen| {
            by_plugin(seen, |plugin| plain(ConstCounter::new(plugin.overview.faults)))
        })?;
        self.family(to, "plugin_refusals", "What the sandbox has refused a plugin", |_, seen| {
            by_plugin(seen, |plugin| plain(ConstCounter::new(plugin.budgets.refusals)))
        })?;
        self.family(to, "plugin_budget_ratio", "The most that a plugin has used of a budget", |_, seen| {
            by_plugin(seen, |plugin| ratios(&plugin.budgets))
        })
    }
}

/// A wrong token counts as none, since a scraper's may be meant for a proxy.
pub async fn scrape(
    State(site): State<Arc<Site>>,
    visitor: Result<Visitor, Refusal>,
) -> Result<impl IntoResponse, Refusal> {
    let is_operator = matches!(visitor, Ok(Visitor(Some(_))));
    let shown = |status: &Arc<Status>| {
        let mut seen = status.seen();
        if !is_operator {
            seen.plugins = Arc::default();
        }
        (status.name.clone(), status.is_healthy(), seen)
    };
    let matches = site.board.statuses().iter().map(shown).collect();
    let mut registry = Registry::default();
    let mut page = String::new();
    registry.register_collector(Box::new(Scrape(matches)));
    text::encode(&mut page, &registry).map_err(|it| Refusal(StatusCode::INTERNAL_SERVER_ERROR, it.to_string()))?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], page))
}
