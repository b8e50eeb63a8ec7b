//! The list of files that modules have written, which outlives the process.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const HEADING: &str = "fragbox module files 1\n";

/// What a module has done to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has written to it.
    Written,
    /// It has added to a file that may hold a secret, and so must never read or overwrite it.
    Sealed,
}

/// A line for each file: its mark, then its path from the home folder. It is only ever appended to.
pub struct Ledger {
    file: PathBuf,
    by_folded_path: HashMap<String, (String, Mark)>,
}

impl Ledger {
    /// A ledger that exists but cannot be read is an error: without it, a module's cfg would pass for the
    /// operator's.
    pub fn open(file: PathBuf) -> io::Result<Self> {
        let text = match fs::read(&file) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Vec::new(),
            other => other?,
        };
        let text = String::from_utf8_lossy(&text);
        if !text.starts_with(HEADING) && !HEADING.starts_with(&*text) {
            return Err(io::Error::other("it is not in a format that this version knows"));
        }
        let entries = text.lines().filter_map(|line| match line.split_once(' ')? {
            ("written", path) => Some((path, Mark::Written)),
            ("sealed", path) => Some((path, Mark::Sealed)),
            _ => None,
        });
        let by_folded_path = entries.map(|(path, mark)| (path.to_ascii_lowercase(), (path.to_owned(), mark))).collect();
        Ok(Self { file, by_folded_path })
    }

    pub fn mark_of(&self, path: &str) -> Option<Mark> {
        self.by_folded_path.get(&path.to_ascii_lowercase()).map(|(_, mark)| *mark)
    }

    /// The spelling under which a path was first written.
    pub fn spelling<'a>(&'a self, path: &'a str) -> &'a str {
        self.by_folded_path.get(&path.to_ascii_lowercase()).map_or(path, |(spelled, _)| spelled)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_folded_path.values().map(|(path, _)| path.as_str())
    }

    /// Comes before the file is touched, so that a crash cannot leave one unlisted.
    pub fn add(&mut self, path: &str, mark: Mark) -> io::Result<()> {
        if self.mark_of(path).is_some() {
            return Ok(());
        }
        fs::create_dir_all(self.file.parent().unwrap_or(Path::new(".")))?;
        let mut file = OpenOptions::new().create(true).append(true).open(&self.file)?;
        let heading = HEADING.get(file.metadata()?.len() as usize..).unwrap_or("");
        let word = if mark == Mark::Sealed { "sealed" } else { "written" };
        // The line starts with its break, so that one cut short by a crash cannot swallow it.
        file.write_all(format!("{heading}\n{word} {path}").as_bytes())?;
        self.by_folded_path.insert(path.to_ascii_lowercase(), (path.to_owned(), mark));
        Ok(())
    }
}
