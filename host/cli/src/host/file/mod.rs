//! Reading and checking a host file.

mod plugins;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use bstr::ByteSlice;
use fragbox_native::STORE_FILE;
use plugins::{EndpointEntry, Offer, PluginEntry};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::apart::{Clash, Layout};
use super::lineup::{Lineup, Plugin};
use super::spec::{Spec, Start};
use crate::http::{self, TokenFile};
use crate::paths::real;

const VERSION: i64 = 1;
const MOST_BYTES: usize = 4 << 20;
const MOST_MATCHES: usize = 1000;
const MOST_CVARS: usize = 1000;
const LONGEST_NAME: usize = 32;
/// The cvars that have keys of their own.
const KEYS: [(&str, &str); 12] = [
    ("net_ip", "address"),
    ("net_port", "port"),
    ("fs_basepath", "base"),
    ("fs_homepath", "folder"),
    ("fs_game", "mod"),
    ("sv_grant", "rights"),
    ("sv_callBudget", "budgets.call_ms"),
    ("sv_memoryLimit", "budgets.memory_mib"),
    ("sv_diskQuota", "budgets.disk_mib"),
    ("sv_faultQuota", "budgets.faults_mib"),
    ("sv_demoQuota", "budgets.demos_mib"),
    ("sv_logQuota", "budgets.logs_mib"),
];

/// All that a host file asks for.
#[derive(Default)]
pub struct Plan {
    /// With the place of `listen`, as `FILE:LINE`.
    pub http: Option<(http::Settings, String)>,
    pub matches: BTreeMap<String, Spec>,
}

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    folders: Option<Text>,
    http: Option<Http>,
    #[serde(default)]
    defaults: Entry,
    #[serde(default, rename = "match")]
    matches: BTreeMap<Text, Entry>,
    #[serde(default, rename = "endpoint")]
    endpoints: BTreeMap<Text, EndpointEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Http {
    listen: Spanned<SocketAddr>,
    token_file: Option<Text>,
    public_url: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of a match's keys")]
struct Entry {
    port: Option<Spanned<NonZero<u16>>>,
    folder: Option<Text>,
    address: Option<IpAddr>,
    base: Option<Text>,
    #[serde(rename = "mod")]
    mod_folder: Option<Text>,
    game: Option<Text>,
    cfg: Option<Text>,
    map: Option<Text>,
    commands: Option<Vec<String>>,
    rights: Option<Vec<Text>>,
    plugins: Option<Vec<Spanned<PluginEntry>>>,
    restart: Option<bool>,
    budgets: Budgets,
    cvars: BTreeMap<Text, Value>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of budgets")]
struct Budgets {
    call_ms: Option<u16>,
    memory_mib: Option<NonZero<u16>>,
    disk_mib: Option<u16>,
    faults_mib: Option<u16>,
    demos_mib: Option<u16>,
    logs_mib: Option<u16>,
}

struct Source<'a> {
    path: &'a Path,
    /// What its relative paths start from.
    folder: &'a Path,
    bytes: &'a [u8],
}

/// An error starts with `FILE:LINE:`, unless the file cannot be read at all.
pub fn read(path: &Path) -> Result<Plan> {
    let bytes = crate::bounded::read(path, MOST_BYTES)?;
    let bytes = fragbox_storage::text_file(&bytes).map_err(|why| anyhow!("{}:1: {why}", path.display()))?;
    let absolute = std::path::absolute(path)?;
    Source { path, folder: absolute.parent().unwrap_or(&absolute), bytes: &bytes }.plan()
}

fn is_word(text: &str, signs: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || signs.contains(it))
}

/// A match's own text, or else the default. Empty text stands for none, which is how a match does without a default.
fn optional<'a>(own: &'a Option<Text>, default: &'a Option<Text>) -> Option<&'a Text> {
    own.as_ref().or(default.as_ref()).filter(|text| !text.get_ref().is_empty())
}

/// The parser quotes a value that is of the wrong type, and that may be a secret.
fn without_value(message: &str) -> String {
    match message.strip_prefix("invalid type: ").and_then(|rest| rest.rsplit_once(", expected ")) {
        Some((found, wanted)) => {
            format!("invalid type: {}, expected {wanted}", found.split(['"', '`']).next().unwrap_or(found).trim_end())
        }
        None => message.to_owned(),
    }
}

