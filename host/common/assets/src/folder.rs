//! Loose files, looked up without regard to case. Symbolic links are followed wherever they lead.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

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

/// Links that lead back to their own folder could otherwise double the list with every part of a path.
const MAX_SPELLINGS: usize = 8;
/// A folder with more entries than this is not read again until it has changed.
const MANY_ENTRIES: usize = 256;

/// A game folder or a `.pk3dir`.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Every file in a pk3 is first looked for here, and reading the names of thousands of pk3s each time adds up.
    listing: Arc<Mutex<Option<Listing>>>,
}

#[derive(Debug)]
struct Listing {
    modified: SystemTime,
    by_lower_case: HashMap<OsString, Vec<PathBuf>>,
}

impl Folder {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, listing: Arc::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The plain file that `path` names here. The exact spelling wins over others.
    pub(crate) fn find_file(&self, path: &GamePath) -> Option<PathBuf> {
        let exact = self.path.join(path.as_str());
        if exact.is_file() { Some(exact) } else { self.spellings(path).into_iter().find(|found| found.is_file()) }
    }

    /// Everything here that `path` may mean, as `Maps` and `maps` can stand side by side.
    pub(crate) fn spellings(&self, path: &GamePath) -> Vec<PathBuf> {
        let mut parts = path.parts();
        let mut found = first_few(self.children_named(parts.next().unwrap_or_default()));
        for part in parts {
            found = first_few(found.iter().flat_map(|folder| named(entries(folder), part)).collect());
        }
        found
    }

    fn children_named(&self, name: &str) -> Vec<PathBuf> {
        let Ok(modified) = self.path.metadata().and_then(|metadata| metadata.modified()) else { return Vec::new() };
        let mut listing = self.listing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = listing.as_ref().filter(|known| known.modified == modified) {
            return known.by_lower_case.get(&OsString::from(name.to_ascii_lowercase())).cloned().unwrap_or_default();
        }
        let all: Vec<DirEntry> = entries(&self.path).collect();
        *listing = (all.len() > MANY_ENTRIES).then(|| {
            let mut by_lower_case: HashMap<_, Vec<_>> = HashMap::new();
            for entry in &all {
                by_lower_case.entry(entry.file_name().to_ascii_lowercase()).or_default().push(entry.path());
            }
            Listing { modified, by_lower_case }
        });
        named(all.into_iter(), name).collect()
    }
}

fn named(entries: impl Iterator<Item = DirEntry>, name: &str) -> impl Iterator<Item = PathBuf> {
    entries.filter(move |entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
}

fn first_few(mut spellings: Vec<PathBuf>) -> Vec<PathBuf> {
    spellings.sort();
    spellings.truncate(MAX_SPELLINGS);
    spellings
}
