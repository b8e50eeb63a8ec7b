//! Files. A cgame reads game content and what it has written; the rest of the game folder is the player's.

use fragbox_abi::cgame::types::*;
use fragbox_abi::game::FileMode;
use fragbox_assets::{GameFile, GamePath, Origin};
use fragbox_console::Author;
use fragbox_sandbox::disk::{Access, Account, MAX_FILE_BYTES, Rules};
use fragbox_sandbox::files::{self, OpenFile};
use fragbox_sandbox::{Limits, Output, Refusal, budgets::Usage};

use super::{Guest, Host, Trap};

/// Where the client looks for what it draws and plays. Loose files here can be read, and none can be written.
const CONTENT_FOLDERS: [&str; 15] = [
    "botfiles",
    "env",
    "fonts",
    "gfx",
    "icons",
    "levelshots",
    "maps",
    "menu",
    "models",
    "music",
    "scripts",
    "sound",
    "sprites",
    "textures",
    "ui",
];
/// What the client would load from any folder.
const CONTENT_EXTENSIONS: [&str; 9] = ["jpeg", "jpg", "md3", "ogg", "png", "shader", "skin", "tga", "wav"];

fn top_folder(path: &GamePath) -> &str {
    path.key().split_once('/').map_or("", |(folder, _)| folder)
}

/// A player has no logrotate, and did not choose the cgame. So its logs are always capped.
fn account<'a>(limits: Limits, usage: &'a mut Usage, output: &'a mut Output) -> Account<'a> {
    Account { limits: Limits { log_quota: Some(limits.disk_quota), ..limits }, usage, output }
}

impl Host {
    /// Ends a call into the cgame: its writes stand if it has returned.
    pub(crate) fn settle_files(&mut self, has_returned: bool) {
        if has_returned {
            self.disk.keep_changes(&mut account(self.limits, &mut self.usage, &mut self.output));
        } else {
            self.disk.undo_changes();
        }
    }

    fn is_players(&self, path: &GamePath, file: &GameFile) -> bool {
        let is_loose = matches!(file.origin(), Origin::Loose { .. });
        is_loose && self.disk.author_of(file) == Author::Operator && !CONTENT_FOLDERS.contains(&top_folder(path))
    }

    /// Checks that a cgame may see what a file holds.
    pub(crate) fn vet(&self, path: &GamePath, file: &GameFile, data: &[u8]) -> Result<(), Refusal> {
        if self.is_players(path, file) {
            return Err(Refusal(format!("read {path}, which is the player's; putting it in a pk3 would allow it")));
        }
        // Looking for the passwords in a server's own pk3 would let it test guesses.
        if matches!(file.origin(), Origin::Loose { .. }) {
            self.disk.vet(path, file, data, &self.secrets)
        } else {
            Ok(())
        }
    }

    fn visible_file(&self, path: &GamePath) -> Option<GameFile<'_>> {
        let own = || self.disk.content.find_all(path).find(|file| self.disk.author_of(file) == Author::Module);
        self.content.find(path).or_else(own)
    }

    fn open_to_read(&self, path: &GamePath) -> Result<Option<OpenFile>, Refusal> {
        let room = self.limits.memory_limit.saturating_sub(self.held.files.bytes_held()).min(MAX_FILE_BYTES);
        if let Some(data) = self.disk.read_changed(path, room) {
            return Ok(Some(OpenFile::Reading { data: data?.into(), packed: false, position: 0 }));
        }
        let Some(file) = self.visible_file(path) else { return Ok(None) };
        self.vet(path, &file, &[])?;
        let data = file.read(room).map_err(|error| Refusal(format!("read {path}: {}", error.cause)))?;
        self.vet(path, &file, &data)?;
        Ok(Some(OpenFile::Reading { data: data.into(), packed: matches!(file.origin(), Origin::Pak(_)), position: 0 }))
    }

    fn open_to_write(&mut self, path: &GamePath, access: Access) -> Result<OpenFile, Refusal> {
        let is_loaded =
            CONTENT_FOLDERS.iter().chain(&["demos", "screenshots"]).any(|&folder| folder == top_folder(path))
                || path.extension().is_some_and(|extension| CONTENT_EXTENSIONS.contains(&extension));
        if is_loaded || self.disk.content.find_all(path).any(|file| self.disk.author_of(&file) == Author::Operator) {
            return Err(Refusal(format!("write {path}, which is the client's to load; another name would allow it")));
        }
        let rules = Rules { cvars: &self.cvars, secrets: &self.secrets };
        let mut account = account(self.limits, &mut self.usage, &mut self.output);
        self.disk.open(self.held.files.next_handle(), path, access, rules, &mut account)?;
        Ok(OpenFile::for_writing(path.as_str().into(), access))
    }

    fn try_open(&mut self, path: &[u8], mode: FileMode) -> Result<Option<OpenFile>, Refusal> {
        let path = files::checked_path(path)?;
        self.held.files.check_room()?;
        match files::access(mode) {
            None => self.open_to_read(&path),
            Some(access) => self.open_to_write(&path, access).map(Some),
        }
    }

    /// `None` if it is missing, or after logging a refusal.
    pub(super) fn open(&mut self, path: &[u8], mode: FileMode) -> Option<OpenFile> {
        let verdict = self.try_open(path, mode);
        self.allowed(verdict).flatten()
    }

    pub(super) fn file_open(&mut self, guest: Guest, path: Text, handle: Out<i32>, mode: i32) -> Trap<i32> {
        let (mode, mut memory) = (files::mode(mode)?, guest.memory());
        let path = files::path_at(&memory, path)?;
        if handle.0 == 0 && mode == FileMode::Read {
            let exists = |path: GamePath| {
                self.disk.changed_paths().any(|changed| *changed == path)
                    || self.visible_file(&path).is_some_and(|file| !self.is_players(&path, &file))
            };
            return Ok(GamePath::new(path).is_ok_and(exists).into());
        }
        memory.write(handle, &0)?;
        let Some(file) = self.open(&path, mode) else { return Ok(-1) };
        let length = file.bytes_held() as i32;
        memory.write(handle, &self.held.files.insert(file)).map(|()| length)
    }

    pub(super) fn file_read(&mut self, guest: Guest, out: OutArray<u8>, length: i32, handle: i32) -> Trap {
        self.held.files.read(guest.memory(), out, length, handle)
    }

    pub(super) fn file_write(&mut self, guest: Guest, data: InArray<u8>, length: i32, handle: i32) -> Trap {
        if let Some((at, data)) = self.held.files.write(&guest.memory(), data, length, handle)? {
            let mut account = account(self.limits, &mut self.usage, &mut self.output);
            let verdict = self.disk.write(handle, at, data, &mut account);
            self.allowed(verdict);
        }
        Ok(())
    }

    pub(super) fn file_close(&mut self, guest: Guest, handle: i32) -> Trap {
        self.file_finish(guest, handle).map(drop)
    }

    pub(super) fn file_finish(&mut self, _: Guest, handle: i32) -> Trap<i32> {
        Ok((self.held.files.close(handle) && self.disk.close(handle)).into())
    }

    pub(super) fn file_seek(&mut self, _: Guest, handle: i32, offset: i32, origin: i32) -> Trap<i32> {
        self.held.files.seek(handle, offset, origin)
    }
}
