//! The folders under which game folders lie.

use std::path::{Path, PathBuf};

use crate::GamePath;

/// Where to look for content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roots {
    /// `fs_homepath`, where modules and the host write. Empty for none.
    pub home: PathBuf,
    /// The other parts of the home, if it has any.
    pub split: SplitHome,
    /// `fs_basepath`, which is searched last. Empty for none.
    pub base: PathBuf,
    /// The game folders, best first: `fs_game`, `fs_basegame`, `com_basegame`. Repeats are skipped, and so is any
    /// that is no [`GamePath`], such as an empty one.
    pub games: Vec<String>,
}

/// A home in three parts, as ioquake3 keeps one in the XDG folders. A part that is empty is [`Roots::home`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SplitHome {
    /// `fs_homeconfigpath`, for cfgs.
    pub config: PathBuf,
    /// `fs_homedatapath`, for pk3s, logs and demos.
    pub data: PathBuf,
    /// `fs_homestatepath`, for the ban list.
    pub state: PathBuf,
}

impl Roots {
    /// The home's folders, best first.
    pub fn homes(&self) -> Vec<&Path> {
        let SplitHome { config, data, state } = &self.split;
        if data.as_os_str().is_empty() || *data == self.home {
            distinct([config, &self.home, state].map(PathBuf::as_path))
        } else {
            // What is written must be what is read back.
            distinct([&self.home, config, data, state].map(PathBuf::as_path))
        }
    }

    /// Those, and then the base.
    pub fn folders(&self) -> Vec<&Path> {
        distinct(self.homes().into_iter().chain([self.base.as_path()]))
    }

    /// Where the host reads and writes a file of its own, given as `GAME/NAME`: in the first of the home's folders
    /// that has it, or else in the one where ioquake3 would make it.
    pub fn home_file(&self, path: &Path) -> PathBuf {
        let part = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "cfg" => &self.split.config,
            Some(extension) if extension == "dat" => &self.split.state,
            _ => &self.home,
        };
        let fresh = if part.as_os_str().is_empty() { &self.home } else { part };
        let existing = self.homes().into_iter().map(|home| home.join(path)).find(|file| file.is_file());
        existing.unwrap_or_else(|| fresh.join(path))
    }

    pub(crate) fn distinct_games(&self) -> Vec<GamePath> {
        let mut games = Vec::new();
        for game in self.games.iter().flat_map(GamePath::new) {
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }
}

fn distinct<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut kept = Vec::new();
    for folder in folders {
        if !folder.as_os_str().is_empty() && !kept.contains(&folder) {
            kept.push(folder);
        }
    }
    kept
}
