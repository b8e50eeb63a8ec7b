//! A map, as a match needs it.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use fragbox_assets::{BadPath, Bsp, GamePath, Origin, ReadError, SearchPath};
use fragbox_world::Map;

/// A map that is ready to play.
pub struct LevelMap {
    pub name: String,
    pub collision: Map,
    /// The file, unless it is in a pk3. A journal holds what cannot be counted on to stay as it is.
    pub loose_file: Option<Arc<[u8]>>,
}

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error("{0:?} cannot name a map: {1}")]
    BadName(BString, BadPath),
    #[error("Can't find map {0}")]
    Missing(GamePath),
    #[error("Can't read {0}")]
    Unreadable(#[from] ReadError),
    #[error("Can't load {file}: {cause}")]
    Invalid { file: String, cause: Box<dyn std::error::Error + Send + Sync> },
}

impl LevelMap {
    /// Where the map of this name lies in the search path.
    pub fn path(name: &[u8]) -> Result<GamePath, MapError> {
        GamePath::new([b"maps/", name, b".bsp"].concat()).map_err(|why| MapError::BadName(name.into(), why))
    }

    pub fn read(content: &SearchPath, name: &[u8]) -> Result<Self, MapError> {
        let path = Self::path(name)?;
        let file = content.find(&path).ok_or(MapError::Missing(path))?;
        let bytes = file.read(Bsp::MAX_FILE_SIZE)?;
        let collision =
            Map::parse(&bytes).map_err(|cause| MapError::Invalid { file: file.to_string(), cause: cause.into() })?;
        let is_loose = !matches!(file.origin(), Origin::Pak(_));
        Ok(Self { name: name.to_str_lossy().into_owned(), collision, loose_file: is_loose.then(|| bytes.into()) })
    }
}
