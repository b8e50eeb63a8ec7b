//! Finding the user's home for the game: `~/.q3a`, or the three XDG folders that current ioquake3 prefers.

use std::path::{Path, PathBuf};

use fragbox_assets::SplitHome;
use fragbox_storage::Storage;

use crate::disk::HOST_FOLDER;

const CLASSIC_NAME: &str = ".q3a";
const XDG_NAME: &str = "Quake3";

/// `XDG_CONFIG_HOME`, `XDG_DATA_HOME` and `XDG_STATE_HOME`. Each that is `None` has its usual place in the user's home.
#[derive(Clone, Debug, Default)]
pub struct XdgFolders {
    pub config: Option<PathBuf>,
    pub data: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

impl XdgFolders {
    pub fn from_environment() -> Self {
        let named = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self { config: named("XDG_CONFIG_HOME"), data: named("XDG_DATA_HOME"), state: named("XDG_STATE_HOME") }
    }

    fn for_game(&self, user_home: &Path, name: &Path) -> SplitHome {
        let place = |set: &Option<PathBuf>, usual| set.clone().unwrap_or_else(|| user_home.join(usual)).join(name);
        SplitHome {
            config: place(&self.config, ".config"),
            data: place(&self.data, ".local/share"),
            state: place(&self.state, ".local/state"),
        }
    }
}

/// The home that a user has.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// One folder.
    Classic(PathBuf),
    /// The XDG folders. As in ioquake3, a classic folder beside them is not used.
    Xdg { split: SplitHome, passed_over: Option<PathBuf> },
    /// The XDG folders, and a classic one that holds what fragbox has stored. That stays where it writes: moving on
    /// would lose the mods' data, and reading it without its ledger would take a module's files for the operator's.
    Both { split: SplitHome, classic: PathBuf },
}

impl Home {
    /// `name` is `com_homepath`, if that is set.
    pub fn find(storage: &dyn Storage, user_home: &Path, xdg: &XdgFolders, name: Option<&Path>) -> Self {
        let classic = user_home.join(name.unwrap_or(CLASSIC_NAME.as_ref()));
        let split = xdg.for_game(user_home, name.unwrap_or(XDG_NAME.as_ref()));
        let has_settled_in_xdg = storage.is_folder(&split.data.join(HOST_FOLDER));
        // ioquake3 would also make the XDG folders where there are none. Older engines would not find those.
        let ioquake3_takes_xdg = storage.exists(&split.config) || name.is_some() || !storage.exists(&classic);
        let xdg_exists = [&split.config, &split.data, &split.state].iter().any(|folder| storage.exists(folder));
        if name.is_some_and(Path::is_absolute) || !(has_settled_in_xdg || (ioquake3_takes_xdg && xdg_exists)) {
            Self::Classic(classic)
        } else if !has_settled_in_xdg && was_used_by_fragbox(storage, &classic) {
            Self::Both { split, classic }
        } else {
            Self::Xdg { split, passed_over: storage.exists(&classic).then_some(classic) }
        }
    }

    /// What the user should know, if there are two homes.
    pub fn note(&self) -> Option<String> {
        match self {
            Self::Classic(_) | Self::Xdg { passed_over: None, .. } => None,
            Self::Xdg { split, passed_over: Some(classic) } => Some(format!(
                "{} is not used, since ioquake3 has moved to {} and its other XDG folders; +set fs_homepath chooses",
                classic.display(),
                split.data.display()
            )),
            Self::Both { split, classic } => Some(format!(
                "a file in {} hides one of the same name in {} and ioquake3's other XDG folders",
                classic.display(),
                split.config.display()
            )),
        }
    }
}

fn was_used_by_fragbox(storage: &dyn Storage, home: &Path) -> bool {
    const HEADING: &[u8] = b"// fragbox";
    let has_our_configuration = |game: &PathBuf| {
        let file = game.join("q3config_server.cfg");
        storage.is_file(&file) && storage.read_start(&file, HEADING.len()).is_ok_and(|start| start == HEADING)
    };
    storage.is_folder(&home.join(HOST_FOLDER)) || storage.list(home).iter().any(has_our_configuration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_that_exist_choose_the_home() {
        let cases: [(&[&str], Option<&str>, &str); 10] = [
            (&[], None, "Classic"),
            (&[".q3a"], None, "Classic"),
            (&[".q3a", ".local/share/Quake3"], None, "Classic"),
            (&[".local/share/Quake3"], None, "Xdg"),
            (&[".q3a", ".config/Quake3"], None, "Xdg"),
            (&[".q3a/.fragbox", ".config/Quake3"], None, "Both"),
            (&[".q3a/.fragbox", ".local/share/Quake3/.fragbox"], None, "Xdg"),
            (&[".openarena", ".config/Quake3"], Some(".openarena"), "Classic"),
            (&[".openarena", ".local/state/.openarena"], Some(".openarena"), "Xdg"),
            (&[], Some("/"), "Classic"),
        ];
        for (folders, name, expected) in cases {
            let user = tempfile::tempdir().unwrap();
            for folder in folders {
                std::fs::create_dir_all(user.path().join(folder)).unwrap();
            }
            let found =
                Home::find(&fragbox_storage::FileSystem, user.path(), &XdgFolders::default(), name.map(Path::new));
            assert!(format!("{found:?}").starts_with(expected), "{folders:?} gave {found:?}");
        }
    }
}
