//! Storage on the machine's disks.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Entry, IfTaken, Storage, Unnamed};

/// The machine's own files.
pub struct FileSystem;

impl Storage for FileSystem {
    fn read_start(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // The crate's own errors name the random file, so that one cause would be logged as many.
        let mut file =
            tempfile::Builder::new().make_in(folder, |aside| options.write(true).create_new(true).open(aside))?;
        match path.metadata() {
            Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
            Ok(_) => return Err(io::Error::other("it is not a plain file")),
            Err(_) => {}
        }
        file.as_file_mut().write_all(contents)?;
        file.persist(path)?;
        Ok(())
    }

    fn create(&self, path: &Path, if_taken: IfTaken) -> io::Result<Box<dyn Write>> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = match if_taken {
            IfTaken::Fail => File::create_new(path)?,
            IfTaken::Empty => File::create(path)?,
        };
        Ok(Box::new(BufWriter::new(file)))
    }

    fn create_unnamed(&self, folder: &Path) -> io::Result<Box<dyn Unnamed>> {
        fs::create_dir_all(folder)?;
        Ok(Box::new(NamedTempFile::new_in(folder)?))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let metadata = path.metadata().ok()?;
        Some(if metadata.is_file() {
            Entry::File { bytes: metadata.len() }
        } else if metadata.is_dir() {
            Entry::Folder
        } else {
            Entry::Special
        })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }
}

impl Unnamed for NamedTempFile {
    fn path(&self) -> &Path {
        NamedTempFile::path(self)
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<()> {
        self.persist(path)?;
        Ok(())
    }
}
