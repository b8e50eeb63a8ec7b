//! Files. One is read whole when it is opened, so that a journal holds what the module saw.

use bstr::BString;
use fragbox_abi::game::FileMode;
use fragbox_abi::game::types::*;
use fragbox_assets::{GamePath, Origin};

use super::{Call, Guest, Trap};
use crate::game::tape::{FileAnswer, FileQuestion};
use crate::game::{Outside, Purpose};
use crate::sandbox::Refusal;
use crate::sandbox::budgets::{MAX_OPEN_FILES, Resource, Usage};
use crate::sandbox::disk::MAX_FILE_BYTES;
use crate::sandbox::files::{self, MAX_PATH_BYTES, OpenFile, checked_path};

const MAX_LISTED_FILES: usize = 4095;

/// A change to the disk that waits for a swap to succeed.
pub enum HeldWrite {
    Create { path: GamePath, append: bool },
    Write { path: GamePath, at: Option<u64>, data: Vec<u8> },
}

impl Outside {
    /// `room` bounds a file's contents. Only with `quota` is anything created.
    fn answer(&mut self, question: &FileQuestion, room: usize, quota: Option<u64>) -> Result<FileAnswer, Refusal> {
        let content = self.disk.content.clone();
        Ok(match question {
            // It is how an old mod's setting says that there is no such file.
            FileQuestion::Exists(path) | FileQuestion::Read(path) | FileQuestion::Write { path, .. }
                if path.is_empty() =>
            {
                FileAnswer::No
            }
            FileQuestion::Exists(path) => {
                content.find(&checked_path(path)?).map_or(FileAnswer::No, |_| FileAnswer::Yes)
            }
            FileQuestion::Read(path) => {
                let path = checked_path(path)?;
                let Some(file) = content.find(&path) else { return Ok(FileAnswer::No) };
                let data = file.read(room.min(MAX_FILE_BYTES)).map_err(|error| Refusal(format!("read {error}")))?;
                self.disk.vet(&path, &file, &data, &self.secrets)?;
                FileAnswer::Contents { data: data.into(), packed: matches!(file.origin(), Origin::Pak(_)) }
            }
            FileQuestion::Write { path, append } => {
                let path = checked_path(path)?;
                quota.map(|quota| self.disk.create(&path, *append, &self.secrets, quota)).transpose()?;
                FileAnswer::Yes
            }
            FileQuestion::List { folder, .. } if folder.eq_ignore_ascii_case(b"$modlist") => {
                let describe =
                    |found: fragbox_assets::InstalledMod| format!("{}\0{}", found.folder, found.description).into();
                FileAnswer::Names(content.mods().into_iter().map(describe).collect())
            }
            FileQuestion::List { folder, suffix } => FileAnswer::Names(
                content.list(folder, suffix).into_iter().take(MAX_LISTED_FILES).map(BString::from).collect(),
            ),
        })
    }
}

