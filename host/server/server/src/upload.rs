//! Keeping an uploaded module from one run of its match to the next.
//!
//! The file is a heading, then a [`Label`] in bincode, then the module's bytes.

use std::io;
use std::path::{Path, PathBuf};

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use fragbox_assets::SearchPath;
use fragbox_console::{self as console, Output};
use fragbox_hosting::{Choice, Finder, Found, ModuleFile};
use fragbox_module::{MAX_MODULE_BYTES, ModuleHash, Source};
use fragbox_storage::{Storage, is_absent};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::modules::{Chosen, Followed, Reason};

/// Besides the module, the file holds only a few names.
const MAX_NAMES_BYTES: usize = 64 << 10;
const ENCODING: Configuration<LittleEndian, Varint, Limit<MAX_NAMES_BYTES>> = bincode::config::standard().with_limit();

/// What a file says of the module in it.
pub trait Label: Serialize + DeserializeOwned {
    /// It names the format and its version.
    const HEADING: &[u8];

    fn hash(&self) -> [u8; 32];
}

/// What the match would have run without the upload. A change to any of it is a later choice by the operator.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Displaced {
    /// What `--game` or `game` named, if anything.
    game: Option<Vec<u8>>,
    mod_folders: Vec<String>,
    /// Of the module's file.
    hash: Option<[u8; 32]>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    origin: String,
    hash: [u8; 32],
    displaced: Displaced,
}

impl Label for Stored {
    const HEADING: &[u8] = b"fragbox upload 1\n";

    fn hash(&self) -> [u8; 32] {
        self.hash
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not an upload in a format that this fragbox reads")]
    Format,
    #[error("it is damaged")]
    Damaged,
}

pub fn write<L: Label>(storage: &dyn Storage, path: &Path, stored: &L, source: &[u8]) -> io::Result<()> {
    let names = bincode::serde::encode_to_vec(stored, ENCODING).map_err(io::Error::other)?;
    storage.replace(path, &[L::HEADING, &names, source].concat())
}

pub fn read<L: Label>(storage: &dyn Storage, path: &Path) -> Result<Option<(L, Source)>, ReadError> {
    let bytes = match storage.read_start(path, L::HEADING.len() + MAX_NAMES_BYTES + MAX_MODULE_BYTES) {
        Err(error) if is_absent(&error) => return Ok(None),
        other => other?,
    };
    let body = bytes.strip_prefix(L::HEADING).ok_or(ReadError::Format)?;
    let (stored, names_length): (L, _) =
        bincode::serde::decode_from_slice(body, ENCODING).map_err(|_| ReadError::Damaged)?;
    let source = Source::from(&body[names_length..]);
    if source.hash().0 != stored.hash() {
        return Err(ReadError::Damaged);
    }
    Ok(Some((stored, source)))
}

impl Displaced {
    fn new(choice: &Choice, content: &SearchPath, hash: Option<ModuleHash>) -> Self {
        let game = match choice {
            Choice::Named(path) => Some(path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes().to_vec()),
            Choice::Search | Choice::Program(_) => None,
        };
        Self { game, mod_folders: content.roots().games.clone(), hash: hash.map(|hash| hash.0) }
    }

    /// What the operator has done since, if anything. A file that has merely gone is no choice.
    fn change_to(&self, now: &Self) -> Option<&'static str> {
        if self.game != now.game {
            Some("another game has been named")
        } else if self.mod_folders != now.mod_folders {
            Some("the mod has changed")
        } else if now.hash.is_some() && self.hash != now.hash {
            Some("the game's file has been replaced")
        } else {
            None
        }
    }
}

/// What has become of the upload from an earlier run.
pub enum KeptUpload {
    /// There is none that can run.
    Absent,
    /// The operator has chosen another module since.
    Outdated,
    Ready(Chosen),
}

/// The file in which one match keeps its upload.
pub struct UploadFile(pub PathBuf);

impl UploadFile {
    /// Brings the file into line with the module that is chosen now. Gives a warning if it cannot.
    pub fn store(
        &self,
        storage: &dyn Storage,
        current: &Chosen,
        configured: &Followed,
        content: &SearchPath,
    ) -> Option<String> {
        let outcome = match &current.reason {
            Reason::Uploaded(source) => {
                let stored = Stored {
                    origin: current.module.origin.to_string(),
                    hash: source.hash().0,
                    displaced: Displaced::new(&configured.choice, content, configured.seen),
                };
                write(storage, &self.0, &stored, source)
            }
            _ if storage.exists(&self.0) => storage.remove(&self.0),
            _ => Ok(()),
        };
        outcome.err().map(|error| format!("a restart will undo this, since {}: {error}", self.0.display()))
    }

    /// `configured` is what runs otherwise, with its file as it is now. The log says why an upload is passed over.
    pub fn load(
        &self,
        finder: &Finder,
        configured: &Followed,
        content: &SearchPath,
        output: &mut Output,
    ) -> KeptUpload {
        let does_not_run = |output: &mut Output, cause: &dyn std::error::Error| {
            output
                .warn(console::Source::Swap, format_args!("the upload in {} does not run: {cause}", self.0.display()));
            KeptUpload::Absent
        };
        let (stored, source) = match read::<Stored>(&*finder.storage, &self.0) {
            Ok(Some(upload)) => upload,
            Ok(None) => return KeptUpload::Absent,
            Err(error) => return does_not_run(output, &error),
        };
        // A built-in module changes with fragbox itself, which is no choice of game.
        let file_hash = configured.seen.filter(|&hash| !finder.is_built_in(hash));
        if let Some(change) = stored.displaced.change_to(&Displaced::new(&configured.choice, content, file_hash)) {
            output.info(console::Source::Swap, format_args!("The {} no longer runs, since {change}.", stored.origin));
            return KeptUpload::Outdated;
        }
        let file = ModuleFile { source: source.clone(), origin: stored.origin.into() };
        match finder.load(Found::File(file), &[]) {
            Ok(module) => KeptUpload::Ready(Chosen { module, reason: Reason::Uploaded(source) }),
            Err(error) => does_not_run(output, &error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> Stored {
        let displaced = Displaced { game: Some(b"g".to_vec()), mod_folders: vec!["m".to_owned()], hash: None };
        Stored { origin: "o".to_owned(), hash: ModuleHash::of(b"code").0, displaced }
    }

    #[test]
    fn version_1_is_written_and_read_as_it_always_was() {
        let hash = ModuleHash::of(b"code").0;
        let parts: [&[u8]; 3] = [b"fragbox upload 1\n\x01o", &hash, b"\x01\x01g\x01\x01m\x00code"];
        let (storage, path) = (fragbox_storage::InMemory::default(), PathBuf::from("upload"));
        assert!(read::<Stored>(&storage, &path).unwrap().is_none());
        write(&storage, &path, &example(), b"code").unwrap();
        assert_eq!(storage.read(&path, 1000).unwrap(), parts.concat());
        let (stored, source) = read::<Stored>(&storage, &path).unwrap().unwrap();
        assert_eq!((stored, &*source), (example(), &b"code"[..]));
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_is_refused() {
        let (storage, path) = (fragbox_storage::InMemory::default(), PathBuf::from("upload"));
        write(&storage, &path, &example(), b"code").unwrap();
        let whole = storage.read(&path, 1000).unwrap();
        for length in 0..whole.len() {
            storage.replace(&path, &whole[..length]).unwrap();
            assert!(read::<Stored>(&storage, &path).is_err(), "{length}");
        }
    }
}
