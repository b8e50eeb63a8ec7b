//! Keeping the cvars that are marked for it from one run to the next.

use std::io::Write;
use std::path::Path;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Cvar, Cvars};

use crate::Server;

pub(crate) const FILE_NAME: &str = "q3config_server.cfg";
const HEADING: &[u8] = b"// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";

#[derive(Default)]
pub(crate) struct Archive {
    generation: u64,
    written: Vec<u8>,
}

fn line(cvar: &Cvar) -> Option<Vec<u8>> {
    let value = cvar.latched.as_ref().unwrap_or(&cvar.value);
    let is_default = value.text == cvar.default.text && !cvar.flags.contains(CvarFlags::USER_CREATED);
    if !cvar.flags.contains(CvarFlags::ARCHIVE) || is_default || value.text.find_byteset(b"\"\r\n").is_some() {
        return None;
    }
    // What a module wrote must come back with a module's rights.
    let verb: &[u8] = if value.author == Author::Module { b"asmodule seta " } else { b"seta " };
    let quote: &[u8] =
        if cvar.name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') { b"" } else { b"\"" };
    Some([verb, quote, &cvar.name, quote, b" \"", &value.text, b"\"\n"].concat())
}

fn lines(cvars: &Cvars) -> Vec<u8> {
    cvars.iter().filter_map(line).flatten().collect()
}

/// The file is whole or unchanged, wherever the process is killed.
fn replace(folder: &Path, lines: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&[HEADING, lines].concat())?;
    Ok(file.persist(folder.join(FILE_NAME)).map(drop)?)
}

impl Server {
    pub(crate) fn write_archive(&mut self) {
        self.game.settle_cvars();
        if std::mem::replace(&mut self.archive.generation, self.game.cvar_generation) == self.game.cvar_generation {
            return;
        }
        let roots = self.game.outside.disk.content.roots();
        let Some(game) = roots.games.first().filter(|_| !roots.home.as_os_str().is_empty()) else { return };
        let (folder, lines) = (roots.home.join(game), lines(&self.game.state.cvars));
        if lines != self.archive.written {
            if let Err(error) = replace(&folder, &lines) {
                self.say(format_args!("warning: can't write {}: {error}", folder.join(FILE_NAME).display()));
            }
            self.archive.written = lines;
        }
    }
}
