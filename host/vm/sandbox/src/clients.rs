//! What a server's module may put in the cvars of its players' clients.
//!
//! A stock client copies every key of the systeminfo into a cvar. ioquake3 does so unless it has declared that cvar
//! for itself, and Quake III 1.32 does so always. Both then run some cvars as commands, and players bind keys to others.

use bstr::ByteSlice;
use fragbox_protocol::Words;

/// The families of cvars that belong to a client's engine, its menus, or its player's view.
const CLIENT_FAMILIES: [&str; 19] = [
    "cg_",
    "cl_",
    "cm_",
    "com_",
    "con_",
    "fs_",
    "in_",
    "j_",
    "joy_",
    "m_",
    "net_",
    "r_",
    "s_",
    "scr_",
    "sv_master",
    "sv_voip",
    "sys_",
    "ui_",
    "vm_",
];

/// The cvars whose text a client runs, after a demo, a film or a connect.
const SCRIPTS: &str = "activeAction nextdemo nextmap";

/// A client's own cvars that are in no family.
const CLIENT_CVARS: &str = "color1 color2 debuggraph dedicated developer fixedtime graphheight graphscale graphshift \
    handicap headmodel journal logfile model name password rate rconAddress rconPassword sensitivity sex showdrop \
    showpackets snaps sv_killserver sv_paused team_headmodel team_model teamtask timedemo timegraph viewlog";

/// The commands of stock clients that do more than show something.
const COMMANDS: &str = "bind centerview cinematic cmd condump connect crash cvar_restart demo devmap disconnect dlmap \
    download error exec execq freeze game_restart globalservers in_restart kill killserver map map_restart minimize \
    music net_restart ping play quit rcon reconnect record reset say say_team screenshot screenshotBMP screenshotJPEG \
    serverstatus set seta setenv sets setu snd_restart spdevmap spmap stoprecord tell toggle unbind unbindall unset \
    vid_restart video voip vstr wait writeconfig";

fn is_among(list: &str, word: &[u8]) -> bool {
    list.split(' ').any(|listed| word.eq_ignore_ascii_case(listed.as_bytes()))
}

/// Whether a cvar is a client's own, and no game's.
pub fn is_clients_cvar(name: &[u8]) -> bool {
    let folded = name.to_ascii_lowercase();
    is_script(name) || is_among(CLIENT_CVARS, name) || CLIENT_FAMILIES.iter().any(|it| folded.starts_with_str(it))
}

/// Whether a stock client runs a cvar's text without being asked.
pub fn is_script(name: &[u8]) -> bool {
    is_among(SCRIPTS, name)
}

/// Whether `vstr` of a value would act on a client. Any name may be one that a player has bound a key to.
pub fn is_command(value: &[u8]) -> bool {
    let words = Words::new(value);
    let first = words.word(0).as_bytes();
    value.find_byteset(b";\r\n").is_some()
        || is_among(COMMANDS, first)
        || matches!(first, [b'+', letter, ..] if letter.is_ascii_alphabetic())
        || (words.len() > 1 && is_clients_cvar(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_settings_pass_and_a_clients_do_not() {
        for name in ["pmove_fixed", "g_synchronousClients", "sv_fps", "race_best", "team_allcaptain"] {
            assert!(!is_clients_cvar(name.as_bytes()), "{name}");
        }
        for name in ["NextDemo", "activeaction", "CL_allowDownload", "vm_cgame", "name", "fs_game"] {
            assert!(is_clients_cvar(name.as_bytes()), "{name}");
        }
    }

    #[test]
    fn commands_are_told_from_values() {
        for value in ["", "1", "-0.5", "+3", "Red Team", "oa_dm1 oa_dm4", "name"] {
            assert!(!is_command(value.as_bytes()), "{value}");
        }
        for value in ["quit", " /**/ BIND w quit", "1\nquit", "+attack", "cl_allowDownload 1", "name x"] {
            assert!(is_command(value.as_bytes()), "{value}");
        }
    }
}
