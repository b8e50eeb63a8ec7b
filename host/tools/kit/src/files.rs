//! Writing files so that nobody sees half of one.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Files, each as a relative path and its bytes.
pub type Files<'a> = [(&'a str, &'a [u8])];

/// Makes a folder that does not exist yet. It is whole, or else it is removed again.
pub(crate) fn write_folder(folder: &Path, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
    let describe = || format!("can't make {}", folder.display());
    folder.parent().map_or(Ok(()), fs::create_dir_all).with_context(describe)?;
    match fs::create_dir(folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!("{}: it exists already", describe()),
        made => made.with_context(describe)?,
    }
    let written = files.iter().try_for_each(|(path, bytes)| replace_file(&folder.join(path), bytes.as_ref()));
    if written.is_err() {
        _ = fs::remove_dir_all(folder);
    }
    written
}

/// Writes a file and the folders above it. A server that is reading it sees the old one or the new one.
pub fn replace_file(file: &Path, bytes: &[u8]) -> Result<()> {
    let draft = file.with_added_extension("part");
    (file.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, file))
        .with_context(|| format!("can't write {}", file.display()))
}
