//! Which files a level is played with.
//!
//! Downloads are kept outside every game folder, and are read only while a server or demo names their checksum. So one
//! server's pk3 cannot change what is seen on another, nor what any other program loads.

use std::path::{Path, PathBuf};

use bstr::{BStr, ByteSlice};
use fragbox_assets::{GameFile, GamePath, Pak, Roots, SearchPath};
use fragbox_connection::{Level, PakChecksums};
use fragbox_hosting::disk::HOST_FOLDER;
use fragbox_protocol::text;

/// The most pk3s that a `cp` command has room for.
const MAX_CLAIMED: usize = 64;

/// A pk3 that a server says its clients need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub game: String,
    pub name: String,
    pub checksum: i32,
}

impl Reference {
    /// `None` unless it is `GAME/NAME`, in characters that are safe in a path and in a command.
    fn new(path: &[u8], checksum: i32) -> Option<Self> {
        let (game, name) = path.to_str().ok()?.split_once('/')?;
        let is_safe = |char: char| char.is_ascii_alphanumeric() || "-_.+!#&()[]=@~".contains(char);
        let is_plain =
            |part: &str| (1..=100).contains(&part.len()) && !part.starts_with('.') && part.chars().all(is_safe);
        (is_plain(game) && is_plain(name)).then(|| Self { game: game.to_owned(), name: name.to_owned(), checksum })
    }

    /// As the server knows it.
    pub fn remote_name(&self) -> String {
        format!("{}/{}.pk3", self.game, self.name)
    }

    pub fn local_path(&self, home: &Path) -> PathBuf {
        home.join(HOST_FOLDER).join("downloads").join(format!("{}.{:08x}.pk3", self.name, self.checksum))
    }

    /// The file, if it is this pk3.
    pub fn open(&self, file: &Path) -> Option<Pak> {
        Pak::open(file, &self.game).ok().filter(|pak| pak.checksum() == self.checksum)
    }
}

fn words(list: &BStr) -> impl Iterator<Item = &[u8]> {
    list.fields_with(|char| char == ' ')
}

fn checksums(list: &BStr) -> Vec<i32> {
    words(list).map(text::number).collect()
}

/// The files of one level.
pub(crate) struct LevelContent {
    /// All that is installed, and the downloads that the server names.
    pub all: SearchPath,
    /// The part of it that the server allows.
    pub allowed: SearchPath,
    pub missing: Vec<Reference>,
}

/// Scans the game folders afresh for each level, since each server may name another mod and other pk3s.
pub(crate) struct ContentScanner {
    /// The player's own choice of folders.
    roots: Roots,
    /// The last scan, whose indexes the next one reuses.
    scanned: SearchPath,
    add_stand_ins: fn(SearchPath) -> SearchPath,
}

impl ContentScanner {
    pub fn new(scanned: SearchPath, add_stand_ins: fn(SearchPath) -> SearchPath) -> Self {
        Self { roots: scanned.roots().clone(), scanned, add_stand_ins }
    }

    pub fn home(&self) -> &Path {
        &self.roots.home
    }

    /// The files with no server in mind.
    pub fn installed(&self) -> LevelContent {
        let all = (self.add_stand_ins)(self.scanned.rescan(self.roots.clone()));
        LevelContent { allowed: all.clone(), all, missing: Vec::new() }
    }

    /// `roots` has the server's game folder.
    pub fn for_level(&mut self, roots: Roots, level: &Level) -> LevelContent {
        self.scanned = self.scanned.rescan(roots);
        let mut all = self.scanned.clone();
        let mut missing = Vec::new();
        let named =
            words(level.systeminfo("sv_referencedPakNames")).zip(checksums(level.systeminfo("sv_referencedPaks")));
        for reference in named.filter_map(|(path, checksum)| Reference::new(path, checksum)) {
            let is_built_in = all.built_in_pak(&reference.name).is_some_and(|pak| pak.checksum() == reference.checksum);
            if !is_built_in && all.paks().all(|pak| pak.checksum() != reference.checksum) {
                match reference.open(&reference.local_path(self.home())) {
                    Some(pak) => all = all.with_pak(pak),
                    None => missing.push(reference),
                }
            }
        }
        let pure = checksums(level.systeminfo("sv_paks"));
        let allowed = (self.add_stand_ins)(if pure.is_empty() { all.clone() } else { all.restricted_to(&pure) });
        LevelContent { all, allowed, missing }
    }
}

pub(crate) fn find<'a>(content: &'a SearchPath, path: impl AsRef<[u8]>) -> Option<GameFile<'a>> {
    content.find(&GamePath::new(path).ok()?)
}

/// What a pure server wants to hear. It asks after the QVMs, whatever runs in their place.
#[doc(alias = "CL_SendPureChecksums")]
pub(crate) fn claim(content: &SearchPath, level: &Level) -> PakChecksums {
    let pure = |pak: &Pak| pak.pure_checksum(level.checksum_feed());
    let holder = |path: &str| GamePath::new(path).ok().and_then(|path| content.pak_with(&path)).map_or(0, pure);
    let referenced = checksums(level.systeminfo("sv_referencedPaks"));
    let mut read: Vec<_> = content.paks().filter(|pak| referenced.contains(&pak.checksum())).map(pure).collect();
    read.sort_unstable();
    read.dedup();
    read.truncate(MAX_CLAIMED);
    PakChecksums { cgame: holder("vm/cgame.qvm"), ui: holder("vm/ui.qvm"), read }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_names_are_downloaded() {
        assert!(Reference::new(b"baseoa/z_map-v1.2", 1).is_some());
        for name in
            ["map", "../map", "baseoa/../map", "baseoa/a/b", "/map", "baseoa/.map", "baseoa/a;quit", "c:/a", "a/b\\c"]
        {
            assert_eq!(Reference::new(name.as_bytes(), 1), None, "{name}");
        }
    }
}
