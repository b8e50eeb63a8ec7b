//! Keeping the player's settings and bindings from one run to the next. Nothing that a cgame sets is kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Cvar};
use fragbox_sandbox::disk::HOST_FOLDER;
use fragbox_sandbox::setup::{archive_line, replace_file, text_file};

use crate::Client;

const HEADING: &str = "// fragbox client configuration ";
const VERSION: u32 = 1;

#[derive(Default)]
pub(crate) struct Archive {
    /// `None` if there is nowhere to write, or a file that must not be replaced.
    path: Option<PathBuf>,
    /// The line for each cvar, from when the player last set it.
    lines: BTreeMap<Vec<u8>, Vec<u8>>,
    written: Vec<u8>,
    /// It is then tried again each time, without another warning.
    has_failed: bool,
}

impl Archive {
    /// Gives the commands that restore the settings.
    pub fn open(&mut self, home: &Path) -> Result<Vec<u8>, String> {
        if home.as_os_str().is_empty() {
            return Ok(Vec::new());
        }
        let path = home.join(HOST_FOLDER).join("client.cfg");
        let unusable = |why: &dyn std::fmt::Display| format!("{} is neither read nor replaced: {why}", path.display());
        match std::fs::read(&path).and_then(|file| text_file(&file).map_err(std::io::Error::other)) {
            Ok(text) if text.starts_with(format!("{HEADING}{VERSION}.").as_bytes()) => self.written = text,
            Ok(_) => return Err(unusable(&"it is not in a format that this version knows")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(unusable(&error)),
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
    pub(crate) fn write_archive(&mut self) {
        self.settle_cvars();
        let Some(path) = &self.archive.path else { return };
        let mut text =
            format!("{HEADING}{VERSION}. This file is rewritten: put scripts in autoexec.cfg.\n").into_bytes();
        text.extend(self.host.input.bindings.as_commands());
        text.extend(self.archive.lines.values().flatten());
        if text != self.archive.written {
            match replace_file(path, &text) {
                Ok(()) => {
                    self.archive.written = text;
                    self.archive.has_failed = false;
                }
                Err(_) if self.archive.has_failed => {}
                Err(error) => {
                    self.host.output.line(format_args!("warning: can't write {}: {error}", path.display()));
                    self.archive.has_failed = true;
                }
            }
        }
    }
}
