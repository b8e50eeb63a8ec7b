//! Loose files, looked up without regard to case. Symbolic links are followed wherever they lead.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use crate::GamePath;

/// What a folder holds, as names and paths, sorted by name. One that cannot be read holds nothing.
pub(crate) fn children(folder: &Path) -> Vec<(String, PathBuf)> {
    let mut children: Vec<_> =
        entries(folder).map(|entry| (entry.file_name().display().to_string(), entry.path())).collect();
    children.sort();
    children
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

/// The plain file that `path` names under `root`. The exact spelling wins over others.
pub(crate) fn find_file(root: &Path, path: &GamePath) -> Option<PathBuf> {
    let exact = root.join(path.as_str());
    if exact.is_file() { Some(exact) } else { spellings(root, path).into_iter().find(|found| found.is_file()) }
}

/// Everything under `root` that `path` may mean, as `Maps` and `maps` can stand side by side.
pub(crate) fn spellings(root: &Path, path: &GamePath) -> Vec<PathBuf> {
    /// Links that lead back to their own folder could otherwise double the list with every part.
    const MAX_SPELLINGS: usize = 8;

    path.parts().fold(vec![root.to_owned()], |folders, part| {
        let entries = folders.iter().flat_map(|folder| entries(folder));
        let mut named: Vec<_> =
            entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part)).map(|entry| entry.path()).collect();
        named.sort();
        named.truncate(MAX_SPELLINGS);
        named
    })
}
