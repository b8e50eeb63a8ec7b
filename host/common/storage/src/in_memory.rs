//! Storage that touches no disk.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Entry, IfTaken, Storage, Unnamed};

/// Files that last as long as this or a clone of it does. A folder exists while it holds one.
#[derive(Clone, Default)]
pub struct InMemory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

impl InMemory {
    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct OpenFile {
    storage: InMemory,
    path: PathBuf,
    is_unnamed: bool,
}

impl Storage for InMemory {
    fn read_start(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        Ok(self.files().get(path).ok_or(ErrorKind::NotFound)?.iter().copied().take(limit).collect())
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.files().insert(path.to_owned(), contents.to_vec());
        Ok(())
    }

    fn create(&self, path: &Path, if_taken: IfTaken) -> io::Result<Box<dyn Write>> {
        if if_taken == IfTaken::Fail && self.exists(path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.replace(path, &[])?;
        Ok(Box::new(OpenFile { storage: self.clone(), path: path.to_owned(), is_unnamed: false }))
    }

    fn create_unnamed(&self, folder: &Path) -> io::Result<Box<dyn Unnamed>> {
        let mut names = (0..u32::MAX).map(|number| folder.join(format!(".unnamed-{number}")));
        let path = names.find(|path| !self.exists(path)).ok_or(ErrorKind::StorageFull)?;
        self.replace(&path, &[])?;
        Ok(Box::new(OpenFile { storage: self.clone(), path, is_unnamed: true }))
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files().remove(path).ok_or(ErrorKind::NotFound)?;
        Ok(())
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let file = self.files().get(path).map(|contents| Entry::File { bytes: contents.len() as u64 });
        file.or_else(|| (!self.list(path).is_empty()).then_some(Entry::Folder))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let child = |path: &PathBuf| Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?));
        self.files().keys().filter_map(child).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.storage.files().get_mut(&self.path).ok_or(ErrorKind::NotFound)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Unnamed for OpenFile {
    fn path(&self) -> &Path {
        &self.path
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<()> {
        self.storage.replace(path, &self.storage.read_start(&self.path, usize::MAX)?)
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        if self.is_unnamed {
            self.storage.files().remove(&self.path);
        }
    }
}
