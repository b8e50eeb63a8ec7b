//! The game's content, and the module's own folder. What the sandbox refuses looks like a missing file.

use fragbox_abi::game::FileMode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::text::{self, CText};
use crate::{state, sys};

/// Room for the longest listing that the host gives.
const LISTING_BYTES: usize = 256 << 10;

/// A file that is open for writing. The handle belongs to the match, so it can be saved with the state and outlives a
/// swap. For the same reason dropping it closes nothing.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct File(i32);

impl File {
    /// Opens a file in the module's folder, from empty. If there is an old one, that stays until this is closed.
    pub fn create(path: &str) -> Option<Self> {
        Self::open(path, FileMode::Write).map(|(file, _)| file)
    }

    /// Opens a file in the module's folder, at its end.
    pub fn append(path: &str) -> Option<Self> {
        Self::open(path, FileMode::Append).map(|(file, _)| file)
    }

    fn open(path: &str, mode: FileMode) -> Option<(Self, i32)> {
        let mut handle = 0;
        // SAFETY: a text, and a pointer to a live value.
        let length = unsafe { sys::file_open(CText::new(path).as_ptr(), &mut handle, mode as i32) };
        (handle != 0).then_some((Self(handle), length))
    }

    /// Writes bytes. A fault later in the same call takes them back.
    pub fn write(&self, bytes: &[u8]) {
        // SAFETY: the pointer and the length are one slice's.
        unsafe { sys::file_write(bytes.as_ptr(), bytes.len() as i32, self.0) }
    }

    /// Writes text, a byte for each `char`.
    pub fn write_text(&self, text: &str) {
        self.write(&text::encode(text));
    }

    /// Closes it.
    pub fn close(self) {
        // SAFETY: it takes no pointer.
        unsafe { sys::file_close(self.0) }
    }

    /// Closes it, and tells whether all that was written is kept. If not, a file from [`File::create`] is the old one.
    #[must_use]
    pub fn finish(self) -> bool {
        // SAFETY: it takes no pointer.
        unsafe { sys::file_finish(self.0) != 0 }
    }
}

/// A whole file from the search path.
pub fn read(path: &str) -> Option<Vec<u8>> {
    let (file, length) = File::open(path, FileMode::Read)?;
    let mut bytes = vec![0; length.max(0) as usize];
    // SAFETY: the pointer and the length are one slice's.
    unsafe { sys::file_read(bytes.as_mut_ptr(), bytes.len() as i32, file.0) };
    file.close();
    Some(bytes)
}

/// As [`read`], with a `char` for each byte.
pub fn read_text(path: &str) -> Option<String> {
    read(path).map(|bytes| text::decode(&bytes))
}

/// Makes `bytes` the whole of a file in the module's folder. False if that is refused, and the old file stays.
pub fn write(path: &str, bytes: &[u8]) -> bool {
    let Some(file) = File::create(path) else { return false };
    file.write(bytes);
    file.finish()
}

/// As [`write()`], with a value in the format of a [saved state](crate::state), so that fields may come and go.
pub fn save<T: Serialize>(path: &str, value: &T) -> bool {
    write(path, &state::save(value))
}

/// What [`save`] wrote; the default if there is no such file. The error names the field that does not fit.
pub fn load<T: Default + DeserializeOwned>(path: &str) -> Result<T, state::Error> {
    match read(path) {
        Some(bytes) => state::restore(&bytes),
        // Were it taken for missing, the next save would replace it.
        None if exists(path) => Err(state::Error::new("the file is there, but the host refuses to read it")),
        None => Ok(T::default()),
    }
}

/// Whether the search path has a file.
pub fn exists(path: &str) -> bool {
    // SAFETY: a text; the handle may be null.
    unsafe { sys::file_open(CText::new(path).as_ptr(), std::ptr::null_mut(), FileMode::Read as i32) > 0 }
}

/// The names, from `folder`, of its files that end in `suffix`. The suffix `/` lists folders.
pub fn list(folder: &str, suffix: &str) -> Vec<String> {
    let (folder, suffix) = (CText::new(folder), CText::new(suffix));
    let mut names = vec![0; LISTING_BYTES];
    // SAFETY: two texts, then the pointer and the length of one slice.
    let count = unsafe { sys::file_list(folder.as_ptr(), suffix.as_ptr(), names.as_mut_ptr(), names.len() as i32) };
    names.split(|&byte| byte == 0).take(count.max(0) as usize).map(text::decode).collect()
}
