//! Which files a module can see, which is less in a client than on a server.

use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_sandbox::{Limits, Refusal};

use crate::Context;
use crate::disk::PLUGINS_FOLDER;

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

/// Whose machine a module is on.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// The operator chose the module. It reads the whole search path, but for secrets.
    Server,
    /// A server chose it. It reads game content and what it has written; the rest of the game folder is the player's.
    Client {
        /// What this level may load, which on a pure server is not all that is installed.
        allowed: &'a SearchPath,
    },
}

impl Context<'_> {
    pub(super) fn visible_file(&self, path: &GamePath) -> Option<GameFile<'_>> {
        let Reach::Client { allowed } = self.reach else { return self.disk.content.find(path) };
        let own = || self.disk.content.find_all(path).find(|file| self.disk.author_of(file).is_module());
        allowed.find(path).or_else(own)
    }

    pub(super) fn is_players(&self, path: &GamePath, file: &GameFile) -> bool {
        matches!(self.reach, Reach::Client { .. })
            && matches!(file.origin(), Origin::Loose { .. })
            && self.disk.author_of(file).is_operator()
            && !CONTENT_FOLDERS.contains(&top_folder(path))
    }

    pub(super) fn check_owner(&self, path: &GamePath, file: &GameFile) -> Result<(), Refusal> {
        if self.is_players(path, file) {
            return Err(Refusal(format!("read {path}, which is the player's; putting it in a pk3 would allow it")));
        }
        Ok(())
    }

    /// A plugin reads game content and its own folder. Cfgs, logs and the game's own files may hold passwords.
    fn check_plugins_reach(&self, path: &GamePath) -> Result<(), Refusal> {
        let is_its_own = || path.key().starts_with(&format!("{PLUGINS_FOLDER}/{}/", self.rights.module()));
        let is_content = CONTENT_FOLDERS.contains(&top_folder(path)) && path.extension() != Some("cfg");
        if !self.rights.is_plugin() || is_content || is_its_own() {
            return Ok(());
        }
        self.rights.require(self.cvars, "file", path.key().as_bytes(), "read")
    }

    /// Checks that the module may see what a file holds.
    pub(crate) fn vet(&self, path: &GamePath, file: &GameFile, data: &[u8]) -> Result<(), Refusal> {
        self.check_owner(path, file)?;
        self.check_plugins_reach(path)?;
        match (self.reach, file.origin()) {
            // Looking for the player's passwords in a server's own pk3 would let it test guesses.
            (Reach::Client { .. }, Origin::Pak(_) | Origin::Memory) => Ok(()),
            _ => self.disk.vet(path, file, data, self.secrets),
        }
    }

    pub(super) fn check_writable(&self, path: &GamePath) -> Result<(), Refusal> {
        let Reach::Client { .. } = self.reach else { return Ok(()) };
        let is_loaded =
            CONTENT_FOLDERS.iter().chain(&["demos", "screenshots"]).any(|&folder| folder == top_folder(path))
                || path.extension().is_some_and(|extension| CONTENT_EXTENSIONS.contains(&extension));
        if is_loaded || self.disk.content.find_all(path).any(|file| self.disk.author_of(&file).is_operator()) {
            return Err(Refusal(format!("write {path}, which is the client's to load; another name would allow it")));
        }
        Ok(())
    }

    /// A player has no logrotate, and did not choose the cgame. So its logs are always capped.
    #[inline]
    pub(super) fn limits_for_writing(&self) -> Limits {
        match self.reach {
            Reach::Server => *self.limits,
            Reach::Client { .. } => Limits { log_quota: Some(self.limits.disk_quota), ..*self.limits },
        }
    }
}
