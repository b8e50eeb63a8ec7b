//! The client's own cvars, and which of them a server has a say in.

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, Cvars, Guard, ModuleName, Text};
use fragbox_protocol::{Info, info, statics, text};
use fragbox_sandbox::{Rights, clients};

fragbox_console::settings! {
    const ENGINE_CVARS = [
        "name", "UnnamedPlayer", [USERINFO, ARCHIVE], Locked;
        "password", "", [USERINFO], Secret;
        "rate", "90000", [USERINFO, ARCHIVE], Shared;
        "snaps", "125", [USERINFO, ARCHIVE], Shared;
        "model", "sarge", [USERINFO, ARCHIVE], Shared;
        "headmodel", "sarge", [USERINFO, ARCHIVE], Shared;
        "team_model", "sarge", [USERINFO, ARCHIVE], Shared;
        "team_headmodel", "sarge", [USERINFO, ARCHIVE], Shared;
        "color1", "4", [USERINFO, ARCHIVE], Shared;
        "color2", "5", [USERINFO, ARCHIVE], Shared;
        "handicap", "100", [USERINFO, ARCHIVE], Shared;
        "sex", "male", [USERINFO, ARCHIVE], Shared;
        "teamtask", "0", [USERINFO], Shared;
        "cg_predictItems", "1", [USERINFO, ARCHIVE], Shared;
        "rconPassword", "", [], Secret => RCON_PASSWORD: Text;
        "sv_privatePassword", "", [], Secret;
        "sensitivity", "5", [ARCHIVE], Locked => SENSITIVITY: f32;
        "m_yaw", "0.022", [ARCHIVE], Locked => MOUSE_YAW: f32;
        "m_pitch", "0.022", [ARCHIVE], Locked => MOUSE_PITCH: f32;
        "cl_yawspeed", "140", [ARCHIVE], Locked => YAW_SPEED: f32;
        "cl_pitchspeed", "140", [ARCHIVE], Locked => PITCH_SPEED: f32;
        "cl_run", "1", [ARCHIVE], Locked => ALWAYS_RUN: bool;
        "cl_ticRate", "125", [ARCHIVE], Locked => TIC_RATE: i32;
        "cl_maxpackets", "63", [ARCHIVE], Locked => PACKETS_A_SECOND: i32;
        "cl_timeNudge", "0", [ARCHIVE], Shared => TIME_NUDGE: i32;
        "cl_timeout", "30", [ARCHIVE], Locked => TIMEOUT: u64;
        "cl_connectTimeout", "10", [ARCHIVE], Locked => CONNECT_TIMEOUT: u64;
        "cl_allowDownload", "1", [ARCHIVE], Locked => ALLOW_DOWNLOAD: bool;
        "cl_downloadLimit", "1024", [ARCHIVE], Locked => DOWNLOAD_LIMIT_MIB: u64;
        "cl_freezeDemo", "0", [], Shared => FREEZE_DEMO: bool;
        "cl_paused", "0", [ROM], Locked;
        "timedemo", "0", [], Locked => TIMEDEMO: bool;
        "timescale", "1", [], Shared => TIMESCALE: f32;
        "nextdemo", "", [], Locked;
        "con_notifytime", "3", [ARCHIVE], Shared => NOTIFY_SECONDS: u64;
        "r_width", "1280", [ARCHIVE], Locked;
        "r_height", "720", [ARCHIVE], Locked;
        "r_fullscreen", "0", [ARCHIVE], Locked;
        "r_swapInterval", "0", [ARCHIVE], Locked;
        "r_gamma", "1", [ARCHIVE], Locked;
        "r_overBrightBits", "1", [ARCHIVE], Locked;
        "s_initsound", "1", [], Locked;
        "s_volume", "0.8", [ARCHIVE], Locked => VOLUME: f32;
        "s_musicvolume", "0.25", [ARCHIVE], Locked => MUSIC_VOLUME: f32;
        "sv_cheats", "1", [ROM], Locked => CHEATS: bool;
        "sv_running", "0", [ROM], Locked => SERVER_RUNNING: bool;
        "sv_callBudget", "1000", [], Locked;
        "sv_memoryLimit", "256", [], Locked;
        "sv_diskQuota", "64", [], Locked;
        "sv_grant", "", [], Locked;
        "version", concat!("fragbox ", env!("CARGO_PKG_VERSION")), [ROM], Locked;
        "com_blood", "1", [ARCHIVE], Locked;
        "com_buildScript", "0", [ROM], Locked;
        "com_cameraMode", "0", [ROM], Locked;
        "com_legacyprotocol", "", [], Locked => LEGACY_PROTOCOL: Text;
        "com_basegame", "baseq3", [INIT], Locked;
        "fs_basegame", "", [INIT], Locked;
        "fs_game", "", [INIT], Locked;
        // A path gives away the name of the player's account.
        "com_homepath", "", [INIT], Secret;
        "fs_basepath", "", [INIT], Secret;
        "fs_homepath", "", [INIT], Secret;
        "fs_homeconfigpath", "", [INIT], Secret;
        "fs_homedatapath", "", [INIT], Secret;
        "fs_homestatepath", "", [INIT], Secret;
    ];
}

