//! The list of the files that are modules', which outlives the process.
//!
//! After its heading, each line is a [`Mark`]'s word and a path from the home folder, or `moved` and a game folder.
//! Lines are only ever added, and the last for a path counts. Version 1 had only `written` and `sealed`.

use std::collections::{HashMap, HashSet};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fragbox_storage::{FileSystem, Storage, text_file};

use super::HOST_FOLDER;

const FILE_NAME: &str = "module-files.txt";
const FIRST_HEADING: &str = "fragbox module files 1";
const HEADING: &str = "fragbox module files 2";
const MOVED: &str = "moved";

/// What a file is to modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It was there when its game folder first ran here, and may be the mod's. No module has changed it yet.
    Inherited,
    /// From version 1, which did not tell data from logs. The way in which it is next opened does.
    Written,
    /// A module has written it from empty.
    Data,
    /// A module has only ever added to it.
    Log,
    /// A log that may hold a secret, so that no module reads it or writes it from empty.
    Sealed,
    /// The older part of a log, which the host has put aside.
    Rotated,
    /// Where a link has led one of the others. Its path is absolute.
    Linked,
}

const WORDS: [(&str, Mark); 7] = [
    ("inherited", Mark::Inherited),
    ("written", Mark::Written),
    ("data", Mark::Data),
    ("log", Mark::Log),
    ("sealed", Mark::Sealed),
    ("rotated", Mark::Rotated),
    ("linked", Mark::Linked),
];

#[derive(Debug, thiserror::Error)]
pub enum LedgerError {
    #[error("there is no fs_homepath")]
    NoHome,
    #[error("{0}: its first line should be \"{HEADING}\", in UTF-8")]
    Format(PathBuf),
    #[error("{0}: {1}")]
    Unreadable(PathBuf, io::Error),
}

pub struct Ledger {
    file: PathBuf,
    /// Of the file, if nobody else has added to it. Several servers may share one home folder.
    length: u64,
    /// The file as it was read, while it has yet to get the present heading.
    outdated: Option<String>,
    by_folded_path: HashMap<String, (String, Mark)>,
    moved_folders: HashSet<String>,
    has_links: bool,
    /// The numbers of the lines that mean nothing.
    pub stray_lines: Vec<usize>,
}

impl Ledger {
    /// One that exists but cannot be read is an error: without it, a module's cfg would pass for the operator's.
    pub fn open(home: &Path) -> Result<Self, LedgerError> {
        if home.as_os_str().is_empty() {
            return Err(LedgerError::NoHome);
        }
        let file = home.join(HOST_FOLDER).join(FILE_NAME);
        let bytes = match fs::read(&file) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Vec::new(),
            Err(error) => return Err(LedgerError::Unreadable(file, error)),
        };
        let Ok(text) = text_file(&bytes) else { return Err(LedgerError::Format(file)) };
        let text = String::from_utf8_lossy(&text);
        let text = text.trim_matches('\n');
        let (heading, body) = text.split_at(text.find('\n').unwrap_or(text.len()));
        let heading = heading.trim();
        // A crash can leave a new file with only a part of its heading.
        let is_begun = body.is_empty() && HEADING.starts_with(heading);
        if ![FIRST_HEADING, HEADING].contains(&heading) && !is_begun {
            return Err(LedgerError::Format(file));
        }
        let mut ledger = Self {
            file,
            length: bytes.len() as u64,
            outdated: (heading != HEADING).then(|| body.to_owned()),
            by_folded_path: HashMap::new(),
            moved_folders: HashSet::new(),
            has_links: false,
            stray_lines: Vec::new(),
        };
        for (index, line) in body.lines().enumerate() {
            if !line.trim().is_empty() && !ledger.take_line(line.trim_start(), home) {
                ledger.stray_lines.push(index + 1);
            }
        }
        Ok(ledger)
    }

    /// False if it means nothing.
    fn take_line(&mut self, line: &str, home: &Path) -> bool {
        let Some((word, path)) = line.split_once([' ', '\t']) else { return false };
        // An editor may have added the spaces around it, but a name may also end in one.
        let path = if path != path.trim() && home.join(path).exists() { path } else { path.trim() };
        if word == MOVED {
            self.moved_folders.insert(path.to_ascii_lowercase());
            return true;
        }
        let Some(&(_, mark)) = WORDS.iter().find(|(known, _)| *known == word) else { return false };
        // No module's path has a backslash, so one was typed for a slash. Only a link's end is the system's own path.
        let path = if mark == Mark::Linked { path.to_owned() } else { path.replace('\\', "/") };
        self.remember(&path, mark);
        true
    }

    fn remember(&mut self, path: &str, mark: Mark) {
        self.has_links |= mark == Mark::Linked;
        self.by_folded_path.insert(path.to_ascii_lowercase(), (path.to_owned(), mark));
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether the file has changed since it was read.
    pub fn is_stale(&self) -> bool {
        fs::metadata(&self.file).map_or(0, |metadata| metadata.len()) != self.length
    }

    /// A path as it was first written, and its mark.
    pub fn entry(&self, path: &str) -> Option<(&str, Mark)> {
        self.by_folded_path.get(&path.to_ascii_lowercase()).map(|(spelled, mark)| (spelled.as_str(), *mark))
    }

    pub fn mark_of(&self, path: &str) -> Option<Mark> {
        self.entry(path).map(|(_, mark)| mark)
    }

    /// Whether a module has written to this file under another name, by way of a link.
    pub fn is_linked_to(&self, file: &Path) -> bool {
        let is_listed = |real: PathBuf| self.mark_of(&real.to_string_lossy()) == Some(Mark::Linked);
        self.has_links && file.canonicalize().is_ok_and(is_listed)
    }

    pub fn len(&self) -> usize {
        self.by_folded_path.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Mark)> {
        self.by_folded_path.values().map(|(path, mark)| (path.as_str(), *mark))
    }

    /// Whether a game folder's inherited files have been listed.
    pub fn has_moved(&self, folder: &str) -> bool {
        self.moved_folders.contains(&folder.to_ascii_lowercase())
    }

    pub fn note_move(&mut self, folder: &str, inherited: &[String]) -> io::Result<()> {
        let inherited: Vec<&String> = inherited.iter().filter(|path| self.entry(path).is_none()).collect();
        let lines: String = inherited.iter().map(|path| line(Mark::Inherited, path)).collect();
        self.append(&format!("{lines}\n{MOVED} {folder}"))?;
        for path in inherited {
            self.remember(path, Mark::Inherited);
        }
        self.moved_folders.insert(folder.to_ascii_lowercase());
        Ok(())
    }

    /// Comes before the file is touched, so that a crash cannot leave one unlisted.
    pub fn mark(&mut self, path: &str, mark: Mark) -> io::Result<()> {
        if self.mark_of(path) != Some(mark) {
            self.append(&line(mark, path))?;
            self.remember(path, mark);
        }
        Ok(())
    }

    fn append(&mut self, lines: &str) -> io::Result<()> {
        // If it is stale, another server has just brought it up to date.
        if let Some(body) = &self.outdated
            && !self.is_stale()
        {
            let text = format!("{HEADING}{body}");
            FileSystem.replace(&self.file, text.as_bytes())?;
            self.length = text.len() as u64;
        }
        self.outdated = None;
        OpenOptions::new().append(true).open(&self.file)?.write_all(lines.as_bytes())?;
        self.length += lines.len() as u64;
        Ok(())
    }
}

