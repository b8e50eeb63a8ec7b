//! The engine's own cvars, and a typed constant for each that the server reads.

use std::time::Duration;

use fragbox_console::{Cvars, Setting, Text, settings};

settings! {
    /// Info strings fill in this order, so what a client cannot do without comes first.
    const ENGINE_CVARS = [
        "sv_serverid", "0", [SYSTEMINFO, ROM], Locked => SERVER_ID: i32;
        "sv_pure", "1", [SYSTEMINFO], Locked => PURE: bool;
        "sv_cheats", "1", [SYSTEMINFO, ROM], Locked => CHEATS: bool;
        "fs_game", "", [SYSTEMINFO, LATCH], Locked;
        "timescale", "1", [SYSTEMINFO, ROM], Locked;
        "sv_paks", "", [SYSTEMINFO, ROM], Locked => PAKS: Text;
        "sv_pakNames", "", [SYSTEMINFO, ROM], Locked => PAK_NAMES: Text;
        "sv_referencedPaks", "", [SYSTEMINFO, ROM], Locked => REFERENCED_PAKS: Text;
        "sv_referencedPakNames", "", [SYSTEMINFO, ROM], Locked => REFERENCED_PAK_NAMES: Text;
        "mapname", "nomap", [SERVERINFO, ROM], Locked => MAP_NAME: Text;
        "g_gametype", "0", [SERVERINFO, LATCH], Shared => GAME_TYPE: i32;
        "sv_maxclients", "8", [SERVERINFO, LATCH], Locked => MAX_CLIENTS: i32;
        "sv_hostname", "noname", [SERVERINFO, ARCHIVE], Shared => HOSTNAME: Text;
        "dmflags", "0", [SERVERINFO], Shared;
        "fraglimit", "20", [SERVERINFO], Shared;
        "timelimit", "0", [SERVERINFO], Shared;
        "version", concat!("fragbox ", env!("CARGO_PKG_VERSION")), [SERVERINFO, ROM], Locked;
        "com_gamename", "Quake3Arena", [SERVERINFO, INIT], Locked => GAME_NAME: Text;
        "com_protocol", "71", [SERVERINFO, INIT], Locked => PROTOCOL: i32;
        "com_legacyprotocol", "68", [INIT], Locked => LEGACY_PROTOCOL: i32;
        "protocol", "", [ROM], Locked => ADVERTISED_PROTOCOL: i32;
        "sv_keywords", "", [SERVERINFO], Shared;
        "sv_privateClients", "0", [SERVERINFO], Locked => PRIVATE_CLIENTS: u64;
        "sv_minRate", "0", [SERVERINFO, ARCHIVE], Shared => MIN_RATE: i32;
        "sv_maxRate", "0", [SERVERINFO, ARCHIVE], Shared => MAX_RATE: i32;
        "sv_minPing", "0", [SERVERINFO, ARCHIVE], Locked => MIN_PING: i32;
        "sv_maxPing", "0", [SERVERINFO, ARCHIVE], Locked => MAX_PING: i32;
        "sv_floodProtect", "1", [SERVERINFO, ARCHIVE], Shared => FLOOD_PROTECT: u64;
        "sv_allowDownload", "0", [SERVERINFO], Shared => ALLOW_DOWNLOAD: i32;
        "sv_dlURL", "", [SERVERINFO, ARCHIVE], Locked;
        "sv_dlRate", "100", [SERVERINFO, ARCHIVE], Locked => DOWNLOAD_RATE_KIB: u64;
        "nextmap", "", [], Shared => NEXT_MAP: Text;
        "sv_fps", "20", [], Shared => FPS: i32;
        "bot_enable", "1", [], Shared => BOTS_ENABLED: bool;
        "com_blood", "1", [ARCHIVE], Shared;
        "sv_timeout", "200", [], Locked => TIMEOUT_SECONDS: u64;
        "sv_zombietime", "2", [], Locked => ZOMBIE_SECONDS: u64;
        "sv_reconnectlimit", "3", [], Locked => RECONNECT_SECONDS: u64;
        "sv_maxclientsPerIP", "64", [ARCHIVE], Locked => MAX_CLIENTS_PER_ADDRESS: u64;
        "sv_lanForceRate", "1", [ARCHIVE], Locked => LAN_FORCE_RATE: u64;
        "sv_banFile", "serverbans.dat", [ARCHIVE], Locked;
        "sv_master1", "", [], Locked => MASTER_1: Text;
        "sv_master2", "", [], Locked => MASTER_2: Text;
        "sv_master3", "", [ARCHIVE], Locked => MASTER_3: Text;
        "sv_master4", "", [ARCHIVE], Locked => MASTER_4: Text;
        "sv_master5", "", [ARCHIVE], Locked => MASTER_5: Text;
        "sv_autoDemo", "0", [], Locked => AUTO_DEMO: bool;
        "sv_demoQuota", "1024", [], Locked => DEMO_QUOTA_MIB: u64;
        "sv_startTime", "0", [INIT], Locked => START_TIME: i32;
        "logfile", "0", [], Locked;
        "com_pipefile", "", [ARCHIVE], Locked;
        "ttycon", "1", [INIT], Locked;
        "sv_running", "0", [ROM], Locked => RUNNING: bool;
        "sv_mapChecksum", "", [ROM], Locked => MAP_CHECKSUM: i32;
        "rconPassword", "", [], Secret => RCON_PASSWORD: Text;
        "sv_privatePassword", "", [], Secret => PRIVATE_PASSWORD: Text;
        "sv_callBudget", "250", [], Locked;
        "sv_memoryLimit", "128", [], Locked;
        "sv_diskQuota", "256", [], Locked;
        "sv_logQuota", "0", [], Locked;
        "sv_faultQuota", "64", [], Locked => FAULT_QUOTA_MIB: u64;
        "sv_grant", "", [], Locked;
        "dedicated", "1", [INIT], Locked => DEDICATED: i32;
        "com_basegame", "baseq3", [INIT], Locked;
        "com_homepath", "", [INIT], Locked;
        "fs_basegame", "", [INIT], Locked;
        "fs_basepath", "", [INIT], Locked;
        "fs_homepath", "", [INIT], Locked;
        "fs_homeconfigpath", "", [INIT], Locked;
        "fs_homedatapath", "", [INIT], Locked;
        "fs_homestatepath", "", [INIT], Locked;
        "net_enabled", "3", [LATCH], Locked => NET_ENABLED: i32;
        "net_ip", "0.0.0.0", [LATCH], Locked;
        "net_port", "27960", [LATCH], Locked;
        "net_ip6", "", [LATCH], Locked;
        "net_port6", "", [LATCH], Locked;
        "//trap_GetValue", "700", [ROM], Locked;
    ];
}

