//! A home in current ioquake3's XDG folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_assets::write_pk3;
use fragbox_client::{Config, Setup};
use fragbox_tests::{ARENA, Process, Sim, assert_logged, fragbox, words};
use tempfile::TempDir;

const USUAL: [&str; 3] = [".config/Quake3", ".local/share/Quake3", ".local/state/Quake3"];

fn put(file: PathBuf, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// A user's home in which ioquake3 has left a cvar, a pk3 and a ban in these folders.
fn user_with([config, data, state]: [&str; 3]) -> TempDir {
    let user = TempDir::new().unwrap();
    let game = |folder| user.path().join(folder).join("baseq3");
    put(game(config).join("q3config_server.cfg"), "seta sv_hostname \"kept name\"\n");
    put(game(data).join("mine.pk3"), write_pk3([("maps/mine.bsp", &ARENA[..])]).unwrap());
    put(game(state).join("serverbans.dat"), "0 192.0.2.0 24\n");
    user
}

fn server(user: &Path, arguments: &str) -> Command {
    let mut command = fragbox(user);
    command.args(words(&format!("serve +set net_enabled 0 {arguments} +map mine")));
    command
}

/// Checks that all three are found, changes the cvar and the bans, and gives the console.
fn assert_all_found(command: &mut Command) -> String {
    let mut server = Process::spawn(command);
    server.type_line("sv_hostname; listbans; banaddr 198.51.100.1; seta added 1; quit");
    let (_, output) = server.finish();
    ["Server: mine", "kept name", "Ban #1: 192.0.2.0/24"].iter().for_each(|text| assert_logged(&output, text));
    output
}

fn assert_written_back(user: &Path, [config, data, state]: [&str; 3]) {
    let read = |folder: &str, name| fs::read_to_string(user.join(folder).join("baseq3").join(name)).unwrap();
    assert!(read(config, "q3config_server.cfg").contains("seta added"));
    assert!(read(state, "serverbans.dat").contains("198.51.100.1"));
    assert!(read(data, "games.log").contains("InitGame"));
}

#[test]
fn cvars_pk3s_and_bans_are_read_and_written_where_ioquake3_keeps_them() {
    let user = user_with(USUAL);
    assert_all_found(&mut server(user.path(), ""));
    assert_written_back(user.path(), USUAL);
    assert!(!user.path().join(".q3a").exists());
    assert_all_found(&mut server(user.path(), ""));
}

#[test]
fn the_environment_com_homepath_and_the_cvars_move_them() {
    let moved = ["c/Quake3", "d/Quake3", "s/Quake3"];
    let user = user_with(moved);
    let variables = [("XDG_CONFIG_HOME", "c"), ("XDG_DATA_HOME", "d"), ("XDG_STATE_HOME", "s")];
    assert_all_found(server(user.path(), "").envs(variables.map(|(name, folder)| (name, user.path().join(folder)))));
    assert_written_back(user.path(), moved);

    let named = [".config/mine", ".local/share/mine", ".local/state/mine"];
    let user = user_with(named);
    assert_all_found(&mut server(user.path(), "+set com_homepath mine"));
    assert_written_back(user.path(), named);

    let user = user_with(["c", "d", "s"]);
    assert_all_found(&mut server(
        user.path(),
        "+set fs_homeconfigpath c +set fs_homedatapath d +set fs_homestatepath s",
    ));
    assert_written_back(user.path(), ["c", "d", "s"]);
}

#[test]
fn the_copy_that_ioquake3_has_left_behind_is_passed_over_with_a_note() {
    let user = user_with(USUAL);
    put(user.path().join(".q3a/baseq3/q3config_server.cfg"), "seta sv_hostname stale\n");
    assert_logged(&assert_all_found(&mut server(user.path(), "")), ".q3a is not used");
}

#[test]
fn what_fragbox_has_stored_in_the_classic_home_stays_in_use() {
    let user = user_with(USUAL);
    let classic = user.path().join(".q3a");
    let mut earlier = fragbox(user.path());
    earlier.args(words("serve +set net_enabled 0 +set fs_homepath")).arg(&classic).args(words("+map arena +quit"));
    Process::spawn(&mut earlier).finish();
    _ = fs::remove_file(classic.join("baseq3/q3config_server.cfg"));
    assert_all_found(&mut server(user.path(), ""));
    assert_written_back(user.path(), [USUAL[0], ".q3a", USUAL[2]]);
    assert_eq!(fs::read_to_string(classic.join("baseq3/games.log")).unwrap().matches("InitGame").count(), 2);
}

#[test]
fn the_client_finds_its_cfgs_there_and_trusts_no_pk3_in_them() {
    let user = user_with(USUAL);
    let config = user.path().join(USUAL[0]).join("baseq3");
    put(config.join("autoexec.cfg"), "set mine 7; exec packed.cfg");
    put(config.join("packed.pk3"), write_pk3([("packed.cfg", &b"set sv_diskQuota 5"[..])]).unwrap());
    let setup = Setup::new(Config { user_home: Some(user.path().to_owned()), ..Config::default() }).unwrap();
    assert_eq!([setup.number("mine"), setup.number("sv_diskQuota")], [7.0, 64.0]);
}

#[test]
fn a_ban_list_beside_the_games_data_holds_and_is_carried_into_the_home() {
    let base = TempDir::new().unwrap();
    put(base.path().join("baseq3/serverbans.dat"), "0 192.0.2.0 24\n");
    let mut sim = Sim::configured("", |config| config.base_path = base.path().to_owned());
    assert_logged(&sim.console("listbans; banaddr 10.0.0.1"), "Ban #1: 192.0.2.0/24");
    let saved = fs::read_to_string(sim.home.path().join("baseq3/serverbans.dat")).unwrap();
    assert_eq!(saved, "0 192.0.2.0 24\n0 10.0.0.1 32\n");
}
