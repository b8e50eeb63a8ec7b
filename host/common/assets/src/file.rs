//! A file that has been found, and reading it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Pak;
use crate::pak::Entry;

/// Where a file comes from.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// A pk3.
    Pak(&'a Pak),
    /// A file on disk, in a game folder or in a `.pk3dir` there.
    Loose {
        /// Where it is.
        path: &'a Path,
        /// The game folder's name.
        game: &'a str,
    },
    /// The program itself.
    Memory,
}

/// A file that could not be read. It displays with no verb, so that "couldn't exec" can go ahead of it.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct ReadError {
    /// The file and its origin.
    pub file: String,
    /// What went wrong. Its kind is [`io::ErrorKind::FileTooLarge`] if the limit did.
    pub cause: io::Error,
}

/// A file in the search path. It displays as its name and origin.
#[derive(Debug)]
pub struct GameFile<'a>(pub(crate) Source<'a>);

#[derive(Debug)]
pub(crate) enum Source<'a> {
    Pak { pak: &'a Pak, entry: &'a Entry },
    Loose { path: PathBuf, game: &'a str },
    Memory { name: &'a str, bytes: &'a [u8] },
}

impl GameFile<'_> {
    /// Where it comes from.
    pub fn origin(&self) -> Origin<'_> {
        match &self.0 {
            Source::Pak { pak, .. } => Origin::Pak(pak),
            Source::Loose { path, game } => Origin::Loose { path, game },
            Source::Memory { .. } => Origin::Memory,
        }
    }

    /// Its length in bytes, unpacked; 0 for a loose file that has gone.
    pub fn size(&self) -> u64 {
        match &self.0 {
            Source::Pak { entry, .. } => entry.size(),
            Source::Loose { path, .. } => path.metadata().map_or(0, |metadata| metadata.len()),
            Source::Memory { bytes, .. } => bytes.len() as u64,
        }
    }

    /// All of it, unless that is more than `limit` bytes.
    pub fn read(&self, limit: usize) -> Result<Vec<u8>, ReadError> {
        self.read_within(limit as u64).map_err(|cause| ReadError { file: self.to_string(), cause })
    }

    fn read_within(&self, limit: u64) -> io::Result<Vec<u8>> {
        let size = self.size();
        if size > limit {
            let cause = format!("it has {size} bytes, and the limit is {limit}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        match &self.0 {
            Source::Pak { pak, entry } => pak.read(entry),
            Source::Loose { path, .. } => {
                let mut bytes = Vec::with_capacity(size as usize);
                File::open(path)?.take(size).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            Source::Memory { bytes, .. } => Ok(bytes.to_vec()),
        }
    }
}

impl fmt::Display for GameFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Pak { pak, entry } => write!(f, "{} in {}", entry.path, pak.path().display()),
            Source::Loose { path, .. } => path.display().fmt(f),
            Source::Memory { name, .. } => write!(f, "{name} (built in)"),
        }
    }
}
