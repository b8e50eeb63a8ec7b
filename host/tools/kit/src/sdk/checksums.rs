//! What fragbox wrote into an SDK's folder, by which a later one tells the user's edits from its own old files.
//!
//! The file has a heading with its version, then a line for each file: 16 hexadecimal digits, a space and the path.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::Files;

const HEADING: &str = "fragbox sdk checksums 1";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Checksum(u64);

impl Checksum {
    /// Line ends do not count, since git may have changed them.
    pub fn of(text: &[u8]) -> Self {
        let hash = blake3::hash(&text.replace("\r\n", "\n"));
        Self(u64::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes")))
    }
}

pub(super) struct Checksums(BTreeMap<String, Checksum>);

impl Checksums {
    pub fn of(files: &Files) -> Self {
        Self(files.iter().map(|&(path, text)| (path.to_owned(), Checksum::of(text))).collect())
    }

    /// Version 0.1.0 wrote no list, so this is the one that it would have written.
    pub fn of_first_release() -> Self {
        Self::parse(include_str!("0.1.0.txt")).expect("the list is well formed")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        ensure!(lines.next() == Some(HEADING), "it is damaged, or a newer fragbox wrote it");
        let entries =
            lines.zip(2..).map(|(line, number)| entry(line).with_context(|| format!("line {number} is damaged")));
        Ok(Self(entries.collect::<Result<_>>()?))
    }

    pub fn get(&self, path: &str) -> Option<Checksum> {
        self.0.get(path).copied()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// An upgrade may remove a listed file, so no path may lead out of the folder.
fn entry(line: &str) -> Option<(String, Checksum)> {
    let (digits, path) = line.split_once(' ')?;
    let checksum = Checksum(u64::from_str_radix(digits, 16).ok()?);
    let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    is_inside.then(|| (path.to_owned(), checksum))
}

impl fmt::Display for Checksums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}")?;
        self.0.iter().try_for_each(|(path, Checksum(sum))| writeln!(f, "{sum:016x} {path}"))
    }
}
