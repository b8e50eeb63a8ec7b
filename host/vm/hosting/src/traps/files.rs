//! The traps for files.

use bstr::BString;
use fragbox_abi::game::FileMode;
use fragbox_abi::param::{InArray, Out, OutArray, Text};
use fragbox_assets::GamePath;
use fragbox_module::{Fault, Memory};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::{MAX_OPEN_FILES, Resource};

use super::{Guest, Trap};
use crate::disk::Access;
use crate::files::OpenFile;
use crate::setup::BAN_FILE;
use crate::tape::{FileAnswer, FileQuestion};
use crate::{Host, Purpose, Scope};

const MAX_PATH_BYTES: usize = 256;

/// Old mods start paths with a slash, and name files after times of day and players.
pub(super) fn path_at(memory: &Memory, path: Text) -> Result<BString, Fault> {
    let path = memory.text(path)?.iter().take(MAX_PATH_BYTES).skip_while(|byte| matches!(byte, b'/' | b'\\'));
    Ok(path.map(|&byte| if byte == b':' || byte.is_ascii_control() { b'_' } else { byte }).collect())
}

impl Scope<'_> {
    /// `None` if it is missing, or after logging a refusal.
    fn open(&mut self, path: BString, mode: FileMode) -> Option<OpenFile> {
        self.context.allowed(self.files.check_room())?;
        if mode == FileMode::Read {
            let FileAnswer::Contents { data, packed } = self.ask(FileQuestion::Read(path)) else { return None };
            return Some(OpenFile::Reading { data, packed, position: 0 });
        }
        // A journal has no answer for this file, since the question was never put.
        if GamePath::new(&path).is_ok_and(|path| Ok(path) == GamePath::new(BAN_FILE.get(self.context.cvars))) {
            self.context.refuse(&Refusal(format!("write {path}: it is the ban list; another name would allow it")));
            return None;
        }
        let access = if mode == FileMode::Write { Access::Rewrite } else { Access::Append };
        match self.ask(FileQuestion::Write { path: path.clone(), append: access == Access::Append }) {
            FileAnswer::Yes => Some(OpenFile::for_writing(path, access)),
            _ => None,
        }
    }
}

pub trait FileTraps: Host {
    /// Reading with no place for the handle only asks whether the file exists.
    #[doc(alias = "FS_FOpenFileByMode")]
    fn file_open(&mut self, guest: Guest, path: Text, handle: Out<i32>, mode: i32) -> Trap<i32> {
        let mut scope = self.scope();
        let mut memory = guest.memory();
        let mode =
            FileMode::new(mode).ok_or_else(|| Fault::bad_argument(format!("{mode} is no mode to open a file in")))?;
        let path = path_at(&memory, path)?;
        if handle.0 == 0 && mode == FileMode::Read {
            return Ok(matches!(scope.ask(FileQuestion::Exists(path)), FileAnswer::Yes).into());
        }
        memory.write(handle, &0)?;
        let Some(file) = scope.open(path, mode) else { return Ok(-1) };
        let length = file.bytes_held() as i32;
        memory.write(handle, &scope.files.insert(file))?;
        scope.context.measure(Resource::FileHandles, scope.files.count() as u64, Some(MAX_OPEN_FILES as u64));
        Ok(length)
    }

    fn file_read(&mut self, guest: Guest, out: OutArray<u8>, length: i32, handle: i32) -> Trap {
        self.scope().files.read(guest.memory(), out, length, handle)
    }

    fn file_write(&mut self, guest: Guest, data: InArray<u8>, length: i32, handle: i32) -> Trap {
        let mut scope = self.scope();
        let memory = guest.memory();
        if let Some((at, data)) = scope.files.write(&memory, data, length, handle)?
            && scope.context.purpose == Purpose::Live
            && let Err(refusal) = scope.write(handle, at, data)
        {
            scope.context.refuse(&refusal);
        }
        Ok(())
    }

    fn file_close(&mut self, _: Guest, handle: i32) -> Trap {
        let scope = self.scope();
        if scope.files.close(handle) && scope.context.purpose == Purpose::Live {
            scope.context.disk.close(handle);
        }
        Ok(())
    }

    fn file_finish(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        let mut scope = self.scope();
        let was_written = scope.files.close(handle);
        Ok((was_written && matches!(scope.ask(FileQuestion::Finish(handle)), FileAnswer::Yes)).into())
    }

    fn file_seek(&mut self, _: Guest, handle: i32, offset: i32, origin: i32) -> Trap<i32> {
        self.scope().files.seek(handle, offset, origin)
    }

    #[doc(alias = "FS_GetFileList")]
    fn file_list(&mut self, guest: Guest, folder: Text, suffix: Text, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let mut memory = guest.memory();
        let clip = |text: &[u8]| text[..text.len().min(MAX_PATH_BYTES)].into();
        let question =
            FileQuestion::List { folder: clip(memory.text(folder)?), suffix: clip(memory.text_or_empty(suffix)?) };
        let names = if let FileAnswer::Names(names) = self.scope().ask(question) { names } else { Vec::new() };
        let mut listing = Vec::new();
        let mut count = 0;
        for name in &names {
            if listing.len() + name.len() + 1 >= size.max(0) as usize {
                break;
            }
            listing.extend(name.iter().chain(&[0]));
            count += 1;
        }
        memory.write_text(out, size, &listing)?;
        Ok(count)
    }
}

impl<T: Host> FileTraps for T {}
