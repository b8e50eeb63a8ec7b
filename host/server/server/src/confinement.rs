//! A match among others, whose own console is trusted with nothing beyond it.

use fragbox_abi::CvarFlags;
use fragbox_console::{Cvars, Guard};

/// What it may read, do and use. Where it listens is fixed too.
pub const FIXED: [&str; 8] = [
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
pub const BANDWIDTH: [&str; 3] = ["sv_minRate", "sv_maxRate", "sv_allowDownload"];

pub fn fix_limits(cvars: &mut Cvars) {
    for handle in cvars.handles() {
        if BANDWIDTH.iter().any(|name| cvars[handle].name == *name) {
            cvars.edit(handle, |cvar| cvar.guard = Guard::Locked);
        }
        if FIXED.iter().any(|name| cvars[handle].name == *name) || cvars[handle].name.starts_with(b"net_") {
            cvars.edit(handle, |cvar| cvar.flags |= CvarFlags::INIT);
        }
    }
}
