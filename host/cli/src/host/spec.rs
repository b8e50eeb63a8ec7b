//! What one match is to be, and how a running one is brought into line with that.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use bstr::BString;
use fragbox_hosting::commands::MAX_CFG_BYTES;
use fragbox_server::{Choice, Config};
use fragbox_storage::{cfg_text, open_comment_warning};

use super::lineup::Lineup;
use crate::runner::Match;

/// A change to one of these cvars, or to one that starts so, takes a fresh start.
const READ_AT_START: [&str; 4] = ["com_", "dedicated", "fs_", "net_"];

#[derive(Clone, PartialEq)]
pub struct Spec {
    pub start: Start,
    pub game: Option<PathBuf>,
    pub map: Option<String>,
    /// Name and value, by the name in lower case. Rights and budgets are among them.
    pub cvars: BTreeMap<String, (String, String)>,
    pub lineup: Lineup,
    /// Whether it is started again when it has ended.
    pub restart: bool,
}

/// The part that cannot change while the match runs.
#[derive(Clone, PartialEq)]
pub struct Start {
    pub address: SocketAddr,
    pub base: PathBuf,
    pub folder: PathBuf,
    /// The file of its modules' stores, which is every match's.
    pub store: PathBuf,
    pub cfg: Option<PathBuf>,
    pub commands: Vec<String>,
}

fn set(name: &str, value: impl AsRef<[u8]>) -> BString {
    [b"set ", name.as_bytes(), b" \"", value.as_ref(), b"\""].concat().into()
}

fn read_cfg(path: &Path) -> Result<BString> {
    let text = cfg_text(&crate::bounded::read(path, MAX_CFG_BYTES)?);
    let text = text.map_err(|why| anyhow!("can't run {}: {why}", path.display()))?;
    // The comment would hide the match's map and commands too, since they are queued behind it.
    match open_comment_warning(path.display(), &text) {
        Some(warning) => Err(anyhow!(warning)),
        None => Ok(text.into()),
    }
}

impl Spec {
    fn choice(&self) -> Choice {
        self.game.clone().map_or(Choice::Search, Choice::Named)
    }

    /// The game folders that it shares with others.
    pub fn shared_folders(&self) -> impl Iterator<Item = PathBuf> {
        let value = |name| self.cvars.get(name).map(|(_, value)| value.as_str()).filter(|value| !value.is_empty());
        let games = [value("fs_game"), value("fs_basegame"), value("com_basegame").or(Some("baseq3"))];
        games.into_iter().flatten().map(|game| self.start.base.join(game))
    }

    /// Makes the match's folder, and reads its cfg.
    pub fn config(&self, machine: Config) -> Result<Config> {
        let Start { address, base, folder, cfg, commands: extra, store: _ } = &self.start;
        std::fs::create_dir_all(folder).with_context(|| format!("can't make {}", folder.display()))?;
        let cfg = cfg.as_deref().map(read_cfg).transpose()?;
        let mut commands = vec![
            set("fs_homepath", folder.as_os_str().as_encoded_bytes()),
            set(if address.is_ipv4() { "net_ip" } else { "net_ip6" }, address.ip().to_string()),
            set("net_port", address.port().to_string()),
        ];
        if address.is_ipv6() {
            commands.push(set("net_enabled", "2"));
        }
        commands.extend(self.cvars.values().map(|(name, value)| set(name, value)));
        // As a script, a `set` among the commands keeps its place.
        let lines = self.map.iter().map(|map| format!("map \"{map}\"")).chain(extra.iter().cloned());
        let scripts = cfg.into_iter().chain(lines.map(BString::from)).collect();
        // Were settings kept, a cvar would outlive its line in the file.
        let machine = Config { confined: true, keeps_settings: false, ..machine };
        Ok(Config { commands, scripts, game: self.choice(), base_path: base.clone(), ..machine })
    }

    /// A task that brings a running match into line with `new`, and keeps its players. `None` if it has to start anew.
    pub fn adjustment(&self, new: &Self) -> Option<impl FnOnce(&mut Match) + Send + use<>> {
        let changed = || new.cvars.iter().filter(|&(key, cvar)| self.cvars.get(key) != Some(cvar));
        // What a cvar would be without its line depends on all that has run since the start.
        if self.start != new.start
            || self.cvars.keys().any(|key| !new.cvars.contains_key(key))
            || changed().any(|(key, _)| READ_AT_START.iter().any(|start| key.starts_with(start)))
        {
            return None;
        }
        let cvars: Vec<_> = changed().map(|(_, cvar)| cvar.clone()).collect();
        let game = (self.game != new.game).then(|| new.choice());
        let map = if self.map == new.map { None } else { new.map.clone() };
        let lineups = (self.lineup != new.lineup).then(|| [self.lineup.clone(), new.lineup.clone()]);
        Some(move |running: &mut Match| {
            for (name, value) in &cvars {
                running.server.set_from_above(name, value);
            }
            // Asked for ahead of the map, the swap does not need the old module's state to fit.
            if let Some(game) = game {
                running.server.choose_module(game);
            }
            if let Some([old, new]) = lineups {
                new.take_over_from(&old, running);
            }
            if let Some(map) = map {
                running.server.run_for(running.now(), "The host file", format!("map \"{map}\"").as_bytes());
            }
        })
    }
}
