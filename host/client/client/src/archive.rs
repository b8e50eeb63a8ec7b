//! Keeping the player's settings and bindings from one run to the next. Nothing that a cgame sets is kept.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Cvar, Source};
use fragbox_hosting::commands::archive_line;
use fragbox_hosting::disk::HOST_FOLDER;
use fragbox_storage::{Storage, text_file};

use crate::Client;

const HEADING: &str = "// fragbox client configuration ";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{} is neither read nor replaced: {cause}", path.display())]
pub(crate) struct UnusableArchive {
    path: PathBuf,
    cause: io::Error,
}

#[derive(Default)]
pub(crate) struct Archive {
    /// `None` if there is nowhere to write, or a file that must not be replaced.
    path: Option<PathBuf>,
    /// The line for each cvar, from when the player last set it.
    lines: BTreeMap<Vec<u8>, Vec<u8>>,
    written: Vec<u8>,
    /// Whether the last write failed. Later ones are still tried, without another warning.
    has_failed: bool,
}

impl Archive {
    /// Gives the commands that restore the settings.
    pub fn open(&mut self, storage: &dyn Storage, home: &Path) -> Result<Vec<u8>, UnusableArchive> {
        if home.as_os_str().is_empty() {
            return Ok(Vec::new());
        }
        let path = home.join(HOST_FOLDER).join("client.cfg");
        let unusable = |cause| UnusableArchive { path: path.clone(), cause };
        match storage.read(&path, MAX_FILE_BYTES).and_then(|file| text_file(&file).map_err(io::Error::other)) {
            Ok(text) if text.starts_with(format!("{HEADING}{VERSION}.").as_bytes()) => self.written = text,
            Ok(_) => return Err(unusable(io::Error::other("it is not in a format that this version knows"))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(unusable(error)),
        }
        self.path = Some(path);
        Ok(self.written.clone())
    }

    pub fn note(&mut self, cvar: &Cvar) {
        if cvar.flags.contains(CvarFlags::ARCHIVE) && cvar.value.author == Author::Operator {
            self.lines.insert(cvar.name.to_ascii_lowercase(), archive_line(cvar, &cvar.value).unwrap_or_default());
        }
    }

    pub fn forget(&mut self, name: &[u8]) {
        self.lines.remove(&name.to_ascii_lowercase());
    }
}

impl Client {
    #[doc(alias = "Com_WriteConfiguration")]
    pub(crate) fn write_archive(&mut self) {
        self.settle_cvars();
        let Some(path) = &self.archive.path else { return };
        let mut text =
            format!("{HEADING}{VERSION}. This file is rewritten: put scripts in autoexec.cfg.\n").into_bytes();
        text.extend(self.host.input.bindings.as_commands());
        text.extend(self.archive.lines.values().flatten());
        if text != self.archive.written {
            match self.storage.replace(path, &text) {
                Ok(()) => {
                    self.archive.written = text;
                    self.archive.has_failed = false;
                }
                Err(_) if self.archive.has_failed => {}
                Err(error) => {
                    self.host.output.warn(Source::Files, format_args!("can't write {}: {error}", path.display()));
                    self.archive.has_failed = true;
                }
            }
        }
    }
}
