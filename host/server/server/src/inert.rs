//! The settings and commands of `ioq3ded` that mean nothing here. They are accepted, and noted once.

use std::collections::HashSet;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Cvar, Cvars, Declaration, Guard, Output, Source};

use crate::net::masters::MASTER_CVARS;

const MEMORY: &str = "memory is taken as it is needed, and sv_memoryLimit bounds the module's";
const CLIENT: &str = "it is for a client";
const DEBUGGING: &str = "it looks inside ioq3ded";
const KEYS: &str = "CD keys are not checked, and banaddr bans an address";

/// Why they mean nothing, and each cvar as `name=default`, with `!` after one that is archived.
const CVARS: &[(&str, &str)] = &[
    (MEMORY, "com_hunkMegs=128! com_zoneMegs=24! com_soundMegs=8"),
    ("modules always run compiled, in the sandbox", "vm_game=2! vm_cgame=2! vm_ui=2!"),
    ("voice is not relayed", "sv_voip=1"),
    (KEYS, "sv_strictAuth=1!"),
    ("there is no PunkBuster", "sv_punkbuster=0"),
    ("the server sleeps until work is due, and sv_fps sets its rate", "com_busyWait=0! com_maxfps=85! fixedtime=0"),
    ("colour codes are shown as they are", "com_ansiColor=0!"),
    ("there is no SOCKS proxy", "net_socksEnabled=0! net_socksServer=! net_socksPort=1080! net_socksUsername=!"),
    ("servers are not found by multicast", "net_mcast6addr=ff04::696f:7175:616b:6533! net_mcast6iface=!"),
    ("only fs_basepath and fs_homepath are searched", "fs_steampath= fs_gogpath= fs_microsoftstorepath="),
    ("--record keeps a journal", "journal=0"),
    ("the command killserver does that", "sv_killserver=0"),
    ("collision always goes by the whole map", "cm_noAreas=0 cm_noCurves=0 cm_playerCurveClip=1!"),
    (CLIENT, "com_maxfpsMinimized=0! com_maxfpsUnfocused=0! com_introplayed=0! com_altivec=0!"),
    (DEBUGGING, "developer=0 fs_debug=0 com_speeds=0 com_showtrace=0 showdrop=0 showpackets=0 sv_showloss=0"),
    (DEBUGGING, "sv_padPackets=0 sv_packetdelay=0 net_dropsim="),
];

/// Were these unknown, they would go to the game, and baseq3 would say them to every player.
const COMMANDS: &[(&str, &[&str])] = &[
    (MEMORY, &["meminfo"]),
    (CLIENT, &["bind", "unbind", "unbindall", "in_restart", "vid_restart", "snd_restart"]),
    (KEYS, &["banUser", "banClient"]),
    (DEBUGGING, &["changeVectors", "sectorlist", "vmprofile"]),
    ("modules have no environment", &["setenv"]),
    ("the map's and the mod's pk3s are offered to clients unasked", &["touchFile"]),
];

/// Each as its name, its default, its flags and why it means nothing.
fn cvars() -> impl Iterator<Item = (&'static str, &'static str, CvarFlags, &'static str)> {
    let settings = CVARS.iter().flat_map(|&(why, settings)| settings.split(' ').map(move |setting| (setting, why)));
    settings.filter_map(|(setting, why)| {
        let (name, default) = setting.trim_end_matches('!').split_once('=')?;
        Some((name, default, if setting.ends_with('!') { CvarFlags::ARCHIVE } else { CvarFlags::empty() }, why))
    })
}

/// They exist, so that `com_hunkMegs 256` without `set` is understood.
pub fn register(table: &mut Cvars) {
    for (name, default, flags, _) in cvars() {
        table.declare(&[Declaration { name, default, flags, guard: Guard::Shared }]);
    }
}

/// Its name, and why it means nothing.
pub fn command(word: &[u8]) -> Option<(&'static str, &'static str)> {
    let mut all = COMMANDS.iter().flat_map(|&(why, names)| names.iter().map(move |&name| (name, why)));
    all.find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn is_spare_master(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    name.strip_prefix(b"sv_master").is_some_and(|number| !number.is_empty() && number.iter().all(u8::is_ascii_digit))
        && !MASTER_CVARS.iter().any(|used| name == used.name().as_bytes())
}

/// Names the cvars that the operator has set, that look like the game's or the engine's, and that
/// neither has declared. They are likely meant for another mod or engine, or mistyped.
pub fn note_undeclared(cvars: &Cvars, output: &mut Output) {
    const MAX_NAMED: usize = 40;
    let family = |name: &[u8]| name.split_once_str("_").map(|(prefix, _)| prefix.to_ascii_lowercase());
    let declared = cvars.iter().filter(|cvar| !cvar.flags.contains(CvarFlags::USER_CREATED));
    let families: HashSet<_> = declared.filter_map(|cvar| family(&cvar.name)).collect();
    let is_stray = |cvar: &&Cvar| {
        cvar.flags - CvarFlags::ARCHIVE == CvarFlags::USER_CREATED
            && family(&cvar.name).is_some_and(|family| families.contains(&family))
            && !is_spare_master(&cvar.name)
    };
    let names: Vec<_> = cvars.iter().filter(is_stray).map(|cvar| cvar.name.to_string()).collect();
    if !names.is_empty() {
        let more = if names.len() > MAX_NAMED { " and more" } else { "" };
        let names = names[..names.len().min(MAX_NAMED)].join(" ");
        let note =
            format_args!("neither the game nor the engine declares these, so they may have no effect: {names}{more}");
        output.note_once(Source::Settings, note);
    }
}

/// For a cvar that the operator has just set, maybe in a start-up file.
pub fn note_if_inert(cvar: &Cvar, is_in_start_up_file: bool, output: &mut Output) {
    let why = if cvar.guard == Guard::Shared {
        // A configuration that ioq3ded saved lists them all.
        if is_in_start_up_file && cvar.value.text == cvar.default.text {
            return;
        }
        let Some((.., why)) = cvars().find(|(name, ..)| cvar.name.eq_ignore_ascii_case(name.as_bytes())) else {
            return;
        };
        why
    } else if is_spare_master(&cvar.name) && !cvar.text().is_empty() {
        "only sv_master1 to sv_master5 are used"
    } else {
        return;
    };
    output.note_once(Source::Settings, format_args!("{} has no effect here: {why}", cvar.name));
}