impl Source<'_> {
    fn place(&self, span: Range<usize>) -> String {
        let line = 1 + self.bytes[..span.start.min(self.bytes.len())].find_iter("\n").count();
        format!("{}:{line}", self.path.display())
    }

    fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place(span))
    }

    fn require<T>(&self, holds: bool, at: &Spanned<T>, message: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(at.span(), message)) }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = str::from_utf8(self.bytes);
        let text = text.map_err(|it| self.error(it.valid_up_to()..0, "this is not UTF-8; save the file as that"))?;
        toml::from_str(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let line = text.lines().nth(self.bytes[..span.start.min(text.len())].find_iter("\n").count());
            // These look like the plain ones, so the parser's message alone would be a riddle.
            let has_lookalike = line.is_some_and(|line| line.contains(['\u{a0}', '\u{201c}', '\u{201d}']));
            let hint = if has_lookalike { "; the line has a no-break space or a curly quote" } else { "" };
            self.error(span, format_args!("{}{hint}", without_value(error.message())))
        })
    }

    /// Text that goes between quotes in a console command.
    fn quotable<T>(&self, text: &str, at: &Spanned<T>) -> Result<String> {
        let is_plain = !text.contains(|it: char| it == '"' || it.is_control());
        self.require(is_plain, at, format_args!("{text:?} holds a quote or a control character, as no cvar may"))?;
        Ok(text.to_owned())
    }

    fn path(&self, text: &Text) -> Result<PathBuf> {
        self.require(!text.get_ref().is_empty(), text, "the path is empty")?;
        Ok(self.folder.join(text.get_ref()).components().collect())
    }

    fn plan(&self) -> Result<Plan> {
        let missing = || self.error(0..0, format_args!("a host file starts with: version = {VERSION}"));
        let version = self.parse::<Versioned>()?.version.ok_or_else(missing)?;
        let unknown = format_args!("this fragbox reads version {VERSION} of host files, not {}", version.get_ref());
        self.require(*version.get_ref() == VERSION, &version, unknown)?;
        let file: File = self.parse()?;
        let own = [file.defaults.port.as_ref().map(Spanned::span), file.defaults.folder.as_ref().map(Spanned::span)];
        if let Some(span) = own.into_iter().flatten().next() {
            return Err(self.error(span, "each match needs a port and a folder of its own, so they have no defaults"));
        }
        self.cvars(&file.defaults)?;
        let mut entries: Vec<_> = file.matches.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        if let Some((name, _)) = entries.get(MOST_MATCHES) {
            return Err(self.error(name.span(), format_args!("a host has at most {MOST_MATCHES} matches")));
        }
        let usual_plugins = self.plugins(file.defaults.plugins.as_deref().unwrap_or_default())?;
        let endpoints = self.endpoints(&file)?;
        let specs = entries.into_iter().map(|(name, entry)| {
            let lineup = self.lineup(name.get_ref(), entry, &usual_plugins, &endpoints)?;
            Ok((name, entry, self.spec(name, entry, &file, lineup)?))
        });
        let specs = specs.collect::<Result<Vec<_>>>()?;
        let token_file = file.http.as_ref().and_then(|http| http.token_file.as_ref());
        self.keep_apart(&specs, token_file)?;
        let read =
            |at: &Text| TokenFile::open(&self.path(at)?).map_err(|it| self.error(at.span(), format_args!("{it:#}")));
        let token = token_file.map(read).transpose()?;
        let listen = file.http.as_ref().map(|http| &http.listen);
        Ok(Plan {
            http: listen.map(|listen| (http::Settings { listen: *listen.get_ref(), token }, self.place(listen.span()))),
            matches: specs.into_iter().map(|(name, _, spec)| (name.get_ref().clone(), spec)).collect(),
        })
    }

    fn lineup(&self, name: &str, entry: &Entry, usual_plugins: &[Plugin], endpoints: &[Offer]) -> Result<Lineup> {
        let offered = endpoints.iter().filter(|offer| offer.is_for(name));
        Ok(Lineup {
            plugins: entry.plugins.as_ref().map_or_else(|| Ok(usual_plugins.to_vec()), |own| self.plugins(own))?,
            endpoints: offered.map(|offer| (offer.name.to_owned(), offer.endpoint.clone())).collect(),
        })
    }

    fn spec(&self, name: &Text, entry: &Entry, file: &File, lineup: Lineup) -> Result<Spec> {
        let is_name = is_word(name.get_ref(), "-_") && name.get_ref().len() <= LONGEST_NAME;
        self.require(is_name, name, format_args!("a match's name is up to {LONGEST_NAME} letters, digits, - and _"))?;
        let defaults = &file.defaults;
        let port = entry.port.as_ref().ok_or_else(|| self.error(name.span(), format_args!("{name} needs a port")))?;
        let ip = entry.address.or(defaults.address).unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let path = |text: Option<&Text>| text.map(|text| self.path(text)).transpose();
        let folders = path(file.folders.as_ref())?.unwrap_or_else(|| self.folder.join("matches"));
        let folder = path(entry.folder.as_ref())?.unwrap_or_else(|| folders.join(name.get_ref()));
        self.quotable(&folder.to_string_lossy(), entry.folder.as_ref().unwrap_or(name))?;
        let cfg = optional(&entry.cfg, &defaults.cfg);
        // A module may write over an operator's file of any other kind.
        if let Some(cfg) = cfg {
            self.require(cfg.get_ref().ends_with(".cfg"), cfg, "a cfg's name ends in .cfg")?;
        }
        let start = Start {
            address: SocketAddr::new(ip, port.get_ref().get()),
            base: path(entry.base.as_ref().or(defaults.base.as_ref()))?.unwrap_or_else(|| self.folder.to_owned()),
            folder,
            store: folders.join(".fragbox").join(STORE_FILE),
            cfg: path(cfg)?,
            commands: entry.commands.as_ref().or(defaults.commands.as_ref()).cloned().unwrap_or_default(),
        };
        let game = optional(&entry.game, &defaults.game).map(|game| match game.get_ref().as_str() {
            text if text.starts_with("vm/") || fragbox_native::BUILT_INS.iter().any(|it| it.name == text) => {
                Ok(text.into())
            }
            _ => self.path(game),
        });
        let map = optional(&entry.map, &defaults.map).map(|map| self.quotable(map.get_ref(), map));
        let url = file.http.as_ref().and_then(|http| http.public_url.as_ref()).map(|url| {
            let link = format!("{}/download/{name}", url.get_ref().trim_end_matches('/'));
            let allowed = ("sv_allowDownload".to_owned(), "1".to_owned());
            self.quotable(&link, url).map(|link| [("sv_dlURL".to_owned(), link), allowed])
        });
        // With a value always there, taking the last right away needs no fresh start.
        let implied =
            [("sv_grant".to_owned(), String::new())].into_iter().chain(url.transpose()?.into_iter().flatten());
        let cvars = implied.chain(self.cvars(defaults)?).chain(self.cvars(entry)?);
        Ok(Spec {
            start,
            game: game.transpose()?,
            map: map.transpose()?,
            cvars: cvars.map(|cvar| (cvar.0.to_ascii_lowercase(), cvar)).collect(),
            lineup,
            restart: entry.restart.or(defaults.restart).unwrap_or(false),
        })
    }

    /// An entry's cvars, with those that its other keys stand for.
    fn cvars(&self, entry: &Entry) -> Result<Vec<(String, String)>> {
        let mut cvars = Vec::new();
        let mut names = HashSet::new();
        for (key, value) in &entry.cvars {
            let name = key.get_ref();
            let too_many = format_args!("a table has at most {MOST_CVARS} cvars; a cfg takes more");
            self.require(cvars.len() < MOST_CVARS, key, too_many)?;
            self.require(is_word(name, "_-."), key, format_args!("{name:?} cannot name a cvar"))?;
            let is_new = names.insert(name.to_ascii_lowercase());
            self.require(is_new, key, format_args!("{name} is set twice, since case does not count"))?;
            if let Some((_, own)) = KEYS.iter().find(|(cvar, _)| cvar.eq_ignore_ascii_case(name)) {
                return Err(self.error(key.span(), format_args!("{name} is set by the key {own}, and not as a cvar")));
            }
            let text = match value {
                Value::String(text) => self.quotable(text, key)?,
                Value::Integer(number) => number.to_string(),
                Value::Float(number) => number.to_string(),
                Value::Boolean(is) => u8::from(*is).to_string(),
                _ => return Err(self.error(key.span(), format_args!("{name} must be text, a number, true or false"))),
            };
            cvars.push((name.clone(), text));
        }
        if let Some(folder) = &entry.mod_folder {
            let is_plain = !folder.get_ref().starts_with('.') && !folder.get_ref().contains(['/', '\\', ':']);
            self.require(is_plain, folder, "mod is the plain name of a folder in base; a module's file is game")?;
            cvars.push(("fs_game".to_owned(), self.quotable(folder.get_ref(), folder)?));
        }
        if let Some(rights) = &entry.rights {
            for right in rights {
                let parts = right.get_ref().split_once(':');
                let is_right = match parts {
                    Some(("command" | "cvar" | "endpoint", name)) => is_word(name, "_-."),
                    Some(("file", path)) => is_word(path, "_-./"),
                    _ => right.get_ref() == "shared-store",
                };
                let forms = "a right is written as command:NAME or cvar:NAME, file:PATH, endpoint:NAME or shared-store";
                self.require(is_right, right, forms)?;
            }
            let rights: Vec<&str> = rights.iter().map(|right| right.get_ref().as_str()).collect();
            cvars.push(("sv_grant".to_owned(), rights.join(" ")));
        }
        let Budgets { call_ms, memory_mib, disk_mib, faults_mib, demos_mib, logs_mib } = entry.budgets;
        let amounts = [call_ms, memory_mib.map(NonZero::get), disk_mib, faults_mib, demos_mib, logs_mib];
        let names = KEYS.iter().filter(|(_, key)| key.starts_with("budgets.")).map(|(cvar, _)| (*cvar).to_owned());
        cvars.extend(names.zip(amounts).filter_map(|(name, amount)| Some((name, amount?.to_string()))));
        Ok(cvars)
    }

    fn keep_store_from(&self, name: &Text, spec: &Spec) -> Result<()> {
        let store = real(&spec.start.store);
        let can_read = spec.shared_folders().any(|folder| store.starts_with(real(&folder)));
        self.require(!can_read, name, format_args!("{name} could read {}; change folders", store.display()))
    }

    /// Checks that no two matches share a port, and that none could read what is another's or the host's.
    fn keep_apart(&self, matches: &[(&Text, &Entry, Spec)], token_file: Option<&Text>) -> Result<()> {
        let layout = Layout::of(matches.iter().map(|(_, _, spec)| spec));
        let name = |number: usize| matches[number].0;
        let entry = |number: usize| matches[number].1;
        let folder_key = |number: usize| entry(number).folder.as_ref().unwrap_or(name(number));
        if let Some(reader) = layout.reader_of(self.path) {
            let message = format!("{} could read this file; move one of them", name(reader));
            return Err(self.error(folder_key(reader).span(), message));
        }
        if let Some(at) = token_file
            && let Some(reader) = layout.reader_of(&self.path(at)?)
        {
            return Err(self.error(at.span(), format!("{} could read the token; keep it elsewhere", name(reader))));
        }
        let (span, message) = match layout.clash() {
            None => return matches.iter().try_for_each(|(name, _, spec)| self.keep_store_from(name, spec)),
            Some(Clash::Port { first, second }) => {
                let span = entry(second).port.as_ref().map_or(name(second).span(), Spanned::span);
                (span, format!("{} has port {} already", name(first), matches[second].2.start.address.port()))
            }
            Some(Clash::Folder { reader, owner }) => {
                let span = entry(owner).folder.as_ref().unwrap_or(folder_key(reader)).span();
                let folder = layout.folder_of(owner).display();
                (span, format!("{} could read the files of {} in {folder}", name(reader), name(owner)))
            }
            Some(Clash::Cfg { reader, owner }) => {
                let span = entry(owner).cfg.as_ref().unwrap_or(name(owner)).span();
                let advice = "keep it out of the game folders";
                (span, format!("{} could read the cfg of {}; {advice}", name(reader), name(owner)))
            }
        };
        Err(self.error(span, message))
    }
}
