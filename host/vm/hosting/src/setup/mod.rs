//! What a server and a client do alike to get going: the command line, and the folders that their cvars name.

mod home;

use std::path::{Path, PathBuf};

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_assets::{BadPath, GamePath, Roots, SplitHome};
use fragbox_console::{Author, Authored, CvarError, Cvars, Setting, Text};
use fragbox_protocol::Words;
use fragbox_storage::Storage;
use home::Home;
pub use home::XdgFolders;

use crate::disk::HOST_FOLDER;

pub const MOD_FOLDER: Setting<Text> = Setting::named("fs_game");
const PARENT_MOD_FOLDER: Setting<Text> = Setting::named("fs_basegame");
pub const BASE_FOLDER: Setting<Text> = Setting::named("com_basegame");
const BASE_PATH: Setting<Text> = Setting::named("fs_basepath");
const HOME_NAME: Setting<Text> = Setting::named("com_homepath");
const HOME_PATH: Setting<Text> = Setting::named("fs_homepath");
const HOME_CONFIG_PATH: Setting<Text> = Setting::named("fs_homeconfigpath");
const HOME_DATA_PATH: Setting<Text> = Setting::named("fs_homedatapath");
const HOME_STATE_PATH: Setting<Text> = Setting::named("fs_homestatepath");
pub const BAN_FILE: Setting<Text> = Setting::named("sv_banFile");

/// A command line's `set` commands, and its others.
pub fn split_sets(commands: &[BString]) -> (Vec<Words>, Vec<Words>) {
    commands.iter().map(Words::new).partition(|words| words.word(0).eq_ignore_ascii_case(b"set") && words.len() > 1)
}

/// Runs those, whatever the cvars' flags.
#[doc(alias = "Com_StartupVariable")]
pub fn force_all(cvars: &mut Cvars, sets: &[Words]) -> Result<(), CvarError> {
    for set in sets {
        // What the engine works out for itself is not the command line's to set.
        if !cvars.get(set.word(1)).is_some_and(|cvar| cvar.flags.contains(CvarFlags::ROM)) {
            cvars.force(set.word(1), Authored::new(set.join(2), Author::Operator), CvarFlags::USER_CREATED)?;
        }
    }
    Ok(())
}

fn path_in(cvars: &Cvars, setting: Setting<Text>) -> PathBuf {
    setting.get(cvars).to_path_lossy().into_owned()
}

fn fill(cvars: &mut Cvars, setting: Setting<Text>, folder: &Path) {
    if setting.get(cvars).is_empty() {
        setting.publish(cvars, folder.as_os_str().as_encoded_bytes());
    }
}

/// Fills `fs_basepath`, `fs_homepath` and the parts of a split home, unless they are set. Gives a note for the console.
pub fn default_paths(
    cvars: &mut Cvars,
    storage: &dyn Storage,
    base: &Path,
    user_home: Option<&Path>,
    xdg: &XdgFolders,
) -> Option<String> {
    fill(cvars, BASE_PATH, base);
    if !HOME_PATH.get(cvars).is_empty() {
        return None;
    }
    fill(cvars, HOME_PATH, &path_in(cvars, HOME_DATA_PATH));
    let name = path_in(cvars, HOME_NAME);
    let home = Home::find(storage, user_home?, xdg, (!name.as_os_str().is_empty()).then_some(name.as_path()));
    let (written, split) = match &home {
        Home::Classic(classic) => (classic, None),
        Home::Xdg { split, .. } => (&split.data, Some(split)),
        Home::Both { split, classic } => (classic, Some(split)),
    };
    fill(cvars, HOME_PATH, written);
    let split = split?;
    fill(cvars, HOME_CONFIG_PATH, &split.config);
    fill(cvars, HOME_DATA_PATH, &split.data);
    fill(cvars, HOME_STATE_PATH, &split.state);
    home.note()
}

#[derive(Debug, thiserror::Error)]
#[error("{cvar} must be the plain name of a folder, and {value:?} is not")]
pub struct BadFolder {
    cvar: &'static str,
    value: BString,
}

/// Where the next map's content is looked for.
#[doc(alias = "FS_Startup")]
pub fn roots(cvars: &Cvars) -> Result<Roots, BadFolder> {
    let mut games = Vec::new();
    for setting in [MOD_FOLDER, PARENT_MOD_FOLDER, BASE_FOLDER] {
        let folder = setting.cvar(cvars).map_or(BStr::new(""), |cvar| cvar.upcoming().text.as_bstr());
        if folder.starts_with(b".") || folder.find_byteset(b"/\\:").is_some() {
            return Err(BadFolder { cvar: setting.name(), value: folder.to_owned() });
        }
        if !folder.is_empty() {
            games.push(folder.to_string());
        }
    }
    let split = SplitHome {
        config: path_in(cvars, HOME_CONFIG_PATH),
        data: path_in(cvars, HOME_DATA_PATH),
        state: path_in(cvars, HOME_STATE_PATH),
    };
    Ok(Roots { home: path_in(cvars, HOME_PATH), split, base: path_in(cvars, BASE_PATH), games })
}

/// Why the host has no place for a file of its own.
#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    #[error("there is no fs_homepath")]
    NoHome,
    #[error("{0:?} cannot name a file: {1}")]
    BadName(BString, BadPath),
}

/// Where the host writes a file of its own: in the game's folder in its home.
pub fn home_file(roots: &Roots, name: &[u8]) -> Result<PathBuf, HomeError> {
    let path = GamePath::new(name).map_err(|why| HomeError::BadName(name.into(), why))?;
    match roots.games.first() {
        Some(game) if !roots.home.as_os_str().is_empty() => Ok(roots.home_file(&Path::new(game).join(path.as_str()))),
        _ => Err(HomeError::NoHome),
    }
}

/// Where the host keeps what is no game's, out of every module's reach.
pub fn host_folder(roots: &Roots) -> Result<PathBuf, HomeError> {
    if roots.home.as_os_str().is_empty() {
        return Err(HomeError::NoHome);
    }
    Ok(roots.home.join(HOST_FOLDER))
}
