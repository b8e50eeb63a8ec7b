//! The client's own cvars, and which of them a server has a say in.

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, Cvars, Guard};
use fragbox_protocol::{Info, info, statics, text};
use fragbox_sandbox::setup::{EngineCvar, publish};
use fragbox_sandbox::{clients, rights};

const NONE: CvarFlags = CvarFlags::empty();
const ARCHIVE: CvarFlags = CvarFlags::ARCHIVE;
const USER: CvarFlags = CvarFlags::USERINFO;
const INIT: CvarFlags = CvarFlags::INIT;
const ROM: CvarFlags = CvarFlags::ROM;

pub const ENGINE_CVARS: &[EngineCvar] = &[
    ("name", "UnnamedPlayer", &[USER, ARCHIVE], Guard::Locked),
    ("password", "", &[USER], Guard::Secret),
    ("rate", "90000", &[USER, ARCHIVE], Guard::Shared),
    ("snaps", "125", &[USER, ARCHIVE], Guard::Shared),
    ("model", "sarge", &[USER, ARCHIVE], Guard::Shared),
    ("headmodel", "sarge", &[USER, ARCHIVE], Guard::Shared),
    ("team_model", "sarge", &[USER, ARCHIVE], Guard::Shared),
    ("team_headmodel", "sarge", &[USER, ARCHIVE], Guard::Shared),
    ("color1", "4", &[USER, ARCHIVE], Guard::Shared),
    ("color2", "5", &[USER, ARCHIVE], Guard::Shared),
    ("handicap", "100", &[USER, ARCHIVE], Guard::Shared),
    ("sex", "male", &[USER, ARCHIVE], Guard::Shared),
    ("teamtask", "0", &[USER], Guard::Shared),
    ("cg_predictItems", "1", &[USER, ARCHIVE], Guard::Shared),
    ("rconPassword", "", &[NONE], Guard::Secret),
    ("sv_privatePassword", "", &[NONE], Guard::Secret),
    ("sensitivity", "5", &[ARCHIVE], Guard::Locked),
    ("m_yaw", "0.022", &[ARCHIVE], Guard::Locked),
    ("m_pitch", "0.022", &[ARCHIVE], Guard::Locked),
    ("cl_yawspeed", "140", &[ARCHIVE], Guard::Locked),
    ("cl_pitchspeed", "140", &[ARCHIVE], Guard::Locked),
    ("cl_run", "1", &[ARCHIVE], Guard::Locked),
    ("cl_ticRate", "125", &[ARCHIVE], Guard::Locked),
    ("cl_maxpackets", "63", &[ARCHIVE], Guard::Locked),
    ("cl_timeNudge", "0", &[ARCHIVE], Guard::Shared),
    ("cl_timeout", "30", &[ARCHIVE], Guard::Locked),
    ("cl_connectTimeout", "10", &[ARCHIVE], Guard::Locked),
    ("cl_allowDownload", "1", &[ARCHIVE], Guard::Locked),
    ("cl_downloadLimit", "1024", &[ARCHIVE], Guard::Locked),
    ("cl_freezeDemo", "0", &[NONE], Guard::Shared),
    ("cl_paused", "0", &[ROM], Guard::Locked),
    ("timedemo", "0", &[NONE], Guard::Locked),
    ("timescale", "1", &[NONE], Guard::Shared),
    ("nextdemo", "", &[NONE], Guard::Locked),
    ("con_notifytime", "3", &[ARCHIVE], Guard::Shared),
    ("r_width", "1280", &[ARCHIVE], Guard::Locked),
    ("r_height", "720", &[ARCHIVE], Guard::Locked),
    ("r_fullscreen", "0", &[ARCHIVE], Guard::Locked),
    ("r_swapInterval", "0", &[ARCHIVE], Guard::Locked),
    ("r_gamma", "1", &[ARCHIVE], Guard::Locked),
    ("r_overBrightBits", "1", &[ARCHIVE], Guard::Locked),
    ("s_initsound", "1", &[NONE], Guard::Locked),
    ("s_volume", "0.8", &[ARCHIVE], Guard::Locked),
    ("s_musicvolume", "0.25", &[ARCHIVE], Guard::Locked),
    ("sv_cheats", "1", &[ROM], Guard::Locked),
    ("sv_running", "0", &[ROM], Guard::Locked),
    ("sv_callBudget", "1000", &[NONE], Guard::Locked),
    ("sv_memoryLimit", "256", &[NONE], Guard::Locked),
    ("sv_diskQuota", "64", &[NONE], Guard::Locked),
    ("sv_grant", "", &[NONE], Guard::Locked),
    ("version", concat!("fragbox ", env!("CARGO_PKG_VERSION")), &[ROM], Guard::Locked),
    ("com_blood", "1", &[ARCHIVE], Guard::Locked),
    ("com_buildScript", "0", &[ROM], Guard::Locked),
    ("com_cameraMode", "0", &[ROM], Guard::Locked),
    ("com_legacyprotocol", "", &[NONE], Guard::Locked),
    ("com_basegame", "baseq3", &[INIT], Guard::Locked),
    ("fs_basegame", "", &[INIT], Guard::Locked),
    ("fs_game", "", &[INIT], Guard::Locked),
    // A path gives away the name of the player's account.
    ("com_homepath", "", &[INIT], Guard::Secret),
    ("fs_basepath", "", &[INIT], Guard::Secret),
    ("fs_homepath", "", &[INIT], Guard::Secret),
    ("fs_homeconfigpath", "", &[INIT], Guard::Secret),
    ("fs_homedatapath", "", &[INIT], Guard::Secret),
    ("fs_homestatepath", "", &[INIT], Guard::Secret),
];

