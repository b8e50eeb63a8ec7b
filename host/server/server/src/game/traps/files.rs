//! Files. One is read whole when it is opened, so that a journal holds what the module saw.

use bstr::BString;
use fragbox_abi::game::FileMode;
use fragbox_abi::game::types::*;
use fragbox_assets::{GamePath, Origin};

use super::{Call, Guest, Trap};
use crate::game::tape::{FileAnswer, FileQuestion};
use crate::game::{Outside, Purpose};
use crate::sandbox::budgets::{MAX_OPEN_FILES, Resource, Usage};
use crate::sandbox::disk::{Access, Account, MAX_FILE_BYTES, Rules};
use crate::sandbox::files::{self, MAX_PATH_BYTES, OpenFile, checked_path};
use crate::sandbox::{Limits, Refusal};

const MAX_LISTED_FILES: usize = 4095;

/// What the answer to a question depends on, besides the disk.
struct Asking<'a> {
    state: &'a crate::game::state::State,
    limits: Limits,
    /// For a file's contents.
    room: usize,
    /// A replay changes no file.
    may_write: bool,
}

impl Outside {
    fn answer(&mut self, question: &FileQuestion, asking: &Asking) -> Result<FileAnswer, Refusal> {
        Ok(match question {
            // It is how an old mod's setting says that there is no such file.
            FileQuestion::Exists(path) | FileQuestion::Read(path) | FileQuestion::Write { path, .. }
                if path.is_empty() =>
            {
                FileAnswer::No
            }
            FileQuestion::Exists(path) => {
                let path = checked_path(path)?;
                let is_new = self.disk.changed_paths().any(|changed| *changed == path);
                (is_new || self.disk.content.find(&path).is_some()).into()
            }
            FileQuestion::Read(path) => self.read(&checked_path(path)?, asking.room.min(MAX_FILE_BYTES))?,
            FileQuestion::Write { path, append } => {
                let (path, handle) = (checked_path(path)?, asking.state.files.next_handle());
                if asking.may_write {
                    self.open(handle, &path, if *append { Access::Append } else { Access::Rewrite }, asking)?;
                }
                FileAnswer::Yes
            }
            FileQuestion::Finish(handle) => (!asking.may_write || self.disk.close(*handle)).into(),
            FileQuestion::List { folder, .. } if folder.eq_ignore_ascii_case(b"$modlist") => {
                let describe =
                    |found: fragbox_assets::InstalledMod| format!("{}\0{}", found.folder, found.description).into();
                FileAnswer::Names(self.disk.content.mods().into_iter().map(describe).collect())
            }
            FileQuestion::List { folder, suffix } => FileAnswer::Names(
                self.disk.list(folder, suffix).into_iter().take(MAX_LISTED_FILES).map(BString::from).collect(),
            ),
        })
    }

    fn read(&self, path: &GamePath, limit: usize) -> Result<FileAnswer, Refusal> {
        if let Some(data) = self.disk.read_changed(path, limit) {
            return Ok(FileAnswer::Contents { data: data?.into(), packed: false });
        }
        let Some(file) = self.disk.content.find(path) else { return Ok(FileAnswer::No) };
        let data = file.read(limit).map_err(|error| Refusal(format!("read {error}")))?;
        self.disk.vet(path, &file, &data, &self.secrets)?;
        Ok(FileAnswer::Contents { data: data.into(), packed: matches!(file.origin(), Origin::Pak(_)) })
    }

    fn open(&mut self, handle: i32, path: &GamePath, access: Access, asking: &Asking) -> Result<(), Refusal> {
        let rules = Rules { cvars: &asking.state.cvars, secrets: &self.secrets };
        let mut account = Account { limits: asking.limits, usage: &mut self.usage, output: &mut self.output };
        self.disk.open(handle, path, access, rules, &mut account)
    }

    fn write(&mut self, handle: i32, at: Option<u64>, data: &[u8], asking: &Asking) -> Result<(), Refusal> {
        // A map that fails to load takes the shutdown back, and the old game goes on with the log that it had closed.
        if let Some(path) = asking.state.files.appended_path(handle).filter(|_| !self.disk.is_open(handle)) {
            self.open(handle, &checked_path(path)?, Access::Append, asking)?;
        }
        let mut account = Account { limits: asking.limits, usage: &mut self.usage, output: &mut self.output };
        self.disk.write(handle, at, data, &mut account)
    }

    /// Ends a step: its writes reach their files, or else are taken back.
    pub(in crate::game) fn settle_files(&mut self, are_kept: bool, limits: Limits) {
        if are_kept {
            self.disk.keep_changes(&mut Account { limits, usage: &mut self.usage, output: &mut self.output });
        } else {
            self.disk.undo_changes();
        }
    }
}

impl Call<'_> {
    pub(super) fn ask(&mut self, question: FileQuestion) -> FileAnswer {
        let limits = self.settings.limits;
        // The host holds what a call reads, so that counts against the module's memory too.
        let held = self.reel.bytes().max(self.state.files.bytes_held());
        if held > limits.memory_limit && !matches!(question, FileQuestion::Finish(_)) {
            self.allowed::<()>(Err(Usage::exhausted(Resource::Memory)));
            return FileAnswer::No;
        }
        // A file is in memory twice for a moment, as it is read.
        let room = (self.share_left_for_files.saturating_sub(held) / 2).min(limits.memory_limit.saturating_sub(held));
        let asking = Asking { state: self.state, limits, room, may_write: self.purpose == Purpose::Live };
        let mut verdict = Ok(());
        let answer = self.reel.file(question, |question| {
            self.outside.answer(question, &asking).unwrap_or_else(|refusal| {
                verdict = Err(refusal);
                FileAnswer::No
            })
        });
        self.allowed(verdict);
        answer
    }

    fn open(&mut self, path: BString, mode: FileMode) -> Option<OpenFile> {
        let Some(access) = files::access(mode) else {
            let FileAnswer::Contents { data, packed } = self.ask(FileQuestion::Read(path)) else { return None };
            return Some(OpenFile::Reading { data, packed, position: 0 });
        };
        // A journal has no answer for this file, since the question was never put.
        let is_ban_list =
            GamePath::new(&path).is_ok_and(|it| Ok(it) == GamePath::new(self.state.cvars.text("sv_banFile")));
        if is_ban_list {
            return self
                .allowed(Err(Refusal(format!("write {path}: it is the ban list; another name would allow it"))));
        }
        let answer = self.ask(FileQuestion::Write { path: path.clone(), append: access == Access::Append });
        matches!(answer, FileAnswer::Yes).then(|| OpenFile::for_writing(path, access))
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
        let memory = guest.memory();
        if let Some((at, data)) = self.state.files.write(&memory, data, length, handle)?
            && self.purpose == Purpose::Live
        {
            let asking = Asking { state: self.state, limits: self.settings.limits, room: 0, may_write: true };
            let verdict = self.outside.write(handle, at, data, &asking);
            self.allowed(verdict);
        }
        Ok(())
    }

    pub(super) fn file_close(&mut self, _: Guest, handle: i32) -> Trap {
        if self.state.files.close(handle) && self.purpose == Purpose::Live {
            self.outside.disk.close(handle);
        }
        Ok(())
    }

    pub(super) fn file_finish(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        let was_written = self.state.files.close(handle);
        Ok((was_written && matches!(self.ask(FileQuestion::Finish(handle)), FileAnswer::Yes)).into())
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
