//! Reading a file that the operator has named, which may be a pipe or a device with no end.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// All of it, unless that is more than `limit` bytes. An error names the file.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    outcome.with_context(|| format!("can't read {}", path.display()))?;
    ensure!(bytes.len() <= limit, "{} is over {} KiB", path.display(), limit >> 10);
    Ok(bytes)
}
