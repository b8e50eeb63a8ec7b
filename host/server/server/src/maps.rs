//! Loading a map once for all the matches that play it.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::{BStr, BString};
use fragbox_assets::{Bsp, Cache, Origin, SearchPath};
use fragbox_console::Cvars;
use fragbox_hosting::setup::roots;
use fragbox_machine::{LevelMap, MapError};

/// The maps that are being played. A clone is the same set.
#[derive(Clone, Default)]
pub struct Maps(Cache<(BString, Identity), LevelMap>);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// A pk3 and its checksum, which saves unpacking the map.
    Packed(PathBuf, i32),
    Contents(blake3::Hash),
}

impl Maps {
    pub(crate) fn load(&self, content: &SearchPath, name: &[u8]) -> Result<Arc<LevelMap>, MapError> {
        let identity = content.find(&LevelMap::path(name)?).and_then(|file| match file.origin() {
            Origin::Pak(pak) => Some(Identity::Packed(pak.path().to_owned(), pak.checksum())),
            _ => file.read(Bsp::MAX_FILE_SIZE).ok().map(|bytes| Identity::Contents(blake3::hash(&bytes))),
        });
        let read = || LevelMap::read(content, name).map(Arc::new);
        identity.map_or_else(read, |identity| self.0.get_or_make((name.into(), identity), read))
    }
}

/// The first of several maps that the next load would find, so that one cfg can serve installs with different data.
pub(crate) fn first_installed<'a>(content: &SearchPath, cvars: &Cvars, names: Vec<&'a BStr>) -> Option<&'a BStr> {
    const MAX_CHOICES: usize = 8;
    if names.len() < 2 {
        return names.first().copied();
    }
    let content = content.rescan(roots(cvars).ok()?);
    names
        .into_iter()
        .take(MAX_CHOICES)
        .find(|name| LevelMap::path(name).is_ok_and(|path| content.find(&path).is_some()))
}
