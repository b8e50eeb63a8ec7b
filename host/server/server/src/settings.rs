//! The engine's own cvars.

use std::time::Duration;

use fragbox_abi::{CvarFlags, MAX_CLIENTS};
use fragbox_console::{Cvars, Guard};
use fragbox_sandbox::Limits;
pub(crate) use fragbox_sandbox::setup::publish;
use fragbox_sandbox::setup::{self, EngineCvar};

const NONE: CvarFlags = CvarFlags::empty();
const ARCHIVE: CvarFlags = CvarFlags::ARCHIVE;
const SERVER: CvarFlags = CvarFlags::SERVERINFO;
const SYSTEM: CvarFlags = CvarFlags::SYSTEMINFO;
const INIT: CvarFlags = CvarFlags::INIT;
const LATCH: CvarFlags = CvarFlags::LATCH;
const ROM: CvarFlags = CvarFlags::ROM;

/// Info strings fill in this order, so what a client cannot do without comes first.
const ENGINE_CVARS: &[EngineCvar] = &[
    ("sv_serverid", "0", &[SYSTEM, ROM], Guard::Locked),
    ("sv_pure", "1", &[SYSTEM], Guard::Locked),
    ("sv_cheats", "1", &[SYSTEM, ROM], Guard::Locked),
    ("fs_game", "", &[SYSTEM, LATCH], Guard::Locked),
    ("timescale", "1", &[SYSTEM, ROM], Guard::Locked),
    ("sv_paks", "", &[SYSTEM, ROM], Guard::Locked),
    ("sv_pakNames", "", &[SYSTEM, ROM], Guard::Locked),
    ("sv_referencedPaks", "", &[SYSTEM, ROM], Guard::Locked),
    ("sv_referencedPakNames", "", &[SYSTEM, ROM], Guard::Locked),
    ("mapname", "nomap", &[SERVER, ROM], Guard::Locked),
    ("g_gametype", "0", &[SERVER, LATCH], Guard::Shared),
    ("sv_maxclients", "8", &[SERVER, LATCH], Guard::Locked),
    ("sv_hostname", "noname", &[SERVER, ARCHIVE], Guard::Shared),
    ("dmflags", "0", &[SERVER], Guard::Shared),
    ("fraglimit", "20", &[SERVER], Guard::Shared),
    ("timelimit", "0", &[SERVER], Guard::Shared),
    ("version", concat!("fragbox ", env!("CARGO_PKG_VERSION")), &[SERVER, ROM], Guard::Locked),
    ("com_gamename", "Quake3Arena", &[SERVER, INIT], Guard::Locked),
    ("com_protocol", "71", &[SERVER, INIT], Guard::Locked),
    ("com_legacyprotocol", "68", &[INIT], Guard::Locked),
    ("protocol", "", &[ROM], Guard::Locked),
    ("sv_keywords", "", &[SERVER], Guard::Shared),
    ("sv_privateClients", "0", &[SERVER], Guard::Locked),
    ("sv_minRate", "0", &[SERVER, ARCHIVE], Guard::Shared),
    ("sv_maxRate", "0", &[SERVER, ARCHIVE], Guard::Shared),
    ("sv_minPing", "0", &[SERVER, ARCHIVE], Guard::Locked),
    ("sv_maxPing", "0", &[SERVER, ARCHIVE], Guard::Locked),
    ("sv_floodProtect", "1", &[SERVER, ARCHIVE], Guard::Shared),
    ("sv_allowDownload", "0", &[SERVER], Guard::Shared),
    ("sv_dlURL", "", &[SERVER, ARCHIVE], Guard::Locked),
    ("sv_dlRate", "100", &[SERVER, ARCHIVE], Guard::Locked),
    ("nextmap", "", &[NONE], Guard::Shared),
    ("sv_fps", "20", &[NONE], Guard::Shared),
    ("bot_enable", "1", &[NONE], Guard::Shared),
    ("com_blood", "1", &[ARCHIVE], Guard::Shared),
    ("sv_timeout", "200", &[NONE], Guard::Locked),
    ("sv_zombietime", "2", &[NONE], Guard::Locked),
    ("sv_reconnectlimit", "3", &[NONE], Guard::Locked),
    ("sv_maxclientsPerIP", "64", &[ARCHIVE], Guard::Locked),
    ("sv_lanForceRate", "1", &[ARCHIVE], Guard::Locked),
    ("sv_banFile", "serverbans.dat", &[ARCHIVE], Guard::Locked),
    ("sv_master1", "", &[NONE], Guard::Locked),
    ("sv_master2", "", &[NONE], Guard::Locked),
    ("sv_master3", "", &[ARCHIVE], Guard::Locked),
    ("sv_master4", "", &[ARCHIVE], Guard::Locked),
    ("sv_master5", "", &[ARCHIVE], Guard::Locked),
    ("sv_autoDemo", "0", &[NONE], Guard::Locked),
    ("sv_demoQuota", "1024", &[NONE], Guard::Locked),
    ("sv_startTime", "0", &[INIT], Guard::Locked),
    ("logfile", "0", &[NONE], Guard::Locked),
    ("com_pipefile", "", &[ARCHIVE], Guard::Locked),
    ("ttycon", "1", &[INIT], Guard::Locked),
    ("sv_running", "0", &[ROM], Guard::Locked),
    ("sv_mapChecksum", "", &[ROM], Guard::Locked),
    ("rconPassword", "", &[NONE], Guard::Secret),
    ("sv_privatePassword", "", &[NONE], Guard::Secret),
    ("sv_callBudget", "250", &[NONE], Guard::Locked),
    ("sv_memoryLimit", "128", &[NONE], Guard::Locked),
    ("sv_diskQuota", "256", &[NONE], Guard::Locked),
    ("sv_logQuota", "0", &[NONE], Guard::Locked),
    ("sv_faultQuota", "64", &[NONE], Guard::Locked),
    ("sv_grant", "", &[NONE], Guard::Locked),
    ("dedicated", "1", &[INIT], Guard::Locked),
    ("com_basegame", "baseq3", &[INIT], Guard::Locked),
    ("com_homepath", "", &[INIT], Guard::Locked),
    ("fs_basegame", "", &[INIT], Guard::Locked),
    ("fs_basepath", "", &[INIT], Guard::Locked),
    ("fs_homepath", "", &[INIT], Guard::Locked),
    ("fs_homeconfigpath", "", &[INIT], Guard::Locked),
    ("fs_homedatapath", "", &[INIT], Guard::Locked),
    ("fs_homestatepath", "", &[INIT], Guard::Locked),
    ("net_enabled", "3", &[LATCH], Guard::Locked),
    ("net_ip", "0.0.0.0", &[LATCH], Guard::Locked),
    ("net_port", "27960", &[LATCH], Guard::Locked),
    ("net_ip6", "", &[LATCH], Guard::Locked),
    ("net_port6", "", &[LATCH], Guard::Locked),
];