impl Call<'_> {
    pub(super) fn ask(&mut self, question: FileQuestion) -> FileAnswer {
        let held = self.reel.bytes().max(self.state.files.bytes_held());
        // The host holds what a call reads, so that counts against the module's memory too.
        let Some(room) = self.settings.memory_limit.checked_sub(held) else {
            self.allowed::<()>(Err(Usage::exhausted(Resource::Memory)));
            return FileAnswer::No;
        };
        let quota = (!self.reel.is_playing() && self.held_writes.is_none()).then_some(self.settings.disk_quota);
        let mut verdict = Ok(());
        let answer = self.reel.file(question, |question| {
            self.outside.answer(question, room, quota).unwrap_or_else(|refusal| {
                verdict = Err(refusal);
                FileAnswer::No
            })
        });
        self.allowed(verdict);
        answer
    }

    pub fn hold_writes(&mut self) {
        self.held_writes = Some(Vec::new());
    }

    pub fn release_writes(&mut self) {
        for write in self.held_writes.take().into_iter().flatten() {
            self.change_disk(write);
        }
    }

    fn change_disk(&mut self, write: HeldWrite) {
        const MAX_HELD_BYTES: usize = 16 << 20;
        let (Outside { disk, secrets, .. }, quota) = (&mut *self.outside, self.settings.disk_quota);
        let size = |write: &HeldWrite| if let HeldWrite::Write { data, .. } = write { data.len() + 4096 } else { 4096 };
        let verdict = match (&mut self.held_writes, write) {
            _ if self.purpose != Purpose::Live => return,
            (Some(held), write) if held.iter().chain([&write]).map(size).sum::<usize>() <= MAX_HELD_BYTES => {
                return held.push(write);
            }
            (Some(_), _) => Err(Refusal("write over 16 MiB while it is being swapped in, which is fixed".to_owned())),
            (None, HeldWrite::Create { path, append }) => disk.create(&path, append, secrets, quota),
            (None, HeldWrite::Write { path, at, data }) => disk.write(&path, at, &data, quota),
        };
        self.allowed(verdict);
        self.measure(Resource::Disk, self.outside.disk.bytes_used(), Some(quota));
    }

    fn open(&mut self, path: BString, mode: FileMode) -> Option<OpenFile> {
        let append = mode != FileMode::Write;
        if mode != FileMode::Read
            && GamePath::new(&path).is_ok_and(|it| Ok(it) == GamePath::new(self.state.cvars.text("sv_banFile")))
        {
            return self
                .allowed(Err(Refusal(format!("write {path}: it is the ban list; another name would allow it"))));
        }
        let question = match mode {
            FileMode::Read => FileQuestion::Read(path.clone()),
            _ => FileQuestion::Write { path: path.clone(), append },
        };
        match self.ask(question) {
            FileAnswer::Contents { data, packed } => Some(OpenFile::Reading { data, packed, position: 0 }),
            FileAnswer::Yes => {
                if self.held_writes.is_some() {
                    self.change_disk(HeldWrite::Create { path: GamePath::new(&path).ok()?, append });
                }
                Some(OpenFile::for_writing(path, append))
            }
            FileAnswer::No | FileAnswer::Names(_) => None,
        }
    }

    pub(super) fn file_open(&mut self, guest: Guest, path: Text, handle: Out<i32>, mode: i32) -> Trap<i32> {
        let (mode, mut memory) = (files::mode(mode)?, guest.memory());
        let path = files::path_at(&memory, path)?;
        if handle.0 == 0 && mode == FileMode::Read {
            return Ok(matches!(self.ask(FileQuestion::Exists(path)), FileAnswer::Yes).into());
        }
        memory.write(handle, &0)?;
        let Some(file) = self.allowed(self.state.files.check_room()).and_then(|()| self.open(path, mode)) else {
            return Ok(-1);
        };
        let length = file.bytes_held() as i32;
        memory.write(handle, &self.state.files.insert(file))?;
        self.measure(Resource::FileHandles, self.state.files.count() as u64, Some(MAX_OPEN_FILES as u64));
        Ok(length)
    }

    pub(super) fn file_read(&mut self, guest: Guest, out: OutArray<u8>, length: i32, handle: i32) -> Trap {
        self.state.files.read(guest.memory(), out, length, handle)
    }

    pub(super) fn file_write(&mut self, guest: Guest, data: InArray<u8>, length: i32, handle: i32) -> Trap {
        if let Some((path, at, data)) = self.state.files.write(&guest.memory(), data, length, handle)? {
            self.change_disk(HeldWrite::Write { path, at, data: data.to_vec() });
        }
        Ok(())
    }

    pub(super) fn file_close(&mut self, _: Guest, handle: i32) -> Trap {
        self.state.files.close(handle);
        Ok(())
    }

    pub(super) fn file_seek(&mut self, _: Guest, handle: i32, offset: i32, origin: i32) -> Trap<i32> {
        self.state.files.seek(handle, offset, origin)
    }

    pub(super) fn file_list(
        &mut self,
        guest: Guest,
        folder: Text,
        suffix: Text,
        out: OutArray<u8>,
        size: i32,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let clip = |text: &[u8]| text[..text.len().min(MAX_PATH_BYTES)].into();
        let question =
            FileQuestion::List { folder: clip(memory.text(folder)?), suffix: clip(memory.text_or_empty(suffix)?) };
        let names = if let FileAnswer::Names(names) = self.ask(question) { names } else { Vec::new() };
        let (mut listing, mut count) = (Vec::new(), 0);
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