/// What old cgames expect a server to set, although they do not say so when they register it.
const MOVEMENT_CVARS: [&str; 3] = ["g_synchronousClients", "pmove_fixed", "pmove_msec"];

pub fn is_engine_cvar(name: &[u8]) -> bool {
    ENGINE_CVARS.iter().any(|(known, ..)| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// The engine's keys come first, so that a cgame's cannot crowd them out.
pub fn userinfo(cvars: &Cvars, guid: &str) -> Info {
    let mut info = Info::new();
    _ = info.set_display(statics::USERINFO_KEY, statics::VERSION);
    for cvar in cvars.iter().filter(|cvar| cvar.flags.contains(USER) && !cvar.quotes_secret) {
        // The handshake and the server add keys of their own.
        if info.as_bstr().len() + cvar.name.len() + cvar.text().len() < 860 {
            _ = info.set(&cvar.name, cvar.text());
        }
    }
    _ = info.set("cl_guid", guid);
    info
}

/// Copies a systeminfo into `sv_cheats`, and into the cvars that are new or that a cgame has offered for it.
/// It takes no commands.
pub fn apply_systeminfo(cvars: &mut Cvars, systeminfo: &[u8]) {
    let has_cheats = info::get(systeminfo, "sv_cheats").is_some_and(|value| text::number(value) != 0);
    publish(cvars, "sv_cheats", if has_cheats { "1" } else { "0" });
    for (name, value) in info::pairs(systeminfo) {
        let is_movement = MOVEMENT_CVARS.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()));
        let is_offered = cvars.get(name).is_none_or(|cvar| {
            cvar.guard == Guard::Game
                && (is_movement || cvar.flags.intersects(CvarFlags::SYSTEMINFO | CvarFlags::SERVER_CREATED))
        });
        let is_planted = clients::is_script(name) || clients::is_command(value);
        if is_offered && !is_planted && rights::may_write_cvar(cvars, name, value).is_ok() {
            _ = cvars.force(name.as_bytes(), Authored::new(value, Author::Module), CvarFlags::SERVER_CREATED);
        }
    }
}

/// Takes the player's values out of the cvars that are cheats, unless the server allows them.
pub fn forbid_cheats(cvars: &mut Cvars) {
    if cvars.integer("sv_cheats") != 0 {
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
    use fragbox_sandbox::setup::engine_cvars;

    use super::*;

    #[test]
    fn a_systeminfo_sets_only_what_is_the_servers() {
        let mut cvars = engine_cvars(ENGINE_CVARS);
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
        assert_eq!(cvars.get("g_new").unwrap().value.author, Author::Module);
    }
}
