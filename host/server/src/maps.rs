//! Loading a map once for all the matches that play it.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::BString;
use fragbox_assets::{Bsp, Origin, SearchPath, Shelf};

use crate::content::{map_path, read_map};
use crate::game::LevelMap;

/// The maps that are being played. A clone is the same set.
#[derive(Clone, Default)]
pub struct Maps(Shelf<(BString, Identity), LevelMap>);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// A pk3 and its checksum, which saves unpacking the map.
    Packed(PathBuf, i32),
    Contents(blake3::Hash),
}

impl Maps {
    pub(crate) fn load(&self, content: &SearchPath, name: &[u8]) -> Result<Arc<LevelMap>, String> {
        let identity = content.find(&map_path(name)?).and_then(|file| match file.origin() {
            Origin::Pak(pak) => Some(Identity::Packed(pak.path().to_owned(), pak.checksum())),
            _ => file.read(Bsp::MAX_FILE_SIZE).ok().map(|bytes| Identity::Contents(blake3::hash(&bytes))),
        });
        let read = || read_map(content, name).map(Arc::new);
        identity.map_or_else(read, |identity| self.0.get_or_make((name.into(), identity), read))
    }
}
