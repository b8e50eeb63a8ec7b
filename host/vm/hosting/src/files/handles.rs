//! A module's file handles. A file is read whole when it is opened.

use std::sync::Arc;

use bstr::BString;
use fragbox_abi::game::SeekOrigin;
use fragbox_abi::param::{InArray, OutArray};
use fragbox_module::{Fault, Memory};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::{MAX_OPEN_FILES, Resource, Usage};
use fragbox_script::Script;

use crate::disk::Access;

#[derive(Clone)]
pub enum OpenFile {
    Reading {
        data: Arc<[u8]>,
        packed: bool,
        position: u64,
    },
    Writing {
        path: BString,
        position: u64,
        length: u64,
    },
    Appending {
        path: BString,
    },
    Script(Script),
    /// The macros that every script starts with.
    Defines(Vec<BString>),
}

impl OpenFile {
    pub fn for_writing(path: BString, access: Access) -> Self {
        match access {
            Access::Append => Self::Appending { path },
            Access::Rewrite => Self::Writing { path, position: 0, length: 0 },
        }
    }

    /// The length of a file that is being read, or the size of a script's tokens.
    pub fn bytes_held(&self) -> usize {
        match self {
            Self::Reading { data, .. } => data.len(),
            Self::Script(script) => script.bytes,
            Self::Writing { .. } | Self::Appending { .. } | Self::Defines(_) => 0,
        }
    }
}

/// A position in a file or else its end, and what goes there.
pub type Write<'a> = (Option<u64>, &'a [u8]);

/// Handle 1 is the first. Handle 0 stands for a file that could not be opened, and ignores all.
#[derive(Clone, Default)]
#[doc(alias = "fileHandle_t")]
pub struct OpenFiles(pub Vec<Option<OpenFile>>);

impl OpenFiles {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &OpenFile> {
        self.0.iter().flatten()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut OpenFile> {
        self.0.iter_mut().flatten()
    }

    pub fn count(&self) -> usize {
        self.iter().count()
    }

    pub fn bytes_held(&self) -> usize {
        self.iter().map(OpenFile::bytes_held).sum()
    }

    /// Checks that one more may be opened.
    pub fn check_room(&self) -> Result<(), Refusal> {
        if self.count() < MAX_OPEN_FILES { Ok(()) } else { Err(Usage::exhausted(Resource::FileHandles)) }
    }

    fn first_free(&self) -> usize {
        self.0.iter().position(Option::is_none).unwrap_or(self.0.len())
    }

    /// The handle that [`OpenFiles::insert`] will give.
    pub fn next_handle(&self) -> i32 {
        self.first_free() as i32 + 1
    }

    /// Gives its handle.
    pub fn insert(&mut self, file: OpenFile) -> i32 {
        let free = self.first_free();
        self.0.resize(self.0.len().max(free + 1), None);
        self.0[free] = Some(file);
        free as i32 + 1
    }

    pub(crate) fn get(&mut self, handle: i32) -> Result<&mut OpenFile, Fault> {
        let file = self.0.get_mut((handle as usize).wrapping_sub(1)).and_then(Option::as_mut);
        file.ok_or_else(|| Fault::bad_argument(format!("no file is open as {handle}")))
    }

    /// True if it was open for writing.
    pub fn close(&mut self, handle: i32) -> bool {
        let closed = self.0.get_mut((handle as usize).wrapping_sub(1)).and_then(Option::take);
        matches!(closed, Some(OpenFile::Writing { .. } | OpenFile::Appending { .. }))
    }

    /// The file that a handle adds to.
    pub fn appended_path(&self, handle: i32) -> Option<&BString> {
        match self.0.get((handle as usize).wrapping_sub(1))? {
            Some(OpenFile::Appending { path }) => Some(path),
            _ => None,
        }
    }

    pub fn read(&mut self, mut memory: Memory, out: OutArray<u8>, length: i32, handle: i32) -> Result<(), Fault> {
        if handle != 0
            && let OpenFile::Reading { data, position, .. } = self.get(handle)?
        {
            *position += memory.write_array(out, length, data.get(*position as usize..).unwrap_or(&[]))? as u64;
        }
        Ok(())
    }

    /// Moves the position on, and says what is to be written.
    pub fn write<'a>(
        &mut self,
        memory: &'a Memory,
        data: InArray<u8>,
        length: i32,
        handle: i32,
    ) -> Result<Option<Write<'a>>, Fault> {
        if handle == 0 {
            return Ok(None);
        }
        let data = memory.array(data, length)?;
        let at = match self.get(handle)? {
            OpenFile::Appending { .. } => None,
            OpenFile::Writing { position, length, .. } => {
                let at = *position;
                *position = at.saturating_add(data.len() as u64);
                *length = (*length).max(*position);
                Some(at)
            }
            _ => return Err(Fault::bad_argument(format!("file {handle} is open for reading"))),
        };
        Ok(Some((at, data)))
    }

    pub fn seek(&mut self, handle: i32, offset: i32, origin: i32) -> Result<i32, Fault> {
        let origin = SeekOrigin::new(origin)
            .ok_or_else(|| Fault::bad_argument(format!("{origin} is no origin to seek from")))?;
        if handle == 0 {
            return Ok(-1);
        }
        let (position, length, success) = match self.get(handle)? {
            OpenFile::Reading { data, packed, position } => {
                (position, data.len() as u64, if *packed { offset } else { 0 })
            }
            OpenFile::Writing { position, length, .. } => (position, *length, 0),
            _ => return Ok(0),
        };
        let from = match origin {
            SeekOrigin::Current => *position,
            SeekOrigin::End => length,
            SeekOrigin::Start => 0,
        };
        let Some(target) = from.checked_add_signed(offset.into()).filter(|&at| at <= u32::MAX.into()) else {
            return Ok(-1);
        };
        *position = target;
        Ok(success)
    }
}
