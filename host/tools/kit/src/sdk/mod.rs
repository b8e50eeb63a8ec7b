//! A mod's copy of the SDK: writing it, and upgrading it in place.

mod checksums;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use checksums::{Checksum, Checksums};

use crate::files::{Files, replace_file, write_folder};

/// Where a mod keeps its copy of the SDK.
pub const SDK_FOLDER: &str = "fragbox-sdk";
const CHECKSUMS_FILE: &str = "checksums.txt";
/// Every SDK has had this file.
const LANDMARK: &str = "sdk/guest/Cargo.toml";
/// Cargo rewrites it whenever it is run in the SDK's folder, so a change is not the user's.
const LOCK_FILE: &str = "Cargo.lock";
/// How many edited files a refusal names.
const MAX_NAMED: usize = 20;

/// What an upgrade does about files that the user has edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    /// It does not take place.
    Refuse,
    /// They are first copied to a new folder beside the SDK's.
    SetAside,
}

/// What [`write_sdk`] has done. It displays as a report to the user.
pub struct SdkWritten {
    folder: PathBuf,
    is_new: bool,
    /// How many files were written or removed.
    changes: usize,
    edits_folder: Option<PathBuf>,
}

/// The SDK's files, and the list of their checksums.
pub(crate) fn with_checksums<'a>(sdk: &Files<'a>) -> Vec<(&'a str, Vec<u8>)> {
    let list = (CHECKSUMS_FILE, Checksums::of(sdk).to_string().into_bytes());
    sdk.iter().map(|&(path, text)| (path, text.to_vec())).chain([list]).collect()
}

/// Writes `sdk` as a new folder, or over the SDK that is there. Files that the user has added stay.
pub fn write_sdk(folder: &Path, sdk: &Files, edits: Edits) -> Result<SdkWritten> {
    let is_new = folder.symlink_metadata().is_err();
    let mut written = SdkWritten { folder: folder.to_owned(), is_new, changes: 0, edits_folder: None };
    if is_new {
        write_folder(folder, &with_checksums(sdk))?;
        return Ok(written);
    }
    let new = Checksums::of(sdk);
    let plan = Plan::new(folder, &checksums_in(folder)?, &new)?;
    if !plan.edited.is_empty() {
        let aside = edits_folder(folder)?;
        ensure!(edits == Edits::SetAside, "{}", plan.refusal(folder, &aside));
        write_folder(&aside, &plan.edited)?;
        written.edits_folder = Some(aside);
    }
    for path in &plan.stale {
        match sdk.iter().find(|(known, _)| known == path) {
            Some((_, text)) => replace_file(&folder.join(path), text)?,
            None => remove(folder, path)?,
        }
    }
    // Last, so that an upgrade which is cut short can be run again.
    replace_file(&folder.join(CHECKSUMS_FILE), new.to_string().as_bytes())?;
    written.changes = plan.stale.len();
    Ok(written)
}

fn checksums_in(folder: &Path) -> Result<Checksums> {
    let file = folder.join(CHECKSUMS_FILE);
    if file.exists() {
        let describe = || format!("can't read {}", file.display());
        Checksums::parse(&fs::read_to_string(&file).with_context(describe)?).with_context(describe)
    } else if folder.join(LANDMARK).exists() {
        Ok(Checksums::of_first_release())
    } else {
        bail!("{} exists already, and holds no SDK to upgrade. Name another folder", folder.display())
    }
}

fn edits_folder(folder: &Path) -> Result<PathBuf> {
    // A path such as `.` has no last part to add to.
    let folder = if folder.file_name().is_some() { folder.to_owned() } else { folder.canonicalize()? };
    let mut name = folder.file_name().unwrap_or_default().to_owned();
    name.push("-edits");
    Ok(folder.with_file_name(name))
}

/// Removes a file, and the folders that this leaves empty.
fn remove(folder: &Path, path: &str) -> Result<()> {
    let file = folder.join(path);
    fs::remove_file(&file).with_context(|| format!("can't remove {}", file.display()))?;
    for parent in file.ancestors().skip(1).take_while(|&parent| parent != folder) {
        _ = fs::remove_dir(parent);
    }
    Ok(())
}

/// How a folder differs from the new SDK.
struct Plan {
    /// The files to write or remove.
    stale: Vec<String>,
    /// Those of them that are not as fragbox wrote them, each with its text.
    edited: Vec<(String, Vec<u8>)>,
}

impl Plan {
    fn new(folder: &Path, old: &Checksums, new: &Checksums) -> Result<Self> {
        let mut plan = Self { stale: Vec::new(), edited: Vec::new() };
        for path in old.paths().chain(new.paths()).collect::<BTreeSet<_>>() {
            let file = folder.join(path);
            let text = match fs::read(&file) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                read => Some(read.with_context(|| format!("can't read {}", file.display()))?),
            };
            let found = text.as_deref().map(Checksum::of);
            if found == new.get(path) {
                continue;
            }
            plan.stale.push(path.to_owned());
            if let Some(text) = text
                && found != old.get(path)
                && path != LOCK_FILE
            {
                plan.edited.push((path.to_owned(), text));
            }
        }
        Ok(plan)
    }

    fn refusal(&self, folder: &Path, aside: &Path) -> String {
        let mut text = format!("{} is not upgraded, since that would discard your edits to:\n", folder.display());
        for (path, _) in self.edited.iter().take(MAX_NAMED) {
            text += &format!("    {path}\n");
        }
        if self.edited.len() > MAX_NAMED {
            text += &format!("    and {} more\n", self.edited.len() - MAX_NAMED);
        }
        text + &format!("With --set-edits-aside, it copies those files to {} and then upgrades", aside.display())
    }
}

impl fmt::Display for SdkWritten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folder = self.folder.display();
        match self.changes {
            _ if self.is_new => writeln!(f, "Wrote {folder}")?,
            0 => writeln!(f, "{folder} is this fragbox's SDK already")?,
            changes => writeln!(f, "Upgraded {folder}. Files written or removed: {changes}")?,
        }
        match &self.edits_folder {
            Some(edits) => writeln!(f, "The files that you had edited are in {}", edits.display()),
            None => Ok(()),
        }
    }
}