/// The cvars that a client starts with.
pub fn engine_cvars() -> Cvars {
    let mut cvars = Cvars::default();
    cvars.declare(ENGINE_CVARS);
    cvars
}

/// What old cgames expect a server to set, although they do not say so when they register it.
const MOVEMENT_CVARS: [&str; 3] = ["g_synchronousClients", "pmove_fixed", "pmove_msec"];

pub fn is_engine_cvar(name: &[u8]) -> bool {
    ENGINE_CVARS.iter().any(|known| name.eq_ignore_ascii_case(known.name.as_bytes()))
}

/// The engine's keys come first, so that a cgame's cannot crowd them out.
pub fn userinfo(cvars: &Cvars, guid: &str) -> Info {
    let mut info = Info::new();
    _ = info.set_display(statics::USERINFO_KEY, statics::VERSION);
    for cvar in cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::USERINFO) && !cvar.quotes_secret) {
        // The handshake and the server add keys of their own.
        if info.as_bstr().len() + cvar.name.len() + cvar.text().len() < 860 {
            _ = info.set(&cvar.name, cvar.text());
        }
    }
    _ = info.set("cl_guid", guid);
    info
}

/// Copies a systeminfo into `sv_cheats`, and into the cvars that are new or that a cgame has offered for it.
/// Values that are commands are left out, since a `vstr` of the player's could run them.
#[doc(alias = "CL_SystemInfoChanged")]
pub fn apply_systeminfo(cvars: &mut Cvars, systeminfo: &[u8]) {
    let has_cheats = info::get(systeminfo, "sv_cheats").is_some_and(|value| text::number(value) != 0);
    CHEATS.publish(cvars, has_cheats);
    // A server gets no further with a cvar than its cgame would.
    let rights = Rights::usual(ModuleName::CGAME);
    for (name, value) in info::pairs(systeminfo) {
        let is_movement = MOVEMENT_CVARS.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()));
        let is_offered = cvars.get(name).is_none_or(|cvar| {
            cvar.guard == Guard::Game
                && (is_movement || cvar.flags.intersects(CvarFlags::SYSTEMINFO | CvarFlags::SERVER_CREATED))
        });
        let is_planted = clients::is_script(name) || clients::is_command(value);
        if is_offered && !is_planted && rights.may_write_cvar(cvars, name, value).is_ok() {
            _ = cvars.force(name.as_bytes(), Authored::new(value, Author::CGAME), CvarFlags::SERVER_CREATED);
        }
    }
}

/// Takes the player's values out of the cvars that are cheats, unless the server allows them.
pub fn forbid_cheats(cvars: &mut Cvars) {
    if CHEATS.get(cvars) {
        return;
    }
    for handle in cvars.handles() {
        if cvars[handle].flags.contains(CvarFlags::CHEAT) && cvars[handle].value.author == Author::Operator {
            cvars.reset(handle);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_systeminfo_sets_only_what_is_the_servers() {
        let mut cvars = engine_cvars();
        for name in ["myscript", "pmove_fixed"] {
            cvars.set(name.as_bytes(), Authored::new("mine", Author::Operator)).unwrap();
        }
        let theirs = ["pmove_fixed", "g_new"];
        let ours =
            ["name", "rate", "password", "myscript", "sv_grant", "fs_homepath", "fs_new", "nextdemo", "timescale"];
        let systeminfo: String = theirs.iter().chain(&ours).map(|name| format!("\\{name}\\7")).collect();
        apply_systeminfo(&mut cvars, systeminfo.as_bytes());
        assert_eq!(theirs.map(|name| cvars.integer(name)), [7; 2]);
        assert_eq!(ours.iter().find(|name| cvars.integer(name) == 7), None);
        assert_eq!(cvars.text("sv_cheats"), "0");
        assert_eq!(cvars.get("g_new").unwrap().value.author, Author::CGAME);
    }
}