/// These are the game's to read. They exist before it does, since cfgs set them without `set`.
const GAME_CVARS: &[EngineCvar] = &[
    ("g_dialect", "", &[NONE], Guard::Game),
    ("bot_minplayers", "0", &[NONE], Guard::Game),
    ("bot_nochat", "0", &[NONE], Guard::Game),
    ("bot_fastchat", "0", &[NONE], Guard::Game),
    ("bot_challenge", "0", &[NONE], Guard::Game),
    ("bot_grapple", "0", &[NONE], Guard::Game),
    ("bot_rocketjump", "1", &[NONE], Guard::Game),
    ("bot_thinktime", "100", &[CvarFlags::CHEAT], Guard::Game),
];

pub(crate) fn engine_cvars() -> Cvars {
    let mut cvars = setup::engine_cvars(&[ENGINE_CVARS, GAME_CVARS].concat());
    crate::inert::register(&mut cvars);
    cvars
}

/// The cvars that are read too often to look up by name, within their limits.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub frame_ms: i32,
    pub timeout: Duration,
    pub zombie_time: Duration,
    pub flood_protect: bool,
    pub lan_force_rate: bool,
    pub min_rate: i32,
    pub max_rate: i32,
    /// For all downloads together, in bytes a second. `None` for no limit.
    pub download_rate: Option<u64>,
    /// `None` lifts the budgets for time and log lines.
    pub call_budget: Option<Duration>,
    pub limits: Limits,
}

impl Settings {
    pub fn read(cvars: &Cvars) -> Self {
        let amount = |name| cvars.integer(name).max(0) as u64;
        let limits = Limits::read(cvars);
        Self {
            frame_ms: 1000 / cvars.integer("sv_fps").clamp(1, 1000),
            timeout: Duration::from_secs(amount("sv_timeout").max(1)),
            zombie_time: Duration::from_secs(amount("sv_zombietime")),
            flood_protect: amount("sv_floodProtect") > 0,
            lan_force_rate: amount("sv_lanForceRate") > 0,
            min_rate: cvars.integer("sv_minRate"),
            max_rate: cvars.integer("sv_maxRate"),
            download_rate: Some(amount("sv_dlRate") << 10).filter(|&rate| rate > 0),
            call_budget: limits.call_budget,
            limits,
        }
    }

    pub fn tic(&self) -> Duration {
        Duration::from_millis(self.frame_ms as u64)
    }
}

pub(crate) fn max_clients(cvars: &Cvars) -> usize {
    cvars.integer("sv_maxclients").clamp(1, MAX_CLIENTS as i32) as usize
}