settings! {
    /// These are the game's to read. They exist before it does, since cfgs set them without `set`.
    const GAME_CVARS = [
        "g_dialect", "", [], Game => DIALECT: Text;
        "bot_minplayers", "0", [], Game;
        "bot_nochat", "0", [], Game;
        "bot_fastchat", "0", [], Game;
        "bot_challenge", "0", [], Game;
        "bot_grapple", "0", [], Game;
        "bot_rocketjump", "1", [], Game;
        "bot_thinktime", "100", [CHEAT], Game;
    ];
}

// Games declare these, and the engine looks at them.
pub const DO_WARMUP: Setting<bool> = Setting::named("g_doWarmup");
pub const NEEDS_PASSWORD: Setting<i32> = Setting::named("g_needpass");
pub const GAME_PASSWORD: Setting<Text> = Setting::named("g_password");
pub const GAME_BANS: Setting<Text> = Setting::named("g_banIPs");
pub const GAME_BANS_KEEP_OUT: Setting<bool> = Setting::named("g_filterBan");

/// The game type that only `spmap` starts, and that strangers cannot join.
pub const SINGLE_PLAYER: i32 = 2;

pub fn engine_cvars() -> Cvars {
    let mut cvars = Cvars::default();
    cvars.declare(ENGINE_CVARS);
    cvars.declare(GAME_CVARS);
    crate::inert::register(&mut cvars);
    cvars
}

/// Whether the server is meant for the internet, and not only for a LAN.
pub fn is_public(cvars: &Cvars) -> bool {
    DEDICATED.get(cvars) == 2
}

/// The cvars that are read too often to look up by name, within their limits.
#[derive(Clone, Debug)]
pub struct Settings {
    pub frame_ms: i32,
    pub timeout: Duration,
    pub zombie_time: Duration,
    pub flood_protect: bool,
    pub lan_force_rate: bool,
    pub min_rate: i32,
    pub max_rate: i32,
    /// For all downloads together, in bytes a second. `None` for no limit.
    pub download_rate: Option<u64>,
}

impl Settings {
    pub fn read(cvars: &Cvars) -> Self {
        Self {
            frame_ms: 1000 / FPS.get(cvars).clamp(1, 1000),
            timeout: Duration::from_secs(TIMEOUT_SECONDS.get(cvars).max(1)),
            zombie_time: Duration::from_secs(ZOMBIE_SECONDS.get(cvars)),
            flood_protect: FLOOD_PROTECT.get(cvars) > 0,
            lan_force_rate: LAN_FORCE_RATE.get(cvars) > 0,
            min_rate: MIN_RATE.get(cvars),
            max_rate: MAX_RATE.get(cvars),
            download_rate: Some(DOWNLOAD_RATE_KIB.get(cvars) << 10).filter(|&rate| rate > 0),
        }
    }

    pub fn tic(&self) -> Duration {
        Duration::from_millis(self.frame_ms as u64)
    }
}
