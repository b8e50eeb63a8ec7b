//! The files that a host keeps for itself, and the one reader of the text files that people write.
//!
//! The server and the client open no file. They are given a [`Storage`]: the [`FileSystem`], or one [`InMemory`].

mod cfg_text;
mod file_system;
mod in_memory;
mod text_file;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use cfg_text::{cfg_text, open_comment_warning};
pub use file_system::FileSystem;
pub use in_memory::InMemory;
pub use text_file::{WideText, text_file};

/// What is at a path, with links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File {
        bytes: u64,
    },
    Folder,
    /// A pipe or a device.
    Special,
}

/// What [`Storage::create`] does if the file exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfTaken {
    /// It fails with [`io::ErrorKind::AlreadyExists`].
    Fail,
    Empty,
}

/// Files by their paths. Whatever writes one makes the folders that it lacks.
pub trait Storage: Send + Sync {
    /// As much of a file as `limit` allows.
    fn read_start(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// The file is whole or unchanged, wherever the process is killed. It keeps its permissions, and a link stays one.
    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()>;

    /// A file that can be read while it grows. What is written may wait for [`Write::flush`].
    fn create(&self, path: &Path, if_taken: IfTaken) -> io::Result<Box<dyn Write>>;

    /// A file in this folder that has no name of its own until it is finished.
    fn create_unnamed(&self, folder: &Path) -> io::Result<Box<dyn Unnamed>>;

    fn create_folder(&self, path: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    fn entry(&self, path: &Path) -> Option<Entry>;

    /// What a folder holds, in no order. Nothing, if it cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// A whole file. One of over `limit` bytes is an error.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.read_start(path, limit + 1)?;
        if bytes.len() > limit {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {} MiB", limit >> 20)));
        }
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.entry(path), Some(Entry::File { .. }))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.entry(path) == Some(Entry::Folder)
    }
}

/// A file that is being written. Dropping it deletes it.
pub trait Unnamed: Write {
    /// Where it can be read meanwhile.
    fn path(&self) -> &Path;

    /// Puts it in the place of whatever has this path.
    fn finish(self: Box<Self>, path: &Path) -> io::Result<()>;
}

/// Whether an error only says that there is no such file.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_storage_behave_alike() {
        let home = tempfile::tempdir().unwrap();
        for storage in [&FileSystem as &dyn Storage, &InMemory::default()] {
            let folder = home.path().join("a/b");
            let file = folder.join("c");
            assert!(is_absent(&storage.read(&file, 9).unwrap_err()));
            storage.replace(&file, b"one").unwrap();
            assert_eq!(storage.read(&file, 2).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
            assert_eq!(storage.create(&file, IfTaken::Fail).err().unwrap().kind(), io::ErrorKind::AlreadyExists);
            storage.create(&file, IfTaken::Empty).unwrap().write_all(b"2").unwrap();
            assert_eq!(storage.entry(&file), Some(Entry::File { bytes: 1 }));

            storage.create_unnamed(&folder).unwrap().write_all(b"dropped").unwrap();
            let mut unnamed = storage.create_unnamed(&folder).unwrap();
            unnamed.write_all(b"three").unwrap();
            assert_eq!(storage.read(unnamed.path(), 9).unwrap(), b"three");
            unnamed.finish(&file).unwrap();
            assert_eq!(storage.read(&file, 5).unwrap(), b"three");
            assert!(storage.is_folder(&folder) && storage.list(&folder) == [file.clone()]);
            storage.remove(&file).unwrap();
            assert!(!storage.exists(&file));
        }
    }
}
