//! Keeping an uploaded module from one run of its match to the next.
//!
//! The file is [`HEADING`], then a [`Stored`] in bincode, then the module's bytes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use fragbox_assets::SearchPath;
use fragbox_module::{MAX_MODULE_BYTES, ModuleHash, Source};
use fragbox_sandbox::setup::replace_file;
use serde::{Deserialize, Serialize};

use crate::Server;
use crate::choice::{Chosen, Found, Reason};
use crate::content::{GameChoice, ModuleFile};

const HEADING: &[u8] = b"fragbox upload 1\n";
/// Besides the module, the file holds only a few names.
const MAX_NAMES_BYTES: usize = 64 << 10;
const MAX_FILE_BYTES: usize = HEADING.len() + MAX_NAMES_BYTES + MAX_MODULE_BYTES;
const ENCODING: Configuration<LittleEndian, Varint, Limit<MAX_NAMES_BYTES>> = bincode::config::standard().with_limit();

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

#[derive(Debug, thiserror::Error)]
enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not an upload in a format that this fragbox reads")]
    Format,
    #[error("it is damaged")]
    Damaged,
}

fn write(path: &Path, stored: &Stored, source: &[u8]) -> io::Result<()> {
    let names = bincode::serde::encode_to_vec(stored, ENCODING).map_err(io::Error::other)?;
    replace_file(path, &[HEADING, &names, source].concat())
}

fn read(path: &Path) -> Result<Option<(Stored, Source)>, ReadError> {
    let file = match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
    let body = bytes.strip_prefix(HEADING).ok_or(ReadError::Format)?;
    let (stored, names_length): (Stored, _) =
        bincode::serde::decode_from_slice(body, ENCODING).map_err(|_| ReadError::Damaged)?;
    let source = Source::from(&body[names_length..]);
    if source.hash().0 != stored.hash {
        return Err(ReadError::Damaged);
    }
    Ok(Some((stored, source)))
}

impl Displaced {
    fn new(choice: &GameChoice, content: &SearchPath, hash: Option<ModuleHash>) -> Self {
        let game = match choice {
            GameChoice::Named(path) => {
                Some(path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes().to_vec())
            }
            GameChoice::Search | GameChoice::Program(_) => None,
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
pub(crate) enum KeptUpload {
    /// There is none that can run.
    Absent,
    /// The operator has chosen another module since.
    Outdated,
    Ready(Chosen),
}

impl Server {
    /// Makes an uploaded module outlast the match, in a file that is this match's alone. Call it before the first map.
    pub fn keep_uploads_in(&mut self, file: PathBuf) {
        self.modules.upload_file = Some(file);
    }

    /// Brings the file into line with the module that is chosen now. Gives a warning if it cannot.
    pub(crate) fn store_upload(&self) -> Option<String> {
        let (path, current) = (self.modules.upload_file.as_ref()?, self.modules.current.as_ref()?);
        let warning = |error| format!("warning: a restart will undo this, since {}: {error}", path.display());
        let Reason::Uploaded(source) = &current.reason else {
            return if path.exists() { fs::remove_file(path).err().map(warning) } else { None };
        };
        let configured = &self.modules.configured;
        let stored = Stored {
            origin: current.module.origin.to_string(),
            hash: source.hash().0,
            displaced: Displaced::new(&configured.choice, &self.game.outside.disk.content, configured.seen),
        };
        write(path, &stored, source).err().map(warning)
    }

    /// `configured` is the hash of the module that runs otherwise. The log says why an upload is passed over.
    pub(crate) fn kept_upload(&mut self, content: &SearchPath, configured: Option<ModuleHash>) -> KeptUpload {
        let Some(path) = self.modules.upload_file.clone() else { return KeptUpload::Absent };
        let (stored, source) = match read(&path) {
            Ok(Some(upload)) => upload,
            Ok(None) => return KeptUpload::Absent,
            Err(error) => {
                self.say(format_args!("warning: the upload in {} does not run: {error}", path.display()));
                return KeptUpload::Absent;
            }
        };
        // A built-in module changes with fragbox itself, which is no choice of game.
        let file_hash = configured.filter(|&hash| !self.modules.finder.is_built_in(hash));
        let now = Displaced::new(&self.modules.configured.choice, content, file_hash);
        if let Some(change) = stored.displaced.change_to(&now) {
            self.say(format_args!("The {} no longer runs, since {change}.", stored.origin));
            return KeptUpload::Outdated;
        }
        let file = ModuleFile { source: source.clone(), origin: stored.origin.into() };
        match self.modules.finder.load(Found::File(file), &[]) {
            Ok(module) => KeptUpload::Ready(Chosen { module, reason: Reason::Uploaded(source) }),
            Err(cause) => {
                self.say(format_args!("warning: the upload in {} does not run: {cause}", path.display()));
                KeptUpload::Absent
            }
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
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("upload");
        assert!(read(&path).unwrap().is_none());
        write(&path, &example(), b"code").unwrap();
        assert_eq!(fs::read(&path).unwrap(), parts.concat());
        let (stored, source) = read(&path).unwrap().unwrap();
        assert_eq!((stored, &*source), (example(), &b"code"[..]));
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("upload");
        write(&path, &example(), b"code").unwrap();
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert!(read(&path).is_err(), "{length}");
        }
    }
}
