//! A file that is being written from empty. It lies beside the old one until it is whole, and then takes its place.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

pub const DRAFT_PREFIX: &str = ".fragbox-draft-";
/// An unlocked draft of this age belongs to no running server.
const STALE_AGE: Duration = Duration::from_secs(60);

pub struct Draft {
    /// `None` once it is closed for good, since one call may write more files than can be open.
    file: Option<File>,
    /// `None` once it has taken its place. Dropping this deletes the draft.
    aside: Option<TempPath>,
    place: PathBuf,
    length: u64,
    /// The length as the present call began.
    kept_length: u64,
    /// The present call has written over bytes that earlier ones wrote, which an undo cannot bring back.
    has_overwritten: bool,
}

impl Draft {
    /// A rename cannot cross file systems, so it starts in the nearest folder that exists on the way to `place`.
    pub fn begin(place: &Path) -> io::Result<Self> {
        let folder = place.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(place);
        let create = |path: &Path| File::create_new(path);
        let (file, aside) = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)?.into_parts();
        // Where files cannot be locked, its age still protects it for a while.
        _ = file.try_lock();
        if let Ok(old) = fs::metadata(place) {
            if old.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            file.set_permissions(old.permissions())?;
        }
        let place = place.to_owned();
        Ok(Self { file: Some(file), aside: Some(aside), place, length: 0, kept_length: 0, has_overwritten: false })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn is_in_place(&self) -> bool {
        self.aside.is_none()
    }

    /// Where its bytes are at present.
    pub fn path(&self) -> &Path {
        self.aside.as_deref().unwrap_or(&self.place)
    }

    pub fn write(&mut self, at: u64, data: &[u8]) -> io::Result<()> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
        self.has_overwritten |= at < self.kept_length;
        self.length = self.length.max(at + data.len() as u64);
        file.seek(SeekFrom::Start(at))?;
        file.write_all(data)
    }

    pub fn release_handle(&mut self) {
        self.file = None;
    }

    /// Makes the present call's writes stand.
    pub fn keep(&mut self) {
        self.kept_length = self.length;
        self.has_overwritten = false;
    }

    /// Takes the present call's writes back. False if that cannot be done.
    pub fn undo(&mut self) -> bool {
        let is_whole = !self.has_overwritten;
        self.length = self.kept_length;
        self.has_overwritten = false;
        self.file.as_ref().is_some_and(|file| file.set_len(self.length).is_ok()) && is_whole
    }

    /// Replaces the old file, in one step.
    pub fn take_place(&mut self) -> io::Result<()> {
        let Some(aside) = self.aside.take() else { return Ok(()) };
        fs::create_dir_all(self.place.parent().unwrap_or(&self.place))?;
        match aside.persist(&self.place) {
            Ok(()) => Ok(()),
            // A file that is mounted by itself, as containers do, can only be written over.
            Err(failure) if failure.error.kind() == io::ErrorKind::ResourceBusy => {
                fs::copy(&failure.path, &self.place)?;
                self.file = Some(File::options().write(true).open(&self.place)?);
                Ok(())
            }
            Err(failure) => Err(failure.error),
        }
    }
}

/// Deletes the drafts that killed servers have left in a folder.
pub fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            continue;
        }
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        let is_unlocked = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if age.is_some_and(|age| age > STALE_AGE) && is_unlocked() {
            _ = fs::remove_file(entry.path());
        }
    }
}
