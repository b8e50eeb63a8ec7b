//! A host file's plugins and endpoints.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::num::NonZero;
use std::time::Duration;

use anyhow::Result;
use fragbox_module::MAX_MODULE_BYTES;
use fragbox_server::{BadEndpoint, Endpoint, MAX_ENDPOINTS, ModuleName, PluginError, Terms, plugin_name};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use toml::Spanned;

use super::{File, Source, Text};
use crate::host::lineup::Plugin;

const MOST_PLUGINS: usize = 62;
const LONGEST_CALL_MS: u16 = 10_000;
const MOST_MIB: u16 = 4095;

/// One of `plugins`.
pub enum PluginEntry {
    NameOrFile(String),
    Table(Box<PluginTable>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PluginTable {
    name: Option<String>,
    file: Option<String>,
    trust: bool,
    grant: Vec<Text>,
    revoke: Vec<Text>,
    budgets: Budgets,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of budgets")]
struct Budgets {
    call_ms: Option<Spanned<NonZero<u16>>>,
    memory_mib: Option<Spanned<NonZero<u16>>>,
    store_mib: Option<Spanned<NonZero<u16>>>,
}

/// An untagged enum would lose the cause and the line of an error in the table.
impl<'de> Deserialize<'de> for PluginEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrTable;
        impl<'de> Visitor<'de> for TextOrTable {
            type Value = PluginEntry;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a plugin's name, its file, or a table")
            }

            fn visit_str<E>(self, text: &str) -> Result<PluginEntry, E> {
                Ok(PluginEntry::NameOrFile(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<PluginEntry, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(table)).map(PluginEntry::Table)
            }
        }
        deserializer.deserialize_any(TextOrTable)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with url, and perhaps headers and matches")]
pub struct EndpointEntry {
    url: Text,
    #[serde(default)]
    headers: BTreeMap<Text, String>,
    matches: Option<Vec<Text>>,
}

/// An endpoint, and who may use it.
pub struct Offer<'a> {
    pub name: &'a str,
    pub endpoint: Endpoint,
    /// `None` for all of them.
    matches: Option<HashSet<&'a str>>,
}

impl Offer<'_> {
    pub fn is_for(&self, name: &str) -> bool {
        self.matches.as_ref().is_none_or(|matches| matches.contains(name))
    }
}

impl Source<'_> {
    pub(super) fn plugins(&self, entries: &[Spanned<PluginEntry>]) -> Result<Vec<Plugin>> {
        let mut plugins: Vec<Plugin> = Vec::new();
        for entry in entries {
            self.require(
                plugins.len() < MOST_PLUGINS,
                entry,
                format_args!("a match has room for {MOST_PLUGINS} plugins"),
            )?;
            let plugin = match entry.get_ref() {
                PluginEntry::NameOrFile(text) if text.contains(['.', '/']) => {
                    self.plugin(&PluginTable { file: Some(text.clone()), ..PluginTable::default() }, entry)
                }
                PluginEntry::NameOrFile(text) => {
                    self.plugin(&PluginTable { name: Some(text.clone()), ..PluginTable::default() }, entry)
                }
                PluginEntry::Table(table) => self.plugin(table, entry),
            }?;
            let is_new = plugins.iter().all(|other| other.name != plugin.name);
            self.require(is_new, entry, format_args!("the plugin {} is listed twice", plugin.name))?;
            plugins.push(plugin);
        }
        Ok(plugins)
    }

