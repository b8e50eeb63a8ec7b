//! Putting a module's questions to the disk. A file is read whole when it is opened, so that a tape can hold it.

use std::sync::Arc;

use bstr::BString;
use fragbox_assets::{GamePath, InstalledMod, Origin};
use fragbox_module::{Fault, FaultKind};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::{Resource, Usage};

use super::checked_path;
use crate::disk::{Access, Budgets, MAX_FILE_BYTES, Rules};
use crate::tape::{FileAnswer, FileQuestion, StoreQuestion};
use crate::{Context, Purpose, Scope};

const MAX_LISTED_FILES: usize = 4095;

impl Context<'_> {
    /// `handle` is the one that a file would get, and `room` is for its contents.
    fn answer(&mut self, question: &FileQuestion, handle: i32, room: usize) -> Result<FileAnswer, Refusal> {
        // A replay changes no file.
        let is_live = self.purpose == Purpose::Live;
        Ok(match question {
            // It is how an old mod's setting says that there is no such file.
            FileQuestion::Exists(path) | FileQuestion::Read(path) | FileQuestion::Write { path, .. }
                if path.is_empty() =>
            {
                FileAnswer::No
            }
            FileQuestion::Exists(path) => self.exists(&checked_path(path)?).into(),
            FileQuestion::Read(path) => self.read(&checked_path(path)?, room.min(MAX_FILE_BYTES))?,
            FileQuestion::Write { path, append } => {
                let path = checked_path(path)?;
                if is_live {
                    self.open(handle, &path, if *append { Access::Append } else { Access::Rewrite })?;
                }
                FileAnswer::Yes
            }
            FileQuestion::Store(_) => FileAnswer::No,
            FileQuestion::Finish(handle) => (!is_live || self.disk.close(*handle)).into(),
            FileQuestion::List { folder, .. } if folder.eq_ignore_ascii_case(b"$modlist") => {
                let describe = |found: InstalledMod| format!("{}\0{}", found.folder, found.description).into();
                FileAnswer::Names(self.disk.content.mods().into_iter().map(describe).collect())
            }
            FileQuestion::List { folder, suffix } => FileAnswer::Names(
                self.disk.list(folder, suffix).into_iter().take(MAX_LISTED_FILES).map(BString::from).collect(),
            ),
        })
    }

    fn exists(&self, path: &GamePath) -> bool {
        self.disk.changed_paths().any(|changed| changed == path)
            || self.visible_file(path).is_some_and(|file| !self.is_players(path, &file))
    }

    fn read(&self, path: &GamePath, limit: usize) -> Result<FileAnswer, Refusal> {
        if let Some(data) = self.disk.read_changed(path, limit) {
            return Ok(FileAnswer::Contents { data: data?.into(), packed: false });
        }
        let Some(file) = self.visible_file(path) else { return Ok(FileAnswer::No) };
        self.check_owner(path, &file)?;
        let data = file.read(limit).map_err(|error| Refusal(format!("read {error}")))?;
        self.vet(path, &file, &data)?;
        Ok(FileAnswer::Contents { data: data.into(), packed: matches!(file.origin(), Origin::Pak(_)) })
    }

    fn open(&mut self, handle: i32, path: &GamePath, access: Access) -> Result<(), Refusal> {
        self.check_writable(path)?;
        let limits = self.limits_for_writing();
        let rules = Rules { cvars: self.cvars, secrets: self.secrets, rights: self.rights };
        self.disk.open(handle, path, access, rules, &mut Budgets { limits, usage: self.usage, output: self.output })
    }

    /// Ends a call: its writes reach their files, or else are taken back.
    #[inline]
    pub fn settle_files(&mut self, are_kept: bool) {
        if are_kept {
            let limits = self.limits_for_writing();
            self.disk.keep_changes(&mut Budgets { limits, usage: self.usage, output: self.output });
        } else {
            self.disk.undo_changes();
        }
    }
}

impl Scope<'_> {
    /// A file of the search path, for a module that takes no handle for it.
    pub fn read_whole(&mut self, path: BString) -> Option<Arc<[u8]>> {
        if let FileAnswer::Contents { data, .. } = self.ask(FileQuestion::Read(path)) { Some(data) } else { None }
    }

    /// Asks the tape, if one is being played, and otherwise the disk. A refusal is logged, and answered with no.
    pub(crate) fn ask(&mut self, question: FileQuestion) -> FileAnswer {
        let context = &mut self.context;
        let memory_limit = context.limits.memory_limit;
        // The host holds what a call reads, so that counts against the module's memory too.
        let held = self.tape.bytes_of_call().max(self.files.bytes_held());
        if held > memory_limit && !matches!(question, FileQuestion::Finish(_)) {
            context.refuse(&Usage::exhausted(Resource::Memory));
            return FileAnswer::No;
        }
        // A file is in memory twice for a moment, as it is read.
        let room = (self.room_for_files.saturating_sub(held) / 2).min(memory_limit.saturating_sub(held));
        let handle = self.files.next_handle();
        self.tape.file(question, |question| {
            let verdict = context.answer(question, handle, room);
            context.allowed(verdict).unwrap_or(FileAnswer::No)
        })
    }

    /// Asks the tape, if one is being played, and otherwise the module's store.
    pub fn ask_store(
        &mut self,
        question: StoreQuestion,
        answer: impl FnOnce(&mut Context) -> FileAnswer,
    ) -> Result<FileAnswer, Fault> {
        // A module that took a refusal for a missing row would overwrite it.
        if self.tape.bytes_of_call() > self.context.limits.memory_limit {
            return Err(Fault::new(FaultKind::OutOfMemory, "it has used its store too often in one call"));
        }
        Ok(self.tape.file(FileQuestion::Store(question), |_| answer(&mut self.context)))
    }

    /// Writes at a position, or else at the end.
    pub(crate) fn write(&mut self, handle: i32, at: Option<u64>, data: &[u8]) -> Result<(), Refusal> {
        let context = &mut self.context;
        // A map that fails to load takes the shutdown back, and the old game goes on with the log that it had closed.
        if let Some(path) = self.files.appended_path(handle)
            && !context.disk.is_open(handle)
        {
            context.open(handle, &checked_path(path)?, Access::Append)?;
        }
        let limits = context.limits_for_writing();
        context.disk.write(handle, at, data, &mut Budgets { limits, usage: context.usage, output: context.output })
    }
}
