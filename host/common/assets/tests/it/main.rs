//! The search path and the parsers, on files that the tests make.

mod art;
mod bsp;
mod paks;
mod quake;
mod search;
mod text;

use std::fs;
use std::path::PathBuf;

use fragbox_assets::{GamePath, Roots, SearchPath, write_pk3};
use tempfile::TempDir;

fn path(text: &str) -> GamePath {
    text.parse().unwrap()
}

fn pk3(files: &[(&str, &str)]) -> Vec<u8> {
    write_pk3(files.iter().map(|(name, text)| (*name, text.as_bytes()))).unwrap()
}

/// A `home` and a `base` folder, in which `mod` and then `baseq3` are searched.
struct Install(TempDir);

impl Install {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn place(&self, name: &str) -> PathBuf {
        let place = self.0.path().join(name);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        place
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.place(name), bytes).unwrap();
        self
    }

    fn roots(&self) -> Roots {
        let games = ["mod", "", "baseq3"].map(String::from).into();
        Roots { home: self.place("home"), base: self.place("base"), games, ..Roots::default() }
    }

    fn scan(&self) -> SearchPath {
        SearchPath::scan(self.roots())
    }
}

/// The text of every file of a name, best first.
fn texts(search: &SearchPath, name: &str) -> Vec<String> {
    search.find_all(&path(name)).map(|file| String::from_utf8(file.read(100).unwrap()).unwrap()).collect()
}
