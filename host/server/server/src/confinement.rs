//! A match among others, whose own console is trusted with nothing beyond it.

use std::path::{Path, PathBuf};

use fragbox_abi::CvarFlags;
use fragbox_console::{Cvars, Guard, Provenance};
use fragbox_protocol::Words;

use crate::Server;
use crate::settings::publish;
use crate::swap::Asker;

/// What it may read, do and use. Where it listens is fixed too.
const FIXED: [&str; 8] = [
    "fs_game",
    "sv_grant",
    "sv_callBudget",
    "sv_memoryLimit",
    "sv_diskQuota",
    "sv_logQuota",
    "sv_faultQuota",
    "sv_demoQuota",
];

/// A module may set these in a match that has the machine to itself. Here they share out the network.
pub(crate) const BANDWIDTH: [&str; 3] = ["sv_minRate", "sv_maxRate", "sv_allowDownload"];

pub(crate) fn fix_limits(cvars: &mut Cvars) {
    for handle in cvars.handles() {
        if BANDWIDTH.iter().any(|name| cvars[handle].name == *name) {
            cvars.edit(handle, |cvar| cvar.guard = Guard::Locked);
        }
        if FIXED.iter().any(|name| cvars[handle].name == *name) || cvars[handle].name.starts_with(b"net_") {
            cvars.edit(handle, |cvar| cvar.flags |= CvarFlags::INIT);
        }
    }
}

impl Server {
    /// As [`crate::Config::confined`] says.
    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// Sets a cvar for whoever runs the match, even one that [`crate::Config::confined`] keeps from its console.
    pub fn set_from_above(&mut self, name: &str, value: &str) {
        match FIXED.contains(&name) {
            true => publish(&mut self.game.state.cvars, name, value),
            false => self.execute(&Words::new(format!("set {name} \"{value}\"")), Provenance::OPERATOR, Asker::Console),
        }
    }

    /// The folders whose files modules can read.
    pub fn game_folders(&self) -> Vec<PathBuf> {
        let roots = self.game.outside.disk.content.roots();
        roots.games.iter().flat_map(|game| roots.folders().into_iter().map(move |root| root.join(game))).collect()
    }

    /// Whether the console may not swap to this. A file on disk could be another match's.
    pub(crate) fn is_out_of_reach(&self, module: &Path) -> bool {
        self.is_confined && module.is_file() && self.module_file().is_none_or(|own| own != module)
    }
}