/// It starts with its break, so that a line which a crash has cut short cannot swallow it.
fn line(mark: Mark, path: &str) -> String {
    let word = WORDS.iter().find(|(_, known)| *known == mark).map_or("", |(word, _)| word);
    format!("\n{word} {path}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn home_with(text: &str) -> tempfile::TempDir {
        let home = tempfile::tempdir().unwrap();
        FileSystem.replace(&home.path().join(HOST_FOLDER).join(FILE_NAME), text.as_bytes()).unwrap();
        home
    }

    #[test]
    fn it_reads_the_same_however_an_editor_has_saved_it() {
        let clean = "fragbox module files 1\n\nwritten baseq3/a.cfg\nsealed baseq3/b b.txt";
        let marked = format!("\u{feff}{clean}\n\n");
        for text in [clean.into(), marked, clean.replace('\n', "\r\n"), clean.replace('\n', " \r\t")] {
            let ledger = Ledger::open(home_with(&text).path()).unwrap();
            let marks = ["BASEQ3/a.cfg", "baseq3/b b.txt"].map(|path| ledger.mark_of(path));
            assert_eq!((marks, ledger.stray_lines.len()), ([Some(Mark::Written), Some(Mark::Sealed)], 0), "{text:?}");
        }
    }

    #[test]
    fn a_line_that_means_nothing_is_named_and_another_format_is_refused() {
        let ledger = Ledger::open(home_with("fragbox module files 2\ndata a/b\nwriten a/c").path()).unwrap();
        assert_eq!(ledger.stray_lines, [3]);
        assert!(matches!(Ledger::open(home_with("fragbox module files 3\n").path()), Err(LedgerError::Format(_))));
    }

    #[test]
    fn version_1_keeps_its_lines_as_it_becomes_version_2() {
        let home = home_with("fragbox module files 1\n\nwritten baseq3/a.cfg");
        let mut ledger = Ledger::open(home.path()).unwrap();
        ledger.mark("baseq3/games.log", Mark::Log).unwrap();
        let text = fs::read_to_string(ledger.file()).unwrap();
        assert_eq!(text, "fragbox module files 2\n\nwritten baseq3/a.cfg\nlog baseq3/games.log");
        assert!(!ledger.is_stale());
    }

    #[test]
    fn two_servers_that_share_it_lose_none_of_each_others_lines() {
        let home = tempfile::tempdir().unwrap();
        let [mut first, mut second] = [(); 2].map(|()| Ledger::open(home.path()).unwrap());
        first.mark("baseq3/a", Mark::Data).unwrap();
        second.mark("baseq3/b", Mark::Data).unwrap();
        assert!(first.is_stale() && second.is_stale());
        assert_eq!(Ledger::open(home.path()).unwrap().entries().count(), 2);
    }
}
