//! The engine's own cvars, the command line that sets them, and the folders that they name.

use std::path::Path;

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_assets::{Roots, SplitHome};
use fragbox_console::{Author, Authored, Cvars, Guard};
use fragbox_protocol::Words;

use super::home::{Home, XdgFolders};

/// Name, default, flags, and what a module may do with it.
pub type EngineCvar = (&'static str, &'static str, &'static [CvarFlags], Guard);

pub fn engine_cvars(table: &[EngineCvar]) -> Cvars {
    let mut cvars = Cvars::default();
    for &(name, default, flags, guard) in table {
        let default = Authored::new(default, Author::Operator);
        let handle = cvars.register(name.as_bytes(), default, flags.iter().copied().collect());
        cvars.edit(handle.expect("the engine's names are valid"), |cvar| cvar.guard = guard);
    }
    cvars
}

/// Sets one of the engine's cvars, whatever its flags.
pub fn publish(cvars: &mut Cvars, name: &str, value: impl AsRef<[u8]>) {
    cvars
        .force(name.as_bytes(), Authored::new(value, Author::Operator), CvarFlags::empty())
        .expect("the engine's names are valid");
}

/// A command line's `set` commands, and its others.
pub fn split_sets(commands: &[BString]) -> (Vec<Words>, Vec<Words>) {
    commands.iter().map(Words::new).partition(|words| words.word(0).eq_ignore_ascii_case(b"set") && words.len() > 1)
}

/// Runs those, whatever the cvars' flags.
pub fn force_all(cvars: &mut Cvars, sets: &[Words]) -> Result<(), String> {
    for set in sets {
        let value = Authored::new(set.join(2), Author::Operator);
        // What the engine works out for itself is not the command line's to set.
        if !cvars.get(set.word(1)).is_some_and(|cvar| cvar.flags.contains(CvarFlags::ROM)) {
            cvars.force(set.word(1), value, CvarFlags::USER_CREATED).map_err(|error| error.to_string())?;
        }
    }
    Ok(())
}

/// Fills `fs_basepath`, `fs_homepath` and the parts of a split home, unless they are set. Gives a note for the console.
pub fn default_paths(cvars: &mut Cvars, base: &Path, user_home: Option<&Path>, xdg: &XdgFolders) -> Option<String> {
    let path = |cvars: &Cvars, name| cvars.text(name).to_path_lossy().into_owned();
    let fill = |cvars: &mut Cvars, name, folder: &Path| {
        if cvars.text(name).is_empty() {
            publish(cvars, name, folder.as_os_str().as_encoded_bytes());
        }
    };
    fill(cvars, "fs_basepath", base);
    if !cvars.text("fs_homepath").is_empty() {
        return None;
    }
    let named_data = path(cvars, "fs_homedatapath");
    fill(cvars, "fs_homepath", &named_data);
    let name = path(cvars, "com_homepath");
    let home = Home::find(user_home?, xdg, (!name.as_os_str().is_empty()).then_some(name.as_path()));
    let (written, split) = match &home {
        Home::Classic(classic) => (classic, None),
        Home::Xdg { split, .. } => (&split.data, Some(split)),
        Home::Both { split, classic } => (classic, Some(split)),
    };
    fill(cvars, "fs_homepath", written);
    let split = split?;
    fill(cvars, "fs_homeconfigpath", &split.config);
    fill(cvars, "fs_homedatapath", &split.data);
    fill(cvars, "fs_homestatepath", &split.state);
    home.note()
}

/// The value that a cvar will have on the next map.
fn upcoming<'a>(cvars: &'a Cvars, name: &str) -> &'a BStr {
    cvars.get(name).and_then(|cvar| cvar.latched.as_ref()).map_or(cvars.text(name), |latched| latched.text.as_bstr())
}

pub fn roots(cvars: &Cvars) -> Result<Roots, String> {
    let mut games = Vec::new();
    for name in ["fs_game", "fs_basegame", "com_basegame"] {
        let folder = upcoming(cvars, name);
        if folder.starts_with(b".") || folder.find_byteset(b"/\\:").is_some() {
            return Err(format!("{name} must be the plain name of a folder, and {folder:?} is not"));
        }
        games.extend((!folder.is_empty()).then(|| folder.to_string()));
    }
    let path = |name| cvars.text(name).to_path_lossy().into_owned();
    let split =
        SplitHome { config: path("fs_homeconfigpath"), data: path("fs_homedatapath"), state: path("fs_homestatepath") };
    Ok(Roots { home: path("fs_homepath"), split, base: path("fs_basepath"), games })
}
