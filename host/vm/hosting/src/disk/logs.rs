//! Adding to logs, and keeping them under a cap if the operator has set one.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::ledger::{Ledger, Mark};

/// The file is opened anew each time, so that a log follows whatever logrotate has done to it.
pub fn append(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let open = || File::options().append(true).create(true).open(file);
    let mut file = open().or_else(|_| {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        open()
    })?;
    let before = file.metadata()?.len();
    file.write_all(bytes).inspect_err(|_| {
        // A full disk must not leave half a line for the next one to join.
        _ = file.set_len(before);
    })
}

/// Keeps modules' logs within a cap together. Half of it is for those being written, and half for their older parts.
#[derive(Default)]
pub struct Rotation {
    /// No less than what the logs being written hold. `None` until they have been measured.
    live_bytes: Option<u64>,
}

struct Found {
    name: String,
    metadata: fs::Metadata,
}

fn files_marked(ledger: &Ledger, home: &Path, marks: &[Mark]) -> Vec<Found> {
    let listed = ledger.entries().filter(|(_, mark)| marks.contains(mark));
    let found = listed.filter_map(|(name, _)| {
        let metadata = fs::metadata(home.join(name)).ok().filter(fs::Metadata::is_file)?;
        Some(Found { name: name.to_owned(), metadata })
    });
    found.collect()
}

impl Rotation {
    /// Makes room for so many bytes more.
    pub fn make_room(&mut self, bytes: u64, cap: u64, ledger: &mut Ledger, home: &Path) -> io::Result<()> {
        if let Some(live) = self.live_bytes.as_mut().filter(|live| **live + bytes <= cap / 2) {
            *live += bytes;
            return Ok(());
        }
        self.live_bytes = None;
        let mut logs = files_marked(ledger, home, &[Mark::Log, Mark::Sealed]);
        let mut live = bytes + logs.iter().map(|log| log.metadata.len()).sum::<u64>();
        if live > cap / 2 {
            // The largest go first, which spares the short lists that mods keep by appending.
            logs.sort_by_key(|log| Reverse(log.metadata.len()));
            for log in logs.iter().take_while(|log| log.metadata.len() > 0) {
                if live - bytes <= cap / 4 && live <= cap / 2 {
                    break;
                }
                put_aside(&log.name, ledger, home)?;
                live -= log.metadata.len();
            }
            delete_oldest(cap / 2, ledger, home)?;
        }
        self.live_bytes = Some(live);
        Ok(())
    }
}

/// `games.log` becomes `games.log.1`, or takes the first number that is not some other program's.
fn put_aside(name: &str, ledger: &mut Ledger, home: &Path) -> io::Result<()> {
    let mut log = PathBuf::from(name);
    if home.join(name).is_symlink() {
        log = home.join(name).canonicalize()?;
    }
    let is_free = |older: &String| !home.join(older).exists() || ledger.mark_of(older) == Some(Mark::Rotated);
    let older = (1..1000).map(|number| format!("{}.{number}", log.display())).find(is_free);
    let older = older.ok_or_else(|| io::Error::other("every name for its older part is taken"))?;
    ledger.mark(&older, Mark::Rotated)?;
    fs::rename(home.join(log), home.join(older))
}

fn delete_oldest(room: u64, ledger: &Ledger, home: &Path) -> io::Result<()> {
    let mut parts = files_marked(ledger, home, &[Mark::Rotated]);
    parts.sort_by_key(|part| Reverse(part.metadata.modified().ok()));
    let mut total = 0;
    for part in parts {
        total += part.metadata.len();
        if total > room {
            fs::remove_file(home.join(part.name))?;
        }
    }
    Ok(())
}