    /// `trust` becomes the rights that the file asks for now. So nothing that takes the plugin's place can ask for more.
    fn plugin(&self, table: &PluginTable, at: &Spanned<PluginEntry>) -> Result<Plugin> {
        let refusal = |cause: PluginError| self.error(at.span(), cause);
        let given = table.name.as_ref().map(|name| name.parse().map_err(|_| PluginError::BadName(name.clone())));
        let given: Option<ModuleName> = given.transpose().map_err(refusal)?;
        let mut terms = Terms::default();
        let (name, file) = match (given, &table.file) {
            (None, None) => return Err(self.error(at.span(), "a plugin needs a name or a file")),
            (Some(name), None) => {
                self.require(!table.trust, at, "trust needs a file; a plugin that ships has its rights without")?;
                (name, None)
            }
            (_, Some(file)) => {
                let path = self.path(&Text::new(at.span(), file.clone()))?;
                let code = crate::bounded::read(&path, MAX_MODULE_BYTES);
                let code = code.map_err(|cause| self.error(at.span(), format_args!("{cause:#}")))?;
                let info = fragbox_wasmtime::inspect(&code).info;
                let manifest = info.manifest.unwrap_or_default();
                if table.trust {
                    for right in &manifest.rights {
                        // What is no right gives nothing, and the match's log says so.
                        _ = terms.grant(right);
                    }
                }
                let stem = path.file_stem().map(|stem| stem.to_string_lossy());
                let name = given.map_or_else(|| plugin_name(&manifest.name, stem.as_deref()), Ok).map_err(refusal)?;
                (name, Some((path, info.hash)))
            }
        };
        for right in &table.grant {
            terms.grant(right.get_ref()).map_err(|cause| self.error(right.span(), cause))?;
        }
        for right in &table.revoke {
            terms.revoke(right.get_ref()).map_err(|cause| self.error(right.span(), cause))?;
        }
        let Budgets { call_ms, memory_mib, store_mib } = &table.budgets;
        if let Some(milliseconds) = self.amount(call_ms, LONGEST_CALL_MS)? {
            terms.limits.call_budget = Some(Duration::from_millis(milliseconds));
        }
        if let Some(mib) = self.amount(memory_mib, MOST_MIB)? {
            terms.limits.memory_limit = (mib << 20) as usize;
        }
        if let Some(mib) = self.amount(store_mib, MOST_MIB)? {
            terms.limits.disk_quota = mib << 20;
        }
        Ok(Plugin { name, file, terms })
    }

    fn amount(&self, budget: &Option<Spanned<NonZero<u16>>>, most: u16) -> Result<Option<u64>> {
        let Some(budget) = budget else { return Ok(None) };
        let amount = budget.get_ref().get();
        self.require(amount <= most, budget, format_args!("this budget is from 1 to {most}"))?;
        Ok(Some(amount.into()))
    }

    pub(super) fn endpoints<'a>(&self, file: &'a File) -> Result<Vec<Offer<'a>>> {
        let known: HashSet<&str> = file.matches.keys().map(|name| name.get_ref().as_str()).collect();
        let mut offers = Vec::new();
        for (name, EndpointEntry { url, headers, matches }) in &file.endpoints {
            self.require(name.get_ref().parse::<ModuleName>().is_ok(), name, BadEndpoint::Name)?;
            self.require(
                offers.len() < MAX_ENDPOINTS,
                name,
                format_args!("a file has at most {MAX_ENDPOINTS} endpoints"),
            )?;
            let with =
                |headers, at: &Text| Endpoint::new(url.get_ref(), headers).map_err(|why| self.error(at.span(), why));
            let pair = |(name, value): (&Text, &String)| (name.get_ref().clone(), value.trim().to_owned());
            // One at a time first, so that an error has its line.
            with(Vec::new(), url)?;
            for header in headers {
                with(vec![pair(header)], header.0)?;
            }
            for user in matches.iter().flatten() {
                self.require(
                    known.contains(user.get_ref().as_str()),
                    user,
                    format_args!("there is no match {:?}", user.get_ref()),
                )?;
            }
            offers.push(Offer {
                name: name.get_ref(),
                endpoint: with(headers.iter().map(pair).collect(), url)?,
                matches: matches.as_ref().map(|names| names.iter().map(|name| name.get_ref().as_str()).collect()),
            });
        }
        Ok(offers)
    }
}
